"""Types of options that several commands take."""

import argparse
import contextlib
from collections.abc import Callable


def number_in(kind: type[float], lowest: float, highest: float) -> Callable[[str], float]:
    """An option's type: an int or a float within limits, both included."""

    def number(text: str) -> float:
        with contextlib.suppress(ValueError):
            if lowest <= (value := kind(text)) <= highest:
                return value
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"must be {noun} from {lowest} to {highest:,}")

    return number
