"""Formulas about bit-vectors, from which both proofs are built.

Terms are shared: two that are built alike are the same object. So ``is`` compares them, and a
question that recurs is recognised. Constants are folded, and a constant truth is a plain ``bool``.
Operators have the names and the meaning that SMT-LIB gives them.

A solver's own terms are not used, because building them in Python is several times slower.
"""

import functools
import threading
import weakref
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NoReturn, TypeAlias, cast, overload

# Each operator in Python, where a bit-vector is an int from 0 to {ones}. Flipping the bit {sign}
# makes it compare as a signed number. `defined` adds the model's functions.
PYTHON = {
    "not": "not {0}",
    "=": "{0} == {1}",
    "ite": "{1} if {0} else {2}",
    "bvand": "{0} & {1}",
    "bvor": "{0} | {1}",
    "bvnot": "{0} ^ {ones}",
    "bvadd": "{0} + {1} & {ones}",
    "bvsub": "{0} - {1} & {ones}",
    "bvmul": "{0} * {1} & {ones}",
    "bvsdiv": "(({0} ^ {sign}) - {sign}) // {1} & {ones}",  # only used where nothing remains
    "bvsmod": "(({0} ^ {sign}) - {sign}) % {1}",  # only used with a positive divisor
    "bvult": "{0} < {1}",
    "bvslt": "{0} ^ {sign} < {1} ^ {sign}",
    "concat": "{0} << {last_width} | {1}",
    "extract": "{0} >> {detail[1]} & {result}",
    "sign_extend": "({0} ^ {sign}) - {sign} & {result}",
}
DEFINITIONS: dict[str, Callable[..., "Term"]] = {}

_DIGEST = attrgetter("digest")

Detail: TypeAlias = int | tuple[Hashable, ...] | None


class Term:
    """A bit-vector, or a truth if its width is 0. Comparisons are signed, and give truths.

    Attributes:
        detail: A constant's value, an unknown's name and what it is about, or an operator's
            indices.
        digest: A hash of the structure, which puts operands in the same order in every run.
        is_generic: Whether it contains an unknown that was made with ``about``.
    """

    __slots__ = ("__weakref__", "detail", "digest", "is_generic", "operands", "operator", "width")
    operator: str
    width: int
    operands: tuple["Term", ...]
    detail: Detail
    digest: int
    is_generic: bool

    __hash__ = object.__hash__

    @property
    def value(self) -> int:
        """A constant's bits, as a number without a sign."""
        assert isinstance(self.detail, int)
        return self.detail

    def __bool__(self) -> NoReturn:
        raise TypeError("a term is neither true nor false")

    def __eq__(self, other: "Term | int") -> "Truth":  # type: ignore[override]
        return equals(self, other if isinstance(other, bool) else self._as_term(other))

    def __ne__(self, other: "Term | int") -> "Truth":  # type: ignore[override]
        return negate(self == other)

    def __lt__(self, other: "Term | int") -> "Truth":
        return _predicate("bvslt", self, self._as_term(other))

    def __gt__(self, other: "Term | int") -> "Truth":
        return self._as_term(other) < self

    def __le__(self, other: "Term | int") -> "Truth":
        return negate(self > other)

    def __ge__(self, other: "Term | int") -> "Truth":
        return negate(self < other)

    def __and__(self, other: "Term | int") -> "Term":
        return _bitwise("bvand", self, self._as_term(other))

    def __or__(self, other: "Term | int") -> "Term":
        return _bitwise("bvor", self, self._as_term(other))

    def __invert__(self) -> "Term":
        if self.operator == "bvnot":
            return self.operands[0]
        return operation("bvnot", self.width, self)

    def __add__(self, other: "Term | int") -> "Term":
        return operation("bvadd", self.width, self, self._as_term(other))

    def __sub__(self, other: "Term | int") -> "Term":
        return operation("bvsub", self.width, self, self._as_term(other))

    def __mul__(self, other: "Term | int") -> "Term":
        return operation("bvmul", self.width, self, self._as_term(other))

    def __mod__(self, other: "Term | int") -> "Term":
        return operation("bvsmod", self.width, self, self._as_term(other))

    def __floordiv__(self, other: "Term | int") -> "Term":
        return operation("bvsdiv", self.width, self - self % other, self._as_term(other))

    def _as_term(self, other: "Term | int") -> "Term":
        """The other operand of an operator. An integer becomes a constant of this term's width."""
        return constant(other, self.width) if isinstance(other, int) else other


Truth: TypeAlias = bool | Term
"""A statement. If it is a term, its width is 0."""

Formula: TypeAlias = bool | Term
"""A truth or a bit-vector."""

_Key: TypeAlias = tuple[str, int, tuple[Term, ...], Detail]

# No WeakValueDictionary: it forgets a term in a Python callback, which would swallow a Ctrl-C.
_terms: dict[_Key, weakref.ref[Term]] = {}
_making = threading.Lock()


@functools.lru_cache(maxsize=2**17)  # it also keeps the terms that will soon be needed again
def _term(operator: str, width: int, operands: tuple[Term, ...], detail: Detail = None) -> Term:
    """The one term that is built like this. It is made if it does not exist yet."""
    key = operator, width, operands, detail
    with _making:
        reference = _terms.get(key)
        term = None if reference is None else reference()
        if term is None:
            term = _new_term(*key)
            _terms[key] = weakref.ref(term, functools.partial(_terms.pop, key))
    return term


def _new_term(operator: str, width: int, operands: tuple[Term, ...], detail: Detail) -> Term:
    """A new object for a term, with its digest."""
    name: Hashable = detail
    about: list[Hashable] = []
    if operator == "unknown":
        assert isinstance(detail, tuple)
        name, *about = detail
    digests = [each.digest for each in (*operands, *about) if isinstance(each, Term)]

    term = Term()
    term.operator = operator
    term.width = width
    term.operands = operands
    term.detail = detail
    term.digest = hash((zlib.crc32(f"{operator} {name}".encode()), width, *digests))
    term.is_generic = bool(about) or any(each.is_generic for each in operands)
    return term


@functools.lru_cache(maxsize=2**12)
def constant(value: int, width: int) -> Term:
    """A number as a bit-vector. A negative one is in two's complement."""
    return _term("constant", width, (), value % 2**width)


def unknown(name: str, width: int = 0, about: tuple[Hashable, ...] = ()) -> Term:
    """A term whose value a solver may choose. Two are the same if name and ``about`` are."""
    return _term("unknown", width, (), (name, *about))


def operation(operator: str, width: int, *operands: Term, detail: Detail = None) -> Term:
    """Apply an operator that gives a bit-vector."""
    return cast(Term, _applied(operator, width, operands, detail))


def _predicate(operator: str, *operands: Term) -> Truth:
    """Apply an operator that gives a truth."""
    return _applied(operator, 0, operands, None)


@functools.lru_cache(maxsize=2**17)
def _applied(operator: str, width: int, operands: tuple[Term, ...], detail: Detail) -> Formula:
    """The term for an operator's result, or the result itself if all operands are constants."""
    term = _term(operator, width, operands, detail)
    if any(each.operator != "constant" for each in operands):
        return term
    value = _function(python(term, "ab"))(*[each.value for each in operands])
    return constant(value, width) if width else bool(value)


@functools.cache
def _function(code: str) -> Callable[..., int]:
    """Compile an expression of `PYTHON` whose operands are named a and b."""
    function: Callable[..., int] = eval(f"lambda a, b=None: {code}")
    return function


def python(term: Term, operands: Iterable[str]) -> str:
    """The term's operator as a Python expression, on operands with these names."""
    if term.operator in ("and", "or"):
        return f" {term.operator} ".join(operands)
    first_width = term.operands[0].width
    return PYTHON[term.operator].format(
        *operands,
        ones=2**first_width - 1,
        sign=2**first_width // 2,
        result=2**term.width - 1,
        last_width=term.operands[-1].width,
        detail=term.detail,
    )


def defined(name: str, in_python: str) -> Callable[[Callable[..., Term]], Callable[..., Term]]:
    """Give a function of the model its meaning: as Python, and as the term that this decorates."""
    PYTHON[name] = in_python
    return lambda definition: DEFINITIONS.setdefault(name, definition)


def all_of(*truths: Truth) -> Truth:
    """``and``. It is true of no truths."""
    return _connect("and", truths, neutral=True)


def any_of(*truths: Truth) -> Truth:
    """``or``. It is false of no truths."""
    return _connect("or", truths, neutral=False)


def _connect(operator: str, truths: tuple[Truth, ...], *, neutral: bool) -> Truth:
    """``and`` or ``or``, simplified. ``neutral`` is the operand that changes nothing."""
    terms: set[Term] = set()
    for truth in truths:
        if isinstance(truth, Term):
            terms.add(truth)
        elif truth is not neutral:
            return truth
    if len(terms) < 2:
        return terms.pop() if terms else neutral
    if any(term.operator == "not" and term.operands[0] in terms for term in terms):
        return not neutral
    return _term(operator, 0, tuple(sorted(terms, key=_DIGEST)))


def negate(truth: Truth) -> Truth:
    """``not``."""
    if isinstance(truth, bool):
        return not truth
    return truth.operands[0] if truth.operator == "not" else _term("not", 0, (truth,))


def implies(premise: Truth, conclusion: Truth) -> Truth:
    """That the conclusion holds if the premise does."""
    return any_of(negate(premise), conclusion)


def equals(one: Formula, other: Formula) -> Truth:
    """``==``, for two truths or for two bit-vectors of one width."""
    if one is other:
        return True
    if isinstance(one, bool) or isinstance(other, bool):
        return choose(one, other, negate(other))
    return _predicate("=", *sorted((one, other), key=_DIGEST))


@overload
def choose(condition: Truth, then: Term, otherwise: Term) -> Term: ...
@overload
def choose(condition: Truth, then: Truth, otherwise: Truth) -> Truth: ...
def choose(condition: Truth, then: Formula, otherwise: Formula) -> Formula:
    """``then if condition else otherwise``, for two truths or two bit-vectors of one width."""
    if isinstance(condition, bool) or then is otherwise:
        return otherwise if condition is False else then
    if condition.operator == "not":
        return choose(condition.operands[0], otherwise, then)
    if isinstance(then, bool):
        return any_of(condition, otherwise) if then else all_of(negate(condition), otherwise)
    if isinstance(otherwise, bool):
        return implies(condition, then) if otherwise else all_of(condition, then)
    if condition.operator == "=" and set(condition.operands) == {then, otherwise}:
        return otherwise
    return _term("ite", then.width, (condition, then, otherwise))


def _bitwise(operator: str, one: Term, other: Term) -> Term:
    """``&`` or ``|``, simplified where an operand has no bit set, or all."""
    all_bits = 2**one.width - 1
    neutral = 0 if operator == "bvor" else all_bits
    for fixed, rest in (one, other), (other, one):
        if fixed.operator == "constant" and fixed.detail in (0, all_bits):
            return rest if fixed.detail == neutral else fixed
    return one if one is other else operation(operator, one.width, one, other)


def unsigned_less(one: Term, other: Term) -> Truth:
    """``<``, for bit-vectors without a sign."""
    return _predicate("bvult", one, other)


def extract(high: int, low: int, term: Term) -> Term:
    """The bits from place ``low`` to place ``high``, both included."""
    return operation("extract", high - low + 1, term, detail=(high, low))


def bit(term: Term, place: int) -> Truth:
    """Whether the bit in this place is set."""
    return extract(place, place, term) == 1


def from_bits(truths: Iterable[Truth]) -> Term:
    """The bit-vector with these bits, lowest first. Joining them in pairs keeps it shallow."""
    parts = [choose(truth, constant(1, 1), constant(0, 1)) for truth in truths]
    while len(parts) > 1:
        pairs = zip(parts[1::2], parts[::2], strict=False)
        left_over = parts[-1:] if len(parts) % 2 else []
        parts = [concat(high, low) for high, low in pairs] + left_over
    return parts[0]


def concat(high: Term, low: Term) -> Term:
    """One bit-vector of two."""
    return operation("concat", high.width + low.width, high, low)


def resized(term: Term, width: int, *, signed: bool = True) -> Term:
    """The same number in more bits, or its lowest bits."""
    extra = width - term.width
    if extra == 0:
        return term
    if extra < 0:
        return extract(width - 1, 0, term)
    if signed:
        return operation("sign_extend", width, term, detail=(extra,))
    return concat(constant(0, extra), term)


def conjuncts(truth: Truth) -> Iterator[Truth]:
    """The truths that make up an ``and``. `True` has none."""
    if isinstance(truth, Term) and truth.operator == "and":
        for operand in truth.operands:
            yield from conjuncts(operand)
    elif truth is not True:
        yield truth


def subterms(*roots: Formula, only_generic: bool = False) -> list[Term]:
    """Every term in the roots once, each after its operands."""
    found: dict[Term, None] = {}
    stack = [(root, False) for root in roots if isinstance(root, Term)]
    while stack:
        term, has_its_operands = stack.pop()
        if has_its_operands:
            found[term] = None
        elif term not in found and (term.is_generic or not only_generic):
            stack.append((term, True))
            stack += [(operand, False) for operand in term.operands if operand not in found]
    return list(found)


def unknowns_in(*roots: Formula) -> list[Term]:
    """The unknowns that these formulas depend on."""
    return [term for term in subterms(*roots) if term.operator == "unknown"]


_BUILDERS: dict[str, Callable[..., Formula]] = {
    "and": all_of,
    "or": any_of,
    "not": negate,
    "=": equals,
    "ite": choose,
    "bvand": Term.__and__,
    "bvor": Term.__or__,
    "bvnot": Term.__invert__,
}


def rebuilt(term: Term, operands: Sequence[Formula]) -> Formula:
    """The same operator on other operands."""
    if all(new is old for new, old in zip(operands, term.operands, strict=True)):
        return term
    if builder := _BUILDERS.get(term.operator):
        return builder(*operands)
    return _applied(term.operator, term.width, tuple(operands), term.detail)


def substitute(root: Formula, replacements: Mapping[Term, Formula]) -> Formula:
    """The formula with some of its terms replaced."""
    if isinstance(root, bool):
        return root
    new = dict(replacements)
    for term in subterms(root, only_generic=all(key.is_generic for key in new)):
        if term not in new:
            new[term] = rebuilt(term, [new.get(each, each) for each in term.operands])
    return new.get(root, root)
