"""An argument that is out of range gets an error, and that error tells nothing of the game."""

import functools
import types
from collections.abc import Iterator
from typing import get_args

import threex8 as tx
from threex8.verify._comparison import Comparison, DisagreementError
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.confirming import Confirmation
from threex8.verify._engine.scenes import Obstacles, Scene, obstacles_of
from threex8.verify._interface import ACTIONS, EVENTS, SIGNATURES
from threex8.verify._model.rules import TABLE_SIZES
from threex8.verify._symbolic import integers
from threex8.verify._symbolic.calls import Named
from threex8.verify._symbolic.machine import Evaluation
from threex8.verify._symbolic.refusals import Refusal
from threex8.verify._symbolic.values import Record, Value, all_parts
from threex8.verify._terms import Term, Truth, all_of, negate, unknown, unknowns_in
from threex8.verify._texts import viewer

_SECRET_PARAMETERS = ("state", "event")
_TELLING = Refusal(
    "an error for a bad argument that may depend on the game",
    "Check the argument before looking at the game, and name only the argument in the message.",
)


def of_bad_arguments(scene: Scene) -> Iterator[Obligation]:
    """Each seat that a function must not answer for. `dealing` has the arguments of `new_game`.

    For `apply`, `step` and `why_illegal` of a state, every integer is a seat. `applying` has those.
    """
    width = scene.rules.deck_size
    actions = [each for name in ACTIONS for each in inputs.every_action(name, width)]
    events = [inputs.any_event(name, width) for name in EVENTS]
    usual: Named = {
        "state": scene.state,
        "action": inputs.one_of("action", [each.action for each in actions]),
        "event": inputs.one_of("event", [event for event, _ in events]),
    }
    given = all_of(*(each.premise for each in actions), *(premise for _, premise in events))

    def of_seats(
        name: str, title: str, seats: range | None, **others: Value
    ) -> Iterator[Obligation]:
        """The function takes only these seats, or any integer if they are None."""
        arguments = {key: (usual | others).get(key) for key in SIGNATURES[name].parameters}
        a_bool = arguments | {"seat": unknown("seat.bool")}
        yield from _raises(scene, tx.WrongTypeError, name, f"{title} for a bool", a_bool, given)
        if seats is not None:
            yield from out_of_range(scene, name, title, arguments, "seat", seats, given)

    for name in "apply", "step", "why_illegal":
        yield from of_seats(name, name, None)
    yield from of_seats("view", "view", range(scene.players))
    yield from of_seats("redact", "redact", range(max(TABLE_SIZES)))
    for seat, view in scene.views.items():
        own = range(0) if seat is None else range(seat, seat + 1)
        yield from of_seats("why_illegal", f"why_illegal seen by {viewer(seat)}", own, state=view)


def out_of_range(
    scene: Scene,
    name: str,
    title: str,
    arguments: Named,
    parameter: str,
    valid: range,
    given: Truth,
) -> Iterator[Obligation]:
    """With any integer outside a range for one parameter, a function raises `InvalidValueError`."""
    for side, value, premise in inputs.outside(f"bad.{parameter}", valid.start, valid.stop - 1):
        yield from _raises(
            scene,
            tx.InvalidValueError,
            name,
            f"{title} for a {side} {parameter}",
            arguments | {parameter: inputs.argument(parameter, value)},
            all_of(given, premise),
        )


def _raises(
    scene: Scene, kind: type[Exception], name: str, title: str, arguments: Named, given: Truth
) -> Iterator[Obligation]:
    """A call always raises an error of this class, which depends on no state, view or event."""
    outcome = scene.m.run(getattr(tx, name), **arguments)
    public = tuple(value for key, value in arguments.items() if key not in _SECRET_PARAMETERS)
    check = functools.partial(_check_error, kind, name, tuple(arguments))
    confirm = Confirmation(check, tuple(arguments.values()))
    ask = functools.partial(scene.obligation, "bad_arguments", given=given, confirm=confirm)
    yield ask(title, negate(outcome.returns), obstacles=obstacles_of(outcome, but=kind))
    if telling := _telling_errors(outcome, public):
        yield ask(f"the error of {title}", obstacles=telling)


def _telling_errors(outcome: Evaluation, public: Value) -> Obstacles:
    """The errors that depend on more than some public values.

    Both an error's attributes and the condition for raising it count: two errors that are raised in
    different positions tell which one it was.
    """
    allowed = _unknowns(public)
    return [
        (obstacle._replace(refusal=_TELLING), met)
        for obstacle, met in outcome.obstacles.items()
        if obstacle.error and not _unknowns((obstacle.error, met)) <= allowed
    ]


def _unknowns(value: Value) -> set[Term]:
    """The unknowns that a value depends on."""
    return set(unknowns_in(*(part for part in all_parts(value) if isinstance(part, Term))))


def _check_error(
    kind: type[Exception], name: str, keys: tuple[str, ...], comparison: Comparison, *values: object
) -> None:
    """Confirm that a call raises no error of this class, or one that tells of the game."""
    comparison.check_error(kind, name, **dict(zip(keys, values, strict=True)))


class _Stranger:
    """A class that the engine cannot know."""


def of_other_classes(scene: Scene) -> Iterator[Obligation]:
    """The model's nine classes are the only actions.

    It tries a subclass of each action, and each other class that the code mentions. To code that
    does not mention a class, and does not look at its module, that class is like `_Stranger`.
    """
    any_seat, is_integer = integers.any_int("seat", -integers.LARGEST, integers.LARGEST)
    seat = inputs.one_of("seat", [None, any_seat])
    calls = [(name, scene.state, seat) for name in ("apply", "step", "why_illegal")]
    for own, view in scene.views.items():
        calls.append(("why_illegal", view, inputs.one_of("seat", [None, own])))
    scout = scene.stage.new_evaluator()
    for name, state, asker in calls:
        scout.run(getattr(tx, name), state, Record(_Stranger, {}), seat=asker)
    constants = tuple(real for real, _ in scout.constants.values())
    actions = [getattr(tx, name) for name in ACTIONS]

    for kind in dict.fromkeys(_classes_in((_Stranger, *map(_subclass_of, actions), constants))):
        if kind in actions:
            continue
        outcomes = [
            scene.m.run(getattr(tx, name), state, Record(kind, {}), seat=asker)
            for name, state, asker in calls
        ]
        telling = [each for outcome in outcomes for each in _telling_errors(outcome, seat)]
        yield scene.obligation(
            "refuses",
            f"any {kind.__name__}",
            all_of(*(negate(outcome.returns) for outcome in outcomes)),
            obstacles=obstacles_of(*outcomes, but=tx.WrongTypeError) + telling,
            given=is_integer,
            confirm=Confirmation(_check_no_action, (scene.state, kind, seat)),
        )


@functools.cache
def _subclass_of(action: type) -> type:
    """A subclass that adds nothing."""
    return type(f"subclass of {action.__name__}", (action,), {})


def _classes_in(real: object) -> Iterator[type]:
    """The classes in a constant of the engine."""
    if isinstance(real, type):
        yield real
    elif isinstance(real, types.MappingProxyType):
        yield from _classes_in(tuple(real.items()))
    else:
        for part in real if isinstance(real, tuple | frozenset) else get_args(real):
            yield from _classes_in(part)


def _check_no_action(
    comparison: Comparison, state: tx.State, kind: type[object], seat: int | None
) -> None:
    """Confirm that an instance of a class passes for an action, or gets a telling error."""
    for name in "apply", "step", "why_illegal":
        action = kind.__new__(kind)
        try:
            getattr(tx, name)(state, action, seat=seat)
        except tx.WrongTypeError:
            comparison.check_error(tx.WrongTypeError, name, state=state, action=action, seat=seat)
            continue
        except Exception:  # it got past the check of its class
            pass
        summary = f"{name} takes {kind.__name__} for an action. The model lacks it."
        raise DisagreementError(state, summary)
