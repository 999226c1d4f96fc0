"""Running the real engine against the formulas that are proved."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._game.generators import steered_action
from threex8._util.arguments import integer, integer_in
from threex8.verify._comparison import Comparison, DisagreementError
from threex8.verify._damaging import damaged
from threex8.verify._model import steps
from threex8.verify._positions import check_settings
from threex8.verify._proof import reporter, tables
from threex8.verify._samples import attempts, random_position, reshuffles

MOST_TRANSITIONS = 10**9
_LEGAL_TRIED = 4  # of one state's legal actions, beside the one that play goes on with
_DAMAGES_TRIED = 2  # of each state
_GAME_LENGTH = 1000
_POSITION_LENGTH = 4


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
    pile. Views and events are compared too. This checks :func:`prove_engine`. It also covers the
    shuffle, the errors for wrong types, and which states :func:`threex8.validate` accepts.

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
    """
    sizes = tables(rules, players)
    report = reporter(progress)
    check_settings(rules)
    total = integer_in(transitions, 1, MOST_TRANSITIONS, "transitions")
    rng = random.Random(integer(seed, "seed"))
    seen: Counter[str] = Counter()
    done = 0
    counterexample = None
    try:
        for place, size in enumerate(sizes, start=1):
            comparison = Comparison(rules, size)
            agreements = _compare(comparison, rng)
            while done < total * place // len(sizes):
                kind = next(agreements)
                seen[kind] += 1
                if kind in steps.ACTIONS:
                    done += 1
                    report(done, total)
        for state in reshuffles(rules, sizes[-1], rng):
            comparison.check_action(state, tx.Draw())
    except DisagreementError as error:
        counterexample = str(error)
    return Conformance(
        transitions=done,
        refusals=seen["refusal"],
        deals=seen["deal"],
        kinds={name: seen[name] for name in steps.ACTIONS},
        counterexample=counterexample,
    )


def _compare(comparison: Comparison, rng: random.Random) -> Iterator[str]:
    """Go on for ever, and yield what was agreed on: an action's name, "refusal" or "deal".

    The decisions of a dealt game alternate with those of generated positions, so that even a short
    run sees both.
    """
    rules = comparison.rules
    game: Iterator[list[str]] = iter([])
    while True:
        deck = rng.sample(rules.cards, len(rules.cards)) if rng.random() < 0.5 else None
        dealt = comparison.check_deal(rng.getrandbits(128), rng.randrange(comparison.players), deck)
        yield "deal"
        position = random_position(rules, comparison.players, rng)
        comparison.check_arguments(position, rng.choice(list(attempts(position, rng))))
        for agreed in _play_on(comparison, position, _POSITION_LENGTH, rng):
            yield from agreed
            agreed_in_game = next(game, None)
            if agreed_in_game is None:
                game = _play_on(comparison, dealt, _GAME_LENGTH, rng)
            else:
                yield from agreed_in_game


def _play_on(
    comparison: Comparison, state: tx.State, length: int, rng: random.Random
) -> Iterator[list[str]]:
    """Compare up to so many decisions of a game. Yield what was agreed on at each."""
    for _ in range(length):
        legal = comparison.check_listing(state)
        onward = [steered_action(state, rng)] if legal else []
        tried = [*onward, *rng.sample(legal, min(len(legal), _LEGAL_TRIED)), *attempts(state, rng)]
        yield [
            type(action).__name__ if comparison.check_action(state, action) else "refusal"
            for action in dict.fromkeys(tried)
        ]
        comparison.check_views(state)
        comparison.check_explanations(state, rng.choice(tried))
        for action in onward:
            comparison.check_step(state, action)
        for _ in range(_DAMAGES_TRIED):
            comparison.check_validate(damaged(state, rng))
        if not onward:
            return
        state = tx.apply(state, *onward)
