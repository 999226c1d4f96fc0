"""Solvers, each in a process of its own, which runs this file.

A process can be stopped at any moment, and keeps Ctrl-C away from the solvers' bindings, which
can lose it. This file imports nothing of threex8, so that a solver starts quickly.
"""

import json
import math
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

_PROCESSES = min(4, os.cpu_count() or 1)
_LONGEST_QUEUE = 4 * _PROCESSES
_BITWUZLA_SECONDS = 60  # what it has not decided by then goes to Z3
_POLL_SECONDS = 0.05
# Z3's own choice for the logic settles small questions at once, such as those on huge integers.
# For the others, going straight to a SAT solver is faster.
_DEFAULT_MILLISECONDS = 300
_TACTICS = "simplify ackermannize_bv simplify bit-blast propagate-values aig sat"


class Reply(NamedTuple):
    """What a solver made of a script.

    Attributes:
        answer: One of "sat", "unsat" and "unknown".
        values: If it is "sat", the value of each constant.
        why_unknown: If it is "unknown", the reason.
        seconds: The solver's processor time.
    """

    answer: str
    values: dict[str, int]
    why_unknown: str = ""
    seconds: float = 0.0


class Solvers:
    """A few processes that answer scripts. They start when needed, and end with `close`."""

    def __init__(self) -> None:
        # Each thread lists itself, since the pool loses one if Ctrl-C comes while it is started.
        self._workers: list[threading.Thread] = []
        self._threads = ThreadPoolExecutor(_PROCESSES, "threex8-verify", self._list_worker)
        self._idle = queue.LifoQueue[subprocess.Popen[str]]()
        self._started: list[subprocess.Popen[str]] = []
        self._asked: list[Future[Reply]] = []

    def ask(self, script: str, timeout: float) -> Future[Reply]:
        """Queue a script. It waits while the queue is long, so that no question is far back."""
        while len(busy := [each for each in self._asked if not each.done()]) >= _LONGEST_QUEUE:
            wait(busy, _POLL_SECONDS, FIRST_COMPLETED)
        self._asked = busy
        self._asked.append(self._threads.submit(self._answer, script, timeout))
        return self._asked[-1]

    def close(self) -> None:
        """End every process and thread, and drop the questions that are still open."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._kill()
        for worker in self._workers:
            while worker.is_alive():
                worker.join(_POLL_SECONDS)
                self._kill()  # it may just have started a process
        for process in self._started:
            process.kill()
            process.communicate()

    def _list_worker(self) -> None:
        """Note the thread in which this runs."""
        self._workers.append(threading.current_thread())

    def _kill(self) -> None:
        """Kill every process that has been started."""
        for process in self._started[:]:
            process.kill()

    def _answer(self, script: str, timeout: float) -> Reply:
        """Put a script to an idle process, or to a new one, and wait for its reply."""
        try:
            process = self._idle.get_nowait()
        except queue.Empty:
            command = [sys.executable, "-P", __file__, *sys.path]
            pipe = subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            self._started.append(process)
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            print(json.dumps([script, timeout]), file=process.stdin, flush=True)
            reply = Reply(*json.loads(process.stdout.readline()))
        except (OSError, ValueError):
            return Reply("unknown", {}, "its process ended, perhaps for lack of memory")
        self._idle.put(process)
        return reply


def awaited(future: Future[Reply]) -> Reply:
    """The reply, once it has come."""
    while not wait([future], _POLL_SECONDS).done:  # on Windows, Ctrl-C does not end a plain wait
        pass
    return future.result()


def solve(script: str, timeout: float) -> Reply:
    """Ask Bitwuzla, which is faster, if it is installed. Z3 gets the time that is left."""
    start = time.perf_counter()
    cpu_start = time.process_time()
    # Without the expected answer, which a solver would take for an error if it found the other.
    lines = [line for line in script.splitlines() if not line.startswith(("(set-info", "(check"))]
    text = "\n".join(lines)
    reply = _ask_bitwuzla(text, min(timeout / 2, _BITWUZLA_SECONDS))
    reply = reply or _ask_z3(text, timeout - (time.perf_counter() - start))
    return reply._replace(seconds=time.process_time() - cpu_start)


def _ask_bitwuzla(text: str, timeout: float) -> Reply | None:
    """None if it is not installed, or has no answer in time."""
    try:
        import bitwuzla  # type: ignore[import-not-found]
    except ImportError:  # it has no wheel for some platforms
        return None

    options = bitwuzla.Options()
    options.set(bitwuzla.Option.PRODUCE_MODELS, True)
    # On these formulas, more simplification costs more time than it saves.
    options.set(bitwuzla.Option.REWRITE_LEVEL, 1)
    options.set(bitwuzla.Option.PP_NORMALIZE, False)
    parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
    parser.parse(text, True, False)  # only parse, and from a string
    solver = parser.bitwuzla()
    # Bitwuzla keeps the GIL. Unlike its own time limit, a callback lets the other thread run.
    deadline = time.monotonic() + timeout
    solver.configure_terminator(lambda: time.monotonic() > deadline)
    answer = str(solver.check_sat())
    values = {}
    for term in parser.get_declared_funs() if answer == "sat" else ():
        if not term.sort().is_fun():
            value = solver.get_value(term).value()
            values[term.symbol().strip("|")] = int(value, 2) if term.sort().is_bv() else int(value)
    return None if answer == "unknown" else Reply(answer, values)


def _ask_z3(text: str, timeout: float) -> Reply:
    """Z3 tries its usual way briefly, and then turns the question into one for a SAT solver."""
    import z3

    if timeout <= 0:
        return Reply("unknown", {}, "timeout")
    context = z3.Context()
    briefly = z3.TryFor(z3.Tactic("qfufbv", context), _DEFAULT_MILLISECONDS, context)
    solver = z3.OrElse(briefly, z3.Then(*_TACTICS.split(), ctx=context), ctx=context).solver()
    solver.set(timeout=math.ceil(timeout * 1000), ctrl_c=False)
    solver.from_string(text)
    answer = str(solver.check())
    values = {}
    for name in solver.model() if answer == "sat" else ():
        if not name.arity():
            value = solver.model()[name]
            values[name.name()] = value.as_long() if z3.is_bv(value) else int(z3.is_true(value))
    return Reply(answer, values, solver.reason_unknown() if answer == "unknown" else "")


def _serve() -> None:
    """Answer each line of standard input."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the proof hears Ctrl-C, and ends this process
    requests = queue.SimpleQueue[str]()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    while True:
        print(json.dumps(solve(*json.loads(requests.get()))), flush=True)


def _listen(requests: queue.SimpleQueue[str]) -> None:
    """Pass on the requests, and end this process as soon as standard input is closed.

    The system closes it when the proof's process ends, even if a signal kills that process.
    """
    for request in sys.stdin:
        requests.put(request)
    os._exit(0)


if __name__ == "__main__":
    sys.path[:] = sys.argv[1:]
    _serve()
