"""Odds, chances of winning, advice on a move, and the review of a game. It needs no extra.

Each function uses only what the seat in question could know, and gives the same result every time.
A later release may judge better.
"""

from threex8.analysis._advice import Advice, advise
from threex8.analysis._chances import draw_odds, win_chances
from threex8.analysis._judging import review
from threex8.analysis._review import ChoiceReview, Review, TurnReview

__all__ = [
    "Advice",
    "ChoiceReview",
    "Review",
    "TurnReview",
    "advise",
    "draw_odds",
    "review",
    "win_chances",
]
