"""Everything there is to know about a game at one decision."""

from collections.abc import Hashable, Iterable
from typing import SupportsIndex, TypeAlias, final

import attrs

from threex8._core.rules import Row, Rules
from threex8._hooks import JsonPart, JsonValue, table_bundle
from threex8._util.arguments import cards_in_order, instance_of, instances, integer, sorted_cards


@final
@attrs.frozen
class Choosing(JsonValue):
    """The player chooses the turn's action.

    That is :class:`Play`, :class:`GrowHand` or :class:`Block`, or :class:`Pass` if none is legal.
    """


@final
@attrs.frozen
class Shifting(JsonValue):
    """The player has played, and chooses :class:`Shift` or :class:`SkipShift`.

    Attributes:
        row: The slot just played to.
        owed: How many cards were played, and will be drawn.
    """

    row: int = attrs.field(converter=integer)
    owed: int = attrs.field(converter=integer)


@final
@attrs.frozen
class Drawing(JsonValue):
    """The player chooses :class:`Draw` or :class:`Take`.

    Attributes:
        owed: How many cards are still to be drawn.
    """

    owed: int = attrs.field(converter=integer)


@final
@attrs.frozen
class Over(JsonValue):
    """The game is won, and no action is legal.

    Attributes:
        winner: The winner's seat.
    """

    winner: int = attrs.field(converter=integer)


Phase: TypeAlias = Choosing | Shifting | Drawing | Over


def as_rows(rows: Iterable[Row]) -> tuple[Row, ...]:
    """A player's slots as a tuple."""
    return instances(rows, Row, "rows")


@final
@attrs.frozen
class Player(JsonPart):
    """One seat's cards.

    Attributes:
        hand: The cards in the hand, ascending.
        rows: Every slot, empty or not. An empty slot stays where it is, and no row moves up.
        known: The cards of ``hand`` that everyone saw being taken from the display, ascending.
    """

    hand: tuple[int, ...] = attrs.field(converter=sorted_cards)
    rows: tuple[Row, ...] = attrs.field(converter=as_rows)
    known: tuple[int, ...] = attrs.field(default=(), converter=sorted_cards)

    @property
    def completed_rows(self) -> int:
        """How many rows are completed."""
        return sum([row.completed for row in self.rows])


def _players(players: Iterable[Player]) -> tuple[Player, ...]:
    return instances(players, Player, "players")


def _seed(seed: SupportsIndex) -> int:
    return integer(seed, "seed")


@final
@attrs.frozen
class State(JsonValue):
    """A game at one decision, hidden cards included. Show players a :func:`view` of it instead.

    :func:`new_game` and :func:`apply` return valid states. Making one yourself, for example with
    ``attrs.evolve``, checks types only: call :func:`validate` before you play on from it.

    Attributes:
        rules: The rules in force.
        players: The players, by seat.
        draw_pile: The draw pile, top first.
        display: The face-up cards. Refills are appended.
        discard: The discard pile, newest last.
        removed: The blockers that have left the game, newest last.
        current: The seat to move, or the winner once the game is over.
        phase: Which decision comes next.
        turn: The number of finished turns. The turn that wins the game is not counted.
        ply: How many actions have been applied.
        seed: The source of every shuffle. It never changes, and whoever knows it knows every card.
        shuffles: How often the discard pile has been shuffled into a new draw pile.
    """

    rules: Rules = attrs.field(validator=instance_of(Rules))
    players: tuple[Player, ...] = attrs.field(converter=_players)
    draw_pile: tuple[int, ...] = attrs.field(converter=cards_in_order)
    display: tuple[int, ...] = attrs.field(converter=cards_in_order)
    discard: tuple[int, ...] = attrs.field(converter=cards_in_order)
    removed: tuple[int, ...] = attrs.field(converter=cards_in_order)
    current: int = attrs.field(converter=integer)
    phase: Phase = attrs.field(validator=instance_of(Phase))
    turn: int = attrs.field(converter=integer)
    ply: int = attrs.field(converter=integer)
    seed: int = attrs.field(converter=_seed)
    shuffles: int = attrs.field(converter=integer)

    @property
    def winner(self) -> int | None:
        """The winner's seat, or None while the game goes on."""
        return self.phase.winner if isinstance(self.phase, Over) else None

    @property
    def is_over(self) -> bool:
        """Whether somebody has won."""
        return isinstance(self.phase, Over)

    @property
    def draw_pile_size(self) -> int:
        """How many cards the draw pile has."""
        return len(self.draw_pile)

    @property
    def position(self) -> Hashable:
        """A key for search, equal for states that differ only in seed and counters."""
        piles = (self.draw_pile, self.display, self.discard, self.removed)
        return (self.rules, self.players, piles, self.current, self.phase)

    _repr_mimebundle_ = table_bundle
