"""Damage costs only the damaged game, and a mistyped turn is never skipped without a word."""

import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.record_forms import GERMAN, quoted, some_game
from support.record_results import kinds, results

import threex8 as tx
from threex8 import records

HEADER = '[Format "3x8 1"]\n[Players "2"]\n[Player1 "Ada"]\n[Player2 "Bo"]\n[Seed "7"]\n'
ONE_TURN = HEADER + "\n1. P1: play 34 A, skip, draw\n"
TWO_TURNS = ONE_TURN + "2. P2: grow, draw\n"
ONE = records.loads(ONE_TURN)
TWO = records.loads(TWO_TURNS)
SLIPS = 'z5 /.:-([]{}"`>\\'


@st.composite
def games(draw):
    game = some_game(draw(st.integers(0, 3)), draw(st.sampled_from([0, 3, 9])))
    named = game.with_names(["Jürgen", "Bo"]).with_tags({"Mood": ":-}"})
    forms = [game, named.with_comment('a "b" [c]'), game.transcript(0), game.end(reason="capped")]
    return draw(st.sampled_from(forms))


@st.composite
def damaged(draw, record):
    """The record's bytes after one accident."""
    start = draw(st.integers(0, 16) | st.integers(0, len(record) - 1))
    end = min(start + draw(st.sampled_from([1, 3, 10, 40, 100, 1000])), len(record))
    slip = draw(st.sampled_from(SLIPS + "#\n")).encode()
    lines = record.splitlines(keepends=True)
    line = draw(st.integers(0, len(lines) - 1))
    accidents = {
        "zero bytes": record[:start] + bytes(end - start) + record[end:],
        "torn": record[:start],
        "character added": record[:start] + slip + record[start:],
        "character changed": record[:start] + slip + record[start + 1 :],
        "character lost": record[:start] + record[start + 1 :],
        "line lost": b"".join(lines[:line] + lines[line + 1 :]),
        "line repeated": b"".join(lines[: line + 1] + lines[line:]),
    }
    return accidents[draw(st.sampled_from(list(accidents)))]


@pytest.mark.filterwarnings("ignore:line")
@settings(max_examples=settings().max_examples * 4)
@given(games(), games(), games(), st.data())
def test_damage_inside_one_game_changes_no_other(first, second, third, data):
    above, record, below = (records.dumps(game).encode() for game in (first, second, third))
    found = results(b"\n".join([above, data.draw(damaged(record)), below]))
    assert found[0] == first
    assert found[-1] == third


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    "second",
    [
        TWO_TURNS.replace("Format", "Fromat"),
        TWO_TURNS.replace("[Format", "[For:mat"),
        TWO_TURNS.replace("[Format", "Format"),
        TWO_TURNS.replace('[Format "3x8 1"]\n', ""),
        HEADER.replace("Format", "Fromat"),
        "\0" * len(TWO_TURNS),
        "\0" * 30 + TWO_TURNS[30:],
        "[For" + "\0" * 70 + TWO_TURNS[76:],
        '[Format "3x',
    ],
)
def test_a_game_that_lost_its_start_gives_one_error_with_its_line(second, gap):
    above = TWO_TURNS + gap
    found = results(above + second + gap + ONE_TURN)
    assert kinds(found) == [TWO, "error", ONE]
    assert found[1].line == above.count("\n") + 1


@pytest.mark.parametrize("count", [4, 30, len(TWO_TURNS)])
def test_zero_bytes_at_the_start_of_a_file_cost_only_its_first_game(count):
    first = "\0" * count + TWO_TURNS[count:]
    assert kinds(results(f"{first}\n{ONE_TURN}".encode())) == ["error", ONE]


def test_turns_that_lost_their_whole_header_are_another_game():
    found = results("\n".join([TWO_TURNS, TWO_TURNS.removeprefix(HEADER), ONE_TURN]))
    assert kinds(found) == [TWO, "error", ONE]
    assert str(found[1]).startswith("line 11: expected a 3x8 record's header")


@pytest.mark.filterwarnings("ignore:line")
def test_a_record_straight_after_a_torn_one_loads():
    for length in range(1, len(TWO_TURNS)):
        found = results(f"{ONE_TURN}\n{TWO_TURNS[:length]}{ONE_TURN}")
        assert (found[0], found[-1]) == (ONE, ONE), TWO_TURNS[:length]


def test_a_quoted_record_below_a_torn_header_loads():
    text = f'{HEADER}[Event "cl\n{quoted(ONE_TURN)}\nSchön gespielt!\n'
    assert kinds(results(text.encode("cp1252"))) == ["error", ONE]


def test_a_wrapped_bracket_is_no_turn_number():
    [game] = results(HEADER + "1. grow (16 52\n3) take 16\n\n2. grow\n")
    assert game.actions == (tx.GrowHand(), tx.Take(16), tx.GrowHand())


@st.composite
def mistyped_turns(draw):
    """A turn after one slip of the finger."""
    actions = ["grow", "draw", "pass", "take 57", "discard A", "play 5 7 B", "block X5 2B"]
    verb, *arguments = draw(st.sampled_from(actions)).split()
    verb = draw(st.sampled_from([verb, GERMAN[verb]]))
    prefix = draw(st.sampled_from(["", "Bo: ", "P2: ", "2. ", "2. P2: "]))
    suffix = draw(st.sampled_from(["", " draw", ", take 16"]))
    turn = prefix + " ".join([verb, *arguments]) + suffix
    turn = draw(st.sampled_from([turn, turn.lower(), turn.upper()]))
    place = draw(st.integers(0, len(turn) - 1))
    before = turn[:place]
    character = turn[place]
    after = turn[place + 1 :]
    slip = draw(st.sampled_from(SLIPS))
    changes = [after, slip + after, slip + character + after, after[:1] + character + after[1:]]
    return before + draw(st.sampled_from(changes))


# The places where prose may stand, with the number of the line.
PLACES = [
    (ONE_TURN + "\n{}\n\n" + TWO_TURNS, 9),
    (ONE_TURN + "\n{}\n" + TWO_TURNS, 9),
    (ONE_TURN + "\n{}\n", 9),
    (f"```\n{ONE_TURN}```\n{{}}\n", 10),
    (ONE_TURN + "-- \n{}\n", 9),
]


def is_read_or_named(line, place):
    """Whether the line becomes a turn, or else an error or a warning has its number."""
    form, number = place
    with warnings.catch_warnings(record=True, action="always") as caught:
        found = results(form.format(line))
    messages = [str(each) for each in found] + [str(each.message) for each in caught]
    if any(re.search(rf"\bline {number}\b", message) for message in messages):
        return True
    return found[0].action_count > ONE.action_count


@settings(max_examples=settings().max_examples * 8)
@given(mistyped_turns(), st.sampled_from(PLACES))
def test_a_changed_turn_line_is_never_skipped_without_a_word(line, place):
    assert is_read_or_named(line, place)


@pytest.mark.parametrize(
    "line",
    [
        "gorw draw",
        "Bo grow draw",
        "2 grow draw",
        "grow / draw",
        "gorw drwa",
        "growdraw",
        "Bo: gr:ow",
        "dicsard A",
        "discard Az",
        "play a",
        "tkae 39",
    ],
)
def test_a_mistyped_last_turn_is_named(line):
    for place in PLACES:
        assert is_read_or_named(line, place), place
