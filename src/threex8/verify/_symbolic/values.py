"""What the evaluator computes with.

Any Python object stands for itself, a formula for a ``bool``, and a tuple may hold symbolic
values. The classes here stand for everything else.
"""

import ast
from typing import Any, TypeAlias

import attrs

from threex8.verify._model.cards import Cards as Bits
from threex8.verify._terms import Term, Truth

Value: TypeAlias = Any


class Symbolic:
    """The base of these classes. ``kind`` is the Python type that a value stands for."""

    kind: Any
    __match_args__: tuple[str, ...]


@attrs.frozen(eq=False, repr=False)
class Int(Symbolic):
    """An ``int`` from ``low`` to ``high``, as a signed bit-vector too wide to overflow.

    Attributes:
        split: If a search gave this index: the cards searched, those before it, and a mask of the
            cards that cannot be after it.
        negation: If this is ``-n``, that ``n``.
    """

    kind = int
    term: Any
    low: int
    high: int
    split: tuple[Bits, Bits, int] | None = None
    negation: "Int | None" = None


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

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(variable.term for variable in self.variables)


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

    items: Value
    kind: type = set


@attrs.frozen(eq=False, repr=False)
class Text(Symbolic):
    """A string that is made from symbolic values. Nothing is known of it."""

    kind = str
    parts: tuple[Value, ...]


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
    """A mutable object. The store has a list's tuple, an iterator's source or an instance's record.

    Attributes:
        reads: The list that an iterator runs over.
    """

    kind: type
    reads: "tuple[Ref, ...]" = ()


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
        rebound: The names that its module declares global or nonlocal.
    """

    names: frozenset[str]
    parent: "Frame | None"
    function: Any
    rebound: frozenset[str] = frozenset()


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
    return not isinstance(value, Symbolic | Term)


def type_of(value: Value) -> type:
    kind: type = value.kind if isinstance(value, Symbolic) else type(value)
    return bool if isinstance(value, Term) else kind


def options(value: Value) -> tuple[tuple[Truth, Value], ...]:
    return value.options if isinstance(value, Union) else ((True, value),)


def fields_of(value: Value) -> dict[str, Value] | None:
    """The attributes of a record or of a real attrs instance."""
    if isinstance(value, Record):
        return value.fields
    if isinstance(value, Symbolic) or not attrs.has(type(value)):
        return None
    return attrs.asdict(value, recurse=False)


def parts_of(value: Value) -> tuple[Value, ...]:
    """The values that a tuple, a union or an attrs instance holds."""
    match value:
        case tuple():
            return value
        case Entries():
            return tuple(entry.value for entry in value.entries)
        case Union():
            return tuple(option for _, option in value.options)
    return tuple((fields_of(value) or {}).values())


class Fingerprints:
    """Keys that are equal for values that are built alike. A value that can change has None."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._by_id: dict[int, tuple[Value, int | None]] = {}  # it keeps the id in use

    def __call__(self, value: Value) -> Any:
        if type(value) in (int, bool, str):
            return type(value), value
        if id(value) not in self._by_id:
            self._by_id[id(value)] = value, self._number(value)
        return self._by_id[id(value)][1]

    def _number(self, value: Value) -> int | None:
        if isinstance(value, Ref | Closure | Method | Stream):
            return None
        if isinstance(value, Record):
            parts = [self(value.kind), *value.fields, *map(self, value.fields.values())]
        elif isinstance(value, Symbolic | Entry | Variable):
            parts = [self(getattr(value, name)) for name in type(value).__match_args__]
        else:
            parts = list(map(self, value)) if type(value) is tuple else [id(value)]
        key = type(value), *parts
        return None if None in parts else self._numbers.setdefault(key, len(self._numbers))
