"""Bots that misbehave, for the arena's tests. Workers import them from here."""

import os
import sys
import threading
from pathlib import Path

import threex8 as tx
from threex8.bots import RandomBot

SHORT = tx.Rules(row_length=3, rows_to_win=1)
NOT_A_BOT = 7
plain = RandomBot()
anonymous = lambda view, rng: plain(view, rng)  # noqa: E731


def staller(view, rng):
    """Never plays a card."""
    return next(a for a in reversed(tx.legal_actions(view)) if not isinstance(a, tx.Play))


def sometimes_raises(view, rng):
    if rng.random() < 0.05:
        raise KeyError("no plan")
    return plain(view, rng)


def first(view, rng):
    return tx.legal_actions(view)[0]


def fussy(view, rng):
    """Depends on no built-in bot, whose play may change from one release to the next."""
    if rng.random() < 0.02:
        raise KeyError("no plan")
    return first(view, rng)


def cheats(view, rng):
    return tx.Pass()


def forgets(view, rng):
    pass


def exits(view, rng):
    sys.exit(3)


def chatters(view, rng):
    print("thinking")
    return plain(view, rng)


def dies_late(view, rng):
    if rng.random() < 0.002:
        os._exit(1)
    return plain(view, rng)


def hangs_late(view, rng):
    """Leaves a file named after its process in the working folder, and never answers."""
    if rng.random() < 0.002:
        Path(f"{os.getpid()}.hung").touch()
        threading.Event().wait()
    return plain(view, rng)


class Tiring:
    """Plays well for as many decisions as one game has at most, and then cheats."""

    def __init__(self):
        self.decisions = []

    def __call__(self, view, rng):
        self.decisions.append(view.ply)
        return tx.Pass() if len(self.decisions) > view.ply + 1 else plain(view, rng)


class Locked:
    """Can be neither copied nor pickled."""

    def __init__(self):
        self.lock = threading.Lock()

    def __call__(self, view, rng):
        return plain(view, rng)
