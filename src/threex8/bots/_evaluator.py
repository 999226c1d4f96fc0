"""What a bot knows while it thinks about one decision, and what judges the resulting positions."""

import copy
import functools
import math
from collections.abc import Sequence
from typing import Protocol

import threex8 as tx
from threex8.bots._bitboards import (
    EMPTY,
    Cards,
    RowBits,
    Rows,
    highest,
    pack,
    pack_row,
    pack_rows,
    replaced,
)

LOW_PILE = 3  # cards for each player, below which the discard pile will soon be back


class SearchContext:
    """A view as bitboards, and the cards that may yet be drawn."""

    def __init__(self, view: tx.View, drawn: int = 0) -> None:
        """The positions to be judged come after `drawn` more cards have left the draw pile."""
        rules = view.rules
        self.view = view
        self.rules = rules
        self.deck: Cards = (1 << len(rules.cards)) - 1
        self.numbers: Cards = (1 << rules.number_cards) - 1
        self.colours = _colours(rules.colours, rules.cards_per_colour)
        self.blockers = _blockers(rules)
        """By colour, the blockers that have it as a background."""
        self.display = pack(view.display)
        self.display_order = view.display
        self.discard = pack(view.discard)
        self.draw_pile_size = view.draw_pile_size
        self.rows = [pack_rows(player.rows) for player in view.players]
        """By seat."""
        self.hands = [pack(player.hand or player.known) for player in view.players]
        """By seat, the cards that the viewer knows to be in the hand."""
        self._spare_slots = rules.row_slots - rules.rows_to_win
        self._after_blocker: dict[RowBits, Cards] = {}

        seen = self.display | self.discard | pack(view.removed)
        for player, hand in zip(view.players, self.hands, strict=True):
            seen |= hand
            for row in player.rows:
                seen |= pack_row(row)
        self.hidden: Cards = self.deck & ~seen
        """The cards in the draw pile, and the unknown ones in other hands."""
        left = view.draw_pile_size - drawn
        self.later_pile_size = left if left >= 0 else max(left + len(view.discard), 0)
        """The size of the draw pile in the positions to be judged (D3)."""
        coming = self.hidden | self.display
        if left < LOW_PILE * len(view.players):
            coming |= self.discard
        self.pool: Cards = coming & self.numbers
        """The number cards that the next few turns may bring."""

    def with_display(self, display: Sequence[int]) -> "SearchContext":
        """A copy with another display. The cards that may yet be drawn count as the same."""
        changed = copy.copy(self)
        changed.display = pack(display)
        changed.display_order = tuple(display)
        return changed

    def without_hidden(self, card: Cards) -> "SearchContext":
        """A copy in which a card is out of the draw pile, and so can no longer come."""
        changed = copy.copy(self)
        changed.hidden = self.hidden & ~card
        changed.pool = self.pool & ~card
        return changed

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

    def missing(self, row: RowBits) -> int:
        """How many more cards would complete a row."""
        return self.rules.row_length - (row & self.numbers).bit_count()

    def can_draw(self) -> bool:
        """Whether a card can be drawn unseen (D3, D4)."""
        return bool(self.draw_pile_size or self.discard)

    def blocked_rows(self, block: tx.Block) -> Rows:
        """The rows of a block's victim after it."""
        row = pack_row(self.view.players[block.player].rows[block.row])
        return replaced(self.rows[block.player], row, row | 1 << block.card)

    def takes(self, row: RowBits) -> Cards:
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

    def blockers_for(self, row: RowBits) -> Cards:
        """The blockers that could be put on a row (B1, B2)."""
        if not EMPTY < row <= self.numbers:
            return 0
        return self.blockers[highest(row) // self.rules.cards_per_colour]

    def groups(self, hand: Cards) -> list[Cards]:
        """A hand's number cards by colour, ascending."""
        return [group for colour in self.colours if (group := hand & colour)]


@functools.cache
def _colours(colours: int, size: int) -> tuple[Cards, ...]:
    return tuple(((1 << size) - 1) << (size * colour) for colour in range(colours))


@functools.lru_cache(maxsize=16)
def _blockers(rules: tx.Rules) -> tuple[Cards, ...]:
    blockers = [0] * rules.colours
    for card, blocker in enumerate(rules.blockers, rules.number_cards):
        for half in blocker.halves:
            blockers[half.background] |= 1 << card
    return tuple(blockers)


WON = -1000.0
"""The cost of a win: below any estimate."""


class Judge(Protocol):
    """Ranks the positions that could follow from one view.

    A cost is for the viewer, who is the mover, at the end of their turn. Lower is better, and its
    unit is the judge's own.
    """

    context: SearchContext

    def cost(self, rows: Rows, hand: Cards, owed: int) -> float:
        """With these rows and this hand, and ``owed`` cards to be drawn from the pile."""

    def cost_of_growing(self, rows: Rows, hand: Cards) -> float:
        """With a card to be chosen from a new display."""


class Evaluator(Judge, Protocol):
    """A judge that estimates the chances of winning without looking ahead.

    A score is for any seat: the softmax of all seats' scores is their chances of winning.
    """

    def harm(self, seat: int, rows: Rows) -> float:
        """How much it takes off the cost if a block leaves an opponent with these rows."""

    def chance(self, cost: float) -> float:
        """The mover's chance of winning at this cost."""

    def score(self, seat: int, rows: Rows, hand: Cards, unseen: int, wait: int) -> float:
        """For a seat with ``unseen`` more cards, whose next turn comes after ``wait`` others."""


def odds(score: float) -> float:
    """The exponential, cut to 24 bits so that it does not depend on the platform's last digit."""
    mantissa, exponent = math.frexp(math.exp(min(max(score, -300.0), 300.0)))
    return math.ldexp(round(mantissa * 2**24), exponent - 24)


def combined(scores: Sequence[float]) -> float:
    """The score of one opponent who is as likely to win as all of these together."""
    if len(scores) == 1:
        return scores[0]
    return round(math.log(math.fsum(map(odds, scores))) * 2**20) / 2**20


def logistic(score: float) -> float:
    """The chance that these log odds stand for."""
    return 1 / (1 + odds(-score))
