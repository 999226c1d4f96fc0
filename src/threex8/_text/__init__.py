"""Text for and from people: labels, quoting, and text files."""
