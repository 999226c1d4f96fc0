"""Asking the solver each question about the engine, and trying its counterexamples for real."""

import contextlib
import functools
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, NamedTuple

import attrs
import z3

import threex8 as tx
from threex8.verify._engine import applying, listing, premises, secrecy
from threex8.verify._engine.examples import concrete, is_small
from threex8.verify._engine.questions import Question, Scene
from threex8.verify._formulas import (
    spelled_out,
    with_definitions,
    with_named_masks,
    with_set_facts,
    with_size_facts,
)
from threex8.verify._model.cards import Truth, exact_size
from threex8.verify._model.steps import ACTIONS
from threex8.verify._oracle import DisagreementError, Oracle
from threex8.verify._projection import projected
from threex8.verify._results import Outcome, Result
from threex8.verify._solving import TIDYING_TIMEOUT, Reply, is_tidy, script, solve
from threex8.verify._symbolic.logic import all_of, formula, negate
from threex8.verify._symbolic.values import Record
from threex8.verify._worker import solved_ahead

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
_SEEDS_TRIED = 500  # a fault may depend on how the real shuffle falls
_SMALL, _PRINTABLE, _LARGE_PILE = 20, 10_000, 10


def questions(scene: Scene) -> Iterator[Question]:
    if scene.mover == 0:
        goals = tuple(premises.pieces(scene.everywhere))
        valid = premises.valid(scene.table)
        yield Question(
            claim="premises", step="", scene=scene, given=True, needed=valid, goals=goals
        )
    yield from secrecy.questions(scene)
    for name in ACTIONS:
        yield from applying.of_action(scene, name)
    yield from listing.questions(scene)


# Premises and a part of a goal, by their ids. The terms are kept, so that no id is used again.
_Parts = dict[tuple[int, int], tuple[Truth, Truth]]


class _Verdict(NamedTuple):
    reply: Reply
    outcome: Outcome
    detail: str


class Prover:
    """It asks about each part once, since most questions recur for every seat."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._proved: _Parts = {}

    def results(self, asked: Iterable[Question]) -> Generator[tuple[Question, Result], None, None]:
        """In order, up to the first that is not proved."""
        with contextlib.closing(solved_ahead(self._tasks(asked))) as replies:
            for (question, parts), reply in replies:
                result = self._result(question, parts, reply)
                if result.outcome is not Outcome.PROVED:
                    yield question, result
                    return
                self._proved |= parts
                yield question, result

    def _tasks(
        self, asked: Iterable[Question]
    ) -> Iterator[tuple[tuple[Question, _Parts], Callable[[], Reply]]]:
        """The relaxed formulas. Each leaves out the parts that an earlier one has."""
        covered = dict(self._proved)
        for question in asked:
            assumed = formula(all_of(question.needed, question.given))
            parts = {
                key: (assumed, part)
                for part in map(formula, question.parts)
                if (key := (assumed.get_id(), part.get_id())) not in covered
            }
            covered |= parts
            if parts:
                relaxed = _relaxed(question, z3.And(assumed, _denial(parts)))
                text = script(relaxed, question.name, "unsat")
                yield (question, parts), functools.partial(solve, text, self.timeout, _TACTICS)
            else:
                text = script(formula(False), question.name, "unsat")
                yield (question, parts), functools.partial(Reply, text, "unsat", None, 0.0)

    def _result(self, question: Question, parts: _Parts, first: Reply) -> Result:
        start = time.perf_counter()
        reply, outcome, detail = (
            self._exactly(question, _denial(parts))
            if first.answer == "sat"
            else _judged(question, first)
        )
        return Result(
            claim=question.claim,
            step=question.case,
            players=question.scene.players,
            outcome=outcome,
            detail=detail,
            smtlib=reply.script,
            seconds=first.seconds + time.perf_counter() - start,
        )

    def _exactly(self, question: Question, denial: Truth) -> _Verdict:
        """With every invariant and real counting, so that a solution is a state to run."""
        table = question.scene.table
        whole = z3.And(premises.valid(table), question.assumed, question.given, denial)
        exact = spelled_out(with_definitions(whole))
        if question.about == "lists":
            exact = with_named_masks(exact, len(table.rules.cards))

        def attempt(*wishes: Truth, timeout: float = self.timeout) -> Reply:
            return solve(script(z3.And(exact, *wishes), question.name, "unsat"), timeout, _TACTICS)

        small = is_tidy(table), is_small(question.inputs, _SMALL)
        tidy = attempt(*small, timeout=min(TIDYING_TIMEOUT, self.timeout))
        verdict = _judged(question, tidy if tidy.answer == "sat" else attempt())
        # A wrong shuffle shows only in a pile that has many orders.
        large_pile = exact_size(table.discard) >= min(_LARGE_PILE, len(table.rules.cards) // 2)
        for wish in _printable(question), z3.And(_printable(question), large_pile):
            is_unconfirmed = verdict.reply.answer == "sat" and verdict.outcome is Outcome.UNKNOWN
            if is_unconfirmed and not concrete(wish, verdict.reply.solution()):
                other = attempt(wish)
                verdict = _judged(question, other) if other.answer == "sat" else verdict
        return verdict


def _judged(question: Question, reply: Reply) -> _Verdict:
    if reply.answer == "sat":
        return _Verdict(reply, *_examine(question, reply.solution()))
    if reply.answer == "unsat":
        return _Verdict(reply, Outcome.PROVED, "")
    return _Verdict(reply, Outcome.UNKNOWN, reply.why_unknown)


def _denial(parts: _Parts) -> Truth:
    return negate(all_of(*(part for _, part in parts.values())))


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
        if concrete(_printable(question), solution):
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


def _printable(question: Question) -> Truth:
    """A play with odd cards can have any length, but it has to be built."""
    plays = [each for each in question.inputs if isinstance(each, Record) and each.kind is tx.Play]
    return is_small(tuple(play.fields["cards"] for play in plays), _PRINTABLE)


def _with_other_seeds(inputs: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    yield inputs
    if len(inputs) > 1 and isinstance(inputs[0], tx.State) and isinstance(inputs[1], tx.Action):
        for seed in range(_SEEDS_TRIED):
            yield attrs.evolve(inputs[0], seed=seed), *inputs[1:]
