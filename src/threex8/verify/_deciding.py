"""Obligations, putting them to the solvers, and what a proof reports."""

import contextlib
import enum
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, final

import attrs

from threex8.verify._relaxing import with_last_facts, with_size_facts
from threex8.verify._solving import Reply, Solvers, awaited
from threex8.verify._terms import Truth, all_of, conjuncts, negate
from threex8.verify._translating import Solution, script

_WISH_SECONDS = 20  # for a counterexample that is only nicer

MODEL_STATEMENTS = {
    "one_place": "Every card is in exactly one place",
    "rows_ascend": "Rows hold number cards, ascending",
    "no_full_row": "No open row is full, except while shifting",
    "blockers_fit": "A blocker lies alone on a matching open row",
    "removed_stay": "A blocker that left the game never returns",
    "completed_rows": "A completed row has one card",
    "completed_stay": "Completed rows stay completed",
    "over_when_won": "The game is over exactly when someone has won",
    "over_is_final": "Nothing is legal once the game is over",
    "can_act": "An unfinished game has a legal action",
    "pass_is_last": "Passing is legal only when nothing else is",
    "not_all_pass": "It cannot be that every player must pass",
    "turns_end": "Every turn ends",
    "numbers_stay": "Only blockers leave the game",
    "number_in_play": "Some number card is in no completed row",
    "phase_fits": "A shift has its row, and a draw its card",
    "known_in_hand": "A card known to be in a hand is there",
    "owed_fits": "A play owes no more cards than its row has",
    "display_fits": "The display is never too large",
    "one_colour": "Cards leave a hand one colour at a time",
    "blockers_block": "No card joins a row whose blocker forbids it",
    "refilled_last": "The display is refilled after the last draw",
    "counting": "Counting has the properties relied on",
    "never_legal": "What these rules rule out is never legal",
    "not_vacuous": "The premises of all these can be met",
}
ENGINE_STATEMENTS = {
    "is_the_source": "The loaded code is the installed source",
    "interface": "Arguments and fields are those that are tried",
    "deals": "new_game deals what the model deals",
    "accepts": "apply accepts exactly what the model allows",
    "refuses": "apply refuses other seats, and what the model lacks",
    "no_other_error": "apply raises only IllegalActionError",
    "loops_end": "apply comes to an end",
    "next_state": "apply reaches the model's next state",
    "stays_sorted": "Hands and rows stay sorted",
    "reshuffles": "A reshuffle is exactly what chance returns",
    "explains": "why_illegal gives apply's refusal",
    "lists": "legal_actions has each legal action once",
    "view_hides": "view shows exactly what V1 and V2 say",
    "view_lists": "Only the mover's view lists those actions",
    "view_explains": "A refusal follows from the asker's view",
    "steps": "step refuses and moves as apply does",
    "events": "step gives exactly the model's events",
    "events_account": "The events account for every card moved",
    "redact_hides": "redact hides only another seat's draw",
    "bad_arguments": "A bad argument gets an error with no secret",
    "no_path_lost": "Every input of every call has an outcome",
    "premises": "The invariants give the premises of these",
}
STATEMENTS = MODEL_STATEMENTS | ENGINE_STATEMENTS


@enum.unique
class Outcome(enum.Enum):
    """What the solver said about an obligation.

    Attributes:
        PROVED: It holds.
        FAILED: There is a counterexample, or premises that should have a solution have none.
        UNKNOWN: The solver gave up or ran out of time. That is not a pass.
    """

    PROVED = "proved"
    FAILED = "failed"
    UNKNOWN = "unknown"

    def __repr__(self) -> str:
        return f"Outcome.{self.name}"


@final
@attrs.frozen(kw_only=True)
class Result:
    """One obligation and its outcome. ``str()`` tells both, with any counterexample.

    Attributes:
        claim: The claim's name, such as ``"one_place"``.
        step: What must preserve the claim: ``"deal"``, an action's class name or ``"next player"``.
            It is None for a claim about one state. For ``not_vacuous`` it says whose premises are
            meant. For a claim about the engine it names the case, such as ``"Play, seat 1 to
            move"``.
        players: The number of players.
        outcome: Whether it holds.
        detail: The counterexample, or why the outcome is unknown. Empty if it is proved.
        seconds: How long the solver worked on it.
        smtlib: The question that decided it, as an SMT-LIB 2 script whose ``:status`` is the answer
            that proves it.
    """

    claim: str
    step: str | None
    players: int
    outcome: Outcome
    detail: str = attrs.field(repr=False)
    seconds: float = attrs.field(eq=False, repr=False)
    smtlib: str = attrs.field(eq=False, repr=False)

    @property
    def statement(self) -> str:
        """The claim as a sentence."""
        return STATEMENTS[self.claim]

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.claim, self.step, f"{self.players} players"]))
        return f"{self.outcome.value}: {self.statement} ({where})\n{self.detail}".rstrip()


@final
@attrs.frozen(repr=False)
class Proof:
    """What :func:`prove` or :func:`prove_engine` found. It is true only if all is proved.

    Attributes:
        results: One for each obligation.
    """

    results: tuple[Result, ...]

    @property
    def failures(self) -> tuple[Result, ...]:
        """The results that are failed or unknown."""
        return tuple(result for result in self.results if result.outcome is not Outcome.PROVED)

    def __bool__(self) -> bool:
        return bool(self.results) and not self.failures

    def __repr__(self) -> str:
        return f"<Proof: {len(self.results) - len(self.failures)} of {len(self.results)} proved>"


class Verdict(NamedTuple):
    """An obligation's outcome, with the counterexample or the reason why it is unknown."""

    outcome: Outcome
    detail: str = ""


@attrs.frozen(eq=False, kw_only=True)
class Obligation:
    """One thing to prove: ``premises`` imply ``goal``. With no goal, they must have a solution.

    Attributes:
        needed: The premises that should be enough, which the solver is given first. They follow
            from ``premises``. With no goal they imply ``premises`` instead, and narrow the search.
        relax: Makes that first question easier, and loses no counterexample.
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
        """The comment at the top of its script."""
        return " ".join(filter(None, [self.claim, self.step]))


class _Asked(NamedTuple):
    """An obligation whose first question is with the solvers.

    Attributes:
        reply: The reply to ``script``. None if every part of the goal was asked about before.
        parts: The reply that decides each part of the goal. With no goal, its one key is None.
    """

    obligation: Obligation
    script: str
    reply: Future[Reply] | None
    parts: dict[Truth | None, Future[Reply]]


class Prover:
    """Puts obligations to the solvers.

    Most parts of a goal recur for every seat and table size, so it asks about each once. It
    remembers a part together with the very premises that the solver was given.
    """

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._proved: set[tuple[Truth, Truth | None]] = set()

    def results(
        self, obligations: Iterable[Obligation]
    ) -> Generator[tuple[Obligation, Result], None, None]:
        """Each obligation's result, in order. The solvers work ahead until this is closed."""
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
        """Ask about the parts of the goal that are new, with few premises and a relaxed formula."""
        needed = obligation.needed
        if obligation.goal is None:
            text = script(needed, obligation.title, "sat")
            reply = solvers.ask(text, self.timeout)
            return _Asked(obligation, text, reply, {None: reply})
        given = set(conjuncts(needed))
        parts = [part for part in conjuncts(obligation.goal) if part not in given]
        parts = [part for part in parts if (needed, part) not in self._proved]
        new = [part for part in parts if (needed, part) not in replies]
        denied = all_of(needed, negate(all_of(*new)))
        relaxed = denied is not False and obligation.relax(with_last_facts(denied))
        text = script(relaxed, obligation.title, "unsat", undefined=("size", "last"))
        own = None
        if new:
            own = solvers.ask(text, self.timeout)
            replies |= {(needed, part): own for part in new}
        return _Asked(obligation, text, own, {part: replies[needed, part] for part in parts})

    def _result(self, solvers: Solvers, asked: _Asked) -> tuple[Obligation, Result]:
        """Wait for the first replies. What they leave unproved is asked again, exactly."""
        obligation = asked.obligation
        text = asked.script
        replies = {part: awaited(reply) for part, reply in asked.parts.items()}
        wanted = "sat" if obligation.goal is None else "unsat"
        unproved = [part for part, reply in replies.items() if reply.answer != wanted]
        self._proved |= {(obligation.needed, part) for part in replies.keys() - set(unproved)}

        start = time.perf_counter()
        verdict = Verdict(Outcome.PROVED)
        if undecided := [reply for reply in replies.values() if reply.answer == "unknown"]:
            verdict = _without_solution(undecided[0], wanted)
        elif unproved and obligation.goal is None:
            text = script(obligation.premises, obligation.title, wanted)
            verdict = _without_solution(awaited(solvers.ask(text, self.timeout)), wanted)
        elif unproved:
            goal = all_of(*(part for part in unproved if part is not None))
            text, verdict = self._exactly(solvers, obligation, goal)
        first = asked.reply.result().seconds if asked.reply else 0
        return obligation, Result(
            claim=obligation.claim,
            step=obligation.step,
            players=obligation.players,
            outcome=verdict.outcome,
            detail=verdict.detail,
            smtlib=text,
            seconds=first + time.perf_counter() - start,
        )

    def _exactly(
        self, solvers: Solvers, obligation: Obligation, goal: Truth
    ) -> tuple[str, Verdict]:
        """Ask with all premises and real counting, so that a solution is a counterexample."""
        exact = all_of(obligation.premises, negate(goal))
        tidy, *others = obligation.wishes()
        wishes: list[Truth] = [tidy, True, *others]
        for wish in wishes:
            formula = with_last_facts(all_of(exact, wish))
            text = script(formula, obligation.title, "unsat", undefined=("last",))
            timeout = self.timeout if wish is True else min(self.timeout, _WISH_SECONDS)
            reply = awaited(solvers.ask(text, timeout))
            if reply.answer == "sat":
                verdict = obligation.judge(Solution(formula, reply.values))
                found = text, verdict
                if verdict.outcome is Outcome.FAILED:
                    break
            elif wish is True:
                return text, _without_solution(reply, "unsat")
        return found


def _without_solution(reply: Reply, wanted: str) -> Verdict:
    """The verdict on a reply whose solution, if it has one, is of no interest."""
    if reply.answer == "unknown":
        return Verdict(Outcome.UNKNOWN, f"The solver stopped: {reply.why_unknown}.")
    if reply.answer == wanted:
        return Verdict(Outcome.PROVED)
    return Verdict(Outcome.FAILED, "No state meets them, so they prove nothing.")
