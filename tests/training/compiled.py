"""Lets Numba compile the bots' own features, so that they are defined once.

This stands in for what ``Features`` finds on ``self``: ``vectors[feature]`` notes the feature in a
list and gives 0.
"""

import inspect
import operator
from types import FunctionType
from typing import NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import intrinsic, overload, overload_method

import threex8 as tx
from threex8.batch._kernel.bitsets import Bitboard
from threex8.bots import _features as features

INLINED = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
BITBOARD = Bitboard(128)


@intrinsic
def bitboard(context, number):
    """An ordinary integer as a bitboard."""
    return BITBOARD(BITBOARD), lambda context, builder, signature, values: values[0]


FEATURES = dict(vars(features))
"""The module's names, with its own functions compiled and its tables as arrays."""
for name, value in vars(features).items():
    if inspect.isfunction(value) and value.__module__ == features.__name__:
        FEATURES[name] = njit(**INLINED)(FunctionType(value.__code__, FEATURES))
    elif isinstance(value, list) and name != "SHAPES":
        FEATURES[name] = np.array(value)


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
