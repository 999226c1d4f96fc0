"""``threex8 play``: the game in the terminal."""

import argparse
import os
import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

import threex8 as tx
from threex8 import messages
from threex8._cli import FAILED
from threex8._cli.options import (
    BOT_HELP,
    add_rules_option,
    load_bot,
    load_rules,
    miscount,
    number_in,
    user_language,
)
from threex8._util.errors import needs_extra

if TYPE_CHECKING:
    from threex8._cli.tui.app import PlayApp


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.epilog = (
        "Without options, it goes on with your last game if that is unfinished, and otherwise "
        "asks who plays. Every move is saved, and no game is ever written over by another."
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="the record to go on with, or to save a new game in (default: a file in "
        "$THREEX8_SAVES, or else in your folder for application data)",
    )
    parser.add_argument(
        "--language",
        choices=messages.LANGUAGES,
        help="default: your system's language, or else en",
    )
    parser.add_argument(
        "--pace",
        type=number_in(float, 0, 10),
        default=0.5,
        metavar="SECONDS",
        help="the least time between a bot's actions (default: %(default)s)",
    )
    parser.add_argument(
        "--bot",
        action="append",
        default=[],
        metavar="MODULE:NAME",
        help="load a bot of your own, to go on with a saved game that it plays in or to choose it "
        "for a new one; may be repeated",
    )
    new = parser.add_argument_group("a new game", "Any of these starts a new game.")
    new.add_argument("--new", action="store_true", help="ask who plays")
    new.add_argument(
        "--seats",
        type=_seats,
        metavar="SEAT,SEAT",
        help=f"deal at once to 2 to 4 seats, as in person,hard; each person or a bot: {BOT_HELP}",
    )
    new.add_argument("--names", type=_listed, metavar="NAME,NAME", help="by seat, as in Ada,Bo")
    add_rules_option(new)
    new.add_argument("--seed", type=int, help="for a repeatable game (default: a secret one)")


def run(arguments: argparse.Namespace) -> int:
    """Play until the player quits, and say where the game is saved."""
    app = make_app(arguments)
    streams = sys.stdin, sys.stdout, sys.stderr  # Textual draws on standard error
    if not all(stream and stream.isatty() for stream in streams) or os.getenv("TERM") == "dumb":
        raise tx.InvalidValueError("this needs a terminal; 'threex8 demo' prints a game as text")
    # A thinking bot holds the GIL for this long, and the screen needs it many times for each key.
    sys.setswitchinterval(0.0005)
    app.run_in_terminal()
    if exit_message := app.exit_message():
        print(exit_message)
    session = app.session
    if session and session.bot_error:
        if session.bot_error.__cause__:
            traceback.print_exception(session.bot_error.__cause__)
        print(f"threex8 play: a bot failed: {session.bot_error}", file=sys.stderr)
    has_failed = app.has_crashed or (session and (session.save_error or session.bot_error))
    return FAILED if has_failed else 0


def make_app(arguments: argparse.Namespace) -> "PlayApp":
    """Check the options and read the save, before the screen is taken over. It writes nothing."""
    with needs_extra("tui"):
        from threex8._cli.tui import app, preferences, saves, seats, session, setup

    language, file = arguments.language or user_language(), arguments.file
    named = [*arguments.bot, *(arguments.seats or [])]
    own_bots = {name: load_bot(name) for name in named if seats.standard_kind(name) is None}
    shown = preferences.Preferences(language, arguments.pace, own_bots)
    options = (arguments.seats, arguments.names, arguments.rules, arguments.seed)
    is_new, note = arguments.new or any(option is not None for option in options), ""
    if file is not None and os.path.lexists(file):
        if is_new:
            going_on = " ".join(["FILE", *(f"--bot {name}" for name in own_bots)])
            raise tx.InvalidValueError(
                f"{file} exists: name another file for a new game, or give only {going_on} to go on"
            )
        save = saves.Save(file)
        return app.PlayApp(session.Session(save.load(), save, own_bots), shown, file=file)
    if file is not None and not file.parent.is_dir():
        raise tx.InvalidValueError(f"there is no folder {file.parent} to save in")
    if file is None and not is_new:
        try:
            if last := saves.latest():
                save = saves.Save(last)
                if (game := save.load()).outcome is None:
                    return app.PlayApp(session.Session(game, save, own_bots), shown)
        except (OSError, tx.FormatError) as error:
            note = preferences.say(language, "unreadable", reason=error)

    rules = load_rules(arguments.rules, "play")
    names = arguments.names or []
    kinds = arguments.seats or (["person"] * len(names) if names[1:] else setup.GameOptions().kinds)
    kinds = [seats.standard_kind(kind) or kind for kind in kinds]
    if len(names) > len(kinds):
        raise tx.InvalidValueError(f"there are {len(kinds)} seats but {len(names)} names")
    names += [""] * (len(kinds) - len(names))
    dealt = seats.deal(kinds, names, rules=rules, seed=arguments.seed)  # also checks the options
    start = dealt if arguments.seats else setup.GameOptions(kinds, names, rules, arguments.seed)
    return app.PlayApp(start, shown, file=file, note=note or miscount(rules, language))


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _seats(text: str) -> list[str]:
    """Only the plain names are checked here. Loading a bot checks the others."""
    kinds = _listed(text)
    try:
        for kind in kinds:
            if ":" not in kind and kind.lower() != "person":
                load_bot(kind)
    except tx.InvalidValueError as error:
        raise argparse.ArgumentTypeError(f"each seat is person or a bot, and {error}") from None
    return kinds
