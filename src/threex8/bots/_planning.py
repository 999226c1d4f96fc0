"""Turns that a player could make, each with what a judge thinks of its result."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import threex8 as tx
from threex8.bots._cards import Cards, Rows, pack, pack_row, pack_rows, replaced, singles, unpack
from threex8.bots._outlook import Outlook
from threex8.bots._plays import plays, shifts


class Judge(Protocol):
    """Estimates how far one player is from winning."""

    outlook: Outlook

    def turns(self, rows: Rows, hand: Cards, owed: int) -> float:
        """The turns still needed, once ``owed`` cards are drawn unseen. None are, after a win."""


class Plan(NamedTuple):
    """A turn up to its draws. The lowest plan is the best."""

    turns: float
    """The estimate of the turns needed after this one."""
    rows: Rows
    hand: Cards
    owed: int
    cards: Cards = 0
    """What the plan's first step plays or shifts."""
    target: Cards = 0
    """The row that those cards join."""
    dropped: Cards = 0
    """A row to discard before that."""


WON = -100.0  # below any estimate


def play_plans(judge: Judge, rows: Rows, hand: Cards) -> list[Plan]:
    """Each promising play with each promising shift, best first."""
    outlook = judge.outlook
    plans: dict[tuple[Rows, Cards], Plan] = {}
    for dropped, start in _with_room(judge, rows, hand, rows):
        for cards, row, others in plays(outlook, start, hand):
            left, owed = hand ^ cards, cards.bit_count()
            for moved, target, after in shifts(outlook, row & outlook.numbers | cards, others):
                if (after, left) in plans or (dropped and row and (target or not moved)):
                    continue  # seen before, or the discard would serve nothing
                turns = judge.turns(after, left, owed) if outlook.needed(after) > 0 else WON
                plans[after, left] = Plan(turns, after, left, owed, cards, row, dropped)
    return sorted(plans.values())


def shift_plans(judge: Judge, rows: Rows, row: Cards, hand: Cards, owed: int) -> list[Plan]:
    """Each promising shift from the row just played to, and none, best first."""
    outlook = judge.outlook
    plans: dict[Rows, Plan] = {}
    place = rows.index(row)
    others = rows[:place] + rows[place + 1 :]
    for dropped in (0, *others) if all(others) else (0,):
        start = replaced(others, dropped, 0) if dropped else others
        for moved, target, after in shifts(outlook, row, start):
            if after in plans or (dropped and (target or not moved)):
                continue
            turns = judge.turns(after, hand, owed) if outlook.needed(after) > 0 else WON
            plans[after] = Plan(turns, after, hand, owed, moved, target, dropped)
    return sorted(plans.values())


def _with_room(judge: Judge, rows: Rows, hand: Cards, _: Rows) -> Iterator[tuple[Cards, Rows]]:
    """The rows as they are, and if no slot is empty, without the one that is missed least."""
    yield 0, rows
    if all(rows):
        weakest = min(rows, key=lambda row: judge.turns(replaced(rows, row, 0), hand, 0))
        yield weakest, replaced(rows, weakest, 0)


def with_takes(judge: Judge, plan: Plan, display: Cards) -> Plan:
    """The plan after taking those cards of the display that are better than unseen ones."""
    while plan.owed and display and plan.turns != WON:
        turns, card = min(
            (judge.turns(plan.rows, plan.hand | card, plan.owed - 1), card)
            for card in singles(display)
        )
        if turns >= judge.turns(plan.rows, plan.hand, plan.owed):
            break
        plan = plan._replace(turns=turns, hand=plan.hand | card, owed=plan.owed - 1)
        display ^= card
    return plan


def own_cards(view: tx.View) -> tuple[Rows, Cards]:
    """The mover's rows and hand."""
    return pack_rows(view.players[view.current].rows), pack(view.hand)


def first_action(view: tx.View, plan: Plan) -> tx.Action:
    """The action that starts a plan from `play_plans` or `shift_plans`."""
    slots = [None if row.completed else pack_row(row) for row in view.players[view.current].rows]
    if plan.dropped:
        return tx.DiscardRow(slots.index(plan.dropped))
    if isinstance(view.phase, tx.Choosing):
        return tx.Play(unpack(plan.cards), slots.index(plan.target))
    if plan.cards:
        return tx.Shift(plan.cards.bit_count(), slots.index(plan.target))
    return tx.SkipShift()
