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
    """An argparse ``type`` that reads an int or a float from ``lowest`` to ``highest``."""

    def number(text: str) -> float:
        with contextlib.suppress(ValueError):
            value = kind(text)
            if lowest <= value <= highest:
                return value
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"must be {noun} from {lowest} to {highest:,}")

    return number


def add_rules_option(parser: "argparse._ActionsContainer") -> None:
    """Add ``--rules`` to a command, or to a group of its options."""
    parser.add_argument(
        "--rules", metavar="JSON", help='house rules: a JSON file, or JSON like {"row_length": 5}'
    )


def load_rules(given: str | None, command: str) -> tx.Rules:
    """The rules that ``--rules`` gives. It prints a warning if the blockers seem miscounted."""
    rules = tx.STANDARD if given is None else _read(given)
    if remark := miscount(rules):
        complain(command, f"warning: {remark}")
    return rules


def has_printed_numbers(rules: tx.Rules) -> bool:
    """Whether the number cards are those of the printed game."""
    standard = tx.STANDARD
    return (rules.colours, rules.cards_per_colour) == (standard.colours, standard.cards_per_colour)


def miscount(rules: tx.Rules, language: str = "en") -> str:
    """A remark if the rules have the printed game's number cards but another count of blockers.

    Otherwise it is empty. Rules with no blockers at all are taken to be meant so.
    """
    printed = len(tx.STANDARD.blockers)
    entered = len(rules.blockers)
    if not has_printed_numbers(rules) or entered in (0, printed):
        return ""
    return Localiser(language).say("blockers_miscounted", printed=printed, entered=entered)


def _read(given: str) -> tx.Rules:
    """Read rules from a file's name or from JSON. If the text could be either, the file wins."""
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
    for name in _preferred_locales():
        parts = re.split("[-_.@]", locale.normalize(name))
        language = parts[0].lower()
        if language in messages.LANGUAGES:
            return language
    return "en"


def _preferred_locales() -> list[str]:
    """The user's locales, best first, from the environment variables or else from the system."""
    chosen = os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG")
    if not chosen:
        return _system_locales()
    if chosen.partition(".")[0] in ("C", "POSIX"):  # as in gettext, these overrule LANGUAGE
        return []
    listed = os.getenv("LANGUAGE", "").split(":")
    return [*listed, chosen]


def _system_locales() -> list[str]:
    """The locales in the settings of Windows or macOS.

    Windows never sets ``LANG``, and macOS sets it only for some regions and terminals.
    """
    if sys.platform == "win32":
        import ctypes

        language_id = ctypes.windll.kernel32.GetUserDefaultUILanguage()
        return [locale.windows_locale.get(language_id, "")]
    if sys.platform == "darwin":
        with contextlib.suppress(Exception):  # a missing or damaged file must not stop the game
            file = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            settings = plistlib.loads(file.read_bytes())
            return [str(name) for name in settings["AppleLanguages"]]
    return []
