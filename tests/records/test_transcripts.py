"""Version 2 of records: transcripts, endings and the first player."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threex8 as tx
from threex8 import records, strategies

NEW_NAMES = ["First", "Seat", "hand", "DISPLAY", "Outcome", "OutcomePlayer", "Actions"]
TAGS = dict.fromkeys(NEW_NAMES, "2")
GAME = tx.Game(tx.new_game(3, seed=7), [tx.GrowHand(), tx.Draw()])


@given(strategies.games(max_actions=80), st.data())
def test_any_transcript_and_any_ending_comes_back(game, data):
    seats = st.none() | st.integers(0, len(game.start.players) - 1)
    if data.draw(st.booleans()):
        done = data.draw(st.integers(0, len(game.actions)))
        game = tx.Game(game.states[done], game.actions[done:])
    game = game.with_comment("last")
    if not game.state.is_over and data.draw(st.booleans()):
        reason = data.draw(st.sampled_from(["resigned", "'left'", ' a "b" \\ ', "C:\\new"]))
        game = game.end(reason=reason, winner=data.draw(seats), player=data.draw(seats))
    for history in (game, game.transcript(data.draw(seats), notes=True)):
        assert records.loads(records.dumps(history), type(history)) == history


@pytest.mark.parametrize("seat", [0, 1, None])
@pytest.mark.parametrize("done", [0, 1])
def test_a_transcripts_record_has_no_seed_and_no_unseen_card(seat, done):
    deal = tx.Game(tx.new_game(2, seed=987654321), [tx.GrowHand(), tx.Draw()] * 2)
    game = tx.Game(deal.states[done], deal.actions[done:])
    text = records.dumps(game.transcript(seat))
    assert "987654321" not in text
    counts = r"\[(Format|Players|Seat) .*|\d+\. P\d:|(turn|current|ply|shuffles|\w+size\d?)=\d+"
    cards = re.findall(r"\bX?\d+\b", re.sub(counts + r"|drawing \d", "", text))
    named = {110 + int(card[1:]) if card[0] == "X" else int(card) for card in cards}
    seen = tx.view(game.state, seat)
    assert named == {*seen.hand, *seen.display, *seen.discard}


def test_a_transcript_written_at_the_table():
    log = records.loads(
        "[Format 3x8 2] [Players 3] [Player2 Bo] [Seat 2] [First 2]\n"
        "[Hand 60, 5, 17, 18] [Display 2 44 x1]\n"
        "Bo: play 17 18 A, draw 57, take 44 (12)\n"
        "grow (1, 3, X0), draw\n"
        "play 30 a draw",
        tx.Transcript,
    )
    assert log.start == tx.new_view(3, seat=1, hand=[5, 17, 18, 60], display=[2, 44, 111], first=1)
    assert log.shown == ((), (), (57,), (12,), (1, 3, 110), (), (), (), ())
    assert (log.view.hand, log.view.current) == ((5, 44, 57, 60), 1)


def test_what_version_1_can_hold_is_written_as_version_1():
    game = tx.Game(tx.new_game(3, seed=7, first=2), [tx.GrowHand()], tags=TAGS)
    text = records.dumps(game)
    assert text.startswith('[Format "3x8 1"]')
    assert '\n["First" "2"]' in text  # the tag
    assert records.loads(text) == game
    assert '\n[First "3"]' in records.dumps(game.end(reason="capped"))


@pytest.mark.filterwarnings("error")
def test_the_names_of_version_2_are_free_tags_in_version_1():
    lines = "".join(f'[{name} "2"]' for name in NEW_NAMES)
    with pytest.warns(UserWarning, match=r'with \[Format "3x8 2"\]') as caught:
        game = records.loads(f'{lines}[Players "3"][Seed "7"][Format "3x8 1"] 1. P1: grow, draw')
    assert len(caught) == len(NEW_NAMES)
    assert game == GAME.with_tags(TAGS)
    for history in (game.end(reason="timeout"), game.transcript(0, notes=True)):
        assert records.loads(records.dumps(history), type(history)) == history


def test_a_games_record_may_name_the_cards_that_were_shown():
    body = records.dumps(GAME.transcript(0)).partition("\n\n")[2]
    assert re.fullmatch(r"1\. P1: grow \(\w+ \w+ \w+\), draw \w+\n", body)
    assert records.loads(records.dumps(GAME.undo().undo()) + body) == GAME
