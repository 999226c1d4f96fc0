"""One game between bots."""

import contextlib
import hashlib
import math
import random
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import SupportsIndex

import attrs

import threex8 as tx
from threex8._core.deal import MAX_SEED
from threex8._core.rules import seat_label
from threex8._util.arguments import integer_in, require
from threex8._util.text import error_text, one_line
from threex8.arena._entrants import BotFactory, Entrant, name_entrants
from threex8.arena._journal import DECIDING, Journal
from threex8.bots import Bot

TURNS_PER_PLAYER = 200  # the default cap
MAX_COUNT = 10**9


class BotError(tx.Threex8Error, RuntimeError):
    """A bot raised an exception or chose an illegal action. That error is the ``__cause__``.

    :param message: which bot failed, and how.

    Attributes:
        game: The game up to the decision at which the bot failed.
    """

    game: tx.Game

    def __init__(self, message: str, game: tx.Game) -> None:
        super().__init__(message, game)
        self.game = game

    def __str__(self) -> str:
        return str(self.args[0])


@attrs.define
class Playout:
    """A game in progress, with each seat's decisions and the time that they took."""

    game: tx.Game
    decisions: Counter[int] = attrs.Factory(Counter)
    nanoseconds: Counter[int] = attrs.Factory(Counter)
    fault: str = ""  # what the seat to move did wrong
    error: BaseException | None = None

    def play(self, action: tx.Action, nanoseconds: int) -> None:
        """Count a decision and play its action. If that is illegal, note the fault."""
        seat = self.game.state.current
        self.decisions[seat] += 1
        self.nanoseconds[seat] += nanoseconds
        try:
            self.game = self.game.play(action)
        except tx.IllegalActionError as error:
            self.fail(f"chose the illegal {action!r}: {error}", error)
        except tx.WrongTypeError as error:
            self.fail(f"returned {type(action).__name__}, not an action", error)

    def fail(self, fault: str, error: BaseException | None = None) -> None:
        """End the game with a fault of the seat to move."""
        self.fault = fault
        self.error = error


def play_game(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
    *,
    seed: SupportsIndex | None = None,
    rules: tx.Rules = tx.STANDARD,
    max_turns: SupportsIndex | None = None,
    start: tx.State | None = None,
) -> tx.Game:
    """Play one game in this process, exactly as a match plays the deal with this seed.

    >>> from threex8 import arena
    >>> game = arena.play_game(["heuristic", "random"], seed=7)
    >>> game.names[game.state.winner]
    'heuristic'
    >>> rest = arena.play_game(["heuristic", "heuristic"], start=game.states[20], seed=1)
    >>> rest.start == game.states[20], rest.state.is_over
    (True, True)

    :param bots: as for :func:`run`, by seat.
    :param seed: the deal's, as for :func:`threex8.new_game`. The bots' generators follow from it.
        With ``start`` it decides only those, and is by default that state's seed.
    :param rules: the rules to play by. A ``start`` brings its own.
    :param max_turns: as for :func:`run`, counted from the start.
    :param start: a state to play on from, in place of a new deal.
    :returns: the game, which is unfinished if it reached ``max_turns``.
    :raises BotError: if a bot raises an exception or chooses an illegal action.
    :raises InvalidStateError: if ``start`` is not valid.
    :raises InvalidValueError: if a bot cannot be found, an argument is out of range, or the bots or
        the rules do not fit ``start``.
    """
    names, entrants = name_entrants(bots)
    require(start, tx.State | None, "start")
    require(rules, tx.Rules, "rules")
    if start is None:
        start = tx.new_game(len(names), seed=seed, rules=rules)
    elif len(start.players) != len(names):
        raise tx.InvalidValueError(
            f"start has {len(start.players)} players, but there are {len(names)} bots"
        )
    elif rules not in (tx.STANDARD, start.rules):
        raise tx.InvalidValueError("start has other rules: leave out rules")
    game = tx.Game(start, names=names)
    factories = [BotFactory(entrant) for entrant in entrants]
    seated = [factory() for factory in factories]
    seed = start.seed if seed is None else integer_in(seed, 0, MAX_SEED, "seed")
    played = play_out(game, seated, seed=seed, max_turns=turn_cap(max_turns, len(names)))
    if played.fault:
        seat = played.game.state.current
        message = one_line(f"{names[seat]}, as player {seat_label(seat)}, {played.fault}")
        raise BotError(message, played.game) from played.error
    return played.game


def turn_cap(max_turns: SupportsIndex | None, players: int) -> int:
    """The turns after which a game is stopped (D6)."""
    default = TURNS_PER_PLAYER * players
    return default if max_turns is None else integer_in(max_turns, 1, MAX_COUNT, "max_turns")


def derived_seed(*parts: object) -> int:
    """A seed of 64 bits, hashed from the parts. No other seed can be worked out from it."""
    text = ":".join(map(str, ["threex8 arena", *parts]))
    digest = hashlib.sha256(text.encode()).digest()
    return int.from_bytes(digest[:8], "big")


def timeout_fault(time_limit: float) -> str:
    """The fault of a bot that was too slow, whether it was stopped or answered late."""
    return f"took more than {time_limit:g} s for a decision"


def play_out(
    game: tx.Game,
    bots: Sequence[Bot],
    *,
    seed: int,
    max_turns: int,
    time_limit: float = math.inf,
    journal: Journal | None = None,
) -> Playout:
    """Play until somebody wins, the cap is reached, or a bot fails."""
    rngs = [random.Random(derived_seed("seat", seed, seat)) for seat in range(len(bots))]
    played = Playout(game)
    last_turn = game.state.turn + max_turns
    while not played.fault:
        state = played.game.state
        if state.is_over or state.turn >= last_turn:
            break
        seat = state.current
        view = tx.view(state, seat)
        began = time.perf_counter_ns()
        try:
            with journal.doing(DECIDING) if journal else contextlib.nullcontext():
                action = bots[seat](view, rngs[seat])
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # even sys.exit() ends only this game
            played.fail(f"raised {error_text(error)}", error)
        nanoseconds = time.perf_counter_ns() - began
        if nanoseconds > time_limit * 1e9:
            played.fail(timeout_fault(time_limit))
        if not played.fault:
            played.play(action, nanoseconds)
        if journal and not played.fault:
            journal.add(action, nanoseconds)
    return played
