"""Ctrl-C, and proofs in several threads."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import z3
from support.tiny import tiny

from threex8 import verify
from threex8.verify._solving import script, solve
from threex8.verify._worker import in_worker


@pytest.fixture(autouse=True)
def _hear_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and Python leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def workers():
    return [thread for thread in threading.enumerate() if thread.name.startswith("threex8-verify")]


@pytest.mark.parametrize("prove", [verify.prove, verify.prove_engine])
@pytest.mark.parametrize("times", [5, pytest.param(30, marks=pytest.mark.long)])
def test_ctrl_c_always_ends_a_proof(prove, times):
    for attempt in range(times):
        timer = threading.Timer(0.02 + 0.09 * attempt, ctrl_c)
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            timer.start()
            prove(players=2)
        timer.join()
        assert not workers()


def test_ctrl_c_stops_the_solver():
    answers = []

    def factoring():
        x, y = (z3.ZeroExt(64, term) for term in z3.BitVecs("x y", 64))
        hard = z3.And(x * y == (2**61 - 1) * (2**64 - 59), x > 1, y > 1)
        threading.Timer(0.5, ctrl_c).start()
        reply = solve(script(hard, "factoring", "sat"), timeout=600)
        answers.append((reply.answer, reply.why_unknown))
        yield

    with pytest.raises(KeyboardInterrupt):
        list(in_worker(factoring()))
    ((answer, reason),) = answers
    assert answer == "unknown"
    assert "timeout" not in reason


def test_two_threads_get_what_one_gets():
    tables = [tiny(), tiny(cards_per_colour=4)]
    with ThreadPoolExecutor(2) as threads:
        proofs = list(threads.map(lambda rules: verify.prove(rules, players=2), tables))
    assert all(proofs)
    assert proofs[0] == verify.prove(tiny(), players=2)


def test_progress_is_reported_in_the_callers_thread_and_may_raise():
    def progress(done, total):
        raise LookupError(threading.current_thread())

    with pytest.raises(LookupError) as caught:
        verify.prove(tiny(), progress=progress)
    assert caught.value.args == (threading.current_thread(),)
    assert not workers()
