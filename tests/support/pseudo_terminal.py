"""``threex8 play`` as a process of its own, on a pseudo-terminal."""

import contextlib
import os
import select
import subprocess
import sys
import time

import pytest

PATIENCE = 120  # seconds


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self.descriptor = process, descriptor
        self.shown, self._answered = b"", 0

    def answer(self, awaited, keys=b""):
        """Wait until these bytes are written, after those awaited last, and then type."""
        deadline = time.monotonic() + PATIENCE
        while (place := self.shown.find(awaited, self._answered)) < 0:
            is_running = self.process.poll() is None
            assert self._read() or is_running, self.shown[-3000:]
            assert time.monotonic() < deadline, self.shown[-3000:]
        self._answered = place + len(awaited)
        os.write(self.descriptor, keys)

    def keep_typing(self, keys, *, until):
        """Type again and again, since keys that come along with garbage may be lost."""
        deadline = time.monotonic() + PATIENCE
        while until not in self.shown[self._answered :]:
            assert self.process.poll() is None, self.shown[-3000:]
            assert time.monotonic() < deadline, self.shown[-3000:]
            if not self._read():
                os.write(self.descriptor, keys)

    def status(self):
        """The exit status, once the process has ended by itself."""
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None:
            assert time.monotonic() < deadline, self.shown[-3000:]
            self._read()
        while self._read():
            pass
        return self.process.returncode

    def _read(self):
        is_ready = bool(select.select([self.descriptor], [], [], 0.05)[0])
        self.shown += os.read(self.descriptor, 65536) if is_ready else b""
        return is_ready


@contextlib.contextmanager
def real_terminal(*argv, setup="", **variables):
    """The game at 80x24, after the Python code ``setup``. It is killed at the end."""
    if not hasattr(os, "openpty"):
        pytest.skip("needs a pseudo-terminal")
    ours, theirs = os.openpty()
    program = f"{setup}\nimport runpy; runpy.run_module('threex8', run_name='__main__')"
    usual = {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", "PYTHONIOENCODING": "utf-8"}
    process = subprocess.Popen(
        [sys.executable, "-c", program, "play", *map(str, argv)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | usual | variables,
    )
    try:
        yield Terminal(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
