"""The engine's states that a table of the model stands for, before and after an action."""

import functools
import itertools

import attrs
import z3

import threex8 as tx
from threex8.verify._model.cards import NUMBER_BITS, Number, Truth, lowest, within
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    TURN_ENDED,
    Player,
    Row,
    Table,
)
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.logic import all_of, choose, equals, implies
from threex8.verify._symbolic.machine import Machine
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Int,
    Record,
    Union,
    Value,
    fields_of,
    is_concrete,
    options,
    type_of,
)

LARGEST = 2**1024 - 1  # the constructors refuse longer integers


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


def any_extras(table: Table, secret: str = "") -> tuple[Extras, Truth]:
    """Extras of which nothing is known, and the premise that they fit the table.

    Those with different ``secret`` are the same but for the draw pile's order and the seed.
    """
    pile = any_pile(table.rules, table.draw_pile, f"draw_pile{secret}")
    others = [
        sequences.pile(getattr(table, n), (), z3.Bool(f"{n}.order"))
        for n in ("display", "discard", "removed")
    ]
    limits = {"turn": LARGEST, "ply": LARGEST, f"seed{secret}": 2**128 - 1, "shuffles": LARGEST}
    counters, bounds = zip(
        *(integers.unknown(n, 0, most) for n, most in limits.items()), strict=True
    )
    x, y = sequences.watched(len(table.rules.cards))
    return Extras(pile, *others, *counters), z3.And(
        *bounds, has_its_top(pile), x != 0, y != 0, x != y
    )


def any_pile(rules: tx.Rules, members: Bits, name: str) -> Cards:
    """These cards in any order. It names as many top cards as one action can take."""
    top = tuple(
        lowest(z3.BitVec(f"{name}.{place}", members.size()))
        for place in range(rules.display_size + 1)
    )
    return sequences.pile(members, top, z3.Bool(f"{name}.order"))


def has_its_top(pile: Cards) -> Truth:
    facts, rest = [], pile.members
    for card in pile.top:
        facts.append(z3.If(rest == 0, card == 0, z3.And(card != 0, within(card, rest))))
        rest &= ~card
    return z3.And(facts)


def state_of(table: Table, mover: int, extras: Extras) -> Record:
    """The model counts seats from the mover, and the engine from seat 0."""
    seats = len(table.players)
    players = tuple(_player(table.players[(seat - mover) % seats]) for seat in range(seats))
    ended = table.phase == TURN_ENDED
    phases = (
        (z3.Or(table.phase == CHOOSING, ended), tx.Choosing()),
        (
            table.phase == SHIFTING,
            Record(tx.Shifting, {"row": as_int(table.played), "owed": as_int(table.owed)}),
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
    blocker = Union(((row.blocker == 0, None), (row.blocker != 0, Card(row.blocker))))
    cards = sequences.ascending(row.cards)
    return Record(tx.Row, {"cards": cards, "blocker": blocker, "completed": row.completed})


def as_int(number: Number) -> Int:
    return Int(number, -(2 ** (NUMBER_BITS - 1)), 2 ** (NUMBER_BITS - 1) - 1)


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


def same(m: Machine, actual: Value, expected: Value) -> Truth:
    """Whether two values are alike in every part and type. It may be proved, never assumed."""
    if actual is expected:
        return True
    if isinstance(actual, Union) and _has_same_guards(actual, expected):
        pairs = zip(actual.options, expected.options, strict=True)
        return m.cases((guard, functools.partial(same, m, a, b)) for (guard, a), (_, b) in pairs)
    if isinstance(actual, Union):
        return m.each(actual, lambda option: same(m, option, expected))
    if isinstance(expected, Union):
        return m.each(expected, functools.partial(same, m, actual))
    if type_of(actual) is not type_of(expected):
        return False
    if isinstance(actual, Cards) or isinstance(expected, Cards):
        return _same_cards(m, op.as_cards(m, actual), op.as_cards(m, expected))
    if type(actual) is type(expected) is tuple:
        return len(actual) == len(expected) and all_of(
            *map(functools.partial(same, m), actual, expected)
        )
    ours, theirs = fields_of(actual), fields_of(expected)
    if ours is not None and theirs is not None and not is_concrete((actual, expected)):
        return all_of(*(same(m, ours[name], theirs[name]) for name in theirs))
    return op.equal(m, actual, expected)


def _has_same_guards(one: Union, other: Value) -> bool:
    pairs = itertools.zip_longest(one.options, options(other), fillvalue=(False, None))
    return all(equals(ours, theirs) is True for (ours, _), (theirs, _) in pairs)


def _same_cards(m: Machine, actual: Cards, expected: Cards) -> Truth:
    members = equals(actual.members, expected.members)
    if expected.ascending is True and actual.ascending is not False:
        m.require(actual.ascending, "cards that may not ascend")
        return members
    both = all_of(
        *(expected.members & card != 0 for card in sequences.watched(expected.members.size()))
    )
    return all_of(members, implies(both, equals(actual.order, expected.order)))
