"""Rewriting formulas, to make them easier for a solver or exact again."""

from collections.abc import Iterable
from typing import Any

import z3

from threex8.verify._model.cards import Cards, Truth, exact_size, size_facts


def subterms(roots: Iterable[Any]) -> list[Any]:
    """Every term once, after those that it is made of."""
    found, seen = [], set()
    stack = [(root, False) for root in roots]
    while stack:
        term, expanded = stack.pop()
        if expanded:
            found.append(term)
        elif term.get_id() not in seen:
            seen.add(term.get_id())
            stack.append((term, True))
            stack += [(child, False) for child in term.children()]
    return found


def with_size_facts(formula: Truth) -> Truth:
    """The formula, and what is known of each size in it."""
    return z3.And(formula, *(size_facts(size.arg(0), size) for size in _sizes(formula)))


def with_exact_sizes(formula: Truth) -> Truth:
    """The formula with real counting in place of the function ``size``."""
    sizes = _sizes(formula)
    if not sizes:
        return formula
    definition = exact_size(z3.Var(0, sizes[0].arg(0).sort()))
    return z3.substitute_funs(formula, (sizes[0].decl(), definition))


def _sizes(formula: Truth) -> list[Any]:
    return [term for term in subterms([formula]) if term.decl().name() == "size"]


def for_one_card(formula: Truth, suspects: Cards) -> Truth:
    """What the formula says about one card, which is among the suspects if there are any.

    Each set shrinks to whether it has that card. Equal sets agree on the card, and all else that
    is said about sets is forgotten. So any solution of the formula gives one of the result, and
    it is enough to prove that the result has none. That spares the solver repeating one argument
    for each of 120 cards.
    """
    has: dict[int, Truth] = {}
    equal: dict[frozenset[int], Truth] = {}
    facts, forgotten = [], list[tuple[Any, Any]]()
    no_suspect = suspects == 0  # kept alive, since Z3 reuses the id of a term that is freed
    for term in subterms([formula, no_suspect]):
        ids = [item.get_id() for item in term.children()]
        if term.sort() == suspects.sort():
            operands = [has.get(key, item) for key, item in zip(ids, term.children(), strict=True)]
            has[term.get_id()] = _has(term, operands, otherwise=z3.Bool(f"has{len(has)}"))
        elif (z3.is_eq(term) or z3.is_distinct(term)) and ids[0] in has:
            same = equal.setdefault(frozenset(ids), z3.Bool(f"equal{len(equal)}"))
            facts.append(z3.Implies(same, has[ids[0]] == has[ids[1]]))
            forgotten.append((term, same if z3.is_eq(term) else z3.Not(same)))
        elif any(key in has for key in ids):
            forgotten.append((term, z3.Const(f"unknown{len(forgotten)}", term.sort())))
    facts.append(z3.Or(no_suspect, has[suspects.get_id()]))
    return z3.substitute(z3.And(formula, *facts), *forgotten)


def _has(cards: Cards, operands: list[Truth], otherwise: Truth) -> Truth:
    match cards.decl().kind():
        case z3.Z3_OP_BAND:
            return z3.And(operands)
        case z3.Z3_OP_BOR:
            return z3.Or(operands)
        case z3.Z3_OP_BNOT:
            return z3.Not(*operands)
        case z3.Z3_OP_ITE:
            return z3.If(*operands)
        case z3.Z3_OP_BNUM if cards.as_signed_long() in (0, -1):  # no card, or every card
            return z3.BoolVal(cards.as_long() != 0)
        case _:
            return otherwise
