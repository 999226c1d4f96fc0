"""The conditions that both listing the legal actions and refusing an action rest on."""

from bisect import bisect

from threex8._core.reasons import Reason
from threex8._core.rows import Row
from threex8._core.rules import Rules, colour_of, forbidden_after
from threex8._core.state import Visible


def may_join(rules: Rules, row: Row, cards: tuple[int, ...]) -> tuple[int, ...]:
    """Those of some ascending cards that a slot takes, whether played or shifted."""
    if not row.cards:
        return cards
    if row.completed:  # R3
        return ()
    higher = cards[bisect(cards, row.cards[-1]) :]  # R2
    if row.blocker is None:
        return higher
    forbidden = forbidden_after(rules, row.blocker, row.cards[-1])  # B3
    return tuple([card for card in higher if colour_of(rules, card) not in forbidden])


def bars_blocking(rules: Rules, row: Row, blocker: int) -> Reason | None:
    """What keeps a blocker off an opponent's slot."""
    if row.completed:  # R3
        return Reason.ROW_COMPLETED
    if not row.cards:  # B1
        return Reason.NO_ROW_TO_BLOCK
    if row.blocker is not None:  # B2
        return Reason.ALREADY_BLOCKED
    if not forbidden_after(rules, blocker, row.cards[-1]):  # B1
        return Reason.BLOCKER_MISMATCH
    return None


def piles_have_a_card(table: Visible) -> bool:
    """D3: an empty draw pile is made anew from the discard pile."""
    return bool(table.discard or table.draw_pile_size)


def any_card_to_draw(table: Visible) -> bool:
    """D1, D4: a card comes from the display or from the piles."""
    return bool(table.display) or piles_have_a_card(table)
