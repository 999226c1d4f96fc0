"""`layout` says where every card lies, and `moves` leads from each layout to the next."""

import functools
from typing import get_args

import pytest
from hypothesis import given
from support.play import steered_game
from support.positions import X1, X5, position

import threex8 as tx
from threex8 import strategies


def row(player, slot):
    return tx.Place("row", player=player, row=slot)


def check_every_layout(game):
    steps = [tx.step(*each) for each in zip(game.states, game.actions, strict=False)]
    for seat in (None, *range(len(game.start.players))):
        layout = tx.layout(tx.view(game.start, seat))
        for after, events in steps:
            moves = [move for event in events for move in tx.moves(tx.redact(event, seat))]
            assert all(move.cards for move in moves)
            layout = functools.reduce(tx.moved, moves, layout)
            assert layout == tx.layout(tx.view(after, seat))
        assert sum(map(len, layout.values())) == len(game.start.rules.cards)


@given(strategies.games(max_actions=100))
def test_the_moves_turn_each_layout_into_the_next(game):
    check_every_layout(game)


def test_the_moves_lead_through_a_reshuffle_too():
    game = steered_game(0, 4)
    assert game.state.shuffles
    check_every_layout(game)


def test_a_worked_layout():
    state = position(hand=[42], rows=[tx.Row([3, 12], X1)], their_hand=[7, 8], display=[9, 1, 5])
    state = tx.apply(tx.apply(state, tx.Play([42], 1)), tx.SkipShift())
    state = tx.apply(state, tx.Take(1))
    layout = tx.layout(tx.view(state, 1))
    assert {place: cards for place, cards in layout.items() if cards} == {
        tx.Place("draw_pile"): (None,) * state.draw_pile_size,
        tx.Place("display"): (9, 5, state.display[-1]),
        HAND: (1,),
        THEIR_HAND: (7, 8),
        row(0, 0): (3, 12, X1),
        row(0, 1): (42,),
    }
    assert tx.layout(tx.view(state, 0))[THEIR_HAND] == (None, None)
    assert len(layout) == 4 + 2 * 5


def test_a_move_leaves_the_old_layout_as_it_was():
    before = dict(LAYOUT)
    after = tx.moved(before, tx.Move([4], HAND, row(0, 0)))
    assert (before, after[HAND], after[row(0, 0)]) == (LAYOUT, (3, 5, 6), (4,))
    for layout in (LAYOUT, after):
        with pytest.raises(TypeError):
            layout[HAND] = ()


@pytest.mark.parametrize(
    ("event", "cards", "source", "target"),
    [
        (tx.RowCompleted(1, [3, 4, 5], 2), (4, 5), row(1, 2), tx.Place("discard")),
        (tx.RowDiscarded(1, [3], 2, X1), (3, X1), row(1, 2), tx.Place("discard")),
        (tx.BlockerPlaced(0, X5, 1, 2), (X5,), tx.Place("hand", player=0), row(1, 2)),
        (tx.BlockerLifted(1, X5, 2), (X5,), row(1, 2), tx.Place("removed")),
        (tx.CardDrawn(0, None), (None,), tx.Place("draw_pile"), tx.Place("hand", player=0)),
        (tx.Reshuffled(2), (None, None), tx.Place("discard"), tx.Place("draw_pile")),
    ],
)
def test_worked_moves(event, cards, source, target):
    assert tx.moves(event) == (tx.Move(cards, source, target),)


@pytest.mark.parametrize("event", [tx.DisplayDiscarded(0, ()), tx.Passed(0), tx.GameWon(1)])
def test_an_event_that_moves_no_card(event):
    assert tx.moves(event) == ()


LAYOUT = tx.layout(tx.view(tx.new_game(2, deck=range(120)), 0))
HAND, THEIR_HAND = tx.Place("hand", player=0), tx.Place("hand", player=1)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: tx.Place("rows", 0, 0), tx.InvalidValueError),
        (lambda: tx.Place("row", 0), tx.InvalidValueError),
        (lambda: tx.Place("hand"), tx.InvalidValueError),
        (lambda: tx.Place("display", row=0), tx.InvalidValueError),
        (lambda: tx.Place("hand", "0"), tx.WrongTypeError),
        (lambda: tx.moves(get_args(tx.Event)), tx.WrongTypeError),
        (lambda: tx.moves(tx.Reshuffled(10**15)), tx.InvalidValueError),
        (lambda: tx.layout(tx.new_game(2)), tx.WrongTypeError),
        (lambda: tx.moved(LAYOUT, tx.moves(tx.CardTaken(0, 1))), tx.WrongTypeError),
        (lambda: tx.moved(LAYOUT, tx.Move([57], HAND, row(0, 0))), tx.InvalidValueError),
        (lambda: tx.moved(LAYOUT, tx.Move([None] * 4, HAND, row(0, 0))), tx.InvalidValueError),
        (lambda: tx.moved(LAYOUT, tx.Move([3, 3], HAND, row(0, 0))), tx.InvalidValueError),
        (lambda: tx.moved(LAYOUT, tx.Move([3], THEIR_HAND, row(1, 0))), tx.InvalidValueError),
        (lambda: tx.moved(LAYOUT, tx.Move([3], HAND, row(2, 0))), tx.InvalidValueError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()
