"""The Gymnasium environment for many games."""

import inspect

import attrs
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from support import contestants
from support.row_builder import RowBuilder
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8.adapters.encoding import Encoding
from threex8.adapters.gymnasium import BotOpponent, Environment, VectorEnvironment
from threex8.bots import HeuristicBot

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


@pytest.mark.parametrize(
    ("players", "mode"),
    [(2, AutoresetMode.SAME_STEP), *[(3, mode) for mode in AutoresetMode], (2, "NextStep")],
)
def test_it_agrees_with_gymnasiums_own_vector_of_single_environments(players, mode):
    """Gymnasium has no checker for vector environments, so this compares every step and info."""
    rules, cap = attrs.evolve(SMALL, rows_to_win=4 - players), 22 - 4 * players
    options = {
        "players": players,
        "rules": rules,
        "max_turns": cap,
        "row_reward": 0.25,
        "render_mode": "ansi",
    }
    encoding, rng = Encoding(players, rules=rules), np.random.default_rng(0)

    def bot(view, rng):
        return encoding.decide(view, eager(encoding))

    ours = gymnasium.make_vec(
        "threex8-v1", 6, opponent=eager(encoding), autoreset_mode=mode, **options
    )
    theirs = SyncVectorEnv(
        [
            lambda n=n: Following(ours, n, opponent=bot, seat=n % players, **options)
            for n in range(6)
        ],
        autoreset_mode=mode,
    )
    assert isinstance(ours, VectorEnvironment)
    assert ours.metadata["autoreset_mode"] is AutoresetMode(mode)
    ours.action_space.seed(0)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    observations, info = ours.reset(seed=0)
    assert data_equivalence((observations, info), theirs.reset(), exact=True)
    policy, endings = RowBuilder(encoding), set()
    for step in range(250):
        numbers = policy(observations, info["action_mask"])
        numbers = np.where(rng.random(6) < 0.01, ours.action_space.sample(), numbers)
        *got, info = ours.step(numbers)
        *wanted, their_info = theirs.step(numbers)
        assert all(map(np.array_equal, got, wanted))
        observations, rewards, terminated, truncated = got
        assert observations in ours.observation_space
        ended, last = terminated | truncated, info.get("final_info", info)
        assert data_equivalence(plain(info), plain(their_info), exact=True)
        for n in np.flatnonzero(ended):
            illegal = last["illegal_action"][n]
            endings.add("illegal" if illegal else "cap" if truncated[n] else rewards[n] >= 1)
        if ended.any() or not step % 50:
            assert ours.render() == theirs.render()
        if mode is AutoresetMode.DISABLED and ended.any():
            for n in np.flatnonzero(ended):  # one by one, so that some stay as they ended
                with pytest.raises(tx.InvalidValueError, match=f"game {n} has ended: call reset"):
                    ours.step(numbers)
                only = np.arange(6) == n
                observations, info = ours.reset(options={"reset_mask": only})
                assert np.array_equal(observations, theirs.reset(options={"reset_mask": only})[0])
    assert endings == {"illegal", "cap", True, False}


def plain(info):
    """Gymnasium's own info has `illegal_action` only if there was one, and an array of arrays."""
    info = dict(info)
    if not info.get("illegal_action", np.True_).any():
        del info["illegal_action"], info["_illegal_action"]
    if "final_obs" in info:
        info["final_obs"] = [None if each is None else each.tolist() for each in info["final_obs"]]
        info["final_info"] = plain(info["final_info"])
    return info


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.NormalizeObservation,
        wrappers.FlattenObservation,
        lambda games: wrappers.DtypeObservation(games, np.float64),
        lambda games: wrappers.TransformObservation(games, np.square),
    ],
)
def test_gymnasiums_wrappers_for_observations_take_it_with_next_step(wrap):
    options = {"seat": 0, "max_turns": 2, "autoreset_mode": AutoresetMode.NEXT_STEP}
    with np.errstate(over="ignore"):  # Gymnasium's Box overflows when it checks a wider type
        games = RecordEpisodeStatistics(wrap(gymnasium.make_vec("threex8-v1", 2, **options)))
    games.reset(seed=0)
    for _ in range(3):
        games.step(np.array([GROW, GROW]))
        observations, *_, info = games.step(np.array([DRAW, DRAW]))
        assert (observations.shape, info["episode"]["l"].tolist()) == ((2, 1926), [2, 2])
        games.step(np.array([0, 0]))
    assert VectorEnvironment.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP


def test_make_vec_takes_every_keyword_of_make():
    single, vector = (
        inspect.signature(kind).parameters for kind in (Environment, VectorEnvironment)
    )
    assert all(vector[name].default == each.default for name, each in single.items())
    assert gymnasium.make_vec("threex8-v1", 2, render_mode=None).render_mode is None


@pytest.mark.parametrize("opponent", [HeuristicBot(), "medium", BotOpponent(HeuristicBot())])
def test_a_bot_plays_as_it_does_in_a_single_game(opponent):
    single, vector = (
        Environment(opponent=opponent, seat=1),
        VectorEnvironment(1, opponent=opponent, seat=1),
    )
    single.reset(seed=3), vector.reset(seed=3)
    for _ in range(20):
        number = single.action_masks().argmax()
        single.step(number), vector.step([number])
        assert single.game_state == vector.batch.state(0)


def test_each_game_has_its_own_copy_of_a_bot_unless_that_is_stateless():
    games = started(4, seat=1, opponent=BotOpponent(contestants.Tiring()))
    assert min(games.batch.state(n).ply for n in range(4)) > 0
    locked = contestants.Locked()
    with pytest.raises(tx.InvalidValueError, match=r"cannot be copied.*stateless = True"):
        started(opponent=BotOpponent(locked))
    locked.stateless = True
    first, second = (started(seat=1, opponent=BotOpponent(locked)).batch for _ in range(2))
    assert first.state(2) == second.state(2)


def test_a_bot_that_is_taken_for_a_policy_is_told_the_way_in():
    with pytest.raises(TypeError, match=r"pass BotOpponent\(bot\)"):
        started(opponent=contestants.first)
    with pytest.raises(tx.IllegalActionError):
        started(opponent=BotOpponent(contestants.cheats))


def test_gymnasiums_wrappers_for_infos_take_it():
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
        (
            "lose",
            lambda _: VectorEnvironment(2, opponent="compild"),
            ValueError,
            'takes "compiled"',
        ),
        ("lose", lambda _: VectorEnvironment(2, opponent="a:b"), ValueError, "is not imported"),
        ("lose", lambda _: BotOpponent(HeuristicBot), TypeError, "such as HeuristicBot"),
        ("lose", lambda _: VectorEnvironment(2, autoreset_mode="next"), ValueError, "'NextStep'"),
        ("lose", lambda _: VectorEnvironment(2, autoreset_mode=None), TypeError, "autoreset_mode"),
        ("lose", lambda _: VectorEnvironment(2, render_mode="rgb_array"), ValueError, "'ansi'"),
    ],
)
def test_a_mistake_gets_a_clear_error_and_changes_nothing(on_illegal, call, error, message):
    games = started(seat=0, on_illegal=on_illegal)
    with pytest.raises(error, match=message):
        call(games)
    other = started(seat=0)
    assert data_equivalence(games.step([GROW] * 3), other.step([GROW] * 3), exact=True)
