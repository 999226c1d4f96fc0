"""What stays the same while a bot thinks about one decision."""

import functools

import threex8 as tx
from threex8.bots._cards import Cards, Rows, pack, pack_row

_LOW_PILE = 3  # cards for each player, below which the discard pile will soon be back


class Outlook:
    """The rules as sets of cards, and the cards that may yet be drawn."""

    def __init__(self, view: tx.View) -> None:
        rules = view.rules
        self.view = view
        self.rules = rules
        self.numbers = (1 << rules.number_cards) - 1
        self.colours = _colours(rules.colours, rules.cards_per_colour)
        self.spare_slots = rules.row_slots - rules.rows_to_win
        self._after_blocker: dict[Cards, Cards] = {}

        seen = pack((*view.hand, *view.display, *view.discard, *view.removed))
        for player in view.players:
            seen |= pack(player.known)
            for row in player.rows:
                seen |= pack_row(row)
        self.hidden = ((1 << len(rules.cards)) - 1) & ~seen
        """The cards in the draw pile, and the unknown ones in other hands."""
        coming = self.hidden | pack(view.display)
        if view.draw_pile_size < _LOW_PILE * len(view.players):
            coming |= pack(view.discard)
        self.pool = coming & self.numbers
        """The number cards that the next few turns may bring."""

    def needed(self, rows: Rows) -> int:
        """How many of these rows must yet be completed."""
        return len(rows) - self.spare_slots

    def takes(self, row: Cards) -> Cards:
        """The cards that could follow a row."""
        if row <= self.numbers:
            return self.numbers & (-1 << row.bit_length())
        if row not in self._after_blocker:
            last = (row & self.numbers).bit_length() - 1
            cards = self.numbers & (-2 << last)
            for colour in self.rules.forbidden_colours(tx.Row([last], row.bit_length() - 1)):
                cards &= ~self.colours[colour]
            self._after_blocker[row] = cards
        return self._after_blocker[row]

    def groups(self, hand: Cards) -> list[Cards]:
        """A hand's number cards by colour, ascending."""
        return [group for colour in self.colours if (group := hand & colour)]


@functools.cache
def _colours(colours: int, size: int) -> tuple[Cards, ...]:
    return tuple(((1 << size) - 1) << (size * colour) for colour in range(colours))
