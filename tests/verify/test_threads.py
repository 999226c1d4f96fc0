"""Ctrl-C, other signals, and proofs in several threads."""

import contextlib
import gc
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.tiny import tiny

from threex8 import verify
from threex8.verify._solving import Solvers, awaited
from threex8.verify._terms import all_of, resized, unknown
from threex8.verify._translating import script


@pytest.fixture(autouse=True)
def _hear_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and Python leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def workers():
    time.sleep(0.05)  # a thread that Ctrl-C caught as it started has no job, and ends by itself
    threads = [each for each in threading.enumerate() if each.name.startswith("threex8-verify")]
    children = psutil.Process().children()
    running = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
    return threads + [each for each in running if "_solving.py" in " ".join(each.cmdline())]


@pytest.mark.parametrize("prove", [verify.prove, verify.prove_engine])
@pytest.mark.parametrize("times", [3, pytest.param(30, marks=pytest.mark.long)])
def test_ctrl_c_always_ends_a_proof(prove, times):
    for attempt in range(times):
        # Python ignores a Ctrl-C that comes while it finalises the last attempt's threads.
        gc.collect()
        timer = threading.Timer(0.02 + 0.09 * attempt, ctrl_c)
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            timer.start()
            prove(players=2)
        timer.join()
        assert not workers()


def factoring():
    x, y = (resized(unknown(name, 64), 128, signed=False) for name in "xy")
    product = 11400714785074694791 * 14029467366897019727
    return script(all_of(x * y == product, x > 1, y > 1), "factoring", "sat")


def test_ctrl_c_stops_the_solver():
    threading.Timer(0.5, ctrl_c).start()
    with pytest.raises(KeyboardInterrupt), contextlib.closing(Solvers()) as solvers:  # noqa: PT012
        reply = solvers.ask(factoring(), timeout=600)
        awaited(reply)
    assert reply.result().answer == "unknown"
    assert "timeout" not in reply.result().why_unknown
    assert not workers()


@pytest.mark.parametrize("solver", ["Bitwuzla", "Z3"])
def test_a_busy_solver_ends_when_the_proof_is_terminated(solver, tmp_path):
    if solver == "Z3":
        (tmp_path / "bitwuzla.py").write_text("raise ImportError")
    program = (
        "import sys; from threex8.verify._solving import Solvers; "
        "Solvers().ask(sys.argv[1], timeout=600).result()"
    )
    with subprocess.Popen([sys.executable, "-c", program, factoring()], cwd=tmp_path) as proof:
        busy = []
        while not busy and proof.poll() is None:
            time.sleep(0.05)
            children = psutil.Process(proof.pid).children(recursive=True)
            busy = [child for child in children if child.cpu_times().user > 0.5]
        proof.terminate()
    (solving,) = busy
    with contextlib.suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 20
        while solving.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                solving.kill()
                pytest.fail("the solver went on")
            time.sleep(0.05)


def test_ctrl_c_while_a_worker_starts_leaves_no_solver(monkeypatch):
    start, popen, has_the_job = threading.Thread.start, subprocess.Popen, threading.Event()

    def start_and_be_interrupted(thread):
        start(thread)
        has_the_job.wait(60)
        raise KeyboardInterrupt

    def late_popen(*args, **options):
        has_the_job.set()
        time.sleep(0.2)
        return popen(*args, **options)

    with pytest.raises(KeyboardInterrupt), contextlib.closing(Solvers()) as solvers:  # noqa: PT012
        monkeypatch.setattr(threading.Thread, "start", start_and_be_interrupted)
        monkeypatch.setattr(subprocess, "Popen", late_popen)
        solvers.ask(factoring(), timeout=20)
    assert not workers()


@pytest.mark.slow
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
