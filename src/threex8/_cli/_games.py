"""The games in the record files that a command is given, read one at a time."""

import itertools
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import threex8 as tx
from threex8 import records

History: TypeAlias = tx.Game | tx.Transcript


class Found(NamedTuple):
    """A game, or the error in its place."""

    title: str  # its file, and its number if the file has several
    game: History | Exception
    warnings: list[str]


def read(files: Iterable[str], number: int | None = None) -> Iterator[Found]:
    """Every game of each file, or only the one with this number. An error costs only its game."""
    for file in files:
        name = "standard input" if file == "-" else file
        results = _results(file, skip=number - 1 if number else 0)
        first = list(itertools.islice(results, 1 if number else 2))
        if not first:
            fault = f"there is no game {number}" if number else "it is empty, and no 3x8 record"
            yield Found(name, tx.FormatError(f"{name}: {fault}"), [])
        elif number or len(first) == 1:
            yield Found(name, *first[0])
        else:
            for count, result in enumerate(itertools.chain(first, results), 1):
                yield Found(f"{name}, game {count}", *result)


def _results(file: str, skip: int) -> Iterator[tuple[History | Exception, list[str]]]:
    source = sys.stdin.buffer if file == "-" else file
    games = records.load_all(source, tx.Game | tx.Transcript, skip=skip)
    while True:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            try:
                game: History | Exception = next(games)
            except StopIteration:
                return
            except (tx.Threex8Error, OSError) as error:
                game = error
        yield game, [str(warning.message) for warning in caught]
