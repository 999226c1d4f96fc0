"""Events tell every move of a card, in order, and are enough to follow a game."""

import pytest
from hypothesis import given
from support.positions import X5, after, done, position

import threex8 as tx
from threex8 import strategies


def events_of(state, action):
    return list(tx.step(state, action)[1])


@given(strategies.games(max_actions=120))
def test_advance_turns_the_old_view_and_the_redacted_events_into_the_new_view(game):
    for seat in (None, game.start.seed % len(game.start.players)):
        state, seen = game.start, tx.view(game.start, seat)
        for action, applied in zip(game.actions, game.states[1:], strict=True):
            state, events = tx.step(state, action)
            seen = tx.advance(seen, [tx.redact(event, seat) for event in events])
            assert (state, seen) == (applied, tx.view(applied, seat))


def test_a_play_that_lifts_a_blocker():
    state = position(hand=[70, 71], rows=[[], tx.Row([55], X5)], current=1)
    assert events_of(state, tx.Play([70, 71], 1)) == [
        tx.CardsPlayed(player=1, cards=(70, 71), row=1),
        tx.BlockerLifted(player=1, card=X5, row=1),
        tx.PhaseChanged(player=1, phase=tx.Shifting(row=1, owed=2)),
    ]


def test_a_shift_that_wins():
    state = position(hand=[71], rows=[[70], range(6), done(8), done(9)])
    assert events_of(after(state, tx.Play([71], 0)), tx.Shift(2, 1)) == [
        tx.CardsShifted(player=0, cards=(70, 71), row=0, to=1),
        tx.RowCompleted(player=0, cards=(*range(6), 70, 71), row=1),
        tx.PhaseChanged(player=0, phase=tx.Over(winner=0)),
        tx.GameWon(player=0),
    ]


def test_growing_the_hand_across_a_reshuffle():
    state, events = tx.step(position(display=[1, 2], draw_pile=[7], discard=[3]), tx.GrowHand())
    assert events == (
        tx.DisplayDiscarded(player=0, cards=(1, 2)),
        tx.DisplayRefilled(card=7),
        tx.Reshuffled(count=3),
        *map(tx.DisplayRefilled, state.display[1:]),
        tx.PhaseChanged(player=0, phase=tx.Drawing(owed=1)),
    )


def test_a_block_whose_draws_lapse_and_a_pass():
    state = position(hand=[X5], their_rows=[[], [55]], display=[], draw_pile=[], players=3)
    assert events_of(state, tx.Block(X5, 1, 1)) == [
        tx.BlockerPlaced(player=0, card=X5, target=1, row=1),
        tx.DrawsLapsed(player=0, count=2),
        tx.TurnEnded(player=0, next_player=1),
    ]
    state = position(display=[], draw_pile=[], current=1)
    assert events_of(state, tx.Pass()) == [tx.Passed(1), tx.TurnEnded(1, next_player=0)]


def test_the_last_draw_of_a_turn():
    state = position(display=[1, 2, 3], top=[7], phase=tx.Drawing(1))
    ending = [tx.TurnEnded(0, 1), tx.PhaseChanged(1, tx.Choosing())]
    assert events_of(state, tx.Draw()) == [tx.CardDrawn(0, 7), *ending]
    assert events_of(state, tx.Take(2)) == [tx.CardTaken(0, 2), tx.DisplayRefilled(7), *ending]


def test_discarding_a_blocked_row():
    state = position(rows=[[], tx.Row([3, 55], X5)])
    assert events_of(state, tx.DiscardRow(1)) == [tx.RowDiscarded(0, (3, 55), row=1, blocker=X5)]


def test_step_refuses_what_apply_refuses():
    with pytest.raises(tx.IllegalActionError, match="It is not your turn"):
        tx.step(position(), tx.GrowHand(), seat=1)


def test_redact_takes_one_event_and_a_seat():
    with pytest.raises(tx.WrongTypeError, match="event must be one event, not tuple"):
        tx.redact((tx.Passed(0),), 0)
    with pytest.raises(tx.WrongTypeError):
        tx.redact(tx.CardDrawn(1, 5), True)
    with pytest.raises(tx.InvalidValueError):
        tx.redact(tx.CardDrawn(1, 5), -1)


SEEN = tx.view(position(hand=[5], rows=[[1]], display=[7, 8, 9], phase=tx.Drawing(2)), 0)


@pytest.mark.parametrize(
    ("events", "complaint"),
    [
        ([], "events is empty"),
        ([tx.CardDrawn(0, None)], "redacted for another seat"),
        ([tx.CardDrawn(1, None)], "another seat's turn"),
        ([tx.CardDrawn(0, 7)], "conservation"),
        ([tx.CardTaken(0, 6)], "not where the event takes it from"),
        ([tx.CardsPlayed(0, [5], 4)], "no such row"),
        ([tx.BlockerPlaced(0, 5, -1, 0)], "no such row"),
        ([tx.RowCompleted(0, [2], 0)], "other cards"),
        ([tx.RowDiscarded(0, [1], 0, X5)], "other cards"),
        ([tx.TurnEnded(0, 2)], "no such seat"),
        ([tx.PhaseChanged(0, tx.Drawing(2))], "in that phase already"),
    ],
)
def test_advance_refuses_events_that_do_not_fit(events, complaint):
    with pytest.raises(tx.InvalidValueError, match=complaint):
        tx.advance(SEEN, events)
