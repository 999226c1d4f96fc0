"""How the arena scales: with a second worker, and in memory with ten times the games.

python tests/benchmarks/arena_scaling.py workers    # needs two idle cores
python tests/benchmarks/arena_scaling.py memory     # needs Linux
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "threex8", "arena", "--json"]


def match(*words):
    """The seconds of the whole command, the peak memory of its largest process, and the wins."""
    began = time.perf_counter()
    with subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE) as process:
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    wins = [bot["wins"] for bot in result["standings"]]
    return time.perf_counter() - began, usage.ru_maxrss / 1024, wins


def workers():
    ratios = []
    for _ in range(3):
        one, two = (match("heuristic", "random", "--games", 1000, "--workers", n) for n in (1, 2))
        assert one[2] == two[2], "the results differ"
        ratios.append(one[0] / two[0])
        print(f"1,000 games: {one[0]:.1f} s with one worker, {two[0]:.1f} s with two", flush=True)
    print(f"Two workers give {statistics.median(ratios):.2f} times one (the median of three).")


def memory():
    for games in (1000, 5000, 10_000):
        peak = match("random", "random", "--games", games, "--workers", 2)[1]
        print(f"{games:,} games: {peak:.1f} MB at the peak, in the largest process", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["workers", "memory"])
    {"workers": workers, "memory": memory}[parser.parse_args().what]()
