"""The promising ways to play and shift, and the positions that they lead to.

`plays` and `shifts` state R2, R3, P1, P2 and B4 a second time, on bitboards, and a test holds them
to the core. They leave out much that is legal, so that a huge hand costs little.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from threex8.bots._bitboards import (
    EMPTY,
    Cards,
    RowBits,
    Rows,
    above_widest_gap,
    last,
    replaced,
    tail_within,
)
from threex8.bots._evaluator import WON, Judge, SearchContext


class PlannedPlay(NamedTuple):
    """Cards from the hand, and the row that they join."""

    cards: Cards
    row: RowBits


class PlannedShift(NamedTuple):
    """The end of a row, the row that it joins, and all rows afterwards. A skip has no cards."""

    cards: Cards
    target: RowBits
    rows: Rows

    def starts_a_row(self) -> bool:
        """Whether it moves cards to an empty slot."""
        return bool(self.cards) and self.target == EMPTY


def plays(context: SearchContext, rows: Rows, hand: Cards) -> Iterator[PlannedPlay]:
    """The plays of all cards of a colour that fit a row, or of just enough to complete it."""
    groups = context.groups(hand)
    for row in dict.fromkeys(rows):  # one empty slot is as good as another
        takes = context.takes(row)
        missing = context.missing(row)
        for group in groups:
            if cards := group & takes:
                yield PlannedPlay(cards, row)
                surplus = cards.bit_count() - missing
                if surplus > 0:
                    yield PlannedPlay(cards ^ last(cards, surplus), row)


def shifts_after(context: SearchContext, rows: Rows, play: PlannedPlay) -> Iterator[PlannedShift]:
    """The shifts that could follow a play to one of these rows."""
    joined = play.row & context.numbers | play.cards  # a blocker leaves when cards join
    return shifts(context, joined, _without(rows, play.row))


def shifts(context: SearchContext, row: Cards, others: Rows) -> Iterator[PlannedShift]:
    """The shifts from the row just played to.

    The first moves no cards. The others move all that fits, or cut at the widest gap, or leave one
    of the two rows with just enough cards to be completed.
    """
    length = context.rules.row_length
    yield PlannedShift(0, EMPTY, _after_completing(length, others, row))
    surplus = row.bit_count() - length
    for target in dict.fromkeys(others):
        fits = tail_within(row, context.takes(target))
        if target == EMPTY:
            fits &= fits - 1  # moving the whole row to an empty slot changes nothing
        if not fits:
            continue
        tails = [above_widest_gap(row) if target == EMPTY else fits]
        for count in (surplus, context.missing(target)):
            if 0 < count <= fits.bit_count():
                tails.append(last(fits, count))
        rest = _without(others, target)
        for tail in tails:
            joined = target & context.numbers | tail
            yield PlannedShift(tail, target, _after_completing(length, rest, row ^ tail, joined))


def _without(rows: Rows, row: RowBits) -> Rows:
    index = rows.index(row)
    return rows[:index] + rows[index + 1 :]


def _after_completing(length: int, others: Rows, *changed: RowBits) -> Rows:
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


def judged(judge: Judge, rows: Rows, hand: Cards, owed: int) -> Position:
    """A position with its cost."""
    has_won = judge.context.needed(rows) <= 0
    return Position(WON if has_won else judge.cost(rows, hand, owed), rows, hand, owed)


class Route(NamedTuple):
    """The steps of a turn before its draws.

    Attributes:
        discard: A row to discard first, or ``EMPTY``.
        play: None if the cards have been played already.
    """

    discard: RowBits
    play: PlannedPlay | None
    shift: PlannedShift

    def extra_steps(self) -> int:
        """How many steps it has besides the play."""
        return (self.discard != EMPTY) + bool(self.shift.cards)


class Plan(NamedTuple):
    """A position, and the simplest route to it."""

    position: Position
    route: Route


def play_plans(judge: Judge, rows: Rows, hand: Cards) -> list[Plan]:
    """Each promising play with each promising shift, best first."""
    context = judge.context
    starts = {EMPTY: rows}
    if EMPTY not in rows:
        weakest = min(rows, key=lambda row: judge.cost(replaced(rows, row, EMPTY), hand, 0))
        starts[weakest] = replaced(rows, weakest, EMPTY)
    routes = [
        _without_detour(context, Route(discard, play, shift))
        for discard, start in starts.items()
        for play in plays(context, start, hand)
        for shift in shifts_after(context, start, play)
        if discard == EMPTY or play.row == EMPTY or shift.starts_a_row()
    ]
    return _plans(judge, routes, hand, 0)


def direct_plans(judge: Judge, rows: Rows, hand: Cards, cards: Cards) -> list[Plan]:
    """Playing these cards to each slot that can take them, without a shift."""
    context = judge.context
    routes = []
    for discard, start in _with_each_discard(rows).items():
        for row in start if discard == EMPTY else [EMPTY]:
            if cards & context.takes(row) == cards:
                play = PlannedPlay(cards, row)
                skip = next(shifts_after(context, start, play))
                routes.append(Route(discard, play, skip))
    return _plans(judge, routes, hand, 0)


def shift_plans(judge: Judge, rows: Rows, row: RowBits, hand: Cards, owed: int) -> list[Plan]:
    """Each promising shift from the row just played to, and the skip, best first."""
    routes = [
        Route(discard, None, shift)
        for discard, others in _with_each_discard(_without(rows, row)).items()
        for shift in shifts(judge.context, row, others)
        if discard == EMPTY or shift.starts_a_row()
    ]
    return _plans(judge, routes, hand, owed)


def _with_each_discard(rows: Rows) -> dict[RowBits, Rows]:
    """Maps each row that could be discarded to the rows after that.

    The key `EMPTY` stands for no discard. It is the only key if a slot is empty already.
    """
    starts = {EMPTY: rows}
    if EMPTY not in rows:
        for row in rows:
            starts[row] = replaced(rows, row, EMPTY)
    return starts


def _without_detour(context: SearchContext, route: Route) -> Route:
    """If a route's shift only passes the played cards on, the play that puts them there at once.

    Passing cards through a blocked row is no detour, since it lifts the blocker (B4).
    """
    discard, play, shift = route
    if play is None or shift.cards != play.cards or play.row > context.numbers:
        return route
    skip = PlannedShift(0, EMPTY, shift.rows)
    return Route(discard, PlannedPlay(play.cards, shift.target), skip)


def _plans(judge: Judge, routes: Iterable[Route], hand: Cards, owed: int) -> list[Plan]:
    """One plan for each position, by its simplest route, best first. A win is the only plan."""
    plans: dict[tuple[Rows, Cards], Plan] = {}
    for route in sorted(routes, key=Route.extra_steps):
        rows = route.shift.rows
        played = route.play.cards if route.play else 0
        if (rows, played) not in plans:
            position = judged(judge, rows, hand ^ played, owed + played.bit_count())
            if position.cost == WON:
                return [Plan(position, route)]
            plans[rows, played] = Plan(position, route)
    return sorted(plans.values())
