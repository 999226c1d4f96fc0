"""Listing the legal actions, in the order that `threex8.legal_actions` documents."""

from bisect import bisect_left
from functools import lru_cache
from itertools import combinations
from typing import assert_never

from threex8._core.actions import (
    Action,
    Block,
    DiscardRow,
    Draw,
    GrowHand,
    Pass,
    Play,
    Shift,
    SkipShift,
    Take,
)
from threex8._core.arguments import unchecked
from threex8._core.conditions import (
    any_card_to_draw,
    bars_blocking,
    bars_joining,
    piles_have_a_card,
)
from threex8._core.phases import Choosing, Drawing, Over, Shifting
from threex8._core.rows import Row
from threex8._core.rules import Rules, colour_of
from threex8._core.state import Visible

# Actions are immutable, so lists share them: making them anew would be most of the work.
_GROW_HAND, _PASS, _SKIP_SHIFT, _DRAW = GrowHand(), Pass(), SkipShift(), Draw()
_shift = lru_cache(maxsize=512)(Shift)
_take = lru_cache(maxsize=512)(Take)
_discard_row = lru_cache(maxsize=8)(DiscardRow)
_play = unchecked(Play)
_LARGEST_SHARED_COLOUR = 5  # bounds the cache's memory, as each further card doubles the plays


def list_actions(table: Visible, hand: tuple[int, ...]) -> tuple[Action, ...]:
    """Every action that the mover, holding this hand, may take."""
    rules, phase, rows = table.rules, table.phase, table.players[table.current].rows
    actions: list[Action]
    match phase:
        case Drawing():
            actions = _draws(table)
        case Shifting():
            actions = _shifts(rules, rows, phase.row)
        case Choosing():
            first_blocker = bisect_left(hand, rules.number_cards)
            actions = _plays(rules, rows, hand[:first_blocker])
            actions += _blocks(table, hand[first_blocker:])
            if any_card_to_draw(table):  # G1, D4
                actions.append(_GROW_HAND)
        case Over():  # W1
            return ()
        case _:
            assert_never(phase)
    actions += [_discard_row(slot) for slot, row in enumerate(rows) if row.is_open]  # R5
    return tuple(actions) or (_PASS,)  # D5


def _plays(rules: Rules, rows: tuple[Row, ...], numbers: tuple[int, ...]) -> list[Action]:
    """P1: any choice from those cards of one colour that may join a slot."""
    by_colour: dict[int, tuple[int, ...]] = {}
    for card in numbers:
        colour = colour_of(rules, card)
        by_colour[colour] = (*by_colour.get(colour, ()), card)
    plays: list[Action] = []
    for slot, row in enumerate(rows):
        for cards in by_colour.values():
            while cards and bars_joining(rules, row, cards):
                cards = cards[1:]
            if len(cards) > _LARGEST_SHARED_COLOUR:
                plays += _choices(cards, slot)
            elif cards:
                plays += _shared_choices(cards, slot)
    return plays


def _choices(cards: tuple[int, ...], slot: int) -> tuple[Play, ...]:
    choices = [choice for size in range(len(cards)) for choice in combinations(cards, size + 1)]
    return tuple([_play(choice, slot) for choice in sorted(choices)])


_shared_choices = lru_cache(maxsize=8192)(_choices)


def _blocks(table: Visible, blockers: tuple[int, ...]) -> list[Action]:
    """B1: any blocker on any opponent's row that takes it."""
    return [
        Block(card, seat, slot)
        for card in blockers
        for seat, player in enumerate(table.players)
        if seat != table.current
        for slot, row in enumerate(player.rows)
        if not bars_blocking(table.rules, row, card)
    ]


def _shifts(rules: Rules, rows: tuple[Row, ...], played_to: int) -> list[Action]:
    """P2: any number of last cards to any other slot that they may join, or none."""
    cards = rows[played_to].cards
    shifts: list[Action] = [
        _shift(count, slot)
        for count in range(1, len(cards) + 1)
        for slot, row in enumerate(rows)
        if slot != played_to and not bars_joining(rules, row, cards[-count:])
    ]
    shifts.append(_SKIP_SHIFT)
    return shifts


def _draws(table: Visible) -> list[Action]:
    """D1: the top of the draw pile, or any card of the display."""
    draws: list[Action] = [_DRAW] if piles_have_a_card(table) else []
    draws += map(_take, table.display)
    return draws
