"""How cards, rows and actions are spelled, for every package that reads or writes them."""
