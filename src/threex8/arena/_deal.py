"""A worker's task: one deal, played from every seat."""

import itertools
import traceback

import attrs

import threex8 as tx
from threex8 import records
from threex8._text.quoting import one_line
from threex8.arena._entrants import Entrant
from threex8.arena._game import Playout, derived_seed, play_out
from threex8.arena._results import Failure


@attrs.frozen
class Match:
    """What a worker must know of the match."""

    names: tuple[str, ...]
    entrants: tuple[Entrant, ...]
    seed: int
    rules: tx.Rules
    max_turns: int
    wants_records: bool


@attrs.frozen
class GameResult:
    """What the match keeps of a game. Its lists are by seat."""

    number: int
    seating: tuple[int, ...]
    winner: int | None
    turns: int
    decisions: list[int]
    nanoseconds: list[int]
    failure: Failure | None
    record: str | None


def seatings(players: int, deal: int) -> list[tuple[int, ...]]:
    """The bot on each seat, for each game of a deal.

    Within a deal the bots move round the table. From deal to deal their order changes, so that
    none always plays after the same one.
    """
    orders = list(itertools.permutations(range(1, players)))
    order = (0, *orders[deal % len(orders)])
    return [order[first:] + order[:first] for first in range(players)]


def play_deal(match: Match, deal: int) -> list[GameResult]:
    """The games of a deal, which depend on nothing but the arguments."""
    players = len(match.names)
    start = tx.new_game(players, seed=derived_seed("deal", match.seed, deal), rules=match.rules)
    results = []
    for number, seating in enumerate(seatings(players, deal), deal * players + 1):
        game = tx.Game(start, names=[match.names[bot] for bot in seating])
        played = play_out(game, [match.entrants[bot] for bot in seating], match.max_turns)
        state, failure = played.game.state, _failure(number, played)
        record = None
        if match.wants_records:
            record = failure.record if failure else records.dumps(played.game)
        counts = (state.turn + state.is_over, played.decisions, played.nanoseconds)
        results.append(GameResult(number, seating, state.winner, *counts, failure, record))
    return results


def _failure(number: int, played: Playout) -> Failure | None:
    if played.error is None:
        return None
    game, fault = played.game, one_line(played.fault)[:500]
    bot = game.names[game.state.current]
    return Failure(
        game=number,
        bot=bot,
        seat=game.state.current,
        names=game.names,
        seed=game.start.seed,
        fault=fault,
        traceback="".join(traceback.format_exception(played.error)),
        record=records.dumps(game.with_comment(f"Here {bot} {fault}")),
    )
