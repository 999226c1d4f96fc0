"""The command line.

Each command is a module here with ``configure(parser)`` and ``run(arguments) -> exit status``. Only
the chosen one is imported, and it imports its extra inside ``run``, so ``--help`` always works.
"""

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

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
FAILED, _MISUSED, INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"{self.prog}: {one_line(message)} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and answer any mistake with one line and a non-zero status."""
    argv = sys.argv[1:] if argv is None else argv
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot encode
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
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def _stand_in_for_closed_streams() -> None:
    """Python has None for a closed stream. These raise OSError when they are used, as files do."""
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or io.StringIO()


def complain(command: str, problem: Exception | str) -> None:
    """Write one line to standard error."""
    if isinstance(problem, OSError) and problem.filename is not None:
        problem = f"{problem.filename}: {problem.strerror}"
    elif isinstance(problem, OSError) and problem.errno == errno.EBADF:
        problem = "standard input or output is closed"
    print(f"threex8 {command}: {one_line(str(problem))}", file=sys.stderr)


def _parser(chosen: Sequence[str]) -> argparse.ArgumentParser:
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
