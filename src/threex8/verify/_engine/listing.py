"""``legal_actions`` has each action that the model allows once, and nothing else.

Its result is a few entries, of which a generic one stands for many actions, such as every choice
from the hand's cards of one colour on one slot. Each entry must be an action that the model can
express. For any such action, an entry can be that action for only one value of its variables, which
the action determines. So the entries can be counted at that value.
"""

import functools
from collections.abc import Iterator
from typing import get_args

import attrs
import z3

import threex8 as tx
from threex8.verify._engine.actions import Actions, expressible, limits
from threex8.verify._engine.questions import Question, Scene, run, taken, when
from threex8.verify._model import steps
from threex8.verify._model.cards import Truth, number, of_colours, within
from threex8.verify._model.table import Choice
from threex8.verify._oracle import Oracle
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.logic import all_of, any_of, equals, formula, negate
from threex8.verify._symbolic.values import Cards, Entry, Record, Value, fields_of, type_of

_Case = tuple[str, Actions, Choice]


def questions(scene: Scene) -> Iterator[Question]:
    m = scene.evaluator()
    returns, result = run(m, tx.legal_actions, scene.state)
    listed: list[Entry] = []

    def is_tuple() -> Truth:
        listed.extend(op.entries(m, result).entries)
        return m.each(result, lambda option: type_of(option) is tuple)

    formed = [when(m, returns is not False, is_tuple)]
    formed += [
        when(m, e.guard, functools.partial(_is_expressible, m, scene.rules, e.value))
        for e in listed
    ]
    ask = functools.partial(
        Question, claim="lists", scene=scene, inputs=(scene.state,), confirm=Oracle.check_listing
    )
    yield ask(
        step="any action",
        about="lists",
        given=scene.given,
        needed=scene.nearby,
        goals=tuple(formed),
        obstacles=taken(m),
    )
    for name, step in steps.ACTIONS.items():
        tried, choice = expressible(name, scene.table, scene.mover)
        split = {"Play": _by_colour, "Shift": _by_target}.get(name)
        for title, actions, chosen in (
            split(scene.rules, tried, choice) if split else [(name, tried, choice)]
        ):
            yield ask(
                step=title,
                given=all_of(scene.given, actions.premise),
                needed=scene.everywhere if name in ("Block", "Pass") else scene.nearby,
                goals=_listed_once(m, listed, actions.action, chosen, step(scene.table, chosen)[0]),
                obstacles=taken(m),
                about="lists" if title in ("Play", "Pass") else "checks",
            )


def _by_colour(rules: tx.Rules, plays: Actions, choice: Choice) -> Iterator[_Case]:
    """The plays of some cards of one colour, for each colour, and then all other plays."""
    others = []
    for colour in range(rules.colours):
        mask = of_colours(rules, [colour])
        cards = sequences.ascending(choice.cards & mask, mask.as_long())
        action = Record(tx.Play, plays.action.fields | {"cards": cards})
        chosen = attrs.evolve(choice, cards=cards.members, count=sequences.length(cards).term)
        yield f"Play of colour {colour}", Actions(action, cards.members != 0), chosen
        others.append(z3.Or(choice.cards == 0, z3.Not(within(choice.cards, mask))))
    yield "Play", Actions(plays.action, all_of(*others)), choice


def _by_target(rules: tx.Rules, shifts: Actions, choice: Choice) -> Iterator[_Case]:
    """The shifts to each slot, and then all other shifts."""
    for slot in range(rules.row_slots):
        action = Record(tx.Shift, shifts.action.fields | {"to": slot})
        yield (
            f"Shift to slot {slot}",
            Actions(action, True),
            attrs.evolve(choice, slot=number(slot)),
        )
    yield "Shift", Actions(shifts.action, z3.UGE(choice.slot, rules.row_slots)), choice


@op.distributed
def _is_expressible(m: Evaluator, rules: tx.Rules, value: Value) -> Truth:
    @op.distributed
    def fits(m: Evaluator, name: str, field: Value) -> Truth:
        if name == "cards":
            return type_of(field) is tuple and op.as_cards(m, field).ascending
        low, high = limits(rules, name)
        return type_of(field) is int and integers.is_between(low, field, high)

    fields = (fields_of(value) or {}).items()
    return type_of(value) in get_args(tx.Action) and all_of(*(fits(m, *field) for field in fields))


def _listed_once(
    m: Evaluator, listed: list[Entry], action: Record, choice: Choice, legal: Truth
) -> tuple[Truth, ...]:
    determined, once, twice = [], False, False
    for entry in [each for each in listed if not _share_no_card(each.value, action)]:
        differs = when(m, entry.guard, lambda: negate(op.equal(m, entry.value, action)))  # noqa: B023
        if differs is not True:
            values = [
                (v.term, choice.count if v.role == "integer" else choice.cards)
                for v in entry.variables
            ]
            determined.append(any_of(differs, all_of(*(equals(*pair) for pair in values))))
            is_it = negate(z3.substitute(formula(differs), *values))
            once, twice = any_of(once, is_it), any_of(twice, all_of(once, is_it))
    return *determined, equals(once, legal), negate(twice)


def _share_no_card(entry: Value, action: Record) -> bool:
    """Whether they are plays of different colours. The action has a card, so they then differ."""
    ours, theirs = (fields_of(entry) or {}).get("cards"), action.fields.get("cards")
    if not isinstance(ours, Cards) or not isinstance(theirs, Cards):
        return False
    return bool(ours.possible) and not ours.possible & theirs.possible
