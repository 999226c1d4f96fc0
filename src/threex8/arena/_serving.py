"""What runs inside a worker process."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from multiprocessing import connection
from typing import Any

import attrs

from threex8._util.text import error_text
from threex8.arena._game import resolve
from threex8.arena._journal import Journal
from threex8.arena._schedule import Referee


@attrs.frozen
class Stopped:
    """A worker's last message, after an error that is no bot's decision."""

    reason: str
    is_interrupt: bool


def serve(pipe: "connection.Connection", memory: Any, with_stdin: bool) -> None:
    """Load the match and answer None, then answer each game's number with its result."""
    _detach(with_stdin=with_stdin)
    _die_with_parent()
    try:
        match = pickle.loads(pipe.recv())
        for entrant in match.entrants:
            if isinstance(entrant, str):
                resolve(entrant)
        pipe.send(None)
        journal = Journal(memory, overflow=pipe.send)
        referee = Referee(match, journal)
        for number in iter(pipe.recv, None):
            journal.clear()
            pipe.send(referee.play(number))
    except BaseException as error:
        with contextlib.suppress(OSError):  # the parent has gone
            pipe.send(Stopped(error_text(error), isinstance(error, KeyboardInterrupt)))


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
