"""What follows from a legal action number, as in `_core/transitions.py`, and the deal."""

import numpy as np

from threex8.batch._kernel import bitsets
from threex8.batch._kernel.compiling import compiled, outlined
from threex8.batch._kernel.records import (
    CHOOSING,
    COMPLETED,
    DRAWING,
    MAX_CARDS,
    OVER,
    SEED_WORDS,
    SET_WORDS,
    SHIFTING,
    Game,
    Row,
    Rules,
)
from threex8.batch._kernel.shuffle import shuffle_discard_pile
from threex8.batch._kernel.views import (
    any_card_to_draw,
    blocker_on,
    matching_half,
    piles_have_a_card,
    seat_after,
)


@compiled
def perform(rules: Rules, game: Game, number: int) -> int:
    """Carry out a number that the mask allows, and return how many rows that completes.

    ``first`` has the first number of each kind of action. The branches are in that order.
    """
    first = rules.numbers
    slots = rules.row_slots
    mover = game.current
    if number < first.play:  # a pick, which is only a part of an action
        game.picks[game.pick_count] = number
        game.pick_count += 1
        return 0
    completed = 0
    if number < first.shift:  # P1: play
        game.phase = SHIFTING
        game.played_to = number - first.play
        game.owed = game.pick_count
        _lay_picks(game, game.rows[mover, game.played_to])
        _lift_blocker(rules, game, game.rows[mover, game.played_to])
    elif number < first.take:  # P2: shift
        count = (number - first.shift) // slots + 1
        to = (number - first.shift) % slots
        _shift(game, count, game.rows[mover, game.played_to], game.rows[mover, to])
        _lift_blocker(rules, game, game.rows[mover, to])
        completed = _finish_play(rules, game)
    elif number < first.discard:  # D1: take
        _take(game, number - first.take)
        game.owed -= 1
    elif number < first.skip_shift:  # R5: discard a row
        _discard_row(rules, game, game.rows[mover, number - first.discard])
        if game.phase == SHIFTING and game.played_to == number - first.discard:  # P4
            completed = _finish_play(rules, game)
    elif number == first.skip_shift:  # P2
        completed = _finish_play(rules, game)
    elif number == first.draw:  # D1
        bitsets.add(game.hands[mover], _top_card(game))
        game.owed -= 1
    elif number == first.grow_hand:  # G1
        for place in range(game.display_size):
            _discard(game, game.display[place])
        game.display_size = 0
        _refill_display(rules, game)
        game.phase = DRAWING
        game.owed = 1
    elif number == first.pass_:  # D5
        game.phase = DRAWING
        game.owed = 0
    else:  # B1: block
        seat = seat_after(rules, mover, (number - first.block) // slots + 1)
        row = game.rows[seat, (number - first.block) % slots]
        _give_up(game, game.picks[0])
        row.half = matching_half(rules, row.end, game.picks[0])
        game.phase = DRAWING
        game.owed = rules.block_draws
    game.pick_count = 0
    game.ply += 1

    # D1, D4: the turn ends when no card is owed, or none is left to draw.
    if game.phase == DRAWING and not (game.owed and any_card_to_draw(game)):
        _refill_display(rules, game)  # D2
        game.current = seat_after(rules, mover, np.int64(1))  # U1
        game.phase = CHOOSING
        game.turn += 1
    return completed


@compiled
def _lift_blocker(rules: Rules, game: Game, row: Row) -> None:
    """B4: when cards join a row, its blocker leaves the game."""
    if row.half:
        game.removed[game.removed_size] = blocker_on(rules, row)
        game.removed_size += 1
        row.half = 0


@compiled
def _finish_play(rules: Rules, game: Game) -> int:
    """P3, R4: after the shift step, full rows are completed; then the player wins or draws."""
    completed = 0  # by this play
    total = 0
    for slot in range(rules.row_slots):
        row = game.rows[game.current, slot]
        if row.size >= rules.row_length:  # R3
            _complete_row(game, row)
            completed += 1
        total += row.end == COMPLETED
    game.phase = OVER if total >= rules.rows_to_win else DRAWING  # W1
    return completed


@compiled
def _refill_display(rules: Rules, game: Game) -> None:
    """D4: with both piles empty the display stays short."""
    while game.display_size < rules.display_size and piles_have_a_card(game):
        game.display[game.display_size] = _top_card(game)
        game.display_size += 1


@compiled
def _top_card(game: Game) -> int:
    """Take the draw pile's top card. D3: if that pile is empty, the discard pile becomes it."""
    if game.top == MAX_CARDS:
        game.shuffles += 1
        shuffle_discard_pile(game)
    card: int = game.piles[game.top]
    game.top += 1
    return card


@outlined
def deal(rules: Rules, game: Game) -> None:
    """U1, U2: a new game from the next seed, which then goes up by 2**96."""
    for word in range(SEED_WORDS):
        game.seed[word] = game.next_seed[word]
    game.next_seed[SEED_WORDS - 1] += 1
    game.phase = CHOOSING
    game.current = 0
    game.turn = 0
    game.ply = 0
    game.pick_count = game.display_size = game.removed_size = 0

    for card in range(rules.cards):
        game.piles[card] = card
    game.discard_size = rules.cards
    game.shuffles = 0
    shuffle_discard_pile(game)
    _refill_display(rules, game)
    for word in range(SET_WORDS):
        game.known[word] = 0
    for seat in range(rules.players):
        for word in range(SET_WORDS):
            game.hands[seat, word] = 0
        for _ in range(rules.hand_size):
            bitsets.add(game.hands[seat], _top_card(game))
        for slot in range(rules.row_slots):
            row = game.rows[seat, slot]
            row.size = row.end = row.half = 0


# The moves of cards, as in `_core/table.py`.


@compiled
def _give_up(game: Game, card: int) -> None:
    """Take a card out of the mover's hand."""
    bitsets.remove(game.hands[game.current], card)
    bitsets.remove(game.known, card)


@compiled
def _lay_picks(game: Game, row: Row) -> None:
    """Move the picked cards from the mover's hand to the end of a row."""
    for place in range(game.pick_count):
        card = game.picks[place]
        _give_up(game, card)
        game.before[card] = row.end
        row.end = card + 1
    row.size += game.pick_count


@compiled
def _shift(game: Game, count: int, source: Row, target: Row) -> None:
    """Move cards from the end of one row to the end of another."""
    lowest = source.end - 1
    for _ in range(count - 1):
        lowest = game.before[lowest] - 1
    end_of_the_rest = game.before[lowest]
    game.before[lowest] = target.end
    target.end = source.end
    source.end = end_of_the_rest
    source.size -= count
    target.size += count


@compiled
def _discard(game: Game, card: int) -> None:
    """Put a card on the discard pile."""
    game.piles[game.discard_size] = card
    game.discard_size += 1


@compiled
def _discard_last(game: Game, row: Row, count: int) -> None:
    """Move a row's last cards to the discard pile, lowest first."""
    for place in range(count):
        game.piles[game.discard_size + count - 1 - place] = row.end - 1
        row.end = game.before[row.end - 1]
    game.discard_size += count
    row.size -= count


@compiled
def _discard_row(rules: Rules, game: Game, row: Row) -> None:
    """Move a row and its blocker to the discard pile."""
    _discard_last(game, row, np.int64(row.size))
    if row.half:
        _discard(game, np.uint8(blocker_on(rules, row)))
        row.half = 0


@compiled
def _complete_row(game: Game, row: Row) -> None:
    """Move all of a row but its lowest card to the discard pile."""
    _discard_last(game, row, row.size - 1)
    row.kept = row.end - 1
    row.end = COMPLETED
    row.size = 0


@compiled
def _take(game: Game, card: int) -> None:
    """Move a card from the display to the mover's hand, where it stays known (V2)."""
    kept = 0
    for place in range(game.display_size):
        game.display[kept] = game.display[place]
        kept += game.display[place] != card  # so the next card overwrites the one that is taken
    game.display_size = kept
    bitsets.add(game.hands[game.current], card)
    bitsets.add(game.known, card)
