"""Random house rules."""

import random
from collections.abc import Callable

import threex8 as tx
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS


def table_sizes(rules: tx.Rules) -> list[int]:
    """Every number of players that the cards can be dealt to."""
    spare = len(rules.cards) - rules.display_size
    return [size for size in range(MIN_PLAYERS, MAX_PLAYERS + 1) if size * rules.hand_size <= spare]


def random_rules(rng: random.Random) -> tx.Rules:
    """Small house rules that can be dealt to any number of players."""
    return make_rules(rng.randint)


def make_rules(choose: Callable[[int, int], int]) -> tx.Rules:
    """Like `random_rules`, with ``choose(lowest, highest)`` making every choice."""
    colours = choose(1, 6)
    cards_per_colour = choose(2 if colours == 1 else 1, 6)
    numbers = colours * cards_per_colour
    blockers = [_blocker(colours, choose) for _ in range(choose(0, 6) if colours > 1 else 0)]
    row_length = choose(2, min(5, numbers))
    standard_table = choose(0, 1)  # four slots and three rows to win, which allows a win with four
    row_slots = 4 if standard_table else choose(1, 5)
    rows_to_win = 3 if standard_table else choose(1, row_slots)
    display_size = choose(0, min(4, numbers))
    largest_hand = (numbers + len(blockers) - display_size) // MAX_PLAYERS
    return tx.Rules(
        colours=colours,
        cards_per_colour=cards_per_colour,
        blockers=blockers,
        row_length=row_length,
        rows_to_win=min(rows_to_win, numbers - row_length + 1),
        row_slots=row_slots,
        hand_size=choose(0, min(6, largest_hand)),
        display_size=display_size,
        block_draws=choose(0, 3),
    )


def _blocker(colours: int, choose: Callable[[int, int], int]) -> tx.Blocker:
    def half(background: int) -> tx.Half:
        return tx.Half(background, [choose(0, colours - 1) for _ in range(choose(1, 3))])

    first = choose(0, colours - 1)
    return tx.Blocker(half(first), half((first + choose(1, colours - 1)) % colours))
