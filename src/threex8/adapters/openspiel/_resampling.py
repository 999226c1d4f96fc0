"""A random history among those that one seat cannot tell from the true one.

What the seat missed is which cards the others drew. Each draw pile began with cards that everyone
knew, so each is shared out by itself: the cards that the seat did not see leave it go to the
others' draws from it, and what is left is still in the pile. Two things narrow that down. A card
that somebody laid down was drawn by them before. Somebody who passed held nothing to lay down.

Chance gives all these histories the same probability, and so does this module.
"""

import functools
import random
from collections import defaultdict

import threex8 as tx
from threex8._core.listing import list_actions
from threex8.adapters.openspiel._node import DealtCard, Move, Node


class _Pile:
    """What the seat knows of one draw pile. A time is a place in the log."""

    def __init__(self, cards: tuple[int, ...]) -> None:
        self.unseen = set(cards)
        self.draws: dict[int, list[int]] = defaultdict(list)  # by seat, the times still unfilled
        self.barred: dict[int, set[int]] = defaultdict(set)  # by seat, cards that it cannot hold


def resample(node: Node, seat: int, rng: random.Random) -> list[int]:
    """The numbers of such a history. No card that is hidden from the seat is read."""
    piles = [_Pile(cards) for cards in node.piles]
    cards: dict[int, int] = {}  # by time
    begun = 1
    for time, entry in enumerate(node.log):
        if isinstance(entry, DealtCard):
            begun = entry.shuffles + 1
            if entry.seat in (None, seat):
                cards[time] = entry.card
                piles[entry.shuffles].unseen.remove(entry.card)
            else:
                piles[entry.shuffles].draws[entry.seat].append(time)
        elif entry.seat != seat:
            _learn_from(entry, piles[:begun], cards, rng)
    for pile in piles:
        _share_out(pile, cards, rng)

    numbers: list[int] = []
    for time, entry in enumerate(node.log):
        numbers += [cards[time]] if isinstance(entry, DealtCard) else entry.numbers
    return [*numbers, *node.pending(seat)]


def _learn_from(move: Move, piles: list[_Pile], cards: dict[int, int], rng: random.Random) -> None:
    # Any earlier draw will do. Each leaves as many for the later cards, so none is favoured.
    for card in move.revealed:
        pile = next(pile for pile in reversed(piles) if card in pile.unseen)
        pile.unseen.remove(card)
        draws = pile.draws[move.seat]
        cards[draws.pop(rng.randrange(len(draws)))] = card
    # A pass comes only when the piles are empty (D4), so it concerns every draw from them.
    if move.position is not None:
        for pile in piles:
            pile.barred[move.seat].update(
                card
                for card in pile.unseen
                if tx.Pass() not in list_actions(move.position, (card,))
            )


def _share_out(pile: _Pile, cards: dict[int, int], rng: random.Random) -> None:
    """Give the cards that were never seen again to the draws that are still unfilled."""
    passers = [seat for seat in sorted(pile.draws) if pile.barred[seat]]
    sizes = tuple(len(pile.draws[seat]) for seat in passers)
    *hands, rest = _split(sorted(pile.unseen), sizes, [pile.barred[n] for n in passers], rng)
    groups = [pile.draws[seat] for seat in passers]
    groups.append([t for seat, times in pile.draws.items() if seat not in passers for t in times])
    for times, hand in zip(groups, [*hands, rest], strict=True):
        cards.update(zip(times, rng.sample(hand, len(times)), strict=True))


def _split(
    cards: list[int], sizes: tuple[int, ...], barred: list[set[int]], rng: random.Random
) -> list[list[int]]:
    """Hands of these sizes without their barred cards, and then the rest, uniformly.

    Trying until a split fits could take for ever, so this counts the ways to go on from each card.
    """
    if not sizes:
        return [cards]

    def options(place: int, room: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
        fitting = [n for n, left in enumerate(room) if left and cards[place] not in barred[n]]
        return {-1: room} | {n: (*room[:n], room[n] - 1, *room[n + 1 :]) for n in fitting}

    @functools.cache
    def count(place: int, room: tuple[int, ...]) -> int:
        if place == len(cards) or not any(room):
            return int(not any(room))
        return sum([count(place + 1, left) for left in options(place, room).values()])

    hands: list[list[int]] = [[] for _ in range(len(sizes) + 1)]
    for place, card in enumerate(cards):
        choices = options(place, sizes)
        [hand] = rng.choices(list(choices), [count(place + 1, left) for left in choices.values()])
        hands[hand].append(card)
        sizes = choices[hand]
    return hands
