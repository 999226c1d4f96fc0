"""One game between bots."""

import hashlib
import random
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import SupportsIndex

import attrs

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8._text.labels import seat_label
from threex8.arena._entrants import Entrant, check_entrants, error_text, new_bot

TURNS_PER_PLAYER = 200  # the default cap, for each player
MAX_COUNT = 10**9


class BotError(tx.Threex8Error, RuntimeError):
    """A bot raised an exception or chose an illegal action. That error is the ``__cause__``."""

    game: tx.Game
    """The game up to the decision at which the bot failed."""

    def __init__(self, message: str, game: tx.Game) -> None:
        super().__init__(message, game)
        self.game = game

    def __str__(self) -> str:
        return str(self.args[0])


@attrs.define
class Playout:
    """A game, with each seat's decisions and the time that they took."""

    game: tx.Game
    decisions: list[int]
    nanoseconds: list[int]
    error: BaseException | None = None
    fault: str = ""  # what the seat to move did wrong


def play_game(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
    *,
    seed: SupportsIndex | None = None,
    rules: tx.Rules = tx.STANDARD,
    max_turns: SupportsIndex | None = None,
) -> tx.Game:
    """Play one game in this process, exactly as a match plays the deal with this seed.

    >>> game = play_game(["heuristic", "random"], seed=7)
    >>> game.names[game.state.winner]
    'heuristic'

    :param bots: as for :func:`run`, by seat.
    :param seed: the deal's, as for :func:`threex8.new_game`. The bots' generators follow from it.
    :param rules: the rules to play by.
    :param max_turns: as for :func:`run`.
    :raises BotError: if a bot raises an exception or chooses an illegal action.
    :raises InvalidValueError: if a bot cannot be found, or an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    names, entrants = check_entrants(bots)
    start = tx.Game(tx.new_game(len(names), seed=seed, rules=rules), names=names)
    played = play_out(start, entrants, turn_cap(max_turns, len(names)))
    if played.error is not None:
        seat = played.game.state.current
        message = f"{names[seat]}, as player {seat_label(seat)}, {played.fault}"
        raise BotError(message, played.game) from played.error
    return played.game


def turn_cap(max_turns: SupportsIndex | None, players: int) -> int:
    """The turns after which a game is stopped (D6)."""
    default = TURNS_PER_PLAYER * players
    return default if max_turns is None else integer_in(max_turns, 1, MAX_COUNT, "max_turns")


def derived_seed(*parts: object) -> int:
    """64 bits that depend on the parts alone, and say nothing of any other seed."""
    text = ":".join(map(str, ["threex8 arena", *parts]))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")


def play_out(game: tx.Game, entrants: Sequence[Entrant], max_turns: int) -> Playout:
    """Play until somebody wins, the cap is reached, or a bot fails."""
    bots = [new_bot(entrant) for entrant in entrants]
    rngs = [random.Random(derived_seed("seat", game.start.seed, seat)) for seat in range(len(bots))]
    played = Playout(game, [0] * len(bots), [0] * len(bots))
    while not (state := played.game.state).is_over and state.turn < max_turns:
        seat = state.current
        view, began = tx.view(state, seat), time.perf_counter_ns()
        try:
            action = bots[seat](view, rngs[seat])
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # even sys.exit() ends only this game
            played.error, played.fault = error, f"raised {error_text(error)}"
            break
        played.nanoseconds[seat] += time.perf_counter_ns() - began
        played.decisions[seat] += 1
        try:
            played.game = played.game.play(action)
        except tx.IllegalActionError as error:
            played.error, played.fault = error, f"chose the illegal {action!r}: {error}"
            break
        except tx.WrongTypeError as error:
            played.error, played.fault = error, f"returned {type(action).__name__}, not an action"
            break
    return played
