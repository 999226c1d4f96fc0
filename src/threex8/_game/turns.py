"""The parts of a history that users see: its turns, and how it ended."""

from typing import Any, final

import attrs

from threex8._core.actions import Action
from threex8._core.rules import MAX_PLAYERS
from threex8._game.events import Event
from threex8._hooks import JsonValue
from threex8._util.arguments import integer_in, optional_integer, require
from threex8._util.errors import InvalidValueError


@final
@attrs.frozen
class Turn(JsonValue):
    """All that one player did before the next was to move, from :attr:`Game.turns`.

    Attributes:
        number: How many turns had ended before it. Text for people counts from 1.
        player: Whose turn it was.
        actions: Its actions, in order.
        events: The events of those actions. A game's are not redacted, and a transcript's are.
        offset: How many actions came before it: ``game.states[turn.offset]`` is where it began.
        finished: Whether it was played to its end, or to a win. Only the last turn can be
            unfinished.
    """

    number: int
    player: int
    actions: tuple[Action, ...]
    events: tuple[Event, ...]
    offset: int
    finished: bool


WON_BY_ROWS = "rows"
MAX_REASON = 100


def _check_seat(_: object, field: "attrs.Attribute[Any]", seat: int | None) -> None:
    if seat is not None:
        integer_in(seat, 0, MAX_PLAYERS - 1, field.name)


def _check_reason(_: object, field: "attrs.Attribute[Any]", reason: str) -> None:
    require(reason, str, field.name)
    if not (reason.strip() and reason.isprintable() and len(reason) <= MAX_REASON):
        raise InvalidValueError(f"reason must be one line of 1 to {MAX_REASON} characters")


@final
@attrs.frozen
class Outcome(JsonValue):
    """Who won a game, and why it ended.

    :raises InvalidValueError: if no game has such a seat, or the reason is not one line of 1 to 100
        characters.

    Attributes:
        winner: The winner's seat, or None if nobody won.
        reason: ``"rows"`` for a win by the rules (W1). Otherwise the reason that was given to
            :meth:`Game.end`, such as ``"resigned"``, ``"timeout"`` or ``"capped"``.
        player: The seat that resigned or ran out of time, if that is known.
    """

    winner: int | None = attrs.field(converter=optional_integer, validator=_check_seat)
    reason: str = attrs.field(validator=_check_reason)
    player: int | None = attrs.field(
        default=None, converter=optional_integer, validator=_check_seat
    )
