"""Each adapter needs its own extra, and no other."""

import subprocess
import sys

import pytest

CODE = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))  # as if they were not installed
import threex8
try:
    __import__("threex8.adapters." + sys.argv[1])
except threex8.MissingExtraError as error:
    print(error)
"""


def complaint(module, *missing):
    command = [sys.executable, "-c", CODE, module, *missing]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("module", "extra"),
    [("pettingzoo", "pettingzoo"), ("openspiel", "openspiel"), ("encoding", "pettingzoo")],
)
def test_a_missing_extra_is_named(module, extra):
    assert f"threex8[{extra}]" in complaint(module, "numpy", "gymnasium", "pettingzoo", "pyspiel")


def test_neither_adapter_needs_the_others_libraries():
    assert not complaint("pettingzoo", "pyspiel")
    assert not complaint("openspiel", "gymnasium", "pettingzoo")
