"""The counts of a match, and their 95% intervals. Deals may come in any order.

The games of a deal depend on each other, so a deal is one sample. Only histograms of the deals
are kept, so that memory stays bounded.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from threex8.arena._results import Estimate, Failure, Result, Standing
from threex8.arena._schedule import GameResult, Match

_Z = 1.959964
_FAILURES_KEPT = 10  # for each bot


def share(deals: Mapping[int, int], games_each: int) -> Estimate:
    """The share of games that were won. ``deals`` counts the deals with 0, 1, 2... wins.

    The interval is the normal one for the mean of the deals, after adding one deal that was lost
    outright and one that was won outright. Without those two it would be too narrow for few deals,
    and have no width if all went alike.
    """
    count = sum(deals.values())
    wins = sum(won * times for won, times in deals.items())
    squares = sum(won * won * times for won, times in deals.items())
    if not count:
        return Estimate(0.0, 0.0, 1.0)
    value = wins / (count * games_each)
    count += 2
    wins += games_each
    squares += games_each * games_each
    centre = wins / (count * games_each)
    variance_of_wins = (count * squares - wins * wins) / (count - 1)
    margin = _Z * math.sqrt(variance_of_wins) / (count * games_each)
    return Estimate(value, max(0.0, centre - margin), min(1.0, centre + margin))


def length(deals: Mapping[tuple[int, int], int], cap: int) -> Estimate | None:
    """The mean turns of a won game.

    ``deals`` counts the deals by a pair: the number of games that were won, and their total turns.
    The interval is Student's for a ratio of two means.
    """
    counted = sorted((games, turns, times) for (games, turns), times in deals.items() if games)
    count = sum(times for _, _, times in counted)
    if not count:
        return None
    all_games = sum(games * times for games, _, times in counted)
    all_turns = sum(turns * times for _, turns, times in counted)
    value = all_turns / all_games
    if count == 1:
        return Estimate(value, 1.0, float(cap))
    squares = sum(
        times * (turns * all_games - all_turns * games) ** 2 for games, turns, times in counted
    )
    margin = _t_quantile(count - 1) * math.sqrt(squares * count / (count - 1)) / all_games**2
    return Estimate(value, max(1.0, value - margin), min(float(cap), value + margin))


def _t_quantile(df: int) -> float:
    """The 97.5% quantile of Student's t, as a series in 1 / degrees of freedom. It is within 1%."""
    if df == 1:
        return 12.7062
    return _Z + 2.3723 / df + 2.8225 / df**2 + 2.5558 / df**3 + 1.5895 / df**4


@attrs.frozen
class Tally:
    """The counts of a match. They are whole numbers, so the order of the deals cannot matter.

    It is immutable, so that Ctrl-C cannot leave half a deal counted. Each key of ``counts`` is a
    tuple: ``("bot", 0, 2)`` counts the deals in which bot 0 won two games, for example.
    """

    match: Match
    counts: Counter[Any] = attrs.Factory(Counter)
    failures: tuple[Failure, ...] = ()
    deals_before: int = 0  # every deal before this one has been counted
    later_deals: frozenset[int] = frozenset()  # and so have these, which finished early

    @property
    def games(self) -> int:
        """How many games have been counted."""
        return self.counts["games",]

    @property
    def deals_needed(self) -> int:
        """The size of the shortest match that holds every counted deal."""
        return max(self.later_deals, default=self.deals_before - 1) + 1

    def missing(self, deals: int) -> Iterator[int]:
        """The deals of a match of that size that have not been counted."""
        return (deal for deal in range(self.deals_before, deals) if deal not in self.later_deals)

    def with_deal(self, results: list[GameResult]) -> "Tally":
        """The tally after one more deal."""
        counts = self.counts.copy()
        won = [game for game in results if game.winner is not None]
        counts["games",] += len(results)
        turns = sum(game.turns for game in won)
        counts["length", (len(won), turns)] += 1
        for index in range(len(results)):
            wins_of_seat = sum(game.winner == index for game in won)
            wins_of_bot = sum(game.winner == game.seating.index(index) for game in won)
            counts["seat", index, wins_of_seat] += 1
            counts["bot", index, wins_of_bot] += 1
        for game in results:
            for seat, bot in enumerate(game.seating):
                counts["decisions", bot] += game.decisions[seat]
                counts["nanoseconds", bot] += game.nanoseconds[seat]
                counts["setup nanoseconds", bot] += game.setup_nanoseconds[seat]
            if game.failure:
                counts["failures", game.seating[game.failure.seat]] += 1
            elif game.winner is None:
                counts["unfinished",] += 1
        new = [game.failure for game in results if game.failure]
        failures = _first_of_each_bot([*self.failures, *new])
        before = self.deals_before
        later = self.later_deals | {self.match.deal_of(results[0].number)}
        while before in later:
            later -= {before}
            before += 1
        return Tally(self.match, counts, failures, before, later)

    def result(self, *, complete: bool) -> Result:
        """The result of the deals so far."""
        match = self.match
        players = len(match.names)
        return Result(
            seed=match.seed,
            rules=match.rules,
            max_turns=match.max_turns,
            games=self.games,
            unfinished=self.counts["unfinished",],
            failed=sum(self._histogram("failures").values()),
            complete=complete,
            standings=tuple(map(self._standing, range(players))),
            seats=tuple(share(self._histogram("seat", n), players) for n in range(players)),
            turns=length(self._histogram("length"), match.max_turns),
            failures=self.failures,
        )

    def _standing(self, bot: int) -> Standing:
        deals = self._histogram("bot", bot)
        decisions = self.counts["decisions", bot]
        return Standing(
            name=self.match.names[bot],
            wins=sum(wins * times for wins, times in deals.items()),
            win_rate=share(deals, len(self.match.names)),
            failures=self.counts["failures", bot],
            decisions=decisions,
            seconds_per_decision=self.counts["nanoseconds", bot] / max(decisions, 1) / 1e9,
            seconds_per_copy=self.counts["setup nanoseconds", bot] / max(self.games, 1) / 1e9,
        )

    def _histogram(self, *heading: object) -> dict[Any, int]:
        """The counts whose keys are the heading and one more item, by that item."""
        return {key[-1]: count for key, count in self.counts.items() if key[:-1] == heading}


def _first_of_each_bot(failures: list[Failure]) -> tuple[Failure, ...]:
    kept = []
    seen = Counter[str]()
    for failure in sorted(failures, key=lambda failure: failure.game):
        seen[failure.bot] += 1
        if seen[failure.bot] <= _FAILURES_KEPT:
            kept.append(failure)
    return tuple(kept)
