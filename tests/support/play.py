"""Whole games for tests."""

import random

import threex8 as tx
from threex8._steering import steered_action


def steered_game(seed, players=2, rules=tx.STANDARD, max_actions=2000):
    """A game played until somebody wins, or up to the limit."""
    game, rng = tx.Game(tx.new_game(players, seed=seed, rules=rules)), random.Random(seed)
    while not game.state.is_over and game.state.ply < max_actions:
        game = game.play(steered_action(game.state, rng))
    return game
