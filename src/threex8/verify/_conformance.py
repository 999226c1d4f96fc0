"""Running the real engine against the formulas that are proved."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, SupportsIndex, final

import attrs

import threex8 as tx
from threex8._checks.arguments import integer, integer_in
from threex8._generators.play import steered_action
from threex8.verify import _telling
from threex8.verify._arguments import reporter, tables
from threex8.verify._compiling import compiled
from threex8.verify._model import claims, steps
from threex8.verify._model.table import (
    TURN_ENDED,
    Choice,
    Table,
    any_choice,
    any_table,
    parts,
    with_parts,
)
from threex8.verify._samples import attempts, random_position
from threex8.verify._values import choice_of, choice_of_deck, table_of

MOST_TRANSITIONS = 10**9
_LISTED_TRIED = 4  # of one state's legal actions, beside the one that play goes on with
_GAME_LENGTH, _POSITION_LENGTH = 1000, 4


@final
@attrs.frozen(kw_only=True)
class Conformance:
    """What :func:`check_conformance` found. It is true only if engine and model always agreed."""

    transitions: int
    """How many legal actions led to the model's next state."""
    refusals: int
    """How many actions both sides refused."""
    deals: int
    """How many deals matched the model's."""
    kinds: dict[str, int] = attrs.field(hash=False, repr=False)
    """The transitions, by the action's class name."""
    counterexample: str | None = attrs.field(repr=False)
    """The first disagreement, at which the check stopped."""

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

    Both must accept the same actions, which must be the listed ones, and reach the same state.

    >>> found = check_conformance(players=2, transitions=200)
    >>> bool(found), found.transitions
    (True, 200)

    :param players: by default, every number that the cards can be dealt to.
    :param transitions: how many legal actions to compare. Refusals come on top.
    :param seed: decides the games and positions. Which it gives is not fixed between releases.
    :param progress: called now and then with how many transitions are done, and of how many.
    :raises InvalidValueError: if an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    sizes, report = tables(rules, players), reporter(progress)
    total = integer_in(transitions, 1, MOST_TRANSITIONS, "transitions")
    rng = random.Random(integer(seed, "seed"))
    seen: Counter[str] = Counter()
    done, counterexample = 0, None
    try:
        for place, size in enumerate(sizes, start=1):
            agreements = _compare(Model(rules, size), rng)
            while done < total * place // len(sizes):
                seen[kind := next(agreements)] += 1
                if kind in steps.ACTIONS:
                    report(done := done + 1, total)
    except _DisagreementError as error:
        counterexample = str(error)
    return Conformance(
        transitions=done,
        refusals=seen["refusal"],
        deals=seen["deal"],
        kinds={name: seen[name] for name in steps.ACTIONS},
        counterexample=counterexample,
    )


class _DisagreementError(Exception):
    """The engine and the model differ. The message is the counterexample."""


class Model:
    """The model's steps and invariants, on values."""

    def __init__(self, rules: tx.Rules, players: int) -> None:
        self.rules, self.players = rules, players
        self._shape, choice = any_table(rules, players), any_choice(rules, players)
        inputs = parts((self._shape, choice))
        self._steps = {}
        for name, step in steps.STEPS.items():
            legal, after = step(self._shape, choice)
            self._steps[name] = compiled(inputs, [legal]), compiled(inputs, parts(after))
        holds = [invariant(self._shape) for invariant in claims.INVARIANTS]
        self._invariants = compiled(parts(self._shape), holds)

    def step(self, name: str, table: list[Any], choice: Choice) -> Table | None:
        """The table after a step, or None if the step is not legal. It takes a table's parts."""
        is_legal, effect = self._steps[name]
        inputs = table + parts(choice)
        after: Table = is_legal(*inputs)[0] and with_parts(self._shape, iter(effect(*inputs)))
        return after or None

    def broken(self, table: list[Any]) -> list[str]:
        """The invariants that a table breaks."""
        holds = zip(claims.INVARIANTS, self._invariants(*table), strict=True)
        return [invariant.__name__ for invariant, it_does in holds if not it_does]


def _compare(model: Model, rng: random.Random) -> Iterator[str]:
    """Go on for ever, and yield what was agreed on: an action's name, "refusal" or "deal"."""
    game: Iterator[list[str]] = iter(())
    while True:
        dealt = _compare_deal(model, rng)
        yield "deal"
        # A game's decisions alternate with the positions', so that even a short run sees both.
        position = random_position(model.rules, model.players, rng)
        for kinds in _play_on(model, position, _POSITION_LENGTH, rng):
            yield from kinds
            if (of_game := next(game, None)) is None:
                game = _play_on(model, dealt, _GAME_LENGTH, rng)
            yield from of_game or ()


def _compare_deal(model: Model, rng: random.Random) -> tx.State:
    rules = model.rules
    deck = rng.sample(rules.cards, len(rules.cards))
    state = tx.new_game(model.players, rules=rules, deck=deck, seed=rng.getrandbits(32))
    table = table_of(state)
    dealt = model.step("deal", [0] * len(parts(table)), choice_of_deck(rules, model.players, deck))
    if dealt != table or state.current != 0:
        engine = _telling.whole("The engine deals", table, state.current)
        theirs = _telling.whole("The model deals", dealt) if dealt else "The model has no deal."
        raise _DisagreementError(f"The deals of this deck differ: {deck}\n{engine}\n{theirs}")
    return state


def _play_on(model: Model, state: tx.State, length: int, rng: random.Random) -> Iterator[list[str]]:
    for _ in range(length):
        table, listed = parts(table_of(state)), tx.legal_actions(state)
        if broken := model.broken(table):
            raise _disagreement(state, f"This state breaks the model's {', '.join(broken)}.")
        if not listed and not state.is_over:
            raise _disagreement(state, "The engine lists no action.")
        onward = [steered_action(state, rng)] if listed else []
        tried = [
            *onward,
            *rng.sample(listed, min(len(listed), _LISTED_TRIED)),
            *attempts(state, rng),
        ]
        is_listed = frozenset(listed).__contains__
        yield [compare(model, state, table, a, is_listed(a)) for a in dict.fromkeys(tried)]
        if not onward:
            return
        state = tx.apply(state, *onward)


def compare(
    model: Model, state: tx.State, table: list[Any], action: tx.Action, listed: bool
) -> str:
    """What engine and model agree on: the action's name, or "refusal"."""
    name, after, verdict = type(action).__name__, None, "accepts"
    try:
        after = tx.apply(state, action)
        tx.validate(after)
    except tx.IllegalActionError as error:
        verdict = f"refuses ({error.reason.name})"
    except tx.InvalidStateError as error:
        raise _disagreement(state, f"{action} leads to a {error}.") from None
    except Exception as error:
        raise _disagreement(state, f"{action} makes the engine raise {error!r}.") from None

    choice = choice_of(state, action, after or state)
    expected, mover = model.step(name, table, choice), state.current
    if not listed == (after is not None) == (expected is not None):
        raise _disagreement(
            state,
            f"The engine {verdict} {action} and {'lists' if listed else 'does not list'} it. "
            f"The model {'allows' if expected else 'forbids'} it.",
        )
    if after is None or expected is None:
        return "refusal"

    if expected.phase == TURN_ENDED:
        expected = model.step("next player", parts(expected), choice) or expected
        mover = (mover + 1) % model.players
    if (table_of(after), after.current) != (expected, mover):
        before = table_of(state)
        raise _disagreement(
            state,
            f"The engine and the model differ after {action}.",
            _telling.changes("Engine", before, table_of(after), (state.current, after.current)),
            _telling.changes("Model", before, expected, (state.current, mover)),
        )
    return name


def _disagreement(state: tx.State, summary: str, *details: str) -> _DisagreementError:
    position = _telling.whole("Position", table_of(state), state.current)
    return _DisagreementError("\n".join([summary, position, *details]))
