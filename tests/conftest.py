import gc
import importlib.util
import os
import re

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick by default. HYPOTHESIS_PROFILE=thorough tries many new examples instead.
_ALWAYS = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", derandomize=True, max_examples=60, **_ALWAYS)
settings.register_profile("thorough", derandomize=False, max_examples=1000, **_ALWAYS)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# Libraries that have no wheel for some platforms. CI has them all, so there nothing is skipped.
_NOT_EVERYWHERE = re.compile(
    r"(?:No module named '|threex8 needs )"
    r"(dask|numba|open_spiel|pettingzoo|playwright|pyspiel|z3)\b"
)


def _skip_if_a_library_is_missing(report, node):
    """The error may have come from an import, an example or a subprocess, so read its text."""
    if report.failed and not os.environ.get("CI"):
        text = "".join(re.findall(r"(?m)^(?:E .*|.*Error: .*)$", report.longreprtext))
        found = _NOT_EVERYWHERE.search(text + report.capstderr)
        if found and importlib.util.find_spec(found[1]) is None:
            report.outcome = "skipped"
            report.longrepr = (str(node.path), 0, f"Skipped: {found[1]} is not installed")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _skip_if_a_library_is_missing((yield), collector)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _skip_if_a_library_is_missing((yield), item)


@pytest.fixture(autouse=True)
def _usual_garbage_collection():
    """`threex8 verify` changes this for its process, which here is that of all the tests."""
    threshold = gc.get_threshold()
    yield
    gc.set_threshold(*threshold)
