"""HeuristicBot is the baseline of all measurements, so it chooses exactly as it did in 1.0.0.

The digests were made by that release. Never change them.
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
    "standard": {3: "935393f85a461857", 60: "d45a987f8d54bc55"},
    "short rows": {3: "9b18d0f15f4cb220", 60: "396ca7200a7853b1"},
    "no spare slot": {3: "1a4d04111383cb5c", 60: "2bbe2e0ae3273144"},
    "large hands": {3: "d803e18be67b81ad", 60: "07a7cc29bfd71bd2"},
    "no display": {3: "4bc8ed8a3df19ccd", 60: "5741d5acd97a888e"},
    "few cards": {3: "b3d94cc8379b59ee", 60: "b71f98cc628775cb"},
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
def test_the_heuristic_bot_chooses_as_in_the_first_release(name, games):
    assert digest(RULES[name], games) == DIGESTS[name][games]
