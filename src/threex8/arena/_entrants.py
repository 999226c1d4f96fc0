"""The entrants of a match: their names, and the bots that they stand for."""

import operator
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import threex8 as tx
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS
from threex8._util.arguments import instances, integer_in, items, wrong_type
from threex8._util.text import error_text
from threex8.bots import Bot, named
from threex8.bots._seating import copy_for_game, is_stateless

Entrant: TypeAlias = Bot | type[Bot] | str


class BotFactory:
    """Makes a fresh bot for each game, so that the order of the games cannot matter."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant
        self.stateless_bot: Bot | None = None

    def make(self) -> Bot:
        """The bot that the entrant stands for. A stateless one is made only once."""
        if self.stateless_bot is not None:
            return self.stateless_bot
        bot = resolve(self._entrant)
        if is_stateless(bot):
            self.stateless_bot = bot
        return bot

    def __call__(self) -> Bot:
        return copy_for_game(self.make(), may_share=True)


def name_entrants(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
) -> tuple[tuple[str, ...], tuple[Entrant, ...]]:
    """A distinct name for each entrant, and the entrants."""
    entrants = items(bots.values() if isinstance(bots, Mapping) else bots, "bots")
    integer_in(len(entrants), MIN_PLAYERS, MAX_PLAYERS, "the number of bots")
    if isinstance(bots, Mapping):
        return instances(bots.keys(), str, "the names of bots"), entrants
    names = [_name(entrant) for entrant in entrants]
    counts = Counter(names)
    seen = Counter[str]()
    for place, name in enumerate(names):
        if counts[name] > 1:
            seen[name] += 1
            names[place] = f"{name} #{seen[name]}"
    return tuple(names), entrants


def resolve(entrant: Entrant) -> Bot:
    """The bot that an entrant stands for: a name is looked up, and a class is called."""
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


def built_in(name: str) -> Bot | None:
    """The built-in bot with this name, or None for a name such as ``module:name``."""
    try:
        return named(name)
    except tx.InvalidValueError:
        return None


def from_main_script(entrant: Entrant) -> Bot | type[Bot] | None:
    """The bot or class that a name such as ``__main__:bot`` refers to, or else None."""
    if not isinstance(entrant, str) or not entrant.startswith("__main__:"):
        return None
    path = entrant.removeprefix("__main__:")
    try:
        found: Bot | type[Bot] = operator.attrgetter(path)(sys.modules["__main__"])
    except AttributeError:
        return None
    return found if callable(found) else None


def _name(entrant: Entrant) -> str:
    if isinstance(entrant, str):
        return entrant
    return getattr(entrant, "__name__", type(entrant).__name__)
