"""Bots that misbehave, for the arena's tests. Workers import them from here."""

import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import threex8 as tx
from threex8.bots import RandomBot

SHORT = tx.Rules(row_length=3, rows_to_win=1)
NOT_A_BOT = 7
ENVIRONMENT = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
plain = RandomBot()
lock = threading.Lock()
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


def fails_by(ending, view, rng):
    """Like `fussy`, and in the same games, but with an ending of the caller's choice."""
    if rng.random() < 0.02:
        ending()
    return first(view, rng)


def dies(view, rng):
    os._exit(3)


def stalls_and_dies(view, rng):
    return staller(view, rng) if view.turn < 60 else os._exit(3)


def spin():
    """Starts a child, leaves files named after both processes, and gets stuck in one C call."""
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
    Path(f"{child.pid}.child").touch()
    Path(f"{os.getpid()}.hung").touch()
    re.match("(a+)+$", "a" * 80 + "b")


def hangs_late(view, rng):
    if rng.random() < 0.002:
        spin()
    return plain(view, rng)


def hangs_as_second(view, rng):
    if view.seat == 1 and view.turn > 1:
        spin()
    return first(view, rng)


def asks(view, rng):
    raise LookupError(input())


class Heavy:
    """Counts how often it is made or copied."""

    made = 0

    def __init__(self):
        Heavy.made += 1

    def __deepcopy__(self, memo):
        return type(self)()

    def __call__(self, view, rng):
        return plain(view, rng)

    play = __call__


class HeavyAndStateless(Heavy):
    stateless = True


class DiesWhenCopied(Heavy):
    def __deepcopy__(self, memo):
        os._exit(5)


class HangsWhenMade(Heavy):
    def __init__(self):
        spin()


class HangsWhenCopied(Heavy):
    def __deepcopy__(self, memo):
        spin()


class HangsWhenLoaded(Heavy):
    def __reduce__(self):
        return spin, ()


class SlowToCopy(Heavy):
    def __deepcopy__(self, memo):
        time.sleep(1)
        return self


class Tunable:
    """Its settings are what it was made with. Its other attributes differ in every run."""

    def __init__(self, weights=(), *, model=None):
        self.weights, self._model, self.made_at = weights, model, os.urandom(8)

    def __call__(self, view, rng):
        return first(view, rng)

    play = __call__


def dies_at_once(*_):
    os._exit(1)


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


DEPTH = 1
SEEN = {}


def holding(held, *, default=0):
    """A closure that reads what it has captured."""

    def bot(view, rng, *, keyword=default):
        return first(view, (held, keyword))

    return bot


def remembering():
    """A closure with a cache of its own, which also fills one of its module."""
    cache = {}

    def bot(view, rng):
        SEEN[len(SEEN)] = cache[view.ply] = first(view, DEPTH)
        return cache[view.ply]

    return bot


class Renaming:
    """Keeps its setting under another name than its parameter's."""

    bias = 0

    def __init__(self, weight):
        self.doubled = 2 * weight

    def __call__(self, view, rng):
        return first(view, self.doubled + self.bias)


class Keeping:
    """Keeps any value, under another name than its parameter's."""

    def __init__(self, value):
        self.kept = value

    def __call__(self, view, rng):
        return first(view, self.kept)


NAMED = holding({"gap": 1})
