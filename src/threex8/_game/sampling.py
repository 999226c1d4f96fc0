"""Chances and random deals for the cards that a seat cannot see."""

import random

from threex8._core.deal import SEED_BITS
from threex8._core.state import State
from threex8._core.views import View
from threex8._game.game import Transcript
from threex8._game.hidden import HiddenCards, determinize, validate_view
from threex8._util.arguments import require


def sample_state(view: View | Transcript, rng: random.Random) -> State:
    """A random valid state that gives this view, or a transcript's last view.

    Known cards stay in their hands, every deal of the other hidden cards that fits is equally
    likely, and the seed is new. A view holds no past, so any hidden card fits any hidden place. A
    transcript tells more: after a reshuffle the draw pile holds only reshuffled cards, a hand holds
    only as many of them as its player has drawn since, and a player who passed held nothing to lay
    down. What a player's free choices suggest is never used.

    >>> import random
    >>> import threex8 as tx
    >>> seen = tx.view(tx.new_game(2, seed=7), 0)
    >>> tx.view(tx.sample_state(seen, random.Random(1)), 0) == seen
    True

    :param view: what one seat or a spectator knows.
    :param rng: the source of randomness.
    :returns: the state.
    :raises InvalidStateError: if no valid state gives the view.
    """
    seen, hidden = _knowledge(view)
    require(rng, random.Random, "rng")
    deals = [pile.deal(rng) for pile in hidden.piles]
    *hands, draw_pile = [
        [card for cards in place for card in cards] for place in zip(*deals, strict=True)
    ]
    return determinize(seen, hands, draw_pile, rng.getrandbits(SEED_BITS))


def draw_odds(view: View | Transcript) -> dict[int, float]:
    """For each card that can be next off the draw pile, ascending, the chance that it is.

    An empty draw pile stands for the discard pile as it is now, which would be shuffled (D3).
    """
    seen, hidden = _knowledge(view)
    cards = hidden.drawable if seen.draw_pile_size else sorted(seen.discard)
    return {card: 1 / len(cards) for card in cards}


def _knowledge(view: View | Transcript) -> tuple[View, HiddenCards]:
    require(view, View | Transcript, "view")
    if isinstance(view, Transcript):
        return view.view, view._hidden
    return view, validate_view(view)
