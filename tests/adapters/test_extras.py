"""Each adapter needs its own extra, and no other."""

import subprocess
import sys

import pytest

CODE = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))  # as if they were not installed
import threex8
try:
    __import__("threex8." + sys.argv[1])
except threex8.MissingExtraError as error:
    print(error)
"""
LIBRARIES = {"gymnasium", "pettingzoo", "pyspiel", "numba"}


def complaint(module, *missing):
    command = [sys.executable, "-c", CODE, module, *missing]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("module", "extra"),
    [
        ("adapters.pettingzoo", "pettingzoo"),
        ("adapters.openspiel", "openspiel"),
        ("adapters.gymnasium", "gymnasium"),
        ("adapters.encoding", "pettingzoo"),
        ("batch", "batch"),
    ],
)
def test_a_missing_extra_is_named(module, extra):
    assert f"threex8[{extra}]" in complaint(module, "numpy", *LIBRARIES)


@pytest.mark.slow
def test_no_adapter_needs_anothers_libraries():
    assert not complaint("adapters.pettingzoo", "pyspiel", "numba")
    assert not complaint("adapters.gymnasium", *LIBRARIES - {"gymnasium"})
    assert not complaint("adapters.openspiel", *LIBRARIES - {"pyspiel"})
