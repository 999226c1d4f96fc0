"""The standard game and ``SearchBot(samples=0)``, compiled for self-play.

The planning is the batch's, with the networks as its judge. A test holds its options to the bot's.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from training.compiled import (
    FORBIDDEN,
    INLINED,
    NUMBER_CARDS,
    Features,
    Listing,
    bitboard,
    number_cards,
    takes,
)

from threex8.batch._kernel.planning import (
    NO_SLOT,
    Plan,
    Shape,
    best_routes,
    opposition,
    own_score,
    planned,
    with_item,
    with_takes,
)
from threex8.bots._bitboards import highest
from threex8.bots._evaluator import LOW_PILE
from threex8.bots._features import COLOUR_SIZE, COLOURS, LENGTH, STAGES, Surroundings

SLOTS, BLOCKERS, DISPLAY, BLOCK_DRAWS = STAGES + 1, len(FORBIDDEN), 3, 2
NO_THREATS, NO_TARGETS = (0,) * COLOURS, (0,) * BLOCKERS
WIDTH = 160  # cells for the features of one position
SPECTATOR = -1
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

    shape: Shape
    networks: Networks
    around: Surroundings
    follower: Player
    """The next player, as the mover sees them."""
    follower_units: np.ndarray
    others: float
    """The sum of the exponentials of the other opponents' scores."""

    def takes(self, row):
        return takes(row)

    def opposition(self, display):
        networks, follower = self.networks, self.follower
        networks.cells[0] = 0
        list_offer(networks.cells, self.around, follower, follower.known, display)
        for unit in range(networks.public.shape[1]):
            networks.units[unit] = self.follower_units[unit]
        follower_score = activate(networks.public, networks.cells, networks.units)
        return math.log(self.others + math.exp(follower_score))

    def own_score(self, rows, needed, hand, owed, growing):
        networks = self.networks
        list_position(networks.cells, self.around, rows, needed, hand, owed, growing)
        return score(networks.own, networks.cells, networks.units)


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
    shape = Shape(bitboard(0), number_cards(), COLOUR_SIZE, LENGTH, SLOTS - STAGES)
    return Evaluator(shape, networks, around, players[(seat + 1) % count], follower_units, others)


@jit
def options(judge, players, piles, seat):
    """Growing the hand, the best plays, and each block."""
    player, display, nothing = players[seat], piles.display, bitboard(0)
    rows, needed = player.rows, player.needed
    cost = opposition(judge, nothing) - own_score(
        judge, rows, needed, player.hand, 1, np.bool_(True)
    )
    found = [Option(cost, GROW, Plan(cost, rows, needed, player.hand, 1, display), seat, rows)]
    start = Plan(0.0, rows, needed, player.hand, 0, nothing)
    for cost, route in best_routes(judge, start, NO_SLOT, display):
        found.append(Option(cost, PLAY, route.plan, seat, rows))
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
