"""An evaluator fitted by self-play to the chance of winning. Its costs are log odds against.

Each player gets a score from their rows and what the viewer knows of their hand. The mover's cost
is the opponents' combined score less their own, so it counts what a block does to an opponent and
what the display still offers to the next player.
"""

import functools
from itertools import combinations
from typing import NamedTuple

import threex8 as tx
from threex8.bots import _weights as weights
from threex8.bots._bitboards import EMPTY, Cards, Rows, highest, union
from threex8.bots._evaluator import WON, Evaluator, SearchContext, combined, logistic
from threex8.bots._features import (
    COLOUR_SIZE,
    COLOURS,
    LENGTH,
    STAGES,
    Features,
    Surroundings,
    Vector,
)
from threex8.bots._formula import Formula

_LARGEST_HAND = 20  # self-play hardly ever shows the network a larger one
_SHORT_GAME = 0.8  # with fewer rows to win the network is too sure, so this scales its log odds


def knows(view: tx.View) -> bool:
    """Whether the game is near enough to those that the network was fitted on."""
    rules = view.rules
    return (
        (rules.colours, rules.cards_per_colour) == (COLOURS, COLOUR_SIZE)
        and rules.row_length == LENGTH
        and rules.rows_to_win < rules.row_slots <= STAGES + 1
        and len(view.hand) <= _LARGEST_HAND
    )


class _Opponent(NamedTuple):
    """An opponent as the mover's turn finds them."""

    features: Features
    rows: Rows
    units: Vector


class Network:
    """Estimates the chance of winning."""

    def __init__(self, context: SearchContext, layers: weights.Layers | None = None) -> None:
        self.context = context
        self._layers = layers or weights.fitted()
        self._trust = 1.0 if context.rules.rows_to_win == STAGES else _SHORT_GAME
        self._oppositions: dict[Cards, float] = {}
        self._known_units: dict[tuple[int, int, Rows, Cards, int], Vector] = {}
        self._known_features: dict[tuple[int, int], Features] = {}

    def cost(self, rows: Rows, hand: Cards, owed: int) -> float:
        """The log odds against winning."""
        units = self._units(self._mover, self._layers.own, rows, hand, owed)
        return self._opposition(self.context.display & ~hand) - self._layers.own.output(units)

    def cost_of_growing(self, rows: Rows, hand: Cards) -> float:
        """The cost after growing the hand, with a card still to be chosen from a new display."""
        units = self._units(self._mover, self._layers.own, rows, hand, 1)
        units += self._mover.growing(self._stage(rows), hand)
        return self._opposition(0) - self._layers.own.output(units)

    def harm(self, seat: int, rows: Rows) -> float:
        """How much lower the opponents' combined score is after a block."""
        display = self.context.display
        blocked = self._opponent(seat, rows, self._opponents[seat].features)
        after = self._combined({**self._opponents, seat: blocked}, display)
        return self._opposition(display) - after

    def chance(self, cost: float) -> float:
        """The mover's chance of winning at this cost."""
        return 1.0 if cost == WON else logistic(-cost * self._trust)

    def score(self, seat: int, rows: Rows, hand: Cards, unseen: int, wait: int) -> float:
        """The score of any seat."""
        features = self._features(seat, wait)
        layer = self._layer(seat)
        position = seat, wait, rows, hand, unseen
        if position not in self._known_units:
            self._known_units[position] = self._units(features, layer, rows, hand, unseen)
        units = self._known_units[position]
        if not wait:
            units += features.offer(rows, self._stage(rows), hand, self.context.display)
        return layer.output(units) * self._trust

    def _units(
        self, features: Features, layer: weights.Layer, rows: Rows, hand: Cards, unseen: int
    ) -> Vector:
        """The hidden layer's input for a position.

        The network knows games with one spare slot. If there are more, it is shown the choice of
        slots that it rates best.
        """
        stage = self._stage(rows)
        known_slots = stage + 2
        if len(rows) == known_slots:
            return features.position(rows, stage, hand, unseen)
        choices = dict.fromkeys(combinations(rows, known_slots))
        sums = [features.position(kept, stage, hand, unseen) for kept in choices]
        return max(sums, key=layer.output)

    def _layer(self, seat: int) -> weights.Layer:
        return self._layers.own if seat == self.context.view.seat else self._layers.public

    def _stage(self, rows: Rows) -> int:
        return self.context.needed(rows) - 1

    def _features(self, seat: int, wait: int) -> Features:
        if (seat, wait) not in self._known_features:
            around = _surroundings(self.context, seat, wait)
            features = Features(self._layer(seat).vectors, around, self.context.takes)
            self._known_features[seat, wait] = features
        return self._known_features[seat, wait]

    @functools.cached_property
    def _mover(self) -> Features:
        seat = self.context.view.current
        return self._features(seat, self.context.wait(seat))

    @functools.cached_property
    def _opponents(self) -> dict[int, _Opponent]:
        context = self.context
        return {
            seat: self._opponent(seat, context.rows[seat], self._features(seat, context.wait(seat)))
            for seat in context.opponents()
        }

    def _opponent(self, seat: int, rows: Rows, features: Features) -> _Opponent:
        hand = self.context.hands[seat]
        units = self._units(features, self._layer(seat), rows, hand, self.context.unseen(seat))
        return _Opponent(features, rows, units)

    def _opposition(self, display: Cards) -> float:
        """The opponents' combined score, if the mover leaves these cards in the display."""
        if (score := self._oppositions.get(display)) is None:
            score = self._oppositions[display] = self._combined(self._opponents, display)
        return score

    def _combined(self, opponents: dict[int, _Opponent], display: Cards) -> float:
        scores = []
        for seat, (features, rows, units) in opponents.items():
            if not features.around.wait:
                units += features.offer(rows, self._stage(rows), self.context.hands[seat], display)
            scores.append(self._layers.public.output(units))
        return combined(scores)


def _surroundings(context: SearchContext, seat: int, wait: int) -> Surroundings:
    """The network's inputs about the table around a seat.

    The opponents' rows count only when that seat is the viewer.
    """
    view = context.view
    others = [other for other in range(len(view.players)) if other != seat]
    held = union([context.hands[other] for other in others if other != view.seat])
    watched = [context.rows[other] for other in others] if seat == view.seat else []
    return Surroundings(
        numbers=context.numbers,
        pool=context.pool,
        threats=tuple([_threat(context, blockers, held) for blockers in context.blockers]),
        targets=_targets(context, watched),
        lead=min([STAGES * LENGTH, *(_work(context, rows) for rows in watched)]),
        players=len(view.players),
        wait=wait,
        draw_pile_size=context.later_pile_size,
    )


def _threat(context: SearchContext, blockers: Cards, held: Cards) -> int:
    """3 if an opponent is known to hold one of these blockers. Else the hidden ones, up to 2."""
    return 3 if blockers & held else min((blockers & context.hidden).bit_count(), 2)


def _targets(context: SearchContext, opponents: list[Rows]) -> tuple[int, ...]:
    """By blocker, the length of the longest of the opponents' rows that it could block."""
    longest = [0] * COLOURS
    for rows in opponents:
        for row in rows:
            if EMPTY < row <= context.numbers:
                colour = highest(row) // COLOUR_SIZE
                longest[colour] = max(longest[colour], min(row.bit_count(), LENGTH - 1))
    halves = [blocker.halves for blocker in context.rules.blockers]
    return tuple([max(longest[one.background], longest[other.background]) for one, other in halves])


def _work(context: SearchContext, rows: Rows) -> int:
    """The cards that a player has yet to lay, if every card in their rows is of use."""
    laid = (union(rows) & context.numbers).bit_count()
    return max(context.needed(rows) * LENGTH - laid, 0)


def evaluator_for(context: SearchContext) -> Evaluator:
    """The network where it knows the game, and else the formula."""
    return Network(context) if knows(context.view) else Formula(context)


def best_evaluator(view: tx.View) -> Evaluator:
    """`evaluator_for` the position that a view shows."""
    return evaluator_for(SearchContext(view))
