"""Putting a blocker on an opponent's row (B1, B2)."""

from bisect import bisect_left

from threex8._core.actions import Action, Block
from threex8._core.caches import block
from threex8._core.joining import check_slot
from threex8._core.reasons import Reason, Violation
from threex8._core.rows import Row
from threex8._core.rules import Rules, forbidden_after
from threex8._core.state import Visible


def _blockers_in(rules: Rules, hand: tuple[int, ...]) -> tuple[int, ...]:
    """B1: a blocker comes from the hand."""
    return hand[bisect_left(hand, rules.number_cards) :]


def _opponents(seen: Visible) -> list[int]:
    """B1: it goes on an opponent's row."""
    return [seat for seat in range(len(seen.players)) if seat != seen.current]


def _why_not_blockable(rules: Rules, row: Row, blocker: int) -> Reason | None:
    if not row.cards:  # B1
        return Reason.NO_ROW_TO_BLOCK
    if row.completed:  # R3
        return Reason.ROW_COMPLETED
    if row.blocker is not None:  # B2
        return Reason.ALREADY_BLOCKED
    if not forbidden_after(rules, blocker, row.cards[-1]):  # B1
        return Reason.BLOCKER_MISMATCH
    return None


def check_block(seen: Visible, hand: tuple[int, ...], action: Block) -> Violation | None:
    """The card must be a blocker of the hand, and the row an opponent's that takes it."""
    card, seat, slot = action.card, action.player, action.row
    if card not in _blockers_in(seen.rules, hand):
        reason = Reason.NOT_A_BLOCKER if card in hand else Reason.BLOCKER_NOT_IN_HAND
        return Violation(reason, (card,))
    if not 0 <= seat < len(seen.players):
        return Violation(Reason.NO_SUCH_PLAYER, player=seat)
    if seat not in _opponents(seen):
        return Violation(Reason.OWN_ROW, player=seat, row=slot)
    if violation := check_slot(seen, seat, slot):
        return violation
    row = seen.players[seat].rows[slot]
    why_not = _why_not_blockable(seen.rules, row, card)
    if why_not is None:
        return None
    cards = (card, row.cards[-1]) if why_not is Reason.BLOCKER_MISMATCH else (card,)
    return Violation(why_not, cards, seat, slot)


def list_blocks(seen: Visible, hand: tuple[int, ...]) -> list[Action]:
    """Every blocker of the hand, on every opponent's row that takes it."""
    blocks: list[Action] = []
    for card in _blockers_in(seen.rules, hand):
        for seat in _opponents(seen):
            for slot, row in enumerate(seen.players[seat].rows):
                if not _why_not_blockable(seen.rules, row, card):
                    blocks.append(block(card, seat, slot))
    return blocks
