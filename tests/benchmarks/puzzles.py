"""How many endgame puzzles the analysis solves: a table of docs/reference/analysis.md.

    python tests/benchmarks/puzzles.py

The result is the same on every run.
"""

import argparse
import sys
from pathlib import Path

import threex8 as tx
from threex8 import analysis

sys.path.append(str(Path(__file__).parents[1]))
from support import puzzles


def is_certain(state):
    viewers = [None, *range(len(state.players))]
    return all(analysis.win_chances(tx.view(state, seat))[state.current] == 1 for seat in viewers)


def is_listed(state):
    """Whether a review lists passing up the win."""
    return bool(analysis.review(tx.Game(state, [tx.GrowHand()])).mistakes())


def report(kind, results):
    print(f"{kind}: {sum(results)} of {len(results)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=40, help="puzzles of each kind")
    parser.add_argument("--playouts", type=int, default=24, help="for each choice")
    parser.add_argument("--seed", type=int, default=1000, help="that of the first puzzle")
    arguments = parser.parse_args()
    count, seed = arguments.count, arguments.seed
    wins = puzzles.first(count, puzzles.open_win, seed)
    report("an open win is certain", [is_certain(state) for state in wins])
    report("a missed win is listed", [is_listed(state) for state in wins])
    report("block", [each.is_solved() for each in puzzles.first(count, puzzles.block, seed)])
    for kind in (puzzles.denial, puzzles.race, puzzles.discard):
        found = puzzles.first(count, kind, seed, playouts=arguments.playouts)
        report(kind.__name__, [each.is_solved() for each in found])
