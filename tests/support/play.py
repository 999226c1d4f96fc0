"""Whole games for tests."""

import random

import threex8 as tx
from threex8._game.generators import steered_action


def steered_game(seed, players=2, rules=tx.STANDARD, max_actions=2000):
    """A game played until somebody wins, or up to the limit."""
    game, rng = tx.Game(tx.new_game(players, seed=seed, rules=rules)), random.Random(seed)
    while not game.state.is_over and game.state.ply < max_actions:
        game = game.play(steered_action(game.state, rng))
    return game


def stalling_actions(state, count):
    """Actions that never end the game: each turn plays a card and discards its row."""
    for _ in range(count):
        match state.phase:
            case tx.Shifting(row):
                action = tx.DiscardRow(row)
            case _:
                action = tx.legal_actions(state)[0]
        yield action
        state = tx.apply(state, action)
