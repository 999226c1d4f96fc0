"""A worker that is not forked plays the bot as it is in the calling process."""

import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor

import pytest
from support.contestants import ENVIRONMENT, first

from threex8 import arena
from threex8.arena import _pool
from threex8.arena._variables import Variables, take_snapshot
from threex8.bots import RandomBot

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STRATEGY = """
import attrs
import threex8 as tx
from threex8.bots import HeuristicBot, RandomBot

SMART = False

def choose(is_smart, view, rng):
    return (HeuristicBot() if is_smart else RandomBot())(view, rng)

@attrs.frozen
class Style:  # attrs gives its `__hash__` another constant in each process
    is_smart: bool

def function(view, rng):
    return choose(Style(True).is_smart, view, rng)

def closure(settings):
    return lambda view, rng: choose(settings["smart"], view, rng)

class Tiring:
    stamina = 0
    def __init__(self):
        self.decisions = 0
    def __call__(self, view, rng):
        self.decisions += 1
        return choose(self.decisions < self.stamina, view, rng)

def late(view, rng):
    return choose(view.turn > 6 and SMART, view, rng)
"""
PROGRAM = """
import json, multiprocessing, pathlib, sys, threading
import attrs, strategy
from threex8 import arena

OWN = False

@attrs.frozen
class Own:
    is_smart: bool = True
    def __call__(self, view, rng):
        return strategy.choose(self.is_smart and OWN, view, rng)

def games(folder, **options):
    bots = [strategy.function, strategy.closure({"smart": True}), strategy.Tiring(), strategy.late]
    for name, table in ("four", bots), ("own", [Own(), "strategy:late"]):
        arena.run(table, games=2, max_turns=16, save=f"{folder}/{name}", **options)
    return [path.read_text() for path in sorted(pathlib.Path(folder).glob("*/*"))]

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    if sys.argv[2] == "thread":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    unchanged = games("unchanged", workers=1)
    strategy.SMART = OWN = True
    strategy.Tiring.stamina = 5
    print(json.dumps([unchanged, games("alone", workers=1), games("workers", workers=2)]))
"""


@pytest.mark.parametrize(
    ("method", "thread"),
    [
        ("fork", ""),
        ("fork", "thread"),
        ("spawn", ""),
        pytest.param("forkserver", "", marks=pytest.mark.long),
    ],
)
def test_the_games_are_the_same_however_workers_start(tmp_path, method, thread):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system has no {method}")
    (tmp_path / "strategy.py").write_text(STRATEGY)
    (tmp_path / "match.py").write_text(PROGRAM)
    command = [sys.executable, "match.py", method, thread]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.stderr == ""
    unchanged, alone, in_workers = json.loads(done.stdout)
    assert len(alone) == 6
    assert in_workers == alone
    assert all(game != other for game, other in zip(alone, unchanged, strict=True))


SCRIPT = """
import argparse, itertools, logging, random, sys, threading
from random import choice
import threex8 as tx
from threex8 import arena

options = argparse.Namespace(games=int(sys.argv[1]), index=0)
CACHE, COUNTER, LOGGER, GENERATOR = {}, itertools.count(), logging.getLogger(), random.Random(1)

def bot(view, rng, log=sys.stderr):
    CACHE[next(COUNTER)] = GENERATOR.random()
    LOGGER.info(choice("ab"))
    log.flush()
    return tx.legal_actions(view)[options.index]

threading.Thread(target=threading.Event().wait, daemon=True).start()
entrant, workers = ("__main__:bot", 2) if "by name" in sys.argv else (bot, 1)
bots = {"A": entrant, "B": "random"}
print(arena.run(bots, games=options.games, max_turns=2, workers=workers, resume="match.json").games)
"""


def test_a_second_run_of_a_script_resumes_and_workers_get_its_bot_by_name(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", SCRIPT, *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    assert run("2") == "2\n"
    assert run("4") == "4\n"
    assert run("6", "by name") == "6\n"


HEAD = """
import dataclasses, enum, functools, multiprocessing, os, sqlite3, threading
import threex8 as tx

def bot(view, rng):
    raise LookupError(f"{read()} in {'a worker' if multiprocessing.parent_process() else 'here'}")
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Imports a module whose bot fails with what its ``read()`` returns. Workers are spawned."""
    monkeypatch.setattr(_pool, "would_fork_threads", lambda: True)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "its_config.py").write_text("X = 1\n")

    def load(source, folder=tmp_path):
        (folder / "its_bot.py").write_text(HEAD + textwrap.dedent(source))
        importlib.invalidate_caches()
        return importlib.import_module("its_bot")

    yield load
    sys.modules.pop("its_bot", None)
    sys.modules.pop("its_config", None)


def reading(bot, **options):
    result = arena.run([bot, first], games=2, workers=1, time_limit=60, **options)
    return result.failures[0].fault.removeprefix("raised LookupError: ")


EDITED = "a file that was edited after its import"
# Each case is a module's source, and a change to it after which `read()` returns 2.
CHANGES = {
    "another module's variable": ("import its_config as c; read = lambda: c.X", "m.c.X = 2"),
    "a module that is imported late": (
        "def read():\n from its_config import X\n return X",
        "import its_config; its_config.X = 2",
    ),
    "a computed name": (
        "import its_config as c; read = lambda: getattr(c, 'x'.upper())",
        "m.c.X = 2",
    ),
    "a new variable": ("read = lambda: X", "m.X = 2"),
    "a dict under two names": (
        "A = B = {'x': 1}; read = lambda: A is B and B['x']",
        "m.A['x'] = 2",
    ),
    "an inherited class attribute": (
        "class A:\n x = 1\nclass B(A): pass\nread = lambda: B().x",
        "m.A.x = 2",
    ),
    "a patched method": (
        "class A:\n def f(self): return 1\nread = lambda: A().f()",
        "m.A.f = lambda self: 2",
    ),
    "a function that is wrapped under its own name": (
        "def twice(f): return functools.wraps(f)(lambda: 2 * f())\ndef read(): return 1",
        "m.read = m.twice(m.read)",
    ),
    "a default": ("def read(*, x=1): return x", "m.read.__kwdefaults__['x'] = 2"),
    "behind a cache, a partial and a property": (
        "X = 1\nclass A:\n @property\n def x(self): return X\n"
        "read = functools.partial(functools.cache(lambda a: a.x), A())",
        "m.X = 2",
    ),
    "a cached function's default": (
        "@functools.cache\ndef read(x=1): return x",
        "m.read.__wrapped__.__defaults__ = (2,)",
    ),
    "values that are compared by identity": (
        "A, B = object(), object(); E = enum.Enum('E', 'X Y'); S = [A, E.X]\n"
        "read = lambda: (S[0] is B) + (S[1] is E.Y)",
        "m.S = [m.B, m.E.Y]",
    ),
    "a setting beside a connection and a lock": (
        "C = {'x': 1, 'db': sqlite3.connect(':memory:'), 'lock': threading.Lock()}\n"
        "read = lambda: C['db'].execute('select ?', [C['x']]).fetchone()[0]",
        "m.C['x'] = 2",
    ),
    "a connection that the bot opens when it needs one": (
        "DB = None; ALL = {}\ndef read():\n global DB\n DB = DB or sqlite3.connect(':memory:')\n"
        " ALL['db'] = DB\n return DB.execute('select 2').fetchone()[0]",
        "m.read()",
    ),
    EDITED: (
        "def read(): return 2",
        "open(m.__file__, 'a').write('\\ndef read(): return 1')",
    ),
}


@pytest.mark.parametrize("case", [case for case in CHANGES if case != EDITED])
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_change_is_noticed(module, case):
    source, change = CHANGES[case]
    loaded = module(source)
    snapshot = take_snapshot(Variables([loaded.bot]))
    assert not snapshot.differences([loaded.bot])
    exec(change, {"m": loaded})
    assert take_snapshot(Variables([loaded.bot])) != snapshot


@pytest.mark.parametrize("case", CHANGES)
@pytest.mark.long
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_change_is_played(module, case, recwarn):
    source, change = CHANGES[case]
    loaded = module(source)
    exec(change, {"m": loaded})
    answer = reading(loaded.bot)
    is_warned = any("one core" in str(warning.message) for warning in recwarn)
    assert answer == ("2 in here" if is_warned else "2 in a worker")


@pytest.mark.long
def test_a_patched_built_in_bot_is_played_here(module, monkeypatch):
    loaded = module("read = lambda: 2")
    monkeypatch.setattr(RandomBot, "__call__", lambda self, view, rng: loaded.bot(view, rng))
    with pytest.warns(RuntimeWarning, match="one core"):
        assert reading("random") == "2 in here"


@pytest.mark.long
def test_an_installed_bot_is_treated_like_any_other(module, tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    module("X = [1]; read = lambda: X[0]", folder).X[0] = 2
    assert reading("its_bot:bot") == "2 in a worker"


@pytest.mark.long
def test_a_named_bot_that_is_not_imported_yet_sees_a_change_in_another_module(module):
    module("from its_config import X; read = lambda: X")
    del sys.modules["its_bot"]
    sys.modules["its_config"].X = 2
    result = arena.run(["its_bot:bot", first], games=2, workers=1, time_limit=60)
    assert result.failures[0].fault.endswith("2 in a worker")


UNSENDABLE = "DB = None; read = lambda: 2 if DB else 1"


def test_a_change_that_cannot_be_sent_is_played_here_with_the_cure(module):
    loaded = module(UNSENDABLE)
    loaded.DB = (each for each in [])
    with pytest.warns(RuntimeWarning, match=r"one core.*its_bot\.DB.*imported"):
        assert reading(loaded.bot) == "2 in here"


def spawning(**options):
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), **options)


def test_an_executor_keeps_its_variables_and_the_caller_is_warned(module):
    loaded = module("X = 1; read = lambda: X")
    loaded.X = 2
    warned = pytest.warns(RuntimeWarning, match=r"differ in its_bot\.X.*initializer")
    with spawning() as executor, warned:
        assert reading(loaded.bot, executor=executor) == "1 in a worker"


@pytest.mark.skipif(os.name != "posix", reason="needs a fork server")
@pytest.mark.long
def test_workers_of_a_fork_server_have_the_present_environment(tmp_path):
    program = """
import multiprocessing, os
from threex8 import arena

multiprocessing.set_start_method("forkserver")
for os.environ["LEVEL"] in "12":
    result = arena.run([lambda *_: {}[os.environ["LEVEL"]], "random"], games=2, workers=2)
    print(result.failures[0].fault)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "raised KeyError: '1'\nraised KeyError: '2'\n"
