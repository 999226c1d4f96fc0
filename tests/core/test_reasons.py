"""Each way to be wrong has its own reason, rule and sentence."""

import pickle
import re

import pytest
from support.positions import X0, X4, X5, after, done, position, refusal

import threex8 as tx
from threex8 import Reason

TABLE = position(
    hand=[3, 41, 58, 59, X0, X4],
    rows=[[57], tx.Row([55], X5), done(1)],
    their_rows=[[42], tx.Row([61], 116)],
)
SHIFTING = after(TABLE, tx.Play([58], 0))
DRAWING = after(SHIFTING, tx.SkipShift())
NO_CARDS_LEFT = position(display=[], draw_pile=[])
LAST_CARD = position(display=[1], draw_pile=[], phase=tx.Drawing(1))
OVER = position(rows=[done(1), done(2), done(3)], phase=tx.Over(0))

REFUSALS = [
    (OVER, tx.Pass(), "W1", "The game is over"),
    (tx.view(TABLE, 1), tx.Pass(), "U1", "It is not your turn"),
    (SHIFTING, tx.Draw(), "P2", "You have played: now shift cards or skip the shift"),
    (DRAWING, tx.GrowHand(), "D1", "You must draw now"),
    (TABLE, tx.SkipShift(), "P2", "A shift comes only after a play"),
    (TABLE, tx.Draw(), "D1", "You draw only after you play, block or grow your hand"),
    (TABLE, tx.Play([], 9), "P1", "A play needs at least one card"),
    (TABLE, tx.Play([4, 4], 9), "C1", "Each card exists only once: 4 cannot be played twice"),
    (TABLE, tx.Play([4, 5, X0], 9), "P1", "You do not hold 4, 5"),
    (
        TABLE,
        tx.Play([3, X0], 9),
        "P1",
        "A blocker cannot join a row: it goes on an opponent's row",
    ),
    (TABLE, tx.Play([3, 41, 58], 9), "P1", "3 and 58 differ in colour: a play has one colour"),
    (TABLE, tx.Block(4, 9, 9), "B1", "You do not hold that blocker"),
    (TABLE, tx.Block(3, 9, 9), "B1", "3 is a number card: only a blocker can block"),
    (TABLE, tx.Block(X0, 2, 9), "B1", "There is no player 3"),
    (TABLE, tx.Block(X0, 0, 9), "B1", "You cannot block your own row"),
    (SHIFTING, tx.Shift(3, 0), "P2", "A shift moves at least one card and at most all of row A"),
    (SHIFTING, tx.Shift(1, 0), "P2", "The cards are already in row A: shift them to another row"),
    (TABLE, tx.Play([3], 4), "R1", "There is no row E"),
    (TABLE, tx.Play([3], 2), "R3", "Row C is completed and stays as it is"),
    (TABLE, tx.Play([41], 1), "R2", "41 cannot follow 55: a row must ascend"),
    (TABLE, tx.Play([58, 59], 1), "B3", "The blocker on row B forbids 58, 59"),
    (TABLE, tx.DiscardRow(3), "R5", "Row D is empty: there is nothing to discard"),
    (TABLE, tx.Block(X0, 1, 2), "B1", "Row C is empty: there is nothing to block"),
    (TABLE, tx.Block(X0, 1, 1), "B2", "Row B already has a blocker"),
    (TABLE, tx.Block(X0, 1, 0), "B1", "Neither half of that blocker has the colour of 42"),
    (NO_CARDS_LEFT, tx.GrowHand(), "D4", "You cannot grow your hand: no card is left to draw"),
    (LAST_CARD, tx.Draw(), "D4", "Both piles are empty: take a card from the display"),
    (DRAWING, tx.Take(4), "D1", "That card is not on the display"),
    (TABLE, tx.Pass(), "D5", "You may pass only when you can do nothing else"),
]


@pytest.mark.parametrize(("reason", "case"), list(zip(Reason, REFUSALS, strict=True)))
def test_each_reason_has_its_rule_and_sentence_and_comes_before_later_ones(reason, case):
    state, action, rule, sentence = case
    violation = tx.why_illegal(state, action)
    assert (violation.reason, violation.rule, str(violation)) == (reason, rule, sentence)
    assert reason.value == reason.name.lower()
    assert repr(reason) == f"Reason.{reason.name}"


@pytest.mark.parametrize(("slot", "label"), [(7, "H"), (8, "#8"), (-1, "#-1")])
def test_a_slot_that_no_rules_have_is_shown_as_its_number(slot, label):
    assert str(refusal(TABLE, tx.DiscardRow(slot))) == f"There is no row {label}"


def test_the_error_carries_the_violation_across_a_pickle():
    with pytest.raises(ValueError, match=re.escape("41 cannot follow 57")) as caught:
        tx.apply(TABLE, tx.Play([41], 0))
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert isinstance(error, tx.IllegalActionError)
        assert (error.reason, error.rule) == (Reason.NOT_ASCENDING, "R2")
        assert (error.cards, error.player, error.row) == ((41, 57), 0, 0)
        assert str(error) == str(error.violation)


@pytest.mark.parametrize("card", [3, 4])
def test_asking_out_of_turn_cannot_probe_a_hand(card):
    for action in tx.Play([card], 3), tx.Block(card, 1, 0):
        assert tx.why_illegal(TABLE, action, seat=1) == tx.Violation(Reason.NOT_YOUR_TURN)


def test_a_violation_made_without_details_still_has_a_sentence():
    assert str(tx.Violation(Reason.NO_SUCH_PLAYER)) == "There is no player "
    assert str(tx.Violation(Reason.NO_SUCH_ROW)) == "There is no row "
