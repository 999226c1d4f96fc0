"""One turn of a history."""

from typing import final

import attrs

from threex8._core.actions import Action
from threex8._frontend.events import Event


@final
@attrs.frozen
class Turn:
    """All that one player did before the next was to move, from :attr:`Game.turns`."""

    number: int
    """How many turns had ended before it. Text for people counts from 1."""
    player: int
    """Whose turn it was."""
    actions: tuple[Action, ...]
    """Its actions, in order."""
    events: tuple[Event, ...]
    """The events of those actions. A game's are not redacted, and a transcript's are."""
    offset: int
    """How many actions came before it: ``game.states[turn.offset]`` is where it began."""
    finished: bool
    """Whether it was played to its end, or to a win. Only the last turn can be unfinished."""
