"""The moves of cards, as in `_core/table.py`. `transitions` decides which ones happen."""

import numpy as np

from threex8.batch._kernel import bitsets
from threex8.batch._kernel.compiling import compiled
from threex8.batch._kernel.masks import blocker_on
from threex8.batch._kernel.records import COMPLETED, Game, Row, Rules


@compiled
def give_up(game: Game, card: int) -> None:
    """Out of the mover's hand."""
    bitsets.remove(game.hands[game.current], card)
    bitsets.remove(game.known, card)


@compiled
def lay_picks(game: Game, row: Row) -> None:
    """From the mover's hand to the end of a row."""
    for place in range(game.pick_count):
        card = game.picks[place]
        give_up(game, card)
        game.before[card], row.end = row.end, card + 1
    row.size += game.pick_count


@compiled
def shift(game: Game, count: int, source: Row, target: Row) -> None:
    """From the end of one row to the end of another."""
    lowest = source.end - 1
    for _ in range(count - 1):
        lowest = game.before[lowest] - 1
    source.end, game.before[lowest], target.end = game.before[lowest], target.end, source.end
    source.size -= count
    target.size += count


@compiled
def discard(game: Game, card: int) -> None:
    """Onto the discard pile."""
    game.piles[game.discard_size] = card
    game.discard_size += 1


@compiled
def discard_last(game: Game, row: Row, count: int) -> None:
    """From the end of a row to the discard pile, lowest first."""
    for place in range(count):
        game.piles[game.discard_size + count - 1 - place] = row.end - 1
        row.end = game.before[row.end - 1]
    game.discard_size += count
    row.size -= count


@compiled
def discard_row(rules: Rules, game: Game, row: Row) -> None:
    """A row and its blocker to the discard pile."""
    discard_last(game, row, np.int64(row.size))
    if row.half:
        discard(game, np.uint8(blocker_on(rules, row)))
        row.half = 0


@compiled
def complete_row(game: Game, row: Row) -> None:
    """All of a row but its lowest card to the discard pile."""
    discard_last(game, row, row.size - 1)
    row.size, row.end, row.kept = 0, COMPLETED, row.end - 1


@compiled
def take(game: Game, card: int) -> None:
    """From the display to the mover's hand, where it stays known (V2)."""
    kept = 0
    for place in range(game.display_size):
        game.display[kept] = game.display[place]
        kept += game.display[place] != card
    game.display_size = kept
    bitsets.add(game.hands[game.current], card)
    bitsets.add(game.known, card)
