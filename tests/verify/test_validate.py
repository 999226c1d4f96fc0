"""The comparison of `validate` with the model notices the loss of any one of its checks."""

import functools
import inspect
import random

import pytest
from support.rewriting import rewrite
from support.tiny import SMALL, tiny

from threex8._core import invariants
from threex8.verify._comparison import Comparison, DisagreementError
from threex8.verify._damaging import damaged
from threex8.verify._samples import random_position

# Each check, as its function and the line that reports its fault.
CHECKS = [
    (function, line.strip())
    for function in invariants._INVARIANTS.values()
    for line in inspect.getsource(function).splitlines()
    if line.strip().startswith("yield ")
]
# Only with so few cards can completed rows hold too many of them.
SCARCE = tiny(cards_per_colour=4, row_length=3, row_slots=2, rows_to_win=2)


@functools.cache
def cases():
    rng = random.Random(0)
    found = []
    for rules in SMALL, SCARCE:
        comparison = Comparison(rules, 3)
        for _ in range(400):
            state = random_position(rules, 3, rng)
            found += [(comparison, damaged(state, rng)) for _ in range(10)]
    return found


def compare_all():
    for comparison, state in cases():
        comparison.check_validate(state)


def test_validate_accepts_exactly_what_the_model_does():
    compare_all()
    sound = [state for comparison, state in cases() if not comparison.model.faults(state)]
    assert 0.1 < len(sound) / len(cases()) < 0.9


@pytest.mark.parametrize(("function", "line"), CHECKS, ids=[line[6:] for _, line in CHECKS])
def test_a_lost_check_is_noticed(function, line, monkeypatch):
    cases()
    rewrite(monkeypatch, function, line, "yield from ()")
    with pytest.raises(DisagreementError):
        compare_all()
