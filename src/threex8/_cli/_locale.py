"""The user's language, as the environment or else the system's settings name it."""

import contextlib
import locale
import os
import plistlib
import re
import sys
from pathlib import Path

from threex8 import messages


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
