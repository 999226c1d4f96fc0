"""Rewriting formulas, to make them easier for a solver or exact again."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import z3

from threex8.verify._model.cards import (
    Cards,
    Truth,
    exact_below_highest,
    exact_size,
    last_facts,
    size,
    size_facts,
    within,
)

_DEFINITIONS = {"size": exact_size, "below_highest": exact_below_highest}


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
    return z3.And(formula, *(size_facts(t.arg(0), t) for t in applications(formula, "size")))


def with_set_facts(formula: Truth) -> Truth:
    """The formula, and what a projection should keep of ``lowest``, ``last`` and ``size``."""
    terms = [term for term, ids in subterms([formula]) if ids]
    lowests = [term for term in terms if is_lowest(term)]
    sizes, lasts = ([t for t in terms if t.decl().name() == name] for name in ("size", "last"))
    sets, facts = _with_parts([term.arg(0) for term in sizes])
    facts += [z3.And(within(t, t.arg(0)), (t == 0) == (t.arg(0) == 0)) for t in lowests]
    for cards in sets:
        most = 1 if is_lowest(cards) else cards.size()
        facts.append(
            z3.And(size(cards) >= 0, size(cards) <= most, (size(cards) == 0) == (cards == 0))
        )
    for group in lowests, sizes:
        pairs = itertools.combinations([t for t in group if not z3.is_const(t.arg(0))], 2)
        facts += [z3.Implies(a.arg(0) == b.arg(0), a == b) for a, b in pairs]
    for a, b in itertools.combinations(lasts, 2):
        facts.append(z3.Implies(z3.And(a.arg(0) == b.arg(0), a.arg(1) == b.arg(1)), a == b))
    return z3.And(formula, *facts)


def is_lowest(term: Any) -> bool:
    """Whether the model's ``lowest`` made it."""
    if not z3.is_app_of(term, z3.Z3_OP_BAND) or not z3.is_app_of(term.arg(1), z3.Z3_OP_BNEG):
        return False
    return bool(term.num_args() == 2 and term.arg(1).arg(0).eq(term.arg(0)))


def _with_parts(sets: list[Cards]) -> tuple[list[Cards], list[Truth]]:
    """These sets and all that they are made of, and how their sizes relate."""
    found: dict[int, Cards] = {}
    facts = []
    while sets:
        if (cards := sets.pop()).get_id() not in found:
            found[cards.get_id()] = cards
            fact, parts = _sum_facts(cards)
            facts.append(fact)
            sets += parts
    return list(found.values()), facts


def _sum_facts(cards: Cards) -> tuple[Truth, list[Cards]]:
    """What follows for a set's size from how it is made, and the other sets that this is about."""
    if z3.is_app_of(cards, z3.Z3_OP_ITE):
        condition, *parts = cards.children()
        return size(cards) == z3.If(condition, *map(size, parts)), parts
    if z3.is_app_of(cards, z3.Z3_OP_BOR) and cards.num_args() == 2:
        a, b = parts = cards.children()
        bounded = z3.And(
            size(a) <= size(cards), size(b) <= size(cards), size(cards) <= size(a) + size(b)
        )
        return z3.And(bounded, z3.Implies(a & b == 0, size(cards) == size(a) + size(b))), parts
    if z3.is_app_of(cards, z3.Z3_OP_BAND) and not is_lowest(cards):
        return size(cards) <= size(cards.arg(0)), [cards.arg(0)]
    return z3.BoolVal(True), []


def with_named_masks(formula: Truth, width: int) -> Truth:
    """The same with a name for each constant set. Z3 would cut every set up along their edges."""
    values = [t for t, _ in subterms([formula]) if z3.is_bv_value(t) and t.size() == width]
    names = [
        (t, z3.BitVec(f"mask{t.as_long():x}", width))
        for t in values
        if t.as_signed_long() not in (0, -1)
    ]
    return z3.And(z3.substitute(formula, *names), *(name == value for value, name in names))


def with_definitions(formula: Truth) -> Truth:
    """The formula, and what defines each ``last`` in it."""
    return z3.And(
        formula, *(last_facts(t.arg(0), t.arg(1), t) for t in applications(formula, "last"))
    )


def spelled_out(formula: Truth) -> Truth:
    """The formula with real counting for ``size``, and the definition of ``below_highest``."""
    for name in _DEFINITIONS:
        for term in applications(formula, name)[:1]:
            definition = _definition(name, term.arg(0).size())
            formula = z3.substitute_funs(formula, (term.decl(), definition))
    return formula


@functools.cache
def _definition(name: str, width: int) -> Any:
    return _DEFINITIONS[name](z3.Var(0, z3.BitVecSort(width)))


def applications(formula: Truth, function: str) -> list[Any]:
    """By Z3's C functions, since making a Python object of every term is slow."""
    context, stack, seen, found = formula.ctx_ref(), [formula.as_ast()], set[int](), []
    while stack:
        if (node := stack.pop()).value not in seen:
            seen.add(node.value)
            arity = z3.Z3_get_app_num_args(context, node)
            stack += [z3.Z3_get_app_arg(context, node, place) for place in range(arity)]
            if 0 < arity < 3:
                name = z3.Z3_get_decl_name(context, z3.Z3_get_app_decl(context, node))
                found += [node] * (z3.Z3_get_symbol_string(context, name) == function)
    return [z3.BitVecRef(node) for node in found]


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
