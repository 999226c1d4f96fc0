"""Keeping all work with Z3 off the caller's thread.

Python raises ``KeyboardInterrupt`` in the main thread alone. Inside Z3's bindings it can be lost in
a destructor, or turn into a ctypes error. And Z3's terms share one context, which only one thread
may use at a time.
"""

import contextlib
import gc
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import z3

_T = TypeVar("_T")

_POLL_SECONDS = 0.05
_TURN = threading.Lock()
_thread = threading.local()

# Any thread's garbage collection may free a term.
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())


def in_worker(job: Generator[_T, None, None]) -> Generator[_T, None, None]:
    """The job's items. Closing this, or an error while it waits, stops the job and its solver."""
    contexts: list[Any] = []

    def finish() -> None:
        job.close()
        gc.collect()

    with _threads(1, contexts) as worker:
        try:
            while items := _result(worker.submit(_in_turn, lambda: _next(job))):
                yield items[0]
        finally:
            _interrupt([worker.submit(_in_turn, finish)], contexts)


@contextlib.contextmanager
def solver_threads(count: int) -> Iterator[Callable[..., Future[Any]]]:
    """A way to start solvers, each with its own context. Leaving stops those that still run."""
    contexts, started = getattr(_thread, "contexts", []), []

    def submit(*call: Any) -> Future[Any]:
        started.append(pool.submit(*call))
        return started[-1]

    with _threads(count, contexts) as pool:
        try:
            yield submit
        finally:
            _interrupt([future for future in started if not future.cancel()], contexts)


@contextlib.contextmanager
def interruptible(context: Any) -> Iterator[None]:
    """Let a solver of this context be stopped."""
    contexts = getattr(_thread, "contexts", [])
    contexts.append(context)
    try:
        yield
    finally:
        contexts.remove(context)


def _threads(count: int, contexts: list[Any]) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, "threex8-verify", setattr, (_thread, "contexts", contexts))


def _interrupt(futures: list[Future[Any]], contexts: list[Any]) -> None:
    while wait(futures, _POLL_SECONDS).not_done:
        for context in contexts[:]:
            context.interrupt()


def _next(job: Iterator[_T]) -> list[_T]:
    for item in job:
        return [item]
    return []


def _in_turn(work: Callable[[], _T]) -> _T:
    with _TURN:
        return work()


def _result(future: Future[_T]) -> _T:
    while not wait([future], _POLL_SECONDS).done:  # on Windows, Ctrl-C does not end a plain wait
        pass
    return future.result()
