"""What stays the same while a bot thinks about one decision."""

import functools

import threex8 as tx
from threex8._evaluation.bitboards import Cards, Row, Rows, highest, pack, pack_row, pack_rows

LOW_PILE = 3  # cards for each player, below which the discard pile will soon be back


class SearchContext:
    """A view as bitboards, and the cards that may yet be drawn."""

    def __init__(self, view: tx.View) -> None:
        rules = view.rules
        self.view = view
        self.rules = rules
        self.numbers: Cards = (1 << rules.number_cards) - 1
        self.colours = _colours(rules.colours, rules.cards_per_colour)
        self.display = pack(view.display)
        self.rows = [pack_rows(player.rows) for player in view.players]
        """By seat."""
        self.hands = [pack(player.hand or player.known) for player in view.players]
        """By seat, the cards that the viewer knows to be in the hand."""
        self._spare_slots = rules.row_slots - rules.rows_to_win
        self._after_blocker: dict[Row, Cards] = {}

        seen = self.display | pack(view.discard) | pack(view.removed)
        for player, hand in zip(view.players, self.hands, strict=True):
            seen |= hand
            for row in player.rows:
                seen |= pack_row(row)
        self.hidden: Cards = ((1 << len(rules.cards)) - 1) & ~seen
        """The cards in the draw pile, and the unknown ones in other hands."""
        coming = self.hidden | self.display
        if view.draw_pile_size < LOW_PILE * len(view.players):
            coming |= pack(view.discard)
        self.pool: Cards = coming & self.numbers
        """The number cards that the next few turns may bring."""

    def unseen(self, seat: int) -> int:
        """How many cards of a seat's hand the viewer does not know."""
        return self.view.players[seat].hand_size - self.hands[seat].bit_count()

    def opponents(self) -> list[int]:
        """The seats that are not to move, ascending."""
        return [seat for seat in range(len(self.rows)) if seat != self.view.current]

    def wait(self, seat: int) -> int:
        """How many turns lie between the present one and a seat's next."""
        return (seat - self.view.current - 1) % len(self.rows)

    def needed(self, rows: Rows) -> int:
        """How many of these rows must yet be completed."""
        return len(rows) - self._spare_slots

    def takes(self, row: Row) -> Cards:
        """The cards that could follow a row (R2, B3)."""
        if row <= self.numbers:
            return self.numbers & (-1 << row.bit_length())
        if row not in self._after_blocker:
            last = highest(row & self.numbers)
            cards = self.numbers & (-2 << last)
            for colour in self.rules.forbidden_colours(tx.Row([last], highest(row))):
                cards &= ~self.colours[colour]
            self._after_blocker[row] = cards
        return self._after_blocker[row]

    def groups(self, hand: Cards) -> list[Cards]:
        """A hand's number cards by colour, ascending."""
        return [group for colour in self.colours if (group := hand & colour)]


@functools.cache
def _colours(colours: int, size: int) -> tuple[Cards, ...]:
    return tuple(((1 << size) - 1) << (size * colour) for colour in range(colours))
