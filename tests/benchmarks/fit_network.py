"""Fit SearchBot's network by self-play, and write its weights.

    python tests/benchmarks/fit_network.py --games 100000 src/threex8/bots/network.bin

It learns by temporal differences how many turns a position is from a win. Each round plays a few
games with the weights so far, and then trains on the positions of the latest rounds. The first
rounds are played by HeuristicBot's formula. Deals come from seeds of 2**64 and up, which no
measurement uses. It needs NumPy and SciPy.
"""

import argparse
import functools
import math
import random
import time
import zlib
from pathlib import Path

import numpy as np
from scipy import sparse

import threex8 as tx
from threex8.bots._cards import pack, pack_rows, singles
from threex8.bots._features import DRAWING, FEATURES, GROWING, RIVAL, SHAPES, Features, as_tables
from threex8.bots._formula import Formula
from threex8.bots._network import SCALE, UNITS, Network, pack_weights
from threex8.bots._options import options
from threex8.bots._outlook import Outlook
from threex8.bots._planning import WON, play_plans

FIRST_SEED = 2**64
ROUND, FORMULA_ROUNDS, MAX_TURNS = 100, 2, 100
RATE = 1.5e-3
TRACE = 0.7  # the lambda of TD(lambda)
NOISE, WHIM = 0.08, 0.04  # exploration: in turns, and as the chance of any option at all
MEMORY, WIDTH, BATCH, PASSES = 1_500_000, 112, 1024, 26
SIGNS = np.repeat(np.float32([1, -1]), UNITS // 2)

# With these for vectors, the sum for a position lists its features.


class Listing(tuple):
    __slots__ = ()

    def __add__(self, other):
        return Listing((*self, *other))

    def __radd__(self, zero):
        return self


INDICES = as_tables([Listing([index]) for index in range(FEATURES)])


def self_play(seed, make_judge):
    """One game's samples as (features, turns), and its length in turns for each player."""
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
        judge = make_judge(Outlook(view))
        describe = Features(judge.outlook, INDICES).total
        samples += unseen_card_samples(judge, describe, view, rng)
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
    state = tx.new_game(
        rng.choice([2, 2, 3, 4]), seed=seed, rules=tx.Rules(hand_size=rng.randrange(2, 16))
    )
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
                samples.append(
                    (
                        describe(plan.rows, plan.hand, owed, kind),
                        judge.turns(plan.rows, plan.hand, owed),
                    )
                )
        state, _ = play_turn(judge, describe, state, rng, [])
    return samples, state.turn / len(state.players)


def smoothed(weights):
    """Blur each table along each of its indices, so that a sample also teaches its neighbours."""
    result, start = np.empty_like(weights), 0
    for shape in SHAPES.values():
        end = start + math.prod(shape)
        table = weights[start:end]
        for axis, size in enumerate(shape):
            table = blur(size) @ table.reshape(math.prod(shape[:axis]), size, -1)
        result[start:end], start = table.reshape(-1, UNITS), end
    return result


@functools.cache
def blur(size):
    distance = np.subtract.outer(range(size), range(size)) / max(1, size / 7)
    kernel = 0.6 * np.eye(size) + np.exp(-(distance**2) / 2) + 0.15
    return np.float32(kernel / np.sqrt((kernel**2).sum(axis=1).mean()))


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


def unseen_card_samples(judge, describe, view, rng):
    """Growing the hand is worth the best of a new display and the pile."""
    rows, hand = pack_rows(view.players[view.current].rows), pack(view.hand)
    cards = some_hidden(judge, hand, view.rules.display_size, rng)
    if not cards or rng.random() < 0.5:
        return []
    best = min(judge.turns(rows, hand, 1), *(judge.turns(rows, hand | card, 0) for card in cards))
    return [(describe(rows, hand, 1, GROWING), best)]


class Learner:
    """The weights, the latest samples, and Adam. Play uses a running average of the weights."""

    def __init__(self):
        self.rng = np.random.default_rng(0)
        self.weights = self.rng.normal(0, 0.01, (FEATURES, UNITS)).astype(np.float32)
        self.weights[:, :4] += 0.03  # units that start, and mostly stay, linear
        self.average = self.weights.copy()
        self.first, self.second = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self.features = np.full((MEMORY, WIDTH), -1, np.int16)
        self.targets = np.zeros(MEMORY, np.float32)
        self.seen = self.steps = 0

    def remember(self, samples):
        for features, target in samples:
            place = self.seen % MEMORY
            self.features[place] = -1
            self.features[place, : len(features)] = features[:WIDTH]
            self.targets[place] = target
            self.seen += 1

    def train(self, steps, rate):
        """Return the root mean square error, in turns."""
        window, loss = min(self.seen, MEMORY, 10_000 + self.seen // 3), 0.0
        for _ in range(steps):
            places = (self.seen - 1 - self.rng.integers(window, size=BATCH)) % MEMORY
            features = self.features[places]
            used = features >= 0
            starts = np.concatenate([[0], np.cumsum(used.sum(axis=1))])
            ones = np.ones(starts[-1], np.float32)
            inputs = sparse.csr_array((ones, features[used], starts), shape=(BATCH, FEATURES))
            hidden = inputs @ self.weights
            errors = np.maximum(hidden, 0) @ SIGNS - self.targets[places]
            loss += float(errors @ errors) / BATCH / steps
            gradient = inputs.T @ (np.clip(errors, -2, 2)[:, None] / BATCH * SIGNS * (hidden > 0))
            gradient = smoothed(gradient)
            self.steps += 1
            self.first += 0.1 * (gradient - self.first)
            self.second += max(0.002, 1 / self.steps) * (gradient * gradient - self.second)
            self.weights -= rate * (
                smoothed(self.first / (np.sqrt(self.second) + 1e-3)) + 0.03 * self.weights
            )
            self.average += max(0.004, 10 / (self.steps + 9)) * (self.weights - self.average)
        return loss**0.5

    def rounded(self):
        return np.rint(self.average * SCALE).astype("<i2").ravel()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("--games", type=int, default=100_000)
    arguments = parser.parse_args()
    learner, rounds = Learner(), arguments.games // ROUND
    for number in range(rounds):
        tables = pack_weights(learner.rounded().tolist())
        if number == FORMULA_ROUNDS:
            learner.seen = 0
        before, length = learner.seen, 0.0
        for game in range(ROUND):
            seed = FIRST_SEED + number * ROUND + game
            samples, turns = (
                formula_samples(seed)
                if number < FORMULA_ROUNDS
                else self_play(seed, functools.partial(Network, tables=tables))
            )
            learner.remember(samples)
            length += turns / ROUND
        rate = RATE * 1 * (0.1 + 0.9 * (1 - number / rounds))
        t = time.process_time()
        error = learner.train(PASSES * (learner.seen - before) // BATCH, rate)
        arguments.output.write_bytes(zlib.compress(learner.rounded().tobytes(), 9))
        print(
            f"{(number + 1) * ROUND} games, {time.process_time():.0f} s of CPU: "
            f"{length:.2f} turns each, error {error:.3f} train {time.process_time() - t:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
