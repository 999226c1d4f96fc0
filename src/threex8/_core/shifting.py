"""Shifting cards from the row just played to (P2)."""

from threex8._core import caches
from threex8._core.actions import Action, Shift
from threex8._core.joining import check_joining, joinable
from threex8._core.reasons import Reason, Violation
from threex8._core.state import Visible


def _movable(cards: tuple[int, ...], count: int) -> tuple[int, ...]:
    """P2: a row's last cards move, from one to all of them. Empty for any other count."""
    return cards[-count:] if 1 <= count <= len(cards) else ()


def _is_target(played_to: int, to: int) -> bool:
    """P2: they move to another slot."""
    return to != played_to


def check_shift(seen: Visible, played_to: int, shift: Shift) -> Violation | None:
    """The cards must be movable, and fit the slot that they go to."""
    cards = _movable(seen.players[seen.current].rows[played_to].cards, shift.count)
    if not cards:
        return Violation(Reason.BAD_SHIFT_COUNT, player=seen.current, row=played_to)
    if not _is_target(played_to, shift.to):
        return Violation(Reason.SAME_ROW, player=seen.current, row=shift.to)
    return check_joining(seen, cards, shift.to)


def list_shifts(seen: Visible, played_to: int) -> list[Action]:
    """Every movable group, to every slot that it fits."""
    rules, rows = seen.rules, seen.players[seen.current].rows
    source = rows[played_to].cards
    targets = []
    for to, row in enumerate(rows):
        if _is_target(played_to, to) and (allowed := joinable(rules, row, source)[0]):
            targets.append((to, set(allowed)))
    shifts: list[Action] = []
    for count in range(1, len(source) + 1):
        cards = _movable(source, count)
        for to, takes in targets:
            if takes.issuperset(cards):
                shifts.append(caches.shift(count, to))
    return shifts
