"""One set of bot names."""

import sys

import pytest

import threex8 as tx
from threex8 import bots
from threex8._cli.options import load_bot


@pytest.fixture
def planted(tmp_path, monkeypatch):
    """A module named like a built-in bot, in the working folder."""
    (tmp_path / "search.py").write_text("def play(view, rng): ...\nclass Mine:\n  __call__ = play")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    yield tmp_path
    sys.modules.pop("search", None)


@pytest.mark.parametrize(
    ("names", "bot"),
    [
        ("random easy Easy", bots.RandomBot()),
        ("heuristic medium", bots.HeuristicBot()),
        ("search hard HARD", bots.SearchBot()),
        ("search:0 hard:0", bots.SearchBot(samples=0)),
        ("search:64 Hard:064", bots.SearchBot(samples=64)),
    ],
)
def test_the_built_in_bots(names, bot):
    assert [bots.named(name) for name in names.split()] == [bot] * len(names.split())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "no bot"),
        ("person", "give random, easy, heuristic, medium, search, hard"),
        ("meduim", 'did you mean "medium"'),
        ("easy:5", "only search and hard take a whole number"),
        ("search:", "whole number"),
        ("search:-1", "whole number"),
        ("search:1.5", "whole number"),
        ("search:²", "whole number"),
        ("search:999999", "samples must be from 0"),
        ("search:" + "9" * 5000, "whole number"),
        (":play", "no bot"),
        ("a\x1b[2J", "no bot"),
        ("folder/mybot.py:play", "a module, not a file"),
        ("C:\\bots\\mybot.py:play", "a module, not a file"),
        (7, "name must be str"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_wrong_name_is_explained(name, words):
    with pytest.raises(tx.Threex8Error, match=words) as caught:
        bots.named(name, allow_import=True)
    assert str(caught.value).isprintable()


def test_nothing_is_imported_unless_that_is_allowed(planted):
    sys.path.insert(0, str(planted))
    with pytest.raises(tx.InvalidValueError, match="not imported"):
        bots.named("search:play")
    assert "search" not in sys.modules
    assert bots.named("search:play", allow_import=True) is sys.modules["search"].play
    assert isinstance(bots.named("search:Mine", allow_import=True), sys.modules["search"].Mine)


def test_a_command_looks_in_the_working_folder_only_for_a_module(planted):
    assert (load_bot("search:4"), str(planted) in sys.path) == (bots.SearchBot(samples=4), False)
    assert load_bot("search:play").__module__ == "search"
