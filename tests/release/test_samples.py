"""The files in tests/samples are frozen: every later release must read them, and to this result."""

from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

import threex8 as tx
from threex8 import codec, records

SAMPLES = Path(__file__).parent.parent / "samples"
GAME = records.load(SAMPLES / "game-v1.3x8")


def text(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["game-v1.3x8", "deck-v1.3x8", "position-v1.3x8"])
def test_records_are_written_as_they_were(name):
    assert records.dumps(records.loads(text(name))) == text(name)


@pytest.mark.parametrize("name", ["ended-v2.3x8", "transcript-v2.3x8", "joined-v2.3x8"])
def test_version_2_is_written_as_it_was(name):
    assert records.dumps(records.loads(text(name), tx.Game | tx.Transcript)) == text(name)


def test_a_transcript_from_the_deal_and_one_from_a_position():
    whole = records.load(SAMPLES / "transcript-v2.3x8", tx.Transcript)
    assert whole == GAME.transcript(0, notes=True)
    joined = tx.Game(GAME.states[133], GAME.actions[133:142]).end(reason="capped")
    assert records.load(SAMPLES / "joined-v2.3x8", tx.Transcript) == joined.transcript(None)


def test_an_ended_game_that_another_seat_began():
    game = records.load(SAMPLES / "ended-v2.3x8")
    assert (game.start, game.action_count) == (tx.new_game(2, seed=7, first=1), 5)
    assert game.outcome == tx.Outcome(0, "resigned", player=1)
    assert game.tags == {"First": "a tag", "Date": "2026-05-02"}


def test_a_file_of_several_games(tmp_path):
    games = list(records.load_all(SAMPLES / "several-v2.3x8", tx.Game | tx.Transcript))
    names = ["position-v1.3x8", "ended-v2.3x8", "joined-v2.3x8"]
    assert [records.dumps(game) for game in games] == [text(name) for name in names]
    records.dump_all(games, tmp_path / "again.3x8")
    assert (tmp_path / "again.3x8").read_bytes() == text("several-v2.3x8").encode()


@pytest.mark.parametrize("name", ["state-v1.json", "view-v1.json", "rules-v1.json"])
def test_json_is_written_as_it_was(name):
    assert codec.dumps(codec.loads(text(name)), pretty=True) + "\n" == text(name)


def test_a_whole_game():
    assert (GAME.start, len(GAME.actions)) == (tx.new_game(2, seed=1), 201)
    assert (GAME.state.winner, GAME.state.turn, GAME.state.shuffles) == (1, 63, 1)
    assert GAME.names == ("Ada", "Jürgen")
    assert GAME.tags == {"Event": 'The "Größe" cup', "Date": "2026-05-01"}
    assert GAME.comments[2] == "Two lines,\nand {braces}."


def test_one_position_in_three_forms():
    state = GAME.states[133]
    assert codec.load(SAMPLES / "state-v1.json") == state
    assert codec.load(SAMPLES / "view-v1.json") == tx.view(state, 1)
    expected = tx.Game(state, GAME.actions[133:142], tags={"Seed": "not the real one"})
    assert records.load(SAMPLES / "position-v1.3x8") == expected


def test_house_rules_in_two_forms_and_a_deck():
    start = records.load(SAMPLES / "deck-v1.3x8").start
    assert start.rules == codec.load(SAMPLES / "rules-v1.json")
    assert start.rules.blocker(22) == tx.Blocker(tx.Half(3, [3]), tx.Half(0, [0]))
    assert (start.seed, start.display, start.players[0].hand) == (2**128 - 1, (21, 13), (9, 18, 20))


def test_every_kind_of_message():
    lines = text("messages-v1.jsonl").splitlines()
    values = [codec.loads(line) for line in lines]
    assert [codec.dumps(value) for value in values] == lines
    assert set(map(type, values)) == set(get_args(tx.Action | tx.Event | tx.Violation))
    assert values[:3] == [tx.Play([42, 44], 0), tx.GrowHand(), tx.Block(115, 1, 2)]
    schema = Draft202012Validator(codec.schema())
    for value in values:
        schema.validate(codec.to_data(value))


def test_every_kind_of_message_of_version_2():
    lines = text("messages-v2.jsonl").splitlines()
    outcome, turn, hints, move, place, advice, review = values = list(map(codec.loads, lines))
    assert [codec.dumps(value) for value in values] == lines
    game = tx.Game(tx.new_game(2, seed=7), [tx.Play([34], 0), tx.SkipShift(), tx.Draw()])
    assert (outcome, turn) == (tx.Outcome(1, "resigned", 0), game.turns[0])
    assert hints == tx.hints(tx.view(game.start, 0), [34])
    assert move == tx.Move([None], tx.Place("draw_pile"), tx.Place("hand", player=0))
    assert place == tx.Place("row", player=1, row=2)
    assert (advice.evaluator, 0 < advice.chance < 1) == ("network", True)
    assert (review.names, review.lost[1]) == (("Ada", "Jürgen"), None)
    assert review.turns[0].actions == turn.actions
    schema = Draft202012Validator(codec.schema())
    for value in values:
        schema.validate(codec.to_data(value))
