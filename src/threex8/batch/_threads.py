"""Sharing a loop over the games between threads."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

_T = TypeVar("_T")

_FEWEST_ROWS = 1024  # for each thread: waking one takes as long as stepping hundreds of games


def run(
    loop: Callable[..., _T], shared: tuple[Any, ...], by_row: tuple[Any, ...], threads: int
) -> list[_T]:
    """``loop(*shared, *by_row)`` for consecutive parts of the rows. This thread takes the first."""
    rows = len(by_row[0])
    if threads == 1 or (parts := min(threads, rows // _FEWEST_ROWS)) <= 1:
        return [loop(*shared, *by_row)]
    bounds = itertools.pairwise(rows * part // parts for part in range(parts + 1))
    first, *others = [[array[start:end] for array in by_row] for start, end in bounds]
    futures = []
    try:
        for part in others:
            futures.append(_pool(threads - 1, os.getpid()).submit(loop, *shared, *part))
        return [loop(*shared, *first), *(future.result() for future in futures)]
    finally:
        wait(futures)  # even after Ctrl-C, no thread goes on changing games


@functools.cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own pool."""
    return ThreadPoolExecutor(workers, thread_name_prefix="threex8")
