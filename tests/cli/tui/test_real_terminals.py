"""What real terminals send and can show, tried on a pseudo-terminal."""

import re

import pytest
from support.pseudo_terminal import real_terminal

import threex8 as tx
from threex8 import records

DEALT = ("--seats", "person,easy", "--seed", 7, "--pace", 10)  # the hand is 34 40 59 89


def actions(saves):
    (path,) = saves.glob("*.3x8")
    return records.load(path).actions


def old_mouse_report(button, column, line):
    return b"\x1b[M" + bytes([32 + button, 32 + column, 32 + line])


def test_play_goes_on_after_any_bytes(saves):
    motion = [old_mouse_report(35, column, line) for column, line in [(99, 5), (163, 130), (65, 1)]]
    with real_terminal(*DEALT) as terminal:
        terminal.answer(b"Goal", b"\xfc59\xe4 " + b"".join(motion) + b"\x80\xff\xf0\x9fb")
        terminal.answer(b"may shift", b"\x1b[99999999u")  # a key that Unicode does not have
        terminal.keep_typing(b"s", until=b"to draw")
        terminal.answer(b"", b"q\xc3")
        assert terminal.status() == 0
    assert actions(saves) == (tx.Play([59], 1), tx.SkipShift())


def test_a_click_in_the_old_style_is_a_click():
    with real_terminal(*DEALT) as terminal:
        terminal.answer(b"Goal", old_mouse_report(0, 22, 24) + old_mouse_report(3, 22, 24))
        terminal.answer(b"In your turn, do one of these")


@pytest.mark.parametrize("key", [b"\x1b[57413u", b"\x1b[57413;129;43u"])
def test_the_keypad_under_the_kitty_protocol(saves, key):
    digits = b"".join(b"\x1b[%d;129;%du" % (57399 + n, 48 + n) for n in (5, 2))
    with real_terminal(*DEALT) as terminal:
        terminal.answer(b"Goal", key)
        terminal.answer(b"to draw", digits + b"\x1b[57414;129u")
        terminal.answer(b"thinking")
    assert actions(saves) == (tx.GrowHand(), tx.Take(52))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("run_input_thread", "read_input"),
        ('getincrementaldecoder("utf-8")', '__import__("codecs").getincrementaldecoder("utf-8")'),
        ('("utf-8")()', '("utf-8")(errors="replace")'),
    ],
)
def test_the_game_runs_when_textual_changes_its_input_loop(saves, old, new):
    setup = (
        "import inspect, textual.drivers.linux_driver as m; source = inspect.getsource(m)\n"
        f"assert {old!r} in source; exec(source.replace({old!r}, {new!r}), vars(m))"
    )
    with real_terminal(*DEALT, setup=setup) as terminal:
        terminal.answer(b"Goal", b"59 b")
        terminal.answer(b"may shift", b"q")
        assert terminal.status() == 0
    assert actions(saves) == (tx.Play([59], 1),)


@pytest.mark.parametrize(
    "fault",
    [
        "from textual.drivers.linux_driver import LinuxDriver as X; X.run_input_thread = fail",
        "from threex8._cli.tui.board import Board; Board.draw = fail",
        "from threex8._cli.tui.session import Session; Session.play = fail",
    ],
    ids=["input", "drawing", "a bot's move"],
)
def test_a_crash_never_exits_with_0(fault):
    setup = f"def fail(*_): raise RuntimeError('planted')\n{fault}"
    with real_terminal("--seats", "easy,person", "--pace", 0, setup=setup) as terminal:
        assert terminal.status() == 1
    assert b"planted" in terminal.shown


@pytest.mark.parametrize(("encoding", "name"), [("ascii", b"Jurgen"), ("latin-1", b"J\xfcrgen")])
def test_a_terminal_without_unicode_gets_its_own_characters(encoding, name):
    with real_terminal("--names", "Jürgen,李", "--seed", 7, PYTHONIOENCODING=encoding) as terminal:
        terminal.answer(b"Who plays?", b"\r")
        terminal.answer(b"look", b"v34 ")
        terminal.answer(b">A", b"?")
        terminal.answer(b"In your turn", b"q")
        terminal.answer(b">A", b"q")
        assert terminal.status() == 0
    assert name in terminal.shown
    assert b" ?? " in terminal.shown  # as wide as the name that it stands for
    assert not re.search(rb"\\[ux][0-9a-f]{2}", terminal.shown)


def test_a_name_can_be_typed_in_the_terminals_own_encoding(saves):
    with real_terminal(PYTHONIOENCODING="latin-1") as terminal:
        terminal.answer(b"Who plays?", b"\x1b[A" * 3)
        terminal.keep_typing(b"\xfc", until=b"\xfc")
        terminal.answer(b"", b"\r")
        terminal.answer(b"Goal")
    (path,) = saves.glob("*.3x8")
    assert set(records.load(path).names[1]) == {"ü"}
