"""Seating a bot: each game gets its own copy, so that no game sees the notes of another."""

import copy

import threex8 as tx
from threex8._util.text import error_text
from threex8.bots._bots import Bot


def is_stateless(bot: Bot) -> bool:
    """Whether the bot has the attribute ``stateless = True``, or is a method of such an object."""
    owner = getattr(bot, "__self__", bot)
    return any(getattr(part, "stateless", False) is True for part in (bot, owner))


def copy_for_game(bot: Bot, *, may_share: bool) -> Bot:
    """A deep copy of the bot, or the bot itself if it is stateless.

    A bot that holds something like a lock or a connection cannot be copied. With ``may_share``,
    which suits games that are played one after the other, it then plays itself. Otherwise it is
    refused.
    """
    if is_stateless(bot):
        return bot
    try:
        return copy.deepcopy(bot)
    except Exception as error:
        if may_share:
            return bot
        raise tx.InvalidValueError(
            f"the bot cannot be copied for each game ({error_text(error)}): "
            "if it keeps no notes, give it the attribute stateless = True"
        ) from error
