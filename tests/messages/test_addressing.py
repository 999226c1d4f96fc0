"""Words for one reader: `you=`, and the rules in brief."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X0

import threex8 as tx
from threex8 import messages, strategies

NAMES = ["Ada", "Bo"]
START = tx.Game(tx.new_game(2, deck=range(120)), names=NAMES)


@pytest.mark.parametrize(
    ("what", "english", "german"),
    [
        (tx.CardsPlayed(0, [34], 0), "You play 34 to row A", "Du legst 34 in Reihe A"),
        (tx.CardsPlayed(1, [34], 0), "Bo plays 34 to row A", "Bo legt 34 in Reihe A"),
        (tx.CardDrawn(0, None), "You draw a card", "Du ziehst eine Karte"),
        (tx.CardDrawn(1, 57), "Bo draws 57", "Bo zieht 57"),
        (tx.DisplayDiscarded(0, []), "You grow your hand", "Du vergrößerst deine Hand"),
        (tx.Passed(0), "You pass", "Du passt"),
        (tx.GameWon(0), "You win", "Du gewinnst"),
        (tx.PhaseChanged(0, tx.Choosing()), "You are to move", "Du bist am Zug"),
        (
            tx.BlockerPlaced(1, X0, 0, 1),
            "Bo blocks your row B with X0",
            "Bo blockiert deine Reihe B mit X0",
        ),
        (
            tx.BlockerPlaced(0, X0, 1, 1),
            "You block Bo's row B with X0",
            "Du blockierst Reihe B von Bo mit X0",
        ),
        (tx.Block(X0, 0, 1), "Block your row B with X0", "Deine Reihe B mit X0 blockieren"),
        (
            tx.TurnEnded(1, 0),
            "Bo is done, and it is your turn",
            "Bo ist fertig, jetzt bist du am Zug",
        ),
        (
            tx.TurnEnded(0, 1),
            "You are done, and it is Bo's turn",
            "Du bist fertig, jetzt ist Bo am Zug",
        ),
    ],
)
def test_the_reader_is_addressed(what, english, german):
    said = [messages.describe(what, names=NAMES, you=0, language=each) for each in ("en", "de")]
    assert said == [english, german]


def test_a_story_addresses_its_reader_to_the_end():
    game = START.play(tx.Play([3, 4], 0)).play(tx.Shift(1, 1)).play(tx.Draw()).play(tx.Take(0))
    assert messages.narrate(game, you=0).splitlines() == [
        "1. You play 3 4 to row A, shift 4 to row B, draw a card and take 0.",
        "The game is unfinished: Bo is to move.",
    ]
    assert messages.narrate(game, you=1).endswith("The game is unfinished. You are to move.")
    ended = game.end(reason="resigned", player=1, winner=0)
    assert [messages.status(ended, you=seat) for seat in (0, 1)] == [
        "Bo has resigned, and you win",
        "You have resigned, and Ada wins",
    ]
    assert messages.status(ended, you=0, language="de") == "Bo hat aufgegeben, und du gewinnst"


def test_the_reader_has_no_capital_letter_within_a_sentence():
    assert messages.summarise([tx.Passed(0), tx.Passed(1)], you=1) == "Player 1 passes; you pass"


@given(
    strategies.games(max_actions=60),
    st.sampled_from(["resigned", "timeout", "capped", "left"]),
    st.sampled_from(messages.LANGUAGES),
)
def test_the_reader_is_never_named_and_is_told_the_same_cards(game, reason, language):
    game = game.with_names(["Ada", "Bo", "Cy", "Di"][: len(game.start.players)])
    events = game.events_since(0)
    options = {"language": language, "rules": game.start.rules, "names": game.names}
    ended = game if game.outcome else game.end(reason=reason, player=0, winner=0)

    def told(you):
        lines = [messages.describe(event, you=you, **options) for event in events]
        lines.append(messages.summarise(events, you=you, **options))
        for history in game, ended:
            lines.append(messages.narrate(history, you=you, language=language))
            lines.append(messages.status(history, you=you, language=language))
        return "\n".join(lines)

    addressed = told(0)
    assert "Ada" not in addressed
    assert re.findall(r"\d+", addressed) == re.findall(r"\d+", told(None))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: messages.status(START, you=2), tx.InvalidValueError),
        (lambda: messages.narrate(START, you=2), tx.InvalidValueError),
        (lambda: messages.summarise([], you=-1), tx.InvalidValueError),
        (lambda: messages.describe(tx.Draw(), you="Ada"), tx.WrongTypeError),
        (lambda: messages.how_to_play(language="fr"), tx.InvalidValueError),
        (lambda: messages.how_to_play(rules={}), tx.WrongTypeError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("language", messages.LANGUAGES)
def test_the_rules_in_brief_have_the_numbers_in_force(language):
    rules = tx.Rules(rows_to_win=2, row_length=11, row_slots=5, block_draws=7)
    text = messages.how_to_play(rules=rules, language=language)
    assert re.findall(r"\d+", text) == ["2", "11", "5", "7"]


@pytest.mark.parametrize(
    ("changes", "missing"),
    [
        ({"blockers": []}, "lock"),
        ({"display_size": 0}, "display"),
        ({"block_draws": 0}, "colours. Draw"),
        ({"row_slots": 1, "rows_to_win": 1}, "shift"),
        ({"rows_to_win": 1}, "rows of"),
    ],
)
def test_the_rules_in_brief_leave_out_what_house_rules_do(changes, missing):
    assert missing in messages.how_to_play()
    assert missing not in messages.how_to_play(rules=tx.Rules(**changes))
