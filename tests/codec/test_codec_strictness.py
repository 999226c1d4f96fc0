"""What a client sends is taken as it is, or refused with the field's name."""

import copy
import json
import re
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.play import steered_game

import threex8 as tx
from threex8 import analysis, codec

STATE = steered_game(1, max_actions=133).state
VALUES = [
    STATE,
    tx.view(STATE, 1),
    tx.STANDARD,
    tx.Play([42, 44], 0),
    tx.PhaseChanged(0, tx.Drawing(2)),
    tx.RowDiscarded(0, [12, 57], 1, 115),
    tx.Violation(tx.Reason.NOT_ASCENDING, (12, 57), 0, 1),
]


SAMPLE = Path(__file__).parent.parent / "samples" / "messages-v2.jsonl"
NEWER = [codec.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]
REVIEW = NEWER[-1]


def places(data, path=()):
    """The path to each part of the data, with only the first item of an array."""
    parts = {dict: lambda: data.items(), list: lambda: enumerate(data[:1])}.get(type(data), tuple)
    for key, part in parts():
        yield (*path, key), part
        yield from places(part, (*path, key))


def replaced(data, path, part):
    data = holder = copy.deepcopy(data)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = part
    return data


def spelled(path):
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def refusal(text, kind=None):
    with pytest.raises(tx.FormatError) as caught:
        codec.loads(text, kind)
    assert isinstance(caught.value, ValueError)
    return str(caught.value)


@pytest.mark.parametrize("value", VALUES + NEWER, ids=lambda value: type(value).__name__)
def test_no_field_is_coerced_and_the_error_names_it(value):
    data = codec.to_data(value)
    for path, part in places(data):
        for wrong in ["5", 1.5, 1.0, float("nan"), True, 1, [], {}]:
            if type(wrong) is type(part) or part is None or path[-1] == "type":
                continue
            if type(part) is float and wrong == 1 and wrong is not True:  # as JavaScript writes 1.0
                continue
            message = refusal(json.dumps(replaced(data, path, wrong)))
            message = message.replace(": version:", ".version:")  # of a value inside another
            assert message.startswith(f"{spelled(path)}: expected "), message


@pytest.mark.parametrize("value", VALUES[:2] + VALUES[3:], ids=lambda value: type(value).__name__)
def test_no_field_may_be_missing_or_added(value):
    whole = {"value": codec.to_data(value)}
    for path, part in places(whole):
        if isinstance(part, dict):
            for name in part:
                less = replaced(whole, path, {key: part[key] for key in part if key != name})
                assert f'missing field "{name}"' in refusal(json.dumps(less["value"]))
            more = replaced(whole, path, part | {"zzz": 1})
            expected = f'{spelled(path[1:])}: unknown field "zzz"'.removeprefix(": ")
            assert refusal(json.dumps(more["value"])) == expected


TAKE = '{"version":1,"type":"Take","card":%s}'


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (TAKE % "null", None, "card: expected an integer, found null"),
        (TAKE % "1e1", None, "card: expected an integer, found a number with a fraction"),
        (TAKE % 2**53, None, "card: the integer is beyond 2**53 - 1"),
        (TAKE % ("9" * 200_000), None, "card: the integer is beyond 2**53 - 1"),
        (TAKE % '1,"card":2', None, 'field "card" appears twice'),
        (TAKE % 5, tx.Event, '"type" is "Take", but must be CardsPlayed, '),
        (TAKE % 5, tx.Play | tx.Draw, '"type" is "Take", but must be Play or Draw'),
        ('{"version":1,"type":"draw"}', tx.Action, '(did you mean "Draw"?)'),
        ('{"version":1,"type":["Draw"]}', None, '"type" is an array'),
        ('{"version":3,"type":"Teleport"}', None, "version 3 is newer than this threex8 can read"),
        ('{"version":1,"type":"Place"}', None, "version 1 has no Place"),
        ('{"version":0,"type":"Draw"}', None, "there is no version 0"),
        ('{"version":3,"row_length":5}', tx.Rules, "version 3 is newer"),
        ('{"row_length":5}', None, 'missing field "version"'),
        ('{"row_lenght":5}', tx.Rules, 'unknown field "row_lenght" (did you mean "row_length"?)'),
        ('{"row_length":1}', tx.Rules, "row_length must be from 2 to 40, not 1"),
        ('{"row_length":5,}', tx.Rules, "no comma before a closing bracket"),
        ('{\n"row_length":5 // short\n}', tx.Rules, "line 2, column 16: JSON allows no comments"),
        ("{'row_length':5}", tx.Rules, "only straight double quotes"),
        ('{"row_length":\u00a05}', tx.Rules, "no no-break spaces"),
        ('{"\\u001b[2J":1}', tx.Rules, r'unknown field "\u001b[2J"'),
        ("[]", None, "expected an object, found an array"),
        ("", None, "not JSON at line 1, column 1: the text ends too early"),
        ("```json\n{}\n```", tx.Rules, "Markdown code block"),
        (TAKE % "NaN", None, "card: expected an integer, found NaN or an infinity"),
        (b"\x89PNG\x81", None, "this is not text"),
        (" " * 250_001, tx.State, "size limit of 250,000 characters"),
        ('{"version": 1, "type": "Draw"}'.ljust(250_001), None, "size limit of 250,000 characters"),
        ("[" * 33 + "]" * 33, None, "nesting limit of 32 levels"),
        ('{"a":' * 40_000, None, "nesting limit of 32 levels"),
        ("[" * 32 + "]" * 32, None, "expected an object"),
        ('"' + "[" * 99 + '"', None, "expected an object, found a string"),
        (json.dumps({"blockers": [0] * 1001}), tx.Rules, "blockers: the array is past the limit"),
    ],
    ids=lambda part: repr(part)[:40],
)
def test_refusals(text, kind, expected):
    assert expected in refusal(text, kind)


@pytest.mark.parametrize("seed", ["", "07", "-1", "+7", " 7", "7\n", "1_0", "٧", str(2**128)])
def test_a_seed_has_one_spelling(seed):
    assert refusal(json.dumps(codec.to_data(STATE) | {"seed": seed})).startswith("seed: ")


def test_a_fault_late_in_an_array_has_its_index():
    data = replaced(codec.to_data(STATE), ("players", 1, "rows", 2, "cards", 3), "55")
    assert refusal(json.dumps(data)).startswith("players[1].rows[2].cards[3]: ")


@pytest.mark.parametrize(
    ("value", "path", "part", "invariant"),
    [
        (STATE, ("players", 0, "hand", 0), STATE.display[0], "conservation"),
        (STATE, ("current",), 2, "seats"),
        (STATE, ("phase",), {"type": "Over", "winner": 1}, "winner"),
        (tx.view(STATE, 1), ("draw_pile_size",), 1, "conservation"),
        (tx.view(STATE, 1), ("seat",), 0, "seats"),
    ],
)
def test_states_and_views_are_validated(value, path, part, invariant):
    with pytest.raises(tx.InvalidStateError) as caught:
        codec.from_data(replaced(codec.to_data(value), path, part))
    assert caught.value.invariant == invariant


@pytest.mark.parametrize("kind", [int, "Action", tx.Row, tx.Action | None, [tx.Draw]])
def test_a_kind_that_json_does_not_hold_is_the_callers_mistake(kind):
    with pytest.raises(tx.WrongTypeError, match="kind must be"):
        codec.loads(TAKE % 5, kind)


def test_a_place_stands_once_in_hints():
    data = codec.to_data(tx.hints(tx.view(tx.new_game(2, seed=7), 0), [34]))
    assert "targets: a place appears twice" in refusal(
        json.dumps(data | {"targets": data["targets"] * 2})
    )


def test_the_review_of_a_long_game_may_pass_the_size_limit(tmp_path):
    turns = tuple(attrs.evolve(REVIEW.turns[0], number=number) for number in range(400))
    review = attrs.evolve(REVIEW, turns=turns, chances=REVIEW.chances[:1] * 401)
    codec.dump(review, tmp_path / "review.json")
    assert (tmp_path / "review.json").stat().st_size > 250_000
    assert codec.load(tmp_path / "review.json") == review
    assert "size limit of 250,000" in refusal(codec.dumps(review), tx.Action)
    assert "size limit of 4,000,000" in refusal(codec.dumps(review).ljust(4_000_001))


@pytest.mark.parametrize(
    ("path", "part"),
    [
        (("chances",), []),
        (("chances", 1), [1.0]),
        (("chances", 1), [7, -6]),
        (("lost",), []),
        (("luck",), [None]),
        (("names",), ["Ada"]),
        (("names", 0), "\ud800"),
        (("language",), "fr"),
        (("turns", 0, "player"), 2),
        (("turns", 0, "number"), -1),
        (("turns", 1, "number"), 9),
        (("turns", 0, "loss"), None),
        (("turns", 0, "after"), []),
        (("turns", 0, "choices", 0, "best", "text"), "\udfff"),
    ],
    ids=ascii,
)
def test_the_parts_of_a_review_must_fit_together(path, part):
    text = json.dumps(replaced(codec.to_data(REVIEW), path, part))
    assert refusal(text).startswith(f"{spelled(path)}: ")


def test_text_that_could_not_be_read_again_is_not_written():
    with pytest.raises(tx.InvalidValueError, match="lone surrogate"):
        codec.dumps(attrs.evolve(REVIEW, names=("\ud800", "Bo")))


def test_data_that_is_not_json():
    looped = {"version": 1, "type": "Play", "row": 0}
    looped["cards"] = [looped]
    for data, expected in [(looped, "cards[0]"), ({1: 2}, "must be a string"), ({5}, "Python set")]:
        with pytest.raises(tx.FormatError, match=re.escape(expected)):
            codec.from_data(data, tx.Play if data is looped else tx.Rules)
    with pytest.raises(tx.WrongTypeError):
        codec.loads({"row_length": 5})


def read_or_refuse(text):
    try:
        value = codec.loads(text)
    except (tx.FormatError, tx.InvalidStateError) as error:
        message = str(error)
    else:
        message = ""
        assert codec.loads(codec.dumps(value)) == value
        if isinstance(value, tx.State):
            tx.validate(value)
        if isinstance(value, tx.State | tx.View):
            tx.legal_actions(value)
        if isinstance(value, analysis.Review):
            value.svg().encode()
    assert message.isprintable()
    assert len(message) < 600


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 125) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
MORE = settings(max_examples=settings().max_examples * 5)


@MORE
@given(st.data())
def test_fuzzed_fields_give_a_valid_value_or_the_librarys_error(data):
    document = codec.to_data(data.draw(st.sampled_from(VALUES + NEWER)))
    for _ in range(data.draw(st.integers(1, 2))):
        paths, parts = zip(*places(document), strict=True)
        part = data.draw(st.integers(-1, 120) | st.sampled_from(parts) | ANY_JSON)
        document = replaced(document, data.draw(st.sampled_from(paths)), part)
    read_or_refuse(json.dumps(document))


@MORE
@given(st.sampled_from(VALUES), st.integers(0), st.integers(0, 9), st.binary(max_size=6))
def test_fuzzed_bytes_give_a_valid_value_or_the_librarys_error(value, place, cut, noise):
    text = codec.dumps(value).encode()
    place %= len(text)
    read_or_refuse(text[:place] + noise + text[place + cut :])
    read_or_refuse(noise)


def test_a_class_with_the_name_of_the_right_one_is_told_apart():
    data = codec.to_data(STATE)
    data["players"][0]["rows"][0]["completed"] = np.False_
    with pytest.raises(tx.FormatError, match=r"expected true or false, found a Python numpy\.bool"):
        codec.from_data(data)
