"""Games in OpenSpiel, for tests."""

import random

import threex8 as tx
from threex8._game.generators import steered_action
from threex8.adapters.openspiel import as_bot


def steered(view, rng):
    """A bot that builds rows."""
    return steered_action(tx.sample_state(view, rng), rng)


def nodes(game, seed, bot=steered):
    """Each node of one game, the last included. With no bot, every choice is uniform."""
    state, rng = game.new_initial_state(), random.Random(seed)
    seated = bot and as_bot(bot, seed=seed)
    yield state
    while not state.is_terminal():
        by_bot = seated and not state.is_chance_node()
        state = state.child(seated.step(state) if by_bot else rng.choice(state.legal_actions()))
        yield state
