"""A judge made of rules of thumb, which holds for any rules."""

from threex8.bots._cards import Cards, Rows
from threex8.bots._outlook import Outlook


class Formula:
    """Cards still to be laid, over the cards that a hand of this size lays in a turn."""

    def __init__(self, outlook: Outlook) -> None:
        self.outlook = outlook
        self._rows: dict[Cards, tuple[float, Cards]] = {}

    def turns(self, rows: Rows, hand: Cards, owed: int) -> float:
        """The turns still needed, once ``owed`` cards are drawn unseen."""
        outlook = self.outlook
        needed = outlook.needed(rows)
        costs, fits = [], 0
        for row in rows:
            if row not in self._rows:
                self._rows[row] = self._row(row)
            cost, takes = self._rows[row]
            costs.append(cost)
            fits |= takes
        costs.sort()
        cards = 2.0 * needed
        for rank, cost in enumerate(costs):
            cards += cost if rank < needed else 0.4 * (cost - outlook.rules.row_length)
        for group in outlook.groups(hand & fits):
            cards -= 0.55 * (group.bit_count() - 1) + 0.1
        size = (hand & outlook.numbers).bit_count() + 0.95 * owed
        return (cards - 0.25 * owed) / (0.6 + 1.7 * size / outlook.rules.colours)

    def _row(self, row: Cards) -> tuple[float, Cards]:
        outlook = self.outlook
        missing = outlook.rules.row_length - (row & outlook.numbers).bit_count()
        takes = outlook.takes(row)
        room = takes.bit_count() / outlook.rules.number_cards
        if takes.bit_count() < missing:
            return outlook.rules.row_length + 2, takes
        return missing * (1 + 0.35 * (1 - room) / (room + 0.15)), takes
