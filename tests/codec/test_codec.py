"""JSON carries every value exactly, and the shipped schema describes it."""

import json
import random
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import get_args

import attrs
import pytest
from hypothesis import given
from jsonschema import Draft202012Validator
from support.play import steered_game

import threex8 as tx
from threex8 import codec, strategies
from threex8._game.generators import random_rules

SCHEMA = Draft202012Validator(codec.schema())
DOCS = Path(__file__).parents[2] / "docs"
START = tx.new_game(2, seed=7)


def values_of(game, state_every=1):
    yield game.start.rules
    yield from filter(None, [game.last_turn, game.outcome])
    yield tx.hints(seen := tx.view(game.state, game.state.current), seen.hand[:1])
    for number, (state, action) in enumerate(zip(game.states, game.actions, strict=False)):
        after, events = tx.step(state, action)
        yield from (action, *events, *(tx.redact(event, None) for event in events))
        yield from (move for event in events for move in tx.moves(event))
        yield from filter(None, [tx.why_illegal(after, action)])
        if number % state_every == 0 or after.is_over:
            yield from (after, tx.view(after, 1), tx.view(after, None))


@given(strategies.games(max_actions=60))
def test_every_value_comes_back_equal(game):
    for value in set(values_of(game, state_every=10)):
        assert codec.loads(codec.dumps(value)) == value


@given(strategies.states(max_actions=60))
def test_the_layout_for_people_holds_the_same_data(state):
    text = codec.dumps(state, pretty=True)
    assert json.loads(text) == json.loads(codec.dumps(state)) == codec.to_data(state)
    assert "\n" in text


def test_real_output_of_every_class_fits_the_schema_and_no_other_definition():
    games = [steered_game(seed, 3, random_rules(random.Random(seed)), 60) for seed in range(25)]
    by_class = {}
    for game in [steered_game(1), *games]:
        for value in values_of(game, state_every=40):
            by_class.setdefault(type(value), {})[value] = None
    by_class.setdefault(tx.Pass, [tx.Pass()])
    by_class.setdefault(tx.Passed, [tx.Passed(0)])
    expected = {tx.State, tx.View, tx.Rules, tx.Violation, *get_args(tx.Action | tx.Event)}
    assert set(by_class) == expected | {tx.Turn, tx.Outcome, tx.Hints, tx.Move}
    for values in by_class.values():
        for value in list(values)[:12]:
            SCHEMA.validate(json.loads(codec.dumps(value)))


def test_the_schema_is_valid_and_up_to_date():
    Draft202012Validator.check_schema(codec.schema())
    build = runpy.run_path(str(Path(__file__).with_name("make_schema.py")))["build"]
    assert all(each["description"] for each in codec.schema()["$defs"].values())
    assert codec.schema() == build(), "run: python tests/codec/make_schema.py"


@pytest.mark.parametrize(
    "change", [{"seed": 7}, {"version": 3}, {"turn": 2**53}, {"extra": 1}, {"display": ["5"]}]
)
def test_the_schema_refuses_what_the_reader_refuses(change):
    data = codec.to_data(START) | change
    assert not SCHEMA.is_valid(data)
    with pytest.raises(tx.FormatError):
        codec.from_data(data)


def test_the_schema_accepts_the_manuals_house_rules_files():
    pages = ["reference/json.md", "guides/house-rules.md"]
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in pages)
    found = re.findall(r"(?s)```json\n(\{\n.*?)```|echo '(.*?)'", text)
    assert len(found) == 2
    for data in [json.loads("".join(groups)) for groups in found]:
        SCHEMA.validate(data)
        assert codec.from_data(data, tx.Rules).row_length == data["row_length"]
    for wrong in ({"row_length": 1}, {"row_lenght": 5}, {"card": 5}, {"type": "Take"}):
        assert not SCHEMA.is_valid(wrong)


@pytest.mark.parametrize("value", [tx.Rules(row_length=5), START, tx.Draw()])
def test_a_file_may_name_its_schema_for_an_editor(value):
    data = {"$schema": "./schema.json", **codec.to_data(value)}
    SCHEMA.validate(data)
    assert codec.from_data(data) == value
    with pytest.raises(tx.FormatError, match=r"\$schema: expected a string"):
        codec.from_data(data | {"$schema": 1})


@pytest.mark.parametrize("reason", tx.Reason)
def test_a_server_can_send_any_violation(reason):
    violation = tx.Violation(reason, (12, 57), 1, 2)
    data = json.loads(json.dumps({"refused": codec.to_data(violation)}))["refused"]
    assert data["reason"] == reason.name.lower()
    assert codec.from_data(data, tx.Violation) == violation


def test_javascript_keeps_the_largest_seed():
    state = tx.new_game(2, seed=2**128 - 1)
    as_doubles = json.loads(codec.dumps(state), parse_int=lambda digits: int(float(digits)))
    assert as_doubles["seed"] == "340282366920938463463374607431768211455"
    assert codec.from_data(as_doubles) == state


@pytest.mark.parametrize(
    "value", [tx.Take(2**53), tx.Take(-(2**53)), attrs.evolve(START, ply=2**53)]
)
def test_an_integer_that_javascript_would_round_is_not_written(value):
    with pytest.raises(tx.InvalidValueError, match=r"2\*\*53"):
        codec.dumps(value)


def test_what_could_not_be_read_again_is_not_written():
    assert codec.loads(codec.dumps(tx.Play(range(1000), 2**53 - 1))).row == 2**53 - 1
    with pytest.raises(tx.InvalidValueError, match="1,000 items"):
        codec.dumps(tx.Play(range(1001), 0))


@pytest.mark.parametrize("rules", [tx.STANDARD, random_rules(random.Random(1))])
def test_a_game_saved_at_every_decision_goes_on_identically(rules):
    game = steered_game(1, 2, rules, max_actions=250)
    assert game.state.shuffles > 0
    state = game.start
    for action, expected in zip(game.actions, game.states[1:], strict=True):
        state = tx.apply(codec.loads(codec.dumps(state), tx.State), action)
        assert state == expected


def test_the_largest_rules_stay_far_below_the_size_limit():
    blocker = tx.Blocker(tx.Half(0, range(20)), tx.Half(1, range(20)))
    rules = tx.Rules(colours=20, cards_per_colour=12, blockers=[blocker] * 40, row_slots=8)
    state = tx.new_game(4, seed=1, rules=rules)
    text = json.dumps(codec.to_data(state), indent=4)
    assert len(text) < 100_000
    assert codec.loads(text) == state


def test_reading_leaves_the_callers_data_alone():
    data = codec.to_data(START)
    codec.from_data(data)
    assert data == codec.to_data(START)


@pytest.mark.parametrize(
    "value", [None, 5, "text", [tx.Draw()], tx.Row(), tx.Choosing(), tx.Game(START)]
)
def test_other_values_are_refused(value):
    with pytest.raises(tx.WrongTypeError, match="value must be a State, View, Action"):
        codec.dumps(value)


def test_files(tmp_path):
    path = tmp_path / "save.json"
    codec.dump(START, path)
    assert codec.load(path) == codec.load(str(path), tx.State) == START
    with pytest.raises(tx.FormatError, match=r'save\.json: "type" is "State", but must be View'):
        codec.load(path, tx.View)
    with pytest.raises(tx.InvalidStateError):
        codec.dump(attrs.evolve(START, display=()), path)
    assert codec.load(path) == START


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_house_rules_file_names_only_what_it_changes(tmp_path, encoding):
    path = tmp_path / "house.json"
    path.write_bytes('{\r\n\t"row_length": 5,\r\n\t"blockers": []\r\n}\r\n'.encode(encoding))
    assert codec.load(path, tx.Rules) == tx.Rules(row_length=5, blockers=())


def test_sending_a_view_loads_no_bot_and_no_picture():
    program = """
import sys, threex8 as tx
from threex8 import codec
codec.loads(codec.dumps(tx.view(tx.new_game(2), 0)))
print(sorted(sys.modules.keys() & {"threex8.analysis", "threex8.bots", "threex8.render"}))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
