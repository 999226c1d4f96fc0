"""What is wrong with an action, if anything. Checks come in the order of `Reason`'s members."""

from typing import SupportsIndex, get_args

from threex8._checks.arguments import integer, wrong_type
from threex8._core.actions import (
    Action,
    Block,
    DiscardRow,
    Draw,
    GrowHand,
    Pass,
    Play,
    Shift,
    SkipShift,
    Take,
)
from threex8._core.blocking import check_block
from threex8._core.discarding import check_discard
from threex8._core.drawing import any_card_to_draw, piles_have_a_card
from threex8._core.listing import list_actions
from threex8._core.phases import Drawing, Over, Shifting
from threex8._core.playing import check_play
from threex8._core.reasons import Reason, Violation
from threex8._core.shifting import check_shift
from threex8._core.state import Visible

_KINDS_OF_ACTION = frozenset(get_args(Action))


def find_violation(
    seen: Visible, hand: tuple[int, ...], action: Action, seat: SupportsIndex | None
) -> Violation | None:
    """Judge an action of the mover, who holds this hand. A seat, if given, must be the mover."""
    if type(action) not in _KINDS_OF_ACTION:
        raise wrong_type("action", "an action such as Play or Draw", action)
    out_of_turn = seat is not None and integer(seat, "seat") != seen.current
    phase = seen.phase
    if isinstance(phase, Over):  # W1
        return Violation(Reason.GAME_OVER)
    if out_of_turn:  # U1
        return Violation(Reason.NOT_YOUR_TURN)
    if isinstance(action, DiscardRow):  # R5: at any decision
        return check_discard(seen, action.row)
    if isinstance(phase, Drawing):
        return _while_drawing(seen, action)
    if isinstance(phase, Shifting):
        return _while_shifting(seen, action, phase.row)
    return _while_choosing(seen, hand, action)


def _while_choosing(seen: Visible, hand: tuple[int, ...], action: Action) -> Violation | None:
    if isinstance(action, Play):
        return check_play(seen, hand, action)
    if isinstance(action, GrowHand):  # D4
        return None if any_card_to_draw(seen) else Violation(Reason.NOTHING_TO_DRAW)
    if isinstance(action, Block):
        return check_block(seen, hand, action)
    if isinstance(action, Pass):  # D5
        return None if action in list_actions(seen, hand) else Violation(Reason.CANNOT_PASS)
    if isinstance(action, Shift | SkipShift):
        return Violation(Reason.NOTHING_PLAYED)
    return Violation(Reason.NO_DRAW_OWED)


def _while_shifting(seen: Visible, action: Action, played_to: int) -> Violation | None:
    if isinstance(action, Shift):
        return check_shift(seen, played_to, action)
    return None if isinstance(action, SkipShift) else Violation(Reason.MUST_SHIFT_OR_SKIP)


def _while_drawing(seen: Visible, action: Action) -> Violation | None:
    if isinstance(action, Take):  # D1
        on_display = action.card in seen.display
        return None if on_display else Violation(Reason.NOT_ON_DISPLAY, (action.card,))
    if isinstance(action, Draw):  # D1, D4
        return None if piles_have_a_card(seen) else Violation(Reason.PILES_EMPTY)
    return Violation(Reason.MUST_DRAW)
