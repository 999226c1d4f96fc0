"""The race at the end of a game: each player's chance of winning within the next two rounds.

Known cards count exactly, and hidden ones by their odds. It uses no network, so it holds for any
rules. `_list_finishes` states W1 a second time, on bitboards, and a test holds it to the core.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from threex8.bots._bitboards import (
    EMPTY,
    Cards,
    Rows,
    last,
    replaced,
    singles,
    tail_within,
)
from threex8.bots._evaluator import SearchContext
from threex8.bots._planning import plays, shifts_after

NEARLY_SURE = 0.999  # the most for a win that others have a turn to prevent
_SLIGHT = 0.05  # a smaller threat is not worth a block
_LANE = 280  # bits: enough for any number of subsets of the largest deck


class Runner(NamedTuple):
    """A player in the race."""

    rows: Rows
    hand: Cards  # the known cards
    unseen: int  # how many more are in the hand
    owed: int = 0  # the cards still to be drawn in this turn
    extra: int = 0  # further cards that come to light, of which one could be taken instead


class Supply(NamedTuple):
    """Where the next cards come from."""

    display: Cards
    gaps: int  # places of the display that are about to be refilled
    pile: int  # the size of the draw pile
    discard: Cards  # what follows when that runs out (D3)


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
        fitting, onward = (group & self.fit).bit_count(), (group & self.onward).bit_count()
        return max(self.played - fitting, self.shifted - onward)


class Race:
    """Works out the races that could follow from one view."""

    def __init__(self, context: SearchContext) -> None:
        self._context = context
        # The positions of one decision have most of these in common.
        self._finishes = functools.cache(self._list_finishes)
        self._outs = functools.cache(self._find_outs)
        self._odds = functools.cache(self._count_odds)
        self._prepared = functools.cache(self._prepare)

    def can_win(self, rows: Rows, hand: Cards) -> bool:
        """Whether one turn can win with these cards."""
        return self._outs(rows, hand) is None

    def wins(self, runners: Sequence[Runner], supply: Supply) -> list[float]:
        """Each runner's chance of winning before the last one's second turn. They move in order.

        A first turn is counted in full. For a second, only the most promising preparation with
        known cards is tried, so the true chance may be higher.
        """
        is_near = [self._context.needed(runner.rows) <= 2 for runner in runners]
        if not any(is_near):  # a turn completes at most two rows
            return [0.0] * len(runners)
        first = [
            self._despite_blocks(runner, runners[:place], supply) if is_near[place] else 0.0
            for place, runner in enumerate(runners)
        ]
        wins, undecided = [], 1.0
        for place, chance in enumerate(first):
            wins.append(undecided * (min(chance, NEARLY_SURE) if place else chance))
            undecided -= wins[-1]
        supply = supply._replace(pile=max(supply.pile - runners[-1].owed, 0))
        for place, runner in enumerate(runners[:-1]):
            if not is_near[place] or first[place] == 1:
                continue
            rivals = [*runners[:place], *runners[place + 1 :]]
            by_second = self._despite_blocks(self._prepared(runner, supply), rivals, supply)
            if place:  # each player in between is as likely as not to spoil the display
                spoilt = supply._replace(display=0, gaps=self._context.rules.display_size)
                without = self._despite_blocks(self._prepared(runner, spoilt), rivals, spoilt)
                by_second = without + (by_second - without) / 2**place
            chance = max(by_second - first[place], 0) / (1 - first[place])
            won = undecided * min(chance, NEARLY_SURE)
            wins[place] += won
            undecided -= won
        return wins

    def _despite_blocks(self, runner: Runner, rivals: Sequence[Runner], supply: Supply) -> float:
        """The chance of holding a win, if the rivals first make the best block that they have."""
        context, chance = self._context, self._odds(runner, supply.pile, supply.discard)
        if chance < _SLIGHT or not rivals:
            return chance
        known, unseen = 0, 0
        for rival in rivals:
            known, unseen = known | rival.hand, unseen + rival.unseen + rival.owed
        blockers = known | context.hidden if unseen else known
        outcomes: dict[Cards, float] = {}
        for row in runner.rows:
            for blocker in singles(blockers & context.blockers_for(row)):
                blocked = runner._replace(rows=replaced(runner.rows, row, row | blocker))
                odds = self._odds(blocked, supply.pile, supply.discard)
                outcomes[blocker] = min(odds, outcomes.get(blocker, chance))
        total, none_so_far, hidden = 0.0, 1.0, context.hidden.bit_count()
        for tried, blocker in enumerate(sorted(outcomes, key=outcomes.__getitem__)):
            held = 1.0 if blocker & known else _kept(unseen / max(hidden - tried, unseen))
            total += none_so_far * held * outcomes[blocker]
            none_so_far *= 1 - held
        return total + none_so_far * chance

    def _prepare(self, runner: Runner, supply: Supply) -> Runner:
        """The runner after the turn that is most likely to bring a winning card."""

        def promise(after: Runner) -> float:
            seen = after.unseen + after.owed + after.extra
            return -self._miss(after, seen, after.unseen + supply.pile, supply.discard)

        return max(self._preparations(runner, supply), key=promise)

    def _preparations(self, runner: Runner, supply: Supply) -> Iterator[Runner]:
        """Growing the hand, and each play with what it could take from the display."""
        context, (rows, hand, unseen, _, _) = self._context, runner
        yield Runner(rows, hand, unseen, 1, context.rules.display_size)
        turns = [
            (shift.rows, hand ^ play.cards, unseen, play.cards.bit_count())
            for play in plays(context, rows, hand)
            for shift in shifts_after(context, rows, play)
            if context.needed(shift.rows) == 1
        ]
        junk = 0 if unseen else hand & -hand & context.numbers
        if (unseen or junk) and len(rows) > context.needed(rows):  # a card into a spare slot
            turns.append((rows, hand ^ junk, unseen, 1))
        for rows, hand, unseen, owed in turns:
            yield Runner(rows, hand, unseen, owed, supply.gaps)
            for group in context.groups(supply.display):
                left = max(owed - group.bit_count(), 0)
                yield Runner(rows, hand | last(group, owed), unseen, left, left and supply.gaps)

    def _count_odds(self, runner: Runner, pile: int, discard: Cards) -> float:
        """The chance that the runner holds a win once the owed cards are drawn."""
        context, drawn = self._context, min(runner.owed, pile)
        dealt = runner.unseen + drawn
        finishes = [f for f in self._finishes(runner.rows) if f.lacks(runner.hand) <= dealt + 1]
        if not finishes:
            return 0.0
        if self.can_win(runner.rows, runner.hand):
            return 1.0
        # Counted with a generating function: lane n holds the number of losing sets of n cards.
        losing, useless, lanes = 1, context.hidden, (1 << _LANE * (dealt + 1)) - 1
        for colour in context.colours if dealt else ():
            group, hidden = runner.hand & colour, context.hidden & colour
            near = [f for f in finishes if f.lacks(group) <= dealt and f.lacks(group | hidden) <= 0]
            if near:
                losing = losing * _losing_sets(tuple(near), group, hidden) & lanes
                useless ^= hidden
        count = sum(
            (losing >> _LANE * n) % (1 << _LANE) * math.comb(useless.bit_count(), dealt - n)
            for n in range(dealt + 1)
        )
        miss = count / math.comb(context.hidden.bit_count(), dealt)
        if runner.unseen:
            miss = 1 - _kept(1 - miss)
        seen = runner.owed + runner.extra - drawn
        return 1 - miss * self._miss(runner, seen, pile - drawn, discard, dealt)

    def _miss(self, runner: Runner, seen: int, pile: int, discard: Cards, dealt: int = 0) -> float:
        """The chance that no card among the next `seen` wins, after `dealt` hidden ones did not."""
        if (outs := self._outs(runner.rows, runner.hand)) is None:
            return 0.0
        miss, hidden, from_pile = 1.0, self._context.hidden, min(seen, pile)
        for cards, gone, count in (hidden, dealt, from_pile), (discard, 0, seen - from_pile):
            size = cards.bit_count() - gone
            blanks, count = max(size - (outs & cards).bit_count(), 0), min(count, size)
            miss *= math.comb(blanks, count) / math.comb(size, count)
        return miss

    def _find_outs(self, rows: Rows, hand: Cards) -> Cards | None:
        """The cards of which any one would give the hand a win. None if it has one already."""
        outs, near = 0, [finish for finish in self._finishes(rows) if finish.lacks(hand) <= 1]
        for finish, colour in product(near, self._context.colours):
            group = hand & colour
            if (lacks := finish.lacks(group)) <= 0:
                return None
            if lacks == 1:
                must_shift = (group & finish.onward).bit_count() < finish.shifted
                outs |= colour & (finish.onward if must_shift else finish.fit)
        return outs

    def _list_finishes(self, rows: Rows) -> list[_Finish]:
        """Each way to win in one turn. Any slot can be emptied first (R5)."""
        context, length, finishes = self._context, self._context.rules.row_length, set()
        needed = context.needed(rows)
        slots = [*filter(None, rows), *[EMPTY] * needed] if needed <= 2 else []
        missing = {row: length - (row & context.numbers).bit_count() for row in slots}
        if needed == 1:
            finishes = {_Finish(context.takes(row), missing[row]) for row in slots}
        for row, target in permutations(slots, 2):
            fit, both = context.takes(row), context.takes(row) & context.takes(target)
            if needed == 2:
                finishes.add(_Finish(fit, missing[row] + missing[target], both, missing[target]))
            elif target and (tail := tail_within(row & context.numbers, context.takes(target))):
                finishes.add(_Finish(both, max(missing[target] - tail.bit_count(), 1)))
        return sorted(each for each in finishes if each.played <= context.rules.cards_per_colour)


def _kept(chance: float) -> float:
    """The chance that a player holds something useful, from the chance that a random hand does.

    Players keep the cards that they can use. In the bots' games that doubles the odds.
    """
    return 2 * chance / (1 + chance)


@functools.lru_cache(maxsize=4096)
def _losing_sets(finishes: tuple[_Finish, ...], group: Cards, hidden: Cards) -> int:
    """By size, how many sets of one colour's hidden cards do not make a win with the known ones."""
    alike = [hidden]  # cards that fit the same rows
    for fit in {cards for finish in finishes for cards in (finish.fit, finish.onward)}:
        alike = [part for cards in alike for part in (cards & fit, cards & ~fit) if part]
    sets = [(group, 1)]  # one of each kind, and the count of that kind in its lane
    for cards in alike:
        size = cards.bit_count()
        sets = [
            (held | last(cards, n), count * math.comb(size, n) << _LANE * n)
            for held, count in sets
            for n in range(size + 1)
        ]
        sets = [each for each in sets if all(finish.lacks(each[0]) > 0 for finish in finishes)]
    return sum(count for _, count in sets)
