"""Which language the game starts in. Windows and macOS are simulated."""

import ctypes
import plistlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from threex8._cli.options import user_language


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "de_CH.UTF-8"}, "de"),
        ({"LANG": "deutsch"}, "de"),
        ({"LANG": "xx_XX"}, "en"),
        ({"LANG": "de_DE", "LC_MESSAGES": "en_GB"}, "en"),
        ({"LANG": "en_GB", "LANGUAGE": "xx:de:en"}, "de"),
        ({"LC_ALL": "C", "LANGUAGE": "de"}, "en"),
    ],
)
def test_the_variables(monkeypatch, variables, language):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert user_language() == language


@pytest.mark.parametrize(("number", "language"), [(0x407, "de"), (0xC07, "de"), (0x1000, "en")])
def test_the_display_language_of_windows(monkeypatch, number, language):
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: number)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert user_language() == "en"  # LANG comes first
    monkeypatch.delenv("LANG")
    assert user_language() == language


def test_the_preferred_languages_of_macos(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.delenv("LANG")
    assert user_language() == "en"
    file = tmp_path / "Library" / "Preferences" / ".GlobalPreferences.plist"
    file.parent.mkdir(parents=True)
    settings = {"AppleLanguages": ["gsw-CH", "de-CH", "en-CH"]}
    file.write_bytes(plistlib.dumps(settings, fmt=plistlib.FMT_BINARY))
    assert user_language() == "de"
