"""The bots of a match: naming them, and a fresh one for each game."""

import copy
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import threex8 as tx
from threex8._checks.arguments import instances, integer_in, items, wrong_type
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS
from threex8._text.quoting import error_text
from threex8.bots import Bot, named

Entrant: TypeAlias = Bot | type[Bot] | str


class BotFactory:
    """Gives each game a bot that remembers no other, so that the order of games cannot matter."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant
        self.stateless_bot: Bot | None = None

    def __call__(self) -> Bot:
        if self.stateless_bot is not None:
            return self.stateless_bot
        bot = resolve(self._entrant)
        owner = getattr(bot, "__self__", bot)  # a bound method is copied with its object
        if any(getattr(part, "stateless", False) is True for part in (bot, owner)):
            self.stateless_bot = bot
            return bot
        try:
            return copy.deepcopy(bot)
        except Exception:  # it holds something like a lock or a connection, so games must share it
            return bot


def check_entrants(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
) -> tuple[tuple[str, ...], tuple[Entrant, ...]]:
    """Distinct names, and the entrants, each of which has been tried for giving a bot."""
    entrants = items(bots.values() if isinstance(bots, Mapping) else bots, "bots")
    integer_in(len(entrants), MIN_PLAYERS, MAX_PLAYERS, "the number of bots")
    for entrant in entrants:
        resolve(entrant)
    if isinstance(bots, Mapping):
        return instances(bots.keys(), str, "the names of bots"), entrants
    names = [_name(entrant) for entrant in entrants]
    counts, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        if counts[name] > 1:
            seen[name] += 1
            names[place] = f"{name} #{seen[name]}"
    return tuple(names), entrants


def resolve(entrant: Entrant) -> Bot:
    """The bot that an entrant is, names or makes."""
    if isinstance(entrant, str):
        return named(entrant, allow_import=True)
    found: Any = entrant
    if isinstance(found, type):
        try:
            found = found()
        except Exception as error:
            raise tx.InvalidValueError(f"{found.__name__}() fails: {error_text(error)}") from error
    if not callable(found):
        raise wrong_type("a bot", "a callable (view, rng) -> action", found)
    bot: Bot = found
    return bot


def _name(entrant: Entrant) -> str:
    if isinstance(entrant, str):
        return entrant
    return getattr(entrant, "__name__", type(entrant).__name__)
