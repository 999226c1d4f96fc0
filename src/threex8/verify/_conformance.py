"""Running the real engine against the formulas that are proved."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._game.generators import steered_action
from threex8._util.arguments import integer, integer_in
from threex8.verify._model import steps
from threex8.verify._model.table import check_settings
from threex8.verify._oracle import DisagreementError, Oracle
from threex8.verify._proof import reporter, tables

MOST_TRANSITIONS = 10**9
_LEGAL_TRIED = 4  # of one state's legal actions, beside the one that play goes on with
_GAME_LENGTH, _POSITION_LENGTH = 1000, 4
_LARGE_HAND, _EARLY_SHUFFLES = 60, 8


@final
@attrs.frozen(kw_only=True)
class Conformance:
    """What :func:`check_conformance` found. It is true only if engine and model always agreed.

    Attributes:
        transitions: How many legal actions led to the model's next state.
        refusals: How many actions both sides refused.
        deals: How many deals matched the model's.
        kinds: The transitions, by the action's class name.
        counterexample: The first disagreement, at which the check stopped.
    """

    transitions: int
    refusals: int
    deals: int
    kinds: dict[str, int] = attrs.field(hash=False, repr=False)
    counterexample: str | None = attrs.field(repr=False)

    def __bool__(self) -> bool:
        return self.counterexample is None


def check_conformance(
    rules: tx.Rules = tx.STANDARD,
    *,
    players: SupportsIndex | None = None,
    transitions: SupportsIndex = 10_000,
    seed: SupportsIndex = 0,
    progress: Callable[[int, int], object] | None = None,
) -> Conformance:
    """Compare :func:`threex8.apply` with the model, on whole games and on generated positions.

    Both must list and accept the same actions, and reach the same state, down to the order of each
    pile. Views and events are compared too. This checks :func:`prove_engine`, and covers the deal
    and the shuffle as well.

    >>> from threex8 import verify
    >>> found = verify.check_conformance(players=2, transitions=200)
    >>> bool(found), found.transitions
    (True, 200)

    :param rules: the rules to play by.
    :param players: by default, every number that the cards can be dealt to.
    :param transitions: how many legal actions to compare. Refusals come on top.
    :param seed: decides the games and positions. Which it gives is not fixed between releases.
    :param progress: called now and then with how many transitions are done, and of how many.
    :returns: what was compared, and the first disagreement.
    :raises InvalidValueError: if an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    sizes, report = tables(rules, players), reporter(progress)
    check_settings(rules)
    total = integer_in(transitions, 1, MOST_TRANSITIONS, "transitions")
    rng = random.Random(integer(seed, "seed"))
    seen: Counter[str] = Counter()
    done, counterexample = 0, None
    try:
        for place, size in enumerate(sizes, start=1):
            oracle = Oracle(rules, size)
            agreements = _compare(oracle, rng)
            while done < total * place // len(sizes):
                seen[kind := next(agreements)] += 1
                if kind in steps.ACTIONS:
                    report(done := done + 1, total)
        for state in reshuffles(rules, sizes[-1], rng):
            oracle.check_action(state, tx.Draw())
    except DisagreementError as error:
        counterexample = str(error)
    return Conformance(
        transitions=done,
        refusals=seen["refusal"],
        deals=seen["deal"],
        kinds={name: seen[name] for name in steps.ACTIONS},
        counterexample=counterexample,
    )


def _compare(oracle: Oracle, rng: random.Random) -> Iterator[str]:
    """Go on for ever, and yield what was agreed on: an action's name, "refusal" or "deal"."""
    rules, game = oracle.rules, iter(list[list[str]]())
    while True:
        dealt = oracle.check_deal(rng.sample(rules.cards, len(rules.cards)), rng.getrandbits(128))
        yield "deal"
        # A game's decisions alternate with the positions', so that even a short run sees both.
        position = random_position(rules, oracle.players, rng)
        for kinds in _play_on(oracle, position, _POSITION_LENGTH, rng):
            yield from kinds
            if (of_game := next(game, None)) is None:
                game = _play_on(oracle, dealt, _GAME_LENGTH, rng)
            yield from of_game or ()


def _play_on(
    oracle: Oracle, state: tx.State, length: int, rng: random.Random
) -> Iterator[list[str]]:
    for _ in range(length):
        legal = oracle.check_listing(state)
        onward = [steered_action(state, rng)] if legal else []
        tried = [*onward, *rng.sample(legal, min(len(legal), _LEGAL_TRIED)), *attempts(state, rng)]
        yield [
            type(a).__name__ if oracle.check_action(state, a) else "refusal"
            for a in dict.fromkeys(tried)
        ]
        if not onward:
            return
        oracle.check_views(state)
        oracle.check_explanations(state, tried[-1])
        oracle.check_step(state, onward[0])
        state = tx.apply(state, *onward)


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
    yield from (tx.GrowHand(), tx.Pass(), tx.SkipShift(), tx.Draw())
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
