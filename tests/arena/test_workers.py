"""Matches give the same result wherever they are played."""

import functools
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from support import contestants
from support.contestants import ENVIRONMENT, SHORT, plain, sometimes_raises

from threex8 import arena
from threex8.arena import _pool, _worker

BOTS = ("heuristic", sometimes_raises, contestants.Tiring())


def run(bots=BOTS, **options):
    return arena.run(bots, **{"games": 60, "rules": SHORT, **options})


@pytest.fixture(scope="module")
def alone():
    result = run(workers=1)
    assert 0 < result.failed < result.games
    return result


@pytest.mark.parametrize("workers", [None, 2, 3])
@pytest.mark.slow
def test_any_number_of_workers(alone, workers):
    assert run(workers=workers) == alone


@pytest.mark.slow
def test_all_cores_are_used_by_default(monkeypatch):
    monkeypatch.setattr(_pool, "cores", lambda: 3)
    before, seen = set(multiprocessing.active_children()), set()
    run(progress=lambda *_: seen.update(multiprocessing.active_children()))
    assert len(seen - before) == 3
    assert not any(process.is_alive() for process in seen - before)


def test_threads_and_the_executor_stays_open(alone):
    with ThreadPoolExecutor(3) as executor:
        assert run(executor=executor) == alone == run(executor=executor, workers=1)


@pytest.mark.slow
def test_spawned_processes(alone):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert run(executor=executor) == alone


@pytest.mark.slow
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
            self.submitted += task is _pool._play_deal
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


@pytest.mark.slow
def test_a_lambda_plays_in_workers_as_its_name_does(recwarn):
    bots = {"a": contestants.anonymous, "b": plain}
    result = run(bots, games=6, workers=2)
    assert result == run({**bots, "a": "support.contestants:anonymous"}, games=6, workers=2)
    assert not [warning for warning in recwarn if warning.category is RuntimeWarning]


def test_a_bot_that_nothing_can_pickle_plays_on_one_core():
    with pytest.warns(RuntimeWarning, match="one core.*cannot pickle") as caught:
        assert run([contestants.Locked(), plain], games=4, workers=2).complete
    assert caught.pop(RuntimeWarning).filename == __file__


def test_a_process_that_may_have_no_children_plays_by_itself(alone, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with pytest.warns(RuntimeWarning, match="no worker can be started"):
        assert run(workers=2) == alone


@pytest.mark.skipif(sys.platform == "win32", reason="imitates Windows")
@pytest.mark.slow
def test_a_large_match_is_not_sent_to_a_worker_that_died_as_it_started(monkeypatch):
    """On Windows the worker's end of the pipe stays open then, so a large write never returns."""
    real, kept = multiprocessing.connection.Pipe, []

    def pipe(duplex=True):
        ends = real(duplex)
        kept.append(os.dup(ends[1].fileno()))
        return ends

    monkeypatch.setattr(multiprocessing.connection, "Pipe", pipe)
    monkeypatch.setattr(_worker, "_serve", contestants.dies_at_once)
    with pytest.warns(RuntimeWarning, match="one core"):
        assert run([contestants.Tunable(bytes(10**7)), plain], games=4, workers=2).complete
    for descriptor in kept:
        os.close(descriptor)


def test_a_broken_executor_loses_no_result():
    bot = functools.partial(contestants.fails_by, functools.partial(os._exit, 1))
    stopped = pytest.raises(arena.StoppedError, match="a worker died")
    with ProcessPoolExecutor(1) as executor, stopped as caught:
        run([bot, plain], executor=executor)
    assert 0 < caught.value.result.games < 60


PROGRAM = """
import multiprocessing, threading
import threex8 as tx
from threex8 import arena

multiprocessing.set_start_method({method!r}, force=True)
setting = {setting}

def choose(view):
    return setting and tx.legal_actions(view)[0]

class Mine:
    def __call__(self, view, rng):
        if view.seat == 1:
            raise LookupError(multiprocessing.parent_process() and "in a worker")
        return choose(view)

def main():
    result = arena.run([Mine(), "random"], games=4, max_turns=4, workers=2)
    print(result.games, result.failed, result.failures[0].fault)

{call}
"""
IN_A_WORKER, HERE = "4 2 raised LookupError: in a worker\n", "4 2 raised LookupError: None\n"
METHODS = [name for name in multiprocessing.get_all_start_methods() if name != "fork"]


def python(*words, **options):
    command = [sys.executable, *words]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, **options)
    return done.stdout, done.stderr.splitlines()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_a_bot_from_a_prompt_plays_in_workers_that_are_not_forked(method):
    program = PROGRAM.format(method=method, setting=1, call="main()")
    assert python("-c", program) == (IN_A_WORKER, [])


@pytest.mark.slow
def test_a_script_with_the_guard_may_use_a_global_that_cannot_be_pickled(tmp_path):
    """cloudpickle alone would fail here."""
    call = 'if __name__ == "__main__": main()'
    program = PROGRAM.format(method="spawn", setting="threading.Lock()", call=call)
    (tmp_path / "match.py").write_text(program)
    assert python(tmp_path / "match.py") == (IN_A_WORKER, [])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_a_script_without_the_guard_is_told_so_once_and_plays(method, tmp_path):
    (tmp_path / "match.py").write_text(PROGRAM.format(method=method, setting=1, call="main()"))
    output, errors = python(tmp_path / "match.py")
    assert (output, 'if __name__ == "__main__":' in errors[0], errors[2:]) == (HERE, True, [])


@pytest.mark.slow
def test_a_script_from_standard_input():
    output, errors = python("-", input=PROGRAM.format(method="spawn", setting=1, call="main()"))
    assert (output, "standard input" in errors[0], errors[2:]) == (HERE, True, [])


UNGUARDED = """
import multiprocessing, threading
import threex8 as tx
from threex8 import arena
from support import contestants

multiprocessing.set_start_method("fork")
print("started")
{setup}

def bot(view, rng):
    {decision}
    raise LookupError(multiprocessing.parent_process() and "in a worker")

result = arena.run([bot, "random"], games=4, workers=2, time_limit=20)
print(result.games, result.failed, result.failures[0].fault)
"""
HOLDS_A_LOCK = """
def hold(lock, is_held):
    lock.acquire(), is_held.set(), threading.Event().wait(1), lock.release()
    threading.Event().wait()

is_held = threading.Event()
threading.Thread(target=hold, args=(contestants.lock, is_held), daemon=True).start()
is_held.wait()
"""
TAKES_THE_LOCK = "with contestants.lock: pass"
TRAINS = """
import torch
torch.set_num_threads(2)
net = torch.nn.Linear(512, 512)
net(torch.ones(512, 512)).sum().backward()
"""
ALL_IN_WORKERS = "started\n4 4 raised LookupError: in a worker\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")


def unguarded(folder, setup, decision="pass"):
    (folder / "match.py").write_text(UNGUARDED.format(setup=setup, decision=decision))
    return python(folder / "match.py")


@on_linux
def test_with_other_threads_a_script_without_the_guard_plays_in_new_interpreters(tmp_path):
    assert unguarded(tmp_path, HOLDS_A_LOCK, TAKES_THE_LOCK) == (ALL_IN_WORKERS, [])


@on_linux
@pytest.mark.slow
def test_such_a_script_whose_bot_cannot_be_sent_still_runs_once_and_plays(tmp_path):
    output, errors = unguarded(tmp_path, f"{HOLDS_A_LOCK}lock = threading.Lock()", "lock.locked()")
    assert output == "started\n4 4 raised LookupError: None\n"
    assert "cannot be sent to a worker" in errors[0]


@on_linux
@pytest.mark.slow
def test_numpys_threads_do_not_stand_in_the_way_of_a_fork(tmp_path):
    setup = "import numpy; numpy.ones((300, 300)) @ numpy.ones((300, 300)); contestants.note = 1"
    assert unguarded(tmp_path, setup, "contestants.note") == (ALL_IN_WORKERS, [])


@on_linux
@pytest.mark.slow
def test_a_thread_that_starts_during_a_match_changes_how_workers_are_replaced():
    program = """
import multiprocessing, os, threading
from threex8 import arena

multiprocessing.set_start_method("fork")

def bot(view, rng):
    print(type(multiprocessing.current_process()).__name__, flush=True)
    os._exit(3)

def progress(played, _):
    if played:
        threading.Thread(target=threading.Event().wait, daemon=True).start()

print(arena.run([bot, "random"], games=4, workers=1, time_limit=20, progress=progress).failed)
"""
    assert python("-c", program)[0].split() == ["ForkProcess"] * 2 + ["SpawnProcess"] * 2 + ["4"]


@on_linux
@pytest.mark.long
def test_a_pytorch_bot_after_a_training_step_on_two_threads(tmp_path):
    pytest.importorskip("torch")
    assert unguarded(tmp_path, TRAINS, "net(torch.ones(512, 512))") == (ALL_IN_WORKERS, [])
