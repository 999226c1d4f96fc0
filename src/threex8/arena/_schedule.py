"""The games of a match: who sits where at which deal, and what is kept of each game.

Games are numbered from 1 and deals from 0. A game depends on nothing but the match and its number.
"""

import contextlib
import itertools
import time
import traceback
from collections import Counter
from collections.abc import Mapping

import attrs

import threex8 as tx
from threex8 import records
from threex8._util.text import one_line
from threex8.arena._entrants import BotFactory, Entrant
from threex8.arena._game import Playout, derived_seed, play_out
from threex8.arena._journal import Journal
from threex8.arena._results import Failure


@attrs.frozen
class GameResult:
    """What the match keeps of a game. Its counters are by seat."""

    number: int
    seating: tuple[int, ...]
    winner: int | None
    turns: int
    decisions: Counter[int]
    nanoseconds: Counter[int]
    setup_nanoseconds: Counter[int]
    failure: Failure | None
    record: str | None


@attrs.frozen
class Match:
    """What a worker must know of the match."""

    names: tuple[str, ...]
    entrants: tuple[Entrant, ...]
    seed: int
    rules: tx.Rules
    max_turns: int
    time_limit: float  # infinite if there is none
    wants_records: bool

    def games_of(self, deal: int) -> range:
        """The numbers of a deal's games."""
        players = len(self.names)
        return range(deal * players + 1, (deal + 1) * players + 1)

    def deal_of(self, number: int) -> int:
        """The deal that a game belongs to."""
        return (number - 1) // len(self.names)

    def seating(self, number: int) -> tuple[int, ...]:
        """The index of the bot on each seat in this game."""
        players = len(self.names)
        game_in_deal = (number - 1) % players
        return seatings(players, self.deal_of(number))[game_in_deal]

    def start(self, number: int) -> tx.Game:
        """A game before its first action."""
        seed = derived_seed("deal", self.seed, self.deal_of(number))
        state = tx.new_game(len(self.names), seed=seed, rules=self.rules)
        return tx.Game(state, names=[self.names[bot] for bot in self.seating(number)])

    def result(self, number: int, played: Playout, setup: Mapping[int, int]) -> GameResult:
        """What to keep of an ended game. ``setup`` has the nanoseconds to make each seat's bot."""
        state = played.game.state
        failure = _failure(number, played) if played.fault else None
        record = None
        if self.wants_records:
            record = failure.record if failure else records.dumps(played.game)
        return GameResult(
            number=number,
            seating=self.seating(number),
            winner=state.winner,
            turns=state.turn + 1 if state.is_over else state.turn,
            decisions=played.decisions,
            nanoseconds=played.nanoseconds,
            setup_nanoseconds=Counter(setup),
            failure=failure,
            record=record,
        )


class Referee:
    """Plays games of a match in this process, one after the other."""

    def __init__(self, match: Match, journal: Journal | None = None) -> None:
        self._match = match
        self._journal = journal
        self._factories = [BotFactory(entrant) for entrant in match.entrants]

    def try_bots(self) -> None:
        """Make each bot once, to raise the error of one that cannot be made."""
        for bot, factory in enumerate(self._factories):
            with self._making(bot):
                factory.make()

    def play(self, number: int) -> GameResult:
        """Play the game with this number."""
        match = self._match
        bots = []
        setup_nanoseconds = {}
        for seat, bot in enumerate(match.seating(number)):
            factory = self._factories[bot]
            began = time.process_time_ns()
            with self._making(bot):
                bots.append(factory())
            if factory.stateless_bot is None:
                setup_nanoseconds[seat] = time.process_time_ns() - began
        game = match.start(number)
        played = play_out(
            game,
            bots,
            seed=game.start.seed,
            max_turns=match.max_turns,
            time_limit=match.time_limit,
            journal=self._journal,
        )
        return match.result(number, played, setup_nanoseconds)

    def play_deal(self, deal: int) -> list[GameResult]:
        """Play a deal once for each seating."""
        return [self.play(number) for number in self._match.games_of(deal)]

    def _making(self, bot: int) -> contextlib.AbstractContextManager[None]:
        return self._journal.doing(bot) if self._journal else contextlib.nullcontext()


def seatings(players: int, deal: int) -> list[tuple[int, ...]]:
    """The bot on each seat, for each game of a deal.

    Within a deal the bots move round the table. From deal to deal their order changes, so that
    none always plays after the same one.
    """
    orders = list(itertools.permutations(range(1, players)))
    order = (0, *orders[deal % len(orders)])
    return [order[first:] + order[:first] for first in range(players)]


def _failure(number: int, played: Playout) -> Failure:
    game = played.game
    fault = one_line(played.fault)[:500]
    bot = game.names[game.state.current]
    trace = [] if played.error is None else traceback.format_exception(played.error)
    return Failure(
        game=number,
        bot=bot,
        seat=game.state.current,
        names=game.names,
        seed=game.start.seed,
        fault=fault,
        traceback="".join(trace),
        record=records.dumps(game.with_comment(f"Here {bot} {fault}")),
    )


def record_name(game: int) -> str:
    """The name of the file of a match's game."""
    return f"game-{game:05}.3x8"
