"""The choices that are worth making at a decision, as the core's actions, best first."""

from operator import attrgetter
from typing import NamedTuple

import threex8 as tx
from threex8._evaluation.bitboards import EMPTY, Row, pack_row, replaced, singles, unpack
from threex8._evaluation.evaluator import Evaluator
from threex8._evaluation.planning import (
    Plan,
    Position,
    judged,
    play_plans,
    shift_plans,
    taking,
    with_takes,
)

SHORTLIST = 6  # how many of the best plays are judged again with the display's cards
DISPLAY_HELP = 0.7  # a play whose cost is further behind will not catch up through them
_LOOK_FIRST = 1e-6  # if a card is drawn unseen anyway, do that first: the display will wait


class Option(NamedTuple):
    """A choice, and where the turn is expected to end after it."""

    cost: float
    """The position's cost, less the harm that a block does."""
    actions: tuple[tx.Action, ...]
    """All that is decided before the next card is seen."""
    position: Position
    """With the cards that are worth taking from the display."""


def options(evaluator: Evaluator) -> list[Option]:
    """The options of the viewer, who is to move. There is at least one, and all are legal."""
    context, view = evaluator.context, evaluator.context.view
    rows, hand = context.rows[view.current], context.hands[view.current]
    match view.phase:
        case tx.Drawing(owed):
            found = _draws(evaluator, judged(evaluator, rows, hand, owed))
        case tx.Shifting(slot, owed):
            row = pack_row(view.players[view.current].rows[slot])
            found = _shortlisted(evaluator, shift_plans(evaluator, rows, row, hand, owed))
        case _:
            found = _shortlisted(evaluator, play_plans(evaluator, rows, hand)) + _blocks(evaluator)
            if tx.why_illegal(view, tx.GrowHand()) is None:
                grown = Position(evaluator.cost_of_growing(rows, hand), rows, hand, 1)
                found.append(Option(grown.cost, (tx.GrowHand(),), grown))
    if not found:  # no card is left to draw: a discard frees some, or else the seat passes
        stuck = judged(evaluator, rows, hand, 0)
        return [Option(stuck.cost, (tx.legal_actions(view)[-1],), stuck)]
    return sorted(found, key=attrgetter("cost"))


def _shortlisted(evaluator: Evaluator, plans: list[Plan]) -> list[Option]:
    view, found = evaluator.context.view, []
    slots = [None if row.completed else pack_row(row) for row in view.players[view.current].rows]
    for plan in plans[:SHORTLIST]:
        if plan.position.cost > plans[0].position.cost + DISPLAY_HELP:
            break
        position = with_takes(evaluator, plan.position)
        found.append(Option(position.cost, _actions(plan, slots.copy()), position))
    return found


def _actions(plan: Plan, slots: list[Row | None]) -> tuple[tx.Action, ...]:
    """A plan as actions. ``slots`` has the mover's rows, and None where no card can go."""
    actions: list[tx.Action] = []
    if plan.discard != EMPTY:
        slot = slots.index(plan.discard)
        actions.append(tx.DiscardRow(slot))
        slots[slot] = EMPTY
    if plan.play:
        slot = slots.index(plan.play.row)
        actions.append(tx.Play(unpack(plan.play.cards), slot))
        slots[slot] = None
    if plan.shift.cards:
        return (*actions, tx.Shift(plan.shift.cards.bit_count(), slots.index(plan.shift.target)))
    return (*actions, tx.SkipShift())


def _draws(evaluator: Evaluator, unseen: Position) -> list[Option]:
    view, found = evaluator.context.view, []
    for card in view.display:
        position = with_takes(evaluator, taking(evaluator, unseen, 1 << card))
        found.append(Option(position.cost, (tx.Take(card),), position))
    if tx.why_illegal(view, tx.Draw()) is None:
        best = best_with_a_draw(evaluator, unseen)
        found.insert(0, Option(best.cost - _LOOK_FIRST, (tx.Draw(),), best))
    return found


def best_with_a_draw(evaluator: Evaluator, unseen: Position) -> Position:
    """The best way to draw the owed cards with at least one from the pile."""
    cards = singles(evaluator.context.display) if unseen.owed > 1 else ()
    taken = [with_takes(evaluator, taking(evaluator, unseen, card)) for card in cards]
    return min([unseen, *(position for position in taken if position.owed)])


def _blocks(evaluator: Evaluator) -> list[Option]:
    context, view, found = evaluator.context, evaluator.context.view, []
    rows, hand = context.rows[view.current], context.hands[view.current]
    for card in unpack(hand & ~context.numbers):
        blocker = 1 << card
        for seat in context.opponents():
            for slot, row in enumerate(view.players[seat].rows):
                if row.is_open and not tx.why_illegal(view, block := tx.Block(card, seat, slot)):
                    blocked = replaced(context.rows[seat], pack_row(row), pack_row(row) | blocker)
                    position = judged(evaluator, rows, hand ^ blocker, view.rules.block_draws)
                    position = with_takes(evaluator, position)
                    cost = position.cost - evaluator.harm(seat, blocked)
                    found.append(Option(cost, (block,), position))
    return found
