"""The mover's options: the best plans, blocks and draws, judged with the display's cards."""

from operator import attrgetter
from typing import NamedTuple

import threex8 as tx
from threex8.bots._bitboards import EMPTY, Cards, RowBits, Rows, pack_row, singles, unpack
from threex8.bots._evaluator import WON, Evaluator, Judge
from threex8.bots._planning import (
    Plan,
    Position,
    Route,
    direct_plans,
    judged,
    play_plans,
    shift_plans,
)

SHORTLIST = 6  # how many of the best plans are judged again with the display's cards
DISPLAY_HELP = 0.7  # a plan whose cost is further behind will not catch up by taking cards
LOOK_FIRST = 1e-6  # if a card is drawn unseen anyway, do that first: a take can follow


class Option(NamedTuple):
    """A choice, and where the turn is expected to end after it.

    Attributes:
        cost: The position's cost, less the harm that a block does.
        actions: All that is decided before the next card is seen.
        position: With the cards that are worth taking from the display.
    """

    cost: float
    actions: tuple[tx.Action, ...]
    position: Position


def options(evaluator: Evaluator) -> list[Option]:
    """The options of the viewer, who is to move. There is at least one, and all are legal."""
    blocks = legal_blocks(evaluator.context.view)
    return ranked(evaluator, [_blocking(evaluator, block) for block in blocks])


def ranked(judge: Judge, blocks: list[Option]) -> list[Option]:
    """These blocks and the promising other options, best first."""
    view = judge.context.view
    rows = judge.context.rows[view.current]
    hand = judge.context.hands[view.current]
    match view.phase:
        case tx.Drawing(owed):
            found = _draw_options(judge, judged(judge, rows, hand, owed))
        case tx.Shifting(slot, owed):
            row = pack_row(view.players[view.current].rows[slot])
            plans = shift_plans(judge, rows, row, hand, owed)
            found = [_option(judge, plan) for plan in _shortlist(plans)]
        case _:
            found = _play_options(judge, rows, hand) + blocks
            if tx.why_illegal(view, tx.GrowHand()) is None:
                grown = Position(judge.cost_of_growing(rows, hand), rows, hand, 1)
                found.append(Option(grown.cost, (tx.GrowHand(),), grown))
    if not found:  # no card is left to draw: a discard frees some, or else the seat passes
        stuck = judged(judge, rows, hand, 0)
        return [Option(stuck.cost, (tx.legal_actions(view)[-1],), stuck)]
    return sorted(found, key=attrgetter("cost"))


def _shortlist(plans: list[Plan]) -> list[Plan]:
    """The plans that could turn out best once the display's cards are counted."""
    return [
        plan
        for plan in plans[:SHORTLIST]
        if plan.position.cost <= plans[0].position.cost + DISPLAY_HELP
    ]


def _play_options(judge: Judge, rows: Rows, hand: Cards) -> list[Option]:
    """The best few plays with their shifts.

    A bot chooses its shift anew after the play. If the played cards were better on another row, it
    would shift them there, which is a detour. So try playing them to each other row now.
    """
    found = [_option(judge, plan) for plan in _shortlist(play_plans(judge, rows, hand))]
    if not found:
        return []
    best = min(found, key=attrgetter("cost"))
    played = hand & ~best.position.hand
    for plan in direct_plans(judge, rows, hand, played):
        option = _option(judge, plan)
        if option.cost < best.cost:
            found.append(option)
    return found


def _option(judge: Judge, plan: Plan) -> Option:
    position = with_takes(judge, plan.position)
    return Option(position.cost, _actions(judge.context.view, plan.route), position)


def _actions(view: tx.View, route: Route) -> tuple[tx.Action, ...]:
    """A route as actions."""
    rows = view.players[view.current].rows
    # A slot is None if no card can go there.
    slots: list[RowBits | None] = [None if row.completed else pack_row(row) for row in rows]
    actions: list[tx.Action] = []
    if route.discard != EMPTY:
        slot = slots.index(route.discard)
        actions.append(tx.DiscardRow(slot))
        slots[slot] = EMPTY
    if route.play:
        slot = slots.index(route.play.row)
        actions.append(tx.Play(unpack(route.play.cards), slot))
        slots[slot] = None
    if route.shift.cards:
        actions.append(tx.Shift(route.shift.cards.bit_count(), slots.index(route.shift.target)))
    else:
        actions.append(tx.SkipShift())
    return tuple(actions)


def with_takes(judge: Judge, position: Position) -> Position:
    """The position after taking those cards of the display that are better than unseen ones."""
    while position.owed and position.cost != WON:
        cards = singles(judge.context.display & ~position.hand)
        best = min([taking(judge, position, card) for card in cards], default=position)
        if best.cost >= position.cost:
            break
        position = best
    return position


def taking(judge: Judge, position: Position, card: Cards) -> Position:
    """The position after one of the owed cards."""
    hand = position.hand | card
    owed = position.owed - 1
    return Position(judge.cost(position.rows, hand, owed), position.rows, hand, owed)


def _draw_options(judge: Judge, start: Position) -> list[Option]:
    """Drawing from the pile, and taking each card of the display."""
    found = []
    if judge.context.can_draw():
        best = _best_with_a_draw(judge, start)
        found.append(Option(best.cost - LOOK_FIRST, (tx.Draw(),), best))
    for card in judge.context.display_order:
        position = with_takes(judge, taking(judge, start, 1 << card))
        found.append(Option(position.cost, (tx.Take(card),), position))
    return found


def _best_with_a_draw(judge: Judge, start: Position) -> Position:
    """The best way to draw the owed cards with at least one from the pile."""
    cards = singles(judge.context.display) if start.owed > 1 else ()
    taken = [with_takes(judge, taking(judge, start, card)) for card in cards]
    return min([start, *(position for position in taken if position.owed)])


def legal_blocks(view: tx.View) -> list[tx.Block]:
    """The blocks that the viewer could make now."""
    if view.phase != tx.Choosing():
        return []
    blocks = [
        tx.Block(card, seat, slot)
        for card in view.hand
        if card >= view.rules.number_cards
        for seat, player in enumerate(view.players)
        for slot, row in enumerate(player.rows)
        if row.is_open
    ]
    return [block for block in blocks if tx.why_illegal(view, block) is None]


def position_after_block(judge: Judge, block: tx.Block) -> Position:
    """The mover's position after a block, before its draws."""
    context = judge.context
    mover = context.view.current
    hand = context.hands[mover] ^ (1 << block.card)
    return judged(judge, context.rows[mover], hand, context.rules.block_draws)


def _blocking(evaluator: Evaluator, block: tx.Block) -> Option:
    position = with_takes(evaluator, position_after_block(evaluator, block))
    harm = evaluator.harm(block.player, evaluator.context.blocked_rows(block))
    return Option(position.cost - harm, (block,), position)
