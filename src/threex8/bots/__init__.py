"""Computer players. A bot is any callable ``(View, random.Random) -> Action``."""

from threex8._text.help import publish
from threex8.bots._heuristic import HeuristicBot
from threex8.bots._names import named
from threex8.bots._protocol import Bot
from threex8.bots._random import RandomBot
from threex8.bots._search import SearchBot

__all__ = ["Bot", "HeuristicBot", "RandomBot", "SearchBot", "named"]

publish(globals())
