"""Tuples of cards, as sets with an order. `Cards` says how that order is known."""

import functools
import operator

import attrs

from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.cards import below_highest, exact_size, last, lowest, size, up_to_highest
from threex8.verify._symbolic.integers import as_bit, as_number, compare, subtract
from threex8.verify._symbolic.values import AnyInt, Cards, Int
from threex8.verify._terms import (
    Term,
    Truth,
    all_of,
    bit,
    choose,
    constant,
    extract,
    from_bits,
    negate,
    substitute,
    subterms,
    unknown,
    unsigned_less,
)

_FEW = 12  # the most cards that a colour can have
_ALL = -1  # the mask of all cards


def watched(width: int) -> tuple[Bits, Bits]:
    """The cards x and y of `Cards.order`, each as a set."""
    return lowest(unknown("x", width)), lowest(unknown("y", width))


def ascending(members: Bits, possible: int = _ALL) -> Cards:
    """These cards, ascending."""
    x, y = watched(members.width)
    return Cards(members, possible % 2**members.width, ascending=True, order=unsigned_less(x, y))


def pile(members: Bits, top: tuple[Bits, ...], rest: Truth) -> Cards:
    """Cards that start with ``top``. ``rest`` is the order of the others."""
    others = Cards(members, 2**members.width - 1, ascending=False, order=rest)
    return attrs.evolve(others, top=top, order=joined(*map(ascending, top), others).order)


def has(cards: Cards, value: AnyInt) -> Truth:
    """``value in cards``."""
    if isinstance(value, int):
        is_possible = value >= 0 and bool(cards.possible >> value & 1)
        return is_possible and bit(cards.members, int(value))
    return cards.members & as_bit(value, cards.members.width) != 0


def length(cards: Cards) -> Int:
    """``len(cards)``. A few are counted exactly. For more, a solver does better with ``size``."""
    most = cards.possible.bit_count()
    first = _lowest_of(cards.possible).bit_length() - 1
    end = cards.possible.bit_length()
    if 0 < most < cards.members.width and end - first <= _FEW:
        return Int(exact_size(extract(end - 1, first, cards.members)), 0, most)
    return Int(size(cards.members), 0, most)


def _lowest_of(mask: int) -> int:
    """The mask of the lowest card in a mask."""
    return mask & -mask


def only(cards: Cards, kept: Bits) -> Cards:
    """Those of the cards that are kept, in the same order."""
    return Cards(cards.members & kept, cards.possible, cards.ascending, cards.order)


def are_disjoint(one: Cards, other: Cards) -> Truth:
    """Whether no card is in both."""
    return not one.possible & other.possible or negate(one.members & other.members != 0)


def joined(*parts: Cards) -> Cards:
    """The parts one after the other. A card that is in several stands where it first does."""
    return functools.reduce(_joined, parts)


def _joined(head: Cards, tail: Cards) -> Cards:
    """`joined`, for two parts."""
    if not head.possible:
        return tail
    if not tail.possible:
        return head
    members = head.members | tail.members
    possible = head.possible | tail.possible
    is_above = (
        head.possible < _lowest_of(tail.possible) or tail.members & up_to_highest(head.members) == 0
    )
    ascends = all_of(head.ascending, tail.ascending, is_above)
    if ascends is True:
        return ascending(members, possible)
    has_x, has_y = (head.members & card != 0 for card in watched(members.width))
    order = choose(has_x, choose(has_y, head.order, True), choose(has_y, False, tail.order))
    return Cards(members, possible, ascends, order)


def between(cards: Cards, start: AnyInt | None, stop: AnyInt | None) -> tuple[Cards, Truth]:
    """``cards[start:stop]``, and the condition under which enough is known of their order."""
    members = cards.members
    is_exact: Truth = True
    if stop is not None:
        members, is_exact = _before(cards, stop)
    if start is not None:
        dropped, is_dropped_exactly = _before(cards, start)
        members &= ~dropped
        is_exact = all_of(is_exact, is_dropped_exactly)

    possible = cards.possible
    if isinstance(start, Int) and start.split and start.split.searched is cards.members:
        possible &= ~start.split.passed
    if type(stop) is int and stop == 1:  # one card at most, so it ascends
        return ascending(members, possible), is_exact
    top = cards.top[start:] if stop is None and type(start) is int and start >= 0 else ()
    return attrs.evolve(cards, members=members, possible=possible, top=top), is_exact


def _before(cards: Cards, index: AnyInt) -> tuple[Bits, Truth]:
    """The cards of ``cards[:index]``, and the condition under which that is right."""
    members = cards.members
    if isinstance(index, Int) and index.split and index.split.searched is members:
        return index.split.before, cards.ascending
    if type(index) is int and 0 <= index <= len(cards.top):
        nothing = constant(0, members.width)
        return functools.reduce(operator.or_, cards.top[:index], nothing), True
    if type(index) is int and index == 1:
        return lowest(members), cards.ascending
    if type(index) is int and index == -1:
        highest = members & ~below_highest(members)
        return members & ~highest, cards.ascending
    from_end = choose(
        compare(operator.lt, index, 0),
        as_number(subtract(0, index)),
        as_number(subtract(length(cards), index)),
    )
    return members & ~last(members, from_end), cards.ascending


def where(card: Term, truth: Truth) -> Bits:
    """The set of the cards of which a truth holds. ``card`` is the unknown that stands for each.

    As far as it can, it builds the set as the truth is built: ``and`` becomes ``&``, and so on.
    What remains is worked out card by card.
    """
    everything = constant(_ALL, card.width)
    nothing = constant(0, card.width)
    about_the_card = {card}
    for term in subterms(truth, only_generic=True):
        if not about_the_card.isdisjoint(term.operands):
            about_the_card.add(term)

    @functools.cache
    def those(truth: Truth) -> Bits:
        if isinstance(truth, bool) or truth not in about_the_card:
            return choose(truth, everything, nothing)
        match truth.operator, truth.operands:
            case "not", (negated,):
                return ~those(negated)
            case "and", operands:
                return functools.reduce(operator.and_, map(those, operands))
            case "or", operands:
                return functools.reduce(operator.or_, map(those, operands))
            case "ite", (condition, then, otherwise):
                return those(condition) & those(then) | ~those(condition) & those(otherwise)
            case "=", sides:  # perhaps it says that the card is not in some set
                for others in (part for side in sides for part in side.operands):
                    is_a_set = others not in about_the_card and others.width == card.width
                    if is_a_set and _says_apart(truth, card, others):
                        return ~others
        deck = (as_bit(each, card.width) for each in range(card.width))
        return from_bits(substitute(truth, {card: each}) for each in deck)

    return those(truth)


def _says_apart(truth: Term, one: Bits, other: Bits) -> bool:
    """Whether a truth is the very statement that two sets share no card."""
    return truth is (other & one == 0) or truth is (one & other == 0)
