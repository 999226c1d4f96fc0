"""A match resumes with the same bot, and with no other."""

import random
import shutil
import threading
from argparse import Namespace
from collections import deque
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support import contestants
from support.contestants import SHORT, Keeping, Renaming, first, fussy, holding, remembering

import threex8 as tx
from threex8 import arena
from threex8.bots import SearchBot

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "match.json"


def run(bot, **options):
    usual = {"games": 2, "rules": SHORT, "max_turns": 2, "workers": 1}
    return arena.run({"A": bot, "B": first}, **{**usual, **options})


def nested(value, depth):
    return value if depth == 0 else [nested(value, depth - 1)]


def containing_itself(value):
    whole = [value]
    whole.append(whole)
    return whole


def either(is_fussy):
    if is_fussy:

        def bot(view, rng):
            return fussy(view, rng)
    else:

        def bot(view, rng):
            return first(view, rng)

    return bot


class Table(dict):
    pass


# Each makes a bot from 0 or 1.
MAKERS = {
    "dict": lambda n: holding({"gap": n}),
    "list": lambda n: holding([n]),
    "set": lambda n: holding({"a", "b", n}),
    "deque": lambda n: holding(deque([n])),
    "keyword-only default": lambda n: holding(None, default=n),
    "deep": lambda n: holding(nested(n, 20)),
    "cycle": lambda n: holding(containing_itself(n)),
    "arrays": lambda n: holding([np.full(3, n)]),
    "closure in a closure": lambda n: holding(holding([n])),
    "partial": lambda n: partial(holding([n])),
    "namespace": lambda n: partial(lambda c, *call: first(call[0], c.x), SimpleNamespace(x=n)),
    "options": lambda n: partial(lambda c, *call: first(call[0], c.x), Namespace(x=n)),
    "beside a lock": lambda n: holding(SimpleNamespace(x=n, lock=threading.Lock())),
    "generator": lambda n: holding(random.Random(n)),
    "subclass of dict": lambda n: holding(Table(gap=n)),
    "renamed parameter": Renaming,
    "bound method": lambda n: Renaming(n).__call__,
    "inner functions of one name": either,
    "operator": lambda n: holding([lambda a, b: a + b, lambda a, b: a - b][n]),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_bot_that_differs_in_one_value_is_refused(file, kind):
    make = MAKERS[kind]
    run(make(0), resume=file)
    before = file.read_bytes()
    with pytest.raises(tx.InvalidValueError, match=r'"A" differs.* holds.*{"A": "module:name"}'):
        run(make(1), resume=file)
    assert file.read_bytes() == before
    assert run(make(0), resume=file, games=4) == run(make(0), games=4)


@pytest.mark.parametrize(
    ("bot", "owner", "name", "value"),
    [
        (remembering(), contestants, "DEPTH", 2),
        (Renaming(1), Renaming, "bias", 2),
        (Renaming(1), contestants, "first", contestants.staller),
    ],
)
def test_a_changed_variable_is_refused_by_name(file, monkeypatch, bot, owner, name, value):
    run(bot, resume=file)
    monkeypatch.setattr(owner, name, value)
    with pytest.raises(
        tx.InvalidValueError, match=rf"compared, in support\.contestants\..*{name}\."
    ):
        run(bot, resume=file)


def test_a_cache_does_not_make_another_bot(file):
    bot = remembering()
    run(bot, resume=file)
    run(bot, resume=file, games=4)
    assert run(remembering(), resume=file, games=6) == run(first, games=6)


def test_the_cure_works_in_the_middle_of_a_match(file):
    run(holding({"gap": 1, "started": 1234}), resume=file)
    assert run("support.contestants:NAMED", resume=file, games=4) == run(first, games=4)
    with pytest.raises(tx.InvalidValueError, match="its own entrants"):
        run("support.contestants:first", resume=file, games=4)


def too_deep():
    deep = []
    for _ in range(5000):
        deep = [deep]
    return deep


@pytest.mark.parametrize("make", [too_deep, lambda: (each for each in [])])
def test_a_value_that_cannot_be_compared_is_refused(file, make):
    bot = holding([make()])
    assert run(bot, resume=file).complete
    with pytest.raises(tx.InvalidValueError, match=r"cannot be compared.*module:name"):
        run(bot, resume=file)


def test_a_file_with_fingerprints_still_resumes(file):
    """This sample freezes the digests. It was written in another process."""
    shutil.copy(SAMPLES / "arena-checkpoint-v1-fingerprints.json", file)
    with pytest.raises(tx.InvalidValueError, match="differs"):
        run(frozen_bot(0.6), resume=file, games=8)
    assert run(frozen_bot(), resume=file, games=8) == run(first, games=8)


def frozen_bot(gap=0.5):
    """It has no inner function, whose code would differ between versions of Python."""
    settings = {
        "gap": gap,
        "colours": {"red", "green"},
        "bots": [Renaming(1), SearchBot(samples=3)],
    }
    return Keeping(settings)


def sample_bot(gap=0.5):
    return holding({"gap": gap, "colours": {"red", "green", "blue"}, "inner": [Renaming(1)]})


def test_a_closure_resumes_a_file_of_1_2_and_is_told_apart_from_then_on(file):
    shutil.copy(SAMPLES / "arena-checkpoint-v1-closure.json", file)
    assert run(sample_bot(), resume=file, games=8) == run(first, games=8)
    with pytest.raises(tx.InvalidValueError, match="differs"):
        run(sample_bot(0.6), resume=file, games=8)
