"""The Gymnasium environment for one game."""

import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support.play import steered_game
from support.tiny import tiny

import threex8 as tx
from threex8 import render
from threex8.adapters.gymnasium import Environment
from threex8.bots import HeuristicBot

pytestmark = pytest.mark.filterwarnings("error")
GROW, DRAW = 318, 317


def first_legal(view, rng):
    return tx.legal_actions(view)[0]


def play(game, bot, seed):
    """The learner plays as a bot would. Returns its rewards, the last flags and the last info."""
    (observation, info), rewards, ended = game.reset(seed=seed), [], [False]
    while not any(ended):
        view = tx.view(game.game_state, info["seat"])
        assert np.array_equal(observation, game.encoding.observe(view))
        assert np.array_equal(info["action_mask"], game.encoding.mask(view))
        for number in game.encoding.encode(view, bot(view, game.np_random)):
            observation, reward, *ended, info = game.step(number)
            rewards.append(reward)
    assert np.array_equal(observation, game.encoding.observe(tx.view(game.game_state, view.seat)))
    return rewards, ended, info


@pytest.mark.parametrize("players", [2, 3, 4])
def test_gymnasiums_own_checks(players):
    check_env(gymnasium.make("threex8-v1", players=players).unwrapped)


def test_a_win_with_its_rows():
    game, rng = Environment(3, seat=1, row_reward=0.25), random.Random(0)
    rewards, ended, info = play(game, lambda view, _: HeuristicBot()(view, rng), seed=1)
    assert (game.game_state.winner, ended) == (1, [True, False])
    assert [reward for reward in rewards if reward] == [0.25, 0.25, 1.25]
    assert not info["action_mask"].any()
    assert game.history().start == tx.new_game(3, seed=1)
    assert game.history().state == game.game_state


def test_a_loss_and_a_cap():
    rewards, ended, _ = play(Environment(3, opponent=HeuristicBot()), first_legal, seed=1)
    assert (sum(rewards), ended) == (-0.5, [True, False])
    game = Environment(max_turns=5)
    rewards, ended, _ = play(game, first_legal, seed=1)
    assert (sum(rewards), ended, game.game_state.turn) == (0, [False, True], 5)
    with pytest.raises(tx.InvalidValueError, match="call reset"):
        game.step(GROW)


def test_a_seed_decides_the_seats_and_the_later_games():
    def games(game):
        game.reset(seed=4)
        return [(game.reset()[1]["seat"], game.game_state) for _ in range(12)]

    found = games(Environment(3))
    assert found == games(Environment(3))
    assert {seat for seat, _ in found} == {0, 1, 2}
    assert len({state.seed for _, state in found}) == 12


def test_an_illegal_number_loses_or_is_refused():
    game = Environment(3, seat=0)
    game.reset(seed=0)
    _, reward, terminated, truncated, info = game.step(DRAW)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-0.5, True, False, True)
    game = Environment(seat=0, on_illegal="raise")
    game.reset(seed=0)
    with pytest.raises(tx.InvalidValueError, match=r"action 317 \(draw\) is illegal"):
        game.step(DRAW)
    assert game.step(GROW)[1:4] == (0, False, False)


def test_the_learner_always_gets_a_step():
    rules = tiny(colours=2, hand_size=2)  # two cards of one colour win at once
    game = Environment(seat=1, rules=rules, opponent=HeuristicBot())
    seeds = [game.reset(seed=seed) and game.game_state.seed for seed in range(10)]
    assert 0 < len(set(seeds) - set(range(10))) < 10
    rules = tiny(cards_per_colour=4, hand_size=2)
    game = Environment(seat=1, rules=rules, opponent=HeuristicBot())
    with pytest.raises(tx.InvalidValueError, match="before the learner's first step"):
        game.reset()


def test_a_reset_from_a_state_seats_the_learner_as_its_mover():
    state = next(state for state in steered_game(0).states[30:] if state.current == 1)
    game = Environment(render_mode="ansi")
    assert game.reset(options={"state": state})[1]["seat"] == 1
    assert game.game_state == state
    assert game.render() == render.text(tx.view(state, 1))


def started(**options):
    game = Environment(**options)
    game.reset()
    return game


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Environment(seat=2), ValueError, "seat must be from 0 to 1"),
        (lambda: Environment(3, max_turns=2), ValueError, "over 2, for seat 2 to move"),
        (lambda: Environment(opponent=HeuristicBot), TypeError, "such as HeuristicBot"),
        (lambda: Environment(on_illegal="skip"), ValueError, "'lose' or 'raise'"),
        (lambda: Environment(render_mode="rgb_array"), ValueError, "'ansi', 'human' or None"),
        (lambda: Environment(render_mode="rgb_array"), TypeError, "'ansi'"),  # for SB3's fallback
        (lambda: Environment(opponent="heuristik"), ValueError, 'did you mean "heuristic"'),
        (lambda: Environment().step(GROW), ValueError, "call reset"),
        (lambda: Environment().action_masks(), ValueError, "call reset"),
        (lambda: Environment().reset(seed=-1), ValueError, "seed must be from 0"),
        (lambda: started().step(324), ValueError, "from 0 to 323"),
        (lambda: started().step(1.0), TypeError, "must be an integer"),
    ],
)
def test_a_mistake_gets_a_clear_error(call, error, message):
    with pytest.raises(error, match=message) as caught:
        call()
    assert isinstance(caught.value, tx.Threex8Error)
