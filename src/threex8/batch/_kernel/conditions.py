"""What masks and transitions both rest on: which cards fit a row, and whether any can be drawn."""

import numpy as np

from threex8.batch._kernel.bitsets import CardSet, contains, intersection
from threex8.batch._kernel.compiling import compiled
from threex8.batch._kernel.records import MAX_CARDS, Game, Row, Rules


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
    return rules.blockers_after[row.end * (row.half == 0)]


@compiled
def matching_half(rules: Rules, row: Row, blocker: int) -> int:
    """B1: the half with the colour of the row's last card applies."""
    first: int = 1 + 2 * (blocker - rules.number_cards)
    colour = np.uint8(row.end - 1) // rules.cards_per_colour  # C1
    return first if rules.background[first] == colour else first + 1


@compiled
def blocker_on(rules: Rules, row: Row) -> int:
    """The card whose half lies on a blocked row."""
    card: int = rules.number_cards + (row.half - 1) // 2
    return card


@compiled
def seat_after(rules: Rules, seat: int, places: int) -> int:
    """U1: play goes up through the seats. This is less than a round, so it needs no division."""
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
