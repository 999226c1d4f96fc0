"""Asking Z3 about each obligation."""

import enum
import math
import time
from collections.abc import Callable
from typing import Any, SupportsIndex, final

import attrs
import z3

import threex8 as tx
from threex8._core.arguments import wrong_type
from threex8.verify import _telling
from threex8.verify._arguments import reporter, tables
from threex8.verify._formulas import with_exact_sizes
from threex8.verify._model.cards import Truth, exact_size
from threex8.verify._model.table import Table, parts, with_parts
from threex8.verify._obligations import STATEMENTS, Obligation, obligations

_LOGIC = "QF_UFBV"
_LONGEST_TIMEOUT = 1_000_000  # seconds; Z3 counts milliseconds in 32 bits
_TIDYING_TIMEOUT = 5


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
    start = time.perf_counter()
    wanted = z3.sat if obligation.goal is None else z3.unsat
    answer = z3.sat
    if obligation.goal is not None:
        answer, solver = solve(formula := obligation.relaxed(), timeout)
    if answer == z3.sat:  # a solution counts only if it is one of the exact formula
        answer, solver = solve(formula := obligation.exact(), timeout)

    if answer == wanted:
        outcome, detail = Outcome.PROVED, ""
    elif answer == z3.unknown:
        outcome, detail = Outcome.UNKNOWN, f"The solver stopped: {solver.reason_unknown()}."
    elif answer == z3.unsat:
        outcome, detail = Outcome.FAILED, "No state meets them, so they prove nothing."
    else:
        outcome, detail = Outcome.FAILED, _counterexample(obligation, formula, solver.model())
    return Result(
        claim=obligation.claim,
        step=obligation.step,
        players=len(obligation.before.players),
        outcome=outcome,
        detail=detail,
        smtlib=_script(formula, wanted, f"{obligation.claim} {obligation.step or ''}".strip()),
        seconds=time.perf_counter() - start,
    )


def solve(formula: Truth, timeout: float) -> tuple[Any, Any]:
    solver = z3.SolverFor(_LOGIC)
    solver.set(timeout=math.ceil(timeout * 1000))
    solver.add(formula)
    answer = solver.check()
    if answer == z3.unknown and "keyboard" in solver.reason_unknown():  # Z3 catches Ctrl-C
        raise KeyboardInterrupt
    return answer, solver


def _script(formula: Truth, status: Any, name: str) -> str:
    no_assumptions = (z3.Ast * 0)()
    script: str = z3.Z3_benchmark_to_smtlib_string(
        formula.ctx_ref(), name, _LOGIC, str(status), "", 0, no_assumptions, formula.as_ast()
    )
    return script


def _counterexample(obligation: Obligation, formula: Truth, solution: Any) -> str:
    answer, solver = solve(z3.And(formula, _is_tidy(obligation.before)), _TIDYING_TIMEOUT)
    solution = solver.model() if answer == z3.sat else solution

    def values(shape: Any) -> Any:
        found = (solution.eval(with_exact_sizes(p), model_completion=True) for p in parts(shape))
        return with_parts(shape, (z3.is_true(v) if z3.is_bool(v) else v.as_long() for v in found))

    before = values(obligation.before)
    if obligation.step is None or obligation.after is None:
        return _telling.whole("In this state", before)
    after = values(obligation.after)
    if obligation.step == "deal":
        return _telling.whole("After the deal", after)
    action = _telling.action(obligation.step, before.rules, values(obligation.choice))
    movers = (0, int(obligation.step == "next player"))
    changes = _telling.changes(f"After {action}", before, after, movers)
    return f"{_telling.whole('Before', before)}\n{changes}"


def _is_tidy(table: Table) -> Truth:
    """Left to itself, a solver scatters all the cards over the table."""
    rules = table.rules
    mine = [table.mover.hand, *(row.cards for row in table.mover.rows)]
    return z3.And(
        *(z3.ULE(exact_size(cards), rules.row_length + 1) for cards in mine),
        *(z3.ULE(exact_size(player.hand), rules.hand_size) for player in table.players[1:]),
        z3.ULE(exact_size(table.display), rules.display_size),
        z3.Or(table.draw_pile == 0, table.discard == 0),
    )
