"""The strong level."""

import random
from typing import final

import attrs

import threex8 as tx
from threex8.bots._heuristic import HeuristicBot


@final
@attrs.frozen
class SearchBot:
    """The strong level. It does not search yet, and plays as `HeuristicBot` does."""

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision."""
        return HeuristicBot()(view, rng)
