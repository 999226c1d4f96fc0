"""``threex8 arena``, as a user runs it."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.contestants import ENVIRONMENT
from support.processes import survivors

from threex8 import records
from threex8._cli import main

COMMAND = [sys.executable, "-m", "threex8", "arena", "--rules", "short.json"]


@pytest.fixture(autouse=True)
def _in_a_folder_with_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("short.json").write_text('{"row_length": 3, "rows_to_win": 1}')


def arena(capsys, *words):
    status = main(["arena", "--rules", "short.json", "--games", "6", "--workers", "1", *words])
    return status, *capsys.readouterr()


def test_the_table_and_the_json_agree(capsys):
    status, table, errors = arena(capsys, "--players", "3", "--seed", "5")
    assert (status, errors) == (0, "")
    data = json.loads(arena(capsys, "--players", "3", "--seed", "5", "--json")[1])
    assert [bot["name"] for bot in data["standings"]] == ["heuristic", "random #1", "random #2"]
    assert (data["games"], data["seed"], data["rules"]["row_length"]) == (6, "5", 3)
    for bot, line in zip(data["standings"], table.splitlines()[1:], strict=False):
        shares = "{value:.1%} {low:.1%} to {high:.1%}".format(**bot["win_rate"])
        assert " ".join(line.split()).startswith(f"{bot['name']} {bot['wins']} {shares}")
    assert f"A game took {data['turns']['value']:.1f} turns" in table


def test_a_bot_in_the_working_folder(capsys):
    Path("homemade.py").write_text(
        "from threex8.bots import RandomBot\nclass Mine:\n    play = RandomBot()"
    )
    status, table, _ = arena(capsys, "homemade:Mine.play", "random", "--save", "games")
    assert (status, table.splitlines()[1].split()[0]) == (0, "homemade:Mine.play")
    assert records.load("games/game-00006.3x8").names == ("random", "homemade:Mine.play")


def test_a_failure_is_printed_with_its_seed_and_record(capsys):
    status, output, errors = arena(capsys, "random", "support.contestants:cheats")
    assert (status, errors) == (1, "threex8 arena: a bot failed in 6 of the games\n")
    game = records.loads(output.split("The record of game 1:")[1])
    assert f"Game 1, seed {game.start.seed}: support.contestants:cheats, as player 2" in output
    output = arena(capsys, "random", "support.contestants:cheats", "--save", "games")[1]
    assert records.load(output.split()[-1]) == game


def test_an_exception_is_printed_with_its_place(capsys):
    output = arena(capsys, "random", "support.contestants:exits")[1]
    calls = [line for line in output.splitlines() if line.startswith("  File")]
    assert len(calls) == 1
    assert "contestants.py" in calls[0]
    assert calls[0].endswith("in exits")


@pytest.mark.parametrize(
    "words",
    [
        ["nobody"],
        ["no_such_module:bot"],
        ["random"] * 5,
        ["random", "random", "random", "--players", "2"],
        ["--games", "0"],
        ["--workers", "-1"],
        ["--rules", "missing.json"],
        ["--save", "short.json"],
        ["--time-limit", "0"],
        ["--time-limit", "nan"],
        ["--resume", "short.json"],
        ["--resume", "no/such/folder.json"],
        ["search:-1"],
    ],
    ids=" ".join,
)
def test_a_mistake_gets_one_line(capsys, words):
    status, output, errors = arena(capsys, *words)
    assert (status, output, errors.count("\n")) == (1, "", 1)


def test_a_terminal_gets_a_progress_bar_or_else_a_hint(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    status, output, errors = arena(capsys)
    assert (status, "6/6" in errors, "\x1b" in output, "\x1b[3" in errors) == (
        0,
        True,
        False,
        False,
    )
    monkeypatch.setitem(sys.modules, "rich", None)
    status, output, errors = arena(capsys)
    assert (status, "threex8[arena]" in errors, "6 games" in output) == (0, True, True)


def test_what_bots_print_stays_out_of_the_json():
    words = ["support.contestants:chatters", "--games", "4", "--workers", "2", "--json"]
    done = subprocess.run([*COMMAND, *words], env=ENVIRONMENT, capture_output=True, check=True)
    assert json.loads(done.stdout)["games"] == 4
    assert b"thinking" in done.stderr


def test_both_sets_of_names_and_a_budget(capsys):
    data = json.loads(arena(capsys, "easy", "random", "hard:0", "--games", "3", "--json")[1])
    assert [bot["name"] for bot in data["standings"]] == ["easy", "random", "hard:0"]


@pytest.mark.parametrize("workers", [[], ["--workers", "1"]])
@pytest.mark.slow
def test_a_bot_that_ends_its_process_is_named_even_in_a_single_deal(workers):
    command = [*COMMAND, "support.contestants:dies", "random", "--games", "2", *workers]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    game = records.loads(done.stdout.split("The record of game 1:")[1])
    assert (done.returncode, "2 failed" in done.stdout) == (1, True)
    assert (
        f"Game 1, seed {game.start.seed}: support.contestants:dies, as player 1, "
        "ended its process with exit status 3\n"
    ) in done.stdout


def test_a_single_worker_can_read_standard_input_as_a_debugger_must():
    command = [*COMMAND, "support.contestants:asks", "random", "--games", "2", "--workers", "1"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, input=b"typed\nagain\n")
    assert b"raised LookupError: typed" in done.stdout


@contextlib.contextmanager
def hanging_match(workers, *words):
    """The command's process, once a bot is stuck in each worker."""
    words = ["support.contestants:hangs_late", "random", "--games", "100000", "--json", *words]

    def as_in_a_terminal():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, *words, "--workers", str(workers)],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=as_in_a_terminal,
    ) as process:
        try:
            while len(list(Path().glob("*.hung"))) < workers and process.poll() is None:
                time.sleep(0.05)
            yield process
        finally:
            process.kill()
    assert survivors(Path()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
@pytest.mark.parametrize(
    ("name", "status", "workers"),
    [("SIGINT", 130, 1), ("SIGINT", 130, 2), ("SIGTERM", 143, 2), ("SIGHUP", 129, 1)],
)
@pytest.mark.slow
def test_a_signal_prints_the_results_so_far_even_if_a_bot_is_stuck(name, status, workers):
    with hanging_match(workers) as process:
        os.killpg(process.pid, getattr(signal, name))
        output, errors = process.communicate(timeout=120)
    data = json.loads(output)
    assert (process.returncode, errors, data["complete"]) == (status, b"", False)
    assert 0 < data["games"] == sum(bot["wins"] for bot in data["standings"])


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.slow
def test_a_worker_that_gets_sigterm_first_is_not_blamed_on_its_bot():
    with hanging_match(1, "--resume", "match.json") as process:
        os.kill(int(next(Path().glob("*.hung")).stem), signal.SIGTERM)
        output, errors = process.communicate(timeout=120)
    data = json.loads(output)
    assert (data["complete"], data["failed"], b"same command again" in errors) == (False, 0, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux kills a stuck worker by itself")
@pytest.mark.slow
def test_a_killed_command_leaves_no_stuck_worker_behind():
    with hanging_match(2) as process:
        process.kill()
        assert process.communicate(timeout=120)[0] == b""
