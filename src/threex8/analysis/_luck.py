"""Luck: the mover's chance after the cards that came, less the mean over all that could have."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence

import attrs

import threex8 as tx
from threex8._core.deal import shuffled
from threex8._game.following import cards_shown
from threex8.analysis._chances import draw_odds
from threex8.bots._lookahead import Lookahead


def luck_of_draw(before: tx.Transcript, card: int, chance_by_card: Mapping[int, float]) -> float:
    """The luck of drawing a card from the pile."""
    mean = statistics.fmean([chance_by_card[other] for other in draw_odds(before)])
    return chance_by_card[card] - mean


def luck_of_display(before: tx.Transcript, after: tx.Transcript) -> float:
    """The luck of the cards that one action turned up for the display."""
    view = after.view
    turned_up = [card for card in cards_shown(after.events) if card in view.display]
    if not turned_up:
        return 0.0
    # The judge must not know which cards came, or it would rate them unlike the others.
    kept = [card for card in view.display if card not in turned_up]
    judge = Lookahead.of(attrs.evolve(view, display=kept))

    def chance(cards: Sequence[int]) -> float:
        return judge.with_display([*kept, *cards]).chances()[before.view.current]

    return chance(turned_up) - statistics.fmean(map(chance, _deals(_sources(before, after))))


def _sources(before: tx.Transcript, after: tx.Transcript) -> list[tuple[list[int], int]]:
    """Where an action's new cards for the display came from: the possible cards, and how many."""
    view = before.view
    shown = cards_shown(after.events)
    discard = view.discard
    if after.actions_since(-1) == (tx.GrowHand(),):
        discard += view.display
    piles = [
        (list(draw_odds(before)), shown[: view.draw_pile_size]),
        (sorted(discard), shown[view.draw_pile_size :]),  # D3
    ]
    sources = []
    for possible, came in piles:
        drawn = [card for card in came if card not in after.view.display]
        if count := len(came) - len(drawn):
            others = [card for card in possible if card not in drawn]
            sources.append((list(shuffled(others, view.ply, 0)), count))
    return sources


def _deals(sources: list[tuple[list[int], int]]) -> Iterator[list[int]]:
    """Displays that could have come.

    There are too many combinations to try. So each shuffled source is dealt out in groups, until
    every card has come at least once.
    """
    deals = max(math.ceil(len(cards) / count) for cards, count in sources)
    for deal in range(deals):
        yield [
            cards[place % len(cards)]
            for cards, count in sources
            for place in range(deal * count, (deal + 1) * count)
        ]
