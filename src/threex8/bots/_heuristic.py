"""The middle level."""

import random
from typing import final

import attrs

import threex8 as tx
from threex8._evaluation.context import SearchContext
from threex8._evaluation.evaluator import WON
from threex8._evaluation.formula import Formula
from threex8._evaluation.options import options
from threex8.bots._protocol import check_call
from threex8.bots._random import RandomBot, breaks_stall


@final
@attrs.frozen
class HeuristicBot:
    """The middle level: a good and quick player, who judges each turn by rules of thumb.

    It grows its hand early, collects colours, keeps gaps small, plans a play together with its
    shift, blocks the row that this sets back most, and gives up a row when its slot is worth more.

    >>> import random
    >>> import threex8 as tx
    >>> from threex8.bots import HeuristicBot
    >>> state = tx.new_game(2, seed=7)
    >>> HeuristicBot()(tx.view(state, 0), random.Random(0))
    GrowHand()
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
        best = options(Formula(SearchContext(view)))[0]
        if best.cost != WON and breaks_stall(view, rng):
            return RandomBot()(view, rng)
        return best.actions[0]
