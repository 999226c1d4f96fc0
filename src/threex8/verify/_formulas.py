"""Rewriting formulas, to make them easier for a solver or exact again."""

from collections.abc import Iterable, Sequence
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
    return z3.And(formula, *(size_facts(size.arg(0), size) for size in sizes_in(formula)))


def with_exact_sizes(formula: Truth) -> Truth:
    """The formula with real counting in place of the function ``size``."""
    sizes = sizes_in(formula)
    if not sizes:
        return formula
    definition = exact_size(z3.Var(0, sizes[0].arg(0).sort()))
    return z3.substitute_funs(formula, (sizes[0].decl(), definition))


def sizes_in(formula: Truth) -> list[Any]:
    return [term for term in subterms([formula]) if term.decl().name() == "size"]


def for_a_few_cards(formula: Truth, watched: Sequence[Cards]) -> Truth:
    """What the formula says about one card out of each watched set, if that set has any.

    Each set shrinks to whether it has those cards. Equal sets agree on them, and all else that is
    said about sets is forgotten. So any solution of the formula gives one of the result, and it
    is enough to prove that the result has none. That spares the solver repeating one argument for
    each of 120 cards.
    """
    sort, are_empty = watched[0].sort(), [cards == 0 for cards in watched]
    cards = range(len(watched))
    has: dict[int, list[Truth]] = {}  # by a set's id, for each of the cards
    equal: dict[frozenset[int], Truth] = {}
    facts, forgotten = [], list[tuple[Any, Any]]()
    for term in subterms([formula, *are_empty]):
        operands = term.children()
        ids = [operand.get_id() for operand in operands]
        if term.sort() == sort:
            held = [has.get(o.get_id()) or [o] * len(cards) for o in operands]
            has[term.get_id()] = [
                _has(term, [each[card] for each in held], f"has{len(has)}.{card}") for card in cards
            ]
        elif (z3.is_eq(term) or z3.is_distinct(term)) and ids[0] in has:
            same = equal.setdefault(frozenset(ids), z3.Bool(f"equal{len(equal)}"))
            facts += [z3.Implies(same, has[ids[0]][card] == has[ids[1]][card]) for card in cards]
            forgotten.append((term, same if z3.is_eq(term) else z3.Not(same)))
        elif any(key in has for key in ids):
            forgotten.append((term, z3.Const(f"unknown{len(forgotten)}", term.sort())))
    facts += [z3.Or(are_empty[card], has[watched[card].get_id()][card]) for card in cards]
    return z3.substitute(z3.And(formula, *facts), *forgotten)


def _has(cards: Cards, operands: list[Truth], name: str) -> Truth:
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
            return z3.Bool(name)
