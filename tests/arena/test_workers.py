"""Matches give the same result wherever they are played."""

import multiprocessing
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from support import contestants
from support.contestants import SHORT, plain, sometimes_raises

from threex8 import arena
from threex8.arena import _workers

BOTS = ("heuristic", sometimes_raises, contestants.Tiring())


def run(bots=BOTS, **options):
    return arena.run(bots, **{"games": 60, "rules": SHORT, **options})


@pytest.fixture(scope="module")
def alone():
    result = run(workers=1)
    assert 0 < result.failed < result.games
    return result


@pytest.mark.parametrize("workers", [None, 2, 3])
def test_any_number_of_workers(alone, workers):
    assert run(workers=workers) == alone


def test_all_cores_are_used_by_default(monkeypatch):
    monkeypatch.setattr(_workers, "cores", lambda: 3)
    before, seen = set(multiprocessing.active_children()), set()
    run(progress=lambda *_: seen.update(multiprocessing.active_children()))
    assert len(seen - before) == 3
    assert not any(process.is_alive() for process in seen - before)


def test_threads_and_the_executor_stays_open(alone):
    with ThreadPoolExecutor(3) as executor:
        assert run(executor=executor) == alone == run(executor=executor, workers=1)


def test_spawned_processes(alone):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert run(executor=executor) == alone


def test_a_local_dask_cluster(alone, tmp_path):
    from dask.distributed import Client

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(host="127.0.0.1", local_directory=tmp_path, **options) as client:
        assert run(executor=client.get_executor(), save=tmp_path / "games") == alone
    assert len(list((tmp_path / "games").iterdir())) == 60


def test_few_deals_are_handed_out_at_a_time():
    class Counting(Executor):
        submitted = 0

        def submit(self, task, *arguments):
            self.submitted += 1
            future = Future()
            future.set_result(task(*arguments))
            return future

    executor, ahead = Counting(), []
    run(
        executor=executor,
        workers=2,
        progress=lambda n, _: ahead.append(executor.submitted - n // 3),
    )
    assert (executor.submitted, max(ahead)) == (20, 7)


def test_a_bot_that_cannot_be_pickled_plays_on_one_core_unless_it_is_named():
    with pytest.warns(RuntimeWarning, match="one core") as caught:
        result = run({"a": contestants.anonymous, "b": plain}, workers=2)
    assert caught[0].filename == __file__
    assert result == run({"a": "support.contestants:anonymous", "b": plain}, workers=2)


def test_a_dead_worker_loses_no_result():
    with pytest.raises(arena.StoppedError, match="a worker died") as caught:
        run([contestants.dies_late, plain], games=10_000, workers=2)
    assert 0 < caught.value.result.games < 10_000
