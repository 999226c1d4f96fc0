"""The evaluator reads the source of the very code that is loaded, wherever it is installed."""

import compileall
import importlib
import importlib.util
import linecache
import marshal
import sys
from pathlib import Path

import pytest

import threex8 as tx
from threex8._util.values import unchecked
from threex8.verify._symbolic import refusals
from threex8.verify._symbolic.evaluator import Evaluator

SOURCE = "def f(n):\n    if n:\n        return n + 1\n    return 5\n"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (path := tmp_path / "installed.py").write_text(SOURCE)
    yield path
    sys.modules.pop("installed", None)


def outcome():
    importlib.invalidate_caches()
    return Evaluator(7).run(importlib.import_module("installed").f, 1)


def put_in_pyc(file, source):
    """A .pyc file that Python holds to be up to date, with other code in it."""
    compileall.compile_file(file, quiet=1)
    cache = Path(importlib.util.cache_from_source(str(file)))
    cache.write_bytes(cache.read_bytes()[:16] + marshal.dumps(compile(source, str(file), "exec")))


def test_clearing_linecache_does_no_harm(file):
    construct = unchecked(tx.Take)
    linecache.clearcache()
    assert Evaluator(7).run(construct, 3).value.fields == {"card": 3}
    assert outcome().value == 2


@pytest.mark.parametrize(("right", "wrong"), [("5", "6"), ("n + 1", "n - 1"), ("if n", "if not n")])
def test_a_pyc_file_of_other_source_is_refused(file, right, wrong):
    put_in_pyc(file, SOURCE.replace(right, wrong))
    (obstacle,) = outcome().obstacles
    assert obstacle.refusal == refusals.STALE_CODE.of("f")


def test_source_that_changed_after_the_import_is_refused(file):
    assert outcome().value == 2
    file.write_text(SOURCE.replace("n + 1", "n - 1 "))
    (obstacle,) = outcome().obstacles
    assert obstacle.refusal == refusals.STALE_CODE.of("f")


def test_with_no_source_it_says_what_to_do(file):
    compileall.compile_file(file, quiet=1, legacy=True)
    file.unlink()
    (obstacle,) = outcome().obstacles
    assert obstacle.refusal == refusals.NO_SOURCE.of("f")
