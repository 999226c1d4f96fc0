"""The two proofs: of the model, and of the engine."""

import contextlib
import functools
from collections.abc import Callable, Generator, Iterable
from typing import SupportsIndex

import threex8 as tx
from threex8._util.arguments import wrong_type
from threex8.verify._arguments import Progress, reporter, tables
from threex8.verify._engine.deciding import Prover, questions
from threex8.verify._engine.questions import Scene
from threex8.verify._model.cards import Truth
from threex8.verify._obligations import Obligation, obligations
from threex8.verify._results import Outcome, Proof, Result
from threex8.verify._solving import Reply, counterexample, script, solve
from threex8.verify._worker import in_worker, solved_ahead

_LONGEST_TIMEOUT = 1_000_000  # seconds; Z3 counts milliseconds in 32 bits

# Each step gives a result, if it has one, and how much of how much is done.
_Job = Generator[tuple[Result | None, int, int], None, None]


def prove(
    rules: tx.Rules = tx.STANDARD,
    *,
    players: SupportsIndex | None = None,
    timeout: float = 300,
    progress: Callable[[int, int], object] | None = None,
) -> Proof:
    """Prove the invariants of the formal model under these rules.

    >>> import threex8 as tx
    >>> from threex8 import verify
    >>> small = tx.Rules(colours=2, blockers=(), row_length=3, row_slots=2, rows_to_win=2)
    >>> proof = verify.prove(small, players=2)
    >>> bool(proof), proof.failures
    (True, ())

    :param rules: the rules to prove them for.
    :param players: by default, every number that the cards can be dealt to.
    :param timeout: the seconds that the solver gets for each question.
    :param progress: called now and then with how many obligations are done, and of how many.
    :returns: the outcome of each obligation.
    :raises InvalidValueError: if an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    sizes, report = tables(rules, players), reporter(progress)
    return _collected(_of_model(rules, sizes, _seconds(timeout)), report)


def prove_engine(
    rules: tx.Rules = tx.STANDARD,
    *,
    players: SupportsIndex | None = None,
    timeout: float = 300,
    progress: Callable[[int, int], object] | None = None,
) -> Proof:
    """Prove that the loaded code does what the model does, in every state with the invariants.

    It reads the source of :func:`~threex8.apply`, :func:`~threex8.legal_actions`,
    :func:`~threex8.view` and :func:`~threex8.redact`, and of all that they call. It stops at the
    first obligation that is not proved. :func:`prove` shows that play keeps the invariants.

    >>> import threex8 as tx
    >>> from threex8 import verify
    >>> rows = {"row_length": 2, "row_slots": 1, "rows_to_win": 1}
    >>> tiny = tx.Rules(colours=1, blockers=(), display_size=0, **rows)
    >>> bool(verify.prove_engine(tiny, players=2))
    True

    :param rules: the rules to prove it for.
    :param players: by default, every number that the cards can be dealt to.
    :param timeout: the seconds that the solver gets for each question.
    :param progress: called now and then with how many seats to move are done, and of how many.
    :returns: the outcome of each obligation.
    :raises InvalidValueError: if an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    sizes, report = tables(rules, players), reporter(progress)
    return _collected(_of_engine(rules, sizes, _seconds(timeout)), report)


def _seconds(timeout: float) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise wrong_type("timeout", "a number", timeout)
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise tx.InvalidValueError(
            f"timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds"
        )
    return timeout


def _collected(job: _Job, report: Progress) -> Proof:
    results = []
    with contextlib.closing(in_worker(job)) as steps:
        for result, done, total in steps:
            results += [] if result is None else [result]
            report(done, total)
    return Proof(tuple(results))


def _of_model(rules: tx.Rules, sizes: list[int], timeout: float) -> _Job:
    todo = [obligation for size in sizes for obligation in obligations(rules, size)]
    yield None, 0, len(todo)
    with contextlib.closing(decided(todo, timeout)) as results:
        for done, result in enumerate(results, start=1):
            yield result, done, len(todo)


def _of_engine(rules: tx.Rules, sizes: list[int], timeout: float) -> _Job:
    seats = [(size, seat) for size in sizes for seat in range(size)]
    asked = (question for seat in seats for question in questions(Scene(rules, *seat)))
    with contextlib.closing(Prover(timeout).results(asked)) as results:
        for question, result in results:
            yield result, seats.index((result.players, question.scene.mover)), len(seats)
    yield None, len(seats), len(seats)


def decided(todo: Iterable[Obligation], timeout: float) -> Generator[Result, None, None]:
    """Try the relaxed formula first. A solution counts only if it is one of the exact formula."""

    def asking(obligation: Obligation, formula: Truth) -> Callable[[], Reply]:
        return functools.partial(
            solve, script(formula, obligation.name, obligation.wanted), timeout
        )

    tasks = ((o, asking(o, o.exact() if o.goal is None else o.relaxed())) for o in todo)
    with contextlib.closing(solved_ahead(tasks)) as replies:
        for obligation, first in replies:
            is_open = first.answer == "sat" != obligation.wanted
            exact = [asking(obligation, obligation.exact())()] if is_open else []
            yield _result(obligation, first, *exact)


def _result(obligation: Obligation, *replies: Reply) -> Result:
    reply = replies[-1]
    if reply.answer == obligation.wanted:
        outcome, detail = Outcome.PROVED, ""
    elif reply.answer == "unknown":
        outcome, detail = Outcome.UNKNOWN, reply.why_unknown
    elif reply.answer == "unsat":
        outcome, detail = Outcome.FAILED, "No state meets them, so they prove nothing."
    else:
        outcome, detail = Outcome.FAILED, counterexample(obligation, reply)
    return Result(
        claim=obligation.claim,
        step=obligation.step,
        players=len(obligation.before.players),
        outcome=outcome,
        detail=detail,
        smtlib=reply.script,
        seconds=sum(each.seconds for each in replies),
    )
