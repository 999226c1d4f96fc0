"""The real values that symbolic ones are in a solution."""

from typing import Any

import z3

from threex8.verify._formulas import spelled_out
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.logic import formula
from threex8.verify._symbolic.values import Card, Cards, Int, Integers, Record, Union, Value
from threex8.verify._values import cards_in


def concrete(value: Value, solution: Any) -> Any:
    def of(part: Value) -> Any:
        return concrete(part, solution)

    match value:
        case z3.BoolRef():
            return z3.is_true(solution.eval(spelled_out(value), model_completion=True))
        case z3.BitVecRef():
            return cards_in(solution.eval(spelled_out(value), model_completion=True).as_long())
        case Int():
            return solution.eval(spelled_out(value.term), model_completion=True).as_signed_long()
        case Card():
            return of(value.bit)[0]
        case Cards():
            top = [card for each in value.top for card in of(each)]
            rest = [card for card in of(value.members) if card not in top]
            pair = [card for each in sequences.watched(value.members.size()) for card in of(each)]
            if len(pair) == 2 and set(pair) <= set(rest) and of(value.order) != (pair[0] < pair[1]):
                rest.reverse()
            return (*top, *rest)
        case Integers():
            cards = of(value.cards)
            cards += tuple(range(-1, len(cards) - of(value.distinct) - 1, -1))
            return cards + cards[:1] * (of(value.length) - len(cards))
        case Record():
            return value.kind(**{name: of(field) for name, field in value.fields.items()})
        case Union():
            return next(of(option) for guard, option in value.options if of(guard))
        case tuple():
            return tuple(map(of, value))
    return value


def is_small(value: Value, most: int) -> Any:
    """That a value's integers, and the length of its odd cards, are no further from 0."""
    match value:
        case Int() if value.low <= most and -most <= value.high:
            return formula(integers.is_between(-most, value, most))
        case Integers():
            return is_small(value.length, most)
        case Record():
            return is_small(tuple(value.fields.values()), most)
        case tuple():
            return z3.And([is_small(each, most) for each in value])
    return z3.BoolVal(True)
