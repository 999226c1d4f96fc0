"""The speed of the environments, and the strength of the compiled opponent.

    python tests/benchmarks/environments.py pettingzoo    # beside PettingZoo's Texas Hold'em
    python tests/benchmarks/environments.py opponents     # a learner's steps against each opponent
    python tests/benchmarks/environments.py strength      # "compiled" against HeuristicBot

The environments take turns, and CPU time is measured. Resets count towards it. The exit status is 1
if threex8 is slower than Hold'em as its ``env()`` makes it, or if the compiled opponent gives under
10 times HeuristicBot's steps or wins under 40% of their games.
"""

import argparse
import random
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from support.row_builder import RowBuilder

import threex8 as tx
from threex8 import arena
from threex8._encoding.settings import Settings
from threex8.adapters._episode import CompiledBot
from threex8.adapters.gymnasium import VectorEnvironment
from threex8.adapters.pettingzoo import env

PEER, BARE_PEER = "texas_holdem_v4", "texas_holdem_v4, unwrapped"


def steps_per_second(game, seconds, seed):
    """A step is ``last()``, a random choice from the mask, and ``step()``."""
    rng, steps = random.Random(seed), 0
    game.reset(seed=seed)
    start = time.process_time()
    while time.process_time() - start < seconds:  # whole games, since late steps cost more
        for _ in game.agent_iter():
            seen, _, terminated, truncated, _ = game.last()
            if terminated or truncated:
                game.step(None)
            else:
                game.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += 1
        game.reset()
    return steps / (time.process_time() - start)


def report(rates, peer):
    """Print the medians of the rounds, and return each one's ratio to the peer's."""
    medians = {name: statistics.median(each) for name, each in rates.items()}
    print(f"{'':28}{'steps/s':>9}{'range':>20}{'ratio':>8}")
    for name, median in medians.items():
        spread = f"{min(rates[name]):,.0f} - {max(rates[name]):,.0f}"
        print(f"{name:28}{median:9,.0f}{spread:>20}{median / medians[peer]:8.2f}")
    return {name: median / medians[peer] for name, median in medians.items()}


def pettingzoo(rounds):
    from pettingzoo.classic.rlcard_envs import texas_holdem

    ours = {f"threex8, {players} players": env(players) for players in (2, 3, 4)}
    games = {PEER: texas_holdem.env(), BARE_PEER: texas_holdem.raw_env(), **ours}
    rates = {name: [] for name in games}
    for seed in range(rounds):
        for name, game in games.items():
            rates[name].append(steps_per_second(game, 1, seed))
    ratios = report(rates, PEER)
    return all(ratios[name] >= 1 for name in ours)


def learning(opponent, steps):
    """Yields the rate of each round of steps in 1,024 games. The learner's own time is left out."""
    games = VectorEnvironment(1024, opponent=opponent)
    learner, (observations, info) = RowBuilder(games.encoding), games.reset(seed=0)
    while True:
        seconds = 0
        for _ in range(steps):
            numbers = learner(observations, info["action_mask"])
            seconds -= time.process_time()
            observations, *_, info = games.step(numbers)
            seconds += time.process_time()
        yield games.num_envs * steps / seconds


def opponents(rounds):
    """Each opponent plays the same stretch of the same deals, which takes in whole games."""
    runs = {str(name): learning(name, 30) for name in ("heuristic", "compiled", None)}
    rates = {name: [] for name in runs}
    for _ in range(rounds):
        for name, run in runs.items():
            rates[name].append(next(run))
    return report(rates, "heuristic")["compiled"] >= 10


def strength(rounds):
    is_strong = True
    for players, games in (2, 200 * rounds), (4, 40 * rounds):
        bot = CompiledBot(Settings(players, tx.STANDARD, 200 * players, 0))
        bot.stateless = True
        result = arena.run([bot, *["heuristic"] * (players - 1)], games=games, workers=1)
        print(result, end="\n\n")
        is_strong &= result.standings[0].win_rate.value >= 0.8 / players
    return is_strong


def main():
    parts = {part.__name__: part for part in (pettingzoo, opponents, strength)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=parts, default="pettingzoo")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    return int(not parts[arguments.part](arguments.rounds))


if __name__ == "__main__":
    raise SystemExit(main())
