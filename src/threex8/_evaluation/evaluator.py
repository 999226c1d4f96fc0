"""What the formula and the network have in common."""

import math
from collections.abc import Sequence
from typing import Protocol

from threex8._evaluation.bitboards import Cards, Rows
from threex8._evaluation.context import SearchContext

WON = -1000.0
"""The cost of a win: below any estimate."""


class Evaluator(Protocol):
    """Judges the positions that could follow from one view.

    A cost is for the viewer, who is the mover, at the end of their turn. Lower is better, and its
    unit is the evaluator's own. A score is for any seat: the softmax of all seats' scores is their
    chances of winning.
    """

    context: SearchContext

    def cost(self, rows: Rows, hand: Cards, owed: int) -> float:
        """With these rows and this hand, and ``owed`` cards to be drawn from the pile."""

    def cost_of_growing(self, rows: Rows, hand: Cards) -> float:
        """With a card to be chosen from a new display."""

    def harm(self, seat: int, rows: Rows) -> float:
        """How much it takes off the cost if a block leaves an opponent with these rows."""

    def chance(self, cost: float) -> float:
        """The mover's chance of winning at this cost."""

    def score(self, seat: int, rows: Rows, hand: Cards, unseen: int, wait: int) -> float:
        """For a seat with ``unseen`` more cards, whose next turn comes after ``wait`` others."""


def odds(score: float) -> float:
    """The exponential, cut to 24 bits so that it does not depend on the platform's last digit."""
    mantissa, exponent = math.frexp(math.exp(min(max(score, -300.0), 300.0)))
    return math.ldexp(round(mantissa * 2**24), exponent - 24)


def combined(scores: Sequence[float]) -> float:
    """The score of one opponent who is as likely to win as all of these together."""
    if len(scores) == 1:
        return scores[0]
    return round(math.log(math.fsum(map(odds, scores))) * 2**20) / 2**20


def logistic(score: float) -> float:
    """The chance that these log odds stand for."""
    return 1 / (1 + odds(-score))
