"""The strong level."""

import math
import random
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8._evaluation.choice import best_evaluator
from threex8._evaluation.evaluator import WON
from threex8._evaluation.options import options
from threex8._evaluation.rollouts import search
from threex8.bots._protocol import check_call
from threex8.bots._random import RandomBot, breaks_stall

_MOST_SAMPLES = 100_000


def _samples(samples: SupportsIndex) -> int:
    return integer_in(samples, 0, _MOST_SAMPLES, "samples")


@final
@attrs.frozen(kw_only=True)
class SearchBot:
    """The strong level: it looks ahead over sampled hidden cards.

    A small network, fitted by self-play, ranks whole turns. Where the best are close, the bot deals
    the hidden cards at random, plays each on through the others' replies and its own next turn, and
    takes the one that leaves it most likely to win.

    The network knows the standard cards, rows of 8 and one spare slot. Under other rules, and with
    more than 20 cards in the hand, the rules of thumb of :class:`HeuristicBot` take its place.

    >>> from threex8.bots import SearchBot
    >>> SearchBot(samples=4)
    SearchBot(samples=4)

    :raises InvalidValueError: if ``samples`` is out of range.
    :raises WrongTypeError: if it is no integer.
    """

    samples: int = attrs.field(default=16, converter=_samples)
    """The budget: the most deals of the hidden cards for one decision, 0 to 100,000.

    That is for two players. Three get two thirds of them and four get half, since each takes
    longer. With 0, the bot trusts the network alone.
    """

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises InvalidValueError: if the view's seat is not to move.
        :raises WrongTypeError: if an argument has the wrong type.
        """
        check_call(view, rng)
        evaluator = best_evaluator(view)
        found = options(evaluator)
        if found[0].cost == WON:
            return found[0].actions[0]
        if breaks_stall(view, rng):
            return RandomBot()(view, rng)
        samples = math.ceil(2 * self.samples / len(view.players))
        return search(evaluator, found, samples, rng).actions[0]
