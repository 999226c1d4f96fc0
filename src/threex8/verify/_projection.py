"""A weaker formula that speaks of a few cards only, each chosen for one purpose.

A solver would repeat an argument about sets for each of 120 cards. Here every equation of sets that
may be false gets one bit of its own: a card on which its sides then differ. The sets shrink to
those bits, and whatever is not union, intersection or complement is forgotten. Choose such cards
for any solution of the formula, and it becomes one of the result. So it is enough that the result
has none.
"""

import functools
import operator
from collections import defaultdict
from typing import Any

import z3

from threex8.verify._formulas import is_lowest, subterms
from threex8.verify._model.cards import Truth

_BITWISE = {
    z3.Z3_OP_BAND: lambda *sets: functools.reduce(operator.and_, sets),
    z3.Z3_OP_BOR: lambda *sets: functools.reduce(operator.or_, sets),
    z3.Z3_OP_BNOT: operator.invert,
    z3.Z3_OP_ITE: z3.If,
}
_Terms = list[tuple[Any, list[int]]]


def projected(formula: Truth, width: int) -> Truth:
    """The formula's sets have ``width`` bits."""
    terms, cards = subterms([formula]), z3.BitVecSort(width)
    sets = {term.get_id() for term, _ in terms if term.sort() == cards}
    wanted = _polarities(terms)
    witnesses = _witnesses(terms, sets, wanted)
    sort = z3.BitVecSort(max(witnesses.values(), default=0) + 1)
    new: dict[int, Any] = {}
    facts = []
    for term, ids in terms:
        key, kind, operands = term.get_id(), term.decl().kind(), [new[each] for each in ids]
        if key not in sets and sets.isdisjoint(ids):
            new[key] = term.update(*operands) if ids else term
        elif _is_none_or_all(term):
            new[key] = z3.BitVecVal(term.as_signed_long(), sort)
        elif kind in _BITWISE and not is_lowest(term):
            new[key] = _BITWISE[kind](*operands)
        elif kind in (z3.Z3_OP_EQ, z3.Z3_OP_DISTINCT):
            same = z3.Bool(f"same{sorted(ids)}")
            new[key] = same if kind == z3.Z3_OP_EQ else z3.Not(same)
            if (kind == z3.Z3_OP_EQ) in wanted[key]:
                facts.append(z3.Implies(same, operands[0] == operands[1]))
            if (place := witnesses.get(key)) is not None:
                facts.append(
                    z3.Or(same, z3.Distinct([z3.Extract(place, place, o) for o in operands]))
                )
        else:
            new[key] = z3.Const(f"unknown{key}", sort if key in sets else term.sort())
    return z3.And(new[formula.get_id()], *facts)


def _polarities(terms: _Terms) -> dict[int, set[bool]]:
    """For each truth, the values that can help to make the whole formula true."""
    wanted: dict[int, set[bool]] = defaultdict(set, {terms[-1][0].get_id(): {True}})
    for term, ids in reversed(terms):
        kind, own = term.decl().kind(), wanted[term.get_id()]
        for place, key in enumerate(ids):
            if kind == z3.Z3_OP_NOT or (kind == z3.Z3_OP_IMPLIES and place == 0):
                wanted[key] |= {not value for value in own}
            else:
                wanted[key] |= (
                    own if kind in (z3.Z3_OP_AND, z3.Z3_OP_OR, z3.Z3_OP_IMPLIES) else {True, False}
                )
    return wanted


def _witnesses(terms: _Terms, sets: set[int], wanted: dict[int, set[bool]]) -> dict[int, int]:
    """The bit of each equation that gets one. Those about colours and order would be of no use."""
    plain, purposes, witnesses = set[int](), dict[Any, int](), {}
    for term, ids in terms:
        key, kind, operands = term.get_id(), term.decl().kind(), sets.intersection(ids)
        if key in sets:
            is_name = kind == z3.Z3_OP_UNINTERPRETED and term.decl().name() != "below_highest"
            is_source = is_name or is_lowest(term) or _is_none_or_all(term)
            plain |= {key} if is_source or (kind in _BITWISE and operands <= plain) else set()
        elif operands and operands <= plain and kind in (z3.Z3_OP_EQ, z3.Z3_OP_DISTINCT):
            may_differ = (kind == z3.Z3_OP_DISTINCT) in wanted[key]
            if may_differ:
                purpose = _one_card_in(term) or frozenset(ids)
                witnesses[key] = purposes.setdefault(purpose, len(purposes))
    return witnesses


def _one_card_in(equation: Any) -> int | None:
    """If it asks whether a set has one particular card, that card is the only possible witness."""
    cards, other = equation.children()
    if z3.is_bv_value(other) and other.as_long() == 0:
        for candidate in (
            [cards, *reversed(cards.children())] if z3.is_app_of(cards, z3.Z3_OP_BAND) else ()
        ):
            if is_lowest(candidate):
                return int(candidate.get_id())
    return None


def _is_none_or_all(term: Any) -> bool:
    return bool(z3.is_bv_value(term) and term.as_signed_long() in (0, -1))
