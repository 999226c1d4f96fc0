"""The game in words, in English and in German.

Rows are named by letters, players count from 1, and blockers are X0, X1 and so on. Single sentences
have no full stop, so that they also fit a button or a status line. The wording may improve between
releases: programs should match on :class:`~threex8.Reason` and on events, not on these texts.
"""

from threex8.messages._catalogues import CATALOGUES
from threex8.messages._instructions import how_to_play
from threex8.messages._names import (
    blocker_text,
    card_name,
    colour_name,
    colour_range,
    player_name,
    row_name,
)
from threex8.messages._sentences import describe, explain, status
from threex8.messages._story import narrate, summarise

__all__ = [
    "LANGUAGES",
    "blocker_text",
    "card_name",
    "colour_name",
    "colour_range",
    "describe",
    "explain",
    "how_to_play",
    "narrate",
    "player_name",
    "row_name",
    "status",
    "summarise",
]

LANGUAGES: tuple[str, ...] = tuple(CATALOGUES)
"""What ``language=`` accepts: ``("en", "de")``."""
