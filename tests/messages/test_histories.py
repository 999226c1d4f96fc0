"""Sentences and pictures for transcripts, for one seat's side of a game, and for endings."""

import pytest

import threex8 as tx
from threex8 import messages, render

GAME = tx.Game(tx.new_game(2, deck=range(120)), [tx.GrowHand(), tx.Draw()] * 2, names=["Ada", "Bo"])


def test_a_game_from_one_side_is_told_as_that_seats_transcript():
    assert messages.narrate(GAME, seat=1).splitlines() == [
        "1. Ada grows their hand and draws a card.",
        "2. Bo grows their hand and draws 18.",
        "The game is unfinished: Ada is to move.",
    ]
    for seat in None, 0, 1:
        log = GAME.transcript(seat)
        assert messages.narrate(GAME, seat=seat) == messages.narrate(log)
        assert messages.narrate(log, reveal=True) == messages.narrate(log, seat=seat)
        for draw in render.text, render.svg:
            expected = draw(tx.view(GAME.state, seat), names=GAME.names)
            assert draw(GAME, seat=seat) == draw(log) == expected


@pytest.mark.parametrize("function", [messages.narrate, render.text, render.svg])
def test_a_transcript_has_only_its_own_side(function):
    with pytest.raises(tx.InvalidValueError, match="not what seat 1 saw"):
        function(GAME.transcript(0), seat=1)
    with pytest.raises(tx.InvalidValueError, match="seat must be from 0 to 1"):
        function(GAME, seat=2)


@pytest.mark.parametrize(
    ("ending", "language", "sentence"),
    [
        ({"reason": "resigned", "winner": 0, "player": 1}, "en", "Bo has resigned, and Ada wins"),
        (
            {"reason": "resigned", "winner": 1},
            "en",
            "The game has ended by resignation, and Bo wins",
        ),
        ({"reason": "timeout", "player": 0}, "en", "Ada has run out of time, and nobody wins"),
        ({"reason": "timeout"}, "en", "The game has ended on time, and nobody wins"),
        (
            {"reason": "capped", "player": 0},
            "de",
            "Das Spiel wurde am Limit abgebrochen, und niemand gewinnt",
        ),
        ({"reason": "{rain}"}, "en", "The game has ended ({rain}), and nobody wins"),
        ({"reason": "won", "player": 1}, "en", "The game has ended (Bo: won), and nobody wins"),
    ],
)
def test_an_ending_is_told(ending, language, sentence):
    for ended in GAME.end(**ending), GAME.transcript(0).end(**ending):
        assert messages.status(ended, language=language) == sentence
        assert messages.narrate(ended, language=language).endswith(f"\n{sentence}.")
        assert render.text(ended, language=language).splitlines()[0].endswith(f": {sentence}")
        assert sentence in render.svg(ended, language=language)
