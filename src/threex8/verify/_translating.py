"""Terms as SMT-LIB for a solver, and as Python functions, so that no rule is written twice."""

import functools
from collections.abc import Callable, Mapping, Sequence

from threex8.verify._terms import (
    DEFINITIONS,
    Formula,
    Term,
    Truth,
    constant,
    python,
    subterms,
    unknown,
    unknowns_in,
)


def script(formula: Truth, title: str, status: str, *, undefined: Sequence[str] = ()) -> str:
    """SMT-LIB that asks whether the formula has a solution.

    The solver is not told the meaning of the functions in ``undefined``.
    """
    terms = subterms(formula)
    symbols = {term: f"|{name}|" for term, name in _names_of_unknowns(terms).items()}
    lines = [f"; {title}", f"(set-info :status {status})", "(set-logic QF_UFBV)"]
    for term, symbol in symbols.items():
        lines.append(f"(declare-const {symbol} {_sort(term.width)})")
    applied = [term for term in terms if term.operator in DEFINITIONS]
    for name, width, widths in dict.fromkeys(map(_signature, applied)):
        lines.append(_function(name, width, widths, is_defined=name not in undefined))
    lines.append(f"(assert {_expression(formula, terms, symbols)})")
    lines.append("(check-sat)\n")
    return "\n".join(lines)


def _names_of_unknowns(terms: list[Term]) -> dict[Term, str]:
    """The name of each unknown in a script. They are numbered, since several may share a name."""
    names: dict[Term, str] = {}
    for term in terms:
        if term.operator == "unknown":
            assert isinstance(term.detail, tuple)
            names[term] = f"{term.detail[0]}!{len(names)}"
    return names


def _sort(width: int) -> str:
    """SMT-LIB's type for a term of this width."""
    return f"(_ BitVec {width})" if width else "Bool"


def _signature(term: Term) -> tuple[str, int, tuple[int, ...]]:
    """The name of the function that a term applies, and the widths of its result and arguments."""
    return term.operator, term.width, tuple(operand.width for operand in term.operands)


@functools.cache
def _function(name: str, width: int, widths: tuple[int, ...], *, is_defined: bool) -> str:
    """The line that defines one of the model's functions, or that only declares it."""
    symbol = f"{name}_{widths[0]}"
    if not is_defined:
        return f"(declare-fun {symbol} ({' '.join(map(_sort, widths))}) {_sort(width)})"
    parameters = {unknown(f"p{place}", each): f"p{place}" for place, each in enumerate(widths)}
    body = DEFINITIONS[name](*parameters)
    declared = " ".join(f"({text} {_sort(term.width)})" for term, text in parameters.items())
    text = _expression(body, subterms(body), parameters).replace("\n", " ")
    return f"(define-fun {symbol} ({declared}) {_sort(width)} {text})"


def _expression(root: Formula, terms: list[Term], unknowns: Mapping[Term, str]) -> str:
    """A formula as nested ``let``s, one for each of its terms, so that none is written twice."""
    if isinstance(root, bool):
        return str(root).lower()
    names = dict(unknowns)
    lets: list[str] = []
    for term in terms:
        if term.operator == "constant":
            names[term] = f"(_ bv{term.detail} {term.width})"
        elif term.operands:
            operator = term.operator
            if operator in DEFINITIONS:
                operator = f"{operator}_{term.operands[0].width}"
            elif isinstance(term.detail, tuple):
                operator = f"(_ {operator} {' '.join(map(str, term.detail))})"
            names[term] = f"t{len(lets)}"
            operands = " ".join([names[operand] for operand in term.operands])
            lets.append(f"(let (({names[term]} ({operator} {operands})))\n")
    return f"{''.join(lets)}{names[root]}{')' * len(lets)}"


def compiled(inputs: Sequence[Formula], outputs: Sequence[Formula]) -> Callable[..., list[int]]:
    """A function from the values of the inputs, which are unknowns, to those of the outputs."""
    names = {term: f"v{place}" for place, term in enumerate(inputs)}
    lines = [f"def formula({', '.join(names.values())}):"]
    for term in subterms(*outputs):
        if term.operator == "constant":
            names[term] = f"({term.detail})"
        elif term.operands:
            names[term] = f"v{len(names)}"
            lines.append(f" {names[term]} = {python(term, [names[o] for o in term.operands])}")
    names |= {True: "True", False: "False"}
    lines.append(f" return [{', '.join(names[term] for term in outputs)}]")
    scope: dict[str, Callable[..., list[int]]] = {}
    exec("\n".join(lines), scope)  # nothing in it but the names above, integers and operators
    return scope["formula"]


def as_constant(value: int, like: Formula) -> Formula:
    """What a compiled function gives for a formula, as a constant of that formula's width."""
    if isinstance(like, Term) and like.width:
        return constant(value, like.width)
    return bool(value)


class Solution:
    """A solver's values for the unknowns of a formula. Any other unknown counts as 0."""

    def __init__(self, formula: Truth, values: Mapping[str, int]) -> None:
        names = _names_of_unknowns(subterms(formula))
        self._values = {term: values.get(name, 0) for term, name in names.items()}

    def __call__(self, formula: Formula) -> int:
        """Whether a truth holds, or a bit-vector's value without a sign."""
        inputs = unknowns_in(formula)
        (value,) = compiled(inputs, [formula])(*[self._values.get(each, 0) for each in inputs])
        return value
