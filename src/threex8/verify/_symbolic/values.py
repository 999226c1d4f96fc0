"""What the evaluator computes with.

Any Python object stands for itself, a Z3 formula for a ``bool``, and a tuple may hold symbolic
values. The classes here stand for everything else.
"""

import ast
from typing import Any, TypeAlias

import attrs
import z3

from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.cards import Truth

Value: TypeAlias = Any


class Symbolic:
    """The base of these classes. ``kind`` is the Python type that a value stands for."""

    kind: Any


@attrs.frozen(eq=False, repr=False)
class Int(Symbolic):
    """An ``int`` from ``low`` to ``high``, as a signed bit-vector too wide to overflow.

    Attributes:
        split: If a search gave this index: the cards searched, those before it, and a mask of the
            cards that cannot be after it.
    """

    kind = int
    term: Any
    low: int
    high: int
    split: tuple[Bits, Bits, int] | None = None


@attrs.frozen(eq=False, repr=False)
class Card(Symbolic):
    """An ``int`` that is a card, as the set of that card alone."""

    kind = int
    bit: Bits


@attrs.frozen(eq=False, repr=False)
class Cards(Symbolic):
    """A tuple of different cards, of any length.

    Its order is known through two cards x and y, which are the same for all tuples. A proof holds
    for every choice of them, and so for the whole order.

    Attributes:
        possible: A mask of the cards that can be among the members.
        ascending: If true, the cards ascend.
        order: Whether x comes before y, if both are members.
        top: The first few cards, each as a set. It is empty where the tuple has ended.
    """

    kind = tuple
    members: Bits
    possible: int
    ascending: Truth
    order: Truth
    top: tuple[Bits, ...] = ()


@attrs.frozen(eq=False, repr=False)
class Integers(Symbolic):
    """A tuple of any integers, which may repeat and need not be cards.

    Attributes:
        strays: Whether it has an integer that is no card.
        distinct: How many different integers it has. None where that is not known.
    """

    kind = tuple
    cards: Cards
    strays: Truth
    length: Int | None = None
    distinct: Int | None = None


@attrs.frozen(eq=False, repr=False)
class Variable:
    """What a generic element ranges over. ``sample`` is a value that is worth trying."""

    term: Any
    sample: Any
    role: str


@attrs.frozen(eq=False, repr=False)
class Entry:
    """An element that is there if the guard holds.

    With variables it is generic: it stands for one element for each of their values that meets the
    guard.
    """

    guard: Truth
    value: Value
    variables: tuple[Variable, ...] = ()


@attrs.frozen(eq=False, repr=False)
class Entries(Symbolic):
    """A tuple whose length depends on the input. If it has generic entries it is not ordered."""

    kind = tuple
    entries: tuple[Entry, ...]
    ordered: bool = True


@attrs.frozen(eq=False, repr=False)
class Range(Symbolic):
    kind = range
    start: Value
    stop: Value


@attrs.frozen(eq=False, repr=False)
class Set(Symbolic):
    """A set that nothing changes. ``items`` is a tuple with no repeats, or a generic one."""

    kind = set
    items: Value


@attrs.frozen(eq=False, repr=False)
class Stream(Symbolic):
    """An iterator such as a ``map``, worked out at once. So it must be used at once, and once.

    Attributes:
        reads: The mutable objects that Python would look into only as the iterator advances.
    """

    kind = map
    items: Value
    reads: "tuple[Ref, ...]"
    runs_code: bool = False


@attrs.frozen(eq=False, repr=False)
class Record(Symbolic):
    """An instance's attributes. On its own it is immutable."""

    kind: type
    fields: dict[str, Value]


@attrs.frozen(eq=False, repr=False)
class Ref(Symbolic):
    """A mutable object. The store has a list's or an iterator's tuple, or an instance's record."""

    kind: type


@attrs.frozen(eq=False, repr=False)
class Method(Symbolic):
    kind = object
    function: Value
    receiver: Value


@attrs.frozen(eq=False)
class Frame:
    """One call's scope. The store has its variables, by frame and name.

    Attributes:
        function: The real function whose source is running, for its globals and its file.
    """

    names: frozenset[str]
    parent: "Frame | None"
    function: Any


@attrs.frozen(eq=False, repr=False)
class Closure(Symbolic):
    kind = object
    node: ast.FunctionDef | ast.Lambda
    frame: Frame


@attrs.frozen(eq=False, repr=False)
class Union(Symbolic):
    """One of several values that cannot be merged. Exactly one guard holds."""

    options: tuple[tuple[Truth, Value], ...]


def is_concrete(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(map(is_concrete, value))
    return not isinstance(value, Symbolic | z3.ExprRef)


def type_of(value: Value) -> type:
    kind: type = value.kind if isinstance(value, Symbolic) else type(value)
    return bool if isinstance(value, z3.BoolRef) else kind


def options(value: Value) -> tuple[tuple[Truth, Value], ...]:
    return value.options if isinstance(value, Union) else ((True, value),)


def fields_of(value: Value) -> dict[str, Value] | None:
    """The attributes of a record or of a real attrs instance."""
    if isinstance(value, Record):
        return value.fields
    if isinstance(value, Symbolic) or not attrs.has(type(value)):
        return None
    return attrs.asdict(value, recurse=False)
