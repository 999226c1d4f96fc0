"""The observation of `_encoding/layout.py`. It holds only what a seat may see (V1, V2)."""

import numpy as np

from threex8.batch._kernel.bitsets import contains, intersection, mark, size
from threex8.batch._kernel.compiling import compiled
from threex8.batch._kernel.masks import blocker_on, seat_after
from threex8.batch._kernel.records import (
    COMPLETED,
    DRAWING,
    MAX_CARDS,
    SHIFTING,
    Array,
    Game,
    Row,
    Rules,
)


@compiled
def write_observation(rules: Rules, game: Game, observer: int, out: Array) -> None:
    """What a seat sees, with the players in turn order from that seat."""
    at = rules.sections
    for place in range(len(out)):
        out[place] = 0
    mark(game.hands[observer], out, np.uint64(at.hand))  # V1
    if observer == game.current:
        for place in range(game.pick_count):
            out[at.pending + game.picks[place]] = 1
    for place in range(game.display_size):
        out[at.display + game.display[place]] = 1
    for place in range(game.discard_size):
        out[at.discard + game.piles[place]] = 1
    for place in range(game.removed_size):
        out[at.removed + game.removed[place]] = 1
    out[at.draw_pile_size] = (MAX_CARDS - game.top) / rules.cards
    out[at.phase + game.phase] = 1
    if game.phase == SHIFTING:
        out[at.played_to + game.played_to] = 1
    if game.phase == SHIFTING or game.phase == DRAWING:
        out[at.owed] = game.owed / rules.most_owed

    for player in range(rules.players):
        seat = seat_after(rules, np.uint8(observer), player)
        out[at.current + player] = seat == game.current
        hand = game.hands[seat]
        mark(intersection(hand, game.known), out, at.known + player * rules.cards)  # V2
        out[at.hand_size + player] = size(hand) / rules.cards
        for slot in range(rules.row_slots):
            _write_row(rules, game, game.rows[seat, slot], player * rules.row_slots + slot, out)


@compiled
def _write_row(rules: Rules, game: Game, row: Row, index: int, out: Array) -> None:
    at, end = rules.sections, row.end
    cards = at.rows + index * rules.cards
    if end == COMPLETED:
        out[cards + row.kept] = out[at.completed + index] = 1
        return
    out[at.row_length + index] = row.size / rules.longest_row
    out[at.row_end + index] = end / rules.number_cards
    while end:
        out[cards + end - 1] = 1
        end = game.before[end - 1]
    if row.half:
        out[cards + blocker_on(rules, row)] = 1
        for colour in range(rules.colours):
            allowed = contains(rules.unforbidden[row.half], colour * rules.cards_per_colour)
            out[at.forbidden + index * rules.colours + colour] = not allowed
