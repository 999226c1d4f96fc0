"""The decisions that a player can make. Making one checks its types, not whether it is legal."""

from typing import TypeAlias, final

import attrs

from threex8._hooks import JsonValue
from threex8._util.arguments import integer, sorted_cards


@final
@attrs.frozen
class Play(JsonValue):
    """Lay cards of one colour on the end of an own open row, or into an empty slot (P1).

    >>> import threex8 as tx
    >>> tx.Play([44, 42], row=0)
    Play(cards=(42, 44), row=0)

    Attributes:
        cards: The cards, which are sorted for you.
        row: The slot that they go to.
    """

    cards: tuple[int, ...] = attrs.field(converter=sorted_cards)
    row: int = attrs.field(converter=integer)


@final
@attrs.frozen
class GrowHand(JsonValue):
    """Discard and refill the display, then draw one card (G1)."""


@final
@attrs.frozen
class Block(JsonValue):
    """Put a blocker on an opponent's open row, then draw (B1).

    Attributes:
        card: The blocker.
        player: The opponent's seat.
        row: The opponent's slot.
    """

    card: int = attrs.field(converter=integer)
    player: int = attrs.field(converter=integer)
    row: int = attrs.field(converter=integer)


@final
@attrs.frozen
class Pass(JsonValue):
    """Give up the turn, which is legal only when nothing else is (D5)."""


@final
@attrs.frozen
class Shift(JsonValue):
    """Move the last cards of the row just played to onto another row or an empty slot (P2).

    Attributes:
        count: How many cards move.
        to: The slot that they go to.
    """

    count: int = attrs.field(converter=integer)
    to: int = attrs.field(converter=integer)


@final
@attrs.frozen
class SkipShift(JsonValue):
    """Leave the cards where they were played (P2)."""


@final
@attrs.frozen
class Draw(JsonValue):
    """Draw the top card of the draw pile (D1)."""


@final
@attrs.frozen
class Take(JsonValue):
    """Take a card from the display (D1).

    Attributes:
        card: The card itself, not its place on the display.
    """

    card: int = attrs.field(converter=integer)


@final
@attrs.frozen
class DiscardRow(JsonValue):
    """Put an own open row, with its blocker, on the discard pile. The turn goes on (R5).

    Attributes:
        row: The slot to empty.
    """

    row: int = attrs.field(converter=integer)


Action: TypeAlias = Play | GrowHand | Block | Pass | Shift | SkipShift | Draw | Take | DiscardRow
