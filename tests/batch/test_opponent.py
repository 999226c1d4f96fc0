"""The compiled opponent plays legally and well, from its own view alone."""

import collections
import random

import gymnasium
import numpy as np
import pytest
from support import detours
from support.play import steered_game

import threex8 as tx
from threex8 import arena
from threex8._encoding.settings import Settings
from threex8._game.generators import random_rules
from threex8.adapters import pettingzoo
from threex8.adapters._episode import CompiledBot
from threex8.adapters.gymnasium import VectorEnvironment
from threex8.batch import Batch
from threex8.bots import HeuristicBot

ITS_LARGE_FORM = pytest.mark.slow  # over 127 cards or 4 slots, it is compiled a second time


def is_large(rules):
    return len(rules.cards) > 127 or rules.row_slots > 4


def actions(states):
    games = Batch(len(states), len(states[0].players), rules=states[0].rules)
    for index, state in enumerate(states):
        games.set_state(index, state)
    return [
        games.encoding.decode(tx.view(state, state.current), numbers[numbers >= 0].tolist())
        for state, numbers in zip(states, games._compiled_actions(None), strict=True)
    ]


@pytest.mark.parametrize("large", [False, pytest.param(True, marks=ITS_LARGE_FORM)])
def test_under_any_rules_it_chooses_a_legal_action_whatever_the_hidden_cards_are(large):
    kinds = set()
    for seed in range(80):
        rng = random.Random(seed)
        rules = random_rules(rng) if seed > 2 else tx.Rules(colours=19 if large else 11)
        if is_large(rules) == large:
            states = steered_game(seed, 2 + seed % 3, rules, max_actions=60).states[:-1]
            others = [tx.sample_state(tx.view(state, state.current), rng) for state in states]
            chosen = actions(states)
            assert chosen == actions(others)
            kinds.update(map(type, chosen))
    assert kinds >= {tx.Play, tx.Shift, tx.SkipShift, tx.Block, tx.Take, tx.Draw, tx.DiscardRow}
    assert type(None) not in kinds


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, tx.STANDARD),
        (3, tx.Rules(row_length=5, rows_to_win=2, row_slots=2)),
        pytest.param(2, tx.Rules(colours=16, row_slots=6), marks=ITS_LARGE_FORM),
    ],
)
def test_it_mostly_chooses_as_heuristic_bot_does(players, rules):
    """Its formula is shorter, and it breaks ties in another way."""

    def without_slot(action):  # one empty slot is as good as another
        return type(action), getattr(action, "cards", getattr(action, "card", None))

    games = [arena.play_game(["heuristic"] * players, seed=seed, rules=rules) for seed in range(3)]
    ours = actions([state for game in games for state in game.states[:-1]])
    theirs = [action for game in games for action in game.actions]
    same = [without_slot(a) == without_slot(b) for a, b in zip(ours, theirs, strict=True)]
    assert np.mean(same) > 0.85


def test_it_makes_no_detour_in_1000_plays():
    states = [tx.new_game(2, seed=seed) for seed in range(100)]
    starts, taken = {}, collections.defaultdict(list)
    while states := [state for state in states if not state.is_over]:
        for index, (state, action) in enumerate(zip(states, actions(states), strict=True)):
            turn = state.seed, state.turn
            starts.setdefault(turn, state)
            taken[turn].append(action)
            states[index] = tx.apply(state, action)
    plans = {turn: detours.first_plan(taken[turn]) for turn in starts}
    assert sum(tx.Play in map(type, plan) for plan in plans.values()) > 1000
    assert [plan for turn, plan in plans.items() if detours.is_detour(starts[turn], plan)] == []


@pytest.mark.slow
def test_it_wins_at_least_two_games_of_five_against_heuristic_bot():
    bot = CompiledBot(Settings(2, tx.STANDARD, 400, 0))
    bot.stateless = True
    result = arena.run([bot, HeuristicBot()], games=120, workers=1)
    assert (result.failed, result.unfinished) == (0, 0)
    assert result.standings[0].win_rate.value >= 0.4


def test_against_it_a_random_learners_games_end():
    games = gymnasium.make_vec("threex8-v1", 16, opponent="compiled", max_turns=100)
    (_, info), rng, lost = games.reset(seed=0), np.random.default_rng(0), 0
    for _ in range(150):
        numbers = (info["action_mask"] * (1 + rng.random(info["action_mask"].shape))).argmax(axis=1)
        _, rewards, terminated, truncated, info = games.step(numbers)
        assert (rewards[terminated].tolist(), truncated.any()) == ([-1] * terminated.sum(), False)
        lost += terminated.sum()
    assert lost >= 16


def test_every_environment_takes_it_and_it_plays_the_same():
    single = gymnasium.make("threex8-v1", opponent="compiled", seat=1).unwrapped
    vector = VectorEnvironment(1, opponent="compiled", seat=1)
    agents = pettingzoo.env(opponents={0: "compiled"})
    for environment in single, vector, agents:
        environment.reset(seed=3)
    for _ in range(25):
        assert single.game_state == vector.batch.state(0) == agents.game_state
        number = single.action_masks().argmax()
        single.step(number), vector.step([number]), agents.step(number)
    assert any(row.cards for row in single.game_state.players[0].rows)
