"""Everything there is to know about a game at one decision."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Protocol, SupportsIndex, final

import attrs

from threex8._checks.arguments import cards_in_order, instance_of, instances, integer, sorted_cards
from threex8._core.phases import Over, Phase
from threex8._core.rows import Row
from threex8._core.rules import Rules
from threex8._text.notebooks import table_bundle


def as_rows(rows: Iterable[Row]) -> tuple[Row, ...]:
    """A player's slots as a tuple."""
    return instances(rows, Row, "rows")


@final
@attrs.frozen
class Player:
    """One seat's cards."""

    hand: tuple[int, ...] = attrs.field(converter=sorted_cards)
    """The cards in the hand, ascending."""
    rows: tuple[Row, ...] = attrs.field(converter=as_rows)
    """Every slot, empty or not. A row never changes its slot by itself."""
    known: tuple[int, ...] = attrs.field(default=(), converter=sorted_cards)
    """The cards of ``hand`` that everyone saw being taken from the display, ascending."""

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
class State:
    """A game at one decision, hidden cards included. Show players a :func:`view` of it instead.

    :func:`new_game` and :func:`apply` return valid states. Making one yourself, for example with
    ``attrs.evolve``, checks types only: call :func:`validate` before you play on from it.
    """

    rules: Rules = attrs.field(validator=instance_of(Rules))
    """The rules in force."""
    players: tuple[Player, ...] = attrs.field(converter=_players)
    """The players, by seat."""
    draw_pile: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The draw pile, top first."""
    display: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The face-up cards. Refills are appended."""
    discard: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The discard pile, newest last."""
    removed: tuple[int, ...] = attrs.field(converter=cards_in_order)
    """The blockers that have left the game, newest last."""
    current: int = attrs.field(converter=integer)
    """The seat to move, or the winner once the game is over."""
    phase: Phase = attrs.field(validator=instance_of(Phase))
    """Which decision comes next."""
    turn: int = attrs.field(converter=integer)
    """How many turns have ended. The winning turn never does."""
    ply: int = attrs.field(converter=integer)
    """How many actions have been applied. A server can spot a stale message by it."""
    seed: int = attrs.field(converter=_seed)
    """The source of every shuffle. It never changes, and whoever knows it knows every card."""
    shuffles: int = attrs.field(converter=integer)
    """How often the discard pile has been shuffled into a new draw pile."""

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
        """A key for search: equal for states that differ only in seed and counters."""
        piles = (self.draw_pile, self.display, self.discard, self.removed)
        return (self.rules, self.players, piles, self.current, self.phase)

    _repr_mimebundle_ = table_bundle


class HasRows(Protocol):
    """A player, as far as everyone can see."""

    @property
    def rows(self) -> tuple[Row, ...]: ...


class Visible(Protocol):
    """What everyone can see (V1, V2). This and the mover's hand decide what is legal."""

    @property
    def rules(self) -> Rules: ...
    @property
    def players(self) -> Sequence[HasRows]: ...
    @property
    def draw_pile_size(self) -> int: ...
    @property
    def display(self) -> tuple[int, ...]: ...
    @property
    def discard(self) -> tuple[int, ...]: ...
    @property
    def current(self) -> int: ...
    @property
    def phase(self) -> Phase: ...
