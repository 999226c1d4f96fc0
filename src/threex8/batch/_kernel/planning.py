"""The bots' `_planning.py` and `_options.py` on values of a fixed size, for Numba to compile.

The compiled opponent and the network's trainer both plan with it, each with its own *judge*: a
NamedTuple with a `Shape` as its field ``shape``, and the three methods below. A player's rows are a
tuple of bitboards, in which a completed row leaves 0, as an empty slot does.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem

from threex8.batch._kernel.compiling import compilable, compiled, method, outlined
from threex8.bots._bitboards import (
    Cards,
    RowBits,
    Rows,
    above_widest_gap,
    highest,
    last,
    lowest,
    tail_within,
)
from threex8.bots._evaluator import WON
from threex8.bots._options import DISPLAY_HELP, SHORTLIST

compilable(above_widest_gap, highest, last, lowest, tail_within)

Judge: TypeAlias = Any
NO_SLOT: Any = np.int64(-1)  # Numba would compile a function again for a literal -1
with_item: Any = tuple_setitem  # a tuple with one item replaced


@method
def takes(judge: Judge, row: RowBits) -> Any:
    """The cards that could follow a row."""


@method
def opposition(judge: Judge, display: Cards) -> Any:
    """The opponents' score, if the mover leaves these cards in the display."""


@method
def own_score(judge: Judge, rows: Rows, needed: int, hand: Cards, owed: int, growing: bool) -> Any:
    """The mover's score. With ``growing``, the card that is owed comes from a new display."""


class Shape(NamedTuple):
    """What the planning knows of the rules."""

    nothing: Cards
    numbers: Cards
    colour_size: int
    row_length: int
    spare_slots: int


class Plan(NamedTuple):
    """Where a turn leaves the mover. Its cost is the opponents' score less the mover's."""

    cost: float
    rows: Rows
    needed: int  # the rows still to complete
    hand: Cards
    owed: int
    discarded: Cards


class Route(NamedTuple):
    """A plan, and the way to it: a slot to discard first, the slot to play to, and the shift.

    Attributes:
        shifted: How many cards the shift moves.
        passable: The played cards, since shifting exactly these would be a detour. Empty if the
            play lifts a blocker (B4), or has been made already.
    """

    plan: Plan
    discard: int
    slot: int
    target: int
    shifted: int
    passable: Cards


@outlined
def planned(judge: Judge, plan: Plan, hand: Cards, owed: int, against: float) -> Plan:
    """The plan with another hand, judged against the opponents' score."""
    cost = WON
    if plan.needed > 0:
        cost = against - own_score(judge, plan.rows, plan.needed, hand, owed, np.bool_(False))
    return Plan(cost, plan.rows, plan.needed, hand, owed, plan.discarded)


@compiled
def taking(judge: Judge, plan: Plan, card: Cards, display: Cards) -> Plan:
    """The plan after a card of the display is taken."""
    hand = plan.hand | card
    return planned(judge, plan, hand, plan.owed - 1, opposition(judge, display & ~hand))


@outlined
def with_takes(judge: Judge, plan: Plan, display: Cards) -> Plan:
    """The plan after taking those cards of the display that are better than unseen ones."""
    while plan.owed and plan.cost != WON:
        best = plan
        cards = display & ~plan.hand
        while cards:
            taken = taking(judge, plan, cards & -cards, display)
            if taken.cost < best.cost:
                best = taken
            cards &= cards - 1
        if best.owed == plan.owed:
            break
        plan = best
    return plan


@outlined
def next_draw(judge: Judge, plan: Plan, display: Cards) -> Cards:
    """The card of the display to take next, or an empty set to draw from the pile.

    If the best plan both draws and takes, it draws first.
    """
    best = planned(judge, plan, plan.hand, plan.owed, opposition(judge, display))
    nothing: Cards = judge.shape.nothing
    choice = nothing
    cards = display
    while cards:
        taken = with_takes(judge, taking(judge, plan, cards & -cards, display), display)
        if taken.cost < best.cost:
            best = taken
            choice = nothing if taken.owed else cards & -cards
        cards &= cards - 1
    return choice


@outlined
def best_routes(judge: Judge, start: Plan, played_to: int, display: Cards) -> list[Any]:
    """The best few plays with their shifts, or the shifts from the slot already played to.

    Each comes as a pair: its cost with the display's cards, and its `Route`.
    """
    against = opposition(judge, display)
    # Numba learns a list's type from an element. This one is taken out again at once.
    routes = [Route(start, NO_SLOT, played_to, NO_SLOT, 0, judge.shape.nothing)]
    if played_to != NO_SLOT:
        _add_shifts(judge, routes, routes.pop(), np.bool_(False), against)
    else:
        _add_plays(judge, routes, routes.pop().plan, NO_SLOT, against)
        if _empty_slot(judge, start) < 0:
            weakest, plan = _without_weakest(judge, start, against)
            _add_plays(judge, routes, plan, weakest, against)

    # Only the few cheapest routes are judged again with the cards that they would take.
    found = []
    limit = math.inf
    for _ in range(min(SHORTLIST, len(routes))):
        best = 0
        for index, route in enumerate(routes):
            if route.plan.cost < routes[best].plan.cost:
                best = index
        route = routes.pop(best)
        limit = min(limit, route.plan.cost + DISPLAY_HELP)
        if route.plan.cost <= limit:
            found.append((with_takes(judge, route.plan, display).cost, route))
        else:
            routes.append(route)
    if found and played_to == NO_SLOT:
        _add_better_rows(judge, found, routes, display)
    return found


@outlined
def _add_better_rows(judge: Judge, found: list[Any], routes: list[Route], display: Cards) -> None:
    """Add the routes that play the best route's cards to a better row, with no shift.

    The shift is chosen anew after the play. Without these routes, it would pass the cards on to
    that row, which is a detour.
    """
    least, best = found[0]
    for cost, route in found:
        if cost < least:
            least = cost
            best = route
    for route in routes:
        if route.plan.hand == best.plan.hand and not route.shifted:
            cost = with_takes(judge, route.plan, display).cost
            if cost < least:
                found.append((cost, route))


@compiled
def _without_weakest(judge: Judge, start: Plan, against: float) -> tuple[int, Plan]:
    """The slot whose row is missed least, and the plan after discarding it."""
    weakest = NO_SLOT
    best = start
    for slot, row in enumerate(start.rows):
        if row:
            rows = with_item(start.rows, slot, judge.shape.nothing)
            plan = Plan(0.0, rows, start.needed, start.hand, 0, row)
            plan = planned(judge, plan, plan.hand, plan.owed, against)
            if weakest == NO_SLOT or plan.cost < best.cost:
                weakest = slot
                best = plan
    return weakest, best


@compiled
def _empty_slot(judge: Judge, plan: Plan) -> int:
    """The index of a slot that counts as empty, or -1 if no slot is empty.

    A completed row is 0 like an empty slot, so the open rows are counted to tell whether one is.
    """
    slot = -1
    used = 0
    for index, row in enumerate(plan.rows):
        if row:
            used += 1
        else:
            slot = index
    return slot if used < plan.needed + judge.shape.spare_slots else -1


@outlined
def _add_plays(
    judge: Judge, routes: list[Route], start: Plan, discard: int, against: float
) -> None:
    """The plays of all cards of a colour that fit a row, or of just enough to complete it."""
    shape = judge.shape
    empty = _empty_slot(judge, start)
    for slot, row in enumerate(start.rows):
        if not row and slot != empty:
            continue
        missing = shape.row_length - (row & shape.numbers).bit_count()
        fitting = start.hand & takes(judge, row)
        must_fill = bool(start.discarded and row)
        while fitting:
            group = lowest_group(shape, fitting)
            fitting ^= group
            for cards in (group, group ^ last(group, group.bit_count() - missing)):
                rows = with_item(start.rows, slot, row & shape.numbers | cards)
                hand = start.hand ^ cards
                owed = cards.bit_count()
                plan = Plan(0.0, rows, start.needed, hand, owed, start.discarded)
                is_blocked = row > shape.numbers
                passable = shape.nothing if is_blocked else cards
                route = Route(plan, discard, slot, NO_SLOT, 0, passable)
                _add_shifts(judge, routes, route, must_fill, against)
                if owed <= missing:
                    break


@compiled
def lowest_group(shape: Shape, cards: Cards) -> Cards:
    """Those of some number cards that have the lowest card's colour."""
    end = np.int64(np.uint8(lowest(cards)) // np.uint8(shape.colour_size) + 1) * shape.colour_size
    return cards ^ (cards >> end << end)


@outlined
def _add_shifts(
    judge: Judge, routes: list[Route], route: Route, must_fill: bool, against: float
) -> None:
    """Add a route for each promising shift after a play, and one for no shift.

    With ``must_fill``, a row was discarded to make room, so only shifts to that slot are added.
    """
    shape = judge.shape
    slot = route.slot
    row = route.plan.rows[slot]
    empty = _empty_slot(judge, route.plan)
    if not must_fill:
        _add_route(judge, routes, route, slot, shape.nothing, against)
    for target, other in enumerate(route.plan.rows):
        if target == slot or (must_fill if other else target != empty):
            continue
        fits = tail_within(row, takes(judge, other)) if other else row & (row - 1)
        if fits:
            tail = fits if other else above_widest_gap(row)
            _add_route(judge, routes, route, target, tail, against)
        missing = shape.row_length - (other & shape.numbers).bit_count()
        for count in (row.bit_count() - shape.row_length, missing):
            if 0 < count <= fits.bit_count():
                _add_route(judge, routes, route, target, last(fits, count), against)


@outlined
def _add_route(
    judge: Judge, routes: list[Route], route: Route, target: int, tail: Cards, against: float
) -> None:
    """Shift the tail to the target, complete the full rows, and judge the result if it is new."""
    plan = route.plan
    slot = route.slot
    rows = plan.rows
    needed = plan.needed
    discarded = plan.discarded
    if tail:
        rows = with_item(rows, slot, rows[slot] ^ tail)
        rows = with_item(rows, target, rows[target] & judge.shape.numbers | tail)
    for changed in (slot, target):
        row = rows[changed]
        if row.bit_count() >= judge.shape.row_length:
            rows = with_item(rows, changed, judge.shape.nothing)
            needed -= 1
            discarded |= row & (row - 1)
    for other in routes:
        if other.plan.hand == plan.hand and other.plan.needed == needed:
            is_same = True  # whether it has the same rows, in whichever slots
            for index, row in enumerate(rows):
                is_same &= row in other.plan.rows and other.plan.rows[index] in rows
            if is_same:
                return
    plan = Plan(0.0, rows, needed, plan.hand, plan.owed, discarded)
    plan = planned(judge, plan, plan.hand, plan.owed, against)
    shifted = tail.bit_count()
    if tail and tail == route.passable:  # the cards can go there at once
        slot = target
        shifted = 0
    routes.append(Route(plan, route.discard, slot, target, shifted, route.passable))
