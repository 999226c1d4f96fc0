"""Fair matches between bots: every deal is played from every seat."""

from threex8.arena._game import BotError, play_game
from threex8.arena._match import StoppedError, run
from threex8.arena._results import Estimate, Failure, Result, Standing

__all__ = [
    "BotError",
    "Estimate",
    "Failure",
    "Result",
    "Standing",
    "StoppedError",
    "play_game",
    "run",
]
