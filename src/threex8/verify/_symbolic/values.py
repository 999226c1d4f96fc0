"""What the evaluator computes with.

A `Value` is one of these:

- a `Real` object, which stands for itself;
- a `Term` of width 0, which stands for a ``bool``;
- a tuple of values, whose length is known;
- an instance of a `Symbolic` class.

No value ever changes. A mutable object is a `Ref`, and the machine's store holds its content.
What a value claims, such as the bounds of an `Int`, holds on the path on which it was computed.
"""

import enum
import functools
import types
from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

import attrs

from threex8.verify._model.cards import Cards as Bits
from threex8.verify._terms import Term, Truth

Cache = functools._lru_cache_wrapper

Real: TypeAlias = (
    "int | str | range | enum.Enum | type | types.UnionType | types.ModuleType"
    " | Callable[..., object] | frozenset[object] | types.MappingProxyType[object, object] | None"
)
Value: TypeAlias = "Real | Term | tuple[Value, ...] | Symbolic"

# What a variable of a generic entry ranges over:
#   integer: the numbers of a range            card: the cards of a tuple or a set
#   subset: the results of `combinations`      copy: the repetitions of a card in a play
#   stray: a play's integers that are no cards
#   first, second: the neighbours from `pairwise`; has_pair: whether there are any
Role: TypeAlias = Literal[
    "integer", "card", "subset", "copy", "stray", "has_pair", "first", "second"
]


@attrs.frozen(eq=False)
class IntegerLike:
    """An argument that is no ``int`` but has ``__index__``, as NumPy's integers do.

    Of such an object only ``operator.index`` is known. Its ``__bool__`` makes the class one that is
    not plain, so the evaluator refuses to compare it, to test it or to read its attributes.
    """

    number: int

    def __index__(self) -> int:
        return self.number

    def __bool__(self) -> bool:
        return self.number != 0


class OfAnyClass:
    """The base of an argument that stands for objects of many classes. Its class is not told."""


class Symbolic:
    """The base of these classes. ``kind`` is the Python class that a value stands for."""

    kind: type
    __match_args__: tuple[str, ...]


@attrs.frozen(eq=False, repr=False)
class Split:
    """Where a binary search has parted some ascending cards.

    Attributes:
        searched: The cards that were searched.
        before: Those of them that come before the index that it found.
        passed: A mask of the cards that cannot come at or after that index.
    """

    searched: Bits
    before: Bits
    passed: int


@attrs.frozen(eq=False, repr=False)
class Int(Symbolic):
    """An ``int`` from ``low`` to ``high``, as a signed bit-vector that is wide enough for both.

    Attributes:
        split: If a binary search gave this index, where it parts the cards.
        negation: If this is ``-n``, that ``n``.
    """

    kind = int
    term: Term
    low: int
    high: int
    split: Split | None = None
    negation: "Int | None" = None


@attrs.frozen(eq=False, repr=False)
class Card(Symbolic):
    """An ``int`` that is a card. ``bit`` is the set of that card alone."""

    kind = int
    bit: Bits


@attrs.frozen(eq=False, repr=False)
class Cards(Symbolic):
    """A tuple of different cards, of any length.

    Its order is known only through two cards x and y (`sequences.watched`), which are unknowns and
    the same for all tuples. If x is 7 and y is 3, all that is kept of the order of ``(7, 5, 3)`` is
    that x comes before y. A proof holds for every choice of the two, and so for the whole order.

    Attributes:
        members: The set of its cards.
        possible: A mask of the cards that can be among the members.
        ascending: If this holds, the cards ascend. If not, they may ascend or not.
        order: Whether x comes before y. It means nothing unless both are members.
        top: The first few cards, each as a set. Past the tuple's end these sets are empty.
    """

    kind = tuple
    members: Bits
    possible: int
    ascending: Truth
    order: Truth
    top: tuple[Bits, ...] = ()


@attrs.frozen(eq=False, repr=False)
class Integers(Symbolic):
    """A sorted tuple of any integers. They may repeat, and need not be cards.

    Attributes:
        cards: Those that are cards.
        strays: Whether it has an integer that is no card.
        length: Its length, or None if that is not known.
        distinct: How many different integers it has, or None if that is not known.
    """

    kind = tuple
    cards: Cards
    strays: Truth
    length: Int | None = None
    distinct: Int | None = None


@attrs.frozen(eq=False, repr=False)
class Variable:
    """An unknown that a generic entry ranges over. ``sample`` is a value that is worth trying."""

    term: Term
    sample: Term
    role: Role


@attrs.frozen(eq=False, repr=False)
class Entry:
    """An element that is there if the guard holds.

    An entry with variables is generic. It stands for one element for each choice of the variables
    that meets the guard.
    """

    guard: Truth
    value: Value
    variables: tuple[Variable, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        """The unknowns of its variables."""
        return tuple(variable.term for variable in self.variables)


@attrs.frozen(eq=False, repr=False)
class Entries(Symbolic):
    """A tuple whose length depends on the input.

    Attributes:
        ordered: Whether the elements come in the order of the entries. If not, nothing is known of
            their order. That is always so if an entry is generic.
    """

    kind = tuple
    entries: tuple[Entry, ...]
    ordered: bool = True


@attrs.frozen(eq=False, repr=False)
class Opaque(Symbolic):
    """A string or a tuple of which nothing is known, except that its parts determine it."""

    kind: type
    parts: tuple[Value, ...]


@attrs.frozen(eq=False, repr=False)
class Range(Symbolic):
    """A ``range`` with the step 1, whose bounds are integers that depend on the input."""

    kind = range
    start: "AnyInt"
    stop: "AnyInt"


@attrs.frozen(eq=False, repr=False)
class Set(Symbolic):
    """A ``set`` or ``frozenset`` of integers. ``content`` has each of them once, ascending.

    The evaluator refuses whatever would change a set or depend on its order.
    """

    kind: type
    content: Cards | Integers | Opaque


@attrs.frozen(eq=False, repr=False)
class Record(Symbolic):
    """An instance of a frozen class, by its attributes. In the store it is a `Ref`'s content."""

    kind: type
    fields: dict[str, Value]


@attrs.frozen(eq=False, repr=False)
class Ref(Symbolic):
    """A mutable object. The store has a list's or an iterator's tuple, or an instance's record."""

    kind: type


@attrs.frozen(eq=False, repr=False)
class Method(Symbolic):
    """A function that is bound to its first argument. It can only be called."""

    kind = types.MethodType
    function: object
    receiver: Value


@attrs.frozen(eq=False, repr=False)
class Super(Symbolic):
    """What ``super()`` gives in a method of the class ``after``."""

    kind = super
    after: type
    instance: Value


@attrs.frozen(eq=False, repr=False)
class Union(Symbolic):
    """One of several values that cannot be merged. Exactly one guard holds."""

    kind = object
    options: tuple[tuple[Truth, Value], ...]


class _Unset(Symbolic):
    """In the store for a variable that has no value, and for an object that is used up."""

    kind = object
    __match_args__ = ()


UNSET = _Unset()

AnyInt: TypeAlias = int | Term | Int | Card
"""Every value that stands for an ``int`` or a ``bool``."""


def type_of(value: Value) -> type:
    """The class of what a value stands for. A `Union` has none, and gives ``object``."""
    if isinstance(value, Symbolic):
        return value.kind
    return bool if isinstance(value, Term) else type(value)


def options(value: Value) -> tuple[tuple[Truth, Value], ...]:
    """What a value can be, each with its guard."""
    return value.options if isinstance(value, Union) else ((True, value),)


def as_truth(value: Value) -> Truth:
    """A value that must stand for a ``bool``."""
    assert isinstance(value, bool | Term)
    return value


def _components(value: object) -> tuple[object, ...]:
    """What a tuple or an instance of one of these classes is directly made of."""
    if isinstance(value, Record):
        return (value.kind, *value.fields, *value.fields.values())
    if isinstance(value, Symbolic | Entry | Variable | Split):
        return tuple([getattr(value, name) for name in value.__match_args__])
    return value if isinstance(value, tuple) else ()


def all_parts(value: Value) -> Iterator[object]:
    """A value, and all that it is made of, down to its terms."""
    seen: set[int] = set()
    waiting: list[object] = [value]
    while waiting:
        part = waiting.pop()
        if id(part) not in seen:
            seen.add(id(part))
            waiting += _components(part)
            yield part


class Fingerprints:
    """Keys that are equal for values that are built alike.

    A value that is or holds a mutable object has the key None.
    """

    def __init__(self) -> None:
        self._numbers: dict[tuple[object, ...], int] = {}
        self._by_id: dict[int, tuple[object, int | None]] = {}  # it keeps the id in use

    def __call__(self, value: object) -> int | tuple[type, int | str] | None:
        if isinstance(value, int | str):
            return type(value), value
        if id(value) not in self._by_id:
            self._by_id[id(value)] = value, self._number(value)
        return self._by_id[id(value)][1]

    def _number(self, value: object) -> int | None:
        """A real object or a term is known by its identity, and any other value by its parts."""
        if isinstance(value, Ref) or (isinstance(value, Set) and value.kind is set):
            return None
        if isinstance(value, tuple | Symbolic | Entry | Variable | Split):
            parts = [self(part) for part in _components(value)]
        else:
            parts = [id(value)]
        if None in parts:
            return None
        return self._numbers.setdefault((type(value), *parts), len(self._numbers))
