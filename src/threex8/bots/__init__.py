"""Computer players. A bot is any callable ``(View, random.Random) -> Action``."""

from threex8.bots._bots import Bot, HeuristicBot, RandomBot, SearchBot
from threex8.bots._names import named

__all__ = ["Bot", "HeuristicBot", "RandomBot", "SearchBot", "named"]
