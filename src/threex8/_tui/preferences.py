"""What the screens share."""

import attrs


@attrs.define
class Preferences:
    """How the game is shown."""

    language: str
    pace: float
    """The least seconds between a bot's actions, so that people can follow them."""
