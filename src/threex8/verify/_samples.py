"""Positions and actions to compare the engine and the model on."""

import itertools
import random
from collections.abc import Iterator

import attrs

import threex8 as tx

_PLAIN: tuple[tx.Action, ...] = (tx.GrowHand(), tx.Pass(), tx.SkipShift(), tx.Draw())
_LARGE_HAND, _EARLY_SHUFFLES = 60, 8


def random_position(rules: tx.Rules, players: int, rng: random.Random) -> tx.State:
    """A valid state in which the mover chooses an action.

    It favours what play seldom reaches: rows that are nearly full, blocked rows, a win within
    reach, large hands, piles that are empty or nearly so, late reshuffles, and players who can do
    nothing.
    """
    numbers, blockers = list(range(rules.number_cards)), list(rules.cards[rules.number_cards :])
    current, is_bare = rng.randrange(players), rng.random() < 0.1
    to_complete = rules.number_cards - rules.row_length + 1
    rows: list[list[tx.Row]] = [[] for _ in range(players)]
    for seat in [*range(current, players), *range(current)]:
        completed = min(rng.randrange(rules.rows_to_win), to_complete, len(numbers))
        to_complete -= completed
        rows[seat] = [tx.Row(_run(numbers, 1, rng), completed=True) for _ in range(completed)]
        for _ in range(rules.row_slots - completed):
            length = rng.choice([0, 1, rng.randrange(rules.row_length), rules.row_length - 1])
            cards = _run(numbers, 0 if is_bare and seat == current else length, rng)
            rows[seat].append(_maybe_blocked(rules, cards, blockers, rng))
        rng.shuffle(rows[seat])

    hands: list[list[int]] = [[] for _ in range(players)]
    removed = _some(blockers, rng.choice([0, 1, 2]), rng)
    hands[current] = _some(blockers, rng.choice([0, 1, 3]), rng)
    for _ in range(0 if is_bare else rng.randrange(5)):
        hands[current] += _run(numbers, rng.randint(1, 4), rng)
    if not is_bare and rng.random() < 0.1:
        hands[current] += _some(numbers, rng.randrange(_LARGE_HAND), rng)
    rest = numbers + blockers
    is_dry = rng.random() < (0.7 if is_bare else 0.1)
    few = [0] if is_dry else [0, 0, 1, 2, 3, rng.randint(0, len(rest))]
    shown = rng.choice([0] if is_dry else [rules.display_size, rng.randint(0, rules.display_size)])
    display, pile, discard = (_some(rest, n, rng) for n in (shown, *rng.choices(few, k=2)))
    for card in rest:
        hands[(current + rng.randrange(1, players)) % players].append(card)
    seats = [
        tx.Player(hand, slots, known=[card for card in hand if rng.random() < 0.3])
        for hand, slots in zip(hands, rows, strict=True)
    ]
    turn, ply, shuffles = (rng.randrange(rng.choice([1, 10, 10**3, 10**20])) for _ in range(3))
    counters = turn, ply, rng.getrandbits(128), shuffles
    return tx.State(
        rules, seats, pile, display, discard, removed, current, tx.Choosing(), *counters
    )


def reshuffles(rules: tx.Rules, players: int, rng: random.Random) -> Iterator[tx.State]:
    """States in which a draw reshuffles: each size of the discard pile, as each early shuffle."""
    start = tx.new_game(players, rules=rules, seed=rng.getrandbits(128))
    empty = attrs.evolve(start.players[0], hand=())
    for size, shuffles in itertools.product(range(1, len(rules.cards) + 1), range(_EARLY_SHUFFLES)):
        cards = rng.sample(rules.cards, len(rules.cards))
        seats = [*[empty] * (players - 1), attrs.evolve(empty, hand=cards[size:])]
        bare = attrs.evolve(start, players=seats, draw_pile=(), display=(), discard=cards[:size])
        yield attrs.evolve(bare, phase=tx.Drawing(1), shuffles=shuffles)


def _run(cards: list[int], length: int, rng: random.Random) -> list[int]:
    """Take neighbouring cards out of an ascending list."""
    start = rng.randint(0, max(0, len(cards) - length))
    taken, cards[start : start + length] = cards[start : start + length], []
    return taken


def _some(cards: list[int], most: int, rng: random.Random) -> list[int]:
    return [cards.pop(rng.randrange(len(cards))) for _ in range(min(most, len(cards)))]


def _maybe_blocked(
    rules: tx.Rules, cards: list[int], blockers: list[int], rng: random.Random
) -> tx.Row:
    fitting = [card for card in blockers if rules.forbidden_colours(tx.Row(cards, card))]
    if not fitting or rng.random() < 0.6:
        return tx.Row(cards)
    blockers.remove(blocker := rng.choice(fitting))
    return tx.Row(cards, blocker)


def attempts(state: tx.State, rng: random.Random) -> Iterator[tx.Action]:
    """Actions of every kind, made without asking what is legal. Most are near misses."""
    rules, hand = state.rules, state.players[state.current].hand

    def around(size: int) -> int:
        return rng.randrange(size) if size and rng.random() < 0.9 else rng.choice([-1, size])

    def card(*likely: int) -> int:
        return rng.choice(likely) if likely and rng.random() < 0.85 else around(len(rules.cards))

    def slot() -> int:
        return around(rules.row_slots)

    blockers = [card for card in hand if rules.is_blocker(card)] or hand
    yield from _PLAIN
    yield tx.DiscardRow(slot())
    yield tx.Take(card(*state.display))
    yield tx.Play([card(*hand) for _ in range(rng.randrange(3))], slot())
    for _ in range(6 if isinstance(state.phase, tx.Choosing) else 1):
        first = rng.randrange(len(hand) or 1)
        yield tx.Play(hand[first : first + rng.randint(1, rules.cards_per_colour)], slot())
        yield tx.Play(rng.sample(hand, rng.randint(0, min(len(hand), rng.choice([3, 12])))), slot())
        yield tx.Block(card(*blockers), around(len(state.players)), slot())
    if isinstance(state.phase, tx.Shifting):
        length = len(state.players[state.current].rows[state.phase.row].cards)
        yield from (tx.Shift(1 + around(length), slot()) for _ in range(8))
    else:
        yield tx.Shift(1, slot())
