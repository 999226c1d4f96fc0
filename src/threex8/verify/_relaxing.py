"""Weaker formulas, which a solver decides faster.

Each has a solution whenever the formula that it is made from has one. So if it has none, the
claim is proved.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from threex8.verify._model.cards import NUMBER_BITS, Cards, last_facts, size, size_facts
from threex8.verify._terms import (
    Formula,
    Term,
    Truth,
    all_of,
    any_of,
    bit,
    choose,
    constant,
    equals,
    implies,
    negate,
    rebuilt,
    subterms,
    unknown,
    unknowns_in,
)
from threex8.verify._translating import compiled

_BITWISE = ("bvand", "bvor", "bvnot", "ite")
_SAMPLES = 100


def applications(formula: Truth, function: str) -> list[Term]:
    """The terms in a formula that apply this function."""
    return [term for term in subterms(formula) if term.operator == function]


def with_last_facts(formula: Truth) -> Truth:
    """The formula, and what defines each ``last`` in it. This one is no weaker."""
    calls = applications(formula, "last")
    return all_of(formula, *(last_facts(t.operands[0], t.operands[1], t) for t in calls))


def with_size_facts(formula: Truth) -> Truth:
    """The formula, and what is known of each size in it."""
    return all_of(formula, *(size_facts(t.operands[0], t) for t in applications(formula, "size")))


def with_set_facts(formula: Truth, slots: int) -> Truth:
    """The formula, and the facts about ``lowest``, ``last`` and ``size`` that `projected` needs.

    Each fact makes the projection wider, so they are few. Two sizes that seem equal are related to
    each other. Only the remaining ones are related to the sizes of their parts.
    """
    lowests = applications(formula, "lowest")
    sizes = applications(formula, "size")
    lasts = applications(formula, "last")
    pairs = list(_likely_equal([*lowests, *sizes, *lasts], slots))
    paired = {term for pair in pairs for term in pair}
    counted = _with_parts([term.operands[0] for term in sizes if term not in paired], _BITWISE)
    compared = _with_parts([term.operands[0] for term in sizes if term in paired], ["ite"])
    facts = [*counted.values(), *compared.values()]
    facts += [equals(term == 0, term.operands[0] == 0) for term in lowests]
    for cards in [*counted, *(term.operands[0] for term in sizes)]:
        most = 1 if cards.operator == "lowest" else cards.width
        facts += [size(cards) >= 0, size(cards) <= most, equals(size(cards) == 0, cards == 0)]
    for a, b in pairs:
        alike = (x == y for x, y in zip(a.operands, b.operands, strict=True))
        facts.append(implies(all_of(*alike), a == b))
    return all_of(formula, *facts)


def _likely_equal(calls: list[Term], slots: int) -> Iterator[tuple[Term, Term]]:
    """The pairs of calls that have the same first argument on some random inputs."""
    rng = random.Random(0)
    sets = [call.operands[0] for call in calls]

    def sample(term: Term) -> int:
        if term.width in (0, NUMBER_BITS):
            return rng.randrange(slots if term.width else 2)
        return rng.choice([0, 1 << rng.randrange(term.width), rng.getrandbits(term.width)])

    inputs = unknowns_in(*sets)
    evaluate = compiled(inputs, sets)
    samples = zip(*(evaluate(*map(sample, inputs)) for _ in range(_SAMPLES)), strict=True)
    for (a, ours), (b, theirs) in itertools.combinations(zip(calls, samples, strict=True), 2):
        is_alike = a.operator == b.operator and a.operands[0].width == b.operands[0].width
        if is_alike and ours == theirs and not _is_made_of(a.operands[0], b.operands[0]):
            yield a, b


def _is_made_of(one: Cards, other: Cards) -> bool:
    """Whether one term contains the other. Such sets can seem equal and differ on rare inputs."""
    return one in set(subterms(other)) or other in set(subterms(one))


def _with_parts(sets: list[Cards], operators: Sequence[str]) -> dict[Cards, Truth]:
    """These sets and all that they are made of by these operators, each with a fact of its size."""
    found: dict[Cards, Truth] = {}
    while sets:
        cards = sets.pop()
        if cards in found:
            continue
        found[cards] = True
        if cards.operator in operators:
            found[cards], parts = _sum_facts(cards)
            sets += parts
    return found


def _sum_facts(cards: Cards) -> tuple[Truth, list[Cards]]:
    """What follows for a set's size from how it is made, and the other sets that this is about."""
    match cards.operator, cards.operands:
        case "ite", (condition, a, b):
            return size(cards) == choose(condition, size(a), size(b)), [a, b]
        case "bvor", (a, b):
            whole = size(cards)
            both = size(a) + size(b)
            bounded = all_of(size(a) <= whole, size(b) <= whole, whole <= both)
            return all_of(bounded, implies(a & b == 0, whole == both)), [a, b]
        case "bvand", (a, _):
            return size(cards) <= size(a), [a]
    return True, []


def propositional(formula: Truth) -> Truth:
    """The formula with an unknown truth in place of each statement about bit-vectors."""
    new: dict[Truth, Truth] = {True: True, False: False}
    for term in subterms(formula):
        if term.width:
            continue
        if any(each.width for each in term.operands):
            new[term] = unknown("forgotten", 0, (term,))
        else:
            new[term] = rebuilt(term, [new[each] for each in term.operands])
    return new[formula]


def projected(formula: Truth, width: int, watched: Sequence[Cards] | None = None) -> Truth:
    """What a formula about sets of ``width`` cards says about a few of the cards.

    A solver would repeat an argument about sets for each of 120 cards. Here an equation of sets
    gets one bit of its own: a card on which its sides differ, if they do. Every set shrinks to
    those bits, and whatever is not union, intersection or complement is forgotten.

    The equations that get a bit say that a watched set is empty. By default they are all those
    whose being false can help to make the formula true.
    """
    emptiness = [cards == 0 for cards in watched or ()]
    terms = subterms(formula, *emptiness)
    wanted = _polarities(formula, terms)
    if watched is None:
        bits: Mapping[Truth, int] = _witnesses(terms, width, wanted)
    else:
        bits = {equation: place for place, equation in enumerate(emptiness)}
    narrow = max(bits.values(), default=0) + 1
    new: dict[Formula, Formula] = {True: True, False: False}
    facts = []
    for term in terms:
        operands = [new[each] for each in term.operands]
        if all(each.width != width for each in (term, *term.operands)):
            new[term] = rebuilt(term, operands)
        elif _is_none_or_all(term):
            new[term] = constant(-1 if term.value else 0, narrow)
        elif term.operator == "constant":  # a set and its complement share one name
            has_card_0 = term.value % 2
            name = unknown("forgotten", narrow, (term if has_card_0 else ~term,))
            new[term] = name if has_card_0 else ~name
        elif term.operator in _BITWISE:
            new[term] = rebuilt(term, operands)
        elif term.operator in ("lowest", "last"):
            cards = cast(Term, operands[0])
            new[term] = cards & unknown("forgotten", narrow, (term,))
        else:
            new[term] = unknown("forgotten", narrow if term.width == width else term.width, (term,))
            if term.operator == "=" and True in wanted[term]:
                facts.append(implies(new[term], equals(*operands)))
            if term in bits:
                one, other = (bit(cast(Term, each), bits[term]) for each in operands)
                facts.append(any_of(new[term], negate(equals(one, other))))
    return all_of(new[formula], *facts)


def _polarities(formula: Truth, terms: list[Term]) -> dict[Truth, set[bool]]:
    """For each truth, the values that can help to make the whole formula true."""
    wanted: dict[Truth, set[bool]] = defaultdict(set, {formula: {True}})
    for term in reversed(terms):
        own = wanted[term]
        passed_on = {"and": own, "or": own, "not": {not value for value in own}}
        for operand in term.operands:
            wanted[operand] |= passed_on.get(term.operator, {True, False})
    return wanted


def _witnesses(terms: list[Term], width: int, wanted: dict[Truth, set[bool]]) -> dict[Truth, int]:
    """Which bit stands for the card on which each equation's sides differ.

    Equations about colours or order get none, since the projection forgets both.
    """
    plain: set[Term] = set()  # the sets that owe nothing to colours or to order
    purposes: dict[Term, int] = {}
    bits: dict[Truth, int] = {}
    for term in terms:
        sets = {each for each in term.operands if each.width == width}
        if term.width == width:
            is_source = term.operator in ("unknown", "lowest", "last") or _is_none_or_all(term)
            if is_source or (term.operator in _BITWISE and sets <= plain):
                plain.add(term)
        elif term.operator == "=" and sets and sets <= plain and False in wanted[term]:
            bits[term] = purposes.setdefault(_purpose(term), len(purposes))
    return bits


def _purpose(equation: Term) -> Term:
    """Equations that ask whether a set has one particular card can share the bit of that card."""
    other, cards = sorted(equation.operands, key=lambda side: side.operator != "constant")
    if other.operator == "constant" and other.detail == 0:
        intersected = reversed(cards.operands) if cards.operator == "bvand" else ()
        for candidate in cards, *intersected:
            if candidate.operator == "lowest":
                return candidate
    return equation


def _is_none_or_all(term: Term) -> bool:
    """Whether it is the empty set, or the set of all cards."""
    return term.operator == "constant" and term.detail in (0, 2**term.width - 1)
