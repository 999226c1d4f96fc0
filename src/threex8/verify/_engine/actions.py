"""Every action that can be constructed, as the engine and as the model see it."""

import operator
import sys
from collections.abc import Iterator

import attrs
import z3

import threex8 as tx
from threex8.verify._engine.states import LARGEST, as_int
from threex8.verify._model.cards import NUMBER_BITS, Truth, last, lowest, number, these
from threex8.verify._model.table import Choice, Table, at
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.logic import all_of, choose
from threex8.verify._symbolic.values import Card, Integers, Record, Value


@attrs.frozen(eq=False)
class Actions:
    """Any action of one class that meets a premise."""

    action: Record
    premise: Truth


def limits(rules: tx.Rules, field: str) -> tuple[int, int]:
    """The values of an integer field that the model can express."""
    half = 2 ** (NUMBER_BITS - 1)
    return (0, len(rules.cards) - 1) if field == "card" else (-half, half - 1)


def expressible(name: str, table: Table, mover: int) -> tuple[Actions, Choice]:
    """The actions of a class that the model has, and the model's choice for each.

    Their cards exist and differ, and their other fields are within `limits`.
    """
    rules, seats, kind = table.rules, len(table.players), getattr(tx, name)
    terms = {field: z3.BitVec(f"action.{field}", NUMBER_BITS) for field in attrs.fields_dict(kind)}
    fields: dict[str, Value] = {field: as_int(term) for field, term in terms.items()}
    cards, count, premise = these(rules), terms.get("count", number(0)), True
    if "cards" in fields:
        cards = z3.BitVec("action.set", len(rules.cards))
        fields["cards"] = sequences.ascending(cards)
    elif "card" in fields:
        cards = lowest(z3.BitVec("action.set", len(rules.cards)))
        fields["card"], premise = Card(cards), cards != 0
    elif "count" in fields:  # the model is shown the cards too, and checks that they are the last
        cards = last(at(table.mover.rows, table.played).cards, count)
    seat = number(-1)
    for other in range(seats) if "player" in fields else ():
        seat = choose(terms["player"] == other, number((other - mover) % seats), seat)
    slot = terms.get("row", terms.get("to", number(0)))
    choice = Choice(
        cards, seat, slot, count, these(rules), (these(rules),) * rules.display_size, ()
    )
    return Actions(Record(kind, fields), premise), choice


def unlimited(name: str, rules: tx.Rules) -> Actions:
    """All actions of a class, but for plays with odd cards."""
    kind, fields, premises = getattr(tx, name), dict[str, Value](), []
    for field in attrs.fields_dict(kind):
        if field == "cards":
            fields[field] = sequences.ascending(z3.BitVec("action.set", len(rules.cards)))
        else:
            fields[field], premise = integers.unknown(f"any.{field}", -LARGEST, LARGEST)
            premises.append(premise)
    return Actions(Record(kind, fields), all_of(*premises))


def beyond_limits(every: Actions, rules: tx.Rules) -> Iterator[tuple[str, Actions]]:
    """Those actions that have an integer field beyond `limits`, by what is odd about them."""
    for field in [name for name in every.action.fields if name != "cards"]:
        for side, odd, premise in outside(f"odd.{field}", *limits(rules, field)):
            action = Record(every.action.kind, every.action.fields | {field: odd})
            yield f"a {side} {field}", Actions(action, all_of(every.premise, premise))


def outside(name: str, low: int, high: int) -> Iterator[tuple[str, Value, Truth]]:
    """Any integer below the range, and any above it."""
    yield "lower", *integers.unknown(name, -LARGEST, low - 1)
    yield "higher", *integers.unknown(name, high + 1, LARGEST)


def with_odd_cards(plays: Actions) -> Actions:
    """The same plays with a card repeated, or with an integer that is no card."""
    (length, short), (distinct, few) = (
        integers.unknown(f"any.{name}", 1, sys.maxsize) for name in ("length", "distinct")
    )
    real = plays.action.fields["cards"]
    strays = integers.compare(operator.gt, distinct, sequences.length(real))
    counted = integers.is_between(sequences.length(real), distinct, length)
    is_odd = z3.And(short, few, counted, z3.Or(strays, distinct.term < length.term))
    fields = plays.action.fields | {"cards": Integers(real, strays, length, distinct)}
    return Actions(Record(tx.Play, fields), all_of(plays.premise, is_odd))
