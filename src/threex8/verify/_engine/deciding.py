"""Asking the solver each question about the engine, and trying its counterexamples for real."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

import attrs
import z3

import threex8 as tx
from threex8.verify._engine import applying, listing, premises, secrecy
from threex8.verify._engine.examples import concrete, is_small
from threex8.verify._engine.questions import Question, Scene
from threex8.verify._formulas import (
    with_definitions,
    with_exact_sizes,
    with_named_masks,
    with_set_facts,
    with_size_facts,
)
from threex8.verify._model.cards import Truth
from threex8.verify._model.steps import ACTIONS
from threex8.verify._oracle import DisagreementError, Oracle
from threex8.verify._projection import projected
from threex8.verify._results import Outcome, Result
from threex8.verify._solving import TIDYING_TIMEOUT, is_tidy, script, solve
from threex8.verify._symbolic.logic import all_of, formula, negate
from threex8.verify._worker import solver_threads

# For these questions, going straight to a SAT solver is faster than Z3's choice for the logic.
_TACTICS = (
    "simplify",
    "ackermannize_bv",
    "simplify",
    "bit-blast",
    "propagate-values",
    "aig",
    "sat",
)
_SOLVERS = min(4, os.cpu_count() or 1)
_SEEDS_TRIED = 500  # a fault may depend on how the real shuffle falls
_SMALL, _PRINTABLE = 20, 10_000


def questions(scene: Scene) -> Iterator[Question]:
    if scene.mover == 0:
        goals = tuple(premises.pieces(scene.everywhere))
        yield Question(claim="premises", step="", scene=scene, given=True, needed=None, goals=goals)
    yield from secrecy.questions(scene)
    for name in ACTIONS:
        yield from applying.of_action(scene, name)
    yield from listing.questions(scene)


@attrs.frozen(eq=False)
class _Asked:
    """A question whose relaxed formula is with a solver."""

    question: Question
    parts: dict[tuple[int, int], tuple[Truth, Truth]]
    denial: Truth
    text: str
    reply: Future[tuple[str, str, float]]


class Prover:
    """It asks about each part once, since most questions recur for every seat."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        # Premises and a part, by their ids. The terms are kept, so that no id is used again.
        self._proved: dict[tuple[int, int], tuple[Truth, Truth]] = {}

    def results(self, asked: Iterable[Question]) -> Generator[tuple[Question, Result], None, None]:
        """In order, up to the first that is not proved. Solvers work ahead on the next few."""
        waiting, questions = deque[_Asked](), iter(asked)
        with solver_threads(_SOLVERS) as submit:
            while True:
                busy = [each.reply for each in waiting if not each.reply.done()]
                if waiting and waiting[0].reply.done():
                    yield waiting[0].question, (result := self._result(waiting.popleft()))
                    if result.outcome is not Outcome.PROVED:
                        return
                elif len(busy) <= _SOLVERS and (question := next(questions, None)):
                    known = {key for each in waiting for key in each.parts}
                    waiting.append(self._ask(question, known, submit))
                elif waiting:
                    wait(busy, return_when=FIRST_COMPLETED)
                else:
                    return

    def _ask(self, question: Question, under_way: set[tuple[int, int]], submit: Any) -> _Asked:
        valid = premises.valid(question.scene.table) if question.needed is None else question.needed
        assumed = formula(all_of(valid, question.given))
        every = {(assumed.get_id(), p.get_id()): (assumed, p) for p in map(formula, question.parts)}
        parts = {k: v for k, v in every.items() if k not in self._proved and k not in under_way}
        denial = negate(all_of(*(part for _, part in parts.values())))
        relaxed = _relaxed(question, z3.And(assumed, denial)) if parts else formula(False)
        text = script(relaxed, question.name, "unsat")
        reply = submit(self._reply, text) if parts else submit(lambda: ("unsat", "", 0.0))
        return _Asked(question, parts, denial, text, reply)

    def _reply(self, text: str) -> tuple[str, str, float]:
        start = time.perf_counter()
        answer, solver = solve(text, self.timeout, _TACTICS)
        return (
            answer,
            f"The solver stopped: {solver.reason_unknown()}.",
            time.perf_counter() - start,
        )

    def _result(self, asked: _Asked) -> Result:
        question, text, start = asked.question, asked.text, time.perf_counter()
        answer, detail, seconds = asked.reply.result()
        outcome = Outcome.PROVED if answer == "unsat" else Outcome.UNKNOWN
        if answer == "sat":
            text, outcome, detail = self._exactly(question, asked.denial)
        if outcome is Outcome.PROVED:
            self._proved |= asked.parts
        return Result(
            claim=question.claim,
            step=question.case,
            players=question.scene.players,
            outcome=outcome,
            detail="" if outcome is Outcome.PROVED else detail,
            smtlib=text,
            seconds=seconds + time.perf_counter() - start,
        )

    def _exactly(self, question: Question, denial: Truth) -> tuple[str, Outcome, str]:
        """With every invariant and real counting, so that a solution is a state to run."""
        table = question.scene.table
        whole = z3.And(premises.valid(table), question.assumed, question.given, denial)
        exact = with_exact_sizes(with_definitions(whole))
        if question.about == "lists":
            exact = with_named_masks(exact, len(table.rules.cards))
        tidy = z3.And(exact, is_tidy(table), is_small(question.inputs, _SMALL))
        printable = z3.And(exact, is_small(_odd_tuples(question.inputs), _PRINTABLE))
        for attempt, timeout in (
            (tidy, TIDYING_TIMEOUT),
            (printable, self.timeout),
            (exact, self.timeout),
        ):
            answer, solver = solve(
                text := script(attempt, question.name, "unsat"),
                min(timeout, self.timeout),
                _TACTICS,
            )
            if answer == "sat":
                return text, *_examine(question, solver.model().translate(z3.main_ctx()))
        if answer == "unsat":
            return text, Outcome.PROVED, ""
        return text, Outcome.UNKNOWN, f"The solver stopped: {solver.reason_unknown()}."


def _relaxed(question: Question, denied: Truth) -> Truth:
    """An easier formula, which has a solution if there is a counterexample."""
    defined, width = with_definitions(denied), len(question.scene.rules.cards)
    if question.about == "moves":
        return projected(with_set_facts(defined), width)
    counted = with_size_facts(defined)
    return with_named_masks(counted, width) if question.about == "lists" else counted


def _examine(question: Question, solution: Any) -> tuple[Outcome, str]:
    """Only what the real engine does on the solution's inputs makes a failure."""
    met = [o for o in question.obstacles if concrete(o.condition, solution)]
    where = [f"{o.file}, line {o.line}: {o.what}." for o in met[:1]]
    oracle = Oracle(question.scene.rules, question.scene.players)
    try:
        if concrete(is_small(_odd_tuples(question.inputs), _PRINTABLE), solution):
            for inputs in _with_other_seeds(concrete(question.inputs, solution)):
                question.confirm(oracle, *inputs)
    except DisagreementError as error:
        return Outcome.FAILED, "\n".join([*where, str(error)])
    if where:
        return Outcome.UNKNOWN, f"The evaluator cannot follow {where[0]}"
    return (
        Outcome.UNKNOWN,
        "The solver has a counterexample, which the real engine does not confirm.",
    )


def _odd_tuples(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(each.fields["cards"] for each in inputs if getattr(each, "kind", None) is tx.Play)


def _with_other_seeds(inputs: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    yield inputs
    if len(inputs) > 1 and isinstance(inputs[0], tx.State) and isinstance(inputs[1], tx.Action):
        for seed in range(_SEEDS_TRIED):
            yield attrs.evolve(inputs[0], seed=seed), *inputs[1:]
