"""The PettingZoo environment."""

import copy
import functools
import importlib
import pickle
import random

import attrs
import numpy as np
import pytest
from pettingzoo import test as conformance
from pettingzoo.utils import wrappers
from support.play import steered_game

import threex8 as tx
from threex8 import render
from threex8.adapters.pettingzoo import env
from threex8.bots import HeuristicBot, RandomBot

# PettingZoo 1.25 warns of any dict observation, but for those of its own environments.
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent"
)
SHORT = tx.Rules(cards_per_colour=3, row_length=3, rows_to_win=2)


def started(players=2, seed=7, **options):
    game = env(players, **options)
    game.reset(seed=seed)
    return game


def play(game, steps=2**62, seed=0):
    """Random steps, and all that the agents were told."""
    rng, told = random.Random(seed), []
    for agent in game.agent_iter(steps):
        seen, reward, terminated, truncated, _ = game.last()
        told.append((agent, reward, terminated, truncated, seen["observation"].tobytes()))
        ended = terminated or truncated
        game.step(None if ended else rng.choice(np.flatnonzero(seen["action_mask"])))
    return told


def close_game(players):
    """A game in which a loser completes a row too, and each seat's completed rows."""
    for seed in range(100):
        history = steered_game(seed, players, SHORT)
        rows = [sum(row.completed for row in player.rows) for player in history.state.players]
        if history.state.is_over and sum(rows) > max(rows):
            return history, rows
    raise AssertionError("steered play found no such game")


def follow(game, history):
    """Step through a game's actions, and add up what `last` gives each agent."""
    totals = dict.fromkeys(game.agents, 0)
    for state, action in zip(history.states, history.actions, strict=False):
        view = tx.view(state, state.current)
        numbers = game.encoding.encode(view, action)
        for count, number in enumerate(numbers):
            assert (game.game_state, game.agent_selection) == (state, f"player_{state.current}")
            seen, reward, *_ = game.last()
            totals[game.agent_selection] += reward
            assert np.array_equal(seen["observation"], game.encoding.observe(view, numbers[:count]))
            assert np.array_equal(seen["action_mask"], game.encoding.mask(view, numbers[:count]))
            game.step(number)
    for agent, reward, terminated, truncated, _ in play(game):
        assert (terminated, truncated) == (True, False)
        totals[agent] += reward
    return list(totals.values())


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    "options",
    [
        {"max_turns": 40},
        {"rules": SHORT, "row_reward": 0.25},
        {"rules": SHORT, "row_reward": 0.25, "opponents": {0: RandomBot()}},
    ],
    ids=["standard", "short", "with a bot"],
)
def test_pettingzoos_own_tests_pass(players, options):
    make = functools.partial(env, players, **options)
    conformance.api_test(make(), num_cycles=300)
    conformance.seed_test(make, num_cycles=50)
    conformance.render_test(make)


def test_pettingzoos_wrappers_fit():
    wrapped = wrappers.OrderEnforcingWrapper(wrappers.TerminateIllegalWrapper(env(), -1))
    conformance.api_test(wrapped, num_cycles=20)


@pytest.mark.parametrize(("players", "row_reward"), [(2, 0), (3, 0), (4, 0), (3, 0.25)])
def test_a_whole_game_is_the_cores_and_pays_what_it_should(players, row_reward):
    history, rows = close_game(players)
    game = started(players, seed=history.start.seed, rules=SHORT, row_reward=row_reward)
    expected = [
        (1 if seat == history.state.winner else -1 / (players - 1)) + row_reward * rows[seat]
        for seat in range(players)
    ]
    assert follow(game, history) == pytest.approx(expected)
    assert game.history() == history


def test_the_cap_is_a_truncation_with_no_reward():
    game = started(3, max_turns=5)
    while not any(game.truncations.values()):
        play(game, 1)
    assert game.game_state.turn == 5
    assert not any(game.observe(agent)["action_mask"].any() for agent in game.agents)
    assert sorted(told[:4] for told in play(game)) == [
        (f"player_{seat}", 0, False, True) for seat in range(3)
    ]


def test_a_win_in_the_last_turn_is_a_termination():
    history, _ = close_game(2)
    game = started(seed=history.start.seed, rules=SHORT, max_turns=history.state.turn + 1)
    assert sorted(follow(game, history)) == [-1, 1]


def test_only_the_mover_sees_a_mask_and_the_picks():
    game = started()
    before = game.observe("player_1")
    game.step(game.game_state.players[0].hand[0])
    mover, other = game.observe("player_0"), game.observe("player_1")
    assert mover["action_mask"].dtype == other["action_mask"].dtype == np.int8
    assert game.encoding.sections(mover["observation"])["pending"].sum() == 1
    assert np.array_equal(other["observation"], before["observation"])
    assert not other["action_mask"].any()


def test_reset_ignores_options_and_keeps_the_settings():
    game = started(3, rules=SHORT, max_turns=4, row_reward=1)
    first = play(game)
    game.reset(seed=np.int64(7), options={"players": 2, "max_turns": 99, "unknown": object()})
    assert game.game_state == tx.new_game(3, seed=7, rules=SHORT)
    assert play(game) == first


def test_a_seed_decides_the_later_games_too():
    def deals(seed):
        game, seen = started(seed=seed), []
        for _ in range(3):
            seen.append(game.game_state.draw_pile)
            game.reset()
        return seen

    assert deals(1) == deals(1)
    assert len({*deals(1), *deals(2), *deals(None), *deals(None)}) == 12


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_goes_on_identically_and_by_itself(duplicate):
    game = started(3, rules=SHORT, row_reward=0.5, opponents={1: RandomBot()})
    game.step(game.game_state.players[0].hand[0])  # in the middle of an action
    twin = duplicate(game)
    for _ in range(2):
        assert play(game) == play(twin)
        assert game.history() == twin.history()
        game.reset()
        twin.reset()


def test_bots_play_their_seats_from_their_own_views():
    asked = []

    def bot(view, rng):
        asked.append(view)
        return HeuristicBot()(view, rng)

    game = started(3, rules=SHORT, opponents={0: bot, 2: bot})
    assert (game.possible_agents, game.game_state.turn) == (["player_1"], 1)
    told = play(game)
    history = game.history()
    assert asked == [tx.view(s, s.current) for s in history.states[:-1] if s.current != 1]
    assert history.state.winner in (0, 2)
    assert told[-1][:4] == ("player_1", -0.5, True, False)


def test_bots_stop_at_the_cap_even_before_an_agent_moves():
    game = started(3, max_turns=1, opponents={0: RandomBot(), 1: RandomBot()})
    assert game.game_state.turn == 1
    assert [told[:4] for told in play(game)] == [("player_2", 0, False, True)]


def test_a_bot_that_cheats_is_refused_and_the_step_is_not_made():
    game = started(opponents={1: lambda view, rng: tx.Pass()})
    game.step(318)
    before = game.history()
    with pytest.raises(tx.IllegalActionError, match="pass only when"):
        game.step(317)
    assert game.history() == before


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (317, ValueError, r"action 317 \(draw\) is illegal after pick \d+; legal: .*120 \(play to"),
        (324, ValueError, "must be from 0 to 323"),
        (-1, ValueError, "must be from 0 to 323"),
        *[(wrong, TypeError, "must be an integer") for wrong in (None, 120.0, True, tx.Draw())],
    ],
)
def test_an_illegal_action_is_refused_and_changes_nothing(action, error, message):
    game = started(max_turns=3)
    game.step(game.game_state.players[0].hand[0])
    twin = copy.deepcopy(game)
    with pytest.raises(error, match=message) as caught:
        game.step(action)
    assert isinstance(caught.value, tx.Threex8Error)
    assert play(game) == play(twin)


def test_steps_before_and_after_a_game_are_refused():
    game = env(max_turns=1)
    for call in (lambda: game.step(0), lambda: game.observe("player_0"), game.last, game.history):
        with pytest.raises(tx.InvalidValueError, match=r"call reset\(\) first"):
            call()
    with pytest.raises(tx.InvalidValueError, match=r"call reset\(\) first"):
        game.agent_iter()
    game.reset()
    game.step(318)
    game.step(317)
    with pytest.raises(tx.InvalidValueError, match="must step with None"):
        game.step(318)
    play(game)
    with pytest.raises(tx.InvalidValueError, match="for a new one"):
        game.step(None)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: env(1), ValueError, "players must be from 2 to 4"),
        (lambda: env(max_turns=0), ValueError, "max_turns must be from 1"),
        (lambda: env(max_turns=None), TypeError, "max_turns must be an integer"),
        (lambda: env(row_reward=float("nan")), ValueError, "row_reward must be from 0"),
        (lambda: env(row_reward=10**400), ValueError, "row_reward must be from 0"),
        (lambda: env(row_reward=-1), ValueError, "row_reward must be from 0"),
        (lambda: env(row_reward=True), TypeError, "row_reward must be a number"),
        (lambda: env(render_mode="rgb_array"), ValueError, "'ansi', 'human' or None"),
        (lambda: env(opponents=[RandomBot()]), TypeError, "a mapping from seats"),
        (lambda: env(opponents={1: RandomBot}), TypeError, r"such as HeuristicBot\(\)"),
        (lambda: env(opponents={2: RandomBot()}), ValueError, "seat must be from 0 to 1"),
        (lambda: env(opponents={0: max, 1: max}), ValueError, "at least one seat"),
        (lambda: env().action_space("player_2"), ValueError, "none of the agents"),
        (lambda: started(opponents={1: max}).observe("player_1"), ValueError, "none of the agents"),
        (lambda: env().reset(seed=-1), ValueError, "seed must be from 0"),
    ],
)
def test_a_mistake_gets_a_clear_error(call, error, message):
    with pytest.raises(error, match=message) as caught:
        call()
    assert isinstance(caught.value, tx.Threex8Error)


def test_rendering_shows_the_selected_agents_view(capsys):
    expected = render.text(tx.view(tx.new_game(2, seed=7), 0))
    assert started(render_mode="ansi").render() == expected
    assert not capsys.readouterr().out
    started(render_mode="human")
    assert capsys.readouterr().out == f"{expected}\n\n"
    with pytest.warns(UserWarning, match="pass render_mode"):
        assert started().render() is None


@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoos_checks_of_the_state(players):
    checks, game = importlib.import_module("pettingzoo.test.state_test"), env(players)
    checks.test_state_space(game)
    game.reset(seed=0)
    for _ in range(300):
        play(game, steps=1)
        assert game.state() in game.state_space


def test_the_state_shows_what_no_agent_sees():
    game = env(3, max_turns=10)
    game.reset(options={"state": attrs.evolve(tx.new_game(3, deck=range(120), first=1), turn=4)})
    game.step(8)
    seen, hidden = np.split(game.state(), [game.encoding.observation_size])
    sections = game.encoding.sections(seen)
    assert np.flatnonzero(sections["hand"]).tolist() == [3, 4, 5, 6]
    assert np.flatnonzero(sections["pending"]).tolist() == [8]
    second, third, pile = hidden[:-1].reshape(3, 120)
    assert np.flatnonzero(second).tolist() == [7, 8, 9, 10]
    assert np.flatnonzero(third).tolist() == [11, 12, 13, 14]
    assert pile.tolist() == pytest.approx([0] * 15 + [n / 120 for n in range(120, 15, -1)])
    assert hidden[-1] == pytest.approx(0.4)


def test_a_reset_from_a_state():
    states = steered_game(1).states
    start = next(s for s in states if s.players[0].completed_rows and s.current == 1)
    games = [env(row_reward=0.5, opponents={1: RandomBot()}) for _ in range(2)]
    for game in games:
        game.reset(seed=3, options={"state": start})
        assert game.last()[1] == 0, "a row from before the start earns nothing"
        assert game.history().start == start
        assert game.history().state == game.game_state != start
    assert play(games[0], 200) == play(games[1], 200)
    games[0].reset()
    assert games[0].history().start.ply == 0


@pytest.mark.parametrize(
    ("state", "error", "message"),
    [
        ("state", TypeError, "state must be State"),
        (tx.new_game(3), ValueError, "must have 2 players and Rules"),
        (tx.new_game(2, rules=SHORT), ValueError, "must have 2 players and Rules"),
        (attrs.evolve(tx.new_game(2), display=()), tx.InvalidStateError, "conservation"),
        (attrs.evolve(tx.new_game(2), turn=500), ValueError, "has reached max_turns"),
        (attrs.evolve(tx.new_game(2), phase=tx.Drawing(11)), ValueError, "up to 10 can be owed"),
        (steered_game(0).state, ValueError, "is over"),
    ],
)
def test_a_reset_from_a_state_that_does_not_fit_changes_nothing(state, error, message):
    game = started()
    with pytest.raises(error, match=message):
        game.reset(options={"state": state})
    assert play(game, 20) == play(started(), 20)
