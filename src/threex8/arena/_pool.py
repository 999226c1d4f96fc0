"""The arena's own pool of workers.

The pools of ``concurrent.futures`` and loky break as a whole when one worker dies, and cannot kill
one task. This one knows which bot each worker is waiting for, and replaces just that worker.
"""

import pickle
import sys
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from multiprocessing import connection
from types import ModuleType
from typing import Self

from threex8._checks.extras import install_command
from threex8._text.quoting import error_text
from threex8.arena._schedule import GameResult, Match
from threex8.arena._worker import NoWorkersError, UnloadableError, Worker

_QUEUED_PER_WORKER = 2  # games, so that a worker need not wait for its next one
_POLL_SECONDS = 0.05
_EXIT_SECONDS = 2.0  # for idle workers to flush what their bots wrote
_MAX_ON_WINDOWS = 61  # it cannot wait for more handles at once


class Pool:
    """Plays a match's games in worker processes. Leaving its ``with`` leaves none behind."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._workers: list[Worker] = []
        self._pickled = b""
        self._with_stdin = False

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
            self._start(size, pickle)
        except UnloadableError as error:
            # pickle refers to a function or class by its module, which a notebook or a lambda
            # lacks. cloudpickle sends the code itself.
            try:
                import cloudpickle
            except ImportError:
                remedy = f"With {install_command('arena')}, any function or class can be sent"
                raise NoWorkersError(f"{error}. {remedy}") from None
            self._start(size, cloudpickle)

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
                    self._add_worker().send(self._pickled)

    def _hand_out(self, waiting: deque[int], deals: Iterator[int]) -> bool:
        """Fill the workers' queues, the shortest first. Whether any game is left to wait for."""
        for length in range(_QUEUED_PER_WORKER):
            for worker in self._workers:
                if not waiting and (deal := next(deals, None)) is not None:
                    waiting.extend(self._match.games_of(deal))
                if waiting and len(worker.games) == length:
                    worker.assign(waiting.popleft())
        return any(worker.games for worker in self._workers)

    def _start(self, size: int, pickler: ModuleType) -> None:
        try:
            self._pickled = pickler.dumps(self._match)
        except Exception as error:
            raise UnloadableError(error_text(error)) from error
        try:
            first = self._add_worker()  # alone, so that a mistake shows just once
            first.send(self._pickled)
            first.wait_until_ready()
            for worker in [self._add_worker() for _ in range(size - 1)]:
                worker.send(self._pickled)
        except NoWorkersError:
            self._kill_all()
            raise

    def _add_worker(self) -> Worker:
        worker = Worker(self._match)
        self._workers.append(worker)  # before it starts, so that Ctrl-C cannot lose track of it
        worker.start(with_stdin=self._with_stdin)
        return worker

    def _kill_all(self) -> None:
        for worker in self._workers:
            worker.kill()
        while self._workers:
            self._workers.pop().close()
