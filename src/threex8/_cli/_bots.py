"""Bots as the command line names them."""

import sys
from pathlib import Path

import threex8 as tx
from threex8 import bots

BOT_HELP = (
    "random or easy, heuristic or medium, search or hard (with a budget: search:64), "
    "or your own as module:name"
)


def load_bot(name: str) -> bots.Bot:
    """The bot of that name. Its module may lie in the working folder, as for ``python -m``."""
    try:
        return bots.named(name)
    except tx.InvalidValueError:
        pass
    folder = str(Path.cwd())
    if not sys.flags.safe_path and folder not in sys.path:
        sys.path.insert(0, folder)
    return bots.named(name, allow_import=True)
