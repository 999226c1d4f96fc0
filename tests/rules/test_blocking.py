"""Blocking: B1 to B4."""

import pytest
from support.positions import X0, X4, X5, X6, X9, after, position, refusal

import threex8 as tx
from threex8 import Reason, Violation

BLOCKED = tx.Row([3, 55], blocker=X5)  # forbids 50 to 69


def test_b1_a_blocker_goes_on_an_opponents_row_and_two_cards_are_drawn():
    state = position(hand=[1, X5], their_rows=[[], [3, 55]], players=3, current=1)
    state = after(state, tx.Block(X5, player=2, row=1))
    assert state.players[2].rows[1] == BLOCKED
    assert (state.players[1].hand, state.phase) == ((1,), tx.Drawing(owed=2))
    state = after(state, tx.Draw(), tx.Draw())
    assert (len(state.players[1].hand), state.current) == (3, 2)


@pytest.mark.parametrize(("last", "forbidden"), [(50, (5, 6)), (59, (5, 6)), (60, (6, 7))])
def test_b1_the_half_with_the_last_cards_colour_applies(last, forbidden):
    state = after(position(hand=[X5], their_rows=[[1, last]]), tx.Block(X5, 1, 0))
    assert state.rules.forbidden_colours(state.players[1].rows[0]) == forbidden


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (tx.Block(X0, 0, 0), Violation(Reason.BLOCKER_MISMATCH, (X0, 55), 0, 0)),
        (tx.Block(X6, 0, 0), Violation(Reason.BLOCKER_MISMATCH, (X6, 55), 0, 0)),
        (tx.Block(X5, 0, 1), Violation(Reason.NO_ROW_TO_BLOCK, (X5,), 0, 1)),
        (tx.Block(X5, 1, 0), Violation(Reason.OWN_ROW, (), 1, 0)),
        (tx.Block(X5, 2, 0), Violation(Reason.NO_SUCH_PLAYER, (), 2)),
        (tx.Block(X5, -2, 0), Violation(Reason.NO_SUCH_PLAYER, (), -2)),
        (tx.Block(X5, 0, 4), Violation(Reason.NO_SUCH_ROW, (), 0, 4)),
        (tx.Block(X5, 0, -4), Violation(Reason.NO_SUCH_ROW, (), 0, -4)),
        (tx.Block(X4, 0, 0), Violation(Reason.BLOCKER_NOT_IN_HAND, (X4,))),
        (tx.Block(109, 0, 0), Violation(Reason.NOT_A_BLOCKER, (109,))),
    ],
)
def test_b1_a_block_needs_a_held_blocker_and_a_matching_row_of_an_opponent(block, expected):
    state = position(hand=[109, X0, X5, X6], rows=[[56]], their_rows=[[3, 12, 55]], current=1)
    assert refusal(state, block) == expected


def test_b1_no_blocker_fits_the_highest_colour():
    state = position(hand=range(X0, X9 + 1), their_rows=[[100], [109]])
    assert tx.legal_actions(state) == (tx.GrowHand(),)


def test_b2_a_row_holds_at_most_one_blocker():
    state = position(hand=[X4], their_rows=[BLOCKED, [56]])
    assert refusal(state, tx.Block(X4, 1, 0)) == Violation(Reason.ALREADY_BLOCKED, (X4,), 1, 0)
    state = after(state, tx.Block(X4, 1, 1))
    assert [row.blocker for row in state.players[1].rows] == [X5, X4, None, None]


@pytest.mark.parametrize("cards", [(56,), (60,), (60, 69)])
def test_b3_a_forbidden_colour_cannot_be_played(cards):
    state = position(hand=[56, 60, 69], rows=[BLOCKED])
    assert refusal(state, tx.Play(cards, 0)) == Violation(Reason.COLOUR_FORBIDDEN, cards, 0, 0)
    assert after(state, tx.Play(cards, 1)).players[0].rows[0] == BLOCKED


def test_b3_a_forbidden_colour_cannot_be_shifted():
    state = after(position(hand=[70], rows=[BLOCKED, [69]]), tx.Play([70], 1))
    assert refusal(state, tx.Shift(2, 0)) == Violation(Reason.COLOUR_FORBIDDEN, (69,), 0, 0)


def test_b3_a_forbidden_colour_cannot_hide_behind_an_allowed_one():
    rules = tx.Rules(blockers=[tx.Blocker(tx.Half(1, [3]), tx.Half(0, [0]))])
    state = position(rules=rules, hand=[40], rows=[tx.Row([10], blocker=X0), [20, 30]])
    state = after(state, tx.Play([40], 1))
    assert refusal(state, tx.Shift(3, 0)) == Violation(Reason.COLOUR_FORBIDDEN, (30,), 0, 0)


def test_b4_a_play_lifts_the_blocker_out_of_the_game():
    state = after(position(hand=[70], rows=[[], BLOCKED], removed=[X9]), tx.Play([70], 1))
    assert state.players[0].rows[1] == tx.Row([3, 55, 70])
    assert (state.removed, state.discard) == ((X9, X5), ())


def test_b4_a_shift_lifts_the_blocker_out_of_the_game():
    state = after(position(hand=[70], rows=[[69], BLOCKED]), tx.Play([70], 0))
    assert state.removed == ()
    state = after(state, tx.Shift(1, 1))
    assert state.players[0].rows[1] == tx.Row([3, 55, 70])
    assert (state.removed, state.discard) == ((X5,), ())


def test_b4_the_blocker_stays_gone_when_the_cards_are_shifted_away_again():
    state = after(position(hand=[70], rows=[BLOCKED]), tx.Play([70], 0), tx.Shift(1, 1))
    assert state.players[0].rows[:2] == (tx.Row([3, 55]), tx.Row([70]))
    assert state.removed == (X5,)
