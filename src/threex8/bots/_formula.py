"""An evaluator made of rules of thumb, which holds for any rules. Its costs are turns.

A player needs as many turns as there is work left, counted in cards, over the cards that a hand
of that size lays in a turn. Only the four basic operations are used, in a fixed order, so every
platform gets the same result.
"""

import functools
import math
from itertools import pairwise
from typing import Any, NamedTuple

import threex8 as tx
from threex8.bots._bitboards import EMPTY, Cards, RowBits, Rows, pack, union
from threex8.bots._evaluator import WON, SearchContext, combined, logistic


class Weights(NamedTuple):
    """In cards of work, unless said otherwise. They were tuned by self-play."""

    row: float = 1.712  # for each row that is needed, besides its cards
    cramped: float = 0.079  # for each missing card, times how little room there is above the row
    room: float = 0.021  # is added to each row's room, so that none has no room at all
    blocked: float = 0.407  # for a row with a blocker
    spare: float = 0.862  # how much of a spare row's work counts
    empty: float = 0.029  # saved by an empty slot, to play and shift through
    joinable: float = 0.123  # saved for each card of a row that could be shifted whole onto another
    single: float = 0.035  # saved by a colour in the hand that fits a row
    further: float = 0.525  # saved by each further card of that colour
    homeless: float = 0.928  # how much of `further` counts if only an empty slot takes the cards
    close: float = 0.107  # saved by each card in the hand that would leave a small gap
    finishing: float = 0.909  # saved by holding a play that completes a row
    blocker: float = 0.427  # saved by each blocker in the hand
    unseen: float = 0.222  # saved by each card still to be drawn
    choice: float = 0.077  # saved by choosing that card from a new display
    pace: float = 1.877  # the cards laid in a turn, with an empty hand
    pace_per_card: float = 1.835  # added to the pace for each card per colour in the hand


TUNED = Weights()

# How turns become scores. Luck grows with the root of a race's length, so a score goes with the
# root of the turns. Both numbers fit HeuristicBot's own games under several house rules.
_STEEPNESS = 7.3
_EXTRA_TURNS = 2.9  # even a short race has some luck


class RowWork(NamedTuple):
    """What one row leaves to do.

    Attributes:
        close: The cards that would leave a small gap.
    """

    work: float
    missing: int
    fits: Cards
    close: Cards


class _Layout(NamedTuple):
    """What a player's rows leave to do.

    Attributes:
        fits: The cards that fit any open row.
        close: Those that would leave a small gap.
    """

    work: float
    fits: Cards
    close: Cards
    rows: list[RowWork]


class Formula:
    """Estimates the turns to a win."""

    def __init__(self, context: SearchContext, weights: Weights = TUNED) -> None:
        rules = context.rules
        self.context = context
        self._weights = weights
        self._coming = context.pool | _hand_before_play(context.view) & context.numbers
        self._pace = weights.pace_per_card * (1 - 1 / rules.cards_per_colour) / rules.colours
        self._rows: dict[RowBits, RowWork] = {}
        self._layouts: dict[Rows, _Layout] = {}
        self._groups: dict[Cards, list[Cards]] = {}

    def cost(self, rows: Rows, hand: Cards, owed: int) -> float:
        """The turns needed after this one."""
        return self._turns(rows, hand, owed, 0.0)

    def cost_of_growing(self, rows: Rows, hand: Cards) -> float:
        """The cost after growing the hand, with a card still to be chosen from a new display."""
        return self._turns(rows, hand, 1, self._weights.choice)

    def harm(self, seat: int, rows: Rows) -> float:
        """The turns that an opponent loses, by their share of the danger."""
        turns = self._opponents_turns
        lead = min(turns.values())
        danger = {}
        total = 0.0
        for other, needed in turns.items():  # the nearer to the leader, the more dangerous
            danger[other] = 1 / (1 + (needed - lead) * (needed - lead) / 2)
            total += danger[other]  # not sum(), whose rounding differs between Python versions
        after = self.cost(rows, self.context.hands[seat], self.context.unseen(seat))
        return danger[seat] / total * (after - turns[seat])

    def chance(self, cost: float) -> float:
        """The chance of winning a race of so many turns, in which the others move first."""
        if cost == WON:
            return 1.0
        turns = self._opponents_turns
        others = [self._score(turns[seat], self.context.wait(seat)) for seat in turns]
        return logistic(self._score(cost, len(others)) - combined(others))

    def score(self, seat: int, rows: Rows, hand: Cards, unseen: int, wait: int) -> float:
        """The score of any seat."""
        return self._score(self.cost(rows, hand, unseen), wait)

    def _score(self, turns: float, wait: int) -> float:
        length = max(turns, 0.0) + _EXTRA_TURNS + wait / len(self.context.rows)
        return -_STEEPNESS * math.sqrt(length)

    @functools.cached_property
    def _opponents_turns(self) -> dict[int, float]:
        context = self.context
        return {
            seat: self.cost(context.rows[seat], context.hands[seat], context.unseen(seat))
            for seat in context.opponents()
        }

    def _turns(self, rows: Rows, hand: Cards, owed: int, saved: float) -> float:
        """The work that is left after the hand's savings, over the hand's pace."""
        weights = self._weights
        numbers = hand & self.context.numbers
        if rows not in self._layouts:
            self._layouts[rows] = self._layout(rows)
        if numbers not in self._groups:
            self._groups[numbers] = self.context.groups(numbers)
        layout = self._layouts[rows]
        groups = self._groups[numbers]
        homeless = weights.homeless if EMPTY in rows else 0.0
        for group in groups:
            fitting = (group & layout.fits).bit_count()
            if fitting:
                saved += weights.single + weights.further * (fitting - 1)
            saved += homeless * weights.further * (group.bit_count() - (fitting or 1))
        for row in layout.rows:
            if (numbers & row.fits).bit_count() < row.missing:
                continue
            if any((group & row.fits).bit_count() >= row.missing for group in groups):
                saved += weights.finishing
        saved += weights.close * (numbers & layout.close).bit_count() + weights.unseen * owed
        saved += weights.blocker * (hand ^ numbers).bit_count()
        pace = weights.pace + self._pace * (numbers.bit_count() + owed)
        return work_left(layout.work, saved) / pace

    def _layout(self, rows: Rows) -> _Layout:
        context = self.context
        weights = self._weights
        needed = context.needed(rows)
        open_rows = [self._row_work(row) for row in rows if row != EMPTY]
        works = [row.work for row in open_rows]
        works += [float(context.rules.row_length)] * rows.count(EMPTY)
        work = weights.row * needed + (0.0 if EMPTY in rows else weights.empty)
        for rank, each in enumerate(sorted(works)):
            work += each if rank < needed else weights.spare * each / (rank - needed + 1)
        for lower, higher in pairwise(rows):
            if lower and higher & context.takes(lower) == higher:
                work -= weights.joinable * min(lower.bit_count(), higher.bit_count())
        fits = union([row.fits for row in open_rows])
        close = union([row.close for row in open_rows])
        return _Layout(work, fits, close, open_rows)

    def _row_work(self, row: RowBits) -> RowWork:
        if row not in self._rows:
            takes = self.context.takes(row)
            self._rows[row] = row_work(self._weights, self.context.rules, row, takes, self._coming)
        return self._rows[row]


def work_left(work: float, saved: float) -> float:
    """The work less the savings. It stays above 0, so that laying cards always remains a gain."""
    if 2 * saved > work > 0:  # savings beyond half the work count less and less
        return work * work / (4 * saved)
    return work - saved


def _hand_before_play(view: tx.View) -> Cards:
    """The viewer's hand with the cards just played, so that a shift is judged as it was planned."""
    cards = pack(view.hand)
    if isinstance(view.phase, tx.Shifting) and view.seat == view.current:
        row = view.players[view.current].rows[view.phase.row]
        cards |= pack(row.cards[-view.phase.owed :])
    return cards


def row_work(weights: Weights, rules: Any, row: RowBits, takes: Cards, coming: Cards) -> RowWork:
    """Judge one row. The batch compiles this, so ``rules`` may be a record of the same fields."""
    blocker = row >> rules.number_cards << rules.number_cards
    cards = row ^ blocker
    missing = rules.row_length - cards.bit_count()
    room = (takes & coming).bit_count() / (coming.bit_count() or 1)
    work = missing * (1 + weights.cramped * (1 - room) / (room + weights.room))
    if blocker:
        work += weights.blocked
    if takes.bit_count() < missing:
        work = max(work, rules.row_length + 0.5)  # it is dead, unless it is shifted
    if work > rules.row_length:  # a row can be given up, so it is never much worse than none
        work = rules.row_length + 2 * (work - rules.row_length) / work
    far = min(cards.bit_length() + 2 * rules.number_cards // rules.row_length, rules.number_cards)
    close = takes ^ (takes >> far << far)
    return RowWork(work, missing, takes, close)
