"""A new setting is one declaration. These tests add one to a copy of the library."""

import importlib.util
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import threex8 as tx

HERE = Path(__file__).parent
DECLARATION = (
    "    jokers: int = attrs.field(default=0, converter=_number, metadata=_limits(0, 5))\n"
)
PRELUDE = """
from pathlib import Path
import pytest
import threex8 as tx
from threex8 import codec, records
rules = tx.Rules(jokers=2)
state = tx.new_game(2, seed=7, rules=rules)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    shutil.copytree(Path(tx.__file__).parent, folder / "threex8")
    module = folder / "threex8" / "_core" / "rules.py"
    source = module.read_text(encoding="utf-8")
    source = source.replace("    row_length: int", DECLARATION + "    row_length: int")
    source = source.replace(
        "        row_length: How", "        jokers: How many.\n        row_length: How"
    )
    module.write_text(source, encoding="utf-8")

    def run(program):
        done = subprocess.run(
            [sys.executable, "-c", PRELUDE + textwrap.dedent(program)],
            cwd=HERE,
            env={**os.environ, "PYTHONPATH": str(folder)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr

    return run


def test_what_was_stored_opens_and_is_written_as_it_was(run):
    run("""
        for name in ("state-v1.json", "view-v1.json", "rules-v1.json"):
            text = Path("../samples", name).read_text("utf-8")
            value = codec.loads(text)
            assert getattr(value, "rules", value).jokers == 0
            assert codec.dumps(value, pretty=True) + "\\n" == text
        text = Path("../samples/deck-v1.3x8").read_text("utf-8")
        assert records.loads(text).start.rules.jokers == 0
        assert records.dumps(records.loads(text)) == text
    """)


def test_it_has_its_limits_and_is_stored_in_the_next_version(run):
    run("""
        import runpy, jsonschema
        from threex8._game.versions import RECORDS
        with pytest.raises(tx.InvalidValueError, match="jokers must be from 0 to 5, not 6"):
            tx.Rules(jokers=6)
        assert repr(rules) == "Rules(jokers=2)"

        schema = jsonschema.Draft202012Validator(runpy.run_path("make_schema.py")["build"]())
        for value in (rules, state, tx.view(state, 0)):
            data = codec.to_data(value)
            assert (data["version"], codec.from_data(data)) == (3, value)
            assert schema.is_valid(data)
        assert schema.is_valid(codec.to_data(tx.new_game(2)))
        assert not schema.is_valid(codec.to_data(rules) | {"jokers": 6})

        text = records.dumps(tx.Game(state))
        assert RECORDS.newest > 1 and text.startswith(f'[Format "3x8 {RECORDS.newest}"]')
        assert records.loads(text).start == state
    """)


def test_random_house_rules_turn_it_on(run):
    run("""
        import random
        from threex8._game.generators import random_rules
        assert {random_rules(random.Random(seed)).jokers for seed in range(40)} == {0, 1, 2, 3}
    """)


@pytest.mark.skipif(not importlib.util.find_spec("pyspiel"), reason="OpenSpiel is not installed")
def test_it_is_a_parameter_in_openspiel(run):
    run("""
        import pyspiel
        from threex8.adapters.openspiel import load_game
        assert pyspiel.load_game(str(load_game(rules=rules))).get_parameters()["jokers"] == 2
    """)
