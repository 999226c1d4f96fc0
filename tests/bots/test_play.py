"""The habits of the two good bots, on worked positions."""

import random

import attrs
import pytest
from support.positions import X5, done, position

import threex8 as tx
from threex8 import arena
from threex8._game.generators import random_rules
from threex8.bots import HeuristicBot, SearchBot

good_bots = pytest.mark.parametrize(
    "bot", [HeuristicBot(), SearchBot()], ids=["heuristic", "search"]
)
SINGLES = [3, 14, 25, 36, 47, 78, 89, 100]


def choice(bot, state):
    return bot(tx.view(state, state.current), random.Random(0))


def after_turn(bot, state):
    turn = state.turn
    while state.turn == turn and not state.is_over:
        state = tx.apply(state, choice(bot, state))
    return state


def holding(state, seat, hand, known=()):
    """The state with these cards of the draw pile in a seat's hand."""
    players = list(state.players)
    players[seat] = tx.Player(hand, players[seat].rows, known)
    pile = [card for card in state.draw_pile if card not in hand]
    return attrs.evolve(state, players=players, draw_pile=pile)


@good_bots
def test_a_small_hand_is_grown_first(bot):
    assert choice(bot, position(hand=[15, 38, 61, 97])) == tx.GrowHand()


@good_bots
def test_a_card_of_a_collected_colour_is_taken(bot):
    state = position(hand=[21, 24, 27, 70], display=[55, 22, 98], phase=tx.Drawing(1))
    assert choice(bot, state) == tx.Take(22)


@good_bots
def test_gaps_are_kept_small(bot):
    rows = [done(0), done(1), [2, 5], [3, 4, 6]]
    state = position(hand=[11, 13, 15, 107, 108, 109, 40, 50, 60, 70], rows=rows)
    hand = after_turn(bot, state).players[0].hand
    assert set(state.players[0].hand) - set(hand) == {11, 13, 15}


@good_bots
def test_a_play_is_planned_with_its_shift(bot):
    state = position(hand=[*SINGLES[:5], 61, 64], rows=[done(0), [4, 12, 31, 48], [52, 57], [1, 2]])
    assert tx.Row([4], completed=True) in after_turn(bot, state).players[0].rows


@good_bots
def test_the_leading_row_is_blocked(bot):
    theirs = [done(0), done(1), [51], [2, 12, 22, 32, 42, 52, 62]]
    state = position(hand=[*SINGLES, X5], their_rows=theirs, their_hand=[5, 15, 26, 37, 63, 72, 74])
    state = attrs.evolve(
        state,
        players=[
            state.players[0],
            attrs.evolve(state.players[1], known=[5, 15, 26, 37, 63, 72, 74]),
        ],
    )
    assert choice(bot, state) == tx.Block(X5, 1, 3)


@good_bots
def test_a_dead_row_is_given_up_for_a_good_play(bot):
    rows = [[20, 31, 42, 53], [109], [22, 33, 44, 55], [24, 35, 46, 57]]
    state = position(hand=[1, 2, 4, 6, 10, 12, 15, 17], rows=rows)
    assert choice(bot, state) == tx.DiscardRow(1)


def can_win(state):
    plays = [action for action in tx.legal_actions(state) if isinstance(action, tx.Play)]
    played = [tx.apply(state, play) for play in plays]
    return any(tx.apply(s, action).is_over for s in played for action in tx.legal_actions(s))


@good_bots
def test_no_win_within_the_turn_is_missed(bot):
    states = [
        state
        for seed in range(12)
        for state in arena.play_game(["random"] * 2, seed=seed).states
        if state.phase == tx.Choosing()
        and sum(row.completed for row in state.players[state.current].rows) >= 1
        and can_win(state)
    ]
    assert len(states) >= 12
    assert all(after_turn(bot, state).winner == state.current for state in states)


def test_the_search_takes_away_the_card_that_a_rival_needs():
    theirs = [done(0), done(1), [2, 12, 22, 32, 42, 52, 108]]
    mine = [done(3), done(4), [10, 20, 30, 40, 50]]
    state = position(
        hand=[61, 63, 75], rows=mine, their_rows=theirs, display=[109, 5, 6], phase=tx.Drawing(1)
    )
    state = holding(state, 1, [7, 8, 9])
    assert choice(HeuristicBot(), state) != tx.Take(109)
    assert choice(SearchBot(), state) == tx.Take(109)


def test_a_stall_is_broken():
    rules = random_rules(random.Random(13))
    assert arena.play_game(["heuristic"] * 3, seed=13, rules=rules).state.is_over
