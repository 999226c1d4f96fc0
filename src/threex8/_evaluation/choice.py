"""Which evaluator judges a view."""

import threex8 as tx
from threex8._evaluation.context import SearchContext
from threex8._evaluation.evaluator import Evaluator
from threex8._evaluation.formula import Formula
from threex8._evaluation.network import Network, knows


def best_evaluator(view: tx.View) -> Evaluator:
    """The network where it knows the game, and else the formula."""
    context = SearchContext(view)
    return Network(context) if knows(view) else Formula(context)
