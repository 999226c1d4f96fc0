"""Asking the codec or the records for one type gives that type to a checker, too."""

import subprocess
import sys

PROGRAM = """
from typing import assert_type

import threex8 as tx
from threex8 import codec, records

assert_type(codec.loads("", tx.Action), tx.Action)
assert_type(codec.load("", tx.Rules), tx.Rules)
assert_type(codec.from_data({}, tx.State | tx.View), tx.State | tx.View)
assert_type(records.loads(""), tx.Game)
assert_type(records.load("", tx.Transcript), tx.Transcript)
assert_type(next(records.load_all("", tx.Game | tx.Transcript)), tx.Game | tx.Transcript)
codec.dumps(tx.Row())  # type: ignore[arg-type]
tx.Game(tx.new_game()).play_as(None, tx.Draw())  # type: ignore[arg-type]
"""


def test_the_readers_are_typed_by_kind(tmp_path):
    command = [sys.executable, "-m", "mypy", "--strict", "-c", PROGRAM]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
