"""Running the real engine against the formulas that are proved."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._game.generators import steered_action
from threex8._util.arguments import integer, integer_in
from threex8.verify._arguments import reporter, tables
from threex8.verify._model import steps
from threex8.verify._oracle import DisagreementError, Oracle, oracles
from threex8.verify._samples import attempts, random_position, reshuffles
from threex8.verify._worker import in_worker

MOST_TRANSITIONS = 10**9
_LEGAL_TRIED = 4  # of one state's legal actions, beside the one that play goes on with
_GAME_LENGTH, _POSITION_LENGTH = 1000, 4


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
    pile. This checks :func:`prove_engine`, and covers the deal and the shuffle as well.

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
    total = integer_in(transitions, 1, MOST_TRANSITIONS, "transitions")
    rng = random.Random(integer(seed, "seed"))
    seen: Counter[str] = Counter()
    done, counterexample = 0, None
    try:
        for place, oracle in enumerate(list(in_worker(oracles(rules, sizes))), start=1):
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
        state = tx.apply(state, *onward)
