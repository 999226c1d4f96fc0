"""Turns that a player could make, each with what a judge thinks of its result."""

from typing import NamedTuple, Protocol

from threex8.bots._cards import Cards, Rows, replaced, singles
from threex8.bots._outlook import Outlook
from threex8.bots._plays import plays, shifts

WON = -1000.0  # the turns needed after a win: below any estimate


class Judge(Protocol):
    """Estimates how many more turns one player needs to win."""

    outlook: Outlook

    def turns(self, rows: Rows, hand: Cards, owed: int) -> float:
        """For a player who is about to draw ``owed`` cards from the pile."""

    def turns_after_growing(self, rows: Rows, hand: Cards) -> float:
        """For a player who is about to choose a card from a new display."""

    def turns_of_rival(self, rows: Rows, known: Cards, unknown: int) -> float:
        """For another player, of whose hand only a part is known."""


class Plan(NamedTuple):
    """What a turn leads to, and how it goes on from here. The lowest plan is the best."""

    turns: float
    """The estimate of the turns needed after this one."""
    rows: Rows
    hand: Cards
    owed: int
    cards: Cards = 0
    """What the next step plays or shifts."""
    target: Cards = 0
    """The row that those cards join."""
    dropped: Cards = 0
    """A row to discard before that. A row is kept for as long as its slot is not wanted."""


def play_plans(judge: Judge, rows: Rows, hand: Cards) -> list[Plan]:
    """Each promising play with each promising shift, best first."""
    outlook = judge.outlook
    starts = {0: rows}
    if all(rows):
        weakest = min(rows, key=lambda row: judge.turns(replaced(rows, row, 0), hand, 0))
        starts[weakest] = replaced(rows, weakest, 0)
    plans: dict[tuple[Rows, Cards], Plan] = {}
    for dropped, start in starts.items():
        for cards, row, others in plays(outlook, start, hand):
            left, owed = hand ^ cards, cards.bit_count()
            for moved, target, after in shifts(outlook, row & outlook.numbers | cards, others):
                if (after, left) in plans or (dropped and row and (target or not moved)):
                    continue  # seen before, or the emptied slot is not used
                turns = judge.turns(after, left, owed) if outlook.needed(after) > 0 else WON
                plans[after, left] = Plan(turns, after, left, owed, cards, row, dropped)
    return sorted(plans.values())


def shift_plans(judge: Judge, rows: Rows, row: Cards, hand: Cards, owed: int) -> list[Plan]:
    """Each promising shift from the row just played to, and none, best first."""
    outlook = judge.outlook
    place = rows.index(row)
    others = rows[:place] + rows[place + 1 :]
    starts = {0: others}
    if all(others):
        starts.update({other: replaced(others, other, 0) for other in others})
    plans: dict[Rows, Plan] = {}
    for dropped, start in starts.items():
        for moved, target, after in shifts(outlook, row, start):
            if after in plans or (dropped and (target or not moved)):
                continue
            turns = judge.turns(after, hand, owed) if outlook.needed(after) > 0 else WON
            plans[after] = Plan(turns, after, hand, owed, moved, target, dropped)
    return sorted(plans.values())


def with_takes(judge: Judge, plan: Plan, display: Cards) -> Plan:
    """The plan after taking those cards of the display that are better than unseen ones."""
    while plan.owed and display and plan.turns != WON:
        turns, card = min(
            (judge.turns(plan.rows, plan.hand | card, plan.owed - 1), card)
            for card in singles(display)
        )
        if turns >= plan.turns:
            break
        plan = Plan(turns, plan.rows, plan.hand | card, plan.owed - 1, *plan[4:])
        display ^= card
    return plan
