"""A view holds what is public, and answers what is legal."""

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threex8 as tx
from threex8 import strategies

STATE = tx.new_game(3, seed=7)


@given(strategies.states())
def test_a_view_has_the_public_fields_of_its_state(state):
    public = set(attrs.fields_dict(tx.State)) - {"players", "draw_pile", "seed"}
    for seat in (None, *range(len(state.players))):
        seen = tx.view(state, seat)
        for name in (*public, "winner", "is_over", "draw_pile_size"):
            assert getattr(seen, name) == getattr(state, name)
        assert [(each.hand_size, each.rows, each.known) for each in seen.players] == [
            (len(each.hand), each.rows, each.known) for each in state.players
        ]
        assert (seen.seat, seen.hand) == (seat, () if seat is None else state.players[seat].hand)


@given(strategies.states(), st.data())
def test_a_view_gives_the_same_answers_as_its_state(state, data):
    attempts = data.draw(st.lists(strategies.illegal_actions(state), min_size=5, max_size=5))
    for seat in range(len(state.players)):
        seen = tx.view(state, seat)
        assert tx.legal_actions(seen) == (tx.legal_actions(state) if seat == state.current else ())
        for action in (*attempts, *tx.legal_actions(state)):
            assert tx.why_illegal(seen, action) == tx.why_illegal(state, action, seat=seat)


def test_it_is_never_a_spectators_turn():
    seen = tx.view(STATE, None)
    assert tx.legal_actions(seen) == ()
    assert tx.why_illegal(seen, tx.GrowHand()).reason is tx.Reason.NOT_YOUR_TURN


def test_a_view_answers_only_for_its_own_seat():
    assert tx.why_illegal(tx.view(STATE, 0), tx.GrowHand(), seat=0) is None
    with pytest.raises(tx.InvalidValueError, match="this is not the view of seat 0"):
        tx.why_illegal(tx.view(STATE, 1), tx.GrowHand(), seat=0)


@pytest.mark.parametrize("seat", [-1, 3])
def test_a_seat_must_exist(seat):
    with pytest.raises(tx.InvalidValueError, match="seat must be from 0 to 2"):
        tx.view(STATE, seat)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda seen: tx.view(STATE, True), "^seat must be an integer"),
        (lambda seen: tx.view(STATE, "0"), "^seat must be an integer"),
        (lambda seen: tx.view(seen, 1), "^state must be State"),
        (lambda seen: tx.why_illegal(seen, tx.Draw(), seat="0"), "^seat must be an integer"),
        (lambda seen: attrs.evolve(seen, players=STATE.players), "^each of players must be"),
    ],
)
def test_a_wrong_type_is_refused_by_its_name(call, message):
    with pytest.raises(tx.WrongTypeError, match=message):
        call(tx.view(STATE, 0))


def test_a_hand_that_is_given_to_a_view_is_sorted():
    own = tx.view(STATE, 0).players[0]
    assert attrs.evolve(own, hand=[9, 2, 5, 4]).hand == (2, 4, 5, 9)
