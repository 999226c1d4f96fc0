"""A lock on a folder, so that no game saves between another's look at a file and its write."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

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
