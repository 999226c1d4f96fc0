"""Turns that a player could make, each with what an evaluator thinks of its result."""

from typing import NamedTuple

from threex8._evaluation.bitboards import EMPTY, Cards, Row, Rows, replaced, singles
from threex8._evaluation.evaluator import WON, Evaluator
from threex8._evaluation.moves import Play, Shift, plays, shifts


class Position(NamedTuple):
    """Where a turn leaves the mover. Positions sort from best to worst."""

    cost: float
    rows: Rows
    hand: Cards
    owed: int
    """The cards still to be drawn."""


class Plan(NamedTuple):
    """A way to a position."""

    position: Position
    discard: Row
    """A row to discard first, or ``EMPTY``. A row is kept until its slot is wanted."""
    play: Play | None
    """None if the cards have been played already."""
    shift: Shift


def judged(evaluator: Evaluator, rows: Rows, hand: Cards, owed: int) -> Position:
    """A position with its cost."""
    has_won = evaluator.context.needed(rows) <= 0
    return Position(WON if has_won else evaluator.cost(rows, hand, owed), rows, hand, owed)


def play_plans(evaluator: Evaluator, rows: Rows, hand: Cards) -> list[Plan]:
    """Each promising play with each promising shift, best first."""
    context = evaluator.context
    starts = {EMPTY: rows}
    if EMPTY not in rows:
        weakest = min(rows, key=lambda row: evaluator.cost(replaced(rows, row, EMPTY), hand, 0))
        starts[weakest] = replaced(rows, weakest, EMPTY)
    plans: dict[tuple[Rows, Cards], Plan] = {}
    for discard, start in starts.items():
        for play in plays(context, start, hand):
            left, owed = hand ^ play.cards, play.cards.bit_count()
            is_needless = discard != EMPTY and play.row != EMPTY
            for shift in shifts(context, play.row & context.numbers | play.cards, play.others):
                if (shift.rows, left) in plans or (is_needless and not _fills_a_slot(shift)):
                    continue
                position = judged(evaluator, shift.rows, left, owed)
                plans[shift.rows, left] = Plan(position, discard, play, shift)
    return sorted(plans.values())


def shift_plans(evaluator: Evaluator, rows: Rows, row: Row, hand: Cards, owed: int) -> list[Plan]:
    """Each promising shift from the row just played to, and none, best first."""
    place = rows.index(row)
    others = rows[:place] + rows[place + 1 :]
    starts = {EMPTY: others}
    if EMPTY not in others:
        starts.update({other: replaced(others, other, EMPTY) for other in others})
    plans: dict[Rows, Plan] = {}
    for discard, start in starts.items():
        for shift in shifts(evaluator.context, row, start):
            if shift.rows not in plans and (discard == EMPTY or _fills_a_slot(shift)):
                position = judged(evaluator, shift.rows, hand, owed)
                plans[shift.rows] = Plan(position, discard, None, shift)
    return sorted(plans.values())


def with_takes(evaluator: Evaluator, position: Position) -> Position:
    """The position after taking those cards of the display that are better than unseen ones."""
    while position.owed and position.cost != WON:
        cards = singles(evaluator.context.display & ~position.hand)
        best = min((taking(evaluator, position, card) for card in cards), default=position)
        if best.cost >= position.cost:
            break
        position = best
    return position


def taking(evaluator: Evaluator, position: Position, card: Cards) -> Position:
    """The position after one of the owed cards."""
    hand, owed = position.hand | card, position.owed - 1
    return Position(evaluator.cost(position.rows, hand, owed), position.rows, hand, owed)


def _fills_a_slot(shift: Shift) -> bool:
    return bool(shift.cards) and shift.target == EMPTY
