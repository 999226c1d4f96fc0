"""Each language is one complete file."""

import shutil
import string
from pathlib import Path

import pytest
from support.pseudo_terminal import real_terminal

import threex8 as tx
from threex8.messages._catalogues import CATALOGUES, en

CATEGORIES = {"zero", "one", "two", "few", "many"}  # "other" is the key without an ending

# English in a made-up language with three plural forms.
THIRD_LANGUAGE = """
from threex8.messages._catalogues import en

NAME = "Testish"
COLOURS = en.COLOURS
REASONS = {reason: f"~{text}" for reason, text in en.REASONS.items()}
PHRASES = {key: f"~{text}" for key, text in en.PHRASES.items()} | {"cards_few": "{count} cardy"}

def plural(count):
    return "one" if count == 1 else "few" if count in (2, 3, 4) else "other"
"""


def blanks(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def split(key):
    """A key's phrase, and its plural category."""
    phrase, _, ending = key.rpartition("_")
    return (phrase, ending) if ending in CATEGORIES else (key, "other")


@pytest.fixture(params=CATALOGUES.values(), ids=CATALOGUES)
def catalogue(request):
    return request.param


def test_every_phrase_is_there_in_every_plural_form(catalogue):
    forms = {catalogue.plural(count) for count in range(200)} | {"other"}
    assert forms <= CATEGORIES | {"other"}
    english = set(map(split, en.PHRASES))
    counted = {phrase for phrase, form in english if form != "other"}
    expected = {(phrase, "other") for phrase, _ in english}
    expected |= {(phrase, form) for phrase in counted for form in forms}
    present = set(map(split, catalogue.PHRASES))
    assert expected - present == set()
    assert {(phrase, "other") for phrase, _ in present} - expected == set()


def test_every_phrase_has_the_blanks_of_the_english_one(catalogue):
    for key, text in catalogue.PHRASES.items():
        phrase, form = split(key)
        optional = set() if form == "other" else {"count"}
        assert blanks(text) | optional == blanks(en.PHRASES[phrase]), key


def test_every_reason_and_colour_is_there(catalogue):
    assert {reason: blanks(text) for reason, text in catalogue.REASONS.items()} == {
        reason: blanks(en.REASONS[reason]) for reason in tx.Reason
    }
    assert len(set(catalogue.COLOURS)) == len(en.COLOURS)


def test_each_language_has_a_name_of_its_own():
    assert len({each.NAME for each in CATALOGUES.values()}) == len(CATALOGUES)


def test_one_new_file_is_enough_to_play_in_a_third_language(tmp_path):
    package = shutil.copytree(Path(tx.__file__).parent, tmp_path / "threex8")
    (package / "messages" / "_catalogues" / "zz.py").write_text(THIRD_LANGUAGE)
    folders = {"PYTHONPATH": str(tmp_path), "THREEX8_SAVES": str(tmp_path)}
    with real_terminal("--seed", 0, LC_ALL="zz_ZZ", LANGUAGE="", **folders) as terminal:
        terminal.answer(b"~Who plays?", b"\r")
        terminal.answer(b"~Goal:", b"?")
        terminal.answer(b"In your turn", b"q")
        terminal.answer(b"~Goal:", b"s")
        terminal.answer(b"~A shift comes only", b"12 14 as")
        terminal.answer(b"2 cardy", b"l" * len(CATALOGUES))
        terminal.answer(b"Testish", b"q")
        assert terminal.status() == 0
