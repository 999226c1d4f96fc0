"""A game reads the same alone and at any place in a file, and no turn is skipped in silence."""

import re
import textwrap
import unicodedata
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.record_forms import records_by_hand
from support.record_results import EITHER, kinds, results

import threex8 as tx
from threex8 import records
from threex8._util import decoding

HEADER = '[Format "3x8 1"]\n[Players "2"]\n[Seed "7"]\n'
START = tx.Game(tx.new_game(2, seed=7))
ONE = records.loads(HEADER + "1. play 34 A, skip, draw")
TWO = records.loads(HEADER + "1. play 34 A, skip, draw\n2. grow, draw")
TEXT = records.dumps(TWO)


@settings(max_examples=settings().max_examples * 2)
@given(st.lists(records_by_hand(), min_size=1, max_size=3), st.sampled_from(["utf-8", "utf-16"]))
def test_a_game_reads_the_same_alone_and_at_any_place(written, encoding):
    with warnings.catch_warnings(action="error"):
        for game, text in written:
            assert records.loads(text, EITHER) == game
        file = "\n\n".join(text for _, text in written).encode(encoding)
        assert results(file) == [game for game, _ in written]


@given(records_by_hand(), st.data())
def test_a_slip_in_any_turn_is_never_silent(written, data):
    game, text = written
    verbs = list(re.finditer(r"\b(play|lege|take|nimm)\b(?= X?\d)", text))
    if verbs:
        place = data.draw(st.sampled_from(verbs)).start()
        with warnings.catch_warnings(record=True, action="always") as caught:
            first, *_ = found = results(f"{text[:place]}z{text[place:]}\n\n{TEXT}")
        assert caught or "error" in kinds(found)
        assert first != game


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "turns",
    [
        "P1: lege 34 A, ziehe\nP2: vergrößere, ziehe",
        "lege 34 A und ziehe\n\ndann vergrößere ziehe.",
        "play 34 onto row A and then draw\n\ngrow hand, draw",
        "P1: play 34 A draw\n\nP2: grow draw",
        "P1 lege 34 A ziehe P2 VERGRÖSSERE ziehe",
        unicodedata.normalize("NFD", "play 34 A, draw\n\nvergrößere, ziehe"),
    ],
)
@pytest.mark.parametrize("form", ["{}", "```\n{}```\n", "quoted", "{}-- \n"])
def test_turns_that_follow_an_empty_line_or_a_fence(turns, form):
    header = textwrap.indent(HEADER, "> ") if form == "quoted" else form.format(HEADER)
    assert results(f"{header}\n{turns}\n\n" * 3) == [TWO] * 3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "title", ["Spiel 2", "Take a look", "Play to win", "Block party", "Zug um Zug"]
)
def test_a_title_that_begins_with_a_verb_is_no_turn(title):
    assert results(f"{title}\n{TEXT}\n{title}\n\n{TEXT}```\n{title}") == [TWO, TWO]


def test_a_title_that_resembles_a_format_line_stays_a_title():
    assert results(f"{TEXT}\nSee 3x8 1 [here]\n{TEXT}") == [TWO, TWO]


@pytest.mark.parametrize(
    "line", ["2. gorw", "P2: gorw", "gorw, draw", "plya 5 A", "play 5", "`grow, draw`", "- grow"]
)
@pytest.mark.parametrize("rest", ["```\n{}\n", "\n{}\n\n" + HEADER])
def test_prose_that_may_be_a_turn_gets_a_warning(line, rest):
    text = records.dumps(ONE) + rest.format(line)
    with pytest.warns(UserWarning, match=r"^line 7: .* is skipped as prose") as caught:
        assert results(text)[0] == ONE
    assert len(caught) == 1


@pytest.mark.parametrize("words", ["vergrößere nimm 16", "grow take 16", "erweitere und nimm 16"])
def test_a_card_that_growing_turns_up_can_be_taken(words):
    assert records.loads(f"{HEADER}1. {words}").actions == (tx.GrowHand(), tx.Take(16))


@pytest.mark.parametrize(
    ("encoding", "damage"), [("utf-8", b"\x81"), ("cp1252", b"\x9d"), ("utf-16-le", b"\x00\xd8")]
)
def test_an_undecodable_byte_costs_one_game(encoding, damage):
    named = TWO.with_names(["Jürgen", "Bo"])
    data = records.dumps(named).encode(encoding)
    first, error, third = results(data + data[:70] + damage + data[70:] + data)
    assert (first, third, error.line) == (named, named, 9)
    assert "it is damaged: a byte after" in str(error)


def test_one_games_encoding_does_not_change_anothers():
    game = TWO.with_names(["ą", "ߓ"])  # their bytes are a letter and a mark in Windows-1252 too
    assert results(records.dumps(game).encode() + TEXT.encode() + b"# \xfc")[0] == game


@pytest.mark.parametrize("size", [5_000, 9_000, 40_000])
@pytest.mark.parametrize("filler", ["x", "\n", "grow, draw\n", "{"])
def test_a_game_past_the_size_limit_costs_one_game(monkeypatch, size, filler):
    for module in ("_scanner", "_lines", "_games", "_reading"):
        monkeypatch.setattr(f"threex8.records.{module}.MAX_SIZE", 4_000)
    monkeypatch.setattr(decoding, "_BLOCK", 300)
    long = TEXT + filler * size + "\ngrow\n"
    first, error, third, last = results(TEXT + long + TEXT + TEXT.replace("34", "35"))
    assert (first, third) == (TWO, TWO)
    assert str(error) == "line 7: the text is past the size limit of 4,000 characters"
    assert last.line == (TEXT + long + TEXT).count("\n") + 5


def test_an_open_comment_hides_no_game_however_many_follow():
    padded = TEXT + " " * 100_000 + "\n"
    assert kinds(results(TEXT + "{torn\n" + padded * 90)) == ["error"] + [TWO] * 90


@pytest.mark.filterwarnings("ignore:line")
@pytest.mark.parametrize("gap", ["", "\n"])
def test_adding_to_a_torn_file_loses_only_the_torn_game(tmp_path, gap):
    torn = (
        records.dumps(TWO.with_names(["Jürgen", "李"]).with_comment("a \\ b")).encode() + b"# end"
    )
    new, path = ONE.with_tags({"Mood": ":-}"}), tmp_path / "games.3x8"
    for length in range(len(torn) + 1):
        path.write_bytes((TEXT + gap).encode() + torn[:length])
        with path.open("ab") as file:
            records.dump_all([new], file)
        first, *between, last = results(path.read_bytes())
        assert (first, last, len(between)) == (TWO, new, length > 0), torn[:length]


@pytest.mark.parametrize(
    ("version", "name", "value", "meant"),
    [
        (1, "First", "2", '[First "2"], with [Format "3x8 2"]'),
        (1, "Outcome", "resigned", '[Outcome "resigned"], with [Format "3x8 2"]'),
        (2, "Frist", "2", '[First "2"]?'),
        (1, "Winer", "2", '[Winner "2"]?'),
    ],
)
def test_a_tag_that_looks_like_a_reserved_line(version, name, value, meant):
    text = HEADER.replace("3x8 1", f"3x8 {version}") + f'[{name} "{value}"]'
    with pytest.warns(UserWarning, match=f"^line 4: .*{re.escape(meant)}"):
        assert records.loads(text) == START.with_tags({name: value})


def test_a_set_up_above_an_empty_line_stays_with_its_header():
    first, second = results(f'{TEXT}\n[Rules "row_length=5"]\n\n{HEADER}')
    assert (first, second.start.rules) == (TWO, tx.Rules(row_length=5))


def test_an_endless_action_is_refused_early():
    [error] = results(HEADER + "play" + " 1" * 1_900_000)
    assert (error.line, "past the limit of 2000 characters" in str(error)) == (4, True)
