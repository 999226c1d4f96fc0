"""Where the cards can be that a seat has not seen.

Everyone knows which cards each draw pile began with: the deck, and later each reshuffled discard
pile. A card that the seat has not seen leave its pile was drawn by another player, or is still in
it. So each pile is dealt out by itself, and only the newest has cards left to draw. A player who
lays a card down had it from the pile that it was last in, and one who passes holds nothing to lay
down.

Chance gives the same probability to every deal that fits these facts. What the players' free
choices suggest about their hands is not used.
"""

import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple, Self

from threex8._core.actions import Pass
from threex8._core.listing import list_actions
from threex8._core.state import Visible
from threex8._frontend.views import View

if TYPE_CHECKING:
    import random


class Pile(NamedTuple):
    """The cards of one draw pile that the seat has not seen since it was made."""

    number: int  # the piles are counted from 0
    cards: tuple[int, ...]  # ascending
    held: tuple[int, ...]  # by seat, how many of them are in that hand
    excluded: tuple[frozenset[int], ...]  # by seat, the cards that a pass has ruled out

    def deal(self, rng: "random.Random") -> list[list[int]]:
        """A uniform deal: the cards in each seat's hand, and last those left in the pile."""
        hands = _PassersHands(self).sample(rng) if any(self.excluded) else {}
        dealt = {card for hand in hands.values() for card in hand}
        rest = [card for card in self.cards if card not in dealt]
        rng.shuffle(rest)
        for seat, count in enumerate(self.held):
            if seat not in hands:
                hands[seat], rest = rest[:count], rest[count:]
        return [*(hands[seat] for seat in range(len(self.held))), rest]

    def can_be_dealt(self) -> bool:
        """Whether some deal fits."""
        return min(self.held) >= 0 and (not any(self.excluded) or _PassersHands(self).count() > 0)

    def without(self, card: int) -> Self:
        """This pile once a card of it has been seen."""
        place = self.cards.index(card)
        return self._replace(cards=self.cards[:place] + self.cards[place + 1 :])

    def with_held(self, seat: int, change: int) -> Self:
        """This pile with more or fewer of its cards in a seat's hand."""
        held = (*self.held[:seat], self.held[seat] + change, *self.held[seat + 1 :])
        return self._replace(held=held)


class HiddenCards(NamedTuple):
    """What a seat knows about the cards that it cannot see. Each ``after_`` gives a new value."""

    piles: tuple[Pile, ...]  # oldest first; the last is the present draw pile

    @classmethod
    def of(cls, view: View) -> Self:
        """What a view tells by itself: any hidden card can be in any hidden place."""
        seen: set[int | None] = {*view.display, *view.discard, *view.removed}
        for player in view.players:
            seen.update(player.known if player.hand is None else player.hand)
            for row in player.rows:
                seen.update(row.cards, [row.blocker])
        held = [p.hand_size - len(p.known) if p.hand is None else 0 for p in view.players]
        return cls.in_one_pile([card for card in view.rules.cards if card not in seen], held)

    @classmethod
    def in_one_pile(cls, cards: Iterable[int], held: list[int]) -> Self:
        """Ascending cards, of which each seat holds so many. The rest are the draw pile."""
        return cls((Pile(0, tuple(cards), tuple(held), (frozenset(),) * len(held)),))

    @property
    def drawable(self) -> tuple[int, ...]:
        """The cards that can be on top of the draw pile, if it is not empty. None is likelier."""
        return self.piles[-1].cards

    def pile_of(self, card: int) -> Pile | None:
        """The pile that a card was last in, or None if the card is not hidden."""
        return next((pile for pile in self.piles if card in pile.cards), None)

    def can_be_dealt(self) -> bool:
        """Whether some deal fits all that is known."""
        return all(pile.can_be_dealt() for pile in self.piles)

    def after_showing(self, card: int) -> Self:
        """The seat saw a `drawable` card leave the draw pile."""
        return self._with(self.piles[-1].without(card))

    def after_drawing(self, seat: int) -> Self:
        """Another seat drew a card."""
        return self._with(self.piles[-1].with_held(seat, +1))

    def after_laying(self, seat: int, card: int) -> Self:
        """Another seat laid down a hidden card."""
        pile = self.pile_of(card)
        assert pile is not None
        return self._with(pile.without(card).with_held(seat, -1))

    def may_hold(self, seat: int, card: int) -> bool:
        """Whether some deal that fits gives a seat this hidden card."""
        pile = self.pile_of(card)
        if pile is None or card in pile.excluded[seat]:
            return False
        return self.after_laying(seat, card).can_be_dealt()

    def after_passing(self, table: Visible) -> Self:
        """Another seat passed at this table.

        That happens only when the draw pile is empty, so no later draw comes from these piles.
        """
        piles = []
        for pile in self.piles:
            excluded = list(pile.excluded)
            usable = [card for card in pile.cards if Pass() not in list_actions(table, (card,))]
            excluded[table.current] = excluded[table.current].union(usable)
            piles.append(pile._replace(excluded=tuple(excluded)))
        return self._replace(piles=tuple(piles))

    def after_reshuffling(self, cards: Iterable[int]) -> Self:
        """These cards became the draw pile."""
        last = self.piles[-1]
        [new] = self.in_one_pile(sorted(cards), [0] * len(last.held)).piles
        older = [pile for pile in self.piles if pile.cards]
        return self._replace(piles=(*older, new._replace(number=last.number + 1)))

    def _with(self, changed: Pile) -> Self:
        piles = [changed if pile.number == changed.number else pile for pile in self.piles]
        return self._replace(piles=tuple(piles))


class _PassersHands:
    """The ways to fill the hands of the players who passed, without their excluded cards.

    Rejection sampling could take for ever, so this counts the ways to go on from each card. The
    ``room`` is how many cards each of those hands still lacks.
    """

    def __init__(self, pile: Pile) -> None:
        self._seats = [seat for seat, excluded in enumerate(pile.excluded) if excluded]
        self._excluded = [pile.excluded[seat] for seat in self._seats]
        self._room = tuple(pile.held[seat] for seat in self._seats)
        self._cards = [c for c in pile.cards if not all(c in cards for cards in self._excluded)]
        self._ways: Callable[[int, tuple[int, ...]], int] = functools.cache(self._count_from)

    def count(self) -> int:
        """How many ways there are."""
        return self._ways(0, self._room)

    def sample(self, rng: "random.Random") -> dict[int, list[int]]:
        """One of them, uniformly: the hands by seat."""
        hands: dict[int, list[int]] = {seat: [] for seat in self._seats}
        room = self._room
        for place, card in enumerate(self._cards):
            options = self._options(card, room)
            weights = [self._ways(place + 1, left) for left in options.values()]
            [seat] = rng.choices(list(options), weights)
            if seat is not None:
                hands[seat].append(card)
            room = options[seat]
        return hands

    def _options(self, card: int, room: tuple[int, ...]) -> dict[int | None, tuple[int, ...]]:
        """The room that is left, by the seat that gets the card. None stands for no passer."""
        options: dict[int | None, tuple[int, ...]] = {None: room}
        for n, seat in enumerate(self._seats):
            if room[n] and card not in self._excluded[n]:
                options[seat] = (*room[:n], room[n] - 1, *room[n + 1 :])
        return options

    def _count_from(self, place: int, room: tuple[int, ...]) -> int:
        if not any(room):
            return 1
        if sum(room) > len(self._cards) - place:
            return 0
        options = self._options(self._cards[place], room)
        return sum([self._ways(place + 1, left) for left in options.values()])
