"""What one seat may know (V1, V2)."""

from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias, final

import attrs

from threex8._core.rules import Row, Rules
from threex8._core.state import Over, Phase, State, as_rows
from threex8._hooks import JsonPart, JsonValue, table_bundle
from threex8._util.arguments import (
    cards_in_order,
    instance_of,
    instances,
    integer,
    integer_in,
    optional_integer,
    require,
    sorted_cards,
)
from threex8._util.values import unchecked


def _hand(cards: Iterable[SupportsIndex] | None) -> tuple[int, ...] | None:
    return None if cards is None else sorted_cards(cards)


@final
@attrs.frozen
class PlayerView(JsonPart):
    """A :class:`Player` as some seat sees them.

    Attributes:
        hand: The hand, ascending, for the viewer's own seat. None for every other seat.
        hand_size: How many cards the hand has.
        rows: Every slot, empty or not.
        known: The cards of the hand that were taken from the display, ascending.
    """

    hand: tuple[int, ...] | None = attrs.field(converter=_hand)
    hand_size: int = attrs.field(converter=integer)
    rows: tuple[Row, ...] = attrs.field(converter=as_rows)
    known: tuple[int, ...] = attrs.field(converter=sorted_cards)

    @property
    def completed_rows(self) -> int:
        """How many rows are completed."""
        return sum([row.completed for row in self.rows])


def _players(players: Iterable[PlayerView]) -> tuple[PlayerView, ...]:
    return instances(players, PlayerView, "players")


@final
@attrs.frozen
class View(JsonValue):
    """All that is public, and one seat's hand. It is safe to send to that seat.

    Attributes:
        seat: Whose view this is, or None for a spectator's.
        rules: The rules in force.
        players: The players, by seat.
        draw_pile_size: How many cards the draw pile has.
        display: The face-up cards.
        discard: The discard pile, newest last.
        removed: The blockers that have left the game.
        current: The seat to move, or the winner once the game is over.
        phase: Which decision comes next.
        turn: The number of finished turns.
        ply: How many actions have been applied.
        shuffles: How often the discard pile has been shuffled into a new draw pile.
    """

    seat: int | None = attrs.field(converter=optional_integer)
    rules: Rules = attrs.field(validator=instance_of(Rules))
    players: tuple[PlayerView, ...] = attrs.field(converter=_players)
    draw_pile_size: int = attrs.field(converter=integer)
    display: tuple[int, ...] = attrs.field(converter=cards_in_order)
    discard: tuple[int, ...] = attrs.field(converter=cards_in_order)
    removed: tuple[int, ...] = attrs.field(converter=cards_in_order)
    current: int = attrs.field(converter=integer)
    phase: Phase = attrs.field(validator=instance_of(Phase))
    turn: int = attrs.field(converter=integer)
    ply: int = attrs.field(converter=integer)
    shuffles: int = attrs.field(converter=integer)

    @property
    def hand(self) -> tuple[int, ...]:
        """The viewer's own hand. A spectator's is empty."""
        return () if self.seat is None else self.players[self.seat].hand or ()

    @property
    def winner(self) -> int | None:
        """The winner's seat, or None while the game goes on."""
        return self.phase.winner if isinstance(self.phase, Over) else None

    @property
    def is_over(self) -> bool:
        """Whether somebody has won."""
        return isinstance(self.phase, Over)

    _repr_mimebundle_ = table_bundle


# Legality reads only what the two have in common, and the mover's hand.
Visible: TypeAlias = State | View

_player_view, _view = unchecked(PlayerView), unchecked(View)


def view(state: State, seat: SupportsIndex | None) -> View:
    """What a seat may know of a state. ``seat=None`` gives a spectator's view.

    >>> import threex8 as tx
    >>> seen = tx.view(tx.new_game(2, deck=range(120)), 1)
    >>> seen.hand, seen.players[0].hand, seen.players[0].hand_size
    ((7, 8, 9, 10), None, 4)

    :param state: the whole game.
    :param seat: who looks.
    :returns: the view, which holds no hidden card and no seed.
    :raises InvalidValueError: if there is no such seat.
    """
    require(state, State, "state")
    if seat is not None:
        seat = integer_in(seat, 0, len(state.players) - 1, "seat")
    players = [
        _player_view(each.hand if place == seat else None, len(each.hand), each.rows, each.known)
        for place, each in enumerate(state.players)
    ]
    return _view(
        seat,
        state.rules,
        tuple(players),
        len(state.draw_pile),
        state.display,
        state.discard,
        state.removed,
        state.current,
        state.phase,
        state.turn,
        state.ply,
        state.shuffles,
    )
