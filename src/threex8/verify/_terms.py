"""Formulas about bit-vectors, from which both proofs are built.

A solver's own terms would do, but Z3's Python bindings took most of a proof's time. These are
shared: two terms that are built alike are the same object, so ``is`` compares them and a question
that recurs is recognised. Constants are folded, and a constant truth is a plain ``bool``.
Operators have the names and the meaning that SMT-LIB gives them.
"""

import functools
import threading
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any, NoReturn, TypeAlias

Truth: TypeAlias = Any  # a bool, or a term of width 0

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
_DIGEST = attrgetter("digest")
DEFINITIONS: dict[str, Callable[..., "Term"]] = {}


class Term:
    """A bit-vector, or a truth if its width is 0. Comparisons are signed, and give formulas.

    Attributes:
        detail: A constant's value, an unknown's name, or an operator's indices.
        digest: A hash of the structure, which puts operands in the same order in every run.
        is_generic: Whether it has an unknown that was made with ``about``.
    """

    __slots__ = ("__weakref__", "detail", "digest", "is_generic", "operands", "operator", "width")
    operator: str
    width: int
    operands: tuple["Term", ...]
    detail: Any
    digest: int
    is_generic: bool

    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise TypeError("a term is neither true nor false")

    def __eq__(self, other: object) -> Truth:
        return equals(self, self._like(other))

    def __ne__(self, other: object) -> Truth:
        return negate(self == other)

    def __lt__(self, other: Any) -> Truth:
        return operation("bvslt", 0, self, self._like(other))

    def __gt__(self, other: Any) -> Truth:
        return self._like(other) < self

    def __le__(self, other: Any) -> Truth:
        return negate(self > other)

    def __ge__(self, other: Any) -> Truth:
        return negate(self < other)

    def __and__(self, other: Any) -> Any:
        return _bitwise("bvand", self, self._like(other))

    def __or__(self, other: Any) -> Any:
        return _bitwise("bvor", self, self._like(other))

    def __invert__(self) -> Any:
        is_inverted = self.operator == "bvnot"
        return self.operands[0] if is_inverted else operation("bvnot", self.width, self)

    def __add__(self, other: Any) -> Any:
        return operation("bvadd", self.width, self, self._like(other))

    def __sub__(self, other: Any) -> Any:
        return operation("bvsub", self.width, self, self._like(other))

    def __mul__(self, other: Any) -> Any:
        return operation("bvmul", self.width, self, self._like(other))

    def __mod__(self, other: Any) -> Any:
        return operation("bvsmod", self.width, self, self._like(other))

    def __floordiv__(self, other: Any) -> Any:
        return operation("bvsdiv", self.width, self - self % other, self._like(other))

    def _like(self, other: Any) -> Any:
        return constant(other, self.width) if type(other) is int else other


# No WeakValueDictionary: it forgets a term in a Python callback, which would swallow a Ctrl-C.
_terms: dict[tuple[Any, ...], weakref.ref[Term]] = {}
_making = threading.Lock()


@functools.lru_cache(maxsize=2**17)  # it also keeps the terms that will soon be needed again
def _term(operator: str, width: int, operands: tuple[Term, ...], detail: Any = None) -> Term:
    key = operator, width, operands, detail
    with _making:
        if (reference := _terms.get(key)) is None or (term := reference()) is None:
            term = _new_term(key)
            _terms[key] = weakref.ref(term, functools.partial(_terms.pop, key))
    return term


def _new_term(key: tuple[Any, ...]) -> Term:
    term, (operator, width, operands, detail) = Term(), key
    term.operator, term.width, term.operands, term.detail = key
    name, *about = detail if operator == "unknown" else [detail]
    digests = [each.digest for each in (*operands, *about) if isinstance(each, Term)]
    term.digest = hash((zlib.crc32(f"{operator} {name}".encode()), width, *digests))
    term.is_generic = bool(about) or any(each.is_generic for each in operands)
    return term


@functools.lru_cache(maxsize=2**12)
def constant(value: int, width: int) -> Any:
    return _term("constant", width, (), value % 2**width)


def unknown(name: str, width: int = 0, about: tuple[Any, ...] = ()) -> Any:
    """Unknowns of one name are the same if they are about the same terms."""
    return _term("unknown", width, (), (name, *about))


@functools.lru_cache(maxsize=2**17)
def operation(operator: str, width: int, *operands: Term, detail: Any = None) -> Any:
    term = _term(operator, width, operands, detail)
    if any(each.operator != "constant" for each in operands):
        return term
    value = _function(python(term, "ab"))(*[each.detail for each in operands])
    return constant(value, width) if width else value


@functools.cache
def _function(code: str) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(f"lambda a, b=None: {code}")  # a template of PYTHON
    return function


def python(term: Term, operands: Iterable[str]) -> str:
    """The term's operator as a Python expression, on operands with these names."""
    if term.operator in ("and", "or"):
        return f" {term.operator} ".join(operands)
    first, last = term.operands[0].width, term.operands[-1].width
    masks = {"ones": 2**first - 1, "sign": 2**first // 2, "result": 2**term.width - 1}
    return PYTHON[term.operator].format(*operands, **masks, last_width=last, detail=term.detail)


def defined(name: str, in_python: str) -> Callable[[Callable[..., Term]], Callable[..., Term]]:
    """Give a function of the model its meaning: as Python, and as the term that this decorates."""
    PYTHON[name] = in_python
    return lambda definition: DEFINITIONS.setdefault(name, definition)


def all_of(*truths: Truth) -> Truth:
    return _connect("and", truths, neutral=True)


def any_of(*truths: Truth) -> Truth:
    return _connect("or", truths, neutral=False)


def _connect(operator: str, truths: tuple[Truth, ...], *, neutral: bool) -> Truth:
    terms = {truth for truth in truths if truth is not neutral}
    if (not neutral) in terms or any(t.operator == "not" and t.operands[0] in terms for t in terms):
        return not neutral
    if len(terms) < 2:
        return terms.pop() if terms else neutral
    return _term(operator, 0, tuple(sorted(terms, key=_DIGEST)))


def negate(truth: Truth) -> Truth:
    if isinstance(truth, bool):
        return not truth
    return truth.operands[0] if truth.operator == "not" else _term("not", 0, (truth,))


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return any_of(negate(premise), conclusion)


def equals(one: Any, other: Any) -> Truth:
    """For two truths, or two terms of one width."""
    if one is other:
        return True
    if isinstance(one, bool) or isinstance(other, bool):
        return choose(one, other, negate(other))
    return operation("=", 0, *sorted((one, other), key=_DIGEST))


def choose(condition: Truth, then: Any, otherwise: Any) -> Any:
    """``if``, for two truths, or two terms of one width."""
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


def _bitwise(operator: str, one: Term, other: Term) -> Any:
    neutral = 0 if operator == "bvor" else 2**one.width - 1
    for fixed, rest in (one, other), (other, one):
        if fixed.operator == "constant" and fixed.detail in (0, 2**one.width - 1):
            return rest if fixed.detail == neutral else fixed
    return one if one is other else operation(operator, one.width, one, other)


def unsigned_less(one: Term, other: Term) -> Truth:
    return operation("bvult", 0, one, other)


def extract(high: int, low: int, term: Term) -> Any:
    return operation("extract", high - low + 1, term, detail=(high, low))


def bit(term: Term, place: int) -> Truth:
    return extract(place, place, term) == 1


def from_bits(truths: Iterable[Truth]) -> Any:
    """The bit-vector with these bits, lowest first."""
    parts = [choose(truth, constant(1, 1), constant(0, 1)) for truth in truths]
    while parts[1:]:
        pairs = zip(parts[1::2], parts[::2], strict=False)
        parts = [concat(*pair) for pair in pairs] + parts[len(parts) // 2 * 2 :]
    return parts[0]


def concat(high: Term, low: Term) -> Any:
    return operation("concat", high.width + low.width, high, low)


def resized(term: Term, width: int, *, signed: bool = True) -> Any:
    extra = width - term.width
    if extra <= 0:
        return extract(width - 1, 0, term) if extra else term
    if signed:
        return operation("sign_extend", width, term, detail=(extra,))
    return concat(constant(0, extra), term)


def conjuncts(truth: Truth) -> Iterator[Term]:
    """The truths that make up an ``and``. `True` has none."""
    if isinstance(truth, Term) and truth.operator == "and":
        for operand in truth.operands:
            yield from conjuncts(operand)
    elif truth is not True:
        yield truth


def subterms(*roots: Any, only_generic: bool = False) -> list[Term]:
    """Every term once, each after its operands."""
    found: dict[Term, None] = {}
    stack = [(root, False) for root in roots if isinstance(root, Term)]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            found[term] = None
        elif term not in found and (term.is_generic or not only_generic):
            stack.append((term, True))
            stack += [(operand, False) for operand in term.operands if operand not in found]
    return list(found)


def rebuilt(term: Term, operands: list[Any]) -> Any:
    """The same operator on other operands."""
    if all(new is old for new, old in zip(operands, term.operands, strict=True)):
        return term
    if builder := _BUILDERS.get(term.operator):
        return builder(*operands)
    return operation(term.operator, term.width, *operands, detail=term.detail)


_BUILDERS: dict[str, Callable[..., Any]] = {
    "and": all_of,
    "or": any_of,
    "not": negate,
    "=": equals,
    "ite": choose,
    "bvand": Term.__and__,
    "bvor": Term.__or__,
    "bvnot": Term.__invert__,
}


def substitute(root: Any, replacements: Mapping[Any, Any]) -> Any:
    new = dict(replacements)
    for term in subterms(root, only_generic=all(key.is_generic for key in new)):
        if term not in new:
            new[term] = rebuilt(term, [new.get(each, each) for each in term.operands])
    return new.get(root, root)
