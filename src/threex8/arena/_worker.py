"""A worker process, as the arena sees it. `_serving` is the other end."""

import contextlib
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Iterator
from multiprocessing import connection

from threex8._util.text import error_text
from threex8.arena import _journal, _serving
from threex8.arena._game import Playout, timeout_fault
from threex8.arena._schedule import GameResult, Match

_POLL_SECONDS = 0.1
_GUARD = (
    "workers start by importing the main script, and did not get through it. "
    'Put the call under `if __name__ == "__main__":`, or pass workers=1'
)


class NoWorkersError(Exception):
    """The match cannot be played in worker processes. The message says why, and what to do."""


class UnloadableError(NoWorkersError):
    """A bot cannot be pickled here, or not be loaded in a worker."""

    def __str__(self) -> str:
        return (
            f"a bot cannot be sent to a worker ({self.args[0]}). Define it at the top of a module "
            'and name it as "module:name", or pass workers=1'
        )


class WorkerError(Exception):
    """A worker failed while no bot was deciding, so that none can be blamed."""


class Worker:
    """A process that plays the games assigned to it, in order."""

    def __init__(self, match: Match) -> None:
        self.games: deque[int] = deque()  # assigned, and not ended yet
        self.is_dead = False
        self._match = match
        self._process: multiprocessing.Process | None = None
        self._overflow = b""  # of the current game's journal
        self._watched = (0, 0.0)  # a decision, and since when it has been seen going on

    def start(self, *, with_stdin: bool) -> None:
        """Start the process in the platform's or the program's chosen way."""
        # multiprocessing sets this while a new process imports the main script. Getting here then
        # means that the script has no guard, which the parent will say in one line.
        if getattr(multiprocessing.current_process(), "_inheriting", False):
            os._exit(1)
        if _imports_main() and getattr(sys.modules["__main__"], "__file__", "") == "<stdin>":
            raise NoWorkersError("workers cannot import a script from standard input. Use a file")
        try:
            memory = multiprocessing.RawArray("B", _journal.SIZE)
            self._journal = _journal.Journal(memory)
            self.pipe, far_end = multiprocessing.Pipe()
            with far_end:
                arguments = (far_end, memory, with_stdin)
                self._process = multiprocessing.Process(target=_serving.serve, args=arguments)
                self._process.start()
        except (EOFError, ConnectionError) as error:  # the fork server died importing the script
            raise NoWorkersError(_GUARD) from error
        except Exception as error:
            raise NoWorkersError(f"no worker can be started ({error_text(error)})") from error

    def wait_until_ready(self) -> None:
        """Wait for the answer to the pickled match."""
        assert self._process is not None
        while not self.pipe.poll(_POLL_SECONDS) and self._process.is_alive():
            pass
        for message in self._messages():
            if isinstance(message, _serving.Stopped):
                raise UnloadableError(message.reason)
            return
        raise NoWorkersError(_GUARD if _imports_main() else "a worker died loading the bots")

    def send(self, message: bytes | int | None) -> None:
        """The pickled match, a game's number, or None to exit."""
        with contextlib.suppress(ConnectionError):  # `poll` will find that it has died
            self.pipe.send(message)

    def assign(self, number: int) -> None:
        """Have a game played."""
        self.games.append(number)
        self.send(number)

    def poll(self) -> Iterator[GameResult]:
        """The games that have ended. If a bot has crashed or is overdue, its game is the last."""
        assert self._process is not None
        decision, now = self._journal.decision, time.monotonic()
        if decision != self._watched[0]:
            self._watched = (decision, now)
        is_overdue = decision != 0 and now - self._watched[1] > self._match.time_limit
        has_died = not self._process.is_alive()
        if has_died or is_overdue:
            self.kill()
            self._process.join()
        yield from self._results()
        if not (has_died or is_overdue):
            return
        status, self.is_dead = self._process.exitcode or 0, True
        self.close()
        # A job scheduler sends SIGTERM to all processes, in any order. On Windows our own kill
        # has that status too.
        if has_died and status == -signal.SIGTERM:
            raise KeyboardInterrupt
        if has_died and not self._journal.decision:
            raise WorkerError(f"a worker died between decisions, {_cause_of_death(status)}")
        if has_died:
            yield self._failed_game(f"ended its process {_cause_of_death(status)}")
        elif self._journal.decision == decision:  # or else it had moved on, and is played again
            yield self._failed_game(timeout_fault(self._match.time_limit))

    def wait_for_exit(self, seconds: float) -> None:
        """Wait until the process has ended, but no longer than that."""
        assert self._process is not None
        connection.wait([self._process.sentinel], max(seconds, 0))

    def kill(self) -> None:
        """Kill the process and, where there are process groups, all that its bots have started."""
        if self._process is None or self._process.pid is None:
            return
        self._process.kill()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):  # the group is empty
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Release a process that has been killed."""
        process, self._process = self._process, None
        if process is not None:
            self.pipe.close()
            if process.pid is not None:
                process.join()

    def _messages(self) -> Iterator[object]:
        with contextlib.suppress(EOFError, OSError):  # it has died, perhaps within a message
            while self.pipe.poll():
                yield self.pipe.recv()

    def _results(self) -> Iterator[GameResult]:
        for message in self._messages():
            if isinstance(message, GameResult):
                self.games.popleft()
                self._overflow = b""
                yield message
            elif isinstance(message, bytes):
                self._overflow += message
            elif isinstance(message, _serving.Stopped):
                raise KeyboardInterrupt if message.is_interrupt else WorkerError(message.reason)

    def _failed_game(self, fault: str) -> GameResult:
        number = self.games.popleft()
        played = Playout(self._match.start(number))
        for action, nanoseconds in _journal.entries(self._overflow + self._journal.content):
            played.play(action, nanoseconds)
        played.fault = fault
        return self._match.result(number, played, setup={})


def _imports_main() -> bool:
    return multiprocessing.get_start_method() != "fork"


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"with exit status {status}"
    names = {int(known): known.name for known in signal.Signals}
    return f"with signal {names.get(-status, -status)}"
