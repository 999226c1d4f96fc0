"""Rewriting formulas, to make them easier for a solver or exact again."""

from collections.abc import Iterable, Sequence
from typing import Any

import z3

from threex8.verify._model.cards import Cards, Truth, exact_size, size_facts


def subterms(roots: Iterable[Any]) -> list[tuple[Any, list[int]]]:
    """Every term once, with the ids of its operands, which all come before it."""
    found, seen = [], set[int]()
    stack: list[tuple[Any, list[int] | None]] = [(root, None) for root in roots]
    while stack:
        term, ids = stack.pop()
        if ids is not None:
            found.append((term, ids))
        elif (key := term.get_id()) not in seen:
            seen.add(key)
            ids = _operand_ids(term)
            stack.append((term, ids))
            stack += [(term.arg(place), None) for place, key in enumerate(ids) if key not in seen]
    return found


def _operand_ids(term: Any) -> list[int]:
    """By Z3's C functions, since making a Python object of every operand is slow."""
    context, node = term.ctx_ref(), term.as_ast()
    places = range(z3.Z3_get_app_num_args(context, node))
    return [z3.Z3_get_ast_id(context, z3.Z3_get_app_arg(context, node, place)) for place in places]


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
    return [t for t, ids in subterms([formula]) if len(ids) == 1 and t.decl().name() == "size"]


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
    for term, ids in subterms([formula, *are_empty]):
        if term.sort() == sort:
            held = [has.get(key) or [term.arg(n)] * len(cards) for n, key in enumerate(ids)]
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
