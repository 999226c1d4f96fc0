"""Keeping all work with Z3 off the caller's thread.

Python raises ``KeyboardInterrupt`` in the main thread alone. Inside Z3's bindings it can be lost in
a destructor, or turn into a ctypes error. And Z3's terms share one context, which only one thread
may use at a time.
"""

import contextlib
import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import z3

_T = TypeVar("_T")
_Reply = TypeVar("_Reply")

_SOLVERS = min(4, os.cpu_count() or 1)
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


def solved_ahead(
    tasks: Iterable[tuple[_T, Callable[[], _Reply]]],
) -> Generator[tuple[_T, _Reply], None, None]:
    """Each item with the result of its call, in order. Other threads work ahead on the next few.

    A call must keep to a context of its own. Closing this stops the solvers that still run.
    """
    contexts, coming = getattr(_thread, "contexts", []), iter(tasks)
    waiting = deque[tuple[_T, Future[_Reply]]]()
    with _threads(_SOLVERS, contexts) as pool:
        try:
            while True:
                busy = [reply for _, reply in waiting if not reply.done()]
                if waiting and waiting[0][1].done():
                    item, reply = waiting.popleft()
                    yield item, reply.result()
                elif len(busy) <= _SOLVERS and (task := next(coming, None)):
                    waiting.append((task[0], pool.submit(task[1])))
                elif waiting:
                    wait(busy, return_when=FIRST_COMPLETED)
                else:
                    return
        finally:
            _interrupt([reply for _, reply in waiting if not reply.cancel()], contexts)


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
