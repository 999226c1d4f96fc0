"""The things on the screen that a click or the cursor can choose."""

from typing import TypeAlias

import attrs

import threex8 as tx


@attrs.frozen
class InHand:
    """A card of the hand."""

    card: int


@attrs.frozen
class InRow:
    """A card of the row just played to, as the first one to shift."""

    card: int


@attrs.frozen
class OnDisplay:
    """A card of the display."""

    card: int


@attrs.frozen
class Pile:
    """The draw pile."""


@attrs.frozen
class Slot:
    """Anybody's row, or empty slot."""

    seat: int
    row: int


@attrs.frozen
class Button:
    """A button, by the name of its label and of the method that answers it."""

    name: str


Target: TypeAlias = InHand | InRow | OnDisplay | Pile | Slot | Button
ACTIONS: dict[Button, tx.Action] = {
    Button("grow"): tx.GrowHand(),
    Button("skip"): tx.SkipShift(),
    Button("pass"): tx.Pass(),
}
