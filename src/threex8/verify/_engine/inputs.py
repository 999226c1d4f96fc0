"""The symbolic states, actions and events that the engine is run on."""

import itertools
import operator
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

import threex8 as tx
from threex8.verify._interface import ACTIONS, EVENTS, PHASES
from threex8.verify._model import steps
from threex8.verify._model.cards import (
    LARGEST_NUMBER,
    NUMBER_BITS,
    Number,
    last,
    lowest,
    number,
    these,
    within,
)
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.rules import SEEDS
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
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.integers import LARGEST
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Int,
    IntegerLike,
    Integers,
    Record,
    Union,
    Value,
)
from threex8.verify._terms import Truth, all_of, any_of, choose, negate, unknown

# States


class Extras(NamedTuple):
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

    def in_any_order(name: str) -> Cards:
        return sequences.pile(getattr(table, name), (), unknown(f"{name}.order"))

    turn, turn_fits = integers.any_int("turn", 0, LARGEST)
    ply, ply_fits = integers.any_int("ply", 0, LARGEST)
    seed, seed_fits = any_seed()
    shuffles, shuffles_fit = integers.any_int("shuffles", 0, LARGEST)
    extras = Extras(
        draw_pile=any_pile(table.draw_pile, "draw_pile", table.rules.display_size + 1),
        display=in_any_order("display"),
        discard=in_any_order("discard"),
        removed=in_any_order("removed"),
        turn=turn,
        ply=ply,
        seed=seed,
        shuffles=shuffles,
    )
    x, y = sequences.watched(table.rules.deck_size)
    counters_fit = turn_fits, ply_fits, seed_fits, shuffles_fit
    return extras, all_of(*counters_fit, has_its_top(extras.draw_pile), x != 0, y != 0, x != y)


def any_seed() -> tuple[Int, Truth]:
    """Any valid seed, and the premise for its bounds."""
    return integers.any_int("seed", 0, SEEDS.stop - 1)


def any_pile(members: Bits, name: str, top_cards: int) -> Cards:
    """These cards in any order, with so many of the top ones named."""
    top = tuple(lowest(unknown(f"{name}.{place}", members.width)) for place in range(top_cards))
    return sequences.pile(members, top, unknown(f"{name}.order"))


def has_its_top(pile: Cards) -> Truth:
    """That a pile's named top cards are different members of it, for as long as it lasts."""
    facts = []
    rest = pile.members
    for card in pile.top:
        facts.append(choose(rest == 0, card == 0, all_of(card != 0, within(card, rest))))
        rest &= ~card
    return all_of(*facts)


def coming(pile: Cards, reshuffled: Cards) -> list[Bits]:
    """The cards that come off the draw pile, and then off the new one that a reshuffle makes."""
    cards = []
    waiting = list(reshuffled.top)
    for card in pile.top:
        has_run_out = card == 0
        cards.append(choose(has_run_out, waiting[0], card))
        waiting = [choose(has_run_out, later, own) for own, later in itertools.pairwise(waiting)]
    return cards


def in_order(members: Bits, *sources: Cards) -> Cards:
    """Some cards, in the order of where they come from, one source after the other."""
    return sequences.pile(members, (), sequences.joined(*sources).order)


def state_of(rules: Value, table: Table, mover: int, extras: Extras) -> Record:
    """A table as a state. The model counts seats from the mover, and the engine from seat 0."""
    seats = len(table.players)
    players = tuple(_player(table.players[(seat - mover) % seats]) for seat in range(seats))
    fields = {"rules": rules, "players": players, "current": mover, "phase": _phase(table, mover)}
    return Record(tx.State, extras._asdict() | fields)


def _phase(table: Table, mover: int) -> Union:
    """A table's phase. When a turn has ended, the next player chooses."""
    played = Int(table.played, *limits(table, "row"))
    owed = as_int(table.owed)
    phases = (
        (any_of(table.phase == CHOOSING, table.phase == TURN_ENDED), Record(tx.Choosing, {})),
        (table.phase == SHIFTING, Record(tx.Shifting, {"row": played, "owed": owed})),
        (table.phase == DRAWING, Record(tx.Drawing, {"owed": owed})),
        (table.phase == OVER, Record(tx.Over, {"winner": mover})),
    )
    return Union(phases)


def _player(player: Player) -> Record:
    """A player of the model, as the engine's."""
    hand = sequences.ascending(player.hand)
    known = sequences.ascending(player.known)
    return Record(tx.Player, {"hand": hand, "rows": tuple(map(_row, player.rows)), "known": known})


def _row(row: Row) -> Record:
    """A row of the model, as the engine's."""
    cards = sequences.ascending(row.cards)
    blocker = optional_card(row.blocker)
    return Record(tx.Row, {"cards": cards, "blocker": blocker, "completed": row.completed})


def optional_card(card: Bits) -> Union:
    """The card of a set that has at most one, or None."""
    return Union(((card == 0, None), (card != 0, Card(card))))


def as_int(value: Number) -> Int:
    """A number of the model, as an integer."""
    return Int(value, -LARGEST_NUMBER - 1, LARGEST_NUMBER)


# Actions


class Actions(NamedTuple):
    """Any action of one class that meets a premise. The title names them in a report."""

    title: str
    action: Record
    premise: Truth


def limits(table: Table, field: str) -> tuple[int, int]:
    """The lowest and the highest value of an integer field with which an action can be legal."""
    if field == "count":
        return 1, LARGEST_NUMBER
    sizes = {"card": table.rules.deck_size, "player": len(table.players)}
    return 0, sizes.get(field, table.rules.row_slots) - 1


def _is_beyond(table: Table, field: str, term: Number) -> Truth:
    """Whether a field's value is beyond its `limits`."""
    low, high = limits(table, field)
    return any_of(term < low, term > high)


def limits_hold(table: Table) -> Truth:
    """The model forbids each action beyond `limits`, and the slot played to is within them."""
    choice = any_choice(table.rules, len(table.players))
    terms = {"row": choice.slot, "to": choice.slot, "player": choice.seat, "count": choice.count}
    facts = [negate(all_of(table.phase == SHIFTING, _is_beyond(table, "row", table.played)))]
    for name, step in steps.ACTIONS.items():
        fields = [field for field in ACTIONS[name] if field in terms]
        is_beyond = any_of(*(_is_beyond(table, field, terms[field]) for field in fields))
        legal, _ = step(table, choice)
        facts.append(negate(all_of(is_beyond, legal)))
    return all_of(*facts)


def expressible(name: str, table: Table, mover: int) -> Iterator[tuple[Actions, Choice]]:
    """The actions of a class that the model has, in a few cases, with the model's choice for each.

    Their cards exist and differ, and their other fields are within `limits`.
    """
    rules = table.rules
    numbers = [field for field in ACTIONS[name] if field in ("row", "to", "count")]
    terms = {field: unknown(f"action.{field}", NUMBER_BITS) for field in numbers}
    fields: dict[str, Value] = {f: Int(term, *limits(table, f)) for f, term in terms.items()}
    premise = negate(any_of(*(_is_beyond(table, field, terms[field]) for field in numbers)))

    cards = these(rules)
    count = terms.get("count", number(0))
    if "cards" in ACTIONS[name]:
        cards = unknown("action.set", rules.deck_size)
        fields["cards"] = sequences.ascending(cards)
    elif "card" in ACTIONS[name]:
        cards = lowest(unknown("action.set", rules.deck_size))
        fields["card"] = Card(cards)
        premise = all_of(premise, cards != 0)
    elif "count" in ACTIONS[name]:
        # The model is shown the cards, and checks that they are the last.
        cards = last(at(table.mover.rows, table.played).cards, count)
    slot = terms.get("row", terms.get("to", number(0)))
    choice = Choice(cards, number(0), slot, count, drawn=these(rules), refills=(), dealt=())

    kind = getattr(tx, name)
    if "player" not in ACTIONS[name]:
        yield Actions(name, Record(kind, fields), premise), choice
        return
    for offset in range(len(table.players)):  # from the mover, so that all movers share formulas
        seat = (mover + offset) % len(table.players)
        actions = Actions(
            f"{name} on seat {seat}", Record(kind, fields | {"player": seat}), premise
        )
        yield actions, attrs.evolve(choice, seat=number(offset))


def every_action(name: str, width: int) -> list[Actions]:
    """All actions of a class that can be constructed. Plays take a second case, for odd cards."""
    fields: dict[str, Value] = {}
    premises = []
    for field in ACTIONS[name]:
        if field == "cards":
            fields[field] = sequences.ascending(unknown("action.set", width))
        else:
            fields[field], premise = integers.any_int(f"any.{field}", -LARGEST, LARGEST)
            premises.append(premise)
    usual = Actions(name, Record(getattr(tx, name), fields), all_of(*premises))
    cards = fields.get("cards")
    return [usual, _with_odd_cards(usual, cards)] if isinstance(cards, Cards) else [usual]


def _with_odd_cards(plays: Actions, cards: Cards) -> Actions:
    """The same plays with a card repeated, or with an integer that is no card."""
    length, length_fits = integers.any_int("any.length", 1, sys.maxsize)
    distinct, distinct_fits = integers.any_int("any.distinct", 1, sys.maxsize)
    has_strays = integers.compare(operator.gt, distinct, sequences.length(cards))
    has_repeats = distinct.term < length.term
    are_consistent = integers.is_between(sequences.length(cards), distinct, length)
    is_odd = all_of(length_fits, distinct_fits, are_consistent, any_of(has_strays, has_repeats))
    fields = plays.action.fields | {"cards": Integers(cards, has_strays, length, distinct)}
    title = f"{plays.title} with odd cards"
    return Actions(title, Record(plays.action.kind, fields), all_of(plays.premise, is_odd))


def inexpressible(name: str, table: Table) -> Iterator[Actions]:
    """The actions of a class that `expressible` leaves out, by what is odd about them."""
    every, *odd_cards = every_action(name, table.rules.deck_size)
    yield from odd_cards
    for field in [each for each in ACTIONS[name] if each != "cards"]:
        for side, odd, premise in outside(f"odd.{field}", *limits(table, field)):
            action = Record(every.action.kind, every.action.fields | {field: odd})
            yield Actions(f"{name} with a {side} {field}", action, all_of(every.premise, premise))


# Other arguments


def outside(name: str, low: int, high: int) -> Iterator[tuple[str, Int, Truth]]:
    """Any integer below a range, and any above it. Each comes with its side and its premise."""
    yield "lower", *integers.any_int(name, -LARGEST, low - 1)
    yield "higher", *integers.any_int(name, high + 1, LARGEST)


def one_of(name: str, values: Sequence[Value]) -> Union:
    """Any of these values."""
    options: list[tuple[Truth, Value]] = []
    is_open: Truth = True
    for place, value in enumerate(values[:-1]):
        is_chosen = unknown(f"{name}.is_{place}")
        options.append((all_of(is_open, is_chosen), value))
        is_open = all_of(is_open, negate(is_chosen))
    return Union((*options, (is_open, values[-1])))


def forms_of(number: int | Int | None) -> list[Value]:
    """The ways to pass an integer: as an ``int``, or as an object with ``__index__``."""
    if number is None:
        return [None]
    return [number, Record(IntegerLike, {"number": number})]


def argument(name: str, number: int | Int | None) -> Union:
    """An integer argument, in any of its forms."""
    return one_of(f"{name}.form", forms_of(number))


def any_event(name: str, width: int) -> tuple[Record, Truth]:
    """Any event of a class, and the premise for its integers. Its cards differ and exist."""
    premises = []

    def any_int(field: str) -> Int:
        value, premise = integers.any_int(f"event.{field}", -LARGEST, LARGEST)
        premises.append(premise)
        return value

    def any_value(field: str) -> Value:
        if field == "cards":
            return sequences.pile(unknown("event.cards", width), (), unknown("event.order"))
        if field == "blocker" or (name, field) == ("CardDrawn", "card"):
            return one_of(f"event.{field}", [None, any_int(field)])
        if field == "phase":
            phases = [
                Record(getattr(tx, phase), {each: any_int(f"phase.{each}") for each in fields})
                for phase, fields in PHASES.items()
            ]
            return one_of("event.phase", phases)
        return any_int(field)

    event = Record(getattr(tx, name), {field: any_value(field) for field in EVENTS[name]})
    return event, all_of(*premises)
