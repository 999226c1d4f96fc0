"""The model's formulas as Python functions, which run far faster than Z3 evaluates them.

The code is generated from the very terms that the proof uses, so no rule is written twice.
"""

from collections.abc import Callable, Sequence
from typing import Any

import z3

from threex8.verify._formulas import subterms

# A bit-vector is an int from 0 to {ones}. Flipping the bit {sign} makes a comparison signed.
_TEMPLATES = {
    z3.Z3_OP_TRUE: "True",
    z3.Z3_OP_FALSE: "False",
    z3.Z3_OP_NOT: "not {0}",
    z3.Z3_OP_IMPLIES: "not {0} or {1}",
    z3.Z3_OP_ITE: "{1} if {0} else {2}",
    z3.Z3_OP_EQ: "{0} == {1}",
    z3.Z3_OP_DISTINCT: "{0} != {1}",
    z3.Z3_OP_BAND: "{0} & {1}",
    z3.Z3_OP_BOR: "{0} | {1}",
    z3.Z3_OP_BNOT: "{0} ^ {ones}",
    z3.Z3_OP_BNEG: "-{0} & {ones}",
    z3.Z3_OP_BADD: "{0} + {1} & {ones}",
    z3.Z3_OP_BSUB: "{0} - {1} & {ones}",
    z3.Z3_OP_ULT: "{0} < {1}",
    z3.Z3_OP_SLT: "{0} ^ {sign} < {1} ^ {sign}",
    z3.Z3_OP_SLEQ: "{0} ^ {sign} <= {1} ^ {sign}",
    z3.Z3_OP_SGT: "{0} ^ {sign} > {1} ^ {sign}",
    z3.Z3_OP_SGEQ: "{0} ^ {sign} >= {1} ^ {sign}",
}


def compiled(inputs: Sequence[Any], outputs: Sequence[Any]) -> Callable[..., list[Any]]:
    """A function from the values of the input constants to the values of the output terms."""
    names = {term.get_id(): f"v{place}" for place, term in enumerate(inputs)}
    lines = [f"def formula({', '.join(names.values())}):"]
    for term, ids in subterms(outputs):
        if z3.is_bv_value(term):
            names[term.get_id()] = str(term.as_long())
        elif term.get_id() not in names:
            name = names[term.get_id()] = f"v{len(names)}"
            lines.append(f" {name} = {_code(term, [names[key] for key in ids])}")
    lines.append(f" return [{', '.join(names[term.get_id()] for term in outputs)}]")
    scope: dict[str, Any] = {}
    exec("\n".join(lines), scope)  # nothing in it but the names above, integers and operators
    function: Callable[..., list[Any]] = scope["formula"]
    return function


def _code(term: Any, operands: list[str]) -> str:
    operator = term.decl()
    match operator.kind():
        case z3.Z3_OP_AND:
            return " and ".join(operands) or "True"
        case z3.Z3_OP_OR:
            return " or ".join(operands) or "False"
        case z3.Z3_OP_UNINTERPRETED if operator.name() == "size":
            return f"({operands[0]}).bit_count()"
        case z3.Z3_OP_UNINTERPRETED if operator.name() == "below_highest":
            return f"(1 << ({operands[0]} >> 1).bit_length()) - 1"
        case kind:
            template = _TEMPLATES[kind]
            width = term.arg(0).size() if "{ones}" in template or "{sign}" in template else 1
            return template.format(*operands, ones=2**width - 1, sign=2 ** (width - 1))
