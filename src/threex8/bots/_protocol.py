"""What a bot is, and what the built-in ones refuse."""

import random
from typing import Protocol

import threex8 as tx
from threex8._checks.arguments import require


class Bot(Protocol):
    """The type of a bot, for annotations. A plain function fits it."""

    def __call__(self, view: tx.View, rng: random.Random, /) -> tx.Action:
        """One decision for the view's seat.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises Threex8Error: in the library's own bots, if there is nothing to decide.
        """


def check_call(view: tx.View, rng: random.Random) -> None:
    """Refuse to decide where there is nothing to decide."""
    require(view, tx.View, "view")
    require(rng, random.Random, "rng")
    if view.is_over:
        raise tx.InvalidValueError("the game is over, so a bot has nothing to decide")
    if view.seat != view.current:
        raise tx.InvalidValueError("a bot needs the view of the seat to move")
