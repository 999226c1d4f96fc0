"""Getting deals played: here, in processes of our own, or by the caller's executor."""

import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from multiprocessing import connection
from typing import TypeAlias

from threex8.arena._deal import GameResult, Match, play_deal
from threex8.arena._entrants import error_text

Deals: TypeAlias = Generator[list[GameResult], None, None]

_QUEUED_PER_WORKER = 4  # deals handed out for each worker; with no more, memory stays flat
_PRESUMED_WORKERS = 64  # an executor does not say how many it has
_MAX_ON_WINDOWS = 61


def play_deals(match: Match, deals: int, executor: Executor | None, workers: int | None) -> Deals:
    """The games of each deal, in the order in which they finish. Closing it stops the work."""
    if executor is not None:
        return _submitted(match, deals, executor, workers or _PRESUMED_WORKERS, cancel=True)
    workers = min(workers or cores(), _MAX_ON_WINDOWS if sys.platform == "win32" else deals, deals)
    if workers > 1 and _is_picklable(match):
        return _in_processes(match, deals, workers)
    return (play_deal(match, deal) for deal in range(deals))


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _is_picklable(match: Match) -> bool:
    try:
        pickle.dumps(match)
    except Exception as error:
        warnings.warn(
            f"the match runs on one core, since a bot cannot be pickled ({error_text(error)}): "
            "define it at the top of a module, or pass workers=1",
            RuntimeWarning,
            stacklevel=4,
        )
        return False
    return True


def _submitted(
    match: Match, deals: int, executor: Executor, workers: int, *, cancel: bool
) -> Deals:
    waiting = iter(range(deals))
    running: set[Future[list[GameResult]]] = set()
    try:
        while True:
            for deal in itertools.islice(waiting, _QUEUED_PER_WORKER * workers - len(running)):
                running.add(executor.submit(play_deal, match, deal))
            if not running:
                return
            # With a timeout, Ctrl-C gets through on Windows too.
            done = wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done
            for future in sorted(done, key=lambda one: one.cancelled() or bool(one.exception())):
                running.remove(future)
                yield future.result()
    finally:
        for future in running if cancel else ():
            future.cancel()


def _in_processes(match: Match, deals: int, workers: int) -> Deals:
    listener, stop = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, initializer=_init_worker, initargs=(listener,))
    with listener, stop, pool:
        try:
            # Before Python 3.12, a pool whose workers exit trips over cancelled futures.
            yield from _submitted(match, deals, pool, workers, cancel=False)
        except BaseException:
            stop.send_bytes(b"stop")  # or else we would wait for a bot that never answers
            raise


def _init_worker(stop: "connection.Connection") -> None:
    """Make a worker leave Ctrl-C to its parent, and exit when the parent says so or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        connection.wait([stop, parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
