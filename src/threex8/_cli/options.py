"""The options that several commands share: numbers, house rules, bots and the language."""

import argparse
import contextlib
import locale
import os
import plistlib
import re
import sys
from collections.abc import Callable
from pathlib import Path

import threex8 as tx
from threex8 import bots, codec, messages
from threex8._cli import complain
from threex8.messages._localiser import Localiser


def number_in(kind: type[float], lowest: float, highest: float) -> Callable[[str], float]:
    """An option's type: an int or a float within limits, both included."""

    def number(text: str) -> float:
        with contextlib.suppress(ValueError):
            if lowest <= (value := kind(text)) <= highest:
                return value
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"must be {noun} from {lowest} to {highest:,}")

    return number


def add_rules_option(parser: "argparse._ActionsContainer") -> None:
    """Add the option to a command, or to a group of its options."""
    parser.add_argument(
        "--rules", metavar="JSON", help='house rules: a JSON file, or JSON like {"row_length": 5}'
    )


def load_rules(given: str | None, command: str) -> tx.Rules:
    """The rules that the option gives, with a warning if the blockers seem miscounted."""
    rules = tx.STANDARD if given is None else _read(given)
    if remark := miscount(rules):
        complain(command, f"warning: {remark}")
    return rules


def has_printed_numbers(rules: tx.Rules) -> bool:
    """Whether the number cards are those in the box."""
    standard = tx.STANDARD
    return (rules.colours, rules.cards_per_colour) == (standard.colours, standard.cards_per_colour)


def miscount(rules: tx.Rules, language: str = "en") -> str:
    """A remark if the box's number cards come with blockers, but not as many as the box has."""
    printed, entered = len(tx.STANDARD.blockers), len(rules.blockers)
    if not has_printed_numbers(rules) or entered in (0, printed):
        return ""
    return Localiser(language).say("blockers_miscounted", printed=printed, entered=entered)


def _read(given: str) -> tx.Rules:
    text = given.strip().strip("'")  # cmd.exe passes single quotes on
    if not text.startswith("{") or os.path.lexists(given):
        return codec.load(given, tx.Rules)
    try:
        return codec.loads(text, tx.Rules)
    except tx.FormatError as error:
        hint = "" if '"' in text else " (if your shell removes the quotes, give a file)"
        raise tx.FormatError(f"--rules: {error}{hint}") from None


BOT_HELP = (
    "random or easy, heuristic or medium, search or hard (quicker as search:0), "
    "or your own as module:name"
)


def load_bot(name: str) -> bots.Bot:
    """The bot of that name."""
    allow_working_folder(name)
    return bots.named(name, allow_import=True)


def allow_working_folder(name: str) -> None:
    """Unless a bot is built in, let its module lie in the working folder, as for ``python -m``."""
    try:
        bots.named(name)
    except tx.InvalidValueError:
        folder = str(Path.cwd())
        if not sys.flags.safe_path and folder not in sys.path:
            sys.path.insert(0, folder)


def user_language() -> str:
    """The first of the user's languages that has a catalogue, or else English."""
    codes = (re.split("[-_.@]", locale.normalize(name))[0].lower() for name in _preferred())
    return next((code for code in codes if code in messages.LANGUAGES), "en")


def _preferred() -> list[str]:
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    chosen = next(filter(None, settings), None)
    if chosen is None:
        return _of_the_system()
    if chosen.partition(".")[0] in ("C", "POSIX"):  # as in gettext, these overrule LANGUAGE
        return []
    return [*os.environ.get("LANGUAGE", "").split(":"), chosen]


def _of_the_system() -> list[str]:
    """Windows sets no such variables, and macOS does only for some regions and terminals."""
    if sys.platform == "win32":
        import ctypes

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        with contextlib.suppress(Exception):  # a missing or damaged file must not stop the game
            file = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return list(map(str, plistlib.loads(file.read_bytes())["AppleLanguages"]))
    return []
