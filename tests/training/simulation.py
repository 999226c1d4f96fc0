"""The standard game and ``SearchBot(samples=0)``, compiled for self-play.

This restates the bots' planning with fixed-size values, and a test holds its options to theirs.
Rows are always four bitboards: a completed row leaves a 0, and ``needed`` goes down.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.tuple import tuple_setitem as with_item
from training.compiled import (
    BITBOARDS,
    FORBIDDEN,
    INLINED,
    NUMBER_CARDS,
    Features,
    Listing,
    bitboard,
    number_cards,
    takes,
)

from threex8.bots._features import COLOUR_SIZE, COLOURS, LENGTH, STAGES, Surroundings

above_widest_gap, highest = BITBOARDS["above_widest_gap"], BITBOARDS["highest"]
last, tail_within = BITBOARDS["last"], BITBOARDS["tail_within"]

SLOTS, BLOCKERS, DISPLAY, BLOCK_DRAWS = STAGES + 1, len(FORBIDDEN), 3, 2
NO_THREATS, NO_TARGETS = (0,) * COLOURS, (0,) * BLOCKERS
WIDTH = 160  # cells for the features of one position
WON, SPECTATOR = -1000.0, -1
SHORTLIST, DISPLAY_HELP, LOW_PILE = 6, 0.7, 3  # as in the bots
PLAY, GROW, BLOCK = range(3)

jit = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
uncounted = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)


class Player(NamedTuple):
    rows: tuple
    needed: int
    hand: int
    known: int


class Piles(NamedTuple):
    draw: int
    display: int
    discard: int


class Networks(NamedTuple):
    """The weights, and space to work in."""

    own: np.ndarray
    public: np.ndarray
    cells: np.ndarray
    units: np.ndarray


class Evaluator(NamedTuple):
    """What the mover's positions are judged with."""

    networks: Networks
    around: Surroundings
    follower: Player
    """The next player, as the mover sees them."""
    follower_units: np.ndarray
    others: float
    """The sum of the exponentials of the other opponents' scores."""


class Plan(NamedTuple):
    cost: float
    rows: tuple
    needed: int
    hand: int
    owed: int
    discarded: int
    """The cards that go to the discard pile."""


class Option(NamedTuple):
    cost: float
    kind: int
    plan: Plan
    """Before any card is drawn."""
    victim: int
    victim_rows: tuple


def new_networks(own, public):
    return Networks(own, public, np.zeros(WIDTH, np.int16), np.zeros(own.shape[1], np.float32))


@njit(**INLINED)
def single(card):
    return bitboard(1) << card


@njit(**INLINED)
def work(player):
    left = player.needed * LENGTH
    for row in player.rows:
        left -= (row & number_cards()).bit_count()
    return max(left, 0)


@jit
def hidden_cards(players, piles, viewer):
    hidden = piles.draw
    for seat, player in enumerate(players):
        if seat != viewer:
            hidden |= player.hand & ~player.known
    return hidden


@jit
def surroundings(players, piles, viewer, seat, wait):
    """A seat's surroundings, as far as the viewer knows them."""
    hidden, held = hidden_cards(players, piles, viewer), bitboard(0)
    pool, draw_pile_size = hidden | piles.display, piles.draw.bit_count()
    if draw_pile_size < LOW_PILE * len(players):
        pool |= piles.discard
    threats, targets, lead = NO_THREATS, NO_TARGETS, STAGES * LENGTH
    for other, player in enumerate(players):
        if other != seat and other != viewer:
            held |= player.known
        if other != seat and seat == viewer:
            lead = min(lead, work(player))
            for row in player.rows:
                if row and not row > number_cards():
                    for blocker in range(BLOCKERS):
                        if FORBIDDEN[blocker, highest(row) // COLOUR_SIZE]:
                            length = max(targets[blocker], row.bit_count())
                            targets = with_item(targets, blocker, length)
    for colour in range(COLOURS):
        matching = bitboard(0)
        for blocker in range(BLOCKERS):
            if FORBIDDEN[blocker, colour]:
                matching |= single(NUMBER_CARDS + blocker)
        threat = 3 if matching & held else min((matching & hidden).bit_count(), 2)
        threats = with_item(threats, colour, threat)
    pool &= number_cards()
    return Surroundings(
        number_cards(), pool, threats, targets, lead, len(players), wait, draw_pile_size
    )


@uncounted
def list_position(cells, around, rows, needed, hand, unseen, growing):
    cells[0] = 0
    features = Features(Listing(cells), around)
    features.position(rows, needed - 1, hand, unseen)
    if growing:
        features.growing(needed - 1, hand)


@uncounted
def list_offer(cells, around, player, hand, display):
    """Add the display's features to those that are listed."""
    Features(Listing(cells), around).offer(player.rows, player.needed - 1, hand, display)


@jit
def list_seat(cells, players, piles, viewer, seat, wait):
    """List a seat's features as the viewer sees it, without the display's."""
    player, around = players[seat], surroundings(players, piles, viewer, seat, wait)
    hand = player.hand if seat == viewer else player.known
    unseen = (player.hand ^ hand).bit_count()
    list_position(cells, around, player.rows, player.needed, hand, unseen, np.bool_(False))
    return around, hand


@njit(_nrt=False, fastmath=True, error_model="numpy")
def activate(weights, cells, units):
    """Add the listed features' weights to the hidden units, and return the score."""
    size, index, count = weights.shape[1], 1, cells[0]
    while index + 3 <= count:  # four at a time, for a quarter of the stores
        a, b = weights[cells[index]], weights[cells[index + 1]]
        c, d = weights[cells[index + 2]], weights[cells[index + 3]]
        for unit in range(size):
            units[unit] += a[unit] + b[unit] + c[unit] + d[unit]
        index += 4
    for rest in range(index, count + 1):
        a = weights[cells[rest]]
        for unit in range(size):
            units[unit] += a[unit]
    total, adding, subtracting = np.float32(0), units[: size // 2], units[size // 2 : size]
    for unit in range(size // 2):
        total += max(adding[unit], np.float32(0)) - max(subtracting[unit], np.float32(0))
    return total


@njit(**INLINED)
def score(weights, cells, units):
    for unit in range(weights.shape[1]):
        units[unit] = 0
    return activate(weights, cells, units)


@jit
def evaluator(networks, players, piles, seat):
    count, cells = len(players), networks.cells
    follower_units, others = np.zeros_like(networks.units), 0.0
    for wait in range(count - 1):
        list_seat(cells, players, piles, seat, (seat + 1 + wait) % count, wait)
        if wait:
            others += math.exp(score(networks.public, cells, networks.units))
        else:
            activate(networks.public, cells, follower_units)
    around = surroundings(players, piles, seat, seat, count - 1)
    return Evaluator(networks, around, players[(seat + 1) % count], follower_units, others)


@uncounted
def opposition(judge, display):
    """The opponents' scores as one, if this is left of the display."""
    networks, follower = judge.networks, judge.follower
    networks.cells[0] = 0
    list_offer(networks.cells, judge.around, follower, follower.known, display)
    for unit in range(networks.public.shape[1]):
        networks.units[unit] = judge.follower_units[unit]
    return math.log(
        judge.others + math.exp(activate(networks.public, networks.cells, networks.units))
    )


@uncounted
def own_score(judge, rows, needed, hand, owed, growing):
    if needed <= 0:
        return -2 * WON
    networks = judge.networks
    list_position(networks.cells, judge.around, rows, needed, hand, owed, growing)
    return score(networks.own, networks.cells, networks.units)


@uncounted
def planned(judge, plan, hand, owed, against):
    """The plan with another hand, judged against the opponents' score."""
    cost = against - own_score(judge, plan.rows, plan.needed, hand, owed, np.bool_(False))
    return Plan(max(cost, WON), plan.rows, plan.needed, hand, owed, plan.discarded)


@uncounted
def taking(judge, plan, card, display):
    hand = plan.hand | card
    return planned(judge, plan, hand, plan.owed - 1, opposition(judge, display & ~hand))


@uncounted
def with_takes(judge, plan, display):
    while plan.owed and plan.cost != WON:
        best, cards = plan, display & ~plan.hand
        while cards:
            taken = taking(judge, plan, cards & -cards, display)
            if taken.cost < best.cost:
                best = taken
            cards &= cards - 1
        if best.owed == plan.owed:
            break
        plan = best
    return plan


@jit
def add_plan(judge, plans, plan, slot, target, tail, against):
    """Shift the tail of a slot's row to the target, complete rows, and judge the result."""
    rows, needed, discarded = plan.rows, plan.needed, plan.discarded
    if tail:
        rows = with_item(rows, slot, rows[slot] ^ tail)
        rows = with_item(rows, target, rows[target] & number_cards() | tail)
    for changed in (slot, target):
        row = rows[changed]
        if row.bit_count() >= LENGTH:
            rows, needed = with_item(rows, changed, bitboard(0)), needed - 1
            discarded |= row & (row - 1)
    for other in plans:
        if other.hand == plan.hand and other.needed == needed:
            same = True
            for index in range(SLOTS):
                same &= rows[index] in other.rows and other.rows[index] in rows
            if same:
                return
    plan = Plan(0.0, rows, needed, plan.hand, plan.owed, discarded)
    plans.append(planned(judge, plan, plan.hand, plan.owed, against))


@njit(**INLINED)
def empty_slot(rows, needed):
    """An empty slot, or -1."""
    slot, used = -1, 0
    for index, row in enumerate(rows):
        if row:
            used += 1
        else:
            slot = index
    return slot if used <= needed else -1


@jit
def add_shifts(judge, plans, plan, slot, must_fill, against):
    """The plans after a play. A slot that was emptied for this turn must be used in it."""
    row, empty = plan.rows[slot], empty_slot(plan.rows, plan.needed)
    if not must_fill:
        add_plan(judge, plans, plan, slot, slot, bitboard(0), against)
    for target, other in enumerate(plan.rows):
        if target == slot or (must_fill if other else target != empty):
            continue
        fits = tail_within(row, takes(other)) if other else row & (row - 1)
        if fits:
            tail = fits if other else above_widest_gap(row)
            add_plan(judge, plans, plan, slot, target, tail, against)
        for count in (row.bit_count() - LENGTH, LENGTH - (other & number_cards()).bit_count()):
            if 0 < count <= fits.bit_count():
                add_plan(judge, plans, plan, slot, target, last(fits, count), against)


@jit
def add_plays(judge, plans, start, against):
    rows, empty = start.rows, empty_slot(start.rows, start.needed)
    for slot, row in enumerate(rows):
        if not row and slot != empty:
            continue
        missing = LENGTH - (row & number_cards()).bit_count()
        for colour in range(COLOURS):
            group = start.hand & takes(row) & ((single(COLOUR_SIZE) - 1) << colour * COLOUR_SIZE)
            for cards in (group, group ^ last(group, group.bit_count() - missing)):
                if cards:
                    after = with_item(rows, slot, row & number_cards() | cards)
                    hand, owed = start.hand ^ cards, cards.bit_count()
                    plan = Plan(0.0, after, start.needed, hand, owed, start.discarded)
                    add_shifts(judge, plans, plan, slot, bool(start.discarded and row), against)
                if group.bit_count() <= missing:
                    break


@jit
def play_plans(judge, player, display):
    against = opposition(judge, display)
    start = Plan(0.0, player.rows, player.needed, player.hand, 0, bitboard(0))
    plans = [start][:0]
    add_plays(judge, plans, start, against)
    if empty_slot(player.rows, player.needed) < 0:
        best = Plan(math.inf, start.rows, start.needed, start.hand, 0, bitboard(0))
        for slot, row in enumerate(player.rows):
            if row:
                rows = with_item(player.rows, slot, bitboard(0))
                plan = Plan(0.0, rows, player.needed, player.hand, 0, row)
                plan = planned(judge, plan, plan.hand, plan.owed, against)
                if plan.cost < best.cost:
                    best = plan
        add_plays(judge, plans, best, against)
    return plans


@jit
def options(judge, players, piles, seat):
    """Growing the hand, the best plays, and each block."""
    player, display, nothing = players[seat], piles.display, bitboard(0)
    rows, needed = player.rows, player.needed
    cost = opposition(judge, nothing) - own_score(judge, rows, needed, player.hand, 1, True)
    found = [Option(cost, GROW, Plan(cost, rows, needed, player.hand, 1, display), seat, rows)]
    plans, limit = play_plans(judge, player, display), math.inf
    for _ in range(min(SHORTLIST, len(plans))):
        best = 0
        for index, plan in enumerate(plans):
            if plan.cost < plans[best].cost:
                best = index
        plan = plans.pop(best)
        limit = min(limit, plan.cost + DISPLAY_HELP)
        if plan.cost <= limit:
            found.append(Option(with_takes(judge, plan, display).cost, PLAY, plan, seat, rows))
    against = opposition(judge, display)
    for blocker in range(BLOCKERS):
        card = single(NUMBER_CARDS + blocker)
        for victim in range(len(players)):
            other = players[victim]
            for slot, row in enumerate(other.rows):
                if victim == seat or not card & player.hand or not row or row > number_cards():
                    continue
                if FORBIDDEN[blocker, highest(row) // COLOUR_SIZE]:
                    blocked = with_item(other.rows, slot, row | card)
                    players[victim] = Player(blocked, other.needed, other.hand, other.known)
                    after = opposition(evaluator(judge.networks, players, piles, seat), display)
                    players[victim] = other
                    plan = Plan(0.0, rows, needed, player.hand ^ card, BLOCK_DRAWS, nothing)
                    plan = planned(judge, plan, plan.hand, plan.owed, against)
                    cost = with_takes(judge, plan, display).cost - (against - after)
                    found.append(Option(cost, BLOCK, plan, victim, blocked))
    return found


@uncounted
def next_draw(judge, plan, display):
    """The card to take, or no card for a draw from the pile, which comes first if there is one."""
    best = planned(judge, plan, plan.hand, plan.owed, opposition(judge, display))
    choice, cards = bitboard(0), display
    while cards:
        taken = with_takes(judge, taking(judge, plan, cards & -cards, display), display)
        if taken.cost < best.cost:
            best, choice = taken, bitboard(0) if taken.owed else cards & -cards
        cards &= cards - 1
    return choice
