"""A stopped match goes on to the result of an unbroken one."""

import json
import shutil
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support.contestants import SHORT, Tunable, fails_by, first, fussy

import threex8 as tx
from threex8 import arena
from threex8.arena import _pool
from threex8.bots import HeuristicBot, SearchBot

SAMPLE = Path(__file__).parent.parent / "samples" / "arena-checkpoint-v1.json"
BOTS = {"first": first, "fussy": fussy}


def run(bots=BOTS, **options):
    usual = {"games": 24, "seed": 2**100, "rules": SHORT, "max_turns": 12, "workers": 1}
    return arena.run(bots, **{**usual, **options})


def stop_at(games):
    def progress(played, _):
        if played >= games:
            raise KeyboardInterrupt

    return progress


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class LosesTheSecondDeal(Executor):
    submitted = 0

    def submit(self, task, *arguments):
        self.submitted += task is _pool._play_deal
        future = Future()
        if self.submitted != 2:
            future.set_result(task(*arguments))
        return future


@pytest.fixture
def file(tmp_path):
    return tmp_path / "match.json"


@pytest.mark.parametrize("workers", [1, 2])
def test_the_result_and_the_records_are_those_of_an_unbroken_match(file, tmp_path, workers):
    unbroken = run(save=tmp_path / "unbroken")
    assert unbroken.failed > 0
    options = {"resume": file, "save": tmp_path / "broken", "workers": workers}
    for games in (0, 6, 14):
        stopped = run(progress=stop_at(games), **options)
        assert (stopped.complete, stopped.games) == (False, games)
    calls = []
    assert run(progress=lambda played, _: calls.append(played), **options) == unbroken
    assert calls == list(range(14, 25, 2))
    assert contents(tmp_path / "broken") == contents(tmp_path / "unbroken")
    assert run(**options) == unbroken


def test_a_deal_that_was_overtaken_is_played_later(file):
    assert run(resume=file, executor=LosesTheSecondDeal(), progress=stop_at(22)).games == 22
    assert run(resume=file) == run()


def test_a_match_can_be_made_longer_but_not_shorter(file):
    run(resume=file, games=8)
    assert run(resume=file) == run()
    with pytest.raises(tx.InvalidValueError, match="ask for 24 games or more"):
        run(resume=file, games=8)


def test_the_file_is_written_during_the_match_so_that_it_survives_a_kill(file, monkeypatch):
    monkeypatch.setattr("threex8.arena._checkpoint._SAVE_SECONDS", 0)
    copy = file.with_name("copy.json")
    whole = run(resume=file, progress=lambda played, _: played == 10 and shutil.copy(file, copy))
    assert run(resume=copy, progress=stop_at(0)).games == 10
    assert run(resume=copy) == whole


def test_a_deal_whose_record_was_not_saved_is_played_again(file, tmp_path):
    folder = tmp_path / "games"
    obstacle = folder / "game-00005.3x8"
    with pytest.raises(arena.StoppedError):
        run(resume=file, save=folder, progress=lambda played, _: played == 4 and obstacle.mkdir())
    obstacle.rmdir()
    assert (run(resume=file, save=folder), len(contents(folder))) == (run(), 24)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"bots": {"fussy": fussy, "first": first}}, r'bots \["first", "fussy"\]'),
        ({"seed": 1}, f'seed "{2**100}"'),
        ({"rules": tx.STANDARD}, "rules"),
        ({"max_turns": 13}, "max_turns 12"),
        ({"time_limit": 5}, "time_limit null"),
    ],
)
def test_the_file_of_another_match_is_refused_and_kept(file, change, words):
    run(resume=file, games=2)
    before = file.read_bytes()
    with pytest.raises(tx.InvalidValueError, match=f"another match.* {words}:"):
        run(resume=file, **change)
    assert file.read_bytes() == before


def closure(share):
    return lambda view, rng: first(view, share)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("heuristic", "random"),
        (SearchBot(samples=0), SearchBot(samples=4)),
        ("search:0", "search:1"),
        (first, fussy),
        (Tunable([0.5]), Tunable([0.6])),
        (Tunable({"gap": 1}), Tunable({"gap": 2})),
        (Tunable(np.zeros(3)), Tunable(np.ones(3))),
        (Tunable(model="a.pt"), Tunable(model="b.pt")),
        (Tunable(model=Tunable([1])).play, Tunable(model=Tunable([2])).play),
        (partial(fails_by, int), partial(fails_by, float)),
        (closure(0.1), closure(0.2)),
        (lambda view, rng: first(view, rng), lambda view, rng: fussy(view, rng)),
    ],
)
def test_another_bot_under_the_same_name_is_refused(file, before, after):
    options = {"resume": file, "games": 2, "max_turns": 1}
    run({"A": before, "B": after}, **options)
    assert run({"A": before, "B": after}, **options).complete
    for bots in {"A": after, "B": before}, {"A": after, "B": after}:
        with pytest.raises(tx.InvalidValueError, match="another match, which had its own entrants"):
            run(bots, **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("heuristic", "MEDIUM"),
        ("heuristic", HeuristicBot()),
        ("support.contestants:first", first),
        (Tunable({"a": 1, "b": 2}, model="a.pt"), Tunable({"b": 2, "a": 1}, model="a.pt")),
    ],
)
def test_the_same_bot_in_another_form_is_accepted(file, before, after):
    options = {"resume": file, "games": 2, "max_turns": 1}
    assert run({"A": before, "B": first}, **options) == run({"A": after, "B": first}, **options)


def test_a_bots_text_stays_out_of_the_file(file):
    run([Tunable(model="a secret key"), first], resume=file, games=2)
    assert "secret" not in file.read_text()


def test_a_file_that_identifies_its_bots_still_resumes(file):
    """This sample freezes how bots are described. It was written in another process."""
    shutil.copy(SAMPLE.with_name("arena-checkpoint-v1-entrants.json"), file)
    bots = [Tunable({"a", "b", 0.5}, model=SearchBot(samples=3)), partial(fails_by, int)]
    assert run(bots, resume=file, progress=stop_at(0)).games == 4


def test_resuming_overwrites_no_records_of_another_match(file, tmp_path):
    run(resume=file, games=2)
    run(seed=1, games=4, save=tmp_path / "other")
    with pytest.raises(tx.InvalidValueError, match="records of another match"):
        run(resume=file, save=tmp_path / "other")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:200], "no checkpoint"),
        (lambda data: b"\xff\x00 notes", "no checkpoint"),
        (lambda data: b"[" * 100_000, "no checkpoint"),
        (lambda data: run(games=2).to_json().encode(), "no checkpoint"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2', 1), "version"),
        (lambda data: data.replace(b'"deals_before": 1', b'"deals_before": 2'), "damaged"),
    ],
)
def test_any_other_file_is_refused_and_kept(file, spoil, words):
    file.write_bytes(content := spoil(SAMPLE.read_bytes()))
    with pytest.raises(tx.FormatError, match=words):
        run(resume=file)
    assert file.read_bytes() == content


def test_version_1_still_resumes(file):
    stored = json.loads(SAMPLE.read_bytes())
    assert all(stored[part] for part in ("deals_before", "later_deals", "failures"))
    shutil.copy(SAMPLE, file)
    assert run(resume=file) == run()
