"""The model's state, and what a step depends on besides.

Seats count from the player to move, so one formula serves whoever's turn it is. Piles are sets:
any card may be on top, which covers every shuffle.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

import attrs

from threex8 import InvalidValueError, Rules
from threex8._core.rules import changes
from threex8.verify._model.cards import NUMBER_BITS, Cards, Number, count, number, these
from threex8.verify._terms import Truth, all_of, choose, negate, unknown

# The engine never stops in TURN_ENDED. The model does, for one step that turns the table.
CHOOSING, SHIFTING, DRAWING, OVER, TURN_ENDED = range(5)

_SETTINGS = {
    *("colours", "cards_per_colour", "blockers", "hand_size", "display_size", "block_draws"),
    *("row_length", "rows_to_win", "row_slots"),
}

_Value = TypeVar("_Value")


@attrs.frozen
class Row:
    cards: Cards
    blocker: Cards
    completed: Truth
    ascends: Truth
    """A set has no order, so this records whether the cards were laid in ascending order."""

    @property
    def is_open(self) -> Truth:
        return all_of(self.cards != 0, negate(self.completed))

    @property
    def is_unblocked(self) -> Truth:
        return all_of(self.is_open, self.blocker == 0)


@attrs.frozen
class Player:
    hand: Cards
    known: Cards
    rows: tuple[Row, ...]

    @property
    def completed_rows(self) -> Number:
        return count(row.completed for row in self.rows)


@attrs.frozen
class Table:
    rules: Rules
    players: tuple[Player, ...]
    draw_pile: Cards
    display: Cards
    discard: Cards
    removed: Cards
    reshuffled: Cards
    """The cards that have been shuffled into a new draw pile. No step depends on it."""
    phase: Number
    played: Number
    """The slot just played to, while shifting."""
    owed: Number

    @property
    def mover(self) -> Player:
        return self.players[0]

    @property
    def rows(self) -> list[Row]:
        return [row for player in self.players for row in player.rows]

    @property
    def places(self) -> list[Cards]:
        """Everywhere that a card can be."""
        piles = [self.draw_pile, self.display, self.discard, self.removed]
        hands = [player.hand for player in self.players]
        return piles + hands + [cards for row in self.rows for cards in (row.cards, row.blocker)]

    def with_mover(self, **changes: Any) -> Self:
        return attrs.evolve(self, players=(attrs.evolve(self.mover, **changes), *self.players[1:]))

    def with_row(self, slot: Number, change: Callable[[Row], Row]) -> Self:
        return self.with_mover(rows=changed_at(self.mover.rows, slot, change))

    def in_phase(self, phase: int, played: Number = None, owed: Number = None) -> Self:
        played, owed = (number(0) if value is None else value for value in (played, owed))
        return attrs.evolve(self, phase=number(phase), played=played, owed=owed)


@attrs.frozen
class Choice:
    """What the player and chance choose. Each step uses the parts that it needs."""

    cards: Cards
    seat: Number
    slot: Number
    count: Number
    drawn: Cards
    refills: tuple[Cards, ...]
    dealt: tuple[Cards, ...]


def empty_slot(rules: Rules) -> Row:
    return Row(these(rules), these(rules), completed=False, ascends=True)


def either(condition: Truth, then: _Value, otherwise: _Value) -> _Value:
    """``if``, for terms and for tables, players and rows of them."""
    pairs = zip(parts(then), parts(otherwise), strict=True)
    merged: _Value = with_parts(then, (choose(condition, a, b) for a, b in pairs))
    return merged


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
    return tuple(either(index == place, change(item), item) for place, item in enumerate(items))


def parts(value: Any) -> list[Any]:
    """The terms in a table or a choice, always in the same order."""
    if type(value) not in _ITEMS:
        return [value]
    found: list[Any] = []
    for item in _ITEMS[type(value)](value):
        found += parts(item) if type(item) in _ITEMS else (item,)
    return found


def with_parts(shape: Any, new: Iterator[Any]) -> Any:
    """A table or choice like ``shape``, made of other parts: terms, or their values."""
    kind = type(shape)
    if kind is Rules:
        return shape
    if kind not in _ITEMS:
        return next(new)
    made = [with_parts(item, new) for item in _ITEMS[kind](shape)]
    return tuple(made) if kind is tuple else kind(*made)


_ITEMS: dict[type, Any] = {tuple: tuple, Rules: lambda rules: ()} | {
    kind: operator.attrgetter(*attrs.fields_dict(kind)) for kind in (Row, Player, Table, Choice)
}


def check_settings(rules: Rules) -> None:
    """The model would ignore a setting that it does not know, and prove another game."""
    if unknown_settings := [name for name in changes(rules) if name not in _SETTINGS]:
        raise InvalidValueError(
            f"the formal model does not know the setting {unknown_settings[0]}, "
            "so it cannot verify rules that change it"
        )


def any_table(rules: Rules, players: int) -> Table:
    """A table of which nothing is known."""

    def cards(name: str) -> Cards:
        return unknown(name, len(rules.cards))

    def row(name: str) -> Row:
        flags = unknown(f"{name}.completed"), unknown(f"{name}.ascends")
        return Row(cards(f"{name}.cards"), cards(f"{name}.blocker"), *flags)

    def player(name: str) -> Player:
        rows = tuple(row(f"{name}.row{slot}") for slot in range(rules.row_slots))
        return Player(cards(f"{name}.hand"), cards(f"{name}.known"), rows)

    return Table(
        rules,
        tuple(player(f"seat{seat}") for seat in range(players)),
        *map(cards, ["draw_pile", "display", "discard", "removed", "reshuffled"]),
        *(unknown(name, NUMBER_BITS) for name in ("phase", "played", "owed")),
    )


def any_choice(rules: Rules, players: int) -> Choice:
    """A choice of which nothing is known."""

    def cards(name: str) -> Cards:
        return unknown(name, len(rules.cards))

    seat, slot, how_many = (unknown(f"choice.{n}", NUMBER_BITS) for n in ("seat", "slot", "count"))
    refills = tuple(cards(f"chance.refill{place}") for place in range(rules.display_size))
    dealt = tuple(cards(f"chance.dealt{place}") for place in range(1 + players))
    return Choice(cards("choice.cards"), seat, slot, how_many, cards("chance.top"), refills, dealt)
