"""``threex8 arena``: a match between bots, as a table or as JSON."""

import argparse
import contextlib
import math
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import threex8 as tx
from threex8 import arena
from threex8._cli import FAILED, INTERRUPTED
from threex8._cli.options import BOT_HELP, add_rules_option, allow_working_folder, load_rules
from threex8._util.errors import needs_extra
from threex8._util.text import one_line
from threex8.arena._schedule import record_name

_CALLS_SHOWN = 8
_KILLED_BY = 128  # after a signal, the exit status is this plus the signal's number, as in a shell


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.epilog = "Example: threex8 arena mybot:play heuristic --games 400"
    add = parser.add_argument
    add(
        "bots",
        nargs="*",
        default=["heuristic", "random"],
        metavar="BOT",
        help=f"{BOT_HELP} (default: heuristic random)",
    )
    add(
        "--games",
        type=int,
        default=100,
        metavar="N",
        help="games to play, rounded up to whole deals (default: 100)",
    )
    add(
        "--players",
        type=int,
        choices=(2, 3, 4),
        help="fill the table with the last bot (default: one seat for each bot)",
    )
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="decides the deals and the bots' chance (default: 0)",
    )
    add_rules_option(parser)
    add(
        "--max-turns",
        type=int,
        metavar="N",
        help="turns after which a game is unfinished (default: 200 for each player)",
    )
    add(
        "--time-limit",
        type=float,
        default=math.inf,  # with None, the arena could run the bots in this process
        metavar="SECONDS",
        help="a bot that takes longer for one decision fails that game (default: no limit)",
    )
    add("--workers", type=int, metavar="N", help="processes that play (default: one for each core)")
    add("--save", type=Path, metavar="FOLDER", help="save each game's record there")
    add(
        "--resume",
        type=Path,
        metavar="FILE",
        help="keep the progress in this file, and go on from there if it exists",
    )
    add("--json", action="store_true", help="print JSON in place of the table")


def run(arguments: argparse.Namespace) -> int:
    """Play the match, and print whatever it found, however it ended."""
    bots: list[str] = arguments.bots
    players = arguments.players or max(len(bots), 2)
    if len(bots) > players:
        raise tx.InvalidValueError(f"{len(bots)} bots do not fit --players {players}")
    empty_seats = players - len(bots)
    seated = bots + [bots[-1]] * empty_seats
    rules = load_rules(arguments.rules, "arena")
    try:
        with _as_ctrl_c() as signals, _prints_to_stderr(), _progress_bar() as progress:
            for bot in dict.fromkeys(bots):
                allow_working_folder(bot)
            result = arena.run(
                seated,
                games=arguments.games,
                seed=arguments.seed,
                rules=rules,
                max_turns=arguments.max_turns,
                workers=arguments.workers,
                save=arguments.save,
                progress=progress,
                time_limit=arguments.time_limit,
                resume=arguments.resume,
            )
    except arena.StoppedError as error:
        _report(error.result, arguments)
        raise
    _report(result, arguments)
    if not result.complete:
        if arguments.resume:
            print("threex8 arena: run the same command again to go on", file=sys.stderr)
        if signals:
            return _KILLED_BY + signals[0]
        return INTERRUPTED
    if result.failed:
        print(f"threex8 arena: a bot failed in {result.failed} of the games", file=sys.stderr)
        return FAILED
    return 0


def _report(result: arena.Result, arguments: argparse.Namespace) -> None:
    print(result.to_json() if arguments.json else result)
    if result.failures and not arguments.json:
        _report_failure(result.failures[0], arguments.save)
    sys.stdout.flush()


def _report_failure(failure: arena.Failure, folder: Path | None) -> None:
    """Print where the bot raised, if it did, and the game's record or the file that holds it."""
    if failure.fault.startswith("raised"):
        print(f"\nThe error of game {failure.game}, innermost call last:")
        calls = re.findall(r'(?m)^  File ".*', failure.traceback)
        bots_calls = calls[1:]  # the first call is the arena's own
        print("\n".join(one_line(call) for call in bots_calls[-_CALLS_SHOWN:]))
    heading = f"\nThe record of game {failure.game}:"
    if folder:
        print(f"{heading} {folder / record_name(failure.game)}")
    else:
        print(f"{heading}\n\n{failure.record}".rstrip())


@contextlib.contextmanager
def _as_ctrl_c() -> Iterator[list[int]]:
    """Let the signals that ask a program to end stop the match as Ctrl-C does.

    It yields a list, to which the number of each signal is added as it arrives.
    """
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` sends two, and the second must not cut the report short
            raise KeyboardInterrupt

    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
                number = getattr(signal, name, None)
                # A signal that is already handled or ignored, as SIGHUP is under nohup, stays so.
                if number and signal.getsignal(number) == signal.SIG_DFL:
                    previous_handler = signal.signal(number, interrupt)
                    restore.callback(signal.signal, number, previous_handler)
        yield received


@contextlib.contextmanager
def _prints_to_stderr() -> Iterator[None]:
    """Keep what bots print, in this process or a worker, out of the result."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Show a progress bar if standard error is a terminal, and yield the function that updates it.

    If the extra ``arena`` is missing, this says so, and the match goes on without a bar.
    """
    if not sys.stderr.isatty():
        yield None
        return
    try:
        with needs_extra("arena"):
            import rich  # noqa: F401
    except tx.MissingExtraError as error:
        print(f"threex8 arena: no progress bar, since {error}", file=sys.stderr)
        yield None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn

    from threex8._cli.progress import progress_bar

    with progress_bar(BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn()) as update:
        yield update
