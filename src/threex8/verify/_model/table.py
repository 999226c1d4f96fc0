"""The model's state, and what a step depends on besides.

Seats count from the player to move, so one formula serves whoever's turn it is. Piles are sets:
any card may be on top, which covers every shuffle.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Self, TypeAlias, TypeVar, cast

import attrs

from threex8.verify._model.cards import NUMBER_BITS, Cards, Number, count, number, these
from threex8.verify._model.rules import Rules
from threex8.verify._terms import Formula, Term, Truth, all_of, choose, negate, unknown

# The engine never stops in TURN_ENDED. The model does, for one step that turns the table.
CHOOSING, SHIFTING, DRAWING, OVER, TURN_ENDED = range(5)


@attrs.frozen
class Row:
    """One of a player's slots.

    Attributes:
        blocker: The set of the blocker that lies on it, which is empty if there is none.
        ascends: Whether the cards were laid in ascending order. A set alone cannot tell.
    """

    cards: Cards
    blocker: Cards
    completed: Truth
    ascends: Truth

    @property
    def is_open(self) -> Truth:
        """Whether the slot holds a row that is not completed."""
        return all_of(self.cards != 0, negate(self.completed))

    @property
    def is_unblocked(self) -> Truth:
        """Whether it holds an open row with no blocker."""
        return all_of(self.is_open, self.blocker == 0)


@attrs.frozen
class Player:
    """One seat's cards. ``known`` are those of the hand that everyone has seen (V2)."""

    hand: Cards
    known: Cards
    rows: tuple[Row, ...]

    @property
    def completed_rows(self) -> Number:
        """How many rows are completed."""
        return count(row.completed for row in self.rows)


@attrs.frozen
class Table:
    """A game at one decision.

    Attributes:
        players: The players in the order of play, starting with the one to move.
        reshuffled: The cards that have been shuffled into a new draw pile. No step depends on it.
        played: The slot just played to, while shifting.
        owed: How many cards the mover has yet to draw.
    """

    rules: Rules
    players: tuple[Player, ...]
    draw_pile: Cards
    display: Cards
    discard: Cards
    removed: Cards
    reshuffled: Cards
    phase: Number
    played: Number
    owed: Number

    @property
    def mover(self) -> Player:
        """The player to move."""
        return self.players[0]

    @property
    def rows(self) -> list[Row]:
        """Every slot of every player, starting with the mover's."""
        return [row for player in self.players for row in player.rows]

    @property
    def places(self) -> list[Cards]:
        """Everywhere that a card can be."""
        piles = [self.draw_pile, self.display, self.discard, self.removed]
        hands = [player.hand for player in self.players]
        return piles + hands + [cards for row in self.rows for cards in (row.cards, row.blocker)]

    def with_mover(self, mover: Player) -> Self:
        """The same table, with the player to move replaced."""
        return attrs.evolve(self, players=(mover, *self.players[1:]))

    def with_row(self, slot: Number, change: Callable[[Row], Row]) -> Self:
        """The same table, with one of the mover's rows changed."""
        rows = changed_at(self.mover.rows, slot, change)
        return self.with_mover(attrs.evolve(self.mover, rows=rows))

    def in_phase(
        self, phase: int, played: Number | None = None, owed: Number | None = None
    ) -> Self:
        """The same table in another phase. A number that the phase does not use is 0."""
        return attrs.evolve(
            self,
            phase=number(phase),
            played=number(0) if played is None else played,
            owed=number(0) if owed is None else owed,
        )


@attrs.frozen
class Choice:
    """What the player and chance choose. Each step uses the parts that it needs.

    Attributes:
        cards: The cards to play or shift, the blocker, or the card to take.
        seat: The player to block, counted from the mover.
        count: How many cards to shift.
        drawn: The card that chance puts on top for a draw.
        refills: The cards that it puts on top to refill the display, in order.
        dealt: The display and then each hand, for the deal.
    """

    cards: Cards
    seat: Number
    slot: Number
    count: Number
    drawn: Cards
    refills: tuple[Cards, ...]
    dealt: tuple[Cards, ...]


Structure: TypeAlias = "Formula | Row | Player | Table | Choice | Rules | tuple[Structure, ...]"
_Value = TypeVar("_Value", bound=Structure)


def empty_slot(rules: Rules) -> Row:
    """A slot with no row."""
    return Row(these(rules), these(rules), completed=False, ascends=True)


def either(condition: Truth, then: _Value, otherwise: _Value) -> _Value:
    """``if``, for terms and for tables, players and rows of them."""
    pairs = zip(parts(then), parts(otherwise), strict=True)
    return with_parts(then, (choose(condition, a, b) for a, b in pairs))


def at(items: Sequence[_Value], index: Number) -> _Value:
    """``items[index]``. The caller makes sure that the index is in range."""
    found = items[-1]
    for place in reversed(range(len(items) - 1)):
        found = either(index == place, items[place], found)
    return found


def holds_at(items: Sequence[_Value], index: Number, test: Callable[[_Value], Truth]) -> Truth:
    """Whether ``items[index]`` exists and passes the test."""
    return all_of(index >= 0, index < len(items), test(at(items, index)))


def changed_at(
    items: Sequence[_Value], index: Number, change: Callable[[_Value], _Value]
) -> tuple[_Value, ...]:
    """The items, with ``items[index]`` changed."""
    return tuple(either(index == place, change(item), item) for place, item in enumerate(items))


def parts(value: Structure) -> list[Formula]:
    """The formulas in a table or a choice, always in the same order."""
    found: list[Formula] = []
    for item in _items(value):
        if isinstance(item, Term | bool):
            found.append(item)
        elif not isinstance(item, Rules):
            found += parts(item)
    return found


def with_parts(shape: _Value, new: Iterator[Formula]) -> _Value:
    """A table or choice like ``shape``, made of other formulas in the order of `parts`."""
    if isinstance(shape, Term | bool):
        return cast(_Value, next(new))
    if isinstance(shape, Rules):
        return shape
    made = [with_parts(item, new) for item in _items(shape)]
    build: Callable[..., _Value] = type(shape)
    return build(made) if isinstance(shape, tuple) else build(*made)


def _items(value: Structure) -> Sequence[Structure]:
    """A tuple's elements, or an instance's fields. A formula is its own only item."""
    if isinstance(value, tuple):
        return value
    if isinstance(value, Term | bool):
        return [value]
    return [getattr(value, name) for name in value.__match_args__]


def any_table(rules: Rules, players: int) -> Table:
    """A table of which nothing is known."""

    def cards(name: str) -> Cards:
        return unknown(name, rules.deck_size)

    def row(name: str) -> Row:
        return Row(
            cards=cards(f"{name}.cards"),
            blocker=cards(f"{name}.blocker"),
            completed=unknown(f"{name}.completed"),
            ascends=unknown(f"{name}.ascends"),
        )

    def player(name: str) -> Player:
        rows = tuple(row(f"{name}.row{slot}") for slot in range(rules.row_slots))
        return Player(cards(f"{name}.hand"), cards(f"{name}.known"), rows)

    return Table(
        rules=rules,
        players=tuple(player(f"seat{seat}") for seat in range(players)),
        draw_pile=cards("draw_pile"),
        display=cards("display"),
        discard=cards("discard"),
        removed=cards("removed"),
        reshuffled=cards("reshuffled"),
        phase=unknown("phase", NUMBER_BITS),
        played=unknown("played", NUMBER_BITS),
        owed=unknown("owed", NUMBER_BITS),
    )


def any_choice(rules: Rules, players: int) -> Choice:
    """A choice of which nothing is known."""

    def cards(name: str) -> Cards:
        return unknown(name, rules.deck_size)

    return Choice(
        cards=cards("choice.cards"),
        seat=unknown("choice.seat", NUMBER_BITS),
        slot=unknown("choice.slot", NUMBER_BITS),
        count=unknown("choice.count", NUMBER_BITS),
        drawn=cards("chance.top"),
        refills=tuple(cards(f"chance.refill{place}") for place in range(rules.display_size)),
        dealt=tuple(cards(f"chance.dealt{place}") for place in range(1 + players)),
    )
