"""Lets Numba compile the bots' own bitboard functions and features, so they are defined once.

Numba has no integer wide enough for 120 cards, so this adds one. It also stands in for what
``Features`` finds on ``self``: ``vectors[feature]`` notes the feature in a list and gives 0.
"""

import inspect
import operator
from types import FunctionType
from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core.datamodel.models import PrimitiveModel
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    overload,
    overload_method,
    register_model,
    type_callable,
)

import threex8 as tx
from threex8.bots import _bitboards as bitboards
from threex8.bots import _features as features

INLINED = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
I128 = ir.IntType(128)


class BitboardType(types.Type):
    """A 128-bit integer. An ordinary integer is widened where it meets one."""

    def unify(self, context, other):
        return self if isinstance(other, types.Integer) else None

    def can_convert_from(self, context, other):
        return Conversion.safe if isinstance(other, types.Integer) else None


BITBOARD = BitboardType("bitboard")
register_model(BitboardType)(lambda manager, kind: PrimitiveModel(manager, kind, I128))
lower_cast(types.Integer, BitboardType)(lambda _, builder, old, new, x: builder.sext(x, I128))
lower_cast(BitboardType, types.Boolean)(
    lambda _, builder, old, new, x: builder.icmp_unsigned("!=", x, I128(0))
)


def define(functions, result, emit, arity=2):
    """Define operators on bitboards by the LLVM instruction that ``emit`` builds."""

    def typed(*kinds):
        if BITBOARD in kinds and all(isinstance(k, BitboardType | types.Integer) for k in kinds):
            return result(*[BITBOARD] * arity)
        return None

    typer = (lambda a: typed(a)) if arity == 1 else (lambda a, b: typed(a, b))
    for function in functions:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, *[BitboardType] * arity)(
            lambda context, builder, signature, values: emit(builder, *values)
        )


def comparison(sign):
    return lambda builder, a, b: builder.icmp_unsigned(sign, a, b)


define([operator.and_, operator.iand], BITBOARD, ir.IRBuilder.and_)
define([operator.or_, operator.ior], BITBOARD, ir.IRBuilder.or_)
define([operator.xor, operator.ixor], BITBOARD, ir.IRBuilder.xor)
define([operator.sub], BITBOARD, ir.IRBuilder.sub)
define([operator.lshift], BITBOARD, ir.IRBuilder.shl)
define([operator.rshift], BITBOARD, ir.IRBuilder.lshr)
define([operator.eq], types.boolean, comparison("=="))
define([operator.ne], types.boolean, comparison("!="))
define([operator.gt], types.boolean, comparison(">"))
define([operator.neg], BITBOARD, ir.IRBuilder.neg, arity=1)
define([operator.invert], BITBOARD, ir.IRBuilder.not_, arity=1)
define([bool], types.boolean, lambda builder, a: comparison("!=")(builder, a, I128(0)), arity=1)
define([operator.not_], types.boolean, lambda b, a: comparison("==")(b, a, I128(0)), arity=1)


@intrinsic
def bitboard(context, number):
    """An ordinary integer as a bitboard."""
    return BITBOARD(BITBOARD), lambda context, builder, signature, values: values[0]


@intrinsic
def count_bits(context, cards):
    def emit(context, builder, signature, values):
        return builder.trunc(builder.ctpop(values[0]), ir.IntType(64))

    return types.int64(BITBOARD), emit


@intrinsic
def leading_zeros(context, cards):
    def emit(context, builder, signature, values):
        return builder.trunc(builder.ctlz(values[0], ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(BITBOARD), emit


@overload_method(BitboardType, "bit_count", jit_options=INLINED)
def bit_count(cards):
    return lambda cards: count_bits(cards)


@overload_method(BitboardType, "bit_length", jit_options=INLINED)
def bit_length(cards):
    return lambda cards: 128 - leading_zeros(cards)


def compilable(module):
    """A module's names, with its functions compiled and its tables as arrays."""
    names = dict(vars(module))
    for name, value in vars(module).items():
        if inspect.isfunction(value):
            names[name] = njit(**INLINED)(FunctionType(value.__code__, names))
        elif isinstance(value, list) and name != "SHAPES":
            names[name] = np.array(value)
    return names


BITBOARDS = compilable(bitboards)
FEATURES = compilable(features)
FEATURES.update({name: BITBOARDS[name] for name in FEATURES.keys() & BITBOARDS.keys()})


class Listing(NamedTuple):
    """Notes features in ``cells``, whose first cell holds their count."""

    cells: np.ndarray


class Features(NamedTuple):
    """In compiled code, this has the methods of the bots' ``Features``."""

    vectors: Listing
    around: features.Surroundings


def is_a(kind, record):
    return getattr(kind, "instance_class", None) is record


@overload(operator.getitem, jit_options=INLINED)
def note_feature(listing, feature):
    def note(listing, feature):
        listing.cells[0] += 1
        listing.cells[listing.cells[0]] = feature
        return 0

    return note if is_a(listing, Listing) else None


def add_method(name, method):
    function = FunctionType(method.__code__, FEATURES)

    def choose(*kinds):
        return function if is_a(kinds[0], Features) else None

    choose.__signature__ = inspect.signature(function)
    overload_method(types.BaseNamedTuple, name, jit_options=INLINED)(choose)


for name, member in vars(features.Features).items():
    if isinstance(member, features.Memoised):
        add_method(name, member.method)
    elif inspect.isfunction(member) and name != "__init__":
        add_method(name, member)

NUMBER_CARDS, COLOUR_SIZE = tx.STANDARD.number_cards, tx.STANDARD.cards_per_colour
FORBIDDEN = np.zeros((len(tx.STANDARD.blockers), tx.STANDARD.colours), np.int64)
"""By blocker and background: how many colours it forbids from that one up, or 0 for no match."""
for index, blocker in enumerate(tx.STANDARD.blockers):
    for half in blocker.halves:
        FORBIDDEN[index, half.background] = len(half.forbids)


@njit(**INLINED)
def number_cards():
    return (bitboard(1) << NUMBER_CARDS) - 1


@njit(**INLINED)
def takes(row):
    """The cards that could follow a row."""
    first = (row & number_cards()).bit_length()
    if row > number_cards():
        colour = (first - 1) // COLOUR_SIZE
        first = (colour + FORBIDDEN[row.bit_length() - 1 - NUMBER_CARDS, colour]) * COLOUR_SIZE
    return number_cards() >> first << first


@overload_method(types.BaseNamedTuple, "takes", jit_options=INLINED)
def takes_method(self, row):
    return lambda self, row: takes(row)
