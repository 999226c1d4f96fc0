"""The bots of a match: finding them by name, naming them, and a fresh one for each game."""

import copy
import importlib
import operator
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import threex8 as tx
from threex8._checks.arguments import instances, integer_in, items, wrong_type
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS
from threex8._text.quoting import quoted, suggestion
from threex8.bots import Bot, HeuristicBot, RandomBot, SearchBot

Entrant: TypeAlias = Bot | type[Bot] | str

BUILT_IN = {"random": RandomBot, "heuristic": HeuristicBot, "search": SearchBot}


def check_entrants(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
) -> tuple[tuple[str, ...], tuple[Entrant, ...]]:
    """Distinct names, and the entrants, each of which has been tried for giving a bot."""
    entrants = items(bots.values() if isinstance(bots, Mapping) else bots, "bots")
    integer_in(len(entrants), MIN_PLAYERS, MAX_PLAYERS, "the number of bots")
    for entrant in entrants:
        new_bot(entrant)
    if isinstance(bots, Mapping):
        return instances(bots.keys(), str, "the names of bots"), entrants
    names = [_name(entrant) for entrant in entrants]
    counts, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        if counts[name] > 1:
            seen[name] += 1
            names[place] = f"{name} #{seen[name]}"
    return tuple(names), entrants


def new_bot(entrant: Entrant) -> Bot:
    """A bot that remembers no other game, so that results do not depend on who played what."""
    found: Any = _resolve(entrant) if isinstance(entrant, str) else entrant
    if isinstance(found, type):
        try:
            found = found()
        except Exception as error:
            raise tx.InvalidValueError(f"{found.__name__}() fails: {error_text(error)}") from error
    if not callable(found):
        name = quoted(entrant) if isinstance(entrant, str) else "a bot"
        raise wrong_type(name, "a callable (view, rng) -> action", found)
    bot: Bot = found
    try:
        return copy.deepcopy(bot)
    except Exception:  # it holds something like a lock or a connection, so games must share it
        return bot


def error_text(error: BaseException) -> str:
    """An error's kind and message, on one line."""
    message = " ".join(str(error).split())
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _resolve(text: str) -> object:
    if text in BUILT_IN:
        return BUILT_IN[text]
    module, _, name = text.partition(":")
    if not module or not name:
        raise tx.InvalidValueError(
            f"there is no bot {quoted(text)}: give {', '.join(BUILT_IN)} or module:name"
            f"{suggestion(text, BUILT_IN)}"
        )
    try:
        return operator.attrgetter(name)(importlib.import_module(module))
    except (Exception, SystemExit) as error:
        is_path = module.endswith(".py") or "/" in module
        why = "name a module, not a file, as in mybot:play" if is_path else error_text(error)
        raise tx.InvalidValueError(f"cannot load the bot {quoted(text)}: {why}") from error


def _name(entrant: Entrant) -> str:
    return (
        entrant
        if isinstance(entrant, str)
        else getattr(entrant, "__name__", type(entrant).__name__)
    )
