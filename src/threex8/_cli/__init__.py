"""The command line.

Each command is a module here with ``configure(parser)`` and ``run(arguments) -> exit status``. Only
the chosen one is imported, and it imports its extra inside ``run``, so ``--help`` always works.
"""

import argparse
import contextlib
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import threex8 as tx
from threex8._util.text import capitalised, one_line

_COMMANDS = {
    "demo": "watch computer players play a game",
    "play": "play in the terminal, against people or bots",
    "replay": "check records, tell their games, or draw a position",
    "rules": "show the settings and the blockers, standard or your own",
    "arena": "measure bots against each other",
    "verify": "prove the invariants of the standard rules, or of house rules",
}

# Exit statuses.
FAILED = 1
_MISUSED = 2
INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"{self.prog}: {one_line(message)} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and answer any mistake with one line and a non-zero status."""
    argv = sys.argv[1:] if argv is None else argv
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A player's name may have characters that the terminal cannot encode.
        sys.stdout.reconfigure(errors="replace")
    arguments = _parser(argv[:1]).parse_args(argv)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        status = _PIPE_CLOSED
    except KeyboardInterrupt:
        status = INTERRUPTED
    except (tx.Threex8Error, OSError) as error:
        complain(arguments.command, error)
        status = FAILED
    try:
        sys.stdout.flush()
    except OSError:  # Python flushes once more on exit, which must not fail again
        null_device = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null_device, sys.stdout.fileno())
    return status


def _stand_in_for_closed_streams() -> None:
    """Replace each standard stream that was closed at the start, for which Python has None.

    Using a closed input or output then raises OSError. What goes to a closed standard error is
    dropped.
    """
    if sys.stdin is None:
        unreadable = _ClosedStream(os.open(os.devnull, os.O_WRONLY), "r")
        sys.stdin = io.TextIOWrapper(io.BufferedReader(unreadable))
    if sys.stdout is None:
        unwritable = _ClosedStream(os.open(os.devnull, os.O_RDONLY), "w")
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(unwritable))
    if sys.stderr is None:
        sys.stderr = io.StringIO()


class _ClosedStream(io.FileIO):
    """Wraps a descriptor that is open in the wrong direction, and words its errors for the user."""

    def readall(self) -> bytes:
        with _reported_as_closed():
            return super().readall()

    def readinto(self, buffer: Any, /) -> int:
        with _reported_as_closed():
            return super().readinto(buffer)

    def write(self, data: Any, /) -> int:
        with _reported_as_closed():
            return super().write(data)


@contextlib.contextmanager
def _reported_as_closed() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError("standard input or output is closed") from error


def complain(command: str, problem: Exception | str) -> None:
    """Write one line to standard error."""
    if isinstance(problem, OSError) and problem.filename is not None:
        problem = f"{problem.filename}: {problem.strerror}"
    print(f"threex8 {command}: {one_line(str(problem))}", file=sys.stderr)


def _parser(chosen: Sequence[str]) -> argparse.ArgumentParser:
    """A parser that lists every command, but has the options of only the chosen one."""
    parser = _Parser(prog="threex8", description="The card game 3x8.")
    parser.add_argument("--version", action="version", version=f"threex8 {tx.__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        description = f"{capitalised(summary)}."
        # Without abbreviations, a new option can never break a script that used one.
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        if name in chosen:
            module = importlib.import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
