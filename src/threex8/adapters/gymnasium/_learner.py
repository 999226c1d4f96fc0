"""What both environments settle about their one learner."""

from typing import Literal, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces

import threex8 as tx
from threex8._checks.arguments import integer_in, require
from threex8._encoding.settings import Settings

OnIllegal: TypeAlias = Literal["lose", "raise"]

MAX_DEALS = 1000  # in a row that end before the learner's first step


class Learner:
    """Its seat, its spaces, and what its illegal numbers do."""

    def __init__(self, settings: Settings, seat: SupportsIndex | None, on_illegal: str) -> None:
        last = settings.players - 1
        self.seat = None if seat is None else integer_in(seat, 0, last, "seat")
        waits = last if self.seat is None else self.seat
        if settings.max_turns <= waits:
            raise tx.InvalidValueError(f"max_turns must be over {waits}, for seat {waits} to move")
        require(on_illegal, str, "on_illegal")
        if on_illegal not in ("lose", "raise"):
            raise tx.InvalidValueError(f"on_illegal must be 'lose' or 'raise', not {on_illegal!r}")
        self.loses_on_illegal = on_illegal == "lose"
        encoding = settings.encoding
        self.observation_space = spaces.Box(0, 1, (encoding.observation_size,), np.float32)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(encoding.names))


def never_moves() -> tx.InvalidValueError:
    """Under very short rules an opponent may always win before the learner's first step."""
    return tx.InvalidValueError(
        f"{MAX_DEALS} games in a row ended before the learner's first step: "
        "make the rules longer, or pass seat=0"
    )


def no_game() -> tx.InvalidValueError:
    """For a call that needs a game in progress."""
    return tx.InvalidValueError("no game is in progress: call reset()")
