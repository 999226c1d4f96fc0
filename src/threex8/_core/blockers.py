"""Blocker cards (C2), and the standard set (C3)."""

from collections.abc import Iterable
from typing import SupportsIndex, final

import attrs

from threex8._checks.arguments import instance_of, integer, items
from threex8._checks.errors import InvalidValueError


def _colour(colour: SupportsIndex) -> int:
    return integer(colour, "a colour")


def _colours(colours: Iterable[SupportsIndex]) -> tuple[int, ...]:
    return tuple(sorted({_colour(colour) for colour in items(colours, "forbids")}))


@final
@attrs.frozen
class Half:
    """One half of a blocker card.

    :raises InvalidValueError: if it forbids nothing.
    """

    background: int = attrs.field(converter=_colour)
    """The colour that a row's last card must have for this half to apply."""
    forbids: tuple[int, ...] = attrs.field(converter=_colours)
    """The colours that may then not join the row, ascending."""

    def __attrs_post_init__(self) -> None:
        if not self.forbids:
            raise InvalidValueError("a blocker's half must forbid at least one colour")


@final
@attrs.frozen
class Blocker:
    """What is printed on a blocker card.

    >>> import threex8 as tx
    >>> tx.STANDARD.blocker(115).first
    Half(background=5, forbids=(5, 6))

    :raises InvalidValueError: if both halves have the same background.
    """

    first: Half = attrs.field(validator=instance_of(Half))
    """One half."""
    second: Half = attrs.field(validator=instance_of(Half))
    """The other half."""

    def __attrs_post_init__(self) -> None:
        if self.first.background == self.second.background:
            raise InvalidValueError("a blocker's two halves must have different backgrounds")

    @property
    def halves(self) -> tuple[Half, Half]:
        """Both halves."""
        return self.first, self.second


class _Standard(tuple[Blocker, ...]):
    def __repr__(self) -> str:
        return "STANDARD.blockers"  # spelled out, they would fill the screen in help(Rules)


_HALVES = (
    Half(0, (0, 1, 2)),
    Half(1, (1, 2, 3)),
    Half(2, (2, 3, 4)),
    Half(3, (3, 4, 5)),
    Half(4, (4, 5, 6)),
    Half(5, (5, 6)),
    Half(6, (6, 7)),
    Half(7, (7, 8)),
    Half(8, (8, 9)),
    Half(9, (9, 10)),
)

# C3: a reconstruction. Each card pairs a half with the next, and the last with the first.
STANDARD_BLOCKERS = _Standard(map(Blocker, _HALVES, _HALVES[1:] + _HALVES[:1]))
