"""Cutting a game down to what one seat saw.

The functions that tell or draw a game call one of these first, and work on the result. The code
that follows then has no secret that it could leak. `narrate(reveal=True)` is the one exception.
"""

from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

from threex8._core.views import View, view
from threex8._game.game import Game, Transcript
from threex8._game.turns import Outcome
from threex8._util.arguments import instances, integer, require, wrong_type
from threex8._util.errors import InvalidValueError


def seen_by(history: Game | Transcript, seat: SupportsIndex | None, *, notes: bool) -> Transcript:
    """The transcript to tell or show, for the `seat` and `notes` of a public function.

    - A game with a seat gives that seat's transcript, with the comments only if `notes` asks.
    - A game with no seat is shown to whoever holds it: a spectator's cards, and every comment.
    - A transcript is cut down already, and stays as it is.
    """
    require(history, Game | Transcript, "game")
    require(notes, bool, "notes")
    if isinstance(history, Game):
        return history.transcript(seat, notes=notes or seat is None)
    _check_seat(history.view, seat)
    return history


class Snapshot(NamedTuple):
    """The end of a transcript: a table as one seat sees it."""

    view: View
    names: tuple[str, ...]
    ending: Outcome | None  # an ending outside the rules, which the view cannot show


def snapshot(
    source: View | Game | Transcript, seat: SupportsIndex | None = None, names: Iterable[str] = ()
) -> Snapshot:
    """A view, or the end of a history. Only a game can be seen from any seat."""
    if not isinstance(source, View | Game | Transcript):
        expected = "a View, from threex8.view(state, seat), or a Transcript or Game"
        raise wrong_type("view", expected, source)
    names = instances(names, str, "names")
    if isinstance(source, Game):
        seen = view(source.state, seat)
    else:
        seen = source if isinstance(source, View) else source.view
        _check_seat(seen, seat)
    if isinstance(source, View):
        return Snapshot(seen, names, None)
    return Snapshot(seen, names or source.names, None if seen.is_over else source.outcome)


def _check_seat(seen: View, seat: SupportsIndex | None) -> None:
    if seat is not None and integer(seat, "seat") != seen.seat:
        raise InvalidValueError(f"this is not what seat {seat} saw")
