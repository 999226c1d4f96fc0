"""The NumPy records that hold a game and its settings.

Each has room for the largest rules that a batch takes, so that one compiled kernel serves all.
"""

from typing import Any, TypeAlias

import numpy as np

# Inside compiled code a record's fields are attributes, which mypy cannot know.
Game: TypeAlias = Any
Row: TypeAlias = Any
Rules: TypeAlias = Any
Array: TypeAlias = np.ndarray[Any, Any]

MAX_CARDS = 255  # a card is a byte
NO_NUMBER = -1  # after the last number of an action
CHOOSING, SHIFTING, DRAWING, OVER = range(4)  # in the order of the observation

# The most that any rules allow.
_SEATS = 4
_SLOTS = 8
_COLOURS = 20
_CARDS_PER_COLOUR = 12
_BLOCKERS = 40
_DISPLAY = 12

SET_WORDS = 4  # a set of cards is a bitset: card c is bit c % 64 of word c // 64
SEED_WORDS = 4  # of 32 bits, the lowest first

# A row's `end` is the lowest number that may follow (R2): its last card + 1, or 0 if it is empty.
# Its other cards are a linked list, through the game's field `before`.
# A completed row has the end COMPLETED. That is above every number, so the row takes none (R3).
COMPLETED = 255
ROW = np.dtype(
    [
        ("size", np.uint8),  # 0 unless the row is open
        ("end", np.uint8),
        # The half of the row's blocker that applies, or 0. Blocker n has halves 2n + 1 and 2n + 2.
        ("half", np.uint8),
        ("kept", np.uint8),  # a completed row's card
    ]
)

# A record fills 15 cache lines. Its order is such that most steps of a standard game touch five.
CACHE_LINE = 64
GAME = np.dtype(
    [
        ("current", np.uint8),
        ("phase", np.uint8),
        ("played_to", np.uint8),  # while shifting
        ("owed", np.uint8),  # while shifting or drawing
        ("pick_count", np.uint8),
        ("display_size", np.uint8),
        ("discard_size", np.uint8),
        ("top", np.uint8),  # where the draw pile starts in `piles`
        ("picks", np.uint8, (_CARDS_PER_COLOUR,)),  # the pending numbers, which are cards
        ("display", np.uint8, (_DISPLAY,)),
        ("known", np.uint64, (SET_WORDS,)),  # of all hands together
        ("hands", np.uint64, (_SEATS, SET_WORDS)),
        ("rows", ROW, (_SEATS, _SLOTS)),
        ("turn", np.int64),
        ("ply", np.int64),
        # For each card in a row, the row's end before that card joined it.
        ("before", np.uint8, (_COLOURS * _CARDS_PER_COLOUR,)),
        ("piles", np.uint8, (MAX_CARDS,)),  # the discard pile first, the draw pile last
        ("removed_size", np.uint8),
        ("removed", np.uint8, (_BLOCKERS,)),
        ("shuffles", np.int64),
        ("index", np.int64),  # in the batch
        ("seed", np.uint32, (SEED_WORDS,)),
        ("next_seed", np.uint32, (SEED_WORDS,)),
        ("padding", np.uint8, (40,)),
    ],
    align=True,
)
OFFSETS = {name: field[1] for name, field in (GAME.fields or {}).items()}


def new_games(count: int) -> Array:
    """Zeroed GAME records, each of which starts a cache line."""
    memory = np.zeros(count * GAME.itemsize + CACHE_LINE, np.uint8)
    return np.frombuffer(memory, GAME, count, offset=-memory.ctypes.data % CACHE_LINE)


def _integers(names: str) -> np.dtype[np.void]:
    """A record of integers with these names.

    They are unsigned, so that Numba need not test whether an index made of them is negative.
    """
    return np.dtype([(name, np.uint16) for name in names.split()], align=True)


# The first action number of each kind, and where each section of the observation starts.
NUMBERS = _integers("play shift take discard skip_shift draw grow_hand pass_ block")
SECTIONS = _integers(
    "hand pending display discard removed known rows forbidden completed row_length row_end "
    "hand_size draw_pile_size current phase played_to owed"
)

RULES = np.dtype(
    [
        *_integers(
            "players cards number_cards colours cards_per_colour row_length rows_to_win row_slots "
            "hand_size display_size block_draws longest_row most_owed"
        ).descr,
        ("max_turns", np.int64),
        ("row_reward", np.float64),
        ("numbers", NUMBERS),
        ("sections", SECTIONS),
        # By a row's end: the numbers that may follow, and the blockers that match.
        ("numbers_from", np.uint64, (COMPLETED + 1, SET_WORDS)),
        ("blockers_after", np.uint64, (COMPLETED + 1, SET_WORDS)),
        # By a card: the higher cards of its colour.
        ("higher_of_colour", np.uint64, (MAX_CARDS, SET_WORDS)),
        # By a blocker's half: the numbers that it lets join, and the colour that it lies on.
        ("unforbidden", np.uint64, (1 + 2 * _BLOCKERS, SET_WORDS)),
        ("background", np.uint8, (1 + 2 * _BLOCKERS,)),
    ],
    align=True,
)
