"""Microseconds an action for long histories. Linear work costs the same at every length.

Run ``python tests/benchmarks/history.py``.
"""

import pickle
import sys
import time
from functools import reduce
from pathlib import Path

import threex8 as tx
from threex8 import records

sys.path.append(str(Path(__file__).parents[1]))
from support.play import stalling_actions

START = tx.new_game(2, seed=7)
LENGTHS = (10_000, 100_000)


def playing_and_reading(actions, read):
    game = tx.Game(START)
    for action in actions:
        game = game.play(action)
        read(game)


def costs(length):
    result = {}

    def timed(name, function, *arguments):
        start = time.process_time()
        value = function(*arguments)
        result[name] = (time.process_time() - start) / length * 1e6
        return value

    actions = list(stalling_actions(START, length))
    game = timed("append", reduce, tx.Game.play, actions, tx.Game(START))
    twin = timed("replay", tx.Game, START, actions)
    assert timed("compare", game.__eq__, twin)
    assert timed("unpickle", pickle.loads, timed("pickle", pickle.dumps, game)) == game
    assert timed("load", records.loads, timed("save", records.dumps, game)) == game
    timed("read last", playing_and_reading, actions, lambda game: game.actions_since(-1))
    timed("transcript", game.transcript, 0)
    return result


if __name__ == "__main__":
    short, long = map(costs, LENGTHS)
    print(f"{'actions':10}{LENGTHS[0]:10,}{LENGTHS[1]:10,}{'ratio':>8}")
    for name in short:
        print(f"{name:10}{short[name]:10.1f}{long[name]:10.1f}{long[name] / short[name]:8.2f}")
    for length in 1_000, 4_000:
        actions, start = list(stalling_actions(START, length)), time.process_time()
        playing_and_reading(actions, lambda game: game.actions)
        print(f"reading all actions after each of {length:,}: {time.process_time() - start:.3f} s")
