"""A row slot (R1)."""

from typing import final

import attrs

from threex8._checks.arguments import cards_in_order, instance_of, optional_integer


@final
@attrs.frozen
class Row:
    """One of a player's slots: empty, an open row or a completed row. ``Row()`` is empty."""

    cards: tuple[int, ...] = attrs.field(default=(), converter=cards_in_order)
    """The number cards, ascending. A completed row keeps only its lowest."""
    blocker: int | None = attrs.field(default=None, converter=optional_integer)
    """The blocker that lies on the row, if any."""
    completed: bool = attrs.field(default=False, validator=instance_of(bool))
    """Whether the row is completed."""

    @property
    def is_open(self) -> bool:
        """Whether the slot holds a row that is not yet completed."""
        return bool(self.cards) and not self.completed


EMPTY_ROW = Row()
