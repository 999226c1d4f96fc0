"""Who sits at the table, and asking a bot for its move.

A record keeps the seats in the tags ``Seat1``, ``Seat2`` and so on.
A seat's kind is ``person``, a level such as ``hard`` or ``hard:0``, or the ``module:name`` of a
user's own bot. This module never imports a user's bot: only those that the command line named, and
has already loaded, may play.
"""

import asyncio
import concurrent.futures
import random
import re
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

import threex8 as tx
from threex8 import bots, messages
from threex8._cli.tui.preferences import say
from threex8._util.text import error_text
from threex8.bots._seating import copy_for_game

PERSON = "person"
_LEVELS: dict[type, str] = {
    bots.RandomBot: "easy",
    bots.HeuristicBot: "medium",
    bots.SearchBot: "hard",
}
BOTS = {level: bots.named(level) for level in _LEVELS.values()}
KINDS = (PERSON, *BOTS)
MAX_NAME_LENGTH = 24
_OWN_BOT = re.compile(r"[\w.]+:[^\W\d][\w.]*")  # module:name, where the name starts with no digit


def deal(
    kinds: Sequence[str],
    names: Sequence[str] = (),
    *,
    rules: tx.Rules = tx.STANDARD,
    seed: int | None = None,
) -> tx.Game:
    """A new game for these seats."""
    tags = {f"Seat{seat + 1}": kind for seat, kind in enumerate(kinds)}
    start = tx.new_game(len(kinds), seed=seed, rules=rules)
    return tx.Game(start, names=names if any(names) else (), tags=tags)


def shown_name(name: str) -> str:
    """A name from a record or the command line, short and safe to show. It may be empty."""
    if not name.strip():
        return ""
    safe_name = messages.player_name(0, names=[name])
    return safe_name[:MAX_NAME_LENGTH]


def standard_kind(name: str) -> str | None:
    """The kind of seat as saves spell it, such as ``hard:0`` for ``Search:0``.

    It is None unless the name means a person or a built-in bot.
    """
    if name.lower() == PERSON:
        return PERSON
    try:
        bot = bots.named(name)  # without allow_import, this finds only built-in bots
    except tx.InvalidValueError:
        return None
    level = _LEVELS[type(bot)]
    _, colon, samples = name.partition(":")
    return f"{level}{colon}{samples}"


def kinds_of(game: tx.Game, own_bots: Collection[str] = ()) -> tuple[str, ...]:
    """Who plays each seat. A person does if the seat's tag is missing, or names no loaded bot."""
    kinds = []
    for tag in _tags(game):
        if tag in own_bots:
            kinds.append(tag)
        else:
            kinds.append(standard_kind(tag) or PERSON)
    return tuple(kinds)


def unloaded_bot(game: tx.Game, own_bots: Collection[str]) -> str | None:
    """The first ``module:name`` in the game's tags that the command line did not name."""
    for tag in _tags(game):
        if _OWN_BOT.fullmatch(tag) and tag not in own_bots:
            return tag
    return None


def new_bot(kind: str, own_bots: Mapping[str, bots.Bot]) -> bots.Bot:
    """The bot for one seat of one game. As in the arena, a bot that keeps state is copied."""
    if kind not in own_bots:
        return BOTS.get(kind) or bots.named(kind)
    return copy_for_game(own_bots[kind], may_share=True)


def label(language: str, prefix: str, kind: str) -> str:
    """What the screen calls a kind of seat.

    A user's bot goes by its ``module:name``. Any other kind gets the phrase ``<prefix>_<level>``,
    followed by its number of samples if it has one.
    """
    level, _, samples = kind.partition(":")
    if samples and standard_kind(kind) is None:
        return shown_name(kind)
    phrase = say(language, f"{prefix}_{level}")
    return f"{phrase} {samples}".rstrip()


def _tags(game: tx.Game) -> list[str]:
    return [game.tags.get(f"Seat{seat + 1}", "") for seat in range(len(game.start.players))]


_T = TypeVar("_T")


class BotError(Exception):
    """A bot gave no legal action. The cause, if there is one, is what it raised."""


def legal_choice(bot: bots.Bot, view: tx.View, rng: random.Random) -> tx.Action:
    """Ask the bot for its action, and raise `BotError` unless it gives a legal one."""
    try:
        action = bot(view, rng)
    except BaseException as error:  # a bot that calls sys.exit() must not end the program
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
