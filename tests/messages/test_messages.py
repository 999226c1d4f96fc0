import typing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X0, X5, position

import threex8 as tx
from threex8 import messages, strategies

NAMES = ["Ada", "Bo"]
SMALL = tx.Rules(colours=11, cards_per_colour=3)

TOLD = {
    tx.CardsPlayed(0, [41, 42, 44], 1): (
        "Ada plays 41, 42 and 44 to row B",
        "Ada legt 41, 42 und 44 in Reihe B",
    ),
    tx.CardsShifted(1, [44], 1, 3): (
        "Bo shifts 44 from row B to row D",
        "Bo verschiebt 44 aus Reihe B in Reihe D",
    ),
    tx.BlockerPlaced(0, X5, 1, 2): (
        "Ada blocks Bo's row C with X5",
        "Ada blockiert Reihe C von Bo mit X5",
    ),
    tx.BlockerLifted(1, X5, 2): (
        "Bo lifts the blocker X5 off row C",
        "Bo entfernt die Blockerkarte X5 von Reihe C",
    ),
    tx.RowCompleted(0, range(8), 0): ("Ada completes row A", "Ada vervollständigt Reihe A"),
    tx.RowDiscarded(0, [3, 5], 0, X0): (
        "Ada discards row A (3 5 X0)",
        "Ada wirft Reihe A ab (3 5 X0)",
    ),
    tx.DisplayDiscarded(0, [9, X0]): (
        "Ada grows their hand and discards the display (9 X0)",
        "Ada vergrößert die Hand und räumt die Auslage ab (9 X0)",
    ),
    tx.DisplayDiscarded(0, []): ("Ada grows their hand", "Ada vergrößert die Hand"),
    tx.DisplayRefilled(7): ("7 is turned up on the display", "Die Auslage wird mit 7 aufgefüllt"),
    tx.CardDrawn(0, 0): ("Ada draws 0", "Ada zieht 0"),
    tx.CardDrawn(0, None): ("Ada draws a card", "Ada zieht eine Karte"),
    tx.CardTaken(1, 7): ("Bo takes 7 from the display", "Bo nimmt 7 aus der Auslage"),
    tx.Reshuffled(1): (
        "The discard pile (1 card) is shuffled into a new draw pile",
        "Der Ablagestapel (1 Karte) wird gemischt und zum neuen Nachziehstapel",
    ),
    tx.DrawsLapsed(0, 2): (
        "Ada misses 2 draws, as no card is left",
        "Ada muss auf 2 Karten verzichten, weil keine mehr übrig ist",
    ),
    tx.Passed(1): ("Bo passes", "Bo passt"),
    tx.TurnEnded(0, 1): (
        "Ada is done, and it is Bo's turn",
        "Ada ist fertig, jetzt ist Bo am Zug",
    ),
    tx.PhaseChanged(1, tx.Choosing()): ("Bo is to move", "Bo ist am Zug"),
    tx.PhaseChanged(0, tx.Shifting(2, 1)): (
        "Ada may shift cards from row C",
        "Ada darf Karten aus Reihe C verschieben",
    ),
    tx.PhaseChanged(0, tx.Drawing(2)): ("Ada is to draw 2 cards", "Ada muss 2 Karten nachziehen"),
    tx.PhaseChanged(0, tx.Over(0)): ("Ada has won", "Ada hat gewonnen"),
    tx.GameWon(1): ("Bo wins", "Bo gewinnt"),
    tx.Play([44, 42], 0): ("Play 42 and 44 to row A", "42 und 44 in Reihe A legen"),
    tx.Play([], 0): ("Play no card to row A", "Keine Karte in Reihe A legen"),
    tx.GrowHand(): ("Grow your hand", "Hand vergrößern"),
    tx.Block(X5, 1, 0): ("Block Bo's row A with X5", "Reihe A von Bo mit X5 blockieren"),
    tx.Pass(): ("Pass", "Passen"),
    tx.Shift(1, 3): ("Shift the last card to row D", "Die letzte Karte in Reihe D verschieben"),
    tx.Shift(3, 0): (
        "Shift the last 3 cards to row A",
        "Die letzten 3 Karten in Reihe A verschieben",
    ),
    tx.SkipShift(): ("Do not shift", "Nicht verschieben"),
    tx.Draw(): ("Draw from the pile", "Vom Nachziehstapel ziehen"),
    tx.Take(X0): ("Take X0 from the display", "X0 aus der Auslage nehmen"),
    tx.DiscardRow(2): ("Discard row C", "Reihe C abwerfen"),
}


@pytest.mark.parametrize("what", TOLD, ids=repr)
def test_an_event_or_action_in_both_languages(what):
    told = [messages.describe(what, language=each, names=NAMES) for each in ("en", "de")]
    assert tuple(told) == TOLD[what]


def test_the_examples_cover_every_event_and_action():
    assert set(map(type, TOLD)) == {*typing.get_args(tx.Event), *typing.get_args(tx.Action)}


@pytest.mark.parametrize("language", messages.LANGUAGES)
def test_every_reason_has_a_sentence_of_its_own(language):
    violations = [tx.Violation(reason, (12, 57), 1, 2) for reason in tx.Reason]
    assert len({messages.explain(each, language=language) for each in violations}) == len(tx.Reason)


@pytest.mark.parametrize(
    ("action", "english", "german"),
    [
        (
            tx.Play([12], 0),
            "12 cannot follow 57: a row must ascend",
            "Die 12 passt nicht hinter die 57: Die Zahlen müssen aufsteigen",
        ),
        (
            tx.Play([61, 63], 0),
            "The blocker on row A forbids 61, 63",
            "Die Blockerkarte an Reihe A sperrt 61, 63",
        ),
        (tx.Play([X0], 1), "You do not hold X0", "Du hast X0 nicht auf der Hand"),
        (tx.Play([-1, 120], 1), "You do not hold -1, 120", "Du hast -1, 120 nicht auf der Hand"),
    ],
)
def test_a_refusal_names_the_cards(action, english, german):
    violation = tx.why_illegal(position(hand=[12, 61, 63], rows=[tx.Row([57], X5)]), action)
    assert messages.explain(violation) == english
    assert messages.explain(violation, language="de") == german


@given(strategies.states(max_actions=60), st.data())
def test_any_illegal_action_can_be_described_and_explained(state, data):
    action = data.draw(strategies.illegal_actions(state))
    for language in messages.LANGUAGES:
        options = {"language": language, "rules": state.rules}
        violation = tx.why_illegal(state, action)
        for text in (messages.describe(action, **options), messages.explain(violation, **options)):
            assert text == " ".join(text.split())  # no blank was left empty
            assert "None" not in text


def test_names_follow_house_rules():
    assert [messages.card_name(card, rules=SMALL) for card in (32, 33, 42)] == ["32", "X0", "X9"]
    assert messages.describe(tx.Take(33), rules=SMALL) == "Take X0 from the display"
    assert messages.colour_range([10, 0, 1, 0], rules=SMALL) == "0-5, 30-32"
    assert messages.colour_range([2], rules=tx.Rules(cards_per_colour=1)) == "2"
    assert messages.colour_range([]) == ""
    assert messages.blocker_text(42, language="de", rules=SMALL) == (
        "X9 sperrt 27-32 hinter 27-29; sperrt 0-8 hinter 0-2"
    )


def test_the_colours_of_the_box_and_of_the_largest_rules():
    assert ", ".join(map(messages.colour_name, range(11))) == (
        "purple, yellow, mint, orange, light green, petrol, red, dark blue, grey, pink, light blue"
    )
    for language in messages.LANGUAGES:
        assert len({messages.colour_name(n, language=language) for n in range(20)}) == 20


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("\x1b[2JAda\r\n\x9b0m", "[2JAda 0m"),
        ("\u202eAda\ud800", "Ada"),
        ("{row} {0} %s", "{row} {0} %s"),
        (" \t\u200b", "Player 1"),
        ("Zoë 李 👩\u200d🚀", "Zoë 李 👩\u200d🚀"),
        ("Bo", "Bo (1)"),
    ],
)
def test_a_name_is_one_harmless_line(name, shown):
    assert messages.describe(tx.Passed(0), names=[name, "Bo"]) == f"{shown} passes"


def test_status_is_the_same_for_a_state_and_its_views():
    state = position(players=3, current=2, phase=tx.Drawing(1))
    for seen in (state, tx.view(state, 0), tx.view(state, None)):
        assert messages.status(seen, language="de") == "Spieler 3 muss 1 Karte nachziehen"


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: messages.describe(tx.Pass(), language="fr"), ValueError, "'en' or 'de', not 'fr'"),
        (lambda: messages.describe(tx.Pass(), language=None), TypeError, "language"),
        (lambda: messages.describe(tx.Pass(), names="Ada"), TypeError, "names"),
        (lambda: messages.describe(tx.Pass(), names=[1]), TypeError, "names"),
        (lambda: messages.describe((tx.Passed(0),)), TypeError, "one event"),
        (lambda: messages.explain(None), TypeError, "Violation"),
        (lambda: messages.card_name(120), ValueError, "0 to 119"),
        (lambda: messages.card_name(True), TypeError, "integer"),
        (lambda: messages.card_name(1, rules=None), TypeError, "rules"),
        (lambda: messages.blocker_text(57), ValueError, "not a blocker"),
        (lambda: messages.colour_name(-1), ValueError, "0 to 19"),
        (lambda: messages.colour_range([11]), ValueError, "0 to 10"),
        (lambda: messages.row_name(8), ValueError, "0 to 7"),
        (lambda: messages.player_name(4), ValueError, "0 to 3"),
        (lambda: messages.status(position(), names=["Ada"]), ValueError, "2 players but 1"),
        (lambda: messages.summarise([tx.Draw()]), TypeError, "events"),
        (lambda: messages.narrate(position()), TypeError, "Game or Transcript"),
    ],
)
def test_bad_input_gets_a_clear_error(call, error, words):
    with pytest.raises(error, match=words) as caught:
        call()
    assert isinstance(caught.value, tx.Threex8Error)
