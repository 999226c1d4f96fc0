"""The symbolic states and actions that the engine is run on, and the real ones in a solution."""

import itertools
import operator
import sys
from collections.abc import Iterator
from typing import Any

import attrs

import threex8 as tx
from threex8.verify._model.cards import NUMBER_BITS, Number, last, lowest, number, these, within
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.steps import ACTIONS
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    TURN_ENDED,
    Choice,
    Player,
    Row,
    Table,
    any_choice,
    at,
)
from threex8.verify._positions import cards_in
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.integers import LARGEST
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Int,
    Integers,
    Record,
    Union,
    Value,
    parts_of,
)
from threex8.verify._terms import Term, Truth, all_of, any_of, choose, negate, unknown
from threex8.verify._translating import Solution

_MOST = 2 ** (NUMBER_BITS - 1) - 1
CLASSES = tuple(getattr(tx, name) for name in ACTIONS)


@attrs.frozen(eq=False)
class Extras:
    """What a state has beyond the model's table: the order of its piles, and its counters."""

    draw_pile: Cards
    display: Cards
    discard: Cards
    removed: Cards
    turn: Value
    ply: Value
    seed: Value
    shuffles: Value


def any_extras(table: Table) -> tuple[Extras, Truth]:
    """Extras of which nothing is known, and the premise that they fit the table."""
    pile = any_pile(table.rules, table.draw_pile, "draw_pile")
    others = [
        sequences.pile(getattr(table, n), (), unknown(f"{n}.order"))
        for n in ("display", "discard", "removed")
    ]
    limits = {"turn": LARGEST, "ply": LARGEST, "seed": 2**128 - 1, "shuffles": LARGEST}
    counters, bounds = zip(
        *(integers.any_int(n, 0, most) for n, most in limits.items()), strict=True
    )
    x, y = sequences.watched(len(table.rules.cards))
    return Extras(pile, *others, *counters), all_of(
        *bounds, has_its_top(pile), x != 0, y != 0, x != y
    )


def any_pile(rules: tx.Rules, members: Bits, name: str) -> Cards:
    """These cards in any order. It names as many top cards as one action can take."""
    top = tuple(
        lowest(unknown(f"{name}.{place}", members.width)) for place in range(rules.display_size + 1)
    )
    return sequences.pile(members, top, unknown(f"{name}.order"))


def has_its_top(pile: Cards) -> Truth:
    facts, rest = [], pile.members
    for card in pile.top:
        facts.append(choose(rest == 0, card == 0, all_of(card != 0, within(card, rest))))
        rest &= ~card
    return all_of(*facts)


def state_of(table: Table, mover: int, extras: Extras) -> Record:
    """The model counts seats from the mover, and the engine from seat 0."""
    seats = len(table.players)
    players = tuple(_player(table.players[(seat - mover) % seats]) for seat in range(seats))
    ended, played = table.phase == TURN_ENDED, Int(table.played, *limits(table, "row"))
    phases = (
        (any_of(table.phase == CHOOSING, ended), tx.Choosing()),
        (
            table.phase == SHIFTING,
            Record(tx.Shifting, {"row": played, "owed": as_int(table.owed)}),
        ),
        (table.phase == DRAWING, Record(tx.Drawing, {"owed": as_int(table.owed)})),
        (table.phase == OVER, tx.Over(mover)),
    )
    fields = attrs.asdict(extras, recurse=False)
    return Record(
        tx.State,
        fields
        | {"rules": table.rules, "players": players, "current": mover, "phase": Union(phases)},
    )


def _player(player: Player) -> Record:
    hand, known = sequences.ascending(player.hand), sequences.ascending(player.known)
    return Record(tx.Player, {"hand": hand, "rows": tuple(map(_row, player.rows)), "known": known})


def _row(row: Row) -> Record:
    cards, blocker = sequences.ascending(row.cards), optional_card(row.blocker)
    return Record(tx.Row, {"cards": cards, "blocker": blocker, "completed": row.completed})


def optional_card(card: Bits) -> Union:
    return Union(((card == 0, None), (card != 0, Card(card))))


def as_int(number: Number) -> Int:
    return Int(number, -_MOST - 1, _MOST)


def coming(pile: Cards, reshuffled: Cards) -> list[Bits]:
    """The cards that come off the draw pile, and then off the new one that a reshuffle makes."""
    cards, rest = [], list(reshuffled.top)
    for card in pile.top:
        cards.append(choose(card == 0, rest[0], card))
        rest = [choose(card == 0, later, own) for own, later in itertools.pairwise(rest)]
    return cards


def in_order(members: Bits, *sources: Cards) -> Cards:
    """Some cards, in the order of where they come from, one source after the other."""
    return sequences.pile(members, (), sequences.joined(*sources).order)


@attrs.frozen(eq=False)
class Actions:
    """Any action of one class that meets a premise."""

    action: Record
    premise: Truth


def limits(table: Table, field: str) -> tuple[int, int]:
    """The values of an integer field with which the model may allow an action."""
    rules = table.rules
    counts = {"card": len(rules.cards), "player": len(table.players)}
    return (1, _MOST) if field == "count" else (0, counts.get(field, rules.row_slots) - 1)


def beyond(table: Table, field: str, term: Number) -> Truth:
    low, high = limits(table, field)
    return any_of(term < low, term > high)


def expressible(name: str, table: Table, mover: int) -> Iterator[tuple[str, Actions, Choice]]:
    """The actions of a class that the model has, in a few cases, with the model's choice for each.

    Their cards exist and differ, and their other fields are within `limits`.
    """
    rules, seats, kind = table.rules, len(table.players), getattr(tx, name)
    terms = {field: unknown(f"action.{field}", NUMBER_BITS) for field in attrs.fields_dict(kind)}
    fields: dict[str, Value] = {f: Int(term, *limits(table, f)) for f, term in terms.items()}
    numbers = [field for field in terms if field in ("row", "to", "count")]
    premise = negate(any_of(*(beyond(table, field, terms[field]) for field in numbers)))
    cards, count = these(rules), terms.get("count", number(0))
    if "cards" in fields:
        cards = unknown("action.set", len(rules.cards))
        fields["cards"] = sequences.ascending(cards)
    elif "card" in fields:
        cards = lowest(unknown("action.set", len(rules.cards)))
        fields["card"], premise = Card(cards), all_of(premise, cards != 0)
    elif "count" in fields:  # the model is shown the cards too, and checks that they are the last
        cards = last(at(table.mover.rows, table.played).cards, count)
    slot = terms.get("row", terms.get("to", number(0)))
    choice = Choice(cards, number(0), slot, count, these(rules), (), ())
    if "player" not in fields:
        yield name, Actions(Record(kind, fields), premise), choice
        return
    for offset in range(seats):  # counted from the mover, so that all movers share the formulas
        seat = (mover + offset) % seats
        actions = Actions(Record(kind, fields | {"player": seat}), premise)
        yield f"{name} on seat {seat}", actions, attrs.evolve(choice, seat=number(offset))


def limits_hold(table: Table) -> Truth:
    """The model forbids each action beyond `limits`, and the slot played to is within them."""
    choice = any_choice(table.rules, len(table.players))
    terms = {"row": choice.slot, "to": choice.slot, "player": choice.seat, "count": choice.count}
    facts = [negate(all_of(table.phase == SHIFTING, beyond(table, "row", table.played)))]
    for name, step in ACTIONS.items():
        fields = terms.keys() & attrs.fields_dict(getattr(tx, name))
        is_beyond = any_of(*(beyond(table, field, terms[field]) for field in fields))
        facts.append(negate(all_of(is_beyond, step(table, choice)[0])))
    return all_of(*facts)


def unlimited(name: str, rules: tx.Rules) -> Actions:
    """All actions of a class, but for plays with odd cards."""
    kind, fields, premises = getattr(tx, name), dict[str, Value](), []
    for field in attrs.fields_dict(kind):
        if field == "cards":
            fields[field] = sequences.ascending(unknown("action.set", len(rules.cards)))
        else:
            fields[field], premise = integers.any_int(f"any.{field}", -LARGEST, LARGEST)
            premises.append(premise)
    return Actions(Record(kind, fields), all_of(*premises))


def beyond_limits(every: Actions, table: Table) -> Iterator[tuple[str, Actions]]:
    """The actions that the model lacks, by what is odd about them."""
    if "cards" in every.action.fields:
        yield "odd cards", with_odd_cards(every)
    for field in [name for name in every.action.fields if name != "cards"]:
        for side, odd, premise in outside(f"odd.{field}", *limits(table, field)):
            action = Record(every.action.kind, every.action.fields | {field: odd})
            yield f"a {side} {field}", Actions(action, all_of(every.premise, premise))


def outside(name: str, low: int, high: int) -> Iterator[tuple[str, Value, Truth]]:
    """Any integer below the range, and any above it."""
    yield "lower", *integers.any_int(name, -LARGEST, low - 1)
    yield "higher", *integers.any_int(name, high + 1, LARGEST)


def with_odd_cards(plays: Actions) -> Actions:
    """The same plays with a card repeated, or with an integer that is no card."""
    (length, short), (distinct, few) = (
        integers.any_int(f"any.{name}", 1, sys.maxsize) for name in ("length", "distinct")
    )
    real = plays.action.fields["cards"]
    strays = integers.compare(operator.gt, distinct, sequences.length(real))
    counted = integers.is_between(sequences.length(real), distinct, length)
    is_odd = all_of(short, few, counted, any_of(strays, distinct.term < length.term))
    fields = plays.action.fields | {"cards": Integers(real, strays, length, distinct)}
    return Actions(Record(tx.Play, fields), all_of(plays.premise, is_odd))


def concrete(value: Value, solution: Solution) -> Any:
    """The real value that a symbolic one is in a solution."""

    def of(part: Value) -> Any:
        return concrete(part, solution)

    match value:
        case Term():
            return cards_in(solution(value)) if value.width else solution(value)
        case Int():
            sign = 2 ** (value.term.width - 1)
            return (solution(value.term) ^ sign) - sign
        case Card():
            return of(value.bit)[0]
        case Cards():
            top = [card for each in value.top for card in of(each)]
            rest = [card for card in of(value.members) if card not in top]
            pair = [card for each in sequences.watched(value.members.width) for card in of(each)]
            if len(pair) == 2 and set(pair) <= set(rest) and of(value.order) != (pair[0] < pair[1]):
                rest.reverse()
            return (*top, *rest)
        case Integers():
            cards = of(value.cards)
            cards += tuple(range(-1, len(cards) - of(value.distinct) - 1, -1))
            return cards + cards[:1] * (of(value.length) - len(cards))
        case Record():
            return value.kind(**{name: of(field) for name, field in value.fields.items()})
        case Union():
            return next(of(option) for guard, option in value.options if of(guard))
        case tuple():
            return tuple(map(of, value))
    return value


def is_small(value: Value, most: int) -> Truth:
    """That a value's integers, and the length of its odd cards, are no further from 0."""
    match value:
        case Int() if value.low <= most and -most <= value.high:
            return integers.is_between(-most, value, most)
        case Integers():
            return is_small(value.length, most)
    return all_of(*(is_small(part, most) for part in parts_of(value)))
