"""A random history among those that one seat cannot tell from the true one.

What the seat missed is which cards the others drew. `HiddenCards` works out which cards of each
draw pile can be in which hand, and this module decides with which draw each of them came.

Chance gives all these histories the same probability, and so does this module.
"""

import random
from collections import defaultdict

from threex8._game.hidden import HiddenCards
from threex8.adapters.openspiel._node import DealtCard, Node


def resample(node: Node, seat: int, rng: random.Random) -> list[int]:
    """The numbers of such a history. No card that is hidden from the seat is read."""
    hidden = HiddenCards.in_one_pile(node.piles[0], [0] * node.settings.players)
    cards: dict[int, int] = {}  # by time, which is a place in the log
    unfilled: dict[tuple[int, int], list[int]] = defaultdict(list)  # times, by pile and seat

    def fill(pile: int, holder: int, card: int) -> None:
        # Any earlier draw will do. Each leaves as many for the later cards, so none is favoured.
        times = unfilled[pile, holder]
        cards[times.pop(rng.randrange(len(times)))] = card

    for time, entry in enumerate(node.log):
        if isinstance(entry, DealtCard):
            if entry.shuffles > hidden.piles[-1].number:
                hidden = hidden.after_reshuffling(node.piles[entry.shuffles])
            if entry.seat is None or entry.seat == seat:
                cards[time] = entry.card
                hidden = hidden.after_showing(entry.card)
            else:
                unfilled[entry.shuffles, entry.seat].append(time)
                hidden = hidden.after_drawing(entry.seat)
        elif entry.seat != seat:
            for card in entry.revealed:
                source = hidden.pile_of(card)
                assert source is not None
                fill(source.number, entry.seat, card)
                hidden = hidden.after_laying(entry.seat, card)
            if entry.position is not None:
                hidden = hidden.after_passing(entry.position)
    for pile in hidden.piles:
        for holder, hand in enumerate(pile.deal(rng)[:-1]):
            for card in hand:
                fill(pile.number, holder, card)

    numbers: list[int] = []
    for time, entry in enumerate(node.log):
        numbers += [cards[time]] if isinstance(entry, DealtCard) else entry.numbers
    return [*numbers, *node.pending(seat)]
