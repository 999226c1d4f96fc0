"""A bot that ends its process or never answers costs one game, like any other failure."""

import functools
import math
import multiprocessing
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import pytest
from support import contestants
from support.contestants import SHORT, first, staller
from support.processes import survivors

import threex8 as tx
from threex8 import arena, records
from threex8._cli import main
from threex8.arena import _worker


def run(bot, **options):
    return arena.run({"shaky": bot, "sound": first}, **{"games": 30, "rules": SHORT, **options})


def without_faults(result):
    failures = [
        attrs.evolve(failure, fault="", record=records.loads(failure.record).actions)
        for failure in result.failures
    ]
    return attrs.evolve(result, failures=tuple(failures))


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        (functools.partial(os._exit, 3), "ended its process with exit status 3"),
        pytest.param(
            functools.partial(os._exit, 0),
            "ended its process with exit status 0",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            functools.partial(signal.raise_signal, 9),  # as when memory runs out
            "ended its process with signal SIGKILL",
            marks=[
                pytest.mark.slow,
                pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL"),
            ],
        ),
    ],
)
def test_a_crash_counts_exactly_as_an_exception_would(ending, fault):
    raised = run(contestants.fussy, workers=1)
    crashed = run(functools.partial(contestants.fails_by, ending), workers=2)
    assert 0 < raised.failed < raised.games
    assert without_faults(crashed) == without_faults(raised)
    assert {(failure.bot, failure.fault) for failure in crashed.failures} == {("shaky", fault)}


@pytest.mark.slow
def test_the_record_of_a_crash_is_whole_however_long_the_game(monkeypatch, tmp_path):
    monkeypatch.setattr(_worker, "JOURNAL_SIZE", 4096)
    bots = {"a": contestants.stalls_and_dies, "b": staller}
    result = arena.run(bots, games=2, max_turns=100, workers=1, time_limit=math.inf, save=tmp_path)
    for failure in result.failures:
        game = records.load(tmp_path / f"game-{failure.game:05}.3x8")
        stalled = arena.play_game([staller] * 2, seed=failure.seed, max_turns=game.state.turn)
        assert (game.state.turn, game.actions) == (60 + failure.seat, stalled.actions)
    assert result.failed == 2


@pytest.mark.slow
def test_a_bot_stuck_in_c_is_killed_at_the_limit_with_its_children(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(contestants.hangs_as_second, games=2, workers=1, time_limit=1.5)
    [failure] = result.failures
    assert (failure.game, failure.bot, failure.seat) == (2, "shaky", 1)
    assert failure.fault == "took more than 1.5 s for a decision"
    assert records.loads(failure.record).state.turn == 3
    assert (result.complete, result.games) == (True, 2)
    children = [int(file.stem) for file in tmp_path.glob("*.child")]
    assert survivors(tmp_path) == (children if sys.platform == "win32" else [])


def test_an_executor_refuses_a_late_answer():
    def dawdles(view, rng):
        time.sleep(0.02)
        return first(view, rng)

    with ThreadPoolExecutor(1) as executor:
        result = run(dawdles, games=2, executor=executor, time_limit=0.01)
    assert (result.failed, result.failures[0].bot) == (2, "shaky")
    assert result.failures[0].fault == "took more than 0.01 s for a decision"


def test_a_death_between_decisions_stops_the_match():
    with pytest.raises(arena.StoppedError, match="died between decisions, with exit status 5"):
        run(contestants.DiesWhenCopied(), workers=2)


@pytest.fixture
def little_patience(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_worker, "_SETUP_SECONDS", 2)
    yield
    survivors(tmp_path)  # which kills them


@pytest.mark.usefixtures("little_patience")
@pytest.mark.parametrize(
    ("bot", "error", "name"),
    [
        pytest.param(
            contestants.HangsWhenMade, tx.InvalidValueError, "shaky", marks=pytest.mark.slow
        ),
        (contestants.HangsWhenCopied(), arena.StoppedError, "shaky"),
        pytest.param(
            contestants.HangsWhenLoaded(), arena.StoppedError, "a bot", marks=pytest.mark.slow
        ),
    ],
)
def test_the_time_limit_covers_a_bot_that_is_made_or_copied(bot, error, name):
    with pytest.raises(error, match=f"{name} took more than 2.5 s to be loaded, made or copied"):
        run(bot, workers=1, time_limit=0.5)
    assert not multiprocessing.active_children()


@pytest.mark.usefixtures("little_patience")
@pytest.mark.slow
def test_the_command_does_not_wait_for_a_module_that_hangs(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("stuck.py").write_text("from support.contestants import spin\nbot = spin()")
    assert main(["arena", "stuck:bot", "random", "--time-limit", "0.5"]) == 1
    assert "stuck:bot took more than 2.5 s" in capsys.readouterr().err


def test_making_a_bot_may_take_longer_than_a_decision():
    result = run(contestants.SlowToCopy(), games=2, workers=1, time_limit=0.8, max_turns=2)
    assert (result.complete, result.failed) == (True, 0)


def test_with_a_time_limit_a_wrong_bot_is_refused_as_without(tmp_path):
    with pytest.raises(tx.InvalidValueError, match="No module named"):
        run("no_such_module:bot", time_limit=5, resume=tmp_path / "match.json")
    assert not any(tmp_path.iterdir())
