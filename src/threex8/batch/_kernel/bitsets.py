"""Sets of cards, with bit n for card n.

The rules keep them as four 64-bit words: an array in a record, and a tuple during a calculation.
The planning keeps them as bitboards, which are single integers as in `bots/_bitboards.py`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel
from numba.core.typeconv.castgraph import Conversion

from threex8.batch._kernel.compiling import compiled, count_ones, inlined, spread, trailing_zeros
from threex8.batch._kernel.records import SET_WORDS, Array

CardSet: TypeAlias = Any

EMPTY = (np.uint64(0),) * SET_WORDS
_ONE = np.uint64(1)


@inlined
def add(cards: Array, card: int) -> None:
    cards[card >> 6] |= _ONE << np.uint64(card & 63)


@inlined
def remove(cards: Array, card: int) -> None:
    cards[card >> 6] &= ~(_ONE << np.uint64(card & 63))


@inlined
def contains(cards: Array, card: int) -> bool:
    return bool(cards[card >> 6] >> np.uint64(card & 63) & _ONE)


@inlined
def union(a: CardSet, b: CardSet) -> CardSet:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]


@inlined
def intersection(a: CardSet, b: CardSet) -> CardSet:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]


@inlined
def size(cards: CardSet) -> int:
    return count_ones(cards[0]) + count_ones(cards[1]) + count_ones(cards[2]) + count_ones(cards[3])


@compiled
def mark_bytes(cards: CardSet, out: Array, limit: int) -> None:
    """A faster `mark` for an array of bytes, from its start. All cards must be below the limit."""
    words = (limit + 63) >> 6
    if 64 * words > len(out):
        mark(cards, out, np.uint64(0))
        return
    for index in range(words):
        spread(cards[index], out, 64 * index)


@compiled
def mark(cards: CardSet, out: Array, start: int) -> None:
    """Set ``out[start + card]`` to 1 for each card."""
    for index in range(SET_WORDS):
        word = cards[index]
        while word:
            out[np.uint64(start + 64 * index + trailing_zeros(word))] = 1
            word &= word - _ONE


class Bitboard(types.Type):
    """Numba's type for an integer of 128 or 256 bits.

    An ordinary integer is widened to it when an operator has one of each.
    """

    def __init__(self, bits: int) -> None:
        super().__init__(f"bitboard{bits}")
        self.bits = bits

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None


def _widen(context: Any, builder: Any, old: Any, new: Bitboard, value: Any) -> Any:
    return (builder.sext if old.signed else builder.zext)(value, ir.IntType(new.bits))


extending.register_model(Bitboard)(
    lambda dmm, kind: PrimitiveModel(dmm, kind, ir.IntType(kind.bits))
)
extending.lower_cast(types.Integer, Bitboard)(_widen)
extending.lower_cast(Bitboard, types.Boolean)(
    lambda context, builder, old, new, value: cgutils.is_not_null(builder, value)
)


def _define(emit: Callable[..., Any], *functions: Any, arity: int = 2, result: Any = None) -> None:
    """Define Python operators on bitboards, by the LLVM instruction that ``emit`` builds.

    Their result is a bitboard, unless ``result`` names another type.
    """

    def signature(*kinds: Any) -> Any:
        wide = {kind for kind in kinds if not isinstance(kind, types.Integer)}
        if len(wide) == 1 and isinstance(kind := wide.pop(), Bitboard):
            return (result or kind)(*[kind] * arity)
        return None

    # Numba reads a typer's parameters, so it cannot take `*kinds`.
    typer = (lambda a: signature(a)) if arity == 1 else (lambda a, b: signature(a, b))
    for function in functions:
        extending.type_callable(function)(lambda context: typer)
        extending.lower_builtin(function, *[Bitboard] * arity)(
            lambda context, builder, signature, values: emit(builder, *values)
        )


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.icmp_unsigned(sign, a, b)


_define(ir.IRBuilder.and_, operator.and_, operator.iand)
_define(ir.IRBuilder.or_, operator.or_, operator.ior)
_define(ir.IRBuilder.xor, operator.xor, operator.ixor)
_define(ir.IRBuilder.sub, operator.sub)
_define(ir.IRBuilder.shl, operator.lshift)
_define(ir.IRBuilder.lshr, operator.rshift)
_define(ir.IRBuilder.neg, operator.neg, arity=1)
_define(ir.IRBuilder.not_, operator.invert, arity=1)
_define(_comparison("=="), operator.eq, result=types.boolean)
_define(_comparison("!="), operator.ne, result=types.boolean)
_define(_comparison(">"), operator.gt, result=types.boolean)
_define(cgutils.is_not_null, bool, arity=1, result=types.boolean)
_define(cgutils.is_null, operator.not_, arity=1, result=types.boolean)


@extending.intrinsic
def _bit_length(typing_context: Any, cards: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = builder.trunc(builder.ctlz(arguments[0], cgutils.false_bit), ir.IntType(64))
        return builder.sub(zeros.type(cards.bits), zeros)

    return types.int64(cards), emit


_INLINED = {"jit_options": {"forceinline": True, "no_cfunc_wrapper": True}}
extending.overload_method(Bitboard, "bit_count", **_INLINED)(lambda a: lambda a: count_ones(a))
extending.overload_method(Bitboard, "bit_length", **_INLINED)(lambda a: lambda a: _bit_length(a))


@extending.intrinsic
def as_bitboard(typing_context: Any, words: Any, like: Any) -> Any:
    """A stored set of cards, as a bitboard of the same width as another."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(words)(context, builder, arguments[0]).data
        return builder.load(builder.bitcast(data, arguments[1].type.as_pointer()), align=8)

    return like(words, like), emit


@extending.intrinsic
def empty_bitboards(typing_context: Any, slots: Any) -> Any:
    """An empty bitboard for each item of a tuple.

    Four items give bitboards of 128 bits, and eight give ones of 256.
    """
    rows = types.UniTuple(Bitboard(32 * len(slots)), len(slots))
    return rows(slots), lambda context, *_: context.get_constant_null(rows)
