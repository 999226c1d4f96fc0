"""Asking a bot, which may be the user's own and may fail or never answer."""

import asyncio
import concurrent.futures
import random
import threading
from collections.abc import Callable
from typing import TypeVar

import threex8 as tx
from threex8 import bots
from threex8._text.quoting import error_text

_T = TypeVar("_T")


class BotError(Exception):
    """A bot gave no legal action. The cause, if there is one, is what it raised."""


def legal_choice(bot: bots.Bot, view: tx.View, rng: random.Random) -> tx.Action:
    """The bot's action, or a `BotError`."""
    try:
        action = bot(view, rng)
    except BaseException as error:  # sys.exit() too, which would end the game with its status
        raise BotError(error_text(error)) from error
    try:
        violation = tx.why_illegal(view, action)
    except tx.Threex8Error as error:
        raise BotError(str(error)) from None
    if violation is not None:
        raise BotError(f"{action}: {violation}")
    return action


def in_thread(work: Callable[[], _T]) -> "asyncio.Future[_T]":
    """Like `asyncio.to_thread`, but quitting does not wait for the work."""
    result: concurrent.futures.Future[_T] = concurrent.futures.Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)
