"""The legal action numbers: `_core/listing.py`, a number at a time."""

import numpy as np

from threex8.batch._kernel.bitsets import EMPTY, contains, intersection, mark_bytes, union
from threex8.batch._kernel.compiling import compiled
from threex8.batch._kernel.conditions import (
    any_card_to_draw,
    fitting_blockers,
    fitting_numbers,
    may_join,
    piles_have_a_card,
    seat_after,
)
from threex8.batch._kernel.records import DRAWING, SHIFTING, Array, Game, Rules


@compiled
def write_mask(rules: Rules, game: Game, mask: Array) -> None:
    """1 for each number that leads on to a legal action, in a game that is not over."""
    for number in range(len(mask)):
        mask[number] = 0
    rows = game.rows[game.current]
    if game.pick_count:
        _after_picks(rules, game, rows, mask)
        return
    discards = np.uint64(rules.numbers.discard)
    for slot in range(rules.row_slots):  # R5: at any decision
        mask[discards + slot] = rows[slot].size > 0
    if game.phase == DRAWING:  # D1: the top of the draw pile, or any card of the display
        mask[rules.numbers.draw], takes = piles_have_a_card(game), mask[rules.numbers.take :]
        for place in range(game.display_size):
            takes[game.display[place]] = 1
    elif game.phase == SHIFTING:
        _shifts(rules, game, rows, mask)
    else:
        _first_picks(rules, game, mask)
        if any_card_to_draw(game):  # G1, D4
            mask[rules.numbers.grow_hand] = 1
        else:  # D5
            mask[rules.numbers.pass_] = _is_empty(mask)


@compiled
def _first_picks(rules: Rules, game: Game, mask: Array) -> None:
    """The cards of the hand that start a play or a block."""
    fitting = EMPTY
    for slot in range(rules.row_slots):  # P1
        fitting = union(fitting, fitting_numbers(rules, game.rows[game.current, slot]))
    for opponent in range(rules.players - 1):  # B1
        rows = game.rows[seat_after(rules, game.current, opponent + 1)]
        for slot in range(rules.row_slots):
            fitting = union(fitting, fitting_blockers(rules, rows[slot]))
    mark_bytes(intersection(game.hands[game.current], fitting), mask, rules.cards)


@compiled
def _after_picks(rules: Rules, game: Game, rows: Array, mask: Array) -> None:
    first, last = game.picks[0], game.picks[game.pick_count - 1]
    if first >= rules.number_cards:  # B1: on any opponent's row that takes it
        for opponent in range(rules.players - 1):
            seat = seat_after(rules, game.current, opponent + 1)
            for slot in range(rules.row_slots):
                number = rules.numbers.block + opponent * rules.row_slots + slot
                mask[number] = contains(fitting_blockers(rules, game.rows[seat, slot]), first)
        return
    further = rules.higher_of_colour[last]  # P1
    mark_bytes(intersection(game.hands[game.current], further), mask, rules.cards)
    plays = mask[rules.numbers.play :]
    for slot in range(rules.row_slots):  # P1: wherever the lowest card may join
        plays[slot] = may_join(rules, rows[slot], first)


@compiled
def _shifts(rules: Rules, game: Game, rows: Array, mask: Array) -> None:
    """P2: any number of last cards to any slot that they all may join, or none.

    The row just played to is no such slot, since its cards are not above its own last card.
    """
    mask[rules.numbers.skip_shift] = 1
    shifts, slots, source = mask[rules.numbers.shift :], rules.row_slots, rows[game.played_to].end
    for slot in range(slots):
        target, end, place = rows[slot], source, np.uint64(slot)
        lowest, half = target.end, target.half
        while end > lowest:  # R2, R3
            card = np.uint8(end - 1)
            if half and not contains(rules.unforbidden[half], card):  # B3
                break
            shifts[place] = 1
            end, place = game.before[card], place + slots


@compiled
def _is_empty(mask: Array) -> bool:
    for number in range(len(mask)):  # noqa: SIM110  (Numba has no `any`)
        if mask[number]:
            return False
    return True
