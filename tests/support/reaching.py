"""Asking what a Hypothesis strategy can reach."""

import contextlib

from hypothesis import given, settings


class _AllSeen(BaseException):
    """Stops Hypothesis at once, where an `Exception` would be shrunk."""


def never_seen(wanted, strategy, seen_in, examples=5000):
    """Those of the wanted things that `seen_in(example)` gives for no example."""
    missing = set(wanted)

    @settings(max_examples=examples, derandomize=True)
    @given(strategy)
    def look(example):
        missing.difference_update(seen_in(example))
        if not missing:
            raise _AllSeen

    with contextlib.suppress(_AllSeen):
        look()
    return missing
