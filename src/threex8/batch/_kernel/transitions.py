"""What follows from a legal action number, as in `_core/transitions.py`, and the deal."""

import numpy as np

from threex8.batch._kernel import bitsets, table
from threex8.batch._kernel.compiling import compiled, outlined
from threex8.batch._kernel.masks import (
    any_card_to_draw,
    blocker_on,
    matching_half,
    piles_have_a_card,
    seat_after,
)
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


@compiled
def perform(rules: Rules, game: Game, number: int) -> int:
    """Carry out a number that the mask allows, and return how many rows that completes.

    The kinds of action come in the order of their numbers.
    """
    first, slots, mover = rules.numbers, rules.row_slots, game.current
    if number < first.play:  # a pick, which is only a part of an action
        game.picks[game.pick_count] = number
        game.pick_count += 1
        return 0
    completed = 0
    if number < first.shift:  # P1: play
        game.phase, game.played_to, game.owed = SHIFTING, number - first.play, game.pick_count
        table.lay_picks(game, game.rows[mover, game.played_to])
        _lift_blocker(rules, game, game.rows[mover, game.played_to])
    elif number < first.take:  # P2: shift
        count, to = (number - first.shift) // slots + 1, (number - first.shift) % slots
        table.shift(game, count, game.rows[mover, game.played_to], game.rows[mover, to])
        _lift_blocker(rules, game, game.rows[mover, to])
        completed = _finish_play(rules, game)
    elif number < first.discard:  # D1: take
        table.take(game, number - first.take)
        game.owed -= 1
    elif number < first.skip_shift:  # R5: discard a row
        table.discard_row(rules, game, game.rows[mover, number - first.discard])
        if game.phase == SHIFTING and game.played_to == number - first.discard:  # P4
            completed = _finish_play(rules, game)
    elif number == first.skip_shift:  # P2
        completed = _finish_play(rules, game)
    elif number == first.draw:  # D1
        bitsets.add(game.hands[mover], _top_card(game))
        game.owed -= 1
    elif number == first.grow_hand:  # G1
        for place in range(game.display_size):
            table.discard(game, game.display[place])
        game.display_size = 0
        _refill_display(rules, game)
        game.phase, game.owed = DRAWING, 1
    elif number == first.pass_:  # D5
        game.phase, game.owed = DRAWING, 0
    else:  # B1: block
        seat = seat_after(rules, mover, (number - first.block) // slots + 1)
        row = game.rows[seat, (number - first.block) % slots]
        table.give_up(game, game.picks[0])
        row.half = matching_half(rules, row, game.picks[0])
        game.phase, game.owed = DRAWING, rules.block_draws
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
    completed = total = 0
    for slot in range(rules.row_slots):
        row = game.rows[game.current, slot]
        if row.size >= rules.row_length:  # R3
            table.complete_row(game, row)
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
    """D3: only when a card is needed from an empty draw pile, the discard pile becomes one."""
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
    game.phase, game.current, game.turn, game.ply = CHOOSING, 0, 0, 0
    game.pick_count = game.display_size = game.removed_size = 0

    for card in range(rules.cards):
        game.piles[card] = card
    game.discard_size, game.shuffles = rules.cards, 0
    shuffle_discard_pile(game)
    _refill_display(rules, game)
    for seat in range(rules.players):
        for word in range(SET_WORDS):
            game.hands[seat, word] = game.known[word] = 0
        for _ in range(rules.hand_size):
            bitsets.add(game.hands[seat], _top_card(game))
        for slot in range(rules.row_slots):
            row = game.rows[seat, slot]
            row.size = row.end = row.half = 0
