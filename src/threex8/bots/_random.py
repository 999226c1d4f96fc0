"""The easy level."""

import random
from typing import final

import attrs

import threex8 as tx
from threex8._steering import steered_action
from threex8.bots._protocol import check_call


@final
@attrs.frozen
class RandomBot:
    """The easy level: random actions, weighted so that rows grow and games end."""

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision."""
        check_call(view, rng)
        return steered_action(tx.sample_state(view, rng), rng)
