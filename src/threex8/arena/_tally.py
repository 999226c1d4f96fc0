"""Counting deals as they come in, in any order and in bounded memory."""

from collections import Counter
from typing import Any

import attrs

from threex8.arena import _statistics
from threex8.arena._deal import Outcome, Terms
from threex8.arena._results import Failure, Result, Standing

_FAILURES_KEPT = 10  # for each bot


@attrs.frozen
class Tally:
    """Whole numbers only, so that the order of adding cannot matter.

    It is immutable, so that Ctrl-C cannot leave half a deal counted.
    """

    terms: Terms
    counts: Counter[Any] = attrs.Factory(Counter)
    failures: tuple[Failure, ...] = ()

    @property
    def games(self) -> int:
        """How many games have been counted."""
        return self.counts["games",]

    def with_deal(self, outcomes: list[Outcome]) -> "Tally":
        """The tally after one more deal."""
        counts, won = self.counts.copy(), [game for game in outcomes if game.winner is not None]
        counts["games",] += len(outcomes)
        counts["length", (len(won), sum(game.turns for game in won))] += 1
        for index in range(len(outcomes)):
            counts["seat", index, sum(game.winner == index for game in won)] += 1
            counts["bot", index, sum(game.winner == game.seating.index(index) for game in won)] += 1
        for game in outcomes:
            for seat, bot in enumerate(game.seating):
                counts["decisions", bot] += game.decisions[seat]
                counts["nanoseconds", bot] += game.nanoseconds[seat]
            if game.failure:
                counts["failures", game.seating[game.failure.seat]] += 1
            elif game.winner is None:
                counts["unfinished",] += 1
        new = [game.failure for game in outcomes if game.failure]
        return Tally(self.terms, counts, _first_of_each_bot([*self.failures, *new]))

    def result(self, *, complete: bool) -> Result:
        """What the deals so far say."""
        terms, players = self.terms, len(self.terms.names)
        return Result(
            seed=terms.seed,
            rules=terms.rules,
            max_turns=terms.max_turns,
            games=self.games,
            unfinished=self.counts["unfinished",],
            failed=sum(self._under("failures").values()),
            complete=complete,
            standings=tuple(map(self._standing, range(players))),
            seats=tuple(_statistics.share(self._under("seat", n), players) for n in range(players)),
            turns=_statistics.length(self._under("length"), terms.max_turns),
            failures=self.failures,
        )

    def _standing(self, bot: int) -> Standing:
        deals, decisions = self._under("bot", bot), self.counts["decisions", bot]
        return Standing(
            name=self.terms.names[bot],
            wins=sum(wins * times for wins, times in deals.items()),
            win_rate=_statistics.share(deals, len(self.terms.names)),
            failures=self.counts["failures", bot],
            decisions=decisions,
            seconds_per_decision=self.counts["nanoseconds", bot] / max(decisions, 1) / 1e9,
        )

    def _under(self, *heading: object) -> dict[Any, int]:
        return {key[-1]: count for key, count in self.counts.items() if key[:-1] == heading}


def _first_of_each_bot(failures: list[Failure]) -> tuple[Failure, ...]:
    kept, seen = [], Counter[str]()
    for failure in sorted(failures, key=lambda failure: failure.game):
        seen[failure.bot] += 1
        if seen[failure.bot] <= _FAILURES_KEPT:
            kept.append(failure)
    return tuple(kept)
