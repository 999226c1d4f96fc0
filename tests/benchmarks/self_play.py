"""Games that the network plays against itself, as samples for fit_network.py.

A sample is a position's features, and the turns that it should be estimated at.
"""

import random

import threex8 as tx
from threex8.bots._cards import pack, pack_rows, singles
from threex8.bots._features import DRAWING, FEATURES, GROWING, RIVAL, Features, as_tables
from threex8.bots._formula import Formula
from threex8.bots._network import Network
from threex8.bots._options import options
from threex8.bots._outlook import Outlook
from threex8.bots._planning import WON, play_plans

MAX_TURNS = 100
TRACE = 0.7  # the lambda of TD(lambda)
NOISE, WHIM = 0.08, 0.04  # exploration: in turns, and as the chance of any option at all


class Listing(tuple):
    """With these for vectors, the sum for a position lists its features."""

    __slots__ = ()

    def __add__(self, other):
        return Listing((*self, *other))

    def __radd__(self, zero):
        return self


INDICES = as_tables([Listing([index]) for index in range(FEATURES)])


def network_samples(seed, tables):
    """One game's samples, and its length in turns for each player."""
    rng = random.Random(seed)
    rules = tx.Rules(hand_size=rng.randrange(19)) if rng.random() < 0.08 else tx.STANDARD
    players = rng.choice([2] * 10 + [3, 4])
    state = tx.new_game(players, seed=seed, rules=rules)
    samples = []
    # For each seat and turn: features that describe the position before it, the estimate for that
    # position, and the better estimate that the turn gave.
    histories = [[] for _ in range(players)]
    waiting = [[] for _ in range(players)]
    estimates = [None] * players
    while not state.is_over and state.turn < MAX_TURNS:
        seat = state.current
        view = tx.view(state, seat)
        judge = Network(Outlook(view), tables)
        describe = Features(judge.outlook, INDICES).total
        samples += growing_samples(judge, describe, view, rng)
        state, outcome = play_turn(judge, describe, state, rng, samples)
        histories[seat].append((waiting[seat], estimates[seat], outcome))
        if state.is_over:
            break
        mover, rival = state.players[seat], state.players[state.current]
        position = pack_rows(mover.rows), pack(mover.hand), 0
        waiting[seat], estimates[seat] = [describe(*position, DRAWING)], judge.turns(*position)
        if rng.random() < 0.35:
            unknown = len(rival.hand) - len(rival.known)
            waiting[state.current].append(
                describe(pack_rows(rival.rows), pack(rival.known), unknown, RIVAL)
            )
    for history in histories:
        surprise = 0.0
        for described, estimate, outcome in reversed(history):
            target = outcome + TRACE * surprise
            samples += [(features, target) for features in described]
            surprise = 0.0 if estimate is None else target - estimate
    return samples, state.turn / players


def formula_samples(seed):
    """The formula's own estimates for good and bad turns of a game, as a start for the network."""
    rng, samples = random.Random(seed), []
    players, rules = rng.choice([2, 2, 3, 4]), tx.Rules(hand_size=rng.randrange(2, 16))
    state = tx.new_game(players, seed=seed, rules=rules)
    while not state.is_over and state.turn < MAX_TURNS:
        view = tx.view(state, state.current)
        judge = Formula(Outlook(view))
        describe = Features(judge.outlook, INDICES).total
        plans = play_plans(judge, pack_rows(view.players[view.current].rows), pack(view.hand))
        for plan in rng.sample(plans, min(6, len(plans))):
            kind, owed = rng.choice(
                [(DRAWING, plan.owed), (DRAWING, 0), (DRAWING, 0), (GROWING, 1), (RIVAL, plan.owed)]
            )
            if plan.turns != WON:
                position = plan.rows, plan.hand, owed
                samples.append((describe(*position, kind), judge.turns(*position)))
        state, _ = play_turn(judge, describe, state, rng, [])
    return samples, state.turn / len(state.players)


def play_turn(judge, describe, state, rng, samples):
    """The state after a turn, and the turns that were needed before it, as far as it shows.

    That is judged before any unseen card is drawn, which keeps the luck of the draw out of it, and
    without what exploring gave away.
    """
    turn, outcome, judged = state.turn, 1.0, False
    while state.turn == turn and not state.is_over:
        found = options(judge, tx.view(state, state.current))
        chosen = found[0]
        if not isinstance(state.phase, tx.Drawing):
            if rng.random() < WHIM and chosen.score != WON:
                chosen = rng.choice(found)
            else:
                chosen = min(found, key=lambda option: option.score + rng.gauss(0, NOISE))
            outcome -= chosen.score - found[0].score + chosen.harm
            if isinstance(state.phase, tx.Choosing) and chosen.score != WON:
                samples += drawing_samples(judge, describe, rng.choice(found).plan, rng)
        elif not judged:
            outcome, judged = outcome + chosen.plan.turns, True
        state = tx.apply(state, chosen.action)
    return state, 1.0 if state.is_over else outcome


def some_hidden(judge, hand, count, rng):
    hidden = list(singles(judge.outlook.hidden & ~hand))
    return rng.sample(hidden, count) if len(hidden) >= count else []


def drawing_samples(judge, describe, plan, rng):
    """A card that is still to be drawn is worth the mean of what it could be."""
    rows, hand, owed = plan.rows, plan.hand, plan.owed
    taken = list(singles(hand & pack(judge.outlook.view.display)))
    while taken and (not owed or rng.random() < 0.5):
        hand, owed = hand ^ taken.pop(), owed + 1
    cards = some_hidden(judge, hand, 3, rng)
    if not owed or not cards:
        return []
    mean = sum(judge.turns(rows, hand | card, owed - 1) for card in cards) / len(cards)
    return [(describe(rows, hand, owed, DRAWING), mean)]


def growing_samples(judge, describe, view, rng):
    """Growing the hand is worth the best of a new display and the pile."""
    rows, hand = pack_rows(view.players[view.current].rows), pack(view.hand)
    cards = some_hidden(judge, hand, view.rules.display_size, rng)
    if not cards or rng.random() < 0.5:
        return []
    best = min(judge.turns(rows, hand, 1), *(judge.turns(rows, hand | card, 0) for card in cards))
    return [(describe(rows, hand, 1, GROWING), best)]
