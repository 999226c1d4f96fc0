"""What is public: V1, V2."""

import attrs
import pytest
from support.positions import X0, X5, after, done, position

import threex8 as tx


def test_v1_a_hand_is_shown_to_its_owner_alone():
    state = position(hand=[1, 2], their_hand=[3], players=3)
    hands = {seat: [each.hand for each in tx.view(state, seat).players] for seat in (0, 1, None)}
    assert hands == {0: [(1, 2), None, None], 1: [None, (3,), None], None: [None] * 3}


def test_v1_nobody_sees_the_order_of_the_pile_or_the_seed():
    state = tx.new_game(2, seed=7)
    other = attrs.evolve(state, draw_pile=state.draw_pile[::-1], seed=8)
    assert all(tx.view(state, seat) == tx.view(other, seat) for seat in (0, 1, None))


def test_v1_a_card_from_the_pile_is_seen_by_the_drawer_alone():
    state, events = tx.step(position(top=[57], phase=tx.Drawing(2)), tx.Draw())
    assert [tx.redact(events[0], seat).card for seat in (0, 1, None)] == [57, None, None]
    assert state.players[0].known == ()


def test_v2_what_everyone_has_seen_stays_public():
    rows = [done(4), tx.Row([55], X5)]
    state = position(hand=[1, 2], known=[2], rows=rows, discard=[9, 8], removed=[X0])
    seen = tx.view(state, None)
    assert seen.players[0] == tx.PlayerView(None, 2, [*rows, tx.Row(), tx.Row()], known=[2])
    assert (seen.discard, seen.removed, seen.draw_pile_size) == ((9, 8), (X0,), 109)


def test_v2_a_card_from_the_display_is_known_until_it_leaves_the_hand():
    state = position(hand=[1, 7], known=[7], display=[X5, 6, 5], rows=[[55]], their_rows=[[56]])
    state = after(attrs.evolve(state, phase=tx.Drawing(3)), tx.Take(X5), tx.Draw(), tx.Take(5))
    assert state.players[0].known == (5, 7, X5)
    state = after(state, tx.GrowHand(), tx.Draw())
    assert after(state, tx.Play([1, 7], 1)).players[0].known == (5, X5)
    assert after(state, tx.Block(X5, 1, 0)).players[0].known == (5, 7)


def test_v1_a_view_answers_only_for_its_own_seat():
    state = tx.new_game(2, seed=7)
    mover, other, spectator = (tx.view(state, seat) for seat in (0, 1, None))
    assert (tx.legal_actions(mover), tx.legal_actions(other)) == (tx.legal_actions(state), ())
    assert tx.why_illegal(mover, tx.Play([34], 0), seat=0) is None
    assert tx.why_illegal(spectator, tx.GrowHand()).reason is tx.Reason.NOT_YOUR_TURN
    with pytest.raises(tx.InvalidValueError, match="not the view of seat 0"):
        tx.why_illegal(other, tx.GrowHand(), seat=0)


def test_v2_a_view_shows_the_completed_rows_and_the_winner():
    state = tx.new_position(
        rows={0: [tx.Row([card], completed=True) for card in (1, 2, 3)]}, phase=tx.Over(0), seed=1
    )
    seen = attrs.evolve(tx.view(state, None))
    assert (seen.is_over, seen.winner, seen.players[0].completed_rows) == (True, 0, 3)
    assert tx.view(tx.new_game(2, seed=7), None).winner is None
