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
    for name in ("transcript", "ended", "several"):
        shutil.copy(SAMPLES / f"{name}-v2.3x8", f"{name}.3x8")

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
        ("--seat 2", messages.narrate(GAME, seat=1)),
        ("--seat 2 --after 4", picture(render.text, 4, 1)),
        ("--game 1", messages.narrate(GAME)),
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


def test_a_transcript_is_told_as_its_seat_saw_the_game(replay):
    assert replay("transcript.3x8") == replay("game.3x8 --seat 1 --notes") != replay("game.3x8")
    assert replay("transcript.3x8 --turn 3") == replay("game.3x8 --turn 3 --player 1")


@pytest.mark.parametrize("options", ["", "--check"])
def test_the_outcome_is_told(replay, options):
    assert "Bo has resigned, and Ada wins" in replay(f"ended.3x8 {options}")[1].splitlines()[-1]


def test_several_files_and_games(replay):
    assert replay("several.3x8 --game 2") == replay("ended.3x8")
    story = replay("game.3x8")[1]
    assert replay("game.3x8 game.3x8")[1] == f"== game.3x8 ==\n{story}\n" * 2
    text = Path("several.3x8").read_text(encoding="utf-8")
    Path("several.3x8").write_text(text.replace("grow", "pass", 2), encoding="utf-8")
    status, out, error = replay("several.3x8 missing.3x8 game.3x8 --check")
    titles = [line.partition(":")[0] for line in out.splitlines()]
    assert (status, titles) == (1, ["several.3x8, game 1", "several.3x8, game 3", "game.3x8"])
    assert [line.split(": ")[1] for line in error.splitlines()] == ["several.3x8", "missing.3x8"]


def test_a_warning_is_one_line(replay):
    text = records.dumps(GAME.with_tags({"Rule": "row_length=5"}))
    Path("slip.3x8").write_text(text.replace('["Rule" ', "[Rule "), encoding="utf-8")
    status, out, error = replay("slip.3x8 --check")
    assert (status, out, error.count("\n")) == (0, replay("game.3x8 --check")[1], 1)
    assert error.startswith('threex8 replay: warning: slip.3x8: line 7: the tag "Rule" has no')


@pytest.mark.skipif(not Path("/dev/stdout").exists(), reason="needs /dev/stdout")
def test_a_picture_is_added_to_a_log(tmp_path):
    log = tmp_path / "log"
    log.write_text("before\n")
    command = [sys.executable, "-m", "threex8", "replay", SAMPLES / "game-v1.3x8"]
    with log.open("a") as out:
        subprocess.run([*command, "--svg", "/dev/stdout"], stdout=out, check=True)
    assert log.read_text(encoding="utf-8") == f"before\n{picture(render.svg, 201)}\n"


@pytest.mark.parametrize("options", ["", "--html -", "--review --html -"])
def test_one_seats_side_has_the_comments_only_if_asked(replay, options):
    game = tx.Game(GAME.start, GAME.actions[:5], comments={1: "Ada holds 45"})
    records.dump(game, "noted.3x8")
    sides = ["--seat 2", "--player 2" if options else "--seat 1", "--seat 2 --notes", ""]
    results = [replay(f"noted.3x8 {side} {options}") for side in sides]
    assert ["Ada holds" in printed for _, printed, _ in results] == [False, False, True, True]
    if options:
        assert ["--notes" in errors for _, _, errors in results] == [True, True, False, False]


def test_a_review_shows_its_progress_only_on_a_terminal(replay, monkeypatch):
    records.dump(tx.Game(GAME.start, GAME.actions[: GAME.turns[2].offset]), "short.3x8")
    status, printed, errors = replay("short.3x8 --review")
    assert (status, errors) == (0, "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, printed_too, errors = replay("short.3x8 --review")
    *bars, last = filter(None, errors.split("\r"))
    assert [(bar.count("#"), bar.split()[-1]) for bar in bars] == [
        (0, "0/2"),
        (12, "1/2"),
        (24, "2/2"),
    ]
    assert (printed_too, last.strip()) == (printed, "")


def test_an_earlier_page_may_be_replaced(replay):
    assert replay("ended.3x8 --html out.html") == replay("ended.3x8 --html out.html") == (0, "", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("rest", "status"),
    [("- <&-", 1), ("ended.3x8 >&-", 1), ("ended.3x8 --svg out.svg <&- >&- 2>&-", 0)],
)
def test_a_closed_stream_gets_one_line(replay, rest, status):
    command = f"'{sys.executable}' -m threex8 replay {rest}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    expected = "threex8 replay: standard input or output is closed\n" * status
    assert (done.returncode, done.stderr) == (status, expected)
    assert status or Path("out.svg").read_text().startswith("<svg")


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
        ("game.3x8 --svg ./game.3x8", "game.3x8 is a record"),
        ("--html game.3x8 ended.3x8", "game.3x8 is a record"),
        ("ended.3x8 --review --annotate game.3x8", "game.3x8 is a record"),
        ("ended.3x8 --svg bad.3x8", "bad.3x8 is a record"),
        ("ended.3x8 --html mailed.txt", "mailed.txt is a record"),
        ("several.3x8 --game 4", "several.3x8: there is no game 4"),
        ("several.3x8 --svg out.svg", "pick with --game"),
        ("empty.3x8", "empty.3x8: it is empty"),
        ("transcript.3x8 --player 2", "only what player 1 saw"),
        ("transcript.3x8 --reveal", "needs a whole game"),
        ("game.3x8 --seat 3", "--seat must be from 1 to 2"),
        ("game.3x8 --seat 1 --player 2", "name different players"),
        ("game.3x8 --svg nowhere/out.svg", "out.svg: No such file"),
    ],
)
def test_a_mistake_gets_one_line(replay, line, expected):
    Path("bad.3x8").write_bytes(Path("game.3x8").read_bytes().replace(b"take 55", b"take 56"))
    Path("empty.3x8").touch()
    Path("mailed.txt").write_text("Hello\n> " + records.dumps(GAME), encoding="utf-16")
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
