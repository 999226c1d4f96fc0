"""Steps a second beside other rules libraries, memory for a kept state, and import time.

Run ``python tests/benchmarks/speed.py``. It exits with 1 if a target is missed.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import peers

import threex8 as tx

sys.path.append(str(Path(__file__).parents[1]))
from support.greedy import Greedy

GAMES_A_ROUND = 30
MOST_TURNS = 400
PEERS = {
    "python-chess": peers.python_chess,
    "RLCard UNO": peers.rlcard_uno,
    "OpenSpiel crazy_eights": peers.openspiel_crazy_eights,
}


def choices(seed):
    """A game between players who keep 8 cards, as each action's place in `legal_actions`."""
    state, places = tx.new_game(2 + seed % 3, seed=seed), []
    player, rng = Greedy(), random.Random(seed)
    while not state.is_over and state.turn < MOST_TURNS:
        action = player(tx.view(state, state.current), rng)
        places.append(tx.legal_actions(state).index(action))
        state = tx.apply(state, action)
    return seed, places


def replay(games):
    for seed, places in games:
        state = tx.new_game(2 + seed % 3, seed=seed)
        for place in places:
            state = tx.apply(state, tx.legal_actions(state)[place])


def every_state(games):
    states = []
    for seed, places in games:
        states.append(tx.new_game(2 + seed % 3, seed=seed))
        for place in places:
            states.append(tx.apply(states[-1], tx.legal_actions(states[-1])[place]))
    return states


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def step_rates(games):
    """Each round times games that this process has never seen, and then each peer."""
    rates, rng = {name: [] for name in ("threex8", *PEERS)}, random.Random(0)
    for start in range(0, len(games), GAMES_A_ROUND):
        fresh = games[start : start + GAMES_A_ROUND]
        steps = sum(len(places) for _, places in fresh)
        rates["threex8"].append(steps / seconds(replay, fresh))
        for name, playout in PEERS.items():
            rates[name].append(steps / seconds(playout, steps, rng))
    return rates


def import_seconds(programs, repeats=21):
    """The median time of each, in new processes that take turns, with compiled bytecode."""
    timed = "import time; t = time.process_time(); {}; print(time.process_time() - t)"
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

        def run(program):
            command = [sys.executable, "-c", timed.format(program)]
            return float(subprocess.check_output(command, env=env))

        _compiling, *runs = [list(map(run, programs)) for _ in range(1 + repeats)]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    seeds = range(parser.parse_args().rounds * GAMES_A_ROUND)
    with ProcessPoolExecutor(1) as elsewhere:  # so that choosing warms no cache here
        games = list(elsewhere.map(choices, seeds))

    rates, ratios = step_rates(games), {}
    for name, theirs in rates.items():
        each = [ours / other for ours, other in zip(rates["threex8"], theirs, strict=True)]
        ratios[name] = statistics.median(rates["threex8"]) / statistics.median(theirs)
        print(
            f"{name:24}{statistics.median(theirs):9,.0f} steps/s   "
            f"threex8 is {ratios[name]:.2f} times that ({min(each):.2f} to {max(each):.2f})"
        )

    tracemalloc.start()
    states = every_state(games[:GAMES_A_ROUND])
    kept = tracemalloc.get_traced_memory()[0] / len(states)
    tracemalloc.stop()
    hands = [len(s.players[s.current].hand) for s in states if s.phase == tx.Choosing()]
    print(f"a hand has {statistics.mean(hands):.1f} cards; a kept state costs {kept:.0f} bytes")

    imports = ["import chess", "import threex8"]
    theirs, _ = times = import_seconds(imports)
    for program, taken in zip(imports, times, strict=True):
        print(f"{program:24}{taken * 1000:6.1f} ms   {taken / theirs:.2f} times python-chess")

    targets = {
        "2.5 times python-chess": ratios["python-chess"] >= 2.5,
        "under 2 KB a state": kept < 2000,
    }
    for name, met in targets.items():
        print("met:   " if met else "MISSED:", name)
    return not all(targets.values())


if __name__ == "__main__":
    sys.exit(main())
