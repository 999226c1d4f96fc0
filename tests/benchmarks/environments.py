"""Steps per second of the PettingZoo environment, beside PettingZoo's own Texas Hold'em.

    python tests/benchmarks/environments.py

A step is ``last()``, a random choice from the mask, and ``step()``; resets count towards the time.
The environments take turns, and CPU time is measured. The exit status is 1 if threex8 is slower
than Hold'em as its ``env()`` makes it.
"""

import argparse
import random
import statistics
import time

from pettingzoo.classic.rlcard_envs import texas_holdem

from threex8.adapters.pettingzoo import env

PEER, BARE_PEER = "texas_holdem_v4", "texas_holdem_v4, unwrapped"


def steps_per_second(game, seconds, seed):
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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=1, help="for each environment and round")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()

    ours = {f"threex8, {players} players": env(players) for players in (2, 3, 4)}
    games = {PEER: texas_holdem.env(), BARE_PEER: texas_holdem.raw_env(), **ours}
    rates = {name: [] for name in games}
    for seed in range(arguments.rounds):
        for name, game in games.items():
            rates[name].append(steps_per_second(game, arguments.seconds, seed))

    medians = {name: statistics.median(rates[name]) for name in games}
    print(f"{'environment':28}{'steps/s':>9}{'range':>18}{'ratio':>7}")
    for name, median in medians.items():
        spread = f"{min(rates[name]):,.0f} - {max(rates[name]):,.0f}"
        print(f"{name:28}{median:9,.0f}{spread:>18}{median / medians[PEER]:7.2f}")
    return int(any(medians[name] < medians[PEER] for name in ours))


if __name__ == "__main__":
    raise SystemExit(main())
