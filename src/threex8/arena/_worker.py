"""A worker process: how the arena starts and watches it, and what runs inside it.

The worker greets, and gets a `Setup`. It answers that it is ready, and then answers each game's
number with the game's result, until it gets None.
"""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterator
from multiprocessing import connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from threex8._util.text import error_text, one_line
from threex8.arena._game import Playout, timeout_fault
from threex8.arena._journal import DECIDING, JOURNAL_SIZE, LOADING, Journal, journal_entries
from threex8.arena._schedule import GameResult, Match, Referee
from threex8.arena._variables import Snapshot

_GREETING = "here"
_POLL_SECONDS = 0.1
_SETUP_SECONDS = 30.0  # beyond the time limit, for loading, making or copying a bot
WITHOUT_WORKERS = "pass workers=1 and no time_limit"
_GUARD = (
    "workers start by importing the main script, and did not get through it. "
    f'Put the call under `if __name__ == "__main__":`, or {WITHOUT_WORKERS}'
)


class NoWorkersError(Exception):
    """The match cannot be played in worker processes. The message says why, and what to do."""


class UnloadableError(NoWorkersError):
    """A bot cannot be pickled here, or not be loaded in a worker."""

    def __str__(self) -> str:
        return (
            f"a bot cannot be sent to a worker ({self.args[0]}). Define it at the top of a module "
            f'other than the main script and name it as "module:name", or {WITHOUT_WORKERS}'
        )


class WorkerError(Exception):
    """A worker failed while no bot was deciding, so the match stops."""


@attrs.frozen
class Setup:
    """What a worker needs before its first game."""

    pickled_match: bytes
    environment: dict[str, str]  # a fork server passes on only the one that it started with
    snapshot: Snapshot | None  # of the parent's variables, if the worker is to compare its own
    pickled_values: bytes = b""  # the parent's values of the variables that differ in a worker


@attrs.frozen
class _Ready:
    """A worker's answer to its `Setup`."""

    differences: set[str]  # the variables that are not as in the snapshot


@attrs.frozen
class _Stopped:
    """A worker's last message, after an error that is no bot's decision."""

    reason: str
    is_interrupt: bool


class Worker:
    """A process that plays the games assigned to it, in order."""

    def __init__(self, match: Match) -> None:
        self.games: deque[int] = deque()  # assigned, and not ended yet
        self.is_dead = False
        self._match = match
        self._process: BaseProcess | None = None
        self._has_greeted = False
        self._unsent: list[object] = []  # the messages that wait for its greeting
        self._overflow = b""  # what did not fit into the journal in the current game
        self._watched_step = 0  # the journal's step at the latest look
        self._watched_since = 0.0  # when that step was first seen

    def start(self, *, with_stdin: bool, avoids_fork: bool) -> None:
        """Start the process as `multiprocessing` would, or spawn it without the main script."""
        # multiprocessing sets this while a new process imports the main script. Getting here then
        # means that the script has no guard, which the parent will say in one line.
        if getattr(multiprocessing.current_process(), "_inheriting", False):
            os._exit(1)
        if imports_main() and getattr(sys.modules["__main__"], "__file__", "") == "<stdin>":
            raise NoWorkersError("workers cannot import a script from standard input. Use a file")
        context: Any = multiprocessing.get_context("spawn" if avoids_fork else None)
        try:
            memory = context.RawArray("B", JOURNAL_SIZE)
            self._journal = Journal(memory)
            self.pipe, far_end = context.Pipe()
            hiding = _main_script_hidden() if avoids_fork else contextlib.nullcontext()
            with far_end, hiding:
                self._process = context.Process(target=_serve, args=(far_end, memory, with_stdin))
                self._process.start()
        except (EOFError, ConnectionError) as error:  # the fork server died importing the script
            raise NoWorkersError(_GUARD) from error
        except Exception as error:
            raise NoWorkersError(f"no worker can be started ({error_text(error)})") from error

    def wait_until_ready(self) -> set[str]:
        """Wait for the answer to the `Setup`, and return the variables that differ there."""
        assert self._process is not None
        is_alive = True
        while is_alive:
            connection.wait([self.pipe, self._process.sentinel], _POLL_SECONDS)
            is_alive = self._process.is_alive()
            for message in self._messages():
                if isinstance(message, _Stopped):
                    raise UnloadableError(message.reason)
                assert isinstance(message, _Ready)
                return message.differences
            if self._overdue_step():
                raise self._setup_error()
        is_unguarded = imports_main() and not self._has_greeted
        raise NoWorkersError(_GUARD if is_unguarded else "a worker died loading the bots")

    def send(self, message: object) -> None:
        """Send the `Setup`, a game's number, or None to exit.

        Nothing is written before the greeting: on Windows, a large write to a worker that died as
        it started would block for ever.
        """
        if not self._has_greeted:
            self._unsent.append(message)
            return
        with contextlib.suppress(ConnectionError):  # `poll` will find that it has died
            self.pipe.send(message)

    def assign(self, number: int) -> None:
        """Have a game played."""
        self.games.append(number)
        self.send(number)

    def poll(self) -> Iterator[GameResult]:
        """The games that have ended. If a bot has crashed or is overdue, its game is the last."""
        assert self._process is not None
        overdue = self._overdue_step()
        has_died = not self._process.is_alive()
        if has_died or overdue:
            self.kill()
            self._process.join()
        yield from self._results()
        if not (has_died or overdue):
            return
        status = self._process.exitcode or 0
        self.is_dead = True
        self.close()
        # A job scheduler sends SIGTERM to all processes, in any order. On Windows our own kill
        # has that status too.
        if has_died and status == -signal.SIGTERM:
            raise KeyboardInterrupt
        was_deciding = self._journal.step and self._journal.task == DECIDING
        if has_died and not was_deciding:
            raise WorkerError(f"a worker died between decisions, {_cause_of_death(status)}")
        if has_died:
            yield self._failed_game(f"ended its process {_cause_of_death(status)}")
        elif self._journal.step == overdue:  # if it answered just in time, its game is played again
            if not was_deciding:
                raise self._setup_error()
            yield self._failed_game(timeout_fault(self._match.time_limit))

    def wait_for_exit(self, seconds: float) -> None:
        """Wait at most this long for the process to end. One that never greeted is not awaited."""
        if self._process is not None and self._has_greeted:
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

    def _overdue_step(self) -> int:
        """The journal's step if it has taken too long, or else 0."""
        step = self._journal.step
        now = time.monotonic()
        if step != self._watched_step:
            self._watched_step = step
            self._watched_since = now
        limit = self._match.time_limit
        if self._journal.task != DECIDING:
            limit += _SETUP_SECONDS
        return step if now - self._watched_since > limit else 0

    def _setup_error(self) -> WorkerError:
        task = self._journal.task
        limit = self._match.time_limit + _SETUP_SECONDS
        name = "a bot" if task < 0 else one_line(self._match.names[task])
        return WorkerError(
            f"{name} took more than {limit:g} s to be loaded, made or copied, "
            f"which is the time limit and {_SETUP_SECONDS:g} s more"
        )

    def _messages(self) -> Iterator[object]:
        """The messages that have arrived. The greeting is answered here, and not passed on."""
        with contextlib.suppress(EOFError, OSError):  # it has died, perhaps within a message
            while self.pipe.poll():
                message = self.pipe.recv()
                if message != _GREETING:
                    yield message
                    continue
                self._has_greeted = True
                while self._unsent:
                    self.send(self._unsent.pop(0))

    def _results(self) -> Iterator[GameResult]:
        for message in self._messages():
            if isinstance(message, GameResult):
                self.games.popleft()
                self._overflow = b""
                yield message
            elif isinstance(message, bytes):
                self._overflow += message
            elif isinstance(message, _Stopped):
                raise KeyboardInterrupt if message.is_interrupt else WorkerError(message.reason)

    def _failed_game(self, fault: str) -> GameResult:
        """The result of the game that the worker was playing, rebuilt from its journal."""
        number = self.games.popleft()
        played = Playout(self._match.start(number))
        for action, nanoseconds in journal_entries(self._overflow + self._journal.content):
            played.play(action, nanoseconds)
        played.fault = fault
        return self._match.result(number, played, setup={})


def would_fork_threads() -> bool:
    """Whether workers start by a fork, while this process has other threads.

    A fork copies the threads' locks but not the threads, so the worker could wait for ever.
    """
    if imports_main():
        return False
    if threading.active_count() > 1:
        return True
    if _has_native_threads():
        # Some libraries, such as NumPy's OpenBLAS, end their threads before any fork, which makes
        # it safe. A trial fork shows which threads stay.
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(OSError):
            child = os.fork()
            if child == 0:
                os._exit(0)
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    return _has_native_threads()


def _has_native_threads() -> bool:
    return len(list(Path("/proc/self/task").glob("*"))) > 1


_MAIN_LOCK = threading.Lock()


@contextlib.contextmanager
def _main_script_hidden() -> Iterator[None]:
    """Hide the main script from `multiprocessing`, which would run it again, guarded or not."""
    with _MAIN_LOCK:
        main = sys.modules["__main__"]
        stand_in = ModuleType("__main__")
        vars(stand_in).update(vars(main), __file__=None, __spec__=None)
        sys.modules["__main__"] = stand_in
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def imports_main() -> bool:
    """Whether `multiprocessing` starts processes that import the main script, and not forks."""
    return multiprocessing.get_start_method() != "fork"


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"with exit status {status}"
    names = {int(known): known.name for known in signal.Signals}
    return f"with signal {names.get(-status, -status)}"


def _serve(pipe: "connection.Connection", memory: Any, with_stdin: bool) -> None:
    """What runs inside the worker."""
    _detach(with_stdin=with_stdin)
    _die_with_parent()
    try:
        journal = Journal(memory, overflow=pipe.send)
        pipe.send(_GREETING)
        referee, differences = _set_up(pipe.recv(), journal)
        pipe.send(_Ready(differences))
        for number in iter(pipe.recv, None):
            journal.clear()
            pipe.send(referee.play(number))
    except BaseException as error:
        with contextlib.suppress(OSError):  # the parent has gone
            pipe.send(_Stopped(error_text(error), isinstance(error, KeyboardInterrupt)))


def _set_up(setup: Setup, journal: Journal) -> tuple[Referee, set[str]]:
    """Load the match, and find the variables that are still not the parent's."""
    snapshot = setup.snapshot
    with journal.doing(LOADING):
        _take_environment(setup.environment)
        match = pickle.loads(setup.pickled_match)
        if snapshot and setup.pickled_values:
            variables = snapshot.variables_here(match.entrants)
            variables.assign(pickle.loads(setup.pickled_values))
        differences = snapshot.differences(match.entrants) if snapshot else set()
    referee = Referee(match, journal)
    referee.try_bots()
    if snapshot and differences:
        # Making a bot may set a variable, as it has in the parent: it may load a model, say.
        with journal.doing(LOADING):
            differences &= snapshot.differences(match.entrants)
    return referee, differences


def _take_environment(environment: dict[str, str]) -> None:
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    for name, value in environment.items():
        if os.environ.get(name) != value:
            os.environ[name] = value


def _detach(*, with_stdin: bool) -> None:
    """Leave Ctrl-C to the parent, and lead a process group, so that one kill reaches children."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the parent's handler
    if with_stdin:  # for a debugger; multiprocessing has replaced it with an empty one
        with contextlib.suppress(OSError):
            sys.stdin = os.fdopen(0, closefd=False)
    if sys.platform == "win32":
        return
    if with_stdin:
        os.setsid()  # within the parent's session, only the foreground group may read the terminal
    else:
        os.setpgid(0, 0)
        for number in (signal.SIGTTIN, signal.SIGTTOU):  # using the terminal must not suspend it
            signal.signal(number, signal.SIG_IGN)


def _die_with_parent() -> None:
    """Leave no worker behind, even if the parent is killed and cannot clean up."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        import fcntl

        # The kernel kills this process group as soon as the parent's end of the pipe closes.
        # Unlike the thread below, that works while a bot's C code holds the interpreter lock.
        with contextlib.suppress(OSError):  # some sandboxes lack it
            fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(parent.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        connection.wait([parent.sentinel])
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
