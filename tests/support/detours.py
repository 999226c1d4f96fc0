"""Tells through the core alone whether a turn took a longer way than it needed."""

import itertools

import threex8 as tx
from threex8 import arena


def table(state):
    """What a player sees, apart from the order of the slots and of the piles."""
    players = [(player.hand, sorted(player.rows, key=repr)) for player in state.players]
    return players, sorted(state.discard), sorted(state.removed)


def after(state, actions):
    for action in actions:
        state = tx.apply(state, action)
    return state


def first_plan(actions):
    """A turn's actions before its first draw."""
    return tuple(action for action in actions if not isinstance(action, tx.Draw | tx.Take))


def is_detour(state, plan):
    """Whether a plan shifts, although a play without a shift leaves the same table."""
    if not any(isinstance(action, tx.Shift) for action in plan):
        return False
    [play] = [action for action in plan if isinstance(action, tx.Play)]
    discards = [action for action in plan if isinstance(action, tx.DiscardRow)]
    reached = table(after(state, plan))
    slots = range(state.rules.row_slots)
    direct = [(*discards, tx.Play(play.cards, slot), tx.SkipShift()) for slot in slots]
    return any(table(end) == reached for end in _ends(state, direct))


def plays(bot, count):
    """The first plays of a bot's games with itself, each as its state and its plan."""
    games = (arena.play_game([bot] * (2 + seed % 3), seed=seed) for seed in itertools.count())
    turns = ((game.states[t.offset], first_plan(t.actions)) for game in games for t in game.turns)
    played = ((state, plan) for state, plan in turns if tx.Play in map(type, plan))
    return list(itertools.islice(played, count))


def _ends(state, plans):
    """The states after those of the plans that are legal."""
    for plan in plans:
        try:
            yield after(state, plan)
        except tx.IllegalActionError:
            continue
