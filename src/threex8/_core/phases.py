"""Which decision of a turn comes next."""

from typing import TypeAlias, final

import attrs

from threex8._checks.arguments import integer


@final
@attrs.frozen
class Choosing:
    """The player chooses the turn's action.

    That is :class:`Play`, :class:`GrowHand` or :class:`Block`, or failing all else :class:`Pass`.
    """


@final
@attrs.frozen
class Shifting:
    """The player has played, and chooses :class:`Shift` or :class:`SkipShift`."""

    row: int = attrs.field(converter=integer)
    """The slot just played to."""
    owed: int = attrs.field(converter=integer)
    """How many cards were played, and will be drawn."""


@final
@attrs.frozen
class Drawing:
    """The player chooses :class:`Draw` or :class:`Take`."""

    owed: int = attrs.field(converter=integer)
    """How many cards are still to be drawn."""


@final
@attrs.frozen
class Over:
    """The game is won, and no action is legal."""

    winner: int = attrs.field(converter=integer)
    """The winner's seat."""


Phase: TypeAlias = Choosing | Shifting | Drawing | Over
