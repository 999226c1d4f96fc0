"""The actions that are worth taking at a decision, ranked by a judge."""

from operator import attrgetter
from typing import NamedTuple

import threex8 as tx
from threex8.bots._cards import Cards, Rows, pack, pack_row, pack_rows, replaced, unpack
from threex8.bots._planning import Judge, Plan, play_plans, shift_plans, with_takes

_PLANS = 6  # how many of the best plays are judged again with the display's cards
_DISPLAY_HELP = 0.7  # in turns: a play that is further behind will not catch up through them
_LOOK_FIRST = 1e-6  # if a card is drawn unseen anyway, do that first: the display will wait


class Option(NamedTuple):
    """An action, and the turn that it is a part of."""

    score: float
    """The turns needed after this one, less the harm. Lower is better."""
    action: tx.Action
    plan: Plan
    harm: float = 0.0
    """The turns that a block costs the others."""


def options(judge: Judge, view: tx.View) -> list[Option]:
    """The options of the seat to move, best first. There is at least one, and all are legal."""
    mover, phase = view.players[view.current], view.phase
    rows, hand, display = pack_rows(mover.rows), pack(view.hand), pack(view.display)
    if isinstance(phase, tx.Drawing):
        found = _draws(judge, view, rows, hand, phase.owed)
    elif isinstance(phase, tx.Shifting):
        plans = shift_plans(judge, rows, pack_row(mover.rows[phase.row]), hand, phase.owed)
        found = _from_plans(judge, view, plans)
    else:
        found = _from_plans(judge, view, play_plans(judge, rows, hand))
        found += _blocks(judge, view, rows, hand, display)
        grown = Plan(judge.turns_after_growing(rows, hand), rows, hand, 1)
        found.append(Option(grown.turns, tx.GrowHand(), grown))
    found = [option for option in found if tx.why_illegal(view, option.action) is None]
    if not found:  # no card is left to draw: a discard frees some, or else the seat passes
        return [Option(0.0, tx.legal_actions(view)[-1], Plan(0.0, rows, hand, 0))]
    return sorted(found, key=attrgetter("score"))


def rival_turns(judge: Judge, player: tx.PlayerView, rows: Rows) -> float:
    """The turns that another player would need with these rows."""
    return judge.turns_of_rival(rows, pack(player.known), player.hand_size - len(player.known))


def _from_plans(judge: Judge, view: tx.View, plans: list[Plan]) -> list[Option]:
    slots = [None if row.completed else pack_row(row) for row in view.players[view.current].rows]
    display, found = pack(view.display), []
    for plan in plans[:_PLANS]:
        if plan.turns > plans[0].turns + _DISPLAY_HELP:
            break
        action: tx.Action
        if plan.dropped:
            action = tx.DiscardRow(slots.index(plan.dropped))
        elif isinstance(view.phase, tx.Choosing):
            action = tx.Play(unpack(plan.cards), slots.index(plan.target))
        elif plan.cards:
            action = tx.Shift(plan.cards.bit_count(), slots.index(plan.target))
        else:
            action = tx.SkipShift()
        whole = with_takes(judge, plan, display)
        found.append(Option(whole.turns, action, whole))
    return found


def _draws(judge: Judge, view: tx.View, rows: Rows, hand: Cards, owed: int) -> list[Option]:
    display, found = pack(view.display), []
    for card in view.display:
        taken = hand | 1 << card
        plan = Plan(judge.turns(rows, taken, owed - 1), rows, taken, owed - 1)
        plan = with_takes(judge, plan, display & ~taken)
        found.append(Option(plan.turns, tx.Take(card), plan))
    unseen = Plan(judge.turns(rows, hand, owed), rows, hand, owed)
    best = min([unseen, *(option.plan for option in found if option.plan.owed)])
    return [Option(best.turns - _LOOK_FIRST, tx.Draw(), best), *found]


def _blocks(judge: Judge, view: tx.View, rows: Rows, hand: Cards, display: Cards) -> list[Option]:
    rivals = {seat: player for seat, player in enumerate(view.players) if seat != view.current}
    blocks = [
        block
        for card in unpack(hand & ~judge.outlook.numbers)
        for seat, player in rivals.items()
        for slot, row in enumerate(player.rows)
        if row.is_open and tx.why_illegal(view, block := tx.Block(card, seat, slot)) is None
    ]
    if not blocks:
        return []
    before = {seat: rival_turns(judge, each, pack_rows(each.rows)) for seat, each in rivals.items()}
    danger = _danger(before)
    found, owed = [], view.rules.block_draws
    for block in blocks:
        player, blocker = rivals[block.player], 1 << block.card
        row = pack_row(player.rows[block.row])
        after = rival_turns(judge, player, replaced(pack_rows(player.rows), row, row | blocker))
        harm = danger[block.player] * (after - before[block.player])
        plan = Plan(judge.turns(rows, hand ^ blocker, owed), rows, hand ^ blocker, owed)
        plan = with_takes(judge, plan, display)
        found.append(Option(plan.turns - harm, block, plan, harm))
    return found


def _danger(turns: dict[int, float]) -> dict[int, float]:
    """Each rival's share of the danger: the larger, the nearer they are to the leading one."""
    lead, total, weights = min(turns.values()), 0.0, {}
    for seat, needed in turns.items():
        weights[seat] = 1 / (1 + (needed - lead) * (needed - lead) / 2)
        total += weights[seat]  # not sum(), whose rounding differs between Python versions
    return {seat: weight / total for seat, weight in weights.items()}
