"""Giving up a row (R5)."""

from threex8._core.actions import Action
from threex8._core.caches import DISCARD_ROW
from threex8._core.joining import check_slot
from threex8._core.reasons import Reason, Violation
from threex8._core.state import Visible


def list_discards(seen: Visible) -> list[Action]:
    """R5: any own open row."""
    discards: list[Action] = []
    for slot, row in enumerate(seen.players[seen.current].rows):
        if row.cards and not row.completed:
            discards.append(DISCARD_ROW[slot])
    return discards


def check_discard(seen: Visible, slot: int) -> Violation | None:
    """It must be one of those listed."""
    if violation := check_slot(seen, seen.current, slot):
        return violation
    if DISCARD_ROW[slot] in list_discards(seen):
        return None
    completed = seen.players[seen.current].rows[slot].completed
    reason = Reason.ROW_COMPLETED if completed else Reason.NO_ROW_TO_DISCARD
    return Violation(reason, player=seen.current, row=slot)
