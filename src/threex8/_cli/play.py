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
    from threex8._cli.tui.preferences import Preferences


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
    is_terminal = all(stream and stream.isatty() for stream in streams)
    if not is_terminal or os.getenv("TERM") == "dumb":
        raise tx.InvalidValueError("this needs a terminal; 'threex8 demo' prints a game as text")
    # The screen needs the GIL many times for each key, so a thinking bot must give it up often.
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
        from threex8._cli.tui import app, saves, seats, session
        from threex8._cli.tui.preferences import Preferences, say

    language = arguments.language or user_language()
    file = arguments.file
    named = [*arguments.bot, *(arguments.seats or [])]
    own_bots = {name: load_bot(name) for name in named if seats.standard_kind(name) is None}
    preferences = Preferences(language, arguments.pace, own_bots)
    new_game_options = (arguments.seats, arguments.names, arguments.rules, arguments.seed)
    is_new = arguments.new or any(option is not None for option in new_game_options)

    if file is not None and os.path.lexists(file):
        if is_new:
            going_on = " ".join(["FILE", *(f"--bot {name}" for name in own_bots)])
            raise tx.InvalidValueError(
                f"{file} exists: name another file for a new game, or give only {going_on} to go on"
            )
        save = saves.Save(file)
        resumed = session.Session(save.load(), save, own_bots)
        return app.PlayApp(resumed, preferences, file=file)
    if file is not None and not file.parent.is_dir():
        raise tx.InvalidValueError(f"there is no folder {file.parent} to save in")

    note = ""
    if file is None and not is_new:
        try:
            if last := saves.latest():
                save = saves.Save(last)
                game = save.load()
                if game.outcome is None:
                    return app.PlayApp(session.Session(game, save, own_bots), preferences)
        except (OSError, tx.FormatError) as error:
            note = say(language, "unreadable", reason=error)
    return _app_for_new_game(arguments, preferences, note)


def _app_for_new_game(
    arguments: argparse.Namespace, preferences: "Preferences", note: str
) -> "PlayApp":
    """With ``--seats`` the game is dealt at once. Otherwise the options fill in the form."""
    from threex8._cli.tui import app, seats, setup

    rules = load_rules(arguments.rules, "play")
    names = arguments.names or []
    if arguments.seats:
        kinds = [seats.standard_kind(kind) or kind for kind in arguments.seats]
    elif len(names) > 1:
        kinds = [seats.PERSON] * len(names)
    else:
        kinds = list(setup.GameOptions().kinds)
    if len(names) > len(kinds):
        raise tx.InvalidValueError(f"there are {len(kinds)} seats but {len(names)} names")
    names += [""] * (len(kinds) - len(names))
    dealt = seats.deal(kinds, names, rules=rules, seed=arguments.seed)  # also checks the options
    start = dealt if arguments.seats else setup.GameOptions(kinds, names, rules, arguments.seed)
    note = note or miscount(rules, preferences.language)
    return app.PlayApp(start, preferences, file=arguments.file, note=note)


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _seats(text: str) -> list[str]:
    """Read ``--seats``. A name with a colon is checked later, when its bot is loaded."""
    kinds = _listed(text)
    try:
        for kind in kinds:
            if ":" not in kind and kind.lower() != "person":
                load_bot(kind)
    except tx.InvalidValueError as error:
        raise argparse.ArgumentTypeError(f"each seat is person or a bot, and {error}") from None
    return kinds
