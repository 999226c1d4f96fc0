"""Events tell every move of a card, in order, and are enough to follow a game."""

import pytest
from attrs import evolve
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


def test_advance_takes_several_steps_and_events_that_are_not_redacted():
    game = tx.Game(tx.new_game(2, seed=7), [tx.Play([34], 0), tx.SkipShift(), tx.Draw()])
    assert tx.advance(tx.view(game.start, 1), game.turns[0].events) == tx.view(game.state, 1)


TABLE = position(hand=[5, 50, 99], rows=[[1]], their_hand=[6, 60], display=[7, 8, 9])
CHOOSING, OPPONENT = tx.view(TABLE, 0), tx.view(TABLE, 1)
DRAWING, WATCHING = (evolve(view, phase=tx.Drawing(2)) for view in (CHOOSING, OPPONENT))
PLAYED, ONE_OWED = tx.PhaseChanged(0, tx.Shifting(0, 1)), tx.PhaseChanged(0, tx.Drawing(1))


@pytest.mark.parametrize(
    ("view", "events", "complaint"),
    [
        (DRAWING, [tx.CardDrawn(0, None), ONE_OWED], "redacted for another seat"),
        (DRAWING, [tx.CardDrawn(1, None)], "another seat's turn"),
        (DRAWING, [tx.CardDrawn(0, 7), ONE_OWED], "7 cannot come from the draw pile: it is on the"),
        (WATCHING, [tx.CardDrawn(0, 6), ONE_OWED], "6 cannot be drawn: it is in your hand"),
        (DRAWING, [tx.CardDrawn(0, 20)], r"expected PhaseChanged\(.*found no more events"),
        (DRAWING, [tx.CardDrawn(0, 20), tx.TurnEnded(0, 1)], "expected PhaseChanged"),
        (DRAWING, [tx.Reshuffled(5), tx.CardDrawn(0, 20)], "expected CardDrawn, found Reshuffled"),
        (DRAWING, [tx.CardTaken(0, 6)], "6 is not on the display"),
        (DRAWING, [tx.CardsPlayed(0, [5], 0), PLAYED], "must draw"),
        (CHOOSING, [tx.CardsPlayed(0, [50, 99], 0)], "50 and 99 differ in colour"),
        (OPPONENT, [tx.CardsPlayed(0, [50, 99], 0)], "50 and 99 differ in colour"),
        (OPPONENT, [tx.CardsPlayed(0, [60], 0), PLAYED], "cannot hold 60: it is in your hand"),
        (OPPONENT, [tx.CardsPlayed(0, [51, 50], 0)], r"expected CardsPlayed.*\(50, 51\)"),
        (CHOOSING, [tx.CardsPlayed(0, [5], 4)], "no row E"),
        (CHOOSING, [tx.CardsPlayed(0, [5], 0), PLAYED, PLAYED], "expected PhaseChanged"),
        (CHOOSING, [tx.BlockerPlaced(0, 5, 1, 0)], "5 is a number card"),
        (CHOOSING, [tx.RowCompleted(0, [1], 0)], "only after a play"),
        (CHOOSING, [tx.RowDiscarded(0, [1], 0, X5)], "expected RowDiscarded"),
        (CHOOSING, [tx.DisplayDiscarded(0, [7])], r"expected DisplayDiscarded.*\(7, 8, 9\)"),
        (CHOOSING, [tx.Passed(0), tx.TurnEnded(0, 1)], "may pass only when"),
        (CHOOSING, [tx.TurnEnded(0, 1)], "do not follow"),
        (CHOOSING, [tx.GameWon(0)], "do not follow"),
    ],
)
def test_advance_refuses_events_that_no_legal_action_gives(view, events, complaint):
    with pytest.raises(tx.InvalidValueError, match=complaint):
        tx.advance(view, events)


def test_a_client_that_missed_nothing_keeps_its_view():
    assert tx.advance(DRAWING, []) == DRAWING
