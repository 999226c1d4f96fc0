"""The moment that a sentence or a picture shows, taken from a view or from a history."""

from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

from threex8._checks.arguments import instances, integer, wrong_type
from threex8._checks.errors import InvalidValueError
from threex8._frontend.game import Game
from threex8._frontend.outcomes import Outcome
from threex8._frontend.transcript import Transcript
from threex8._frontend.views import View, view


class Snapshot(NamedTuple):
    """A table as one seat sees it."""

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
        if seat is not None and integer(seat, "seat") != seen.seat:
            raise InvalidValueError(f"this is not what seat {seat} saw")
    if isinstance(source, View):
        return Snapshot(seen, names, None)
    return Snapshot(seen, names or source.names, None if seen.is_over else source.outcome)
