"""A draw is worth the mean of the best chance one card later."""

import random

import attrs
import pytest
from support.positions import done, position

import threex8 as tx
from threex8 import analysis, arena


def best_chance(state, seat):
    view = tx.view(state, seat)
    if state.current == seat:
        return analysis.advise(view)[0].chance
    return analysis.win_chances(view)[seat]


def with_top_card(state, card):
    """A state that the mover cannot tell from this one, in which a card is the next to be drawn."""
    rng = random.Random(card)
    view = tx.view(state, state.current)
    while card not in state.draw_pile:
        state = tx.sample_state(view, rng)
    return attrs.evolve(state, draw_pile=[card, *(c for c in state.draw_pile if c != card)])


def mean_one_card_later(state):
    odds = analysis.draw_odds(tx.view(state, state.current))
    later = {card: tx.apply(with_top_card(state, card), tx.Draw()) for card in odds}
    return sum(odds[card] * best_chance(later[card], state.current) for card in odds)


def stated_chance(state):
    ranked = analysis.advise(tx.view(state, state.current))
    return next(choice.chance for choice in ranked if choice.actions == (tx.Draw(),))


def drawing(players, owed, seed):
    """A game's states with so many draws owed. The display is full, so no other card will come."""
    game = arena.play_game(["heuristic"] * players, seed=seed)
    owing = [state for state in game.states if state.phase == tx.Drawing(owed)]
    return [state for state in owing if len(state.display) == 3 and state.draw_pile]


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("owed", [1, 2])
@pytest.mark.parametrize("games", [1, pytest.param(12, marks=pytest.mark.long)])
def test_a_draw_is_worth_the_mean_of_the_best_chance_one_card_later(players, owed, games):
    for seed in range(games):
        *earlier, second_last, last = drawing(players, owed, seed)
        for state in (random.Random(seed).choice(earlier), second_last, last):
            assert stated_chance(state) == pytest.approx(mean_one_card_later(state), abs=0.02)


def test_with_three_owed_a_draw_keeps_the_choice_of_a_pair_on_the_display():
    rows = {0: [done(0), [34], done(1), [10, 11, 16]], 1: [[3], done(2), done(4), [49]]}
    hands = {0: [40, 77, 91, 95, 103], 1: [5, 20, 22, 37, 51, 58, 70, 99]}
    table = {"rows": rows, "hands": hands, "display": [80, 68, 63], "phase": tx.Drawing(3)}
    best = analysis.advise(tx.view(tx.new_position(**table, seed=1), 0))[0]
    assert best.actions == (tx.Draw(),)


def test_looking_before_taking_is_no_mistake():
    """Two cards of one colour win. A drawn card can be paired with one of three on the display."""
    theirs = {"their_rows": [done(0), done(1), [2, 12, 22, 32, 42, 52]], "their_hand": [3, 4, 5]}
    rows = [done(6), done(7), [10, 20, 30, 40, 50, 60]]
    state = position(hand=[8], rows=rows, display=[75, 85, 95], phase=tx.Drawing(2), **theirs)
    view = tx.view(state, 0)
    best = analysis.advise(view)[0]
    assert best.actions == (tx.Draw(),)
    assert best.chance == pytest.approx(mean_one_card_later(state), abs=0.02)
    assert best.chance == pytest.approx(analysis.win_chances(view)[0], abs=0.001)
    assert analysis.review(tx.Game(state, [tx.Draw()])).lost[0] == 0


def test_a_hopeless_players_progress_is_not_given_as_their_chance():
    state = arena.play_game(["heuristic"] * 3, seed=4).states[-5]
    assert isinstance(state.phase, tx.Drawing)
    assert 0 < analysis.win_chances(tx.view(state, state.current))[state.current] < 0.0001
