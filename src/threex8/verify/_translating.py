"""Terms as SMT-LIB for a solver, and as Python functions, so that no rule is written twice."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from threex8.verify._terms import DEFINITIONS, Term, Truth, python, subterms, unknown


def script(formula: Truth, title: str, status: str, *, undefined: Sequence[str] = ()) -> str:
    """SMT-LIB that asks whether the formula has a solution.

    The solver is not told the meaning of the functions in ``undefined``.
    """
    terms, lines = subterms(formula), []
    for term, name in _unknowns(terms).items():
        lines.append(f"(declare-const |{name}| {_sort(term.width)})")
    applied = [term for term in terms if term.operator in DEFINITIONS]
    for signature in dict.fromkeys(map(_signature, applied)):
        lines.append(_function(*signature, is_defined=signature[0] not in undefined))
    head = f"; {title}\n(set-info :status {status})\n(set-logic QF_UFBV)"
    return "\n".join([head, *lines, f"(assert {_expression(formula, terms)})", "(check-sat)\n"])


def _unknowns(terms: list[Term]) -> dict[Term, str]:
    """The name of each unknown in a script."""
    found = [term for term in terms if term.operator == "unknown"]
    return {term: f"{term.detail[0]}!{number}" for number, term in enumerate(found)}


def _sort(width: int) -> str:
    return f"(_ BitVec {width})" if width else "Bool"


def _signature(term: Term) -> tuple[str, int, tuple[int, ...]]:
    return term.operator, term.width, tuple(operand.width for operand in term.operands)


@functools.cache
def _function(name: str, width: int, widths: tuple[int, ...], *, is_defined: bool) -> str:
    symbol = f"{name}_{widths[0]}"
    if not is_defined:
        return f"(declare-fun {symbol} ({' '.join(map(_sort, widths))}) {_sort(width)})"
    parameters = {unknown(f"p{place}", each): f"p{place}" for place, each in enumerate(widths)}
    body = DEFINITIONS[name](*parameters)
    declared = " ".join(f"({text} {_sort(term.width)})" for term, text in parameters.items())
    text = _expression(body, subterms(body), parameters).replace("\n", " ")
    return f"(define-fun {symbol} ({declared}) {_sort(width)} {text})"


def _expression(root: Any, terms: list[Term], unknowns: Mapping[Term, str] | None = None) -> str:
    if isinstance(root, bool):
        return str(root).lower()
    names = dict(unknowns or {term: f"|{name}|" for term, name in _unknowns(terms).items()})
    lets: list[str] = []
    for term in terms:
        if term.operator == "constant":
            names[term] = f"(_ bv{term.detail} {term.width})"
        elif term.operands:
            operator = term.operator
            if operator in DEFINITIONS:
                operator = f"{operator}_{term.operands[0].width}"
            elif term.detail:
                operator = f"(_ {operator} {' '.join(map(str, term.detail))})"
            names[term] = f"t{len(lets)}"
            operands = " ".join([names[operand] for operand in term.operands])
            lets.append(f"(let (({names[term]} ({operator} {operands})))\n")
    return f"{''.join(lets)}{names[root]}{')' * len(lets)}"


def compiled(inputs: Sequence[Term], outputs: Sequence[Any]) -> Callable[..., list[Any]]:
    """A function from the values of the input unknowns to the values of the output terms."""
    names: dict[Any, str] = {term: f"v{place}" for place, term in enumerate(inputs)}
    lines = [f"def formula({', '.join(names.values())}):"]
    for term in subterms(*outputs):
        if term.operator == "constant":
            names[term] = f"({term.detail})"
        elif term.operands:
            names[term] = f"v{len(names)}"
            lines.append(f" {names[term]} = {python(term, [names[o] for o in term.operands])}")
    names |= {True: "True", False: "False"}
    lines.append(f" return [{', '.join(names[term] for term in outputs)}]")
    scope: dict[str, Any] = {}
    exec("\n".join(lines), scope)  # nothing in it but the names above, integers and operators
    function: Callable[..., list[Any]] = scope["formula"]
    return function


class Solution:
    """What a solver's values for the script of a formula make of any term."""

    def __init__(self, formula: Truth, values: Mapping[str, int]) -> None:
        names = _unknowns(subterms(formula))
        self._values = {term: values.get(name, 0) for term, name in names.items()}

    def __call__(self, term: Any) -> Any:
        """A truth's bool, or a bit-vector's unsigned value. An unknown that is free counts as 0."""
        inputs = list(_unknowns(subterms(term)))
        (value,) = compiled(inputs, [term])(*[self._values.get(each, 0) for each in inputs])
        return value if isinstance(term, Term) and term.width else bool(value)
