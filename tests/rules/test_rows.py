"""Rows and winning: R1 to R5, W1."""

import pytest
from support.positions import X1, X5, after, cards_of, done, position, refusal

import threex8 as tx
from threex8 import Reason, Violation

SEVEN = [1, 2, 3, 4, 5, 6, 7]


def test_r1_every_empty_slot_is_a_target():
    state = position(hand=[5], rows=[[], [50], [], done(0)])
    plays = [action for action in tx.legal_actions(state) if isinstance(action, tx.Play)]
    assert plays == [tx.Play([5], 0), tx.Play([5], 2)]
    assert cards_of(after(state, tx.Play([5], 2))) == [[], [50], [5], [0]]


@pytest.mark.parametrize("slot", [4, -1, 99])
def test_r1_there_is_never_a_fifth_row(slot):
    state = position(hand=[5, 95], rows=[[10], [20], [30], [40]], current=1)
    expected = Violation(Reason.NO_SUCH_ROW, player=1, row=slot)
    assert refusal(state, tx.Play([5], slot)) == expected
    assert refusal(state, tx.DiscardRow(slot)) == expected
    assert refusal(after(state, tx.Play([95], 0)), tx.Shift(1, slot)) == expected


def test_r2_after_0_and_12_the_next_card_must_be_13_or_more():
    state = position(hand=[1, 11, 13, 109], rows=[[0, 12]])
    assert cards_of(after(state, tx.Play([13], 0)))[0] == [0, 12, 13]
    assert cards_of(after(state, tx.Play([109], 0)))[0] == [0, 12, 109]
    assert refusal(state, tx.Play([1], 0)) == Violation(Reason.NOT_ASCENDING, (1, 12), 0, 0)
    assert refusal(state, tx.Play([11, 13], 0)) == Violation(Reason.NOT_ASCENDING, (11, 12), 0, 0)


def test_r2_a_card_does_not_go_into_a_gap():
    violation = refusal(position(hand=[41], rows=[[], [3, 20, 57]], current=1), tx.Play([41], 1))
    assert violation == Violation(Reason.NOT_ASCENDING, (41, 57), 1, 1)
    assert str(violation) == "41 cannot follow 57: a row must ascend"


def test_r2_holds_for_a_shift():
    state = after(position(hand=[60], rows=[[10, 50], [55]]), tx.Play([60], 0))
    assert cards_of(after(state, tx.Shift(1, 1)))[:2] == [[10, 50], [55, 60]]
    assert refusal(state, tx.Shift(2, 1)) == Violation(Reason.NOT_ASCENDING, (50, 55), 0, 1)


def test_r3_the_published_row_is_complete():
    state = position(hand=[101], rows=[[6, 12, 20, 21, 87, 93, 94]], discard=[55])
    state = after(state, tx.Play([101], 0), tx.SkipShift())
    assert state.players[0].rows[0] == tx.Row([6], completed=True)
    assert state.discard == (55, 12, 20, 21, 87, 93, 94, 101)


def test_r3_seven_cards_are_not_enough_and_nine_are():
    state = position(hand=[10, 11, 12], rows=[SEVEN[1:]])
    assert after(state, tx.Play([10], 0), tx.SkipShift()).players[0].rows[0].is_open
    state = after(state, tx.Play([10, 11, 12], 0), tx.SkipShift())
    assert state.players[0].rows[0] == done(2)
    assert state.discard == (3, 4, 5, 6, 7, 10, 11, 12)


def test_r3_a_completed_row_takes_no_card_and_no_blocker_and_stays():
    state = position(hand=[30, X1], rows=[done(5)], their_rows=[[], done(15)])
    assert refusal(state, tx.Play([30], 0)) == Violation(Reason.ROW_COMPLETED, (30,), 0, 0)
    assert refusal(state, tx.Block(X1, 1, 1)) == Violation(Reason.ROW_COMPLETED, (X1,), 1, 1)
    assert refusal(state, tx.DiscardRow(0)) == Violation(Reason.ROW_COMPLETED, (), 0, 0)
    state = after(state, tx.Play([30], 1))
    assert refusal(state, tx.Shift(1, 0)) == Violation(Reason.ROW_COMPLETED, (30,), 0, 0)


def test_r4_cards_can_be_shifted_away_from_a_row_of_eight():
    state = after(position(hand=[50], rows=[SEVEN]), tx.Play([50], 0))
    assert state.players[0].rows[0] == tx.Row([*SEVEN, 50])
    state = after(state, tx.Shift(1, 1))
    assert state.players[0].rows[:2] == (tx.Row(SEVEN), tx.Row([50]))


def test_r4_two_rows_can_be_completed_in_one_turn():
    state = position(hand=[50, 51], rows=[range(11, 18), SEVEN])
    state = after(state, tx.Play([50, 51], 1), tx.Shift(1, 0))
    assert state.players[0].rows[:2] == (done(11), done(1))
    assert state.discard == (*range(12, 18), 51, *SEVEN[1:], 50)
    assert state.phase == tx.Drawing(owed=2)


def test_r5_rows_can_be_discarded_at_any_decision_as_often_as_one_likes():
    state = position(hand=[5], rows=[[10, 11], [20], [30], [40]], discard=[70])
    state = after(state, tx.DiscardRow(0), tx.DiscardRow(1))
    assert (state.phase, state.current, state.turn) == (tx.Choosing(), 0, 0)
    state = after(state, tx.Play([5], 0), tx.DiscardRow(2))
    assert state.phase == tx.Shifting(row=0, owed=1)
    state = after(state, tx.SkipShift(), tx.DiscardRow(0))
    assert state.phase == tx.Drawing(owed=1)
    assert cards_of(state) == [[], [], [], [40]]
    assert state.discard == (70, 10, 11, 20, 30, 5)


def test_r5_the_blocker_is_discarded_with_its_row():
    state = after(position(rows=[tx.Row([3, 55], blocker=X5)]), tx.DiscardRow(0))
    assert state.players[0].rows[0] == tx.Row()
    assert (state.discard, state.removed) == ((3, 55, X5), ())


def test_r5_an_empty_slot_cannot_be_discarded():
    state = position(their_rows=[[1], [2]], current=1)
    assert refusal(state, tx.DiscardRow(1)) == Violation(Reason.NO_ROW_TO_DISCARD, (), 1, 1)


def test_w1_the_third_completed_row_wins_at_once():
    start = position(hand=[50, 60], rows=[done(8), SEVEN, done(9)], display=[70], current=1)
    state = after(start, tx.Play([50], 1))
    assert (state.is_over, state.winner) == (False, None)
    state = after(state, tx.SkipShift())
    assert (state.phase, state.is_over, state.winner, state.current) == (tx.Over(1), True, 1, 1)
    assert state.players[1].hand == (60,)
    assert (state.display, state.draw_pile, state.turn) == ((70,), start.draw_pile, 0)


def test_w1_two_completed_rows_each_do_not_win():
    state = position(hand=[50], rows=[done(8), SEVEN], their_rows=[done(9), done(10)])
    assert after(state, tx.Play([50], 1), tx.SkipShift()).phase == tx.Drawing(owed=1)


def test_w1_one_shift_can_go_from_two_to_four_completed_rows():
    state = position(hand=[50, 51], rows=[SEVEN, range(11, 18), done(8), done(9)])
    state = after(state, tx.Play([50, 51], 0), tx.Shift(1, 1))
    assert state.winner == 0
    assert all(row.completed for row in state.players[0].rows)


@pytest.mark.parametrize("action", [tx.Play([60], 3), tx.DiscardRow(3), tx.Draw(), tx.Pass()])
def test_w1_no_action_is_legal_after_the_win(action):
    state = position(hand=[60], rows=[done(1), done(2), done(3), [4]], phase=tx.Over(0))
    assert tx.legal_actions(state) == ()
    assert refusal(state, action) == Violation(Reason.GAME_OVER)
    assert tx.why_illegal(state, action, seat=1) == Violation(Reason.GAME_OVER)
