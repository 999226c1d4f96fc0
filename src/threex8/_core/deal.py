"""Shuffling and dealing (U1, U2).

A shuffle follows from the seed alone, the same on every Python and in any port. Stored seeds
depend on every detail of it, so none may change.
"""

import hashlib
import itertools
import secrets
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import SupportsIndex, TypeAlias

from threex8._core.rules import EMPTY_ROW, MAX_PLAYERS, MIN_PLAYERS, STANDARD, Rules, check_deal
from threex8._core.state import Choosing, Player, State
from threex8._util.arguments import cards_in_order, integer, integer_in, items, require, wrong_type
from threex8._util.errors import InvalidValueError
from threex8._util.values import unchecked

SEED_BITS = 128
MAX_SEED = 2**SEED_BITS - 1
_WORD_VALUES = 2**32

# A source of chance: given cards, the seed and the shuffle's number, it returns their new order.
Chance: TypeAlias = Callable[[tuple[int, ...], int, int], tuple[int, ...]]


def shuffled(cards: Iterable[int], seed: int, number: int) -> tuple[int, ...]:
    """A Fisher-Yates shuffle of the sorted cards. The deal is number 0; reshuffles count from 1."""
    order = sorted(cards)
    words = _words(seed, number)
    for place in reversed(range(1, len(order))):
        other = below(place + 1, words)
        order[place], order[other] = order[other], order[place]
    return tuple(order)


def below(limit: int, words: Iterator[int]) -> int:
    """A uniform number under ``limit``. The highest words are skipped, as they would bias it."""
    unbiased = _WORD_VALUES - _WORD_VALUES % limit
    word = next(words)
    while word >= unbiased:
        word = next(words)
    return word % limit


def _words(seed: int, number: int) -> Iterator[int]:
    """An endless stream of 32-bit words: SHA-256 in counter mode."""
    for block in itertools.count():  # pragma: no branch
        digest = hashlib.sha256(f"threex8:{seed}:{number}:{block}".encode()).digest()
        yield from struct.unpack(">8I", digest)


_CARDS_SHOWN = 5
_state = unchecked(State)


def new_game(
    players: SupportsIndex = 2,
    *,
    seed: SupportsIndex | None = None,
    rules: Rules = STANDARD,
    deck: Iterable[SupportsIndex] | None = None,
    first: SupportsIndex = 0,
) -> State:
    """Shuffle and deal.

    >>> import threex8 as tx
    >>> state = tx.new_game(2, deck=range(120))
    >>> state.display, state.players[0].hand, state.players[1].hand
    ((0, 1, 2), (3, 4, 5, 6), (7, 8, 9, 10))

    :param players: 2, 3 or 4.
    :param seed: 0 to 2**128 - 1; by default a secret one. The same seed gives the same shuffles
        everywhere. A small seed can be guessed from the cards on the table, so pass none when
        people play each other.
    :param rules: the rules to play by.
    :param deck: every card once, top first, to deal in place of a shuffled pile. The seed then
        decides only the reshuffles.
    :param first: the seat that starts. Each seat gets the same cards, whoever starts.
    :returns: the state before the first action.
    :raises InvalidValueError: if an argument is out of range, the deck is not complete, or the
        cards are too few for that many players.
    """
    players = integer_in(players, MIN_PLAYERS, MAX_PLAYERS, "players")
    require(rules, Rules, "rules")
    check_deal(rules, players)
    seed = secrets.randbits(SEED_BITS) if seed is None else _checked_seed(seed)
    pile = shuffled(rules.cards, seed, 0) if deck is None else checked_deck(deck, rules)

    display, pile = pile[: rules.display_size], pile[rules.display_size :]
    seats = []
    for _ in range(players):
        hand, pile = pile[: rules.hand_size], pile[rules.hand_size :]
        seats.append(Player(hand, rows=(EMPTY_ROW,) * rules.row_slots))
    return _state(
        rules=rules,
        players=tuple(seats),
        draw_pile=pile,
        display=display,
        discard=(),
        removed=(),
        current=integer_in(first, 0, players - 1, "first"),
        phase=Choosing(),
        turn=0,
        ply=0,
        seed=seed,
        shuffles=0,
    )


def card_faults(cards: Iterable[int], rules: Rules) -> str:
    """Say which cards are missing, repeated or unknown. Empty if each is there exactly once."""
    counts = Counter(cards)
    faults = {
        "missing": [card for card in rules.cards if card not in counts],
        "more than once": sorted(card for card in counts if counts[card] > 1),
        "not in the game": sorted(card for card in counts if card not in rules.cards),
    }
    return "; ".join(f"{fault}: {_a_few(found)}" for fault, found in faults.items() if found)


def _a_few(cards: list[int]) -> str:
    shown = ", ".join(map(str, cards[:_CARDS_SHOWN]))
    return f"{shown} and {len(cards) - _CARDS_SHOWN} more" if cards[_CARDS_SHOWN:] else shown


def _checked_seed(seed: SupportsIndex) -> int:
    number = integer(seed, "seed")
    if not 0 <= number <= MAX_SEED:
        raise InvalidValueError(f"seed must be from 0 to 2**{SEED_BITS} - 1")
    return number


def checked_deck(deck: Iterable[SupportsIndex], rules: Rules) -> tuple[int, ...]:
    """A deck as a pile. It must hold every card once."""
    if isinstance(deck, set | frozenset):
        raise wrong_type("deck", "a sequence", deck)
    cards = cards_in_order(items(deck, "deck"))
    if faults := card_faults(cards, rules):
        raise InvalidValueError(f"deck must hold every card once ({faults})")
    return cards
