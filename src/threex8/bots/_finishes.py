"""Which hands win in one turn, and the odds of holding one.

Known cards count exactly, and hidden ones by their odds. This module states W1 a second time, on
bitboards, and a test holds it to the core.
"""

import functools
import math
from itertools import permutations
from typing import NamedTuple

from threex8.bots._bitboards import EMPTY, Cards, RowBits, Rows, last, split, tail_within
from threex8.bots._evaluator import SearchContext

MOST_ROWS_IN_A_TURN = 2  # the row played to, and the row shifted to (R4)


class Runner(NamedTuple):
    """A player in the race to win.

    Attributes:
        hand: The cards that the viewer knows.
        unseen: How many more cards are in the hand.
        owed: The cards still to be drawn in this turn.
        extra: Further cards that will come to light, of which one could be taken instead.
    """

    rows: Rows
    hand: Cards
    unseen: int
    owed: int = 0
    extra: int = 0


class Piles(NamedTuple):
    """Where unseen cards are drawn from: the draw pile, and when that runs out the discard pile."""

    draw_pile_size: int
    discard: Cards


class _Finish(NamedTuple):
    """A winning play: at least `played` cards of one colour that `fit` a row.

    If it must complete two rows, `shifted` of these cards must also fit the row `onward`.
    """

    fit: Cards
    played: int
    onward: Cards = 0
    shifted: int = 0

    def lacks(self, group: Cards) -> int:
        """How many more cards it needs, if these all have one colour."""
        to_play = self.played - (group & self.fit).bit_count()
        to_shift = self.shifted - (group & self.onward).bit_count()
        return max(to_play, to_shift)


class Finishes:
    """Answers for the positions that could follow from one view. It remembers its answers."""

    def __init__(self, context: SearchContext) -> None:
        self._context = context
        self._finishes = functools.cache(self._list_finishes)
        self.outs = functools.cache(self._find_outs)
        self._largest_group = functools.cache(self._count_largest_group)
        self.odds = functools.cache(self._count_odds)

    def can_win(self, rows: Rows, hand: Cards) -> bool:
        """Whether one turn can win with these cards."""
        return self.outs(rows, hand) is None

    def has_a_chance(self, runner: Runner) -> bool:
        """A quick test, which only runners with odds of 0 can fail."""
        more = runner.unseen + runner.owed + min(runner.extra, 1)
        return bool(self._within_reach(runner.rows, runner.hand, more))

    def miss(self, runner: Runner, seen: int, piles: Piles, dealt: int = 0) -> float:
        """The chance that none of the next `seen` cards wins, after `dealt` hidden ones did not."""
        outs = self.outs(runner.rows, runner.hand)
        if outs is None:
            return 0.0
        if not outs:
            return 1.0
        from_pile = min(seen, piles.draw_pile_size)
        hidden = self._context.hidden & ~runner.hand
        discard = piles.discard & ~runner.hand
        in_pile = _all_miss(from_pile, hidden.bit_count() - dealt, (outs & hidden).bit_count())
        in_discard = _all_miss(seen - from_pile, discard.bit_count(), (outs & discard).bit_count())
        return in_pile * in_discard

    def _count_odds(self, runner: Runner, piles: Piles) -> float:
        """The chance that the runner holds a win once the owed cards are drawn."""
        if self.can_win(runner.rows, runner.hand):
            return 1.0
        drawn = min(runner.owed, piles.draw_pile_size)
        dealt = runner.unseen + drawn
        miss = self._losing_share(runner.rows, runner.hand, dealt)
        if runner.unseen:
            miss = 1 - held_on_purpose(1 - miss)
        still_to_see = runner.owed + runner.extra - drawn
        if still_to_see:
            rest = Piles(piles.draw_pile_size - drawn, piles.discard)
            miss *= self.miss(runner, still_to_see, rest, dealt)
        return 1 - miss

    def _losing_share(self, rows: Rows, hand: Cards, dealt: int) -> float:
        """The share of all sets of `dealt` hidden cards that leave a hand without a win."""
        finishes = self._within_reach(rows, hand, dealt)
        hidden = self._context.hidden & ~hand
        if not finishes or dealt > hidden.bit_count():
            return 1.0
        fewest_cards = min([finish.played for finish in finishes])
        losing = _NO_CARDS
        useless = hidden
        for colour in self._context.colours:
            group = hand & colour
            if group.bit_count() + dealt < fewest_cards:
                continue
            coming = hidden & colour
            in_this_colour = [
                finish
                for finish in finishes
                if finish.lacks(group) <= dealt and finish.lacks(group | coming) <= 0
            ]
            if in_this_colour:
                losing = _up_to(dealt, losing * _losing_sets(tuple(in_this_colour), group, coming))
                useless ^= coming
        count = sum(
            _count_of(size, losing) * math.comb(useless.bit_count(), dealt - size)
            for size in range(dealt + 1)
        )
        return count / math.comb(hidden.bit_count(), dealt)

    def _find_outs(self, rows: Rows, hand: Cards) -> Cards | None:
        """The cards of which any one would give the hand a win. None if it has one already."""
        outs = 0
        for finish in self._within_reach(rows, hand, 1):
            for colour in self._context.colours:
                group = hand & colour
                if (group & finish.fit).bit_count() + 1 < finish.played:
                    continue
                lacks = finish.lacks(group)
                if lacks <= 0:
                    return None
                if lacks == 1:
                    must_shift = (group & finish.onward).bit_count() < finish.shifted
                    outs |= colour & (finish.onward if must_shift else finish.fit)
        return outs

    def _within_reach(self, rows: Rows, hand: Cards, more: int) -> list[_Finish]:
        """The finishes, without those that so many more cards clearly cannot bring."""
        most = self._largest_group(hand) + more
        return [
            finish
            for finish in self._finishes(rows)
            if finish.played <= most and finish.lacks(hand) <= more
        ]

    def _count_largest_group(self, hand: Cards) -> int:
        return max([(hand & colour).bit_count() for colour in self._context.colours])

    def _list_finishes(self, rows: Rows) -> list[_Finish]:
        """Each way to win in one turn. Any slot can be emptied first (R5)."""
        context = self._context
        needed = context.needed(rows)
        if needed > MOST_ROWS_IN_A_TURN:
            return []
        slots = [row for row in rows if row != EMPTY] + [EMPTY] * needed
        pairs = permutations(slots, 2)
        if needed == MOST_ROWS_IN_A_TURN:
            finishes = {self._completing_both(row, target) for row, target in pairs}
        else:
            finishes = {_Finish(context.takes(row), context.missing(row)) for row in slots}
            for row, target in pairs:
                if target != EMPTY and (finish := self._completing_by_shift(row, target)):
                    finishes.add(finish)
        return sorted(each for each in finishes if each.played <= context.rules.cards_per_colour)

    def _completing_both(self, row: RowBits, target: RowBits) -> _Finish:
        """A play that completes a row, and has enough cards left over to complete another."""
        context = self._context
        fit = context.takes(row)
        shifted = context.missing(target)
        return _Finish(fit, context.missing(row) + shifted, fit & context.takes(target), shifted)

    def _completing_by_shift(self, row: RowBits, target: RowBits) -> _Finish | None:
        """A play to a row, whose end then completes the target. None if no older card can go."""
        context = self._context
        tail = tail_within(row & context.numbers, context.takes(target))
        if not tail:
            return None
        played = max(context.missing(target) - tail.bit_count(), 1)
        return _Finish(context.takes(row) & context.takes(target), played)


def held_on_purpose(chance: float) -> float:
    """The chance that a player holds something useful, from the chance that a random hand does.

    Players keep the cards that they can use. In the bots' games that doubles the odds.
    """
    return 2 * chance / (1 + chance)


def _all_miss(draws: int, cards: int, outs: int) -> float:
    """The chance that so many draws from so many cards bring none of the outs among them."""
    draws = min(draws, cards)
    if draws <= 0:
        return 1.0
    return math.comb(max(cards - outs, 0), draws) / math.comb(cards, draws)


# Sets of cards are counted with a generating function, whose coefficients lie in the lanes of one
# integer: lane n holds the number of sets of n cards. A product then counts the unions of two sets.
_LANE = 280  # bits: enough for any number of subsets of the largest deck
_NO_CARDS = 1  # there is one empty set


def _count_of(size: int, counts: int) -> int:
    return (counts >> _LANE * size) & ((1 << _LANE) - 1)


def _up_to(size: int, counts: int) -> int:
    return counts & ((1 << _LANE * (size + 1)) - 1)


@functools.lru_cache(maxsize=4096)
def _losing_sets(finishes: tuple[_Finish, ...], group: Cards, coming: Cards) -> int:
    """By size, how many sets of one colour's coming cards do not make a win with the held group."""
    kinds = [coming]  # the cards of one kind fit the same rows
    for finish in finishes:
        kinds = split(split(kinds, finish.fit), finish.onward)
    sets = [(group, _NO_CARDS)]  # one set for each mixture of kinds, and how many are like it
    for kind in kinds:
        grown = []
        for held, counts in sets:
            for size in range(kind.bit_count() + 1):
                cards = held | last(kind, size)
                if any(finish.lacks(cards) <= 0 for finish in finishes):
                    break
                grown.append((cards, counts * math.comb(kind.bit_count(), size) << _LANE * size))
        sets = grown
    return sum(counts for _, counts in sets)
