"""Looking further ahead: playing options on over sampled hidden cards."""

import math
import random

import attrs

import threex8 as tx
from threex8.bots._evaluator import WON, Evaluator
from threex8.bots._network import best_evaluator
from threex8.bots._planning import Option, options

_CANDIDATES = 4
_NOISE = 0.25  # in log odds: how far the difference between two options scatters in one sample
# The evaluator's own opinion counts as so many samples. It errs least about a card's worth.
_PRIOR: dict[type, int] = {tx.Choosing: 7, tx.Shifting: 6, tx.Drawing: 16}
_RESERVE = 8  # cards of the pile for each turn, so that the next turn draws the same in any rollout


def search(evaluator: Evaluator, found: list[Option], samples: int, rng: random.Random) -> Option:
    """The option that wins most often, when all are played on with the same hidden cards."""
    view, lead = evaluator.context.view, evaluator.chance(found[0].cost)
    prior = _PRIOR[type(view.phase)]
    totals = {option: prior * evaluator.chance(option.cost) for option in _candidates(found)}
    noise = _NOISE * lead * (1 - lead)
    for left in range(samples, 0, -1):
        # Give up on those that the remaining samples would hardly bring back.
        lowest = max(totals.values()) - noise * math.sqrt(left)
        totals = {option: total for option, total in totals.items() if total >= lowest}
        if len(totals) == 1:
            break
        state = tx.sample_state(view, rng)
        for option in totals:
            totals[option] += _rollout(state, option)
    return max(totals, key=totals.__getitem__)


def _candidates(found: list[Option]) -> list[Option]:
    """The best options that are not the same draws in another order."""
    distinct: dict[object, Option] = {}
    for option in found:
        is_draw = isinstance(option.actions[0], tx.Draw | tx.Take)
        distinct.setdefault(option.position if is_draw else option, option)
    return list(distinct.values())[:_CANDIDATES]


def _rollout(state: tx.State, option: Option) -> float:
    """The mover's chance, as they judge it when they plan their next turn after this option."""
    seat = state.current
    while True:
        state = _play_turn(state, option)
        if state.is_over:
            return float(state.winner == seat)
        evaluator = best_evaluator(tx.view(state, state.current))
        option = options(evaluator)[0]
        if option.cost == WON:
            return float(state.current == seat)
        if state.current == seat:
            return evaluator.chance(option.cost)


def _play_turn(start: tx.State, option: Option) -> tx.State:
    """The state after a turn. What it left of its reserve goes to the bottom of the draw pile."""
    state = start
    while True:
        for action in option.actions:
            state = tx.apply(state, action)
        if not isinstance(option.actions[0], tx.GrowHand):  # which brings a new display
            state = _draw_as_planned(state, option)
        if state.is_over or state.turn != start.turn:
            break
        option = options(best_evaluator(tx.view(state, state.current)))[0]
    unused = _RESERVE - (len(start.draw_pile) - len(state.draw_pile))
    if state.shuffles != start.shuffles or unused <= 0:
        return state
    return attrs.evolve(state, draw_pile=state.draw_pile[unused:] + state.draw_pile[:unused])


def _draw_as_planned(state: tx.State, option: Option) -> tx.State:
    while isinstance(state.phase, tx.Drawing):
        wanted = [card for card in state.display if option.position.hand >> card & 1]
        action = tx.Take(wanted[0]) if wanted else tx.Draw()
        if tx.why_illegal(state, action):
            break
        state = tx.apply(state, action)
    return state
