"""What `Batch` accepts, refuses and hands out."""

import contextlib
import copy
import pickle
import threading

import attrs
import numpy as np
import pytest
from support.play import steered_game

import threex8 as tx
from threex8._core.rules import LIMITS, MAX_BLOCKERS, MAX_PLAYERS
from threex8.batch import Batch
from threex8.batch._kernel import loops
from threex8.batch._kernel.records import CACHE_LINE, GAME, RULES

GROW, DRAW = 318, 317


def snapshot(games):
    states = [games.state(index) for index in range(0, len(games), len(games) // 50 + 1)]
    return states, games.mask.tobytes(), games.observe().tobytes()


def play(games, steps, seed=0):
    rng, results = np.random.default_rng(seed), []
    for _ in range(steps):
        mask = games.mask
        results += games.step((mask * rng.integers(1, 99, mask.shape, np.int8)).argmax(axis=1))
        results.append(games.observe_final())
    return [result.tobytes() for result in results]


def test_each_deal_has_the_documented_seed():
    games = Batch(3, 3, seed=2**128 - 1)
    games.redeal(only=[False, False, True])
    seeds = [2**128 - 1, 2**64 - 1, 2 * 2**64 + 2**96 - 1]
    assert [games.state(n) for n in range(3)] == [tx.new_game(3, seed=seed) for seed in seeds]
    assert Batch(1).state(0).seed != Batch(1).state(0).seed


def test_a_state_that_is_set_leaves_the_later_deals_alone():
    games = Batch(2, seed=5)
    games.step(games.mask.argmax(axis=1))
    games.set_state(1, tx.new_game(2, seed=99, first=1))
    assert games.current.tolist() == [0, 1]
    assert games.mask[:, GROW].tolist() == [0, 1], "only the other game has a pending pick"
    games.redeal()
    assert games.state(1).seed == 5 + 2**64 + 2**96


@pytest.mark.parametrize("kind", [list, tuple, np.uint64, np.int16, ">i4"])
def test_numbers_of_any_integer_type(kind):
    games = Batch(2, seed=0)
    games.step(kind([GROW, GROW]) if kind in (list, tuple) else np.full(4, GROW, kind)[::2])
    assert games.state(1).phase == tx.Drawing(1)


def test_no_game_selected():
    games, nothing = Batch(2, seed=0), np.zeros(2, bool)
    assert [result.shape for result in games.step([], only=nothing)] == [(0, 2), (0,), (0,)]
    assert games.observe(only=nothing).shape == games.observe_final().shape == (0, 1926)
    assert snapshot(games) == snapshot(Batch(2, seed=0))


def test_observing_some_games_from_given_seats_into_a_given_array():
    games, out = Batch(3, 3, seed=0), np.ones((2, 2584), np.float32)
    assert games.observe([2, 1], only=[True, False, True], out=out) is out
    wanted = [games.encoding.observe(tx.view(games.state(n), seat)) for n, seat in [(0, 2), (2, 1)]]
    assert np.array_equal(out, wanted)


def test_the_batch_never_changes_an_array_that_it_returned():
    games = Batch(4, seed=0, max_turns=1)
    arrays = [games.mask, games.current, games.observe(), *games.step([GROW] * 4), games.mask]
    arrays += [*games.step([DRAW] * 4), games.observe_final(), games.mask]
    copies = [array.copy() for array in arrays]
    games.set_state(0, tx.new_game(2, seed=1))
    games.redeal(only=[False, True, False, False])
    play(games, 10)
    assert all(map(np.array_equal, arrays, copies))
    with pytest.raises(ValueError, match="read-only"):
        games.mask[0, 0] = 1


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_goes_on_by_itself(clone):
    games = Batch(5, seed=0, max_turns=4)
    play(games, 9)
    other = clone(games)
    assert play(other, 30) == play(games, 30)


def test_threads_change_no_result():
    one, three = (Batch(3100, seed=1, max_turns=1, threads=threads) for threads in (1, 3))
    assert play(one, 5) == play(three, 5)
    assert snapshot(one) == snapshot(three)
    numbers = three.mask.argmax(axis=1)
    for game in 3099, 3000, 600, 511:  # the first one is named, whichever thread finds it
        numbers[game] = 319
        with pytest.raises(tx.InvalidValueError, match=f"game {game}: action 319"):
            three.step(numbers)
    assert snapshot(one) == snapshot(three)


def test_ended_games_come_in_order_from_any_number_of_threads():
    one, three = (Batch(20_000, seed=1, max_turns=1, threads=threads) for threads in (1, 3))
    for games in one, three:
        games.step(np.full(20_000, GROW))
        assert games.step(np.full(20_000, DRAW))[2].all()
    assert np.array_equal(one.observe_final(), three.observe_final())


def test_two_threads_of_the_caller_take_turns():
    games, accepted = Batch(2000, seed=0), []

    def grow():
        with contextlib.suppress(tx.InvalidValueError):
            accepted.append(games.step(np.full(2000, GROW)))

    threads = [threading.Thread(target=grow) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(accepted) == games.state(1999).ply == 1


@pytest.mark.parametrize("stepped", [False, True])
def test_after_ctrl_c_the_mask_fits_the_games(monkeypatch, stepped):
    games, other, step = Batch(3, seed=0), Batch(3, seed=0), loops.step
    if stepped:
        other.step([GROW] * 3)

    def interrupted(*arguments):
        if stepped:
            step(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(loops, "step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        games.step([GROW] * 3)
    assert snapshot(games) == snapshot(other)


DEAL, ROWS = tx.new_game(2, seed=0), (3, 1926)
SOME = np.array([False, True, True])
BLOCKERS = tx.STANDARD.blockers[:1] * 16


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda b: b.step([GROW, GROW, DRAW]),
            ValueError,
            r"game 2: action 317 \(draw\) is illegal now; legal: \d",
        ),
        (lambda b: b.step([DRAW, GROW], only=SOME), ValueError, "game 1: action 317"),
        (
            lambda b: b.step([GROW, 324, GROW]),
            ValueError,
            r"game 1: action 324 \(not from 0 to 323",
        ),
        (lambda b: b.step([GROW, -6, GROW]), ValueError, "game 1: action -6"),
        (lambda b: b.step([GROW, 2**64 + GROW, GROW]), ValueError, "game 1: .* out of range"),
        (lambda b: b.step(np.full(3, 2**63, np.uint64)), ValueError, "game 0: .* out of range"),
        (lambda b: b.step([GROW, True, GROW]), TypeError, "game 1: .* not bool"),
        (lambda b: b.step([GROW, GROW, None]), TypeError, "game 2: .* not NoneType"),
        (lambda b: b.step(np.full(3, 318.0)), TypeError, "that of game 0 is a float64"),
        (lambda b: b.step(np.ones(3, bool)), TypeError, "that of game 0 is a bool"),
        (lambda b: b.step(GROW), TypeError, "one for each of the 3 games, not int"),
        (lambda b: b.step("abc"), TypeError, "not str"),
        (lambda b: b.step([GROW] * 2), ValueError, r"shape \(3,\).* not \(2,\): game 2 has none"),
        (lambda b: b.step(np.full((3, 1), GROW)), ValueError, r"3 games, not \(3, 1\)"),
        (lambda b: b.step([GROW] * 3, only=SOME), ValueError, r"shape \(2,\)"),
        (lambda b: b.step([GROW] * 2, only=[1, 2]), TypeError, "only must be an array of booleans"),
        (lambda b: b.redeal(only=[True]), ValueError, r"only must have the shape \(3,\)"),
        (lambda b: b.observe(2), ValueError, "seat must be from 0 to 1"),
        (lambda b: b.observe([0, -1], only=SOME), ValueError, "game 2: the seat must be from 0"),
        (lambda b: b.observe("0"), TypeError, "seat must be an integer"),
        (lambda b: b.observe(out=[]), TypeError, "out must be a NumPy array"),
        (lambda b: b.observe(out=np.zeros(ROWS)), TypeError, "float32, not float64"),
        (lambda b: b.observe(out=np.zeros((2, 1926), "f")), ValueError, r"shape \(3, 1926\)"),
        (lambda b: b.observe(out=np.zeros(ROWS, "f", "F")), ValueError, "C-contiguous"),
        (lambda b: b.observe(out=np.broadcast_to(np.float32(0), ROWS)), ValueError, "writable"),
        (lambda b: b.observe_final([0]), ValueError, r"shape \(0,\)"),
        (lambda b: b.state(3), ValueError, "index must be from 0 to 2"),
        (lambda b: b.final_state(1), ValueError, "game 1 did not end in the last step"),
        (lambda b: b.set_state(-1, DEAL), ValueError, "index must be from 0 to 2"),
        (lambda b: b.set_state(0, tx.view(DEAL, 0)), TypeError, "state must be State"),
        (lambda b: b.set_state(0, tx.new_game(3)), ValueError, "must have 2 players"),
        (lambda b: b.set_state(0, steered_game(0).state), ValueError, "is over"),
        (lambda b: b.set_state(0, attrs.evolve(DEAL, discard=[5])), ValueError, "conservation"),
        (lambda b: b.set_state(0, attrs.evolve(DEAL, ply=2**63)), ValueError, "counters"),
        (lambda _: Batch(0), ValueError, "size must be from 1"),
        (lambda _: Batch(1, 5), ValueError, "players must be from 2"),
        (lambda _: Batch(1, seed=-1), ValueError, "seed must be from 0"),
        (lambda _: Batch(1, threads=0), ValueError, "threads must be from 1"),
        (
            lambda _: Batch(1, rules=tx.Rules(colours=20, cards_per_colour=12, blockers=BLOCKERS)),
            ValueError,
            "up to 255 cards, and these have 256",
        ),
    ],
)
def test_a_mistake_gets_a_clear_error_and_changes_nothing(call, error, message):
    games = Batch(3, seed=0)
    before = snapshot(games)
    with pytest.raises(error, match=message) as caught:
        call(games)
    assert isinstance(caught.value, tx.Threex8Error)
    assert snapshot(games) == before


def test_the_records_have_room_for_every_setting_up_to_its_limit():
    limits = {name: highest for name, (_, highest) in LIMITS.items()}
    assert GAME["rows"].shape == (MAX_PLAYERS, limits["row_slots"])
    assert GAME["picks"].shape == (limits["cards_per_colour"],)
    assert GAME["display"].shape == (limits["display_size"],)
    assert GAME["before"].shape == (limits["colours"] * limits["cards_per_colour"],)
    assert GAME["removed"].shape == (MAX_BLOCKERS,)
    assert set(attrs.fields_dict(tx.Rules)) - {"blockers"} <= set(RULES.names)
    assert GAME.itemsize < 1000
    assert GAME.itemsize % CACHE_LINE == 0
