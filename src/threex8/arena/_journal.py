"""What a worker has done so far in its game, kept where it survives the worker's crash."""

import contextlib
import io
import pickle
from collections.abc import Callable, Iterator
from typing import Any

import threex8 as tx

JOURNAL_SIZE = 1 << 16  # bytes, which hold about 800 actions

# A worker's task is one of these two, or else the index of the bot that it is making.
DECIDING = -1
LOADING = -2

# The header holds three 64-bit integers: the step, its task, and the bytes that the entries use.
_STEP, _TASK, _USED = range(3)
_HEADER_SIZE = 24


class Journal:
    """A worker's actions so far in its game, and its current task, in shared memory.

    Sending each action through a pipe would wake the parent for every decision. Shared memory costs
    the parent nothing until it has to look. A full journal passes its content to ``overflow``.
    """

    def __init__(self, memory: Any, overflow: Callable[[bytes], object] = len) -> None:
        whole = memoryview(memory).cast("B")
        self._header = whole[:_HEADER_SIZE].cast("q")
        self._entries = whole[_HEADER_SIZE:]
        self._overflow = overflow
        self._steps = 0

    @property
    def step(self) -> int:
        """A number that is new for each task, or 0 while no bot's code is running."""
        return self._header[_STEP]

    @property
    def task(self) -> int:
        """The task of the latest step."""
        return self._header[_TASK]

    @property
    def content(self) -> bytes:
        """The entries since the last overflow, for `journal_entries`."""
        return bytes(self._entries[: self._header[_USED]])

    @contextlib.contextmanager
    def doing(self, task: int) -> Iterator[None]:
        """Mark a step in which a bot's code runs, so that the parent can time it."""
        self._steps += 1
        self._header[_TASK] = task
        self._header[_STEP] = self._steps
        try:
            yield
        finally:
            self._header[_STEP] = 0

    def add(self, action: tx.Action, nanoseconds: int) -> None:
        """Note a legal action and the time that it took to choose."""
        entry = pickle.dumps((action, nanoseconds))
        used = self._header[_USED]
        if used + len(entry) > len(self._entries):
            self._overflow(self.content + entry)
            self.clear()
        else:
            self._entries[used : used + len(entry)] = entry
            self._header[_USED] = used + len(entry)

    def clear(self) -> None:
        """Forget the entries."""
        self._header[_USED] = 0


def journal_entries(content: bytes) -> Iterator[tuple[tx.Action, int]]:
    """The actions in a journal's content, each with the nanoseconds that it took to choose."""
    stream = io.BytesIO(content)
    while stream.tell() < len(content):
        yield pickle.load(stream)
