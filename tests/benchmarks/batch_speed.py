"""The batch's speed, beside OpenSpiel's crazy_eights, our PettingZoo environment and pgx.

    python tests/benchmarks/batch_speed.py            # one core, in CPU time; pgx if installed
    python tests/benchmarks/batch_speed.py threads    # two threads against one, by the wall clock
    python tests/benchmarks/batch_speed.py first      # the first calls, without and with the cache

Every library replays actions that were chosen beforehand, so no policy is timed. New deals count
towards the time. The exit status is 1 if a target is missed.
"""

import argparse
import copy
import functools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from threex8.batch import Batch

sys.path.append(str(Path(__file__).parents[1]))
from support.row_builder import RowBuilder

GAMES, STEPS, WARM_UP = 1024, 300, 300
MEDIUM, LARGE = 16_384, 98_304


def recorded(games, steps):
    """A copy of the batch, and numbers for it. The batch itself is played on."""
    start, policy, numbers, ended = copy.copy(games), RowBuilder(games.encoding), [], 0
    for _ in range(steps):
        numbers.append(policy(games.observe(), games.mask))
        _, terminated, truncated = games.step(numbers[-1])
        ended += (terminated | truncated).sum()
    return start, numbers, ended


def batch_replay(start, numbers, *, observing, out=None):
    games = copy.copy(start)
    assert games.mask.any()
    yield
    for row in numbers:
        games.step(row)
        assert games.mask is not None
        if observing:
            games.observe(out=out)
    yield len(games) * len(numbers)


def zeroing(shape):
    array = np.ones(shape, np.float32).view(np.uint8)  # bytes are filled by memset
    yield
    for _ in range(STEPS):
        array.fill(0)
    yield shape[0] * STEPS


def crazy_eights():
    """`legal_actions()` and `apply_action()`, in place. Chance nodes count as steps."""
    import pyspiel

    game, rng, actions = pyspiel.load_game("crazy_eights"), random.Random(0), []
    state = game.new_initial_state()
    while len(actions) < 50_000:
        actions.append(rng.choice(state.legal_actions()))
        state.apply_action(actions[-1])
        if state.is_terminal():
            state = game.new_initial_state()

    def replay():
        state = game.new_initial_state()
        yield
        for action in actions:
            state.legal_actions()
            state.apply_action(action)
            if state.is_terminal():
                state = game.new_initial_state()
        yield len(actions)

    return replay


def pettingzoo():
    """`last()` and `step()`, in the first 20 games of a batch."""
    from threex8.adapters.pettingzoo import env

    games, game = Batch(20, seed=0), env()
    start, numbers, _ = recorded(games, STEPS)
    seeds = [start.state(index).seed for index in range(len(start))]

    def replay():
        yield
        steps = 0
        for seed, column in zip(seeds, np.transpose(numbers).tolist(), strict=True):
            game.reset(seed=seed)
            for number in column:
                if game.last()[2]:
                    break
                game.step(number)
                steps += 1
        yield steps

    return replay


def sparrow_mahjong():
    """A jitted and vectorised step, with observations and masks.

    Its games are not dealt anew, which `auto_reset` would do at the cost of a deal in every step.
    """
    import jax
    import pgx

    env, rng = pgx.make("sparrow_mahjong"), np.random.default_rng(0)
    step = jax.jit(jax.vmap(env.step))
    state = start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), GAMES))
    actions = []
    for _ in range(10):
        mask = np.asarray(state.legal_action_mask)
        actions.append(jax.numpy.asarray((mask * (1 + rng.random(mask.shape))).argmax(axis=1)))
        state = step(state, actions[-1])

    def replay():
        state = start
        yield
        for row in actions:
            state = step(state, row)
        jax.block_until_ready(state)
        yield GAMES * len(actions)

    return replay


def measure(replays, rounds, clock):
    """Steps a second for each round. A replay yields when it is ready, and then its steps."""
    rates = {name: [] for name in replays}
    for _ in range(rounds):
        for name, replay in replays.items():
            running = replay()
            next(running)
            start = clock()
            rates[name].append(next(running) / (clock() - start))
    for name, each in rates.items():
        print(f"{name:34}{statistics.median(each):12,.0f} steps a second")
    return rates


def compare(rates, ours, theirs, target=None):
    ratios = [a / b for a, b in zip(rates[ours], rates[theirs], strict=True)]
    ratio = statistics.median(rates[ours]) / statistics.median(rates[theirs])
    goal = f", target {target}" if target else ""
    print(f"{ours} / {theirs}: {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f}){goal}")
    return target is None or ratio >= target


def speed(rounds):
    if hasattr(os, "sched_setaffinity"):  # or else JAX would use every core
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    games = Batch(GAMES, seed=0)
    recorded(games, WARM_UP)  # so that the games are at all stages
    start, numbers, ended = recorded(games, STEPS)
    print(f"{GAMES} games, each dealt anew after {GAMES * STEPS / ended:.0f} steps on average")

    def observing():
        yield
        for _ in range(STEPS):
            games.observe()
        yield GAMES * STEPS

    replays = {
        "step and mask": lambda: batch_replay(start, numbers, observing=False),
        "crazy_eights": crazy_eights(),
        "with observations": lambda: batch_replay(start, numbers, observing=True),
        "PettingZoo": pettingzoo(),
        "observing alone": observing,
        "zeroing as much memory": lambda: zeroing(games.observe().shape),
    }
    try:
        replays["sparrow_mahjong"] = sparrow_mahjong()
    except ModuleNotFoundError:
        print("pgx is not installed, so it is left out")
    rates = measure(replays, rounds, time.process_time)
    targets = [
        ("step and mask", "crazy_eights", 10),
        ("with observations", "PettingZoo", 50),
        ("with observations", "sparrow_mahjong", 1),
        ("observing alone", "zeroing as much memory", None),
    ]
    met = [compare(rates, *target) for target in targets if target[1] in rates]

    tracemalloc.start()
    games = Batch(MEDIUM, 4)
    held = (tracemalloc.get_traced_memory()[0] - games.mask.nbytes) / MEDIUM
    print(f"a game takes {held:.0f} bytes besides its mask, target under 1000")
    return all(met) and held < 1000


def repeated(small, size, threads):
    """The games of a small batch over and over, since playing a large one in would take minutes."""
    games = Batch(size, threads=threads)
    games._games[:] = np.resize(small._games, size)
    games._games["index"], games._mask = np.arange(size), None
    return games


def side_by_side(start, numbers):
    """Two batches, each stepped by its own thread. They share nothing and never wait."""
    replays = [batch_replay(start, numbers, observing=False) for _ in range(2)]
    for replay in replays:
        next(replay)
    yield
    with ThreadPoolExecutor(2) as pool:
        yield sum(pool.map(next, replays))


def threads(rounds):
    small = Batch(GAMES, seed=0)
    recorded(small, WARM_UP)
    start, numbers, _ = recorded(small, 30)

    def replay(function, size, count=1, **options):
        rows = [np.resize(row, size) for row in numbers]
        return functools.partial(function, repeated(start, size, count), rows, **options)

    def one_and_two(size, out=None):
        options = {"observing": out is not None, "out": out}
        return {f"threads={n}": replay(batch_replay, size, n, **options) for n in (1, 2)}

    observations = np.ones((MEDIUM, small.encoding.observation_size), np.float32)
    for title, out in ("", None), (", with observations", observations):
        print(f"{MEDIUM:,} games{title}")
        rates = measure(one_and_two(MEDIUM, out), rounds, time.perf_counter)
        compare(rates, "threads=2", "threads=1")
    print(f"{LARGE:,} games")
    replays = one_and_two(LARGE) | {"two separate halves": replay(side_by_side, LARGE // 2)}
    rates = measure(replays, rounds, time.perf_counter)
    compare(rates, "two separate halves", "threads=1")
    return compare(rates, "threads=2", "threads=1", 1.7)


def first(rounds):
    code = """
import time
from threex8.adapters.gymnasium import VectorEnvironment
for opponent in None, "compiled":
    VectorEnvironment(8, opponent=opponent).reset()
    print(f"with opponent={opponent!r}: {time.process_time():.1f} s of CPU so far")
"""
    with tempfile.TemporaryDirectory() as cache:
        for label in ("compiling", "from the cache"):
            print(label, flush=True)
            environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    return True


def main():
    parts = {part.__name__: part for part in (speed, threads, first)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=parts, default="speed")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    return int(not parts[arguments.part](arguments.rounds))


if __name__ == "__main__":
    raise SystemExit(main())
