"""A yardstick for the bots: a one-turn greedy player with a hand of 8.

It shares no code with them. It grows to 8 cards, tries every legal play with every legal shift,
and takes the pair that leaves the best rows. ``training/tune.py`` finds its weights.
"""

import functools
from typing import NamedTuple

import threex8 as tx

HAND = 8


class Weights(NamedTuple):
    """In cards laid."""

    completed: float = 3.217  # a completed row, besides its cards
    long: float = 0.007  # times the square of a row's length
    height: float = 0.27  # lost for each missing card, times how high the row ends
    cramped: float = 1.542  # lost by a row that has few cards above it for each that it lacks
    gaps: float = 1.899  # lost for gaps as wide as all cards
    blocked: float = 1.363
    spare: float = 0.632  # the share that counts of the weakest row
    played: float = 0.273  # for each card that the play replaces
    grow: float = 0.214  # a play must gain more than this
    block: float = 0.954  # for each card of the row that is blocked
    colour: float = 1.975  # a card on display, for each of its colour in the hand
    fit: float = 0.722  # and for fitting a row closely
    unseen: float = 1.109  # a card from the pile


TUNED = Weights()


@functools.lru_cache(maxsize=50_000)
def worth(weights, rules, cards, blocked):
    missing = rules.row_length - len(cards)
    if not cards or missing <= 0:
        return bool(cards) * (
            rules.row_length * (1 + weights.long * rules.row_length) + weights.completed
        )
    above = rules.number_cards - 1 - cards[-1]
    return (
        len(cards) * (1 + weights.long * len(cards))
        - weights.height * missing * cards[-1] / rules.number_cards
        - weights.cramped * min(3 * missing / (above + 1), 3)
        - weights.gaps * (cards[-1] - cards[0]) / rules.number_cards
        - weights.blocked * blocked
    )


class Greedy:
    def __init__(self, weights=TUNED):
        self.weights = weights

    def __call__(self, view, rng):
        if isinstance(view.phase, tx.Drawing):
            return max(tx.legal_actions(view), key=lambda action: self.appeal(view, action))
        state = tx.sample_state(view, rng)  # only to try out plays, which show no hidden card
        if isinstance(view.phase, tx.Shifting):
            return self.best_shift(state)[1]
        return self.choose(view, state)

    def worths(self, state):
        rules = state.rules
        return [
            worth(
                self.weights,
                rules,
                rules.cards[: rules.row_length] if row.completed else row.cards,
                row.blocker is not None,
            )
            for row in state.players[state.current].rows
        ]

    def total(self, worths):
        return sum(worths) - (1 - self.weights.spare) * min(worths)

    def best_shift(self, state):
        rules, rows, source = state.rules, state.players[state.current].rows, state.phase.row
        before = self.worths(state)
        best = self.total(before), tx.SkipShift()
        for shift in tx.legal_actions(state):
            if isinstance(shift, tx.Shift):
                after, cards = before.copy(), rows[source].cards
                after[source] = worth(self.weights, rules, cards[: -shift.count], False)
                joined = rows[shift.to].cards + cards[-shift.count :]
                after[shift.to] = worth(self.weights, rules, joined, False)
                if self.total(after) > best[0] + 1e-9:
                    best = self.total(after), shift
        return best

    def choose(self, view, state):
        actions, worths = tx.legal_actions(view), self.worths(state)
        if len(view.hand) < HAND and tx.GrowHand() in actions:
            return tx.GrowHand()
        rows = view.players[view.current].rows
        weakest = min(range(len(rows)), key=worths.__getitem__)
        if worths[weakest] < 0 and all(row.cards for row in rows):
            return tx.DiscardRow(weakest)

        def gain(action):
            match action:
                case tx.Play(cards):
                    after = self.best_shift(tx.apply(state, action))[0]
                    return after - self.total(worths) + self.weights.played * len(cards)
                case tx.Block(_, player, row):
                    return self.weights.block * len(view.players[player].rows[row].cards)
                case tx.GrowHand():
                    return self.weights.grow
            return -100

        return max(actions, key=gain)

    def appeal(self, view, action):
        rules = view.rules
        if not isinstance(action, tx.Take):
            return self.weights.unseen if action == tx.Draw() else -100
        if rules.is_blocker(action.card):
            return 0
        size, card = rules.cards_per_colour, action.card
        same = sum(held // size == card // size for held in view.hand)
        rows = [row for row in view.players[view.current].rows if not row.completed]
        gaps = [card - (row.cards[-1] if row.cards else -1) for row in rows]
        gap = min((gap for gap in gaps if gap > 0), default=None)
        return (
            0
            if gap is None
            else self.weights.colour * same + self.weights.fit * 2 / (1 + gap / size)
        )
