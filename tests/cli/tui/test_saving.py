"""The command, and its promise that no game is lost."""

import errno
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.play import steered_game
from support.pseudo_terminal import real_terminal
from support.terminal import app, in_a_loop, playing

import threex8 as tx
from threex8 import messages, records
from threex8._cli import main
from threex8._cli.tui import seats
from threex8._cli.tui.saves import Save
from threex8._util import files

SAMPLE = Path(__file__).parents[2] / "samples" / "seats-v1.3x8"
BEGUN = seats.deal(["person", "easy"], seed=7).play(tx.GrowHand())


def saved(folder, name, content, age=0):
    folder.mkdir(exist_ok=True)
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else records.dumps(content).encode())
    os.utime(path, (1e9 - age, 1e9 - age))
    return path


def test_the_frozen_sample_says_who_plays():
    game = records.load(SAMPLE)
    assert seats.kinds_of(game) == ("person", "easy", "medium", "hard")
    assert seats.deal(seats.kinds_of(game), game.names, seed=7) == game


def test_the_frozen_sample_with_a_budget_and_a_users_bot():
    game = records.load(SAMPLE.with_name("named-seats-v1.3x8"))
    assert seats.kinds_of(game) == ("person", "hard:64", "person")
    assert seats.kinds_of(game, ["mybot:Play"]) == ("person", "hard:64", "mybot:Play")


@in_a_loop
async def test_the_last_game_is_resumed_in_the_middle_of_a_turn(saves):
    older = saved(saves, "z.3x8", seats.deal(["person", "hard"]), age=5)
    path, before = saved(saves, "a.3x8", BEGUN), older.read_bytes()
    async with playing(app("--pace", 10)) as player:
        assert "Your saved game goes on" in player.screen
        await player.press("p")
    assert records.load(path) == BEGUN.play(tx.Draw())
    assert (older.read_bytes(), len(list(saves.iterdir()))) == (before, 2)


@pytest.mark.parametrize(
    ("content", "argv", "words"),
    [
        (b'[Format "3x8 99"] [b]', [], "cannot be read"),
        (b"\xff\x81", [], "cannot be read"),
        (steered_game(1), [], "Who plays?"),
        (BEGUN.end(reason="resigned", winner=1), [], "Who plays?"),
        (BEGUN, ["--new"], "Who plays?"),
        (BEGUN, ["--seats", "person,hard"], "Hard bot"),
    ],
    ids=["newer", "damaged", "finished", "resigned", "new", "seats"],
)
@in_a_loop
async def test_a_new_game_leaves_the_last_save_as_it_is(saves, content, argv, words):
    path = saved(saves, "old.3x8", content)
    before = path.read_bytes()
    async with playing(app(*argv)) as player:
        assert words in player.screen
        await player.press("enter", "plus")
    (new,) = set(saves.iterdir()) - {path}
    assert (path.read_bytes(), records.load(new).actions) == (before, (tx.GrowHand(),))


@in_a_loop
async def test_a_second_game_is_saved_beside_the_named_file(tmp_path):
    path = saved(tmp_path, "game.3x8", BEGUN)
    async with playing(app(path)) as player:
        await player.press("n")
        assert "stays saved as game.3x8" in player.screen
        await player.press("enter")
    assert (records.load(path), records.load(tmp_path / "game-2.3x8").actions) == (BEGUN, ())


@pytest.mark.parametrize("kinds", [["person", "easy"], ["easy", "person"], ["person", "person"]])
@in_a_loop
async def test_a_game_that_was_resigned_is_shown_and_does_not_go_on(tmp_path, kinds):
    game = seats.deal(kinds, ["Ada", "Bo"], seed=7).end(reason="resigned", winner=1, player=0)
    path = saved(tmp_path, "game.3x8", game)
    async with playing(app(path, "--pace", 0)) as player:
        await player.press("v", "u", "t", "plus")
        assert messages.status(game, you=player.app.session.you) in player.screen
        assert "✗ The game is over" in player.screen
    assert records.load(path) == game


def test_two_terminals_on_one_file_both_keep_their_game(tmp_path):
    path = saved(tmp_path, "game.3x8", BEGUN)
    first, second = Save(path), Save(path)
    drawn, taken = first.load().play(tx.Draw()), second.load().play(tx.Take(BEGUN.state.display[0]))
    for _ in range(2):
        first.write(drawn)
        second.write(taken)
    assert {each.name: records.load(each) for each in tmp_path.iterdir()} == {
        "game.3x8": drawn,
        "game-2.3x8": taken,
    }


@pytest.mark.parametrize("exists", [True, False])
def test_games_that_save_at_the_same_instant_all_keep_theirs(tmp_path, monkeypatch, exists):
    path, write_text = tmp_path / "game.3x8", files.write_text
    games = [BEGUN.play(action) for action in tx.legal_actions(BEGUN.state)]
    writers = [Save(path) for _ in games]
    if exists:
        records.dump(BEGUN, path)
        assert [writer.load() for writer in writers] == [BEGUN] * 4

    def slowly(*arguments):
        time.sleep(0.05)  # so that all would have looked at the file before any writes it
        write_text(*arguments)

    monkeypatch.setattr(files, "write_text", slowly)
    with ThreadPoolExecutor(len(games)) as pool:
        list(pool.map(Save.write, writers, games))
    assert [records.load(writer.path) for writer in writers] == games
    assert len(list(tmp_path.iterdir())) == len(games)


def test_a_save_that_hangs_fails_the_others_and_a_killed_one_frees_the_lock(tmp_path, monkeypatch):
    program = """
import os, sys, pathlib, threex8 as tx
from threex8._cli.tui.saves import Save
os.fsync = lambda _: input("saving\\n")
Save(pathlib.Path(sys.argv[1])).write(tx.Game(tx.new_game(2)))
"""
    monkeypatch.setattr("threex8._cli.tui.saves._WAIT_SECONDS", 0.05)
    save, pipes = Save(tmp_path / "game.3x8"), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, save.path], **pipes) as other:
        assert other.stdout.readline().strip() == b"saving"
        with pytest.raises(TimeoutError):
            save.write(BEGUN)
        other.kill()
        other.wait()
    save.write(BEGUN)
    assert {path.name: records.load(path) for path in tmp_path.glob("*.3x8")} == {"game.3x8": BEGUN}


def test_a_game_is_saved_where_no_lock_can_be_made(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(saved(tmp_path, "no folder", b"")))
    Save(tmp_path / "game.3x8").write(BEGUN)
    assert records.load(tmp_path / "game.3x8") == BEGUN


@pytest.mark.filterwarnings("ignore:flock")
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_game_is_saved_on_a_file_system_without_flock(tmp_path, monkeypatch, code):
    """This fails with filelock before 3.24."""

    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save = Save(tmp_path / "game.3x8")
    for game in BEGUN, BEGUN.play(tx.Draw()):
        save.write(game)
        assert records.load(tmp_path / "game.3x8") == game


def test_a_record_from_elsewhere_keeps_its_notes_and_is_played_by_people(tmp_path):
    game = tx.Game(BEGUN.start, tags={"Event": "Cup", "Seat2": "window"}, comments={0: "Hello"})
    save = Save(saved(tmp_path, "game.3x8", records.dumps(game).encode("utf-16")))
    save.write(save.load().play(tx.GrowHand()))
    assert records.load(tmp_path / "game.3x8") == game.play(tx.GrowHand())
    assert seats.kinds_of(game) == ("person", "person")


@in_a_loop
async def test_the_options_of_a_new_game_and_a_german_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("LANG", "de_AT.UTF-8")
    rules = saved(tmp_path, "short.json", b'{"row_length": 5}')
    argv = ["--seats", "Person, easy,hard", "--names", "Ada", "--seed", 3, "--rules", rules]
    async with playing(app(tmp_path / "new.3x8", *argv)) as player:
        assert "Du bist am Zug" in player.screen
    assert records.load(tmp_path / "new.3x8") == seats.deal(
        ["person", "easy", "hard"], ["Ada", "", ""], rules=tx.Rules(row_length=5), seed=3
    )


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        (["broken.3x8"], "broken.3x8: line 1"),
        (["begun.3x8", "--new"], "begun.3x8 exists"),
        (["begun.3x8", "--seed", "0"], "begun.3x8 exists"),
        (["nowhere/game.3x8"], "no folder nowhere"),
        (["."], "directory"),
        (["--seats", "person"], "2 to 4"),
        (["--seats", "person,hrad"], 'did you mean "hard"'),
        (["--seats", "person,medium:9"], "only search and hard take a whole number"),
        (["--seats", "person,no_such_module:bot"], "cannot load the bot"),
        (["--bot", "os:sep"], "must be a callable"),
        (["--seats", "person,easy", "--names", "a,b,c"], "2 seats but 3 names"),
        (["--seed", "-1"], "seed must be"),
        (["--pace", "nan"], "0 to 10"),
        (["--pace", "slow"], "0 to 10"),
        (["--rules", "broken.3x8"], "broken.3x8"),
        (["--seats", "person,easy"], "needs a terminal"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(argv, words, tmp_path, monkeypatch, capsys):
    paths = [saved(tmp_path, "broken.3x8", b"dear diary"), saved(tmp_path, "begun.3x8", BEGUN)]
    before = {path: path.read_bytes() for path in paths}
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(["play", *argv]))
    (line,) = capsys.readouterr().err.splitlines()
    assert stopped.value.code
    assert words in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_killed_game_goes_on_in_a_real_terminal_without_colour(saves):
    with real_terminal("--seats", "person,easy", "--seed", "7", NO_COLOR="1") as terminal:
        terminal.answer(b"Goal", b"59 bs")  # keys that come at once keep their order
        terminal.answer(b"to draw")
    with real_terminal(NO_COLOR="1") as terminal:
        terminal.answer(b"to draw", b"q")
        terminal.answer(b"saved in")
        assert terminal.status() == 0
    assert [records.load(path).actions for path in saves.glob("*.3x8")] == [
        (tx.Play([59], 1), tx.SkipShift())
    ]
    assert b"38;" not in terminal.shown
    assert b"48;" not in terminal.shown
