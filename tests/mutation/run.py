"""Run mutmut on the core: ``python tests/mutation/run.py``.

It fails unless 98% of the mutants are killed and each survivor is listed here as equivalent.
"""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TARGET = 0.98

# A part of the mutated line, and why the change cannot be observed.
EQUIVALENT = {
    '"XXXX".join(card_names[:1])': "it joins at most one item",
    '"XXXX".join(card_names[-1:])': "it joins at most one item",
    "reversed(range(len(order)))": "the last swap is of a card with itself",
    "if (cards) or True else ()": "filtering no cards gives none",
    "_LARGEST_CACHED_GROUP": "the cache changes no result",
    "range(1, len(group) + 2)": "no choice has more cards than its group",
    "cards[0] <= row.cards[-1]": "a card that is to join a row is not in that row",
    "assert_never(None)": "the line never runs",
}


def mutmut(*arguments, **options):
    command = [sys.executable, "-m", "mutmut", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, text=True, **options).stdout


def main():
    shutil.rmtree(ROOT / "mutants", ignore_errors=True)
    mutmut("run", *sys.argv[1:])
    lines = mutmut("results", "--all", "true", capture_output=True).splitlines()
    results = dict(line.strip().split(": ") for line in lines)
    alive = [name for name, result in results.items() if result not in ("killed", "timeout")]
    unexplained = 0
    for name in alive:
        diff = mutmut("show", name, capture_output=True)
        added = "\n".join(line for line in diff.splitlines() if line.startswith("+"))
        reasons = [reason for part, reason in EQUIVALENT.items() if part in added]
        print(f"{name}: equivalent, since {reasons[0]}" if reasons else f"NEEDS A TEST:\n{diff}")
        unexplained += not reasons
    killed = len(results) - len(alive)
    print(f"{killed} of {len(results)} mutants killed ({killed / len(results):.1%})")
    return unexplained > 0 or killed < TARGET * len(results)


if __name__ == "__main__":
    sys.exit(main())
