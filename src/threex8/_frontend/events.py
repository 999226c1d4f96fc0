"""What happens during an action, card by card."""

from typing import SupportsIndex, TypeAlias, final

import attrs

from threex8._checks.arguments import (
    cards_in_order,
    instance_of,
    integer,
    integer_in,
    optional_integer,
    wrong_type,
)
from threex8._core.phases import Phase
from threex8._core.rules import MAX_PLAYERS


@final
@attrs.frozen
class CardsPlayed:
    """Cards went from a hand to the end of a row."""

    player: int = attrs.field(converter=integer)
    """Who played."""
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The cards, ascending."""
    row: int = attrs.field(converter=integer)
    """The slot that they went to."""


@final
@attrs.frozen
class CardsShifted:
    """Cards went from the end of one row to the end of another."""

    player: int = attrs.field(converter=integer)
    """Who shifted."""
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The cards, ascending."""
    row: int = attrs.field(converter=integer)
    """The slot that they left."""
    to: int = attrs.field(converter=integer)
    """The slot that they went to."""


@final
@attrs.frozen
class BlockerPlaced:
    """A blocker went from a hand onto an opponent's row."""

    player: int = attrs.field(converter=integer)
    """Who blocked."""
    card: int = attrs.field(converter=integer)
    """The blocker."""
    target: int = attrs.field(converter=integer)
    """The seat that was blocked."""
    row: int = attrs.field(converter=integer)
    """That seat's slot."""


@final
@attrs.frozen
class BlockerLifted:
    """A blocker went from a row out of the game, because cards joined the row."""

    player: int = attrs.field(converter=integer)
    """Whose row it lay on."""
    card: int = attrs.field(converter=integer)
    """The blocker."""
    row: int = attrs.field(converter=integer)
    """The slot."""


@final
@attrs.frozen
class RowCompleted:
    """A row was completed: its first card stays, and the others went to the discard pile."""

    player: int = attrs.field(converter=integer)
    """Whose row it is."""
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """All cards that the row had."""
    row: int = attrs.field(converter=integer)
    """The slot."""


@final
@attrs.frozen
class RowDiscarded:
    """A row, and then its blocker, went to the discard pile."""

    player: int = attrs.field(converter=integer)
    """Whose row it was."""
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The row's cards."""
    row: int = attrs.field(converter=integer)
    """The slot."""
    blocker: int | None = attrs.field(converter=optional_integer)
    """The blocker that lay on it, if any."""


@final
@attrs.frozen
class DisplayDiscarded:
    """A player chose to grow their hand, and the display went to the discard pile."""

    player: int = attrs.field(converter=integer)
    """Who grows their hand."""
    cards: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """What lay on the display, which may be nothing."""


@final
@attrs.frozen
class DisplayRefilled:
    """One card went from the draw pile to the end of the display."""

    card: int = attrs.field(converter=integer)
    """The card."""


@final
@attrs.frozen
class CardDrawn:
    """A card went from the draw pile to a hand. This is the only event with a secret."""

    player: int = attrs.field(converter=integer)
    """Who drew."""
    card: int | None = attrs.field(converter=optional_integer)
    """The card, or None once :func:`redact` has hidden it."""


@final
@attrs.frozen
class CardTaken:
    """A card went from the display to a hand."""

    player: int = attrs.field(converter=integer)
    """Who took it."""
    card: int = attrs.field(converter=integer)
    """The card."""


@final
@attrs.frozen
class Reshuffled:
    """The discard pile was shuffled and became the draw pile."""

    count: int = attrs.field(converter=integer)
    """How many cards it had."""


@final
@attrs.frozen
class DrawsLapsed:
    """A player was owed cards, and none was left to draw."""

    player: int = attrs.field(converter=integer)
    """Who was owed them."""
    count: int = attrs.field(converter=integer)
    """How many."""


@final
@attrs.frozen
class Passed:
    """A player could do nothing and passed."""

    player: int = attrs.field(converter=integer)
    """Who passed."""


@final
@attrs.frozen
class TurnEnded:
    """A turn ended, and the next player's began."""

    player: int = attrs.field(converter=integer)
    """Whose turn ended."""
    next_player: int = attrs.field(converter=integer)
    """Who moves now."""


@final
@attrs.frozen
class PhaseChanged:
    """The phase is another than before the action. No card moved, so a log may leave it out."""

    player: int = attrs.field(converter=integer)
    """Who decides next, or has won."""
    phase: Phase = attrs.field(validator=instance_of(Phase))
    """The new phase."""


@final
@attrs.frozen
class GameWon:
    """A player won. No event follows."""

    player: int = attrs.field(converter=integer)
    """The winner."""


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
