"""Which cards may join a row, whether they are played or shifted (R1, R2, R3, B3)."""

from bisect import bisect

from threex8._core.reasons import Reason, Violation
from threex8._core.rows import Row
from threex8._core.rules import Rules, colour_of, forbidden_after
from threex8._core.state import Visible

# Looking a member up in its enum is slow in Python 3.11.
_COMPLETED, _NOT_ASCENDING = Reason.ROW_COMPLETED, Reason.NOT_ASCENDING


def joinable(
    rules: Rules, row: Row, cards: tuple[int, ...]
) -> tuple[tuple[int, ...], Reason | None]:
    """Those of some ascending cards that a slot takes, and why it refuses the first other one."""
    if not row.cards:
        return cards, None
    if row.completed:  # R3
        return (), _COMPLETED
    last, reason = row.cards[-1], None
    if too_low := bisect(cards, last):  # R2
        cards, reason = cards[too_low:], _NOT_ASCENDING
    if row.blocker is not None:  # B3
        forbidden = forbidden_after(rules, row.blocker, last)
        allowed = tuple([card for card in cards if colour_of(rules, card) not in forbidden])
        if allowed != cards:
            return allowed, reason or Reason.COLOUR_FORBIDDEN
    return cards, reason


def check_slot(seen: Visible, seat: int, slot: int) -> Violation | None:
    """R1: a player has a fixed number of slots."""
    if 0 <= slot < seen.rules.row_slots:
        return None
    return Violation(Reason.NO_SUCH_ROW, player=seat, row=slot)


def check_joining(seen: Visible, cards: tuple[int, ...], slot: int) -> Violation | None:
    """One of the mover's slots must take all the cards."""
    if violation := check_slot(seen, seen.current, slot):
        return violation
    row = seen.players[seen.current].rows[slot]
    allowed, reason = joinable(seen.rules, row, cards)
    if reason is None:
        return None
    refused = tuple([card for card in cards if card not in allowed])
    at_fault = (cards[0], row.cards[-1]) if reason is Reason.NOT_ASCENDING else refused
    return Violation(reason, at_fault, seen.current, slot)
