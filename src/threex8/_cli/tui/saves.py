"""Where games are saved. Each game has its own file, and no other file is ever written over."""

import contextlib
import datetime
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import filelock
import platformdirs

import threex8 as tx
from threex8 import records
from threex8._util import files

_WAIT_SECONDS = 5.0


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    """Keep the user's other games from saving. Where no lock can be made, go on without one."""
    path = platformdirs.user_cache_path("threex8", appauthor=False) / "saves.lock"
    with contextlib.ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(path, timeout=_WAIT_SECONDS))
        except filelock.Timeout:  # an OSError too, but here another game holds the lock
            raise
        except OSError:
            pass
        yield


def folder() -> Path:
    """Where games go when the player names no file."""
    if chosen := os.environ.get("THREEX8_SAVES"):
        return Path(chosen)
    return platformdirs.user_data_path("threex8", appauthor=False)


def latest() -> Path | None:
    """The file in `folder` that was saved last, or None if there is none."""
    paths = [path for path in folder().glob("*.3x8") if path.is_file()]
    return max(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), default=None)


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
        # If another program wrote between the two reads, the file must not be written over.
        if records.loads(content) == game:
            self._content = content
        return game

    def write(self, game: tx.Game) -> None:
        """Save, or raise and leave every file as it was."""
        if self._in_own_folder:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        text = records.dumps(game)
        with _locked():  # so that no other game writes between the check and the write
            path = self.path if self._may_write() else self._free_name()
            files.write_text(path, text)
        self.path = path
        self._content = text.encode()

    def _may_write(self) -> bool:
        """Whether the file is absent, or still holds what this object last read or wrote."""
        if not os.path.lexists(self.path):
            return True
        try:
            return self._content is not None and self.path.read_bytes() == self._content
        except OSError:
            return False

    def _free_name(self) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-{n}") for n in itertools.count(2))
        return next(name for name in names if not os.path.lexists(name))
