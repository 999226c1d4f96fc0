"""Where the deals are played: here, in the arena's own pool, or by the caller's executor.

The pools of ``concurrent.futures`` and loky break as a whole when one worker dies, and cannot kill
one task. The arena's pool knows which bot each worker is running, and replaces just that worker.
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
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from multiprocessing import connection
from types import ModuleType
from typing import Self, TypeAlias

import attrs
import cloudpickle

from threex8._util.errors import InvalidValueError
from threex8._util.text import error_text
from threex8.arena._entrants import from_main_script
from threex8.arena._schedule import GameResult, Match, Referee
from threex8.arena._variables import Snapshot, Variables, take_snapshot
from threex8.arena._worker import (
    WITHOUT_WORKERS,
    NoWorkersError,
    Setup,
    UnloadableError,
    Worker,
    WorkerError,
    imports_main,
    would_fork_threads,
)

_QUEUED_PER_WORKER = 2  # games, so that a worker need not wait for its next one
_POLL_SECONDS = 0.05
_EXIT_SECONDS = 2.0  # for idle workers to flush what their bots wrote
_MAX_ON_WINDOWS = 61  # it cannot wait for more handles at once
_SUBMITTED_PER_WORKER = 4  # deals that an executor has at a time, so that memory stays flat
_PRESUMED_WORKERS = 64  # an executor does not say how many it has
_WAIT_SECONDS = 0.5  # for an executor; with no timeout, Ctrl-C would not get through on Windows
_VARIABLES_NAMED = 5  # the most that a message lists

Deals: TypeAlias = Generator[list[GameResult], None, None]
"""The games of each deal, in the order in which the deals finish. Closing it stops the work."""


class Pool:
    """Plays a match's games in worker processes. They are all killed when its ``with`` ends."""

    def __init__(self, match: Match, *, compares_variables: bool = True) -> None:
        self._match = match
        self._compares_variables = compares_variables
        self._workers: list[Worker] = []
        self._setup: Setup | None = None
        self._with_stdin = False
        self._avoids_fork = False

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
                    self._replace(worker)

    def _replace(self, dead: Worker) -> None:
        self._workers.remove(dead)
        if not self._avoids_fork and would_fork_threads():  # a thread has started during the match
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
        """Start one worker, and find the `Setup` with which it has the same bots as we do."""
        self._avoids_fork = would_fork_threads()
        try:
            self._load_and_compare()
        except UnloadableError:
            # A worker cannot look up "__main__:bot" in a notebook, or in a script that it does not
            # run. It can still be sent the bot itself.
            entrants = list(self._match.entrants)
            bots = [from_main_script(entrant) for entrant in entrants]
            if all(bot is None for bot in bots):
                raise
            for index, bot in enumerate(bots):
                if bot is not None:
                    entrants[index] = bot
            self._match = attrs.evolve(self._match, entrants=tuple(entrants))
            self._load_and_compare()

    def _load_and_compare(self) -> None:
        """Start a worker with the match, and with our value of each variable that differs there."""
        is_fork = not (self._avoids_fork or imports_main())
        if is_fork or not self._compares_variables:
            self._load_match(snapshot=None)
            return
        # A new interpreter imports each module afresh, and misses what the program has changed.
        variables = Variables(self._match.entrants)
        differences = self._load_match(take_snapshot(variables))
        if differences:
            self._drop_last_worker()
            self._load_values(variables, differences)

    def _load_match(self, snapshot: Snapshot | None) -> set[str]:
        """Start a worker, and return the variables that differ there."""
        try:
            return self._load_match_by(pickle, snapshot)
        except UnloadableError:
            # pickle refers to a function or class by its module, which a worker may not have, as
            # for a notebook, a script or a lambda. cloudpickle sends the code itself. It comes
            # second, since it also sends the globals that the code uses, and fails on a lock there.
            return self._load_match_by(cloudpickle, snapshot)

    def _load_match_by(self, pickler: ModuleType, snapshot: Snapshot | None) -> set[str]:
        setup = Setup(_pickled(self._match, pickler), dict(os.environ), snapshot)
        return self._try_setup(setup)

    def _load_values(self, variables: Variables, differences: set[str]) -> None:
        """Start a worker that gets our values of these variables, and check that it has them."""
        assert self._setup is not None
        values = variables.values()
        changed = {name: values[name][0] for name in differences}
        with contextlib.suppress(UnloadableError):  # the differences remain
            setup = attrs.evolve(self._setup, pickled_values=_pickled(changed, pickle))
            differences = self._try_setup(setup)
        if differences:
            raise NoWorkersError(
                f"a worker would play other bots, which differ in {_listed(differences)}. "
                f"Set that when its module is imported, or {WITHOUT_WORKERS}"
            )

    def _try_setup(self, setup: Setup) -> set[str]:
        """Start a worker with this setup, which later ones get too, and return what differs."""
        self._setup = setup
        try:
            return self._add_worker().wait_until_ready()
        except UnloadableError:
            self._drop_last_worker()
            raise

    def _drop_last_worker(self) -> None:
        self._workers[-1].kill()
        self._workers.pop().close()

    def _add_worker(self) -> Worker:
        worker = Worker(self._match)
        self._workers.append(worker)  # before it starts, so that Ctrl-C cannot lose track of it
        worker.start(with_stdin=self._with_stdin, avoids_fork=self._avoids_fork)
        worker.send(self._setup)
        return worker

    def _kill_all(self) -> None:
        for worker in self._workers:
            worker.kill()
        while self._workers:
            self._workers.pop().close()


def _pickled(value: object, pickler: ModuleType) -> bytes:
    try:
        return bytes(pickler.dumps(value))
    except Exception as error:
        raise UnloadableError(error_text(error)) from error


def _listed(variables: Iterable[str]) -> str:
    names = sorted(variables)
    more = len(names) - _VARIABLES_NAMED
    return ", ".join(names[:_VARIABLES_NAMED]) + (f" and {more} more" if more > 0 else "")


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def try_bots(match: Match, *, has_pool: bool) -> None:
    """Refuse a bot that cannot be made. With a time limit, a worker makes it, as that may hang."""
    runs_code = any(
        isinstance(each, type) or (isinstance(each, str) and ":" in each) for each in match.entrants
    )
    if has_pool and runs_code and math.isfinite(match.time_limit):
        pool = Pool(match, compares_variables=False)  # comparing would import the bots here
        try:
            with contextlib.suppress(NoWorkersError), pool:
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
    size = min(size, len(first) * len(match.names))
    deals = itertools.chain(first, deals)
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
    _warn_of_differences(executor, match)
    try:
        while True:
            for deal in itertools.islice(deals, most_running - len(running)):
                running.add(executor.submit(_play_deal, match, deal))
            if not running:
                return
            done = wait(running, timeout=_WAIT_SECONDS, return_when=FIRST_COMPLETED).done
            for future in sorted(done, key=_has_failed):  # count the good deals before raising
                running.remove(future)
                yield future.result()
    finally:
        for future in running:
            future.cancel()


def _has_failed(future: Future[list[GameResult]]) -> bool:
    return future.cancelled() or bool(future.exception())


def _warn_of_differences(executor: Executor, match: Match) -> None:
    """Warn if one of the executor's workers has other variables than this process.

    The worker keeps its values, since the executor's owner may have set them on purpose.
    """
    snapshot = take_snapshot(Variables(match.entrants))
    if not snapshot.digests:
        return
    answer = executor.submit(snapshot.differences, match.entrants)
    try:
        while not answer.done():
            wait([answer], timeout=_WAIT_SECONDS)
    finally:
        answer.cancel()
    if differences := answer.result():
        message = (
            f"the executor's workers may play other bots, which differ in {_listed(differences)}. "
            "Set that alike here and in the executor's initializer, or pass no executor"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=4)


def _play_deal(match: Match, deal: int) -> list[GameResult]:
    return Referee(match).play_deal(deal)
