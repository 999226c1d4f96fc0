"""Games that the networks play against themselves, as samples."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from training.compiled import FORBIDDEN, NUMBER_CARDS, bitboard, number_cards
from training.samples import add_own_pair, add_pair, add_table, chance, label_table, new_samples
from training.simulation import (
    BLOCKERS,
    DISPLAY,
    GROW,
    SLOTS,
    SPECTATOR,
    Piles,
    Player,
    evaluator,
    hidden_cards,
    jit,
    list_offer,
    list_seat,
    options,
    score,
    single,
)

from threex8.batch._kernel.planning import Plan, next_draw, opposition, planned, taking, with_item
from threex8.bots._bitboards import highest
from threex8.bots._evaluator import WON
from threex8.bots._features import COLOUR_SIZE, STAGES

PLAYERS = np.array([2, 2, 2, 2, 2, 2, 2, 3, 4, 4])
MAX_TURNS = 40  # for each player
TRACE = 0.5  # the lambda of TD(lambda)
NOISE, EPSILON = 0.06, 0.04  # exploration: in log odds, and as the chance of any option at all
ALTERNATIVES = 2  # for each turn, the other outcomes that are compared with the real one


class Turn(NamedTuple):
    """The mover's chances before and after drawing, and the tables before and after the turn."""

    seat: int
    expected: float
    reached: float
    table_before: int
    table_after: int


class Alternative(NamedTuple):
    """Another way in which a turn could have ended. Its pair waits for the seat's next turn."""

    seat: int
    plan: Plan
    pair: int


@jit
def any_card(cards):
    """A random card of a set, or none if it is empty."""
    for _ in range(int(np.random.random() * cards.bit_count())):
        cards &= cards - 1
    return cards & -cards


@jit
def draw(piles):
    """The piles after a draw, and the card."""
    pile, discard = (piles.draw, piles.discard) if piles.draw else (piles.discard, bitboard(0))
    card = any_card(pile)
    return Piles(pile ^ card, piles.display, discard), card


@jit
def refilled(piles):
    for _ in range(DISPLAY - piles.display.bit_count()):
        piles, card = draw(piles)
        piles = Piles(piles.draw, piles.display | card, piles.discard)
    return piles


@jit
def drawn(plan, card):
    return Plan(0.0, plan.rows, plan.needed, plan.hand | card, plan.owed - 1, plan.discarded)


@jit
def matches(blocker, row):
    """Whether a blocker can go on a row."""
    is_free = bool(row) and not row > number_cards()
    return is_free and FORBIDDEN[highest(blocker) - NUMBER_CARDS, highest(row) // COLOUR_SIZE] > 0


@jit
def best_chance(judge, players, piles, seat, player):
    """The mover's chance with the best option, if they had these cards."""
    real, players[seat], best = players[seat], player, math.inf
    piles = Piles(piles.draw, piles.display & ~player.hand, piles.discard)
    for option in options(judge, players, piles, seat):
        best = min(best, option.cost)
    players[seat] = real
    return chance(best)


@jit
def add_drawing(samples, judge, plan, display, hidden):
    """A card that is still to be drawn is worth the mean of what it could be."""
    while plan.owed > 1 and display & ~plan.hand and np.random.random() < 0.6:
        plan = drawn(plan, any_card(display & ~plan.hand))
    against, mean, after = opposition(judge, display & ~plan.hand), 0.0, plan
    for _ in range(5):
        after = planned(judge, plan, plan.hand | any_card(hidden), plan.owed - 1, against)
        mean += chance(after.cost) / 5
    last = chance(after.cost)
    add_own_pair(samples, judge.around, (plan, after), np.bool_(False), mean - last, last)


@jit
def add_growing(samples, judge, plan, hidden):
    """Growing the hand is worth the best card of a new display, or an unseen one."""
    mean = 0.0
    for _ in range(2):
        display = refilled(Piles(hidden, bitboard(0), bitboard(0))).display
        best = planned(judge, plan, plan.hand, plan.owed, opposition(judge, display)).cost
        cards = display
        while cards:
            best = min(best, taking(judge, plan, cards & -cards, display).cost)
            cards &= cards - 1
        mean += chance(best) / 2
    unseen = chance(planned(judge, plan, plan.hand, plan.owed, opposition(judge, bitboard(0))).cost)
    add_own_pair(samples, judge.around, (plan, plan), np.bool_(True), mean - unseen, unseen)


@jit
def public_chance(judge, players, piles, seat):
    """The mover's chance as the next player sees it."""
    networks, viewer = judge.networks, (seat + 1) % len(players)
    total = own = 0.0
    for other in range(len(players)):
        list_seat(networks.cells, players, piles, viewer, other, (other - seat) % len(players))
        weights = networks.own if other == viewer else networks.public
        odds = math.exp(score(weights, networks.cells, networks.units))
        total, own = total + odds, odds if other == seat else own
    return own / total


@jit
def add_public_pair(samples, judge, players, piles, seat, expected):
    """What a blocker on a row, or a card of the display, is worth to the mover as others see it."""
    real = changed = players[seat]
    display, viewer = piles.display, (seat + 1) % len(players)
    card = any_card(display)
    known = display & ~card & ~any_card(display) & ~any_card(display)
    known = display ^ card if np.random.random() < 0.5 else known
    if np.random.random() < 0.6:
        offers, display = (known, known | card), display ^ card | any_card(piles.draw)
    else:
        slot, colour_blockers = np.random.randint(SLOTS), bitboard(0)
        for blocker in range(NUMBER_CARDS, NUMBER_CARDS + BLOCKERS):
            if matches(single(blocker), real.rows[slot]):
                colour_blockers |= single(blocker)
        if not colour_blockers:
            return
        rows = with_item(real.rows, slot, real.rows[slot] | any_card(colour_blockers))
        offers, changed = (known, known), Player(rows, real.needed, real.hand, real.known)
    other = best_chance(judge, players, Piles(piles.draw, display, piles.discard), seat, changed)
    first = add_pair(samples, other - expected, public_chance(judge, players, piles, seat))
    for place, player in enumerate((changed, real)):
        cells, players[seat] = samples.cells[first + place], player
        around, hand = list_seat(cells, players, piles, viewer, seat, np.int64(0))
        list_offer(cells, around, player, hand, offers[place])


@jit
def alternative(found, chosen, real, display, hidden):
    """Another option with much the same draws, or the same one with a card exchanged."""
    plan, cards = found[np.random.randint(len(found))].plan, real.hand ^ chosen.hand
    if np.random.random() < 0.35 or (plan.hand == chosen.hand and plan.rows == chosen.rows):
        plan, cards = chosen, cards ^ any_card(cards)
    while plan.owed:
        others = (display if np.random.random() < 0.5 else hidden) & ~real.hand & ~plan.hand
        card = any_card(cards if cards else others if others else hidden & ~plan.hand)
        plan, cards = drawn(plan, card), cards & ~card
    return plan


@jit
def label_alternative(samples, judge, players, piles, other, expected):
    """Plan the turn after the alternative too. It suffers the same blocks, where they match."""
    real, plan = players[other.seat], other.plan
    rows = plan.rows
    for row in real.rows:
        blocker, target = row & ~number_cards() & ~plan.discarded, -1
        for slot in range(SLOTS if blocker else 0):
            if matches(blocker, rows[slot]) and (
                target < 0 or rows[slot].bit_count() > rows[target].bit_count()
            ):
                target = slot
        if target >= 0:
            rows = with_item(rows, target, rows[target] | blocker)
    player = Player(rows, plan.needed, plan.hand, real.known)
    samples.targets[other.pair] = best_chance(judge, players, piles, other.seat, player) - expected


@jit
def choose(found, exploring):
    """The option to play, and the cost of the best."""
    chosen, least, best = found[0], math.inf, math.inf
    for option in found:
        noisy = option.cost + exploring * NOISE * np.random.randn()
        if noisy < least:
            chosen, least = option, noisy
        best = min(best, option.cost)
    if best != WON and np.random.random() < exploring * EPSILON:
        chosen = found[np.random.randint(len(found))]
    return chosen, best


@jit
def play_option(networks, players, piles, seat, option):
    """Change ``players`` by a turn. Return the piles before the refill, and the last evaluator."""
    plan, victim = option.plan, players[option.victim]
    piles = Piles(piles.draw, piles.display & ~plan.discarded, piles.discard | plan.discarded)
    if option.kind == GROW:
        piles = refilled(piles)
    players[option.victim] = Player(option.victim_rows, victim.needed, victim.hand, victim.known)
    known = players[seat].known & plan.hand
    players[seat] = Player(plan.rows, plan.needed, plan.hand, known)
    judge = evaluator(networks, players, piles, seat)
    while plan.owed:
        card = next_draw(judge, plan, piles.display)
        if card:
            piles, known = Piles(piles.draw, piles.display ^ card, piles.discard), known | card
        else:
            piles, card = draw(piles)
        plan = drawn(plan, card)
    players[seat] = Player(plan.rows, plan.needed, plan.hand, known)
    return (
        piles,
        judge,
        planned(judge, plan, plan.hand, plan.owed, opposition(judge, piles.display)),
    )


@jit
def play_turn(networks, samples, waiting, players, piles, seat, exploring):
    """Play a turn and add its samples. Return the piles before the refill, and its record."""
    before = add_table(samples, players, piles, np.random.randint(SPECTATOR, len(players)), seat)
    judge = evaluator(networks, players, piles, seat)
    found = options(judge, players, piles, seat)
    chosen, best = choose(found, exploring)
    while waiting and waiting[0].seat == seat:
        label_alternative(samples, judge, players, piles, waiting.pop(0), chance(best))
    if np.random.random() < 0.6:
        add_public_pair(samples, judge, players, piles, seat, chance(best))
    if chosen.cost == WON:
        return piles, Turn(seat, 1.0, 1.0, before, -1)
    hidden, display = hidden_cards(players, piles, seat), piles.display
    if hidden:
        add_drawing(samples, judge, found[np.random.randint(len(found))].plan, display, hidden)
        if np.random.random() < 0.5:
            add_growing(samples, judge, found[0].plan, hidden)

    piles, judge, real = play_option(networks, players, piles, seat, chosen)
    reached, old_blockers = chance(real.cost), bitboard(0)
    for row in real.rows:
        old_blockers |= row & ~number_cards()
    for _ in range(ALTERNATIVES):
        plan = alternative(found, chosen.plan, real, display, hidden)
        plan = Plan(0.0, plan.rows, plan.needed, plan.hand, 0, old_blockers)
        # Its gain stays 0 if somebody wins before this seat's next turn.
        pair = add_own_pair(samples, judge.around, (plan, real), np.bool_(False), 0.0, reached)
        waiting.append(Alternative(seat, plan, pair))
    after = add_table(samples, players, piles, seat, (seat + 1) % len(players))
    return piles, Turn(seat, chance(best), reached, before, after)


@jit
def deal(count):
    """Some hands are larger or smaller than usual, which shows what a card is worth."""
    nothing, players = bitboard(0), []
    piles = refilled(Piles(single(NUMBER_CARDS + BLOCKERS) - 1, nothing, nothing))
    for _ in range(count):
        hand, kind = nothing, np.random.random()
        for _ in range(4 if kind > 0.15 else np.random.randint(2, 8 if kind > 0.03 else 18)):
            piles, card = draw(piles)
            hand |= card
        players.append(Player((nothing, nothing, nothing, nothing), STAGES, hand, nothing))
    return players, piles


@njit(error_model="numpy", nogil=True)
def play_game(networks, samples, seed, exploring, drift):
    """Add a game's samples. Return its players, its turns, and two sums that give the next drift.

    The tables' targets are TD(lambda) returns without the luck of the mover's own draws, which
    lowers their variance. That luck is not 0 on average: exploring costs something, and the best of
    several estimates is too high. ``drift`` puts its mean back, in log odds.
    """
    np.random.seed(seed)
    count = PLAYERS[np.random.randint(len(PLAYERS))]
    players, piles = deal(count)
    start = Plan(0.0, players[0].rows, STAGES, piles.draw, 0, piles.draw)
    waiting = [Alternative(0, start, 0)][:0]  # an empty list whose type Numba can tell
    turns, returns = [], np.full(count, 1 / count)
    for number in range(MAX_TURNS * count):
        seat = number % count
        piles, turn = play_turn(networks, samples, waiting, players, piles, seat, exploring)
        piles = refilled(piles)
        turns.append(turn)
        if turn.table_after < 0:
            for other in range(count):
                returns[other] = other == seat
            break
    luck = slope = 0.0
    while len(turns) > 0:
        turn = turns.pop()
        if turn.table_after >= 0:
            label_table(samples, turn.table_after, returns)
            spread = turn.expected * (1 - turn.expected)
            surprise = returns[turn.seat] - turn.reached
            returns[turn.seat] = turn.expected + drift * spread + TRACE * surprise
            luck, slope = luck + turn.reached - turn.expected, slope + spread
        label_table(samples, turn.table_before, returns)
    return count, number + 1, luck, slope


def play_games(networks, seeds, exploring, drift):
    """The games' samples, the mean turns of the smallest tables, and the drift that they show."""
    longest = 4 * MAX_TURNS * (2 * 4 + 2 * (ALTERNATIVES + 3))  # positions, with four players
    samples, results = new_samples(longest + 650 * len(seeds)), []
    for seed in seeds:
        if samples.starts[samples.count[0]] + longest > len(samples.cells):
            break
        results.append(play_game(networks, samples, seed, exploring, drift))
    players, turns, luck, slope = np.transpose(results)
    return samples, turns[players == players.min()].mean(), luck.sum() / slope.sum()
