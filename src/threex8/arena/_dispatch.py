"""Where the deals are played: here, in the arena's workers, or by the caller's executor."""

import itertools
import math
import os
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import TypeAlias

from threex8.arena._pool import Pool
from threex8.arena._schedule import GameResult, Match, Referee
from threex8.arena._worker import NoWorkersError

Deals: TypeAlias = Generator[list[GameResult], None, None]
"""The games of each deal, in the order in which the deals finish. Closing it stops the work."""

_QUEUED_PER_WORKER = 4  # deals; with no more, memory stays flat
_PRESUMED_WORKERS = 64  # an executor does not say how many it has


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_here(match: Match, deals: Iterator[int]) -> Deals:
    """In this process."""
    referee = Referee(match)
    return (referee.play_deal(deal) for deal in deals)


def play_in_workers(match: Match, deals: Iterator[int], workers: int | None) -> Deals:
    """In processes of the arena's own or, where they cannot be had, in this one."""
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
    """As one task for each deal."""
    most_running = _QUEUED_PER_WORKER * (workers or _PRESUMED_WORKERS)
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
