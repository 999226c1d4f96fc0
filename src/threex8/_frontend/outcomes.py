"""How a game ended."""

from typing import Any, final

import attrs

from threex8._checks.arguments import integer_in, optional_integer, require
from threex8._checks.errors import InvalidValueError
from threex8._core.rules import MAX_PLAYERS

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
class Outcome:
    """Who won a game, and why it ended.

    :raises InvalidValueError: if no game has such a seat, or the reason is not one line of 1 to 100
        characters.
    :raises WrongTypeError: if an argument has the wrong type.
    """

    winner: int | None = attrs.field(converter=optional_integer, validator=_check_seat)
    """The winner's seat, or None if nobody won."""
    reason: str = attrs.field(validator=_check_reason)
    """``"rows"`` for a win by the rules (W1). Otherwise the reason that was given to
    :meth:`Game.end`, such as ``"resigned"``, ``"timeout"`` or ``"capped"``."""
    player: int | None = attrs.field(
        default=None, converter=optional_integer, validator=_check_seat
    )
    """The seat that resigned or ran out of time, if that is known."""
