"""Evaluating a call on any state, and the questions that this leaves for the solver."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import attrs
import z3

import threex8 as tx
from threex8.verify._engine import premises, states
from threex8.verify._model.cards import Truth, these
from threex8.verify._model.table import any_table
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.logic import negate
from threex8.verify._symbolic.machine import Obstacle, PathEnded
from threex8.verify._symbolic.values import Value

STATEMENTS = {
    "accepts": "apply accepts exactly what the model allows",
    "refuses": "apply refuses other seats, and what the model lacks",
    "no_other_error": "apply raises only IllegalActionError",
    "loops_end": "apply comes to an end",
    "next_state": "apply reaches the model's next state",
    "stays_sorted": "Hands and rows stay sorted",
    "reshuffles": "A reshuffle is exactly what chance returns",
    "lists": "legal_actions has each legal action once",
    "view_hides": "view depends on no hidden card and no seed",
    "redact_hides": "redact hides what another seat draws",
    "premises": "The invariants give the premises of these",
}


class Scene:
    """Any state with the invariants that has this many players, and this seat to move."""

    def __init__(self, rules: tx.Rules, players: int, mover: int) -> None:
        self.rules, self.players, self.mover = rules, players, mover
        self.table = attrs.evolve(any_table(rules, players), reshuffled=these(rules))
        self.extras, self.given = states.any_extras(self.table)
        self.state = states.state_of(self.table, mover, self.extras)
        self.nearby = premises.nearby(self.table)
        self.everywhere = z3.And(self.nearby, premises.opposite(self.table))

    def evaluator(self) -> Evaluator:
        return Evaluator(len(self.rules.cards), unwinding=self.rules.display_size)


@attrs.frozen(eq=False, kw_only=True)
class Question:
    """The invariants and ``given`` must imply each goal, and that no obstacle is met.

    Attributes:
        needed: What should be enough of the invariants.
        assumed: The invariants of a second state, if there is one.
        inputs: What ``confirm`` takes after the oracle.
        confirm: Runs the real engine on the inputs of a solution, and raises if it is at fault.
        about: Decides what the solver is asked first. Moves do not depend on colours and numbers.
    """

    claim: str
    step: str
    scene: Scene
    given: Truth
    needed: Truth
    assumed: Truth = True
    goals: tuple[Truth, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    inputs: tuple[Value, ...] = ()
    confirm: Callable[..., object] = lambda oracle: None
    about: Literal["checks", "moves", "lists"] = "checks"

    @property
    def case(self) -> str:
        return ", ".join(filter(None, [self.step, f"seat {self.scene.mover} to move"]))

    @property
    def name(self) -> str:
        return f"{self.claim} {self.case}"

    @property
    def parts(self) -> list[Truth]:
        parts = [*self.goals, *(negate(obstacle.condition) for obstacle in self.obstacles)]
        return [part for part in parts if part is not True]


def run(m: Evaluator, function: Any, *values: Value, **named: Value) -> tuple[Truth, Value]:
    """When a call returns, and what."""
    m.path = True
    try:
        result = m.call(function, *values, **named)
    except PathEnded:
        return False, None
    return m.path, result


def when(m: Evaluator, condition: Truth, goal: Callable[[], Truth]) -> Truth:
    """A goal about a result, which need only hold under a condition."""
    m.path = True
    try:
        return m.branch(condition, goal, lambda: True)
    except PathEnded:
        return False


def taken(m: Evaluator, *, but: type | None = None) -> tuple[Obstacle, ...]:
    """The obstacles since the last time. Each exception is one, but for those of one class."""
    errors: Iterable[Obstacle] = (error for kind, error in m.raised if kind is not but)
    found, m.obstacles, m.raised = (*m.obstacles, *errors), [], []
    return found
