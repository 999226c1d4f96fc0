"""What the screens share."""

import attrs

from threex8 import messages


@attrs.define
class Preferences:
    """How the game is shown."""

    language: str
    pace: float
    """The least seconds between a bot's actions, so that people can follow them."""

    def next_language(self) -> None:
        """Switch languages."""
        following = messages.LANGUAGES.index(self.language) + 1
        self.language = messages.LANGUAGES[following % len(messages.LANGUAGES)]
