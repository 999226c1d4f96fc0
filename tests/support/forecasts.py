"""Stated chances of winning, and how well they come true."""

import random
import statistics
from typing import NamedTuple

import threex8 as tx
from threex8 import analysis, arena

BINS = 10
VIEWERS = "the mover", "another player", "a spectator"


class Forecast(NamedTuple):
    viewer: str
    chance: float
    won: bool


def forecasts(bot, players, seed, rules=tx.STANDARD):
    """Every seat's stated chance, by one kind of viewer at one random decision of each turn."""
    game, rng = arena.play_game([bot] * players, seed=seed, rules=rules), random.Random(seed)
    for turn in game.turns if game.state.is_over else ():
        state = game.states[turn.offset + rng.randrange(len(turn.actions))]
        other = (state.current + rng.randrange(1, players)) % players
        viewer, seat = rng.choice(list(zip(VIEWERS, (state.current, other, None), strict=True)))
        for player, chance in enumerate(analysis.win_chances(tx.view(state, seat))):
            yield Forecast(viewer, chance, player == game.state.winner)


def binned(stated):
    """For each tenth of the scale: the mean stated chance, the share that won, and the count."""
    bins = [[] for _ in range(BINS)]
    for each in stated:
        bins[min(int(each.chance * BINS), BINS - 1)].append(each)
    return [
        (statistics.fmean(f.chance for f in fs), statistics.fmean(f.won for f in fs), len(fs))
        for fs in bins
        if fs
    ]


def mean_gap(stated):
    """The expected calibration error."""
    return sum(abs(chance - won) * count for chance, won, count in binned(stated)) / len(stated)


def brier_score(stated):
    return statistics.fmean((each.chance - each.won) ** 2 for each in stated)
