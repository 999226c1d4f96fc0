"""What makes the core fast. No rule is here."""

from bisect import bisect
from functools import lru_cache
from itertools import combinations

from threex8._core.actions import (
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
from threex8._core.rules import MAX_ROW_SLOTS
from threex8._core.state import Choosing, Drawing, Shifting
from threex8._util.values import unchecked


def cards_above(cards: tuple[int, ...], card: int) -> tuple[int, ...]:
    """Return those of the cards, which ascend, that are higher than this card."""
    return cards[bisect(cards, card) :]


# Actions and phases are made once and shared: making them takes longer than applying the rules.
GROW_HAND, PASS, SKIP_SHIFT, DRAW = GrowHand(), Pass(), SkipShift(), Draw()
DISCARD_ROW = tuple(map(DiscardRow, range(MAX_ROW_SLOTS)))
shift = lru_cache(maxsize=512)(Shift)
take = lru_cache(maxsize=512)(Take)
block = unchecked(Block)

CHOOSING = Choosing()
shifting = lru_cache(maxsize=128)(Shifting)
drawing = lru_cache(maxsize=128)(Drawing)

# Some cards to play: the lowest of them, and their play to each slot.
Choice = tuple[int, tuple[Play, ...]]

_play = unchecked(Play)
_LARGEST_CACHED_GROUP = 5  # each further card doubles the choices


def plays_from(group: tuple[int, ...], slots: int) -> tuple[Choice, ...]:
    """Every choice of one or more of these cards, in the order in which tuples compare."""
    return (_cached_choices if len(group) <= _LARGEST_CACHED_GROUP else _choices)(group, slots)


def _choices(group: tuple[int, ...], slots: int) -> tuple[Choice, ...]:
    choices = [cards for size in range(1, len(group) + 1) for cards in combinations(group, size)]
    choices.sort()
    return tuple([_choice(cards, slots) for cards in choices])


@lru_cache(maxsize=8192)
def _choice(cards: tuple[int, ...], slots: int) -> Choice:
    return cards[0], tuple([_play(cards, slot) for slot in range(slots)])


_cached_choices = lru_cache(maxsize=4096)(_choices)
