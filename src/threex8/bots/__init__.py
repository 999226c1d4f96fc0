"""Computer players. A bot is any callable ``(View, random.Random) -> Action``."""

from threex8.bots._heuristic import HeuristicBot
from threex8.bots._protocol import Bot
from threex8.bots._random import RandomBot
from threex8.bots._search import SearchBot

__all__ = ["Bot", "HeuristicBot", "RandomBot", "SearchBot"]

Bot.__module__ = __name__  # as signatures in the manual should name it
