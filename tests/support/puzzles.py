"""Endgame puzzles. The core or long playouts give the answers, never the look-ahead under test."""

import itertools
import random
import statistics
from typing import NamedTuple

import attrs
from support.positions import done

import threex8 as tx
from threex8 import analysis, arena
from threex8.bots import SearchBot

HOUSE_RULES = [
    tx.STANDARD,
    tx.Rules(rows_to_win=2),
    tx.Rules(row_length=5, rows_to_win=2),
    tx.Rules(row_slots=3, row_length=6),
]
FEW_CARDS = tx.Rules(
    colours=6, cards_per_colour=4, row_length=5, rows_to_win=2, row_slots=3, blockers=()
)
CLEAR = 0.25  # how much more often the answer must win than any other choice


class Puzzle(NamedTuple):
    """The mover must prefer a right choice to the wrong ones, which by default are all others."""

    state: tx.State
    right: list
    wrong: list = ()

    def is_solved(self):
        ranked = [each.actions for each in analysis.advise(own_view(self.state))]
        if self.wrong:
            ranked = [actions for actions in ranked if actions in [*self.right, *self.wrong]]
        return ranked[0] in self.right


def own_view(state):
    return tx.view(state, state.current)


def after(state, actions):
    return tx.Game(state, actions).state


def can_win(state, seat):
    """Whether the core lets a seat win in one turn, if it were to begin one now."""
    state = attrs.evolve(state, current=seat, phase=tx.Choosing())
    if state.rules.rows_to_win - state.players[seat].completed_rows > 2:
        return False
    plans = (plan for plan in tx.legal_plans(state, discards=True) if tx.GrowHand() not in plan)
    return any(after(state, plan).is_over for plan in plans)


def shown(state, seat):
    """The state in which everybody saw a seat take its whole hand."""
    players = list(state.players)
    players[seat] = attrs.evolve(players[seat], known=players[seat].hand)
    return attrs.evolve(state, players=players)


def finished_game(seed):
    rules = HOUSE_RULES[seed % len(HOUSE_RULES)]
    return arena.play_game(["heuristic"] * (2 + seed % 3), seed=seed, rules=rules)


def open_win(seed):
    """The last position of a real game, with the winning hand known to all."""
    game = finished_game(seed)
    return shown(game.states[game.last_turn.offset], game.state.winner)


def block(seed):
    """A turn earlier, with a blocker in the hand that stops that win."""
    state = open_win(seed)
    winner, seat = state.current, (state.current - 1) % len(state.players)
    for card in filter(state.rules.is_blocker, state.draw_pile):
        players = list(state.players)
        players[seat] = attrs.evolve(players[seat], hand=[*players[seat].hand, card])
        pile = [other for other in state.draw_pile if other != card]
        start = attrs.evolve(state, players=players, draw_pile=pile, current=seat)
        blocks = [(action,) for action in tx.legal_actions(start) if isinstance(action, tx.Block)]
        right = [plan for plan in blocks if plan[0].player == winner]
        right = [plan for plan in right if not can_win(after(start, plan), winner)]
        if right:
            return None if can_win(start, seat) else Puzzle(start, right)
    return None


def by_playouts(state, choices, playouts):
    """The puzzle among these choices, if one is clearly best when the network plays on."""
    bot, rng = SearchBot(samples=0), random.Random(0)
    deals = [tx.sample_state(own_view(state), rng) for _ in range(playouts)]

    def wins(deal):
        while not deal.is_over and deal.turn < 60:
            deal = tx.apply(deal, bot(own_view(deal), rng))
        return deal.winner == state.current

    rates = {plan: statistics.fmean(wins(after(deal, plan)) for deal in deals) for plan in choices}
    best, *rest = sorted(choices, key=rates.get, reverse=True)
    return Puzzle(state, [best], rest) if rates[best] - rates[rest[0]] >= CLEAR else None


class Dealer:
    """Deals each card once."""

    def __init__(self, seed, cards):
        self.cards = list(cards)
        random.Random(seed).shuffle(self.cards)

    def __call__(self, count, below=1000):
        dealt = [card for card in self.cards if card < below][:count]
        self.cards = [card for card in self.cards if card not in dealt]
        return sorted(dealt)

    def last_row(self, cards):
        return [*map(done, self(2)), cards]


def last_card(seed):
    """The next player's last row has seven cards and ends in 108. The display has 109."""
    deal = Dealer(seed, range(108))
    rows = {0: deal.last_row(deal(4 + seed % 2, below=60)), 1: deal.last_row([*deal(6), 108])}
    table = {"hands": {0: deal(5), 1: deal(4)}, "rows": rows, "display": [109, *deal(2)]}
    return tx.new_position(2 + seed % 3, **table, phase=tx.Drawing(1), seed=seed)


def denial(seed, playouts):
    state = last_card(seed)
    return by_playouts(state, [(tx.Draw(),), *((tx.Take(c),) for c in state.display)], playouts)


def race(seed, playouts):
    """Each player's last card is on the display, and I am one turn ahead.

    Either the rival can block my row, or the display has a second card for them.
    """
    deal, can_block = Dealer(seed, range(90)), seed % 2
    rows = {0: deal.last_row([*deal(6), 97]), 1: deal.last_row([*deal(6), 107])}
    rows[0].append(deal(4, below=50))
    hands = {0: deal(6), 1: [*deal(3), 118] if can_block else deal(4)}
    display = [99, 109, *deal(1)] if can_block else [99, 109, 108]
    table = {"hands": hands, "rows": rows, "display": display, "phase": tx.Drawing(1)}
    state = shown(tx.new_position(**table, seed=seed), 1)
    return by_playouts(state, [(tx.Take(99),), (tx.Take(109),)], playouts)


def discard(seed, playouts):
    """Both piles are empty, and completing a row would put the rival's last card into them."""
    deal = Dealer(seed, range(22))
    rows = {0: [deal(4), deal(2, below=12)], 1: [done(*deal(1)), [*deal(3), 22]]}
    table = {"hands": {0: [*deal(6), 23], 1: deal(3)}, "rows": rows, "display": deal(3)}
    state = shown(tx.new_position(**table, seed=seed, rules=FEW_CARDS), 1)
    if can_win(state, 0) or can_win(state, 1):
        return None
    complete, keep = tx.Play([23], 0), tx.Play(state.players[0].hand[:1], 2)
    return by_playouts(state, [(complete, tx.SkipShift()), (keep, tx.SkipShift())], playouts)


def first(count, make, start=0, **options):
    """The first puzzles of a kind, from this seed on."""
    found = (make(seed, **options) for seed in itertools.count(start))
    return list(itertools.islice(filter(None, found), count))
