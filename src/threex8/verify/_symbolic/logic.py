"""Connectives for truths, which are Z3 formulas or plain booleans.

They fold constants, so that a branch on a known condition is never explored. They call Z3's C
functions, since its Python ones spend most of their time checking arguments.
"""

from typing import Any

import z3

from threex8.verify._model.cards import Truth


def all_of(*truths: Truth) -> Truth:
    return _connect(z3.Z3_mk_and, truths, neutral=True)


def any_of(*truths: Truth) -> Truth:
    return _connect(z3.Z3_mk_or, truths, neutral=False)


def negate(truth: Truth) -> Truth:
    if isinstance(truth, bool):
        return not truth
    return z3.BoolRef(z3.Z3_mk_not(truth.ctx_ref(), truth.ast))


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return any_of(negate(premise), conclusion)


def equals(one: Any, other: Any) -> Truth:
    """For two truths, or two terms of one sort."""
    if isinstance(one, bool) or isinstance(other, bool):
        return choose(one, other, negate(other))
    return one.eq(other) or z3.BoolRef(z3.Z3_mk_eq(one.ctx_ref(), one.ast, other.ast))


def choose(condition: Truth, then: Any, otherwise: Any) -> Any:
    """``if``, for two truths, or two terms of one sort."""
    if isinstance(condition, bool):
        return then if condition else otherwise
    if then is otherwise:
        return then
    if isinstance(then, bool) or isinstance(otherwise, bool):
        return any_of(all_of(condition, then), all_of(negate(condition), otherwise))
    if then.eq(otherwise):
        return then
    kind = z3.BoolRef if isinstance(then, z3.BoolRef) else z3.BitVecRef
    return kind(z3.Z3_mk_ite(then.ctx_ref(), condition.ast, then.ast, otherwise.ast))


def formula(truth: Truth) -> Any:
    return z3.BoolVal(truth) if isinstance(truth, bool) else truth


def _connect(make: Any, truths: tuple[Truth, ...], *, neutral: bool) -> Truth:
    terms = [truth for truth in truths if truth is not neutral]
    if any(isinstance(term, bool) for term in terms):
        return not neutral
    if len(terms) < 2:
        return terms[0] if terms else neutral
    terms.sort(key=z3.AstRef.hash)  # so that the order of the seats leaves no trace
    nodes = (z3.Ast * len(terms))(*(term.ast for term in terms))
    return z3.BoolRef(make(terms[0].ctx_ref(), len(terms), nodes))
