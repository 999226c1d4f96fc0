"""The conditions that both listing the legal actions and refusing an action rest on."""

from threex8._core.reasons import Reason
from threex8._core.rows import Row
from threex8._core.rules import Rules, colour_of, forbidden_after
from threex8._core.state import Visible


def bars_joining(rules: Rules, row: Row, cards: tuple[int, ...]) -> Reason | None:
    """What keeps ascending cards from joining a slot, whether played or shifted."""
    if not row.cards:
        return None
    if row.completed:  # R3
        return Reason.ROW_COMPLETED
    if cards[0] < row.cards[-1]:  # R2
        return Reason.NOT_ASCENDING
    if row.blocker is not None and forbidden_cards(rules, row, cards):  # B3
        return Reason.COLOUR_FORBIDDEN
    return None


def forbidden_cards(rules: Rules, row: Row, cards: tuple[int, ...]) -> tuple[int, ...]:
    """Those of the cards whose colour the row's blocker forbids."""
    forbidden = rules.forbidden_colours(row)
    return tuple([card for card in cards if colour_of(rules, card) in forbidden])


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
    return bool(table.draw_pile_size or table.discard)


def any_card_to_draw(table: Visible) -> bool:
    """D1, D4: a card comes from the display or from the piles."""
    return bool(table.display) or piles_have_a_card(table)
