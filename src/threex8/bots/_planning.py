"""Planning a turn: the promising plays and shifts, the turns that they make, and their ranking.

The first part states R2, R3, P1, P2 and B4 a second time, on bitboards, and a test holds it to the
core. It leaves out much that is legal, so that a huge hand costs little.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import threex8 as tx
from threex8.bots._bitboards import (
    EMPTY,
    Cards,
    Row,
    Rows,
    above_widest_gap,
    last,
    pack_row,
    replaced,
    singles,
    tail_within,
    unpack,
)
from threex8.bots._evaluator import WON, Evaluator, Judge, SearchContext


class Play(NamedTuple):
    """Cards from the hand, the row that they join, and the player's other rows."""

    cards: Cards
    row: Row
    others: Rows


class Shift(NamedTuple):
    """The end of a row, the row that it joins, and all rows afterwards. No cards is a skip."""

    cards: Cards
    target: Row
    rows: Rows


def plays(context: SearchContext, rows: Rows, hand: Cards) -> Iterator[Play]:
    """The plays of all cards of a colour that fit a row, or of just enough to complete it."""
    groups = context.groups(hand)
    for place, row in enumerate(rows):
        if place and row == EMPTY:
            continue  # one empty slot is as good as another
        others = rows[:place] + rows[place + 1 :]
        takes = context.takes(row)
        missing = context.rules.row_length - (row & context.numbers).bit_count()
        for group in groups:
            if cards := group & takes:
                yield Play(cards, row, others)
                if cards.bit_count() > missing:
                    yield Play(cards ^ last(cards, cards.bit_count() - missing), row, others)


def shifts(context: SearchContext, row: Cards, others: Rows) -> Iterator[Shift]:
    """The shifts from the row just played to.

    The first moves no cards. The others move all that fits, or cut at the widest gap, or leave one
    of the two rows with just enough cards to be completed.
    """
    length = context.rules.row_length
    yield Shift(0, EMPTY, _after_completing(length, others, row))
    surplus = row.bit_count() - length
    for place, target in enumerate(others):
        if target != EMPTY:
            fits = tail_within(row, context.takes(target))
        else:  # moving the whole row to an empty slot changes nothing
            fits = 0 if place else row & (row - 1)
        if not fits:
            continue
        base = target & context.numbers  # a blocker leaves when cards join
        tails = [above_widest_gap(row) if target == EMPTY else fits]
        for count in (surplus, length - base.bit_count()):
            if 0 < count <= fits.bit_count():
                tails.append(last(fits, count))
        rest = others[:place] + others[place + 1 :]
        for tail in tails:
            yield Shift(tail, target, _after_completing(length, rest, row ^ tail, base | tail))


def _after_completing(length: int, others: Rows, *changed: Row) -> Rows:
    """All rows, without those that are now full."""
    rows = [row for row in changed if row.bit_count() < length]
    rows += others
    rows.sort()
    return tuple(rows)


class Position(NamedTuple):
    """Where a turn leaves the mover. Positions sort from best to worst.

    Attributes:
        owed: The cards still to be drawn.
    """

    cost: float
    rows: Rows
    hand: Cards
    owed: int


class Plan(NamedTuple):
    """A way to a position.

    Attributes:
        discard: A row to discard first, or ``EMPTY``. A row is kept until its slot is wanted.
        play: None if the cards have been played already.
    """

    position: Position
    discard: Row
    play: Play | None
    shift: Shift


def judged(evaluator: Judge, rows: Rows, hand: Cards, owed: int) -> Position:
    """A position with its cost."""
    has_won = evaluator.context.needed(rows) <= 0
    return Position(WON if has_won else evaluator.cost(rows, hand, owed), rows, hand, owed)


def play_plans(evaluator: Judge, rows: Rows, hand: Cards) -> list[Plan]:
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


def shift_plans(evaluator: Judge, rows: Rows, row: Row, hand: Cards, owed: int) -> list[Plan]:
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


def with_takes(evaluator: Judge, position: Position) -> Position:
    """The position after taking those cards of the display that are better than unseen ones."""
    while position.owed and position.cost != WON:
        cards = singles(evaluator.context.display & ~position.hand)
        best = min((taking(evaluator, position, card) for card in cards), default=position)
        if best.cost >= position.cost:
            break
        position = best
    return position


def taking(evaluator: Judge, position: Position, card: Cards) -> Position:
    """The position after one of the owed cards."""
    hand, owed = position.hand | card, position.owed - 1
    return Position(evaluator.cost(position.rows, hand, owed), position.rows, hand, owed)


def _fills_a_slot(shift: Shift) -> bool:
    return bool(shift.cards) and shift.target == EMPTY


SHORTLIST = 6  # how many of the best plays are judged again with the display's cards
DISPLAY_HELP = 0.7  # a play whose cost is further behind will not catch up through them
_LOOK_FIRST = 1e-6  # if a card is drawn unseen anyway, do that first: the display will wait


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


def ranked(evaluator: Judge, blocks: list[Option]) -> list[Option]:
    """These blocks and the promising other options, best first."""
    context, view = evaluator.context, evaluator.context.view
    rows, hand = context.rows[view.current], context.hands[view.current]
    match view.phase:
        case tx.Drawing(owed):
            found = _draws(evaluator, judged(evaluator, rows, hand, owed))
        case tx.Shifting(slot, owed):
            row = pack_row(view.players[view.current].rows[slot])
            found = _shortlisted(evaluator, shift_plans(evaluator, rows, row, hand, owed))
        case _:
            found = _shortlisted(evaluator, play_plans(evaluator, rows, hand)) + blocks
            if tx.why_illegal(view, tx.GrowHand()) is None:
                grown = Position(evaluator.cost_of_growing(rows, hand), rows, hand, 1)
                found.append(Option(grown.cost, (tx.GrowHand(),), grown))
    if not found:  # no card is left to draw: a discard frees some, or else the seat passes
        stuck = judged(evaluator, rows, hand, 0)
        return [Option(stuck.cost, (tx.legal_actions(view)[-1],), stuck)]
    return sorted(found, key=attrgetter("cost"))


def _shortlisted(evaluator: Judge, plans: list[Plan]) -> list[Option]:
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


def _draws(evaluator: Judge, unseen: Position) -> list[Option]:
    view, found = evaluator.context.view, []
    for card in view.display:
        position = with_takes(evaluator, taking(evaluator, unseen, 1 << card))
        found.append(Option(position.cost, (tx.Take(card),), position))
    if tx.why_illegal(view, tx.Draw()) is None:
        best = best_with_a_draw(evaluator, unseen)
        found.insert(0, Option(best.cost - _LOOK_FIRST, (tx.Draw(),), best))
    return found


def best_with_a_draw(evaluator: Judge, unseen: Position) -> Position:
    """The best way to draw the owed cards with at least one from the pile."""
    cards = singles(evaluator.context.display) if unseen.owed > 1 else ()
    taken = [with_takes(evaluator, taking(evaluator, unseen, card)) for card in cards]
    return min([unseen, *(position for position in taken if position.owed)])


def legal_blocks(view: tx.View) -> list[tx.Block]:
    """The blocks that the viewer could make now."""
    if view.phase != tx.Choosing():
        return []
    return [
        block
        for card in view.hand
        if card >= view.rules.number_cards
        for seat, player in enumerate(view.players)
        for slot, row in enumerate(player.rows)
        if row.is_open and not tx.why_illegal(view, block := tx.Block(card, seat, slot))
    ]


def _blocking(evaluator: Evaluator, block: tx.Block) -> Option:
    context, view, blocker = evaluator.context, evaluator.context.view, 1 << block.card
    rows, hand = context.rows[view.current], context.hands[view.current]
    position = judged(evaluator, rows, hand ^ blocker, view.rules.block_draws)
    position = with_takes(evaluator, position)
    row = pack_row(view.players[block.player].rows[block.row])
    harm = evaluator.harm(block.player, replaced(context.rows[block.player], row, row | blocker))
    return Option(position.cost - harm, (block,), position)
