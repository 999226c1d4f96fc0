"""A worker's current game, kept in shared memory so that it outlives a crash or a kill.

Sending each action through a pipe would wake the parent for every decision. Shared memory costs
the parent nothing until it has to look.
"""

import io
import pickle
from collections.abc import Callable, Iterator
from typing import Any

import threex8 as tx

SIZE = 1 << 16  # bytes, which hold about 800 actions

_DECISION, _USED = 0, 1
_HEADER = 16  # bytes: those two, as 64-bit integers


class Journal:
    """The actions so far, and whether a bot is deciding. Each decision is made inside a ``with``.

    When the memory is full, its content goes to ``overflow`` and it is used again.
    """

    def __init__(self, memory: Any, overflow: Callable[[bytes], object] = len) -> None:
        whole = memoryview(memory).cast("B")
        self._header, self._entries = whole[:_HEADER].cast("q"), whole[_HEADER:]
        self._overflow = overflow
        self._decisions = 0

    @property
    def decision(self) -> int:
        """A number that is new for each decision, or 0 while no bot is deciding."""
        return self._header[_DECISION]

    @property
    def content(self) -> bytes:
        """The entries since the last overflow, for `entries`."""
        return bytes(self._entries[: self._header[_USED]])

    def __enter__(self) -> None:
        self._decisions += 1
        self._header[_DECISION] = self._decisions

    def __exit__(self, *_: object) -> None:
        self._header[_DECISION] = 0

    def add(self, action: tx.Action, nanoseconds: int) -> None:
        """Note a legal action and the time that it took to choose."""
        entry, used = pickle.dumps((action, nanoseconds)), self._header[_USED]
        if used + len(entry) > len(self._entries):
            self._overflow(self.content + entry)
            self.clear()
        else:
            self._entries[used : used + len(entry)] = entry
            self._header[_USED] = used + len(entry)

    def clear(self) -> None:
        """Forget the entries."""
        self._header[_USED] = 0


def entries(content: bytes) -> Iterator[tuple[tx.Action, int]]:
    """The actions and their times."""
    stream = io.BytesIO(content)
    while stream.tell() < len(content):
        yield pickle.load(stream)
