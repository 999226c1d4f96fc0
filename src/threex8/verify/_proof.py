"""Asking Z3 about each obligation."""

import enum
import time
from collections.abc import Callable
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._checks.arguments import wrong_type
from threex8.verify._arguments import reporter, tables
from threex8.verify._obligations import STATEMENTS, Obligation, obligations
from threex8.verify._solving import counterexample, script, solve

_LONGEST_TIMEOUT = 1_000_000  # seconds; Z3 counts milliseconds in 32 bits


@enum.unique
class Outcome(enum.Enum):
    """What the solver said about an obligation."""

    PROVED = "proved"
    """It holds."""
    FAILED = "failed"
    """There is a counterexample, or premises that should have a solution have none."""
    UNKNOWN = "unknown"
    """The solver gave up or ran out of time. That is not a pass."""

    def __repr__(self) -> str:
        return f"Outcome.{self.name}"


@final
@attrs.frozen(kw_only=True)
class Result:
    """One obligation and its outcome. ``str()`` tells both, with any counterexample."""

    claim: str
    """The claim's name, such as ``"one_place"``."""
    step: str | None
    """What must preserve the claim: ``"deal"``, an action's class name or ``"next player"``. It is
    None for a claim about one state. For ``not_vacuous`` it says whose premises are meant."""
    players: int
    """The number of players."""
    outcome: Outcome
    """Whether it holds."""
    detail: str = attrs.field(repr=False)
    """The counterexample, or why the outcome is unknown. Empty if it is proved."""
    seconds: float = attrs.field(eq=False, repr=False)
    """How long it took."""
    smtlib: str = attrs.field(eq=False, repr=False)
    """The question that decided it, as an SMT-LIB 2 script whose ``:status`` is the answer that
    proves it."""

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
    """What :func:`prove` found. It is true only if every obligation is proved."""

    results: tuple[Result, ...]
    """One for each obligation."""

    @property
    def failures(self) -> tuple[Result, ...]:
        """The results that are failed or unknown."""
        return tuple(result for result in self.results if result.outcome is not Outcome.PROVED)

    def __bool__(self) -> bool:
        return bool(self.results) and not self.failures

    def __repr__(self) -> str:
        return f"<Proof: {len(self.results) - len(self.failures)} of {len(self.results)} proved>"


def prove(
    rules: tx.Rules = tx.STANDARD,
    *,
    players: SupportsIndex | None = None,
    timeout: float = 300,
    progress: Callable[[int, int], object] | None = None,
) -> Proof:
    """Prove the invariants of the formal model under these rules.

    >>> small = tx.Rules(colours=2, blockers=(), row_length=3, row_slots=2, rows_to_win=2)
    >>> proof = prove(small, players=2)
    >>> bool(proof), proof.failures
    (True, ())

    :param players: by default, every number that the cards can be dealt to.
    :param timeout: the seconds that the solver gets for each question.
    :param progress: called now and then with how many obligations are done, and of how many.
    :raises InvalidValueError: if an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    sizes, report = tables(rules, players), reporter(progress)
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise wrong_type("timeout", "a number", timeout)
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise tx.InvalidValueError(
            f"timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds"
        )
    todo = [obligation for size in sizes for obligation in obligations(rules, size)]
    results: list[Result] = []
    report(0, len(todo))
    for obligation in todo:
        results.append(decide(obligation, timeout))
        report(len(results), len(todo))
    return Proof(tuple(results))


def decide(obligation: Obligation, timeout: float) -> Result:
    """Try the relaxed formula first. A solution counts only if it is one of the exact formula."""
    start = time.perf_counter()
    name = " ".join(filter(None, [obligation.claim, obligation.step]))
    wanted = "sat" if obligation.goal is None else "unsat"
    for formula in [obligation.relaxed] * (wanted == "unsat") + [obligation.exact]:
        text = script(formula(), name, wanted)
        answer, solver = solve(text, timeout)
        if answer != "sat":
            break

    if answer == wanted:
        outcome, detail = Outcome.PROVED, ""
    elif answer == "unknown":
        outcome, detail = Outcome.UNKNOWN, f"The solver stopped: {solver.reason_unknown()}."
    elif answer == "unsat":
        outcome, detail = Outcome.FAILED, "No state meets them, so they prove nothing."
    else:
        outcome, detail = Outcome.FAILED, counterexample(obligation, solver)
    return Result(
        claim=obligation.claim,
        step=obligation.step,
        players=len(obligation.before.players),
        outcome=outcome,
        detail=detail,
        smtlib=text,
        seconds=time.perf_counter() - start,
    )
