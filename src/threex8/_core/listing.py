"""Listing the legal actions, in the order that `threex8.legal_actions` documents."""

from threex8._core.actions import Action
from threex8._core.blocking import list_blocks
from threex8._core.caches import DRAW, GROW_HAND, PASS, SKIP_SHIFT, take
from threex8._core.discarding import list_discards
from threex8._core.drawing import any_card_to_draw, piles_have_a_card
from threex8._core.phases import Choosing, Drawing, Shifting
from threex8._core.playing import list_plays
from threex8._core.shifting import list_shifts
from threex8._core.state import Visible


def list_actions(seen: Visible, hand: tuple[int, ...]) -> tuple[Action, ...]:
    """Every action that the mover, holding this hand, may take."""
    phase = seen.phase
    actions: list[Action]
    if isinstance(phase, Drawing):
        actions = [DRAW] if piles_have_a_card(seen) else []
        actions += map(take, seen.display)
    elif isinstance(phase, Choosing):
        actions = list_plays(seen, hand) + list_blocks(seen, hand)
        if any_card_to_draw(seen):
            actions.append(GROW_HAND)
    elif isinstance(phase, Shifting):
        actions = list_shifts(seen, phase.row)
        actions.append(SKIP_SHIFT)
    else:  # W1
        return ()
    actions += list_discards(seen)
    return tuple(actions) or (PASS,)  # D5
