"""The Gymnasium environment for many games."""

import attrs
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from support.row_builder import RowBuilder
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8.adapters.encoding import Encoding
from threex8.adapters.gymnasium import Environment, VectorEnvironment

pytestmark = pytest.mark.filterwarnings("error")
GROW, DRAW = 318, 317


def eager(encoding):
    """A batched policy: the lowest legal number, but a discard only if nothing else is left."""
    weights = [1 if name.startswith("discard") else 2 for name in encoding.names]
    return lambda observations, masks: (masks * weights).argmax(axis=-1)


def started(size=3, **options):
    games = VectorEnvironment(size, **options)
    games.reset(seed=0)
    return games


class Following(Environment):
    """Starts each game where the vector environment has started it."""

    def __init__(self, games, index, **options):
        super().__init__(**options)
        self.start = lambda: games.batch.state(index)

    def reset(self, *, seed=None, options=None):
        return super().reset(options={"state": self.start()})


@pytest.mark.parametrize("players", [2, 3])
def test_it_agrees_with_gymnasiums_own_vector_of_single_environments(players):
    """Gymnasium has no checker for vector environments, so this compares every step and info."""
    rules, cap = attrs.evolve(SMALL, rows_to_win=4 - players), 22 - 4 * players
    options = {
        "players": players,
        "rules": rules,
        "max_turns": cap,
        "row_reward": 0.25,
    }
    encoding, rng = Encoding(players, rules=rules), np.random.default_rng(0)

    def bot(view, rng):
        return encoding.decide(view, eager(encoding))

    ours = gymnasium.make_vec("threex8-v1", 6, opponent=eager(encoding), **options)
    theirs = SyncVectorEnv(
        [
            lambda n=n: Following(ours, n, opponent=bot, seat=n % players, **options)
            for n in range(6)
        ],
        autoreset_mode=AutoresetMode.SAME_STEP,
    )
    assert isinstance(ours, VectorEnvironment)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    observations, info = ours.reset(seed=0)
    assert data_equivalence((observations, info), theirs.reset(), exact=True)
    policy, endings = RowBuilder(encoding), set()
    for _ in range(250):
        numbers = policy(observations, info["action_mask"])
        numbers = np.where(rng.random(6) < 0.01, ours.action_space.sample(), numbers)
        *got, info = ours.step(numbers)
        *wanted, their_info = theirs.step(numbers)
        assert all(map(np.array_equal, got, wanted))
        observations, rewards, terminated, truncated = got
        assert observations in ours.observation_space
        assert info.keys() == their_info.keys()
        assert np.array_equal(info["action_mask"], their_info["action_mask"])
        for n in np.flatnonzero(terminated | truncated):
            assert np.array_equal(info["_final_obs"], their_info["_final_obs"])
            assert np.array_equal(info["final_obs"][n], their_info["final_obs"][n])
            illegal = info["final_info"]["illegal_action"][n]
            assert illegal == their_info["final_info"].get("illegal_action", [False] * 6)[n]
            endings.add("illegal" if illegal else "cap" if truncated[n] else rewards[n] >= 1)
    assert endings == {"illegal", "cap", True, False}


def test_gymnasiums_wrappers_take_it():
    games = DictInfoToList(RecordEpisodeStatistics(VectorEnvironment(2, seat=0, max_turns=2)))
    games.reset(seed=0)
    games.step(np.array([GROW, GROW]))
    *_, infos = games.step(np.array([DRAW, DRAW]))
    assert [info["episode"]["l"] for info in infos] == [2, 2]
    assert infos[1]["final_obs"].shape == (1926,)


def test_a_seed_repeats_the_games_and_the_default_opponent():
    def run(games, seed):
        results = [games.reset(seed=seed)]
        results += [games.step(games.action_masks().argmax(axis=1)) for _ in range(30)]
        return [result[0].tobytes() for result in [*results, games.reset()]]

    games = VectorEnvironment(4, 3)
    assert run(games, 1) == run(games, 1) == run(VectorEnvironment(4, 3), 1) != run(games, 2)
    assert run(games, [5, 6, 7, 8]) == run(games, [5, 6, 7, 8])
    games.reset(seed=[5, 6, 7, 8])
    assert [games.batch.state(n).seed for n in range(4)] == [5, 6, 7, 8]


def test_a_reset_of_some_games():
    games = started(seat=0)
    games.step([GROW] * 3)
    games.reset(options={"reset_mask": np.array([False, True, False])})
    assert [games.batch.state(n).ply for n in range(3)] == [1, 0, 1]


def test_an_opponent_that_always_wins_first():
    rules = tiny(cards_per_colour=4, hand_size=2)
    games = VectorEnvironment(1, seat=1, rules=rules, opponent=eager(Encoding(rules=rules)))
    with pytest.raises(tx.InvalidValueError, match="before the learner's first step"):
        games.reset()


@pytest.mark.parametrize(
    ("choice", "error", "message"),
    [
        ([DRAW], ValueError, "the opponent's choice is refused: game 1: action 317"),
        ([GROW, GROW], ValueError, "the opponent's choice is refused: numbers must have the shape"),
        (None, TypeError, "the opponent's choice is refused: numbers must be an array"),
    ],
)
def test_after_an_opponents_mistake_a_reset_is_needed(choice, error, message):
    games = VectorEnvironment(2, opponent=lambda observations, masks: choice)
    with pytest.raises(error, match=message):
        games.reset()
    with pytest.raises(tx.InvalidValueError, match="call reset"):
        games.step([GROW, GROW])


@pytest.mark.parametrize(
    ("on_illegal", "call", "error", "message"),
    [
        ("raise", lambda games: games.step([GROW, DRAW, GROW]), ValueError, "game 1: action 317"),
        ("lose", lambda games: games.step([GROW, DRAW, 324]), ValueError, "game 2: action 324"),
        ("lose", lambda games: games.step([GROW]), ValueError, "actions must have the shape"),
        ("lose", lambda games: games.reset(seed=[1, 2]), ValueError, "3 games need as many seeds"),
        ("lose", lambda games: games.reset(seed="1"), TypeError, "seed must be an integer"),
        ("lose", lambda games: games.reset(options={"reset_mask": 1}), TypeError, "booleans"),
        ("lose", lambda _: VectorEnvironment(2, opponent=5), TypeError, "must be a function"),
    ],
)
def test_a_mistake_gets_a_clear_error_and_changes_nothing(on_illegal, call, error, message):
    games = started(seat=0, on_illegal=on_illegal)
    with pytest.raises(error, match=message):
        call(games)
    other = started(seat=0)
    assert data_equivalence(games.step([GROW] * 3), other.step([GROW] * 3), exact=True)
