"""Putting a question to Z3, and reading a counterexample from its answer."""

import functools
import math
import re
import time
from typing import Any, NamedTuple

import z3

from threex8.verify import _counterexamples
from threex8.verify._formulas import spelled_out
from threex8.verify._model.cards import Truth, exact_below_highest, exact_size
from threex8.verify._model.table import Table, parts, with_parts
from threex8.verify._obligations import Obligation
from threex8.verify._worker import interruptible

_LOGIC = "QF_UFBV"
_DECLARATION = re.compile(r"^\(declare-fun below_highest .* (\d+)\)\)$", re.MULTILINE)
TIDYING_TIMEOUT = 5  # seconds


def script(formula: Truth, name: str, status: str) -> str:
    """SMT-LIB that asks whether the formula has a solution."""
    # Z3 would write these as a bare `or` and `and`, which only Z3 can read.
    formula = z3.substitute(formula, (z3.Or([]), z3.BoolVal(False)), (z3.And([]), z3.BoolVal(True)))
    no_assumptions = (z3.Ast * 0)()
    text: str = z3.Z3_benchmark_to_smtlib_string(
        formula.ctx_ref(), name, _LOGIC, status, "", 0, no_assumptions, formula.as_ast()
    )
    return _DECLARATION.sub(lambda found: _definition(int(found[1])), text)


@functools.cache
def _definition(width: int) -> str:
    cards = z3.BitVec("cards", width)
    sort, body = cards.sort().sexpr(), " ".join(exact_below_highest(cards).sexpr().split())
    return f"(define-fun below_highest ((cards {sort})) {sort} {body})"


class Reply(NamedTuple):
    """What a solver made of a script.

    Attributes:
        answer: One of "sat", "unsat" and "unknown".
    """

    script: str
    answer: str
    solver: Any
    seconds: float

    @property
    def why_unknown(self) -> str:
        return f"The solver stopped: {self.solver.reason_unknown()}."

    def solution(self) -> Any:
        return self.solver.model().translate(z3.main_ctx())


def solve(text: str, timeout: float, tactics: tuple[str, ...] = ()) -> Reply:
    """Z3 reads the same script as any other solver is given, and knows no earlier question."""
    start, context = time.perf_counter(), z3.Context()
    solver = (
        z3.Then(*tactics, ctx=context).solver() if tactics else z3.SolverFor(_LOGIC, ctx=context)
    )
    solver.set(timeout=math.ceil(timeout * 1000), ctrl_c=False)
    solver.from_string(text)
    with interruptible(solver.ctx):
        answer = str(solver.check())
    return Reply(text, answer, solver, time.perf_counter() - start)


def counterexample(obligation: Obligation, reply: Reply) -> str:
    """Tell a solution of the exact formula: a tidy one if that is quick, or else the solver's."""
    tidy = z3.And(obligation.exact(), is_tidy(obligation.before))
    tidier = solve(script(tidy, "tidy", "unknown"), TIDYING_TIMEOUT)
    solution = (tidier if tidier.answer == "sat" else reply).solution()

    def values(shape: Any) -> Any:
        found = (solution.eval(spelled_out(p), model_completion=True) for p in parts(shape))
        return with_parts(shape, (z3.is_true(v) if z3.is_bool(v) else v.as_long() for v in found))

    before = values(obligation.before)
    if obligation.step is None or obligation.after is None:
        return _counterexamples.whole("In this state", before)
    after = values(obligation.after)
    if obligation.step == "deal":
        return _counterexamples.whole("After the deal", after)
    action = _counterexamples.action(obligation.step, before.rules, values(obligation.choice))
    movers = (0, int(obligation.step == "next player"))
    changes = _counterexamples.changes(f"After {action}", before, after, movers)
    return f"{_counterexamples.whole('Before', before)}\n{changes}"


def is_tidy(table: Table) -> Truth:
    """Left to itself, a solver scatters all the cards over the table."""
    rules = table.rules
    mine = [table.mover.hand, *(row.cards for row in table.mover.rows)]
    return z3.And(
        *(z3.ULE(exact_size(cards), rules.row_length + 1) for cards in mine),
        *(z3.ULE(exact_size(player.hand), rules.hand_size) for player in table.players[1:]),
        z3.ULE(exact_size(table.display), rules.display_size),
        z3.Or(table.draw_pile == 0, table.discard == 0),
    )
