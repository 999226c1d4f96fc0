"""From a solver's counterexample to a verdict. Only what the real engine does makes a failure."""

import linecache
from collections.abc import Callable, Iterator
from typing import NamedTuple

import attrs

import threex8 as tx
from threex8.verify._comparison import Comparison, DisagreementError
from threex8.verify._deciding import Outcome, Verdict
from threex8.verify._positions import cards_in, made
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.machine import Obstacle
from threex8.verify._symbolic.values import (
    Card,
    Cards,
    Int,
    IntegerLike,
    Integers,
    Record,
    Union,
    Value,
    all_parts,
    type_of,
)
from threex8.verify._terms import Term, Truth, all_of, negate
from threex8.verify._translating import Solution

_SEEDS_TRIED = 500  # a fault may depend on how the real shuffle falls
_SMALL = 20
_LONGEST_PLAY = 10_000


class Confirmation(NamedTuple):
    """A check that shows a fault in the real engine, and the symbolic arguments to run it on.

    The check takes a `Comparison` first.
    """

    check: Callable[..., object]
    arguments: tuple[Value, ...]

    def is_easy_to_read(self) -> Truth:
        """That the arguments have small integers and short plays."""
        numbers = [part for part in all_parts(self.arguments) if isinstance(part, Int)]
        can_be_small = [each for each in numbers if each.low <= _SMALL and each.high >= -_SMALL]
        return all_of(*(integers.is_between(-_SMALL, each, _SMALL) for each in can_be_small))

    def can_be_built(self) -> Truth:
        """That the check can take the arguments.

        They must fit in memory, though a play with odd cards can have any length. And each integer
        must be an ``int``, because the model knows no other.
        """
        conditions = []
        for part in all_parts(self.arguments):
            if isinstance(part, Integers) and part.length:
                conditions.append(integers.is_between(0, part.length, _LONGEST_PLAY))
            elif isinstance(part, Union):
                others = [guard for guard, each in part.options if type_of(each) is IntegerLike]
                conditions += map(negate, others)
        return all_of(*conditions)


def judge(
    rules: tx.Rules,
    players: int,
    obstacles: list[tuple[Obstacle, Truth]],
    confirmation: Confirmation | None,
    solution: Solution,
) -> Verdict:
    """What a counterexample shows: a fault, or code that the evaluator does not follow."""
    met = next((obstacle for obstacle, condition in obstacles if solution(condition)), None)
    if confirmation and solution(confirmation.can_be_built()):
        comparison = Comparison(rules, players)
        arguments = [_real(each, solution, rules) for each in confirmation.arguments]
        try:
            for each in _with_other_seeds(arguments):
                confirmation.check(comparison, *each)
        except DisagreementError as error:
            detail = f"The evaluator stopped at {_place(met)}\n{error}" if met else str(error)
            return Verdict(Outcome.FAILED, detail)
    if met is None:
        detail = "The solver has a counterexample, which the real engine does not confirm."
        return Verdict(Outcome.UNKNOWN, detail)
    code = linecache.getline(met.file, met.line).strip()
    lines = [
        f"The evaluator cannot follow {_place(met)}",
        code and f"    {code}",
        met.refusal.advice,
    ]
    return Verdict(Outcome.UNKNOWN, "\n".join(filter(None, lines)))


def _place(obstacle: Obstacle) -> str:
    """Where an obstacle is, and what it is."""
    return f"{obstacle.file}, line {obstacle.line}: {obstacle.refusal.construct}."


def _with_other_seeds(arguments: list[object]) -> Iterator[list[object]]:
    """The arguments, and the same with other seeds if they are an action that may reshuffle."""
    yield arguments
    state, *others = arguments
    if others and isinstance(state, tx.State) and len(state.draw_pile) <= state.rules.display_size:
        for seed in range(_SEEDS_TRIED):
            yield [attrs.evolve(state, seed=seed), *others]


def _real(value: Value, solution: Solution, rules: tx.Rules) -> object:
    """What a symbolic value is in a solution."""
    match value:
        case Term():
            return bool(solution(value))
        case Int():
            return _real_int(value, solution)
        case Card():
            return cards_in(solution(value.bit))[0]
        case Cards():
            return _real_cards(value, solution)
        case Integers():
            return _real_integers(value, solution)
        case Record() if value.kind is tx.Rules:
            return rules
        case Record():
            fields = {name: _real(each, solution, rules) for name, each in value.fields.items()}
            return made(value.kind, **fields)
        case Union():
            chosen = next(option for guard, option in value.options if solution(guard))
            return _real(chosen, solution, rules)
        case tuple():
            return tuple(_real(each, solution, rules) for each in value)
    return value


def _real_int(value: Int, solution: Solution) -> int:
    """`_real`, for an integer."""
    sign: int = 2 ** (value.term.width - 1)
    return (solution(value.term) ^ sign) - sign


def _real_cards(value: Cards, solution: Solution) -> tuple[int, ...]:
    """The top cards, and then the rest: ascending, unless the two watched cards forbid that."""
    top = [card for each in value.top for card in cards_in(solution(each))]
    rest = [card for card in cards_in(solution(value.members)) if card not in top]
    x, y = (solution(each).bit_length() - 1 for each in sequences.watched(value.members.width))
    if x in rest and y in rest and bool(solution(value.order)) != (x < y):
        rest.reverse()
    return (*top, *rest)


def _real_integers(value: Integers, solution: Solution) -> tuple[int, ...]:
    """The cards, negative numbers as the strays, and copies of one of these for the length."""
    assert value.length is not None
    assert value.distinct is not None
    different = list(_real_cards(value.cards, solution))
    strays = _real_int(value.distinct, solution) - len(different)
    different += range(-strays, 0)
    copies = different[:1] * (_real_int(value.length, solution) - len(different))
    return tuple(sorted(different + copies))
