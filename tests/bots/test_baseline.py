"""HeuristicBot is the baseline of all measurements, so its choices are frozen.

A change of the digests outdates every figure that was measured against it.
"""

import hashlib
import random

import pytest

import threex8 as tx
from threex8.bots import HeuristicBot

RULES = {
    "standard": tx.STANDARD,
    "short rows": tx.Rules(row_length=5, rows_to_win=2),
    "no spare slot": tx.Rules(row_slots=3),
    "large hands": tx.Rules(hand_size=19, blockers=tx.STANDARD.blockers * 3),
    "no display": tx.Rules(row_slots=2, rows_to_win=1, hand_size=0, display_size=0, block_draws=0),
    "few cards": tx.Rules(colours=4, cards_per_colour=4, row_length=4, hand_size=2, blockers=()),
}
DIGESTS = {
    "standard": {3: "b60689e68bd032e5", 60: "67fee3ed752d7ac2"},
    "short rows": {3: "94ca0682f545ca67", 60: "2ba073b9a3af4994"},
    "no spare slot": {3: "34a4f84f218519ec", 60: "bf64318009b1792a"},
    "large hands": {3: "edf7bc26aa40353a", 60: "a884181de0842fbe"},
    "no display": {3: "721bbc54c15485bc", 60: "6fcefc9100c9a4ae"},
    "few cards": {3: "4d198260e955a375", 60: "a1bc16a84a9a8ba5"},
}


def digest(rules, games):
    """Of its choice at each decision. Every sixth move is random, which leads to odd positions."""
    choices = hashlib.sha256()
    for seed in range(games):
        state, rng = tx.new_game(2 + seed % 3, seed=seed, rules=rules), random.Random(seed)
        while not state.is_over and state.ply < 400:
            action = HeuristicBot()(tx.view(state, state.current), rng)
            choices.update(repr(action).encode())
            if rng.random() < 1 / 6:
                legal = sorted(tx.legal_actions(state), key=repr)
                action = legal[int(rng.random() * len(legal))]
            state = tx.apply(state, action)
    return choices.hexdigest()[:16]


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("games", [3, pytest.param(60, marks=pytest.mark.long)])
def test_the_heuristic_bot_keeps_its_choices(name, games):
    assert digest(RULES[name], games) == DIGESTS[name][games]
