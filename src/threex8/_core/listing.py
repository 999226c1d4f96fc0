"""Listing the legal actions, in the order that `threex8.legal_actions` documents."""

from bisect import bisect_left
from functools import lru_cache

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
from threex8._core.conditions import (
    any_card_to_draw,
    bars_blocking,
    may_join,
    piles_have_a_card,
)
from threex8._core.phases import Choosing, Drawing, Shifting
from threex8._core.rows import Row
from threex8._core.rules import MAX_ROW_SLOTS, Rules, colour_of
from threex8._core.state import Visible
from threex8._core.unchecked import unchecked

# Actions are immutable, so lists share them: making them anew would be most of the work.
_GROW_HAND, _PASS, _SKIP_SHIFT, _DRAW = GrowHand(), Pass(), SkipShift(), Draw()
_shift = lru_cache(maxsize=512)(Shift)
_take = lru_cache(maxsize=512)(Take)
_DISCARD_ROW = tuple(map(DiscardRow, range(MAX_ROW_SLOTS)))
_play, _block = unchecked(Play), unchecked(Block)
_FEW = 5  # longer runs are not kept, as each further card doubles the plays


def list_actions(table: Visible, hand: tuple[int, ...]) -> tuple[Action, ...]:
    """Every action that the mover, holding this hand, may take."""
    rules, phase, rows = table.rules, table.phase, table.players[table.current].rows
    actions: list[Action]
    if isinstance(phase, Drawing):  # D1: the top of the draw pile, or any card of the display
        actions = [_DRAW] if piles_have_a_card(table) else []
        actions += map(_take, table.display)
    elif isinstance(phase, Choosing):
        first_blocker = bisect_left(hand, rules.number_cards)
        actions = _plays(rules, rows, hand[:first_blocker])
        for blocker in hand[first_blocker:]:
            actions += _blocks(table, blocker)
        if any_card_to_draw(table):  # G1, D4
            actions.append(_GROW_HAND)
    elif isinstance(phase, Shifting):
        actions = _shifts(rules, rows, phase.row)
    else:  # W1
        return ()
    for slot, row in enumerate(rows):
        if row.cards and not row.completed:  # R5
            actions.append(_DISCARD_ROW[slot])
    return tuple(actions) or (_PASS,)  # D5


def _plays(rules: Rules, rows: tuple[Row, ...], numbers: tuple[int, ...]) -> list[Action]:
    """P1: any choice from the cards of one colour, wherever its lowest card may join."""
    led_by = {}
    run: tuple[int, ...] = ()  # a card, and the higher ones of its colour
    colour = None
    for card in reversed(numbers):
        colour, higher_colour = colour_of(rules, card), colour
        run = (card, *run) if colour == higher_colour else (card,)
        led_by[card] = (_shared_choices if len(run) <= _FEW else _choices)(run, rules.row_slots)
    plays: list[Action] = []
    for slot, row in enumerate(rows):
        for card in may_join(rules, row, numbers):
            plays += led_by[card][slot]
    return plays


def _choices(run: tuple[int, ...], slots: int) -> list[list[Play]]:
    """For each slot, the plays of the run's first card with any of the others."""
    choices = [run[:1]]
    for card in run[1:]:
        choices += [(*choice, card) for choice in choices]
    choices.sort()
    return [[_play(choice, slot) for choice in choices] for slot in range(slots)]


_shared_choices = lru_cache(maxsize=4096)(_choices)


def _blocks(table: Visible, blocker: int) -> list[Action]:
    """B1: on any opponent's row that takes it."""
    return [
        _block(blocker, seat, slot)
        for seat, player in enumerate(table.players)
        if seat != table.current
        for slot, row in enumerate(player.rows)
        if row.cards and not bars_blocking(table.rules, row, blocker)
    ]


def _shifts(rules: Rules, rows: tuple[Row, ...], played_to: int) -> list[Action]:
    """P2: any number of last cards to any other slot that they may join, or none."""
    cards = rows[played_to].cards
    targets = []
    for slot, row in enumerate(rows):
        if slot != played_to and (allowed := may_join(rules, row, cards)):
            targets.append((slot, allowed))
    shifts: list[Action] = []
    for count in range(1, len(cards) + 1):
        moved = cards[-count:]
        for slot, allowed in targets:
            if allowed[-count:] == moved:
                shifts.append(_shift(count, slot))
    shifts.append(_SKIP_SHIFT)
    return shifts
