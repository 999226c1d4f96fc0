"""How long the readers take for a huge text: python tests/benchmarks/formats.py

Times are CPU seconds, the best of three. The peer is a real record of 10,000 actions.
"""

import contextlib
import resource
import sys
import time
from pathlib import Path

import threex8 as tx
from threex8 import codec, records

sys.path.append(str(Path(__file__).parents[1]))
from support.play import stalling_actions

HEADER = '[Format "3x8 1"] [Players "2"] [Seed "7"]\n'
START = tx.new_game(2, seed=7)
TEXTS = {
    "10,000 actions": (
        records.loads,
        records.dumps(tx.Game(START, stalling_actions(START, 10_000))),
    ),
    "record, one action": (records.loads, HEADER + "play" + " 1" * 1_900_000),
    "record, dashes": (records.loads, HEADER + "--\n" * 1_300_000),
    "record, titles": (records.loads, "x\n" * 1_990_000 + HEADER),
    "record, prose": (records.loads, HEADER + "```\n" + "x\n" * 1_990_000),
    "record, empty lines": (records.loads, HEADER + "\n" * 3_900_000),
    "record, size": (records.loads, (HEADER + "grow, draw\n" * 1_000_000).encode()),
    "record, entries": (records.loads, HEADER + '[a "b"]\n' * 490_000),
    "record, set-up": (records.loads, HEADER + '[Rules ""]' * 390_000),
    "record, nesting": (records.loads, HEADER + "{" + "\\n" * 1_990_000 + "{"),
    "JSON, size": (codec.loads, "0," * 10_000_000),
    "JSON, numbers": (codec.loads, "[" + "0," * 1_990_000 + "0]"),
    "JSON, nesting": (codec.loads, "[]" * 124_000 + "[" * 33),
}


def seconds(call, *arguments):
    times = []
    for _ in range(3):
        start = time.process_time()
        call(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def read_or_refuse(read, content):
    with contextlib.suppress(tx.FormatError):
        read(content)


def main():
    print("text                    seconds")
    for name, (read, content) in TEXTS.items():
        print(f"{name:19} {seconds(read_or_refuse, read, content):13.2f}")
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # as Linux counts
    print(f"peak memory: {kilobytes // 1000} MB")


if __name__ == "__main__":
    main()
