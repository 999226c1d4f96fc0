"""The positions and actions on which the engine and the model are compared."""

import itertools
import random
from collections.abc import Iterator

import attrs

import threex8 as tx

_LARGE_HAND = 60
_EARLY_SHUFFLES = 8


def random_position(rules: tx.Rules, players: int, rng: random.Random) -> tx.State:
    """A valid state in which the mover chooses an action.

    It favours what play seldom reaches: rows that are nearly full, blocked rows, a win within
    reach, large hands, piles that are empty or nearly so, late reshuffles, and players who can do
    nothing.
    """
    deck = _Deck(rules, rng)
    mover = rng.randrange(players)
    is_bare = rng.random() < 0.1  # the mover has no number card, in the hand or in an open row

    rows: dict[int, list[tx.Row]] = {}
    for seat in [*range(mover, players), *range(mover)]:
        rows[seat] = deck.rows(are_empty=is_bare and seat == mover)
    removed = _some(deck.blockers, rng.choice([0, 1, 2]), rng)
    hands: list[list[int]] = [[] for _ in range(players)]
    hands[mover] = deck.hand(has_numbers=not is_bare)

    rest = deck.numbers + deck.blockers
    is_dry = rng.random() < (0.7 if is_bare else 0.1)  # no card is left to draw
    pile_sizes = [0] if is_dry else [0, 0, 1, 2, 3, rng.randint(0, len(rest))]
    display_sizes = [0] if is_dry else [rules.display_size, rng.randint(0, rules.display_size)]
    display = _some(rest, rng.choice(display_sizes), rng)
    draw_pile = _some(rest, rng.choice(pile_sizes), rng)
    discard = _some(rest, rng.choice(pile_sizes), rng)
    for card in rest:
        hands[(mover + rng.randrange(1, players)) % players].append(card)

    def counter() -> int:
        return rng.randrange(rng.choice([1, 10, 10**3, 10**20]))

    return tx.State(
        rules=rules,
        players=[
            tx.Player(hand, rows[seat], known=[card for card in hand if rng.random() < 0.3])
            for seat, hand in enumerate(hands)
        ],
        draw_pile=draw_pile,
        display=display,
        discard=discard,
        removed=removed,
        current=mover,
        phase=tx.Choosing(),
        turn=counter(),
        ply=counter(),
        seed=rng.getrandbits(128),
        shuffles=counter(),
    )


class _Deck:
    """The cards that `random_position` has not placed yet."""

    def __init__(self, rules: tx.Rules, rng: random.Random) -> None:
        self.rules = rules
        self.rng = rng
        self.numbers = list(range(rules.number_cards))
        self.blockers = list(rules.cards[rules.number_cards :])
        self._completable = rules.number_cards - rules.row_length + 1  # so many rows, in all

    def rows(self, *, are_empty: bool) -> list[tx.Row]:
        """The slots of a player who has not won. ``are_empty`` is about the open ones."""
        rules = self.rules
        completed = min(self.rng.randrange(rules.rows_to_win), self._completable, len(self.numbers))
        self._completable -= completed
        rows = [tx.Row(self._run(1), completed=True) for _ in range(completed)]
        for _ in range(rules.row_slots - completed):
            lengths = [0, 1, self.rng.randrange(rules.row_length), rules.row_length - 1]
            length = self.rng.choice(lengths)
            rows.append(self._maybe_blocked(self._run(0 if are_empty else length)))
        self.rng.shuffle(rows)
        return rows

    def hand(self, *, has_numbers: bool) -> list[int]:
        """A few blockers, a few runs of numbers, and now and then many more cards."""
        hand = _some(self.blockers, self.rng.choice([0, 1, 3]), self.rng)
        if has_numbers:
            for _ in range(self.rng.randrange(5)):
                hand += self._run(self.rng.randint(1, 4))
            if self.rng.random() < 0.1:
                hand += _some(self.numbers, self.rng.randrange(_LARGE_HAND), self.rng)
        return hand

    def _run(self, length: int) -> list[int]:
        """Take so many neighbouring number cards, or as many as there are."""
        start = self.rng.randint(0, max(0, len(self.numbers) - length))
        taken = self.numbers[start : start + length]
        del self.numbers[start : start + length]
        return taken

    def _maybe_blocked(self, cards: list[int]) -> tx.Row:
        """A row of these cards, on which a blocker may lie."""
        forbidden_colours = self.rules.forbidden_colours
        fitting = [card for card in self.blockers if forbidden_colours(tx.Row(cards, card))]
        if not fitting or self.rng.random() < 0.6:
            return tx.Row(cards)
        blocker = self.rng.choice(fitting)
        self.blockers.remove(blocker)
        return tx.Row(cards, blocker)


def _some(cards: list[int], most: int, rng: random.Random) -> list[int]:
    """Take up to so many random cards out of a list."""
    return [cards.pop(rng.randrange(len(cards))) for _ in range(min(most, len(cards)))]


def reshuffles(rules: tx.Rules, players: int, rng: random.Random) -> Iterator[tx.State]:
    """States in which a draw reshuffles: each size of the discard pile, as each early shuffle."""
    start = tx.new_game(players, rules=rules, seed=rng.getrandbits(128))
    empty = attrs.evolve(start.players[0], hand=())
    for size, shuffles in itertools.product(range(1, len(rules.cards) + 1), range(_EARLY_SHUFFLES)):
        cards = rng.sample(rules.cards, len(rules.cards))
        seats = [*[empty] * (players - 1), attrs.evolve(empty, hand=cards[size:])]
        bare = attrs.evolve(start, players=seats, draw_pile=(), display=(), discard=cards[:size])
        yield attrs.evolve(bare, phase=tx.Drawing(1), shuffles=shuffles)


def attempts(state: tx.State, rng: random.Random) -> Iterator[tx.Action]:
    """Actions of every kind, made without asking what is legal. Most are near misses."""
    rules = state.rules
    hand = state.players[state.current].hand

    def card(*likely: int) -> int:
        if likely and rng.random() < 0.85:
            return rng.choice(likely)
        return around(len(rules.cards), rng)

    def slot() -> int:
        return around(rules.row_slots, rng)

    blockers = [card for card in hand if rules.is_blocker(card)] or hand
    yield from (tx.GrowHand(), tx.Pass(), tx.SkipShift(), tx.Draw())
    yield tx.DiscardRow(slot())
    yield tx.Take(card(*state.display))
    yield tx.Play([card(*hand) for _ in range(rng.randrange(3))], slot())
    for _ in range(6 if isinstance(state.phase, tx.Choosing) else 1):
        first = rng.randrange(len(hand) or 1)
        yield tx.Play(hand[first : first + rng.randint(1, rules.cards_per_colour)], slot())
        yield tx.Play(rng.sample(hand, rng.randint(0, min(len(hand), rng.choice([3, 12])))), slot())
        yield tx.Block(card(*blockers), around(len(state.players), rng), slot())
    if isinstance(state.phase, tx.Shifting):
        length = len(state.players[state.current].rows[state.phase.row].cards)
        yield from (tx.Shift(1 + around(length, rng), slot()) for _ in range(8))
    else:
        yield tx.Shift(1, slot())


def around(size: int, rng: random.Random) -> int:
    """Mostly an index into so many elements, and now and then one that is just outside."""
    return rng.randrange(size) if size and rng.random() < 0.9 else rng.choice([-1, size])
