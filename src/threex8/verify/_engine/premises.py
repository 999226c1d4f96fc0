"""The invariants, in the small pieces that the engine's proof needs."""

import itertools
from collections.abc import Iterator

import attrs
import z3

from threex8.verify._model import claims
from threex8.verify._model.cards import Truth
from threex8.verify._model.table import TURN_ENDED, Table

_OF_THE_MOVER = (
    claims.rows_ascend,
    claims.no_full_row,
    claims.blockers_fit,
    claims.completed_rows,
    claims.over_when_won,
    claims.phase_fits,
    claims.known_in_hand,
)


def valid(table: Table) -> Truth:
    """The table has every invariant, and is one at which the engine can stop."""
    return z3.And(table.phase != TURN_ENDED, *(invariant(table) for invariant in claims.INVARIANTS))


def nearby(table: Table) -> Truth:
    """What `valid` says of the mover and the piles.

    It is the same formula for every seat and number of players. So are most questions, and each is
    asked once.
    """
    alone = attrs.evolve(table, players=(table.mover,))
    apart = [one & other == 0 for one, other in itertools.combinations(alone.places, 2)]
    return z3.And(
        table.phase != TURN_ENDED, *apart, *(invariant(alone) for invariant in _OF_THE_MOVER)
    )


def opposite(table: Table) -> Truth:
    """What `valid` says of the opponents' rows, as far as a block needs it."""
    return claims.rows_ascend(table)


def pieces(conjunction: Truth) -> Iterator[Truth]:
    if not z3.is_and(conjunction):
        yield conjunction
        return
    for part in conjunction.children():
        yield from pieces(part)
