"""What a seat is shown: ``view``, ``redact`` and ``legal_actions``."""

import functools
from collections.abc import Iterator

import attrs

import threex8 as tx
from threex8.verify._comparison import Comparison
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.confirming import Confirmation
from threex8.verify._engine.inputs import Actions
from threex8.verify._engine.scenes import Scene, obstacles_of
from threex8.verify._interface import ACTIONS, EVENTS
from threex8.verify._model import steps
from threex8.verify._model.cards import Number, number
from threex8.verify._model.rules import TABLE_SIZES
from threex8.verify._model.table import Choice
from threex8.verify._symbolic import elements, integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.machine import Evaluation
from threex8.verify._symbolic.values import AnyInt, Cards, Entry, Record, Value, options, type_of
from threex8.verify._terms import Truth, all_of, any_of, equals, negate, substitute
from threex8.verify._texts import viewer


def of_view(scene: Scene) -> Iterator[Obligation]:
    """Each seat and a spectator get the model's view."""
    for seat, expected in scene.views.items():
        seen = scene.m.run(tx.view, scene.state, inputs.argument("seat", seat))
        yield scene.obligation(
            "view_hides",
            f"seen by {viewer(seat)}",
            scene.is_same(True, seen.value, expected),
            obstacles=obstacles_of(seen),
            confirm=Confirmation(Comparison.check_views, (scene.state,)),
        )


def of_redact(scene: Scene) -> Iterator[Obligation]:
    """Of all events only `CardDrawn` holds a card that nobody else sees.

    `redact` does not know how many play, so it is tried for every seat that any game has.
    """
    for name in EVENTS:
        event, premise = inputs.any_event(name, scene.rules.deck_size)
        for seat in *range(max(TABLE_SIZES)), None:
            expected = event
            if name == "CardDrawn":
                is_own = op.equal(scene.m, event.fields["player"], seat)
                card = scene.m.merge(is_own, event.fields["card"], None)
                expected = Record(event.kind, event.fields | {"card": card})
            redacted = scene.m.run(tx.redact, event, inputs.argument("seat", seat))
            yield scene.obligation(
                "redact_hides",
                f"{name} seen by {viewer(seat)}",
                scene.is_same(True, redacted.value, expected),
                obstacles=obstacles_of(redacted),
                given=premise,
                confirm=Confirmation(Comparison.check_redact, (event, seat)),
            )


def of_legal_actions(scene: Scene) -> Iterator[Obligation]:
    """The state and the mover's view list the legal actions, and every other view lists none."""
    of_state = scene.m.run(tx.legal_actions, scene.state)
    yield from _of_list(scene, "lists", of_state)
    for seat, view in scene.views.items():
        of_view = scene.m.run(tx.legal_actions, view)
        if seat == scene.mover and not scene.m.are_alike(of_view.value, of_state.value):
            yield from _of_list(scene, "view_lists", of_view)
            continue
        yield scene.obligation(
            "view_lists",
            f"seen by {viewer(seat)}",
            seat == scene.mover or _lists_nothing(scene, of_view.value),
            obstacles=obstacles_of(of_view),
            confirm=Confirmation(Comparison.check_listing, (scene.state,)),
        )


def _lists_nothing(scene: Scene, listed: Value) -> Truth:
    """That a result is the empty tuple."""

    def is_empty(option: Value) -> Truth:
        if type_of(option) is not tuple:
            return False
        entries = elements.entries(scene.m, option).entries
        return negate(any_of(*(entry.guard for entry in entries)))

    return all_of(*scene.holds(True, lambda: scene.m.each(listed, is_empty)))


def _of_list(scene: Scene, claim: str, outcome: Evaluation) -> Iterator[Obligation]:
    """The list has each action that the model allows once, and nothing else.

    The list is a few entries. A generic one stands for many actions, such as every choice from the
    hand's cards of one colour on one slot. The argument has two parts:

    - Each entry is an action that the model can express.
    - Each such action is listed once if it is legal, and never if it is not.
    """
    m = scene.m
    listed: list[Entry] = []

    def is_tuple() -> Truth:
        listed.extend(elements.entries(m, outcome.value).entries)
        return m.each(outcome.value, lambda option: type_of(option) is tuple)

    well_formed = list(scene.holds(outcome.returns is not False, is_tuple))
    for entry in listed:
        is_expressible = functools.partial(_is_expressible, scene, entry.value)
        well_formed += scene.holds(entry.guard, is_expressible)
    confirm = Confirmation(Comparison.check_listing, (scene.state,))
    ask = functools.partial(scene.obligation, claim, confirm=confirm)
    yield ask("any action", all_of(*well_formed), obstacles=obstacles_of(outcome))

    for name, step in steps.ACTIONS.items():
        for actions, choice in _cases(scene, name):
            legal, _ = step(scene.table, choice)
            goal = _listed_once(scene, listed, actions.action, choice, legal)
            yield ask(actions.title, goal, given=actions.premise, needed=scene.needed_for(name))


def _cases(scene: Scene, name: str) -> Iterator[tuple[Actions, Choice]]:
    """The actions that the model has. A solver decides plays much faster one slot at a time."""
    for actions, choice in inputs.expressible(name, scene.table, scene.mover):
        if name != "Play":
            yield actions, choice
            continue
        for slot in range(scene.rules.row_slots):
            play = Record(tx.Play, actions.action.fields | {"row": slot})
            yield (
                Actions(f"Play to slot {slot}", play, True),
                attrs.evolve(choice, slot=number(slot)),
            )


def _is_expressible(scene: Scene, value: Value) -> Truth:
    """Whether a value is one of the actions that `inputs.expressible` gives."""
    m = scene.m

    def fits(name: str, field: Value) -> Truth:
        if name == "cards":
            return type_of(field) is tuple and elements.as_cards(m, field, "a play").ascending
        if not isinstance(field, AnyInt) or type_of(field) is not int:
            return False
        low, high = inputs.limits(scene.table, name)
        return integers.is_between(low, field, high)

    def is_one(action: Value) -> Truth:
        if not isinstance(action, Record) or all(
            action.kind is not getattr(tx, n) for n in ACTIONS
        ):
            return False
        fields = action.fields.items()
        return all_of(*(m.each(field, functools.partial(fits, name)) for name, field in fields))

    return m.each(value, is_one)


def _listed_once(
    scene: Scene, listed: list[Entry], action: Record, choice: Choice, legal: Truth
) -> Truth:
    """That exactly one element of the list is this action if it is legal, and none if it is not.

    A generic entry can be this action for only one choice of its variables, which is proved too.
    So each entry is counted at that choice.
    """
    goals = []
    once: Truth = False
    twice: Truth = False
    for entry in listed:
        if all(type_of(option) is not action.kind for _, option in options(entry.value)):
            continue
        differs, is_exact = scene.holds(
            entry.guard, functools.partial(_differs, scene, entry, action)
        )
        count = _count(entry.value, choice)
        chosen = {v.term: count if v.role == "integer" else choice.cards for v in entry.variables}
        is_that_choice = all_of(*(equals(*pair) for pair in chosen.items()))
        goals += [is_exact, any_of(differs, is_that_choice)]
        is_it = negate(substitute(differs, chosen))
        twice = any_of(twice, all_of(once, is_it))
        once = any_of(once, is_it)
    return all_of(*goals, equals(once, legal), negate(twice))


def _differs(scene: Scene, entry: Entry, action: Record) -> Truth:
    """Whether an entry's value is another action."""
    return negate(op.equal(scene.m, entry.value, action))


def _count(listed: Value, choice: Choice) -> Number:
    """A shift's count, or how many of a play's cards the entry can have."""
    cards = listed.fields.get("cards") if isinstance(listed, Record) else None
    if not isinstance(cards, Cards):
        return choice.count
    return sequences.length(sequences.ascending(choice.cards & cards.possible, cards.possible)).term
