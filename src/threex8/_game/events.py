"""What happens during an action, card by card."""

from typing import SupportsIndex, TypeAlias, final

import attrs

from threex8._core.rules import MAX_PLAYERS
from threex8._core.state import Phase
from threex8._hooks import JsonValue
from threex8._util.arguments import (
    cards_in_order,
    instance_of,
    integer,
    integer_in,
    optional_integer,
    wrong_type,
)


@final
@attrs.frozen
class CardsPlayed(JsonValue):
    """Cards went from a hand to the end of a row.

    Attributes:
        player: Who played.
        cards: The cards, ascending.
        row: The slot that they went to.
    """

    player: int = attrs.field(converter=integer)
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    row: int = attrs.field(converter=integer)


@final
@attrs.frozen
class CardsShifted(JsonValue):
    """Cards went from the end of one row to the end of another.

    Attributes:
        player: Who shifted.
        cards: The cards, ascending.
        row: The slot that they left.
        to: The slot that they went to.
    """

    player: int = attrs.field(converter=integer)
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    row: int = attrs.field(converter=integer)
    to: int = attrs.field(converter=integer)


@final
@attrs.frozen
class BlockerPlaced(JsonValue):
    """A blocker went from a hand onto an opponent's row.

    Attributes:
        player: Who blocked.
        card: The blocker.
        target: The seat that was blocked.
        row: That seat's slot.
    """

    player: int = attrs.field(converter=integer)
    card: int = attrs.field(converter=integer)
    target: int = attrs.field(converter=integer)
    row: int = attrs.field(converter=integer)


@final
@attrs.frozen
class BlockerLifted(JsonValue):
    """A blocker went from a row out of the game, because cards joined the row.

    Attributes:
        player: Whose row it lay on.
        card: The blocker.
        row: The slot.
    """

    player: int = attrs.field(converter=integer)
    card: int = attrs.field(converter=integer)
    row: int = attrs.field(converter=integer)


@final
@attrs.frozen
class RowCompleted(JsonValue):
    """A row was completed: its first card stays, and the others went to the discard pile.

    Attributes:
        player: Whose row it is.
        cards: All cards that the row had.
        row: The slot.
    """

    player: int = attrs.field(converter=integer)
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    row: int = attrs.field(converter=integer)


@final
@attrs.frozen
class RowDiscarded(JsonValue):
    """A row, and then its blocker, went to the discard pile.

    Attributes:
        player: Whose row it was.
        cards: The row's cards.
        row: The slot.
        blocker: The blocker that lay on it, if any.
    """

    player: int = attrs.field(converter=integer)
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    row: int = attrs.field(converter=integer)
    blocker: int | None = attrs.field(converter=optional_integer)


@final
@attrs.frozen
class DisplayDiscarded(JsonValue):
    """A player chose to grow their hand, and the display went to the discard pile.

    Attributes:
        player: Who grows their hand.
        cards: What lay on the display, which may be nothing.
    """

    player: int = attrs.field(converter=integer)
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)


@final
@attrs.frozen
class DisplayRefilled(JsonValue):
    """One card went from the draw pile to the end of the display.

    Attributes:
        card: The card.
    """

    card: int = attrs.field(converter=integer)


@final
@attrs.frozen
class CardDrawn(JsonValue):
    """A card went from the draw pile to a hand. This is the only event with a secret.

    Attributes:
        player: Who drew.
        card: The card, or None once :func:`redact` has hidden it.
    """

    player: int = attrs.field(converter=integer)
    card: int | None = attrs.field(converter=optional_integer)


@final
@attrs.frozen
class CardTaken(JsonValue):
    """A card went from the display to a hand.

    Attributes:
        player: Who took it.
        card: The card.
    """

    player: int = attrs.field(converter=integer)
    card: int = attrs.field(converter=integer)


@final
@attrs.frozen
class Reshuffled(JsonValue):
    """The discard pile was shuffled and became the draw pile.

    Attributes:
        count: How many cards it had.
    """

    count: int = attrs.field(converter=integer)


@final
@attrs.frozen
class DrawsLapsed(JsonValue):
    """A player was owed cards, and none was left to draw.

    Attributes:
        player: Who was owed them.
        count: How many.
    """

    player: int = attrs.field(converter=integer)
    count: int = attrs.field(converter=integer)


@final
@attrs.frozen
class Passed(JsonValue):
    """A player could do nothing and passed.

    Attributes:
        player: Who passed.
    """

    player: int = attrs.field(converter=integer)


@final
@attrs.frozen
class TurnEnded(JsonValue):
    """A turn ended, and the next player's began.

    Attributes:
        player: Whose turn ended.
        next_player: Who moves now.
    """

    player: int = attrs.field(converter=integer)
    next_player: int = attrs.field(converter=integer)


@final
@attrs.frozen
class PhaseChanged(JsonValue):
    """The action has changed the phase. No card moved, so a log may leave it out.

    Attributes:
        player: Who decides next, or has won.
        phase: The new phase.
    """

    player: int = attrs.field(converter=integer)
    phase: Phase = attrs.field(validator=instance_of(Phase))


@final
@attrs.frozen
class GameWon(JsonValue):
    """A player won. No event follows.

    Attributes:
        player: The winner.
    """

    player: int = attrs.field(converter=integer)


Event: TypeAlias = (
    CardsPlayed
    | CardsShifted
    | BlockerPlaced
    | BlockerLifted
    | RowCompleted
    | RowDiscarded
    | DisplayDiscarded
    | DisplayRefilled
    | CardDrawn
    | CardTaken
    | Reshuffled
    | DrawsLapsed
    | Passed
    | TurnEnded
    | PhaseChanged
    | GameWon
)


def redact(event: Event, seat: SupportsIndex | None) -> Event:
    """The event as a seat may see it. ``seat=None`` stands for a spectator.

    >>> import threex8 as tx
    >>> tx.redact(tx.CardDrawn(player=0, card=57), seat=1)
    CardDrawn(player=0, card=None)

    :param event: one event.
    :param seat: who is to see it.
    :returns: the same event, except that another seat's :class:`CardDrawn` has None for its card.
    :raises WrongTypeError: if it is given no event, for example a tuple of them.
    :raises InvalidValueError: if no game has such a seat.
    """
    if not isinstance(event, Event):
        raise wrong_type("event", "one event", event)
    if seat is not None:
        seat = integer_in(seat, 0, MAX_PLAYERS - 1, "seat")
    if isinstance(event, CardDrawn) and event.player != seat:
        return CardDrawn(event.player, None)
    return event
