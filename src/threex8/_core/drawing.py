"""Where a card can be drawn from (D1, D3, D4)."""

from threex8._core.state import Visible


def piles_have_a_card(seen: Visible) -> bool:
    """D3: an empty draw pile is made anew from the discard pile."""
    return bool(seen.discard or seen.draw_pile_size)


def any_card_to_draw(seen: Visible) -> bool:
    """D1, D4: a card comes from the display or from the piles."""
    return bool(seen.display) or piles_have_a_card(seen)
