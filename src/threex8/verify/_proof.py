"""The two proofs: of the model, and of the engine."""

import contextlib
from collections.abc import Callable
from typing import SupportsIndex, TypeAlias

import threex8 as tx
from threex8._core.rules import check_deal
from threex8._util.arguments import integer_in, require, wrong_type
from threex8.verify import _engine, _induction
from threex8.verify._deciding import Outcome, Proof, Prover
from threex8.verify._model.rules import TABLE_SIZES
from threex8.verify._positions import check_settings, rules_of

Progress: TypeAlias = Callable[[int, int], object]

_LONGEST_TIMEOUT = 1_000_000  # seconds; Z3 counts milliseconds in 32 bits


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
    :raises InvalidValueError: if an argument is out of range, or the rules change a setting that
        the model does not know.
    """
    sizes = tables(rules, players)
    report = reporter(progress)
    prover = Prover(_seconds(timeout))
    check_settings(rules)
    results = []
    todo = [each for size in sizes for each in _induction.obligations(rules_of(rules), size)]
    report(0, len(todo))
    with contextlib.closing(prover.results(todo)) as decided:
        for _, result in decided:
            results.append(result)
            report(len(results), len(todo))
    return Proof(tuple(results))


def prove_engine(
    rules: tx.Rules = tx.STANDARD,
    *,
    players: SupportsIndex | None = None,
    timeout: float = 300,
    progress: Callable[[int, int], object] | None = None,
) -> Proof:
    """Prove that the loaded code does what the model does, in every state with the invariants.

    It reads the source of :func:`~threex8.new_game`, :func:`~threex8.apply`,
    :func:`~threex8.step`, :func:`~threex8.legal_actions`, :func:`~threex8.why_illegal`,
    :func:`~threex8.view` and :func:`~threex8.redact`, and of what they call. It leaves out the
    shuffle and the check of a given deck, which :func:`check_conformance` tests. It stops at the
    first obligation that is not proved. :func:`prove` shows that play keeps the invariants, and
    :doc:`/verification` has the limits of both.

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
    :raises InvalidValueError: if an argument is out of range, or the rules change a setting that
        the model does not know.
    """
    sizes = tables(rules, players)
    report = reporter(progress)
    prover = Prover(_seconds(timeout))
    check_settings(rules)
    results = []
    seats = [(size, mover) for size in sizes for mover in range(size)]
    with contextlib.closing(prover.results(_engine.obligations(rules, seats))) as decided:
        for obligation, result in decided:
            results.append(result)
            report(seats.index((obligation.players, obligation.mover)), len(seats))
            if result.outcome is not Outcome.PROVED:
                break
    report(len(seats), len(seats))
    return Proof(tuple(results))


def _seconds(timeout: float) -> float:
    """A time-out that the solvers can be given."""
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise wrong_type("timeout", "a number", timeout)
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise tx.InvalidValueError(
            f"timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds"
        )
    return timeout


def tables(rules: tx.Rules, players: SupportsIndex | None) -> list[int]:
    """That number of players, or else every number that the cards can be dealt to."""
    require(rules, tx.Rules, "rules")
    if players is None:
        return rules_of(rules).table_sizes
    number = integer_in(players, min(TABLE_SIZES), max(TABLE_SIZES), "players")
    check_deal(rules, number)
    return [number]


def reporter(progress: Progress | None) -> Progress:
    """The caller's function for progress, or one that does nothing."""
    if progress is None:
        return lambda done, total: None
    if not callable(progress):
        raise wrong_type("progress", "a function or None", progress)
    return progress
