"""Random playouts in other rules libraries. Each function plays for a number of steps."""

import chess
import numpy as np
import pyspiel
from rlcard.games.uno.game import UnoGame

LONGEST_CHESS_GAME = 200  # later, random games have few pieces left, and few moves


def python_chess(steps, rng):
    """List `legal_moves` and `push` one, with no check for the end of the game."""
    board = chess.Board()
    for _ in range(steps):
        moves = list(board.legal_moves)
        if moves and len(board.move_stack) < LONGEST_CHESS_GAME:
            board.push(rng.choice(moves))
        else:
            board = chess.Board()


def rlcard_uno(steps, rng):
    """The bare game, which changes in place, without the environment's encoding."""
    game = UnoGame()
    game.np_random = np.random.RandomState(rng.getrandbits(32))
    game.init_game()
    for _ in range(steps):
        game.step(rng.choice(game.get_legal_actions()))
        if game.is_over():
            game.init_game()


def openspiel_crazy_eights(steps, rng):
    """`child()` keeps the old state, as `apply` does. Chance nodes count as steps."""
    game = pyspiel.load_game("crazy_eights")
    state = game.new_initial_state()
    for _ in range(steps):
        state = state.child(rng.choice(state.legal_actions()))
        if state.is_terminal():
            state = game.new_initial_state()
