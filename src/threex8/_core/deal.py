"""Setting up a game (U1, U2)."""

from collections import Counter
from collections.abc import Iterable
from typing import SupportsIndex

from threex8._checks.arguments import (
    cards_in_order,
    integer,
    integer_in,
    items,
    require,
    wrong_type,
)
from threex8._checks.errors import InvalidValueError
from threex8._core.phases import Choosing
from threex8._core.rows import EMPTY_ROW
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS, STANDARD, Rules, check_deal
from threex8._core.shuffle import MAX_SEED, SEED_BITS, shuffled
from threex8._core.state import Player, State
from threex8._core.unchecked import unchecked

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
    :raises WrongTypeError: if an argument has the wrong type.
    """
    players = integer_in(players, MIN_PLAYERS, MAX_PLAYERS, "players")
    require(rules, Rules, "rules")
    check_deal(rules, players)
    seed = _secret_seed() if seed is None else _checked_seed(seed)
    pile = shuffled(rules.cards, seed, 0) if deck is None else _checked_deck(deck, rules)

    display, pile = pile[: rules.display_size], pile[rules.display_size :]
    seats = []
    for _ in range(players):
        hand, pile = pile[: rules.hand_size], pile[rules.hand_size :]
        seats.append(Player(hand, rows=[EMPTY_ROW] * rules.row_slots))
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
    """What keeps these from being every card exactly once. Empty if nothing does."""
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


def _secret_seed() -> int:
    import secrets  # here, to keep `import threex8` quick

    return secrets.randbits(SEED_BITS)


def _checked_seed(seed: SupportsIndex) -> int:
    number = integer(seed, "seed")
    if not 0 <= number <= MAX_SEED:
        raise InvalidValueError(f"seed must be from 0 to 2**{SEED_BITS} - 1")
    return number


def _checked_deck(deck: Iterable[SupportsIndex], rules: Rules) -> tuple[int, ...]:
    if isinstance(deck, set | frozenset):
        raise wrong_type("deck", "a sequence", deck)
    cards = cards_in_order(items(deck, "deck"))
    if faults := card_faults(cards, rules):
        raise InvalidValueError(f"deck must hold every card once ({faults})")
    return cards
