"""3x8 as an OpenSpiel game. Importing this module registers it as ``threex8``."""

from typing import SupportsIndex

import threex8 as tx
from threex8._util.errors import needs_extra

with needs_extra("openspiel"):
    # If NumPy is missing, the error must name this extra. The encoding's import would name another.
    import numpy  # noqa: F401
    import pyspiel

from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8.adapters.openspiel._game import Game, game_type, parameters_of
from threex8.adapters.openspiel._state import BotAdapter, State
from threex8.bots import Bot

__all__ = ["Game", "State", "as_bot", "load_game"]


def load_game(
    players: SupportsIndex = 2,
    *,
    rules: tx.Rules = tx.STANDARD,
    max_turns: SupportsIndex = DEFAULT_MAX_TURNS,
    row_reward: float = 0.0,
) -> Game:
    """Like ``pyspiel.load_game("threex8", ...)``, but the rules are one :class:`~threex8.Rules`.

    >>> import threex8 as tx
    >>> from threex8.adapters.openspiel import load_game
    >>> load_game(3, rules=tx.Rules(row_length=5)).get_parameters()["row_length"]
    5

    :param players: 2, 3 or 4.
    :param rules: the rules to play by.
    :param max_turns: after this many turns of all players together, the game ends with no winner.
    :param row_reward: what a player also gets for each row that they complete.
    :returns: the OpenSpiel game.
    :raises InvalidValueError: if an argument is out of range.
    """
    return Game(parameters_of(Settings(players, rules, max_turns, row_reward)))


def as_bot(bot: Bot, *, seed: SupportsIndex | None = None) -> pyspiel.Bot:
    """A threex8 bot as an OpenSpiel bot, for any seat. It is shown only that seat's view.

    :param bot: any function from a view and a generator to an action.
    :param seed: for the bot's random choices.
    :returns: a bot for OpenSpiel's algorithms and tools.
    """
    return BotAdapter(bot, seed)


pyspiel.register_game(game_type(row_reward=0), Game)
