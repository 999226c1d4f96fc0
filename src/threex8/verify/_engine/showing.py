"""What a seat is shown: ``view``, ``redact`` and ``legal_actions``."""

import functools
from collections.abc import Iterator
from typing import Any, get_args

import attrs

import threex8 as tx
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.inputs import Actions
from threex8.verify._engine.scenes import Scene, obstacles_of
from threex8.verify._model import steps
from threex8.verify._model.cards import Number, lowest, number
from threex8.verify._model.table import Choice, Table
from threex8.verify._oracle import DisagreementError, Oracle, viewer
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.machine import Evaluation
from threex8.verify._symbolic.values import Cards, Entry, Record, Value, fields_of, options, type_of
from threex8.verify._terms import Truth, all_of, any_of, equals, negate, substitute, unknown


def of_view(scene: Scene) -> Iterator[Obligation]:
    for seat, expected in scene.views.items():
        seen = scene.m.run(tx.view, scene.state, seat)
        yield scene.obligation(
            "view_hides",
            f"seen by {viewer(seat)}",
            scene.is_same(True, seen.value, expected),
            obstacles=obstacles_of(seen),
            confirm=(Oracle.check_views, scene.state),
        )
    for side, stranger, premise in inputs.outside("seat", 0, scene.players - 1):
        seen = scene.m.run(tx.view, scene.state, stranger)
        yield scene.obligation(
            "view_hides",
            f"seen by a {side} seat",
            negate(seen.returns),
            obstacles=obstacles_of(seen, but=tx.InvalidValueError),
            given=premise,
            confirm=(Oracle.check_views, scene.state, stranger),
        )


def of_redact(scene: Scene) -> Iterator[Obligation]:
    """Of all events only `CardDrawn` holds a card that nobody else sees."""
    for kind in get_args(tx.Event):
        event, premise = _any_event(scene, kind)
        for seat in scene.views:
            expected = event
            if kind is tx.CardDrawn:
                is_own = seat is not None and event.fields["player"].term == seat
                card = scene.m.merge(is_own, event.fields["card"], None)
                expected = Record(kind, event.fields | {"card": card})
            redacted = scene.m.run(tx.redact, event, seat)
            yield scene.obligation(
                "redact_hides",
                f"{kind.__name__} seen by {viewer(seat)}",
                scene.is_same(True, redacted.value, expected),
                obstacles=obstacles_of(redacted),
                given=premise,
                confirm=(_check_redacted, event, seat, expected),
            )


def _any_event(scene: Scene, kind: type) -> tuple[Record, Truth]:
    width = len(scene.rules.cards)
    fields: dict[str, Value] = {
        "cards": sequences.pile(unknown("event.cards", width), (), unknown("event.order")),
        "blocker": inputs.optional_card(lowest(unknown("event.blocker", width))),
        "phase": scene.state.fields["phase"],
    }
    premises = []
    for name in attrs.fields_dict(kind).keys() - fields.keys():
        most = {"player": scene.players - 1, "card": width - 1}.get(name, integers.LARGEST)
        fields[name], premise = integers.any_int(f"event.{name}", 0, most)
        premises.append(premise)
    return Record(kind, {name: fields[name] for name in attrs.fields_dict(kind)}), all_of(*premises)


def _check_redacted(oracle: Oracle, event: Any, seat: int | None, expected: Any) -> None:
    try:
        found: object = tx.redact(event, seat)
    except Exception as error:
        found = error
    if found != expected:
        raise DisagreementError(None, f"Redacted for {viewer(seat)}, {event} gives {found!r}.")


def of_legal_actions(scene: Scene) -> Iterator[Obligation]:
    of_state = scene.m.run(tx.legal_actions, scene.state)
    yield from _of_list(scene, "lists", of_state)
    for seat, view in scene.views.items():
        of_view = scene.m.run(tx.legal_actions, view)
        is_alike = scene.m.are_alike(of_view.value, of_state.value)
        if seat == scene.mover and not is_alike:
            yield from _of_list(scene, "view_lists", of_view)
            continue
        yield scene.obligation(
            "view_lists",
            f"seen by {viewer(seat)}",
            seat == scene.mover or _is_empty(scene, of_view.value),
            obstacles=obstacles_of(of_view),
            confirm=(Oracle.check_listing, scene.state),
        )


def _is_empty(scene: Scene, value: Value) -> Truth:
    def test(option: Value) -> Truth:
        return type_of(option) is tuple and negate(op.truth(scene.m, option))

    return all_of(*scene.holds(True, lambda: scene.m.each(value, test)))


def _of_list(scene: Scene, claim: str, outcome: Evaluation) -> Iterator[Obligation]:
    """The list has each action that the model allows once, and nothing else.

    It is a few entries, of which a generic one stands for many actions, such as every choice from
    the hand's cards of one colour on one slot. Each entry must be an action that the model can
    express. For any such action, an entry can be that action for only one value of its variables,
    which the action determines. So the entries can be counted at that value.
    """
    m, listed = scene.m, list[Entry]()

    def is_tuple() -> Truth:
        listed.extend(op.entries(m, outcome.value).entries)
        return m.each(outcome.value, lambda option: type_of(option) is tuple)

    formed = list(scene.holds(outcome.returns is not False, is_tuple))
    for entry in listed:
        is_expressible = functools.partial(_is_expressible, m, scene.table, entry.value)
        formed += scene.holds(entry.guard, is_expressible)
    ask = functools.partial(scene.obligation, claim, confirm=(Oracle.check_listing, scene.state))
    yield ask("any action", all_of(*formed), obstacles=obstacles_of(outcome))
    for name, step in steps.ACTIONS.items():
        for title, actions, choice in _cases(scene, name):
            legal, _ = step(scene.table, choice)
            yield ask(
                title,
                _listed_once(scene, listed, actions.action, choice, legal),
                given=actions.premise,
                needed=scene.everywhere if name in ("Block", "Pass") else scene.nearby,
            )


def _cases(scene: Scene, name: str) -> Iterator[tuple[str, Actions, Choice]]:
    """Plays of any colour are taken one slot at a time, which a solver decides much faster."""
    for title, actions, choice in inputs.expressible(name, scene.table, scene.mover):
        if name != "Play":
            yield title, actions, choice
            continue
        for slot in range(scene.rules.row_slots):
            plays = Actions(Record(tx.Play, actions.action.fields | {"row": slot}), True)
            yield f"Play to slot {slot}", plays, attrs.evolve(choice, slot=number(slot))


@op.distributed
def _is_expressible(m: Evaluator, table: Table, value: Value) -> Truth:
    @op.distributed
    def fits(m: Evaluator, name: str, field: Value) -> Truth:
        if name == "cards":
            return type_of(field) is tuple and op.as_cards(m, field).ascending
        low, high = inputs.limits(table, name)
        return type_of(field) is int and integers.is_between(low, field, high)

    fields = (fields_of(value) or {}).items()
    return type_of(value) in inputs.CLASSES and all_of(*(fits(m, *field) for field in fields))


def _listed_once(
    scene: Scene, listed: list[Entry], action: Record, choice: Choice, legal: Truth
) -> Truth:
    goals, once, twice = [], False, False
    for entry in listed:
        if all(type_of(option) is not action.kind for _, option in options(entry.value)):
            continue
        equal = functools.partial(op.equal, scene.m, entry.value, action)
        differs, is_exact = scene.holds(entry.guard, lambda: negate(equal()))  # noqa: B023
        roles = {"integer": _count(entry.value, choice)}
        values = {v.term: roles.get(v.role, choice.cards) for v in entry.variables}
        is_determined = any_of(differs, all_of(*(equals(*pair) for pair in values.items())))
        goals += [is_exact, is_determined]
        is_it = negate(substitute(differs, values))
        once, twice = any_of(once, is_it), any_of(twice, all_of(once, is_it))
    return all_of(*goals, equals(once, legal), negate(twice))


def _count(listed: Value, choice: Choice) -> Number:
    """A shift's count, or how many of a play's cards the entry can have."""
    cards = (fields_of(listed) or {}).get("cards")
    if not isinstance(cards, Cards):
        return choice.count
    return sequences.length(sequences.ascending(choice.cards & cards.possible, cards.possible)).term
