"""Numba's cache never stops a run and never serves old code, and only what is used is compiled."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import threex8 as tx
from threex8.batch import Batch
from threex8.batch._kernel.compiling import entry_point

# The smallest entry point stands for all. It prints its result, and how often it was compiled.
SMALLEST = """
from numpy import arange, eye
from threex8.batch._kernel.loops import find_illegal
print(find_illegal(eye(2), arange(2), arange(2) * 0), len(find_illegal.stats.cache_misses))
"""
COMPILED, CACHED = "1 1", "1 0"


def python(code, **environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    run = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return (run.stderr + run.stdout).strip()


@pytest.fixture
def library(tmp_path):
    """A copy of the package, with no cache."""
    ignore = shutil.ignore_patterns("*.nbc", "*.nbi")
    return shutil.copytree(Path(tx.__file__).parent, tmp_path / "lib" / "threex8", ignore=ignore)


def test_only_the_batch_loads_numba():
    code = "import sys, threex8.adapters.gymnasium; print('numba' in sys.modules)"
    assert python(code) == "False"


def test_a_second_process_compiles_nothing_and_the_opponent_waits_until_it_is_asked_for():
    games = Batch(1)
    games.step([318])
    games.observe()
    code = """
import sys
from threex8.adapters.gymnasium import VectorEnvironment
from threex8.batch._kernel import loops
games = VectorEnvironment(2, opponent="heuristic"); games.reset(); games.step([318, 318])
used = loops.step, loops.observe, loops.refresh, loops.find_illegal
print([(len(loop.stats.cache_hits), len(loop.stats.cache_misses)) for loop in used])
print("threex8.batch._kernel.opponent" in sys.modules)
"""
    assert python(code) == f"{[(1, 0)] * 4}\nFalse"


@pytest.mark.slow
def test_it_runs_where_no_cache_can_be_written(library):
    """Permissions do not hold root back, so each folder for a cache is blocked by a file."""
    blocked = library / "batch" / "_kernel" / "__pycache__"
    shutil.rmtree(blocked, ignore_errors=True)
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked)
    assert python(SMALLEST, PYTHONPATH=library.parent, **homes) == COMPILED


def test_a_damaged_file_is_compiled_again_and_replaced(tmp_path, monkeypatch):
    def compilations():
        entry = entry_point()(lambda number: number + 1)
        assert entry(1) == 2
        return len(entry.stats.cache_misses)

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert (compilations(), compilations()) == (1, 0)
    [file] = tmp_path.rglob("*.nb*")
    whole = file.read_bytes()
    for content in b"", whole[:2000], whole[:2000] + b"?" * 500 + whole[2500:]:
        file.write_bytes(content)
        assert (compilations(), compilations()) == (1, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
@pytest.mark.slow
def test_a_full_disk_costs_only_the_cache(tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    settings = {"NUMBA_CACHE_DIR": tmp_path, "PYTHONDONTWRITEBYTECODE": 1}
    complaint, result = python(full + SMALLEST, **settings).splitlines()
    assert (complaint.startswith("threex8 cannot keep its compiled code"), result) == (
        True,
        COMPILED,
    )
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("form", ["folder", "zip"])
@pytest.mark.slow
def test_a_change_to_any_file_of_the_kernel_is_compiled(library, tmp_path, form):
    def run():
        place = library.parent
        if form == "zip":
            place = shutil.make_archive(tmp_path / "library", "zip", place)
        return python(SMALLEST, PYTHONPATH=place, HOME=tmp_path, XDG_CACHE_HOME=tmp_path)

    assert run() == COMPILED
    assert run() == CACHED
    with (library / "batch" / "_kernel" / "views.py").open("a") as source:
        source.write("# changed\n")
    assert run() == COMPILED


@pytest.mark.slow
def test_a_change_to_the_bots_renames_only_the_opponents_file(library):
    code = """
from threex8.batch._kernel import loops, opponent
print(*(entry._cache._path("key").name for entry in (loops.step, opponent.choose)))
"""
    before = python(code, PYTHONPATH=library.parent).split()
    with (library / "bots" / "_formula.py").open("a") as source:
        source.write("# changed\n")
    after = python(code, PYTHONPATH=library.parent).split()
    assert (after[0] == before[0], after[1] == before[1]) == (True, False)


def test_with_the_jit_disabled_it_says_why_it_cannot_run():
    code = """
import pytest, threex8.batch
with pytest.raises(threex8.InvalidValueError, match="cannot run with NUMBA_DISABLE_JIT=1"):
    threex8.batch.Batch(1)
"""
    assert python(code, NUMBA_DISABLE_JIT=1) == ""


def test_a_setting_that_the_kernel_does_not_know_is_refused(library):
    """The setting is added to a copy of the library. At its default it changes no game."""
    module, place = library / "_core" / "rules.py", "    row_length: int = "
    switch = "    jokers: int = attrs.field(default=0, converter=_number, metadata=_limits(0, 1))\n"
    module.write_text(module.read_text("utf-8").replace(place, switch + place), "utf-8")
    code = """
import pytest, threex8 as tx
from threex8._encoding.settings import Settings
from threex8.batch import Batch, _packing
with pytest.raises(tx.InvalidValueError, match="cannot play rules that set jokers$"):
    Batch(1, rules=tx.Rules(jokers=1, row_length=5))
print(_packing.pack_rules(Settings(2, tx.Rules(row_length=5), 9, 0))["row_length"])
"""
    assert python(code, PYTHONPATH=library.parent) == "[5]"
