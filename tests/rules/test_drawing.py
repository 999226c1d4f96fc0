"""Drawing, running out of cards, and passing: D1 to D6."""

import attrs
import pytest
from support.play import stalling_actions
from support.positions import X0, X5, after, done, position, refusal

import threex8 as tx
from threex8 import Reason, Violation


def test_d1_cards_come_one_at_a_time_from_the_display_or_the_pile():
    state = position(hand=[15], display=[30, X0, 20], top=[7], phase=tx.Drawing(3))
    assert tx.legal_actions(state) == (tx.Draw(), tx.Take(30), tx.Take(X0), tx.Take(20))
    state = after(state, tx.Take(X0))
    assert (state.players[0].hand, state.phase) == ((15, X0), tx.Drawing(2))
    state = after(state, tx.Draw())
    assert (state.players[0].hand, state.phase) == ((7, 15, X0), tx.Drawing(1))


@pytest.mark.parametrize("card", [7, 15, 0, -1, 120])
def test_d1_only_a_card_of_the_display_can_be_taken(card):
    state = position(hand=[15], display=[30, 10, 20], top=[7], phase=tx.Drawing(1))
    assert refusal(state, tx.Take(card)) == Violation(Reason.NOT_ON_DISPLAY, (card,))


@pytest.mark.parametrize("action", [tx.Draw(), tx.Take(30)])
def test_d1_no_card_is_drawn_before_the_action(action):
    assert refusal(position(display=[30, 10, 20]), action) == Violation(Reason.NO_DRAW_OWED)


@pytest.mark.parametrize("action", [tx.Play([5], 0), tx.Block(X0, 1, 0), tx.GrowHand(), tx.Pass()])
def test_d1_owed_cards_must_be_drawn(action):
    state = position(hand=[5, X0], their_rows=[[1]], phase=tx.Drawing(1))
    assert refusal(state, action) == Violation(Reason.MUST_DRAW)


@pytest.mark.parametrize(
    "opening", [(tx.Play([5, 6], 0), tx.SkipShift()), (tx.Block(X0, 1, 0),)], ids=["play", "block"]
)
def test_d2_the_display_is_refilled_only_after_the_last_draw(opening):
    state = position(hand=[5, 6, X0], their_rows=[[1]], display=[30, 10, 20], top=[8, 7])
    state = after(state, *opening, tx.Take(10))
    assert state.display == (30, 20)
    assert refusal(state, tx.Take(8)).reason is Reason.NOT_ON_DISPLAY
    state = after(state, tx.Take(30))
    assert (state.display, state.current, state.turn) == ((20, 8, 7), 1, 1)


def test_d3_the_discard_pile_is_shuffled_when_a_card_is_needed_and_not_before():
    state = position(draw_pile=[7], discard=[1, 2, 3, 4], phase=tx.Drawing(3))
    state = after(state, tx.Draw())
    assert (state.draw_pile, state.discard, state.shuffles) == ((), (1, 2, 3, 4), 0)
    state = after(state, tx.Take(state.display[0]))
    assert state.shuffles == 0
    state = after(state, tx.Draw())
    assert (len(state.draw_pile), state.discard, state.shuffles) == (2, (), 1)
    assert {1, 2, 3, 4} < {*state.draw_pile, *state.display, *state.players[0].hand}


def test_d3_a_full_display_needs_no_card():
    state = after(position(draw_pile=[7], discard=[1, 2], phase=tx.Drawing(1)), tx.Draw())
    assert (state.current, state.draw_pile, state.discard, state.shuffles) == (1, (), (1, 2), 0)


def test_d3_growing_the_hand_can_bring_the_old_display_back():
    state = after(position(display=[1, 2, 3], draw_pile=[7]), tx.GrowHand())
    assert (state.display[0], state.shuffles) == (7, 1)
    assert sorted(state.display[1:] + state.draw_pile) == [1, 2, 3]


def test_d4_with_both_piles_empty_the_display_stays_short():
    state = position(display=[1, 2, 3], draw_pile=[], phase=tx.Drawing(1))
    assert refusal(state, tx.Draw()) == Violation(Reason.PILES_EMPTY)
    state = after(state, tx.Take(2))
    assert (state.display, state.current, state.shuffles) == ((1, 3), 1, 0)
    assert sorted(after(state, tx.GrowHand()).display) == [1, 3]


def test_d4_draws_lapse_when_the_last_card_is_gone():
    state = after(position(display=[1], draw_pile=[], phase=tx.Drawing(3)), tx.Take(1))
    assert (state.players[0].hand, state.current, state.phase) == ((1,), 1, tx.Choosing())


def test_d4_with_no_card_to_draw_the_turn_ends_and_the_hand_cannot_grow():
    state = position(hand=[5, X5], their_rows=[[55]], display=[], draw_pile=[])
    assert refusal(state, tx.GrowHand()) == Violation(Reason.NOTHING_TO_DRAW)
    assert after(state, tx.Play([5], 0), tx.SkipShift()).current == 1
    assert after(state, tx.Block(X5, 1, 0)).current == 1


def test_d4_a_row_completed_or_discarded_gives_cards_to_draw():
    state = position(hand=[9], rows=[range(7), [50]], display=[], draw_pile=[])
    assert after(state, tx.Play([9], 0), tx.SkipShift()).phase == tx.Drawing(1)
    assert after(state, tx.DiscardRow(1), tx.GrowHand()).display == (50,)


def test_d5_a_player_who_can_do_nothing_passes():
    state = position(hand=[X0], rows=[done(1)], their_rows=[[55]], display=[], draw_pile=[])
    assert tx.legal_actions(state) == (tx.Pass(),)
    assert after(state, tx.Pass()) == attrs.evolve(state, current=1, turn=1, ply=1)


@pytest.mark.parametrize(
    "option",
    [{"hand": [5]}, {"hand": [X5]}, {"rows": [[5]]}, {"display": [5]}, {"discard": [5]}],
    ids=["play", "block", "discard a row", "grow from the display", "grow from the piles"],
)
def test_d5_a_player_who_can_do_anything_else_cannot_pass(option):
    state = position(**{"their_rows": [[55]], "display": [], "draw_pile": [], **option})
    assert refusal(state, tx.Pass()) == Violation(Reason.CANNOT_PASS)


def test_d6_players_can_stall_for_as_long_as_they_like():
    start = tx.new_game(2, seed=1)
    state = tx.Game(start, stalling_actions(start, 6000)).state
    assert state.turn > 1900
    assert (state.is_over, state.winner) == (False, None)
