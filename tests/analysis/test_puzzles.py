"""The analysis is right where a player can work the answer out."""

import random

import pytest
from support import puzzles

import threex8 as tx
from threex8 import analysis
from threex8.bots import SearchBot


@pytest.mark.parametrize("seed", range(12))
def test_a_win_with_known_cards_is_certain_for_every_viewer(seed):
    state = puzzles.open_win(seed)
    seats = range(len(state.players))
    for viewer in (None, *seats):
        chances = analysis.win_chances(tx.view(state, viewer))
        assert chances == tuple(seat == state.current for seat in seats)


def test_the_block_that_stops_a_win_is_advised_and_played():
    for puzzle in puzzles.first(5, puzzles.block):
        assert puzzle.is_solved()
        assert (SearchBot()(puzzles.own_view(puzzle.state), random.Random(0)),) in puzzle.right


def test_the_rivals_last_card_is_taken():
    for state in puzzles.first(30, puzzles.last_card):
        assert analysis.advise(puzzles.own_view(state))[0].actions == (tx.Take(109),)
    assert analysis.review(tx.Game(state, [tx.Take(109)])).lost[0] == 0


@pytest.mark.parametrize("kind", [puzzles.race, puzzles.discard], ids=lambda kind: kind.__name__)
def test_the_advice_agrees_with_playouts(kind):
    assert all(puzzle.is_solved() for puzzle in puzzles.first(3, kind, playouts=12))
