"""Asking the rules what is legal, from a state or from a view."""

from typing import TYPE_CHECKING, SupportsIndex

from threex8._checks.arguments import integer, require
from threex8._checks.errors import InvalidValueError
from threex8._core.actions import Action
from threex8._core.legality import find_violation
from threex8._core.listing import list_actions
from threex8._core.reasons import Violation
from threex8._core.state import State

if TYPE_CHECKING:
    from threex8._frontend.views import View

_NO_SEAT = -1  # stands for a spectator, so that every action is out of turn


def legal_actions(state: "State | View") -> tuple[Action, ...]:
    """Exactly the actions that :func:`apply` accepts, each once.

    The result is empty when the game is over, and for a view whose seat is not to move. Its order
    is fixed:

    - ``Choosing``: each ``Play`` by row, then by cards as tuples compare; each ``Block`` by card,
      player and row; ``GrowHand``.
    - ``Shifting``: each ``Shift`` by count, then by target; ``SkipShift``.
    - ``Drawing``: ``Draw``; each ``Take`` in the order of the display.
    - Then, in all three, each ``DiscardRow`` by row. ``Pass`` only ever stands alone.

    >>> import threex8 as tx
    >>> state = tx.apply(tx.new_game(2, deck=range(120)), tx.GrowHand())
    >>> tx.legal_actions(state)
    (Draw(), Take(card=11), Take(card=12), Take(card=13))

    :param state: a state, or the view of any seat.
    :returns: the actions, in that order.
    :raises WrongTypeError: if it is given neither a state nor a view.
    """
    if isinstance(state, State):
        return list_actions(state, state.players[state.current].hand)
    _require_view(state)
    return list_actions(state, state.hand) if state.seat == state.current else ()


def why_illegal(
    state: "State | View", action: Action, *, seat: SupportsIndex | None = None
) -> Violation | None:
    """What is wrong with an action, or None if it is legal.

    >>> import threex8 as tx
    >>> state = tx.new_game(2, deck=range(120))
    >>> violation = tx.why_illegal(state, tx.Play([3, 57], row=0))
    >>> violation.reason, violation.rule, str(violation)
    (Reason.NOT_IN_HAND, 'P1', 'You do not hold 57')

    :param state: a state, or the view of any seat.
    :param action: what the player would do.
    :param seat: who asks, as for :func:`apply`. A view implies its own seat.
    :returns: the first violation in the order of :class:`Reason`, or None.
    :raises WrongTypeError: if an argument has the wrong type.
    :raises InvalidValueError: if ``seat`` is not the view's.
    """
    if isinstance(state, State):
        return find_violation(state, state.players[state.current].hand, action, seat)
    _require_view(state)
    if seat is not None and integer(seat, "seat") != state.seat:
        raise InvalidValueError(f"this is not the view of seat {seat}")
    return find_violation(state, state.hand, action, _NO_SEAT if state.seat is None else state.seat)


def _require_view(value: object) -> None:
    from threex8._frontend.views import View  # here, to keep `import threex8` quick

    require(value, State | View, "state")
