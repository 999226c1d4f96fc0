"""A pytest plugin that pickles, to $STATES, the states that tests give to `tx.apply`.

Each comes with the actions that were accepted. Of a long game only the first states are kept.
"""

import os
import pickle
from pathlib import Path

import pytest

import threex8 as tx

_MOST_FOR_A_TEST = 30
_applied = {}


@pytest.fixture(autouse=True)
def _record(monkeypatch):
    apply, limit = tx.apply, len(_applied) + _MOST_FOR_A_TEST

    def recording_apply(state, action, **options):
        is_kept = isinstance(state, tx.State) and len(_applied) < limit
        accepted = _applied.setdefault(state, []) if is_kept else []
        after = apply(state, action, **options)
        accepted.append(action)
        return after

    monkeypatch.setattr(tx, "apply", recording_apply)


def pytest_unconfigure():
    Path(os.environ["STATES"]).write_bytes(pickle.dumps(_applied))
