"""A judge made of rules of thumb, which holds for any rules.

A player needs as many turns as there is work left, counted in cards, over the cards that a hand
of that size lays in a turn. Only the four basic operations are used, in a fixed order, so every
platform gets the same result.
"""

from itertools import pairwise
from typing import NamedTuple

from threex8.bots._cards import Cards, Rows, pack
from threex8.bots._outlook import Outlook


class Weights(NamedTuple):
    """In cards of work, unless said otherwise. ``tests/benchmarks/tune.py`` finds them."""

    row: float = 1.712  # for each row that is needed, besides its cards
    cramped: float = 0.079  # for each missing card, times how little room there is above the row
    room: float = 0.021  # softens that, as a share of the cards to come
    blocked: float = 0.407
    spare: float = 0.862  # the share that counts of a row beyond those needed
    empty: float = 0.029  # saved by an empty slot, to play and shift through
    joinable: float = 0.123  # saved for each card of a row that could be shifted whole onto another
    single: float = 0.035  # saved by a colour in the hand that fits a row
    further: float = 0.525  # saved by each further card of that colour
    homeless: float = 0.928  # the share of that which counts if only an empty slot takes them
    close: float = 0.107  # saved by each card in the hand that would leave a small gap
    finishing: float = 0.909  # saved by holding a play that completes a row
    blocker: float = 0.427  # saved by holding one
    unseen: float = 0.222  # saved by each card still to be drawn
    choice: float = 0.077  # saved by choosing it from a new display
    pace: float = 1.877  # cards a turn with an empty hand
    pace_per_card: float = 1.835  # and more, times the hand's cards for each colour


TUNED = Weights()


class Formula:
    """Estimates the turns to a win."""

    def __init__(self, outlook: Outlook, weights: Weights = TUNED) -> None:
        rules = outlook.rules
        self.outlook, self._weights = outlook, weights
        self._coming = outlook.pool | pack(outlook.view.hand) & outlook.numbers
        self._pace = weights.pace_per_card * (1 - 1 / rules.cards_per_colour) / rules.colours
        self._rows: dict[Cards, tuple[float, int, Cards, Cards]] = {}
        self._layouts: dict[Rows, tuple[float, Cards, Cards, list[tuple[int, Cards]]]] = {}
        self._groups: dict[Cards, list[Cards]] = {}

    def turns(self, rows: Rows, hand: Cards, owed: int) -> float:
        """For a player who is about to draw ``owed`` cards from the pile."""
        return self._turns(rows, hand, owed, 0.0)

    def turns_after_growing(self, rows: Rows, hand: Cards) -> float:
        """For a player who is about to choose a card from a new display."""
        return self._turns(rows, hand, 1, self._weights.choice)

    def turns_of_rival(self, rows: Rows, known: Cards, unknown: int) -> float:
        """For another player, of whose hand only a part is known."""
        return self._turns(rows, known, unknown, 0.0)

    def _turns(self, rows: Rows, hand: Cards, owed: int, saved: float) -> float:
        weights, numbers = self._weights, hand & self.outlook.numbers
        if (layout := self._layouts.get(rows)) is None:
            layout = self._layouts[rows] = self._layout(rows)
        if (groups := self._groups.get(numbers)) is None:
            groups = self._groups[numbers] = self.outlook.groups(numbers)
        work, fits, close, wants = layout
        homeless = 0.0 if rows[0] else weights.homeless
        for group in groups:
            fitting = (group & fits).bit_count()
            if fitting:
                saved += weights.single + weights.further * (fitting - 1)
            saved += homeless * weights.further * (group.bit_count() - (fitting or 1))
        for missing, takes in wants:
            if (numbers & takes).bit_count() >= missing and any(
                (group & takes).bit_count() >= missing for group in groups
            ):
                saved += weights.finishing
        saved += weights.close * (numbers & close).bit_count() + weights.unseen * owed
        saved += weights.blocker * (hand ^ numbers).bit_count()
        # However good the hand, laying its cards must remain a gain.
        left = work * work / (4 * saved) if 2 * saved > work > 0 else work - saved
        return left / (weights.pace + self._pace * (numbers.bit_count() + owed))

    def _layout(self, rows: Rows) -> tuple[float, Cards, Cards, list[tuple[int, Cards]]]:
        """The work that rows leave, the cards that fit one or come close, and what each lacks."""
        outlook, weights = self.outlook, self._weights
        length, needed = outlook.rules.row_length, outlook.needed(rows)
        costs, fits, close, wants = [], 0, 0, []
        for row in rows:
            if not row:
                costs.append(float(length))
                continue
            if (facts := self._rows.get(row)) is None:
                facts = self._rows[row] = self._row(row)
            cost, missing, takes, near = facts
            costs.append(cost)
            wants.append((missing, takes))
            fits, close = fits | takes, close | near
        work = weights.row * needed + (weights.empty if rows[0] else 0.0)
        for rank, cost in enumerate(sorted(costs)):
            work += cost if rank < needed else weights.spare * cost / (rank - needed + 1)
        for lower, higher in pairwise(rows):
            if lower and higher & outlook.takes(lower) == higher:
                work -= weights.joinable * min(lower.bit_count(), higher.bit_count())
        return work, fits, close, wants

    def _row(self, row: Cards) -> tuple[float, int, Cards, Cards]:
        """A row's work, its missing cards, the cards that fit it, and those that come close."""
        outlook, weights, rules = self.outlook, self._weights, self.outlook.rules
        cards, takes = row & outlook.numbers, outlook.takes(row)
        missing = rules.row_length - cards.bit_count()
        room = (takes & self._coming).bit_count() / (self._coming.bit_count() or 1)
        cost = missing * (1 + weights.cramped * (1 - room) / (room + weights.room))
        if cards != row:
            cost += weights.blocked
        if takes.bit_count() < missing:
            cost = max(cost, rules.row_length + 0.5)  # it is dead, unless it is shifted
        if cost > rules.row_length:  # a row can be given up, so it is never much worse than none
            cost = rules.row_length + 2 * (cost - rules.row_length) / cost
        stride = 2 * rules.number_cards // rules.row_length
        return cost, missing, takes, takes & ((1 << (cards.bit_length() + stride)) - 1)
