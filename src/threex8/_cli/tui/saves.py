"""Where games are saved. Each game has its own file, and no other file is ever written over."""

import contextlib
import datetime
import errno
import itertools
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

import threex8 as tx
from threex8 import records
from threex8._util import files

_WAIT_SECONDS, _POLL_SECONDS = 5.0, 0.005


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, which the system frees if the process is killed.

    Where no lock can be made, as on some network drives, the work is done without one.

    :raises TimeoutError: if another process keeps the lock.
    """
    deadline = time.monotonic() + _WAIT_SECONDS
    with contextlib.ExitStack() as held:
        while True:
            try:
                held.enter_context(_lock_file(folder / ".threex8.lock"))
            except (BlockingIOError, FileExistsError):
                if time.monotonic() >= deadline:
                    raise TimeoutError(errno.EBUSY, os.strerror(errno.EBUSY)) from None
                time.sleep(_POLL_SECONDS)
                continue
            except OSError:
                pass
            break
        yield


@contextlib.contextmanager
def _lock_file(path: Path) -> Iterator[None]:
    """The file exists only while it is held, or until the next use if its holder was killed."""
    with contextlib.ExitStack() as release:
        if sys.platform == "win32":  # which deletes such a file when it is closed
            release.callback(os.close, os.open(path, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))
        else:
            import fcntl

            descriptor = os.open(path, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o666)
            release.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not os.fstat(descriptor).st_nlink:  # the last holder has just deleted it
                raise BlockingIOError
            release.callback(_delete, path)
        yield


def _delete(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def folder() -> Path:
    """Where games go when the player names no file."""
    return Path(os.environ.get("THREEX8_SAVES") or platformdirs.user_data_path("threex8", False))


def latest() -> Path | None:
    """The game in that folder that was saved last."""
    files = [path for path in folder().glob("*.3x8") if path.is_file()]
    return max(files, key=lambda path: (path.stat().st_mtime_ns, path.name), default=None)


class Save:
    """One game's file. If anything else is found there, the game takes a free name beside it."""

    def __init__(self, path: Path | None = None) -> None:
        self._in_own_folder = path is None
        self.path = path or folder() / f"{datetime.datetime.now():%Y-%m-%d-%H%M}.3x8"
        self._content: bytes | None = None  # what this object last read or wrote

    def load(self) -> tx.Game:
        """The game in the file, which from now on may be written over by its continuation."""
        game = records.load(self.path)
        content = self.path.read_bytes()
        if records.loads(content) == game:  # or else another program has just written to it
            self._content = content
        return game

    def write(self, game: tx.Game) -> None:
        """Save, or raise and leave every file as it was."""
        if self._in_own_folder:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        text = records.dumps(game)
        with locked(Path(os.path.realpath(self.path)).parent):
            path = self.path if self._may_write() else self._free_name()
            files.write_text(path, text)
        self.path, self._content = path, text.encode()

    def _may_write(self) -> bool:
        if not os.path.lexists(self.path):
            return True
        try:
            return self._content is not None and self.path.read_bytes() == self._content
        except OSError:
            return False

    def _free_name(self) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-{n}") for n in itertools.count(2))
        return next(name for name in names if not os.path.lexists(name))
