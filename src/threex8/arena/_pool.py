"""Where the deals are played: here, in the arena's own pool, or by the caller's executor.

The pools of ``concurrent.futures`` and loky break as a whole when one worker dies, and cannot kill
one task. The arena's knows which bot each worker is waiting for, and replaces just that worker.
"""

import contextlib
import itertools
import math
import os
import pickle
import sys
import time
import warnings
from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from multiprocessing import connection
from types import ModuleType
from typing import Self, TypeAlias

import cloudpickle

from threex8._util.errors import InvalidValueError
from threex8._util.text import error_text
from threex8.arena._schedule import GameResult, Match, Referee
from threex8.arena._worker import (
    NoWorkersError,
    UnloadableError,
    Worker,
    WorkerError,
    would_fork_threads,
)

_QUEUED_PER_WORKER = 2  # games, so that a worker need not wait for its next one
_POLL_SECONDS = 0.05
_EXIT_SECONDS = 2.0  # for idle workers to flush what their bots wrote
_MAX_ON_WINDOWS = 61  # it cannot wait for more handles at once
_SUBMITTED_PER_WORKER = 4  # deals; with no more, memory stays flat
_PRESUMED_WORKERS = 64  # an executor does not say how many it has

Deals: TypeAlias = Generator[list[GameResult], None, None]
"""The games of each deal, in the order in which the deals finish. Closing it stops the work."""


class Pool:
    """Plays a match's games in worker processes. Leaving its ``with`` leaves none behind."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._workers: list[Worker] = []
        self._pickled = b""
        self._with_stdin = self._avoids_fork = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                deadline = time.monotonic() + _EXIT_SECONDS
                for worker in self._workers:
                    worker.send(None)
                for worker in self._workers:
                    worker.wait_for_exit(deadline - time.monotonic())
        finally:
            self._kill_all()

    def start(self, size: int, *, with_stdin: bool) -> None:
        """Start the workers, or raise `NoWorkersError` with the reason and its remedy."""
        self._with_stdin = with_stdin
        size = min(size, _MAX_ON_WINDOWS) if sys.platform == "win32" else size
        try:
            self._start_first()  # alone, so that a mistake shows just once
            for _ in range(size - 1):
                self._add_worker()
        except NoWorkersError:
            self._kill_all()
            raise

    def play(self, deals: Iterator[int]) -> Iterator[list[GameResult]]:
        """The games of each deal, once all of them have ended."""
        waiting: deque[int] = deque()
        ended: defaultdict[int, list[GameResult]] = defaultdict(list)
        while self._hand_out(waiting, deals):
            connection.wait([worker.pipe for worker in self._workers], _POLL_SECONDS)
            for worker in self._workers.copy():
                for result in worker.poll():
                    deal = self._match.deal_of(result.number)
                    ended[deal].append(result)
                    if len(ended[deal]) == len(self._match.names):
                        yield sorted(ended.pop(deal), key=lambda game: game.number)
                if worker.is_dead:
                    waiting.extendleft(reversed(worker.games))
                    self._workers.remove(worker)
                    if not self._avoids_fork and would_fork_threads():  # they started meanwhile
                        self._start_first()
                    else:
                        self._add_worker()

    def _hand_out(self, waiting: deque[int], deals: Iterator[int]) -> bool:
        """Fill the workers' queues, the shortest first, and say whether any game is in progress."""
        for length in range(_QUEUED_PER_WORKER):
            for worker in self._workers:
                if not waiting and (deal := next(deals, None)) is not None:
                    waiting.extend(self._match.games_of(deal))
                if waiting and len(worker.games) == length:
                    worker.assign(waiting.popleft())
        return any(worker.games for worker in self._workers)

    def _start_first(self) -> None:
        """Find a way in which a worker gets the bots."""
        self._avoids_fork = would_fork_threads()
        try:
            self._start_with(pickle)
        except UnloadableError:
            # pickle refers to a function or class by its module, which a worker may not have, as
            # for a notebook, a script or a lambda. cloudpickle sends the code itself. It comes
            # second, since it also sends the globals that the code uses, and fails on a lock there.
            self._start_with(cloudpickle)

    def _start_with(self, pickler: ModuleType) -> None:
        try:
            self._pickled = pickler.dumps(self._match)
        except Exception as error:
            raise UnloadableError(error_text(error)) from error
        try:
            self._add_worker().wait_until_ready()
        except UnloadableError:
            self._workers[-1].kill()
            self._workers.pop().close()
            raise

    def _add_worker(self) -> Worker:
        worker = Worker(self._match)
        self._workers.append(worker)  # before it starts, so that Ctrl-C cannot lose track of it
        worker.start(with_stdin=self._with_stdin, avoids_fork=self._avoids_fork)
        worker.send(self._pickled)
        return worker

    def _kill_all(self) -> None:
        for worker in self._workers:
            worker.kill()
        while self._workers:
            self._workers.pop().close()


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def try_bots(match: Match, *, has_pool: bool) -> None:
    """Refuse a bot that cannot be made. With a time limit a worker tries, since it may hang."""
    runs_code = any(
        isinstance(each, type) or (isinstance(each, str) and ":" in each) for each in match.entrants
    )
    if has_pool and runs_code and math.isfinite(match.time_limit):
        try:
            with contextlib.suppress(NoWorkersError), Pool(match) as pool:
                pool.start(1, with_stdin=False)
                return
        except WorkerError as error:
            raise InvalidValueError(str(error)) from None
    Referee(match).try_bots()


def play_here(match: Match, deals: Iterator[int]) -> Deals:
    """Play the deals in this process."""
    referee = Referee(match)
    return (referee.play_deal(deal) for deal in deals)


def play_in_workers(match: Match, deals: Iterator[int], workers: int | None) -> Deals:
    """Play the deals in the arena's own workers or, if those cannot be used, in this process."""
    size = workers or cores()
    first = list(itertools.islice(deals, size))  # to start no more workers than there is work for
    if not first:
        return
    size, deals = min(size, len(first) * len(match.names)), itertools.chain(first, deals)
    with Pool(match) as pool:
        try:
            pool.start(size, with_stdin=workers == 1)
        except NoWorkersError as error:
            obstacle = str(error)
        else:
            yield from pool.play(deals)
            return
    if len(first) > 1 or math.isfinite(match.time_limit):
        message = f"the match runs on one core, where no bot can be stopped: {obstacle}"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    yield from play_here(match, deals)


def play_by(executor: Executor, match: Match, deals: Iterator[int], workers: int | None) -> Deals:
    """Have an executor play the deals, as one task each."""
    most_running = _SUBMITTED_PER_WORKER * (workers or _PRESUMED_WORKERS)
    running: set[Future[list[GameResult]]] = set()
    try:
        while True:
            for deal in itertools.islice(deals, most_running - len(running)):
                running.add(executor.submit(_play_deal, match, deal))
            if not running:
                return
            # With a timeout, Ctrl-C gets through on Windows too.
            done = wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done
            for future in sorted(done, key=lambda one: one.cancelled() or bool(one.exception())):
                running.remove(future)
                yield future.result()
    finally:
        for future in running:
            future.cancel()


def _play_deal(match: Match, deal: int) -> list[GameResult]:
    return Referee(match).play_deal(deal)
