"""What the screens share."""

from collections.abc import Mapping

import attrs

from threex8 import bots


@attrs.define
class Preferences:
    """How the game is shown, and who may play."""

    language: str
    pace: float
    """The least seconds between a bot's actions, so that people can follow them."""
    own_bots: Mapping[str, bots.Bot] = attrs.field(factory=dict)
    """The user's bots that the command line named, by their ``module:name``."""
