import io
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import threex8 as tx
from threex8 import messages, records, render
from threex8._cli import main

SAMPLES = Path(__file__).parent.parent / "samples"
GAME = records.load(SAMPLES / "game-v1.3x8")


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "game-v1.3x8", "game.3x8")
    shutil.copy(SAMPLES / "position-v1.3x8", "position.3x8")

    def run(line):
        status = main(["replay", *line.split()])
        return status, *capsys.readouterr()

    return run


def picture(draw, done, seat=None, language="en"):
    return draw(tx.view(GAME.states[done], seat), names=GAME.names, language=language)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", messages.narrate(GAME)),
        ("--reveal --language de", messages.narrate(GAME, reveal=True, language="de")),
        ("--check", messages.status(GAME.state, names=GAME.names)),
        ("--after 0", picture(render.text, 0)),
        ("--turn 3 --player 2 --language de", picture(render.text, 4, 1, "de")),
        ("--player 1", picture(render.text, 201, 0)),
        ("--svg - --language de", picture(render.svg, 201, None, "de")),
    ],
    ids=lambda part: part[:30],
)
def test_what_is_printed(replay, options, expected):
    assert replay(f"game.3x8 {options}") == (0, expected + "\n", "")


def test_a_position_as_a_file(replay):
    assert replay("game.3x8 --after 133 --player 2 --svg out.svg") == (0, "", "")
    assert Path("out.svg").read_text() == picture(render.svg, 133, 1) + "\n"


def test_standard_input(replay, monkeypatch):
    data = io.BytesIO(records.dumps(GAME).encode("utf-16"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    assert replay("-") == (0, messages.narrate(GAME) + "\n", "")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("missing.3x8", "missing.3x8: No such file"),
        ("bad.3x8", 'bad.3x8: line 12: player 2 cannot "take 56"'),
        ("game.3x8 --turn 65", "--turn must be from 1 to 64, not 65"),
        ("position.3x8 --turn 1", "--turn must be from 42 to 44, not 1"),
        ("game.3x8 --after -1", "--after must be from 0 to 201, not -1"),
        ("game.3x8 --player 0", "--player must be from 1 to 2, not 0"),
        ("game.3x8 --reveal --turn 2", "cannot go with"),
        ("game.3x8 --svg ./game.3x8", "the record itself"),
        ("game.3x8 --svg nowhere/out.svg", "out.svg: No such file"),
    ],
)
def test_a_mistake_gets_one_line(replay, line, expected):
    Path("bad.3x8").write_bytes(Path("game.3x8").read_bytes().replace(b"take 55", b"take 56"))
    status, out, error = replay(line)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert expected in error
    assert records.load("game.3x8") == GAME


def test_a_record_cannot_command_the_terminal(tmp_path):
    evil = "\x1b[2J\x9b\ud800"
    game = tx.Game(GAME.start, GAME.actions[:2], names=[evil, "Bo"], comments={1: evil})
    records.dump(game, tmp_path / "game.3x8")
    command = [sys.executable, "-m", "threex8", "replay", tmp_path / "game.3x8"]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "takes 28" in out
    assert out.replace("\n", "").isprintable()
