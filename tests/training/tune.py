"""Tune the weights of HeuristicBot, or of the greedy yardstick, by self-play.

    PYTHONPATH=tests python -m training.tune heuristic --deals 6000

For each deal, all weights are nudged at random, and a bot with the nudge plays one with its
opposite, from both seats. The weights move towards the winner, by more if the loser was further
behind (simultaneous perturbation). It starts from the present weights and prints new ones. Deals
come from seeds of 2**65 and up, which no measurement uses.
"""

import argparse
import math
import random

from support import greedy

from threex8 import arena
from threex8.bots import _formula
from threex8.bots._evaluator import SearchContext
from threex8.bots._options import options

FIRST_SEED = 2**65
NUDGE, RATE = 0.25, 0.006  # both in the logarithm of a weight


def heuristic(weights):
    return lambda view, rng: options(_formula.Formula(SearchContext(view), weights))[0].actions[0]


def lead(bots, seed):
    """From about -2 to 2: how clearly the first seat wins."""
    state = arena.play_game(bots, seed=seed, max_turns=80).state
    if not state.is_over:
        return 0
    rules, rows = state.rules, state.players[1 - state.winner].rows
    lengths = sorted(rules.row_length if row.completed else len(row.cards) for row in rows)
    missing = rules.rows_to_win * rules.row_length - sum(lengths[-rules.rows_to_win :])
    return (1 - 2 * state.winner) * (0.5 + min(missing, 12) / 8)


def tune(make, start, deals, first_seed):
    rng = random.Random(first_seed)
    logs, mean = [math.log(weight) for weight in start], [0.0] * len(start)
    for deal in range(deals):
        signs = [rng.choice([-1, 1]) for _ in logs]
        bots = [
            make(
                type(start)(
                    *(math.exp(x + side * NUDGE * s) for x, s in zip(logs, signs, strict=True))
                )
            )
            for side in (1, -1)
        ]
        gain = lead(bots, first_seed + deal) - lead(bots[::-1], first_seed + deal)
        step = RATE * (1 - 0.7 * deal / deals) * gain
        logs = [x + step * sign for x, sign in zip(logs, signs, strict=True)]
        share = 1 / max(1, deal - deals // 2)  # the result is the mean of the second half
        mean = [m + share * (x - m) for m, x in zip(mean, logs, strict=True)]
    return type(start)(*(round(math.exp(x), 3) for x in mean))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot", choices=["heuristic", "greedy"])
    parser.add_argument("--deals", type=int, default=6000)
    parser.add_argument("--skip", type=int, default=0, help="deals that earlier runs have used")
    arguments = parser.parse_args()
    make, start = (
        (heuristic, _formula.TUNED)
        if arguments.bot == "heuristic"
        else (greedy.Greedy, greedy.TUNED)
    )
    print(tune(make, start, arguments.deals, FIRST_SEED + arguments.skip))


if __name__ == "__main__":
    main()
