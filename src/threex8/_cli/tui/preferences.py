"""What the screens share: the player's preferences, and the phrases in their language."""

from collections.abc import Mapping

import attrs

from threex8 import bots
from threex8.messages._catalogues import CATALOGUES
from threex8.messages._localiser import Localiser


def say(language: str, key: str, /, **blanks: object) -> str:
    """A phrase of the catalogue, with its blanks filled.

    The blank ``next_language`` is filled here, with the name of the language that comes next.
    """
    following = CATALOGUES[next_language(language)].NAME
    return Localiser(language).say(key, next_language=following, **blanks)


def next_language(language: str) -> str:
    """The language that the language key switches to."""
    codes = list(CATALOGUES)
    following = codes.index(language) + 1
    return codes[following % len(codes)]


@attrs.define
class Preferences:
    """How the game is shown, and who may play.

    Attributes:
        pace: The least seconds between a bot's actions, so that people can follow them.
        own_bots: The user's bots that the command line named, by their ``module:name``.
    """

    language: str
    pace: float
    own_bots: Mapping[str, bots.Bot] = attrs.field(factory=dict)
