"""Fit the networks by self-play, and write their weights.

    PYTHONPATH=tests python -m training.fit_network src/threex8/bots/network.bin

Each round plays some games with the weights so far, while another thread trains on the latest
rounds. The games are dealt by Numba's generator, so none is a deal of the arena. The same command
gives the same file on the same kind of processor, with the libraries that the file names.
"""

import argparse
import json
import platform
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import numpy as np
from support.fingerprint import fingerprint
from training import learner, self_play, simulation

from threex8.bots import _weights

UNITS = 96, 32  # of the own and the public layer
WINDOW = 25  # the most rounds that are trained on
PASSES = 3  # how often a sample is trained on, on average
RATE = 4e-4


def fit(rounds, games, seed):
    """Yield the weights of the own and the public layer, at the start and after each round."""
    dealing, learning = np.random.default_rng(seed).spawn(2)
    networks = [learner.Network(learning, units) for units in UNITS]
    window, drift = [], 0.0
    with ThreadPoolExecutor(1) as pool:

        def play(number):
            playing = simulation.new_networks(*(network.average.copy() for network in networks))
            seeds = dealing.integers(2**32, size=games).tolist()
            exploring = 1 - 0.8 * number / rounds
            return pool.submit(self_play.play_games, playing, seeds, exploring, drift)

        yield [network.average for network in networks]
        coming = play(0)
        for number in range(1, rounds + 1):
            samples, turns, drift = coming.result()
            if number < rounds:
                coming = play(number)
            window = [*window, samples][-min(1 + number // 3, WINDOW) :]
            steps = 1 + PASSES * int(samples.count[0]) // learner.BATCH
            rate = RATE * (1 - 0.95 * (number - 1) / rounds)
            error = learner.train(networks, window, steps, rate, learning)
            print(
                f"round {number}: {turns:.2f} turns, drift {drift:.3f}, error {error:.4f}, "
                f"{time.process_time():.0f} s of CPU",
                flush=True,
            )
            yield [network.average for network in networks]


def dumps(layers, provenance):
    """The bytes of a weights file."""
    header = {
        "format": _weights.FORMAT,
        "features": fingerprint(),
        "units": [each.shape[1] for each in layers],
        "scale": _weights.SCALE,
        **provenance,
    }
    data = b""
    for each in layers:
        stored = np.rint(each.ravel() * _weights.SCALE).astype(int) + _weights.ZERO
        if not 0 <= stored.min() <= stored.max() < 2**16:
            raise ValueError("a weight does not fit 16 bits")
        data += np.uint8(stored & 255).tobytes() + np.uint8(stored >> 8).tobytes()
    return json.dumps(header).encode() + b"\n" + zlib.compress(data, 9)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("--rounds", type=int, default=400)
    parser.add_argument("--games", type=int, default=300, help="in a round")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    settings = {name: getattr(arguments, name) for name in ("rounds", "games", "seed")}
    provenance = {
        "command": "PYTHONPATH=tests python -m training.fit_network network.bin "
        + " ".join(f"--{name} {value}" for name, value in settings.items()),
        "seed": arguments.seed,
        "versions": {
            "python": platform.python_version(),
            **{name: metadata.version(name) for name in ("numpy", "numba", "llvmlite")},
        },
    }
    for done, layers in enumerate(fit(**settings)):
        if done == arguments.rounds or (done and not done % 25):
            arguments.output.write_bytes(dumps(layers, {**provenance, "rounds_done": done}))


if __name__ == "__main__":
    main()
