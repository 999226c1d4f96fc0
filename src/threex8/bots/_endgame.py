"""The race at the end of a game: each player's chance of winning within the next two rounds.

It uses no network, so it holds for any rules.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threex8.bots._bitboards import Cards, Rows, last, replaced, singles
from threex8.bots._evaluator import SearchContext
from threex8.bots._finishes import MOST_ROWS_IN_A_TURN, Finishes, Piles, Runner, held_on_purpose
from threex8.bots._planning import plays, shifts_after

NEARLY_SURE = 0.999  # the most for a win that others have a turn to prevent
_SLIGHT = 0.05  # a smaller threat is not worth a block


class Supply(NamedTuple):
    """Where the next cards come from.

    Attributes:
        gaps: The places of the display that are about to be refilled.
    """

    display: Cards
    gaps: int
    piles: Piles


class _Defence(NamedTuple):
    """What a runner's rivals could block with: their known blockers, and so many unseen cards."""

    blockers: Cards
    unseen: int


class _Outlook(NamedTuple):
    """The runners before the last, in order.

    Attributes:
        first_turns: Each one's chance of holding a win in their first turn.
        second_turns: The same in their second turn, if they had none in the first.
        defence: What they could block the last runner with.
    """

    first_turns: list[float]
    second_turns: list[float]
    defence: _Defence


class Race:
    """Works out the races that could follow from one view."""

    def __init__(self, context: SearchContext) -> None:
        self._context = context
        self._finishes = Finishes(context)
        self.can_win = self._finishes.can_win
        self.outs = self._finishes.outs
        # The positions of one decision have most of these in common.
        self._outlook = functools.cache(self._work_out_outlook)
        self._odds_against = functools.cache(self._odds_despite_blocks)
        self._prepared = functools.cache(self._prepare)
        self._plays = functools.cache(self._list_plays)

    def is_near(self, rows: Rows) -> bool:
        """Whether one turn could complete all the rows that a player still needs."""
        return self._context.needed(rows) <= MOST_ROWS_IN_A_TURN

    def wins(self, runners: Sequence[Runner], supply: Supply) -> list[float]:
        """Each runner's chance of winning before the last one's second turn. They move in order.

        A first turn is counted in full. For a second, only the most promising preparation with
        known cards is tried, so the true chance may be higher.
        """
        *rivals, final = runners
        # The rivals' chances depend on neither the rows nor the number cards of the last runner.
        as_defender = Runner((), final.hand & ~self._context.numbers, final.unseen, final.owed)
        outlook = self._outlook(tuple(rivals), as_defender, supply)
        own = 0.0
        if self.is_near(final.rows) and self._finishes.has_a_chance(final):
            own = self._odds_against(final, outlook.defence, supply.piles)
        wins = []
        undecided = 1.0
        for place, chance in enumerate([*outlook.first_turns, own]):
            wins.append(undecided * (min(chance, NEARLY_SURE) if place else chance))
            undecided -= wins[place]
        for place, chance in enumerate(outlook.second_turns):
            won = undecided * min(chance, NEARLY_SURE)
            wins[place] += won
            undecided -= won
        return wins

    def _work_out_outlook(
        self, rivals: tuple[Runner, ...], final: Runner, supply: Supply
    ) -> _Outlook:
        first_turns = [0.0] * len(rivals)
        second_turns = [0.0] * len(rivals)
        for place, rival in enumerate(rivals):
            if not self.is_near(rival.rows):
                continue
            by_first = self._odds_against(rival, self._defence(rivals[:place]), supply.piles)
            first_turns[place] = by_first
            if by_first < 1:
                by_second = self._by_second_turn([*rivals, final], place, supply)
                second_turns[place] = max(by_second - by_first, 0) / (1 - by_first)
        return _Outlook(first_turns, second_turns, self._defence(rivals))

    def _by_second_turn(self, runners: Sequence[Runner], place: int, supply: Supply) -> float:
        """One runner's chance of holding a win after a turn of preparation."""
        runner = runners[place]
        defence = self._defence([*runners[:place], *runners[place + 1 :]])
        left = max(supply.piles.draw_pile_size - runners[-1].owed, 0)
        piles = Piles(left, supply.piles.discard)
        prepared = self._prepared(runner, Supply(supply.display, supply.gaps, piles))
        with_display = self._odds_against(prepared, defence, piles)
        if place == 0:
            return with_display
        # Each player in between is as likely as not to spoil the display.
        prepared = self._prepared(runner, Supply(0, self._context.rules.display_size, piles))
        without = self._odds_against(prepared, defence, piles)
        return without + (with_display - without) / (1 << place)

    def _defence(self, rivals: Sequence[Runner]) -> _Defence:
        known = 0
        unseen = 0
        for rival in rivals:
            known |= rival.hand
            unseen += rival.unseen + rival.owed
        return _Defence(known & ~self._context.numbers, unseen)

    def _odds_despite_blocks(self, runner: Runner, defence: _Defence, piles: Piles) -> float:
        """The chance of holding a win, if the rivals first make the best block that they have."""
        unblocked = self._finishes.odds(runner, piles)
        if unblocked < _SLIGHT:
            return unblocked
        hidden = self._context.hidden & ~runner.hand
        blockers = defence.blockers | hidden if defence.unseen else defence.blockers
        odds_after = self._odds_by_blocker(runner, blockers, piles)
        total = 0.0
        none_so_far = 1.0  # the chance that they hold none of the more harmful blockers
        for tried, blocker in enumerate(sorted(odds_after, key=odds_after.__getitem__)):
            held = 1.0
            if not blocker & defence.blockers:
                places = max(hidden.bit_count() - tried, defence.unseen)
                held = held_on_purpose(defence.unseen / places)
            total += none_so_far * held * odds_after[blocker]
            none_so_far *= 1 - held
        return total + none_so_far * unblocked

    def _odds_by_blocker(self, runner: Runner, blockers: Cards, piles: Piles) -> dict[Cards, float]:
        """For each of these blockers that fits, the runner's odds after its most harmful block."""
        unblocked = self._finishes.odds(runner, piles)
        odds_after: dict[Cards, float] = {}
        for row in runner.rows:
            for blocker in singles(blockers & self._context.blockers_for(row)):
                blocked = runner._replace(rows=replaced(runner.rows, row, row | blocker))
                odds = self._finishes.odds(blocked, piles)
                odds_after[blocker] = min(odds, odds_after.get(blocker, unblocked))
        return odds_after

    def _prepare(self, runner: Runner, supply: Supply) -> Runner:
        """The runner after the turn that is most likely to bring a winning card."""
        # An unseen card of the hand counts as one more that is drawn.
        piles = Piles(supply.piles.draw_pile_size + runner.unseen, supply.piles.discard)

        def miss(after: Runner) -> float:
            return self._finishes.miss(after, after.unseen + after.owed + after.extra, piles)

        return min(self._preparations(runner, supply), key=miss)

    def _preparations(self, runner: Runner, supply: Supply) -> Iterator[Runner]:
        """Growing the hand, and each play with what it could take from the display."""
        yield runner._replace(owed=1, extra=self._context.rules.display_size)
        groups = self._context.groups(supply.display)
        for rows, hand, unseen, owed, _ in self._plays(runner):
            yield Runner(rows, hand, unseen, owed, supply.gaps)
            for group in groups:
                left = max(owed - group.bit_count(), 0)
                extra = supply.gaps if left else 0
                yield Runner(rows, hand | last(group, owed), unseen, left, extra)

    def _list_plays(self, runner: Runner) -> list[Runner]:
        """The runner after each play that leaves one row to complete, and after a waiting move."""
        context = self._context
        rows, hand, unseen, _, _ = runner
        found = [
            Runner(shift.rows, hand ^ play.cards, unseen, play.cards.bit_count())
            for play in plays(context, rows, hand)
            for shift in shifts_after(context, rows, play)
            if context.needed(shift.rows) == 1
        ]
        # To wait, a player puts an unseen card, or else their lowest, into a spare slot.
        lowest = 0 if unseen else hand & -hand & context.numbers
        has_spare_slot = len(rows) > context.needed(rows)
        if has_spare_slot and (unseen or lowest):
            found.append(Runner(rows, hand ^ lowest, unseen, 1))
        return list(dict.fromkeys(found))
