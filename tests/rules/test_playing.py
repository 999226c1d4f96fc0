"""Playing, shifting and growing the hand: P1 to P4, G1."""

import pytest
from support.positions import X0, X1, after, cards_of, position, refusal

import threex8 as tx
from threex8 import Reason, Violation


def test_p1_cards_of_one_colour_go_from_the_hand_to_the_end_of_a_row():
    state = after(position(hand=[7, 40, 45, 49], rows=[[], [3, 12]]), tx.Play([49, 40], 1))
    assert cards_of(state) == [[], [3, 12, 40, 49], [], []]
    assert state.players[0].hand == (7, 45)
    assert state.phase == tx.Shifting(row=1, owed=2)


def test_p1_any_choice_from_a_colour_may_be_played():
    state = position(hand=range(40, 50), rows=[[], [100], [101], [102]])
    plays = [action for action in tx.legal_actions(state) if isinstance(action, tx.Play)]
    assert len(set(plays)) == len(plays) == 2**10 - 1
    assert {play.row for play in plays} == {0}


@pytest.mark.parametrize(
    ("cards", "reason", "at_fault"),
    [
        ([], Reason.NO_CARDS, ()),
        ([39, 40], Reason.MIXED_COLOURS, (39, 40)),
        ([38, 39, 40], Reason.MIXED_COLOURS, (38, 39, 40)),
        ([40, 41, 42], Reason.NOT_IN_HAND, (41, 42)),
        ([-1], Reason.NOT_IN_HAND, (-1,)),
        ([120], Reason.NOT_IN_HAND, (120,)),
        ([X1], Reason.NOT_IN_HAND, (X1,)),
        ([X0], Reason.NOT_A_NUMBER, (X0,)),
        ([39, 40, X0], Reason.NOT_A_NUMBER, (X0,)),
    ],
)
def test_p1_a_play_is_number_cards_of_one_colour_from_the_hand(cards, reason, at_fault):
    state = position(hand=[38, 39, 40, X0], their_hand=[41])
    assert refusal(state, tx.Play(cards, 0)) == Violation(reason, at_fault)


def test_p2_42_and_44_are_laid_together_and_the_whole_row_joins_another():
    state = position(hand=[42, 44], rows=[[0, 12], [25, 31]])
    state = after(state, tx.Play([42, 44], 1), tx.Shift(4, 0))
    assert cards_of(state) == [[0, 12, 25, 31, 42, 44], [], [], []]
    assert state.players[0].rows[1] == tx.Row()


def test_p2_the_last_cards_may_go_to_an_empty_slot_older_ones_too():
    state = after(position(hand=[90], rows=[[1, 2, 80]]), tx.Play([90], 0), tx.Shift(2, 3))
    assert cards_of(state) == [[1, 2], [], [], [80, 90]]


def test_p2_the_shift_is_a_decision_even_when_none_is_possible():
    state = after(position(hand=[5], rows=[[1], [50], [60], [70]]), tx.Play([5], 0))
    assert tx.legal_actions(state) == (tx.SkipShift(), *map(tx.DiscardRow, range(4)))


@pytest.mark.parametrize("count", [0, -1, 3])
def test_p2_a_shift_moves_from_one_card_to_the_whole_row(count):
    state = after(position(hand=[5], rows=[[], [1], [70, 80, 90]], current=1), tx.Play([5], 1))
    assert refusal(state, tx.Shift(count, 0)) == Violation(Reason.BAD_SHIFT_COUNT, (), 1, 1)


def test_p2_a_shift_goes_to_another_row():
    state = after(position(hand=[5], current=1), tx.Play([5], 2))
    assert refusal(state, tx.Shift(1, 2)) == Violation(Reason.SAME_ROW, (), 1, 2)


@pytest.mark.parametrize("action", [tx.Shift(1, 1), tx.SkipShift()])
def test_p2_there_is_one_shift_and_only_after_a_play(action):
    state = position(hand=[5], rows=[[1]])
    assert refusal(state, action) == Violation(Reason.NOTHING_PLAYED)
    assert refusal(after(state, tx.Play([5], 0), tx.Shift(1, 2)), action).reason is Reason.MUST_DRAW


@pytest.mark.parametrize(
    "action", [tx.Play([6], 0), tx.Block(X0, 1, 0), tx.GrowHand(), tx.Draw(), tx.Pass()]
)
def test_p2_nothing_else_comes_between_the_play_and_the_shift(action):
    state = after(position(hand=[5, 6, X0], their_rows=[[1]]), tx.Play([5], 0))
    assert refusal(state, action) == Violation(Reason.MUST_SHIFT_OR_SKIP)


@pytest.mark.parametrize("shift", [tx.SkipShift(), tx.Shift(1, 1), tx.Shift(4, 1)])
def test_p3_the_player_draws_as_many_cards_as_they_played(shift):
    state = after(position(hand=[5, 6, 7, 20], rows=[[1]]), tx.Play([5, 6, 7], 0), shift)
    for owed in (3, 2, 1):
        assert (state.phase, state.current) == (tx.Drawing(owed), 0)
        state = after(state, tx.Draw())
    assert (state.phase, state.current, len(state.players[0].hand)) == (tx.Choosing(), 1, 4)


def test_p4_discarding_the_row_just_played_to_goes_on_to_the_draws():
    state = position(hand=[10, 11], rows=[[50], range(7)])
    state = after(state, tx.Play([10, 11], 1), tx.DiscardRow(1))
    assert state.phase == tx.Drawing(owed=2)
    assert cards_of(state) == [[50], [], [], []]
    assert refusal(state, tx.Shift(1, 0)).reason is Reason.MUST_DRAW


def test_g1_the_display_is_renewed_and_then_one_card_is_drawn():
    state = position(hand=[1], display=[30, 10, 20], top=[4, 3, 2, 5], discard=[9])
    state = after(state, tx.GrowHand())
    assert (state.discard, state.display) == ((9, 30, 10, 20), (4, 3, 2))
    assert state.phase == tx.Drawing(owed=1)
    assert refusal(state, tx.Take(30)) == Violation(Reason.NOT_ON_DISPLAY, (30,))
    state = after(state, tx.Take(3))
    assert (state.players[0].hand, state.display, state.current) == ((1, 3), (4, 2, 5), 1)


def test_g1_there_is_no_hand_limit():
    state = after(position(hand=range(0, 100, 2)), tx.GrowHand(), tx.Draw())
    assert len(state.players[0].hand) == 51
