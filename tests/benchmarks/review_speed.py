"""How fast reviews are beside those of earlier releases: a table of docs/reference/analysis.md.

    python tests/benchmarks/review_speed.py 5a5dc7c e2e7846

Each argument is a git revision, here those of 1.2.0 and 1.1.0. All versions review the same
records. They take turns, game by game, so that a busy machine slows them alike.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import threex8 as tx
from threex8 import analysis, arena, records

ROOT = Path(__file__).parents[2]


def unpacked(revision, folder):
    """The source folder of a revision."""
    archive = subprocess.check_output(["git", "archive", revision, "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder / revision, filter="data")
    return folder / revision / "src"


def certain_results(review):
    """Each chance of 0 or 1 that a review states, with its place."""
    for number, turn in enumerate(review.turns):
        stated = {
            "before": turn.before,
            "after": turn.after,
            "chart": review.chances[number + 1],
            "played": [choice.played.chance for choice in getattr(turn, "choices", ())],
            "best": [choice.best.chance for choice in getattr(turn, "choices", ())],
        }
        for name, chances in stated.items():
            for place, chance in enumerate(chances):
                if chance in (0, 1):
                    yield f"turn {number}, {name}[{place}]: {chance:.0f}"


def measure(record):
    """Review a record with the threex8 that this process has imported."""
    game = records.load(record)
    analysis.win_chances(tx.view(game.start, 0))  # loads the weights
    began = time.process_time()
    review = analysis.review(game)
    seconds = time.process_time() - began
    return {"seconds": seconds, "certain": list(certain_results(review)), "file": tx.__file__}


def measured_with(source, record):
    command = [sys.executable, __file__, "--record", record]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(source)})
    result = json.loads(output)
    assert Path(result["file"]).is_relative_to(source), "another threex8 was imported"
    return result


def compare(revisions, players, games, folder):
    sources = {"this tree": ROOT / "src"} | {each: unpacked(each, folder) for each in revisions}
    seconds = dict.fromkeys(sources, 0.0)
    certain = {name: set() for name in sources}
    for seed in range(games):
        record = folder / "game.3x8"
        records.dump(arena.play_game(["heuristic"] * players, seed=seed), record)
        for name, source in sources.items():
            result = measured_with(source, record)
            seconds[name] += result["seconds"] / games
            certain[name] |= {f"game {seed}, {each}" for each in result["certain"]}
    print(f"{players} players, {games} games: {seconds['this tree']:.2f} s a review")
    for name in revisions:
        lost = sorted(certain[name] - certain["this tree"])
        print(
            f"  {name}: {seconds[name]:.2f} s, {seconds[name] / seconds['this tree']:.2f} times "
            f"as long; {len(lost)} of its {len(certain[name])} certain results are lost",
            *lost,
            sep="\n    ",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("revisions", nargs="*", help="git revisions to compare with")
    parser.add_argument("--games", type=int, default=8, help="for each number of players")
    parser.add_argument("--record", help="only review this record, and print the result as JSON")
    arguments = parser.parse_args()
    if arguments.record:
        print(json.dumps(measure(arguments.record)))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            for count in (2, 4):
                compare(arguments.revisions, count, arguments.games, Path(temporary))
