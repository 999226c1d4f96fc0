"""What a learner is shown: the mask of legal numbers, and the observation.

They follow `_core/legality.py` and `_encoding/layout.py`.
"""

import numpy as np

from threex8.batch._kernel.bitsets import (
    EMPTY,
    CardSet,
    contains,
    intersection,
    mark,
    mark_bytes,
    size,
    union,
)
from threex8.batch._kernel.compiling import compiled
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
def fitting_numbers(rules: Rules, row: Row) -> CardSet:
    """R2, R3, B3: the number cards that a slot takes, whether played or shifted."""
    return intersection(rules.numbers_from[row.end], rules.unforbidden[row.half])


@compiled
def may_join(rules: Rules, row: Row, card: int) -> bool:
    """Whether a number card is among the `fitting_numbers`."""
    return bool(card >= row.end) & contains(rules.unforbidden[row.half], card)


@compiled
def fitting_blockers(rules: Rules, row: Row) -> CardSet:
    """B1, B2: an open row without a blocker takes those that match its last card's colour."""
    return rules.blockers_after[row.end * (row.half == 0)]  # a blocked row counts as empty


@compiled
def matching_half(rules: Rules, end: int, blocker: int) -> int:
    """B1: on a row with this end, the half with the colour of its last card applies."""
    first: int = 1 + 2 * (blocker - rules.number_cards)
    colour = np.uint8(end - 1) // rules.cards_per_colour  # C1
    return first if rules.background[first] == colour else first + 1


@compiled
def blocker_on(rules: Rules, row: Row) -> int:
    """The blocker card that lies on a blocked row."""
    card: int = rules.number_cards + (row.half - 1) // 2
    return card


@compiled
def seat_after(rules: Rules, seat: int, places: int) -> int:
    """U1: the seat so many places on. The places must be less than a round, to spare a division."""
    later = np.int64(seat) + places
    return later - rules.players if later >= rules.players else later


@compiled
def piles_have_a_card(game: Game) -> bool:
    """D3: an empty draw pile is made anew from the discard pile."""
    return bool(game.top < MAX_CARDS or game.discard_size > 0)


@compiled
def any_card_to_draw(game: Game) -> bool:
    """D1, D4: a card comes from the display or from the piles."""
    return game.display_size > 0 or piles_have_a_card(game)


@compiled
def write_mask(rules: Rules, game: Game, mask: Array) -> None:
    """Write 1 for each number that leads on to a legal action. The game must not be over."""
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
        mask[rules.numbers.draw] = piles_have_a_card(game)
        takes = mask[rules.numbers.take :]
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
    """The numbers that may follow the picks: a further card, or where the picked ones go."""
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
    shifts = mask[rules.numbers.shift :]
    slots = rules.row_slots
    source = rows[game.played_to].end
    for slot in range(slots):
        lowest = rows[slot].end
        half = rows[slot].half
        end = source
        place = np.uint64(slot)  # of the shift of one card to this slot
        while end > lowest:  # R2, R3
            card = np.uint8(end - 1)
            if half and not contains(rules.unforbidden[half], card):  # B3
                break
            shifts[place] = 1
            end = game.before[card]
            place += slots


@compiled
def _is_empty(mask: Array) -> bool:
    for number in range(len(mask)):  # noqa: SIM110  (Numba has no `any`)
        if mask[number]:
            return False
    return True


@compiled
def write_observation(rules: Rules, game: Game, observer: int, out: Array) -> None:
    """V1, V2: what a seat may see, with the players in turn order from that seat."""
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
    """Write one slot's part of an observation. ``index`` counts the slots of all players."""
    at = rules.sections
    end = row.end
    cards = at.rows + index * rules.cards
    if end == COMPLETED:
        out[cards + row.kept] = 1
        out[at.completed + index] = 1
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
