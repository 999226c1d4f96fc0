"""Obligations, and putting them to the solvers."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, TypeAlias

import attrs

from threex8.verify._relaxing import with_last_facts, with_size_facts
from threex8.verify._results import Outcome, Result
from threex8.verify._solving import Reply, Solvers, awaited
from threex8.verify._terms import Truth, all_of, conjuncts, negate
from threex8.verify._translating import Solution, script

Verdict: TypeAlias = tuple[Outcome, str]

_WISH_SECONDS = 20


@attrs.frozen(eq=False, kw_only=True)
class Obligation:
    """``premises`` imply ``goal``. With no goal, the premises must have a solution.

    Attributes:
        needed: What the solver is told first, which follows from the premises. With no goal it
            implies them instead, and narrows the search.
        relax: Makes the first formula easier.
        judge: Says what a counterexample shows.
        wishes: Gives what a counterexample should be like. The first wish makes it easy to read,
            and the others are tried until `judge` finds a failure.
    """

    claim: str
    step: str | None
    players: int
    mover: int = 0
    premises: Truth
    needed: Truth
    goal: Truth | None
    relax: Callable[[Truth], Truth] = with_size_facts
    judge: Callable[[Solution], Verdict]
    wishes: Callable[[], Sequence[Truth]]

    @property
    def title(self) -> str:
        return " ".join(filter(None, [self.claim, self.step]))


class _Asked(NamedTuple):
    """An obligation's first script, and the reply that is to come for each part of its goal."""

    obligation: Obligation
    script: str
    reply: Future[Reply] | None
    parts: dict[Truth, Future[Reply]]


class Prover:
    """It asks about each part of a goal once, since most recur for every seat and table size.

    It remembers a part with the very premises that the solver was given.
    """

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._proved: set[tuple[Truth, Truth]] = set()

    def results(
        self, obligations: Iterable[Obligation]
    ) -> Generator[tuple[Obligation, Result], None, None]:
        """In order, while the solvers work ahead. Closing this stops them."""
        waiting = deque[_Asked]()
        replies: dict[tuple[Truth, Truth], Future[Reply]] = {}
        with contextlib.closing(Solvers()) as solvers:
            for obligation in obligations:
                waiting.append(self._ask(solvers, obligation, replies))
                while waiting and all(reply.done() for reply in waiting[0].parts.values()):
                    yield self._result(solvers, waiting.popleft())
            while waiting:
                yield self._result(solvers, waiting.popleft())

    def _ask(
        self,
        solvers: Solvers,
        obligation: Obligation,
        replies: dict[tuple[Truth, Truth], Future[Reply]],
    ) -> _Asked:
        needed = obligation.needed
        if obligation.goal is None:
            text = script(needed, obligation.title, "sat")
            return _Asked(obligation, text, reply := solvers.ask(text, self.timeout), {None: reply})
        given = set(conjuncts(needed))
        parts = [part for part in conjuncts(obligation.goal) if part not in given]
        parts = [part for part in parts if (needed, part) not in self._proved]
        new = [part for part in parts if (needed, part) not in replies]
        denied = all_of(needed, negate(all_of(*new)))
        relaxed = denied is not False and obligation.relax(with_last_facts(denied))
        text = script(relaxed, obligation.title, "unsat", undefined=("size", "last"))
        own = solvers.ask(text, self.timeout) if new else None
        replies |= {(needed, part): own for part in new if own}
        return _Asked(obligation, text, own, {part: replies[needed, part] for part in parts})

    def _result(self, solvers: Solvers, asked: _Asked) -> tuple[Obligation, Result]:
        obligation, text = asked.obligation, asked.script
        replies = {part: awaited(reply) for part, reply in asked.parts.items()}
        wanted = "sat" if obligation.goal is None else "unsat"
        unproved = [part for part, reply in replies.items() if reply.answer != wanted]
        self._proved |= {(obligation.needed, part) for part in replies.keys() - set(unproved)}

        start, verdict = time.perf_counter(), (Outcome.PROVED, "")
        if undecided := [reply for reply in replies.values() if reply.answer == "unknown"]:
            verdict = _without_solution(undecided[0], wanted)
        elif unproved and obligation.goal is None:
            text = script(obligation.premises, obligation.title, wanted)
            verdict = _without_solution(awaited(solvers.ask(text, self.timeout)), wanted)
        elif unproved:
            text, verdict = self._exactly(solvers, obligation, all_of(*unproved))
        first = asked.reply.result().seconds if asked.reply else 0
        return obligation, Result(
            claim=obligation.claim,
            step=obligation.step,
            players=obligation.players,
            outcome=verdict[0],
            detail=verdict[1],
            smtlib=text,
            seconds=first + time.perf_counter() - start,
        )

    def _exactly(
        self, solvers: Solvers, obligation: Obligation, goal: Truth
    ) -> tuple[str, Verdict]:
        """With all premises and real counting, so that a solution is a counterexample."""
        exact = all_of(obligation.premises, negate(goal))
        tidy, *others = obligation.wishes()
        for wish in tidy, True, *others:
            formula = with_last_facts(all_of(exact, wish))
            text = script(formula, obligation.title, "unsat", undefined=("last",))
            timeout = self.timeout if wish is True else min(self.timeout, _WISH_SECONDS)
            reply = awaited(solvers.ask(text, timeout))
            if reply.answer == "sat":
                found = text, obligation.judge(Solution(formula, reply.values))
                if found[1][0] is Outcome.FAILED:
                    break
            elif wish is True:
                return text, _without_solution(reply, "unsat")
        return found


def _without_solution(reply: Reply, wanted: str) -> Verdict:
    """The verdict on a reply whose solution, if it has one, is of no interest."""
    if reply.answer == "unknown":
        return Outcome.UNKNOWN, f"The solver stopped: {reply.why_unknown}."
    if reply.answer == wanted:
        return Outcome.PROVED, ""
    return Outcome.FAILED, "No state meets them, so they prove nothing."
