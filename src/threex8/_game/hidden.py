"""The cards that a seat has not seen: where they can be, and states that fill them in.

Everyone knows which cards each draw pile began with: the deck, and later each reshuffled discard
pile. A card that the seat has not seen leave its pile was drawn by another player, or is still in
it. So each pile is dealt out by itself, and only the newest has cards left to draw. A player who
lays a card down had it from the pile that it was last in, and one who passes holds nothing to lay
down.

Chance gives the same probability to every deal that fits these facts. What the players' free
choices suggest about their hands is not used.
"""

import functools
import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from threex8._core.actions import Pass
from threex8._core.invariants import validate
from threex8._core.legality import list_actions
from threex8._core.rules import row_label, seat_label
from threex8._core.state import Player, State
from threex8._core.views import View, Visible
from threex8._util.arguments import require
from threex8._util.errors import InvalidStateError
from threex8._util.values import unchecked


class Pile(NamedTuple):
    """The cards of one draw pile that the seat has not seen since it was made."""

    number: int  # the piles are counted from 0
    cards: tuple[int, ...]  # ascending
    held: tuple[int, ...]  # by seat, how many of them are in that hand
    excluded: tuple[frozenset[int], ...]  # by seat, the cards that a pass has ruled out

    def deal(self, rng: random.Random) -> list[list[int]]:
        """A uniform deal: the cards in each seat's hand, and last those left in the pile."""
        hands = _PassersHands(self).sample(rng) if any(self.excluded) else {}
        dealt = {card for hand in hands.values() for card in hand}
        rest = [card for card in self.cards if card not in dealt]
        rng.shuffle(rest)
        for seat, count in enumerate(self.held):
            if seat not in hands:
                hands[seat] = rest[:count]
                rest = rest[count:]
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
        """The cards that can be on top of a draw pile that is not empty. All are equally likely."""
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

    def sample(self, rng: random.Random) -> dict[int, list[int]]:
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


UNSEEN = -1  # a placeholder for a card that lies face down

_player = unchecked(Player)
_state = unchecked(State)


def determinize(
    view: View, hands: Sequence[Sequence[int]], draw_pile: Sequence[int], seed: int
) -> State:
    """The state with this draw pile, and with these cards in each hidden hand beside the known."""
    players = []
    for each, unknown in zip(view.players, hands, strict=True):
        hand = tuple(sorted([*each.known, *unknown])) if each.hand is None else each.hand
        players.append(_player(hand, each.rows, each.known))
    return _state(
        view.rules,
        tuple(players),
        tuple(draw_pile),
        view.display,
        view.discard,
        view.removed,
        view.current,
        view.phase,
        view.turn,
        view.ply,
        seed,
        view.shuffles,
    )


def with_placeholders(view: View, laid: Sequence[int] = ()) -> State:
    """A state that the transitions can work on, though it is not valid: hidden cards are `UNSEEN`.

    :param laid: hidden cards that the mover is about to lay down, and so must hold.
    """
    hands = [[UNSEEN] * (each.hand_size - len(each.known)) for each in view.players]
    hands[view.current][: len(laid)] = laid
    return determinize(view, hands, [UNSEEN] * view.draw_pile_size, seed=0)


def validate_view(view: View, name: str = "view") -> HiddenCards:
    """Refuse a view that no valid state gives. Returns what the view hides."""
    require(view, View, name)
    return _validated(view)


@functools.lru_cache(maxsize=8)  # a search samples many states from one view
def _validated(view: View) -> HiddenCards:
    if view.seat is not None and view.seat not in range(len(view.players)):
        raise InvalidStateError("seats", f"seat is {view.seat}, which is no seat")
    for seat, player in enumerate(view.players):
        if (player.hand is None) == (seat == view.seat):
            raise InvalidStateError("seats", f"players[{seat}].hand must be shown to it alone")
        if player.hand is not None and len(player.hand) != player.hand_size:
            raise InvalidStateError("conservation", f"players[{seat}].hand_size is not its hand's")
    hidden = HiddenCards.of(view)
    [pile] = hidden.piles
    sizes = [*pile.held, view.draw_pile_size]
    cards = pile.cards
    if min(sizes) < 0 or sum(sizes) != len(cards):
        raise InvalidStateError(
            "conservation", f"hand_size and draw_pile_size do not fit {len(cards)} hidden cards"
        )
    hands = []
    for size in pile.held:
        hands.append(cards[:size])
        cards = cards[size:]
    validate(determinize(view, hands, cards, seed=0))
    return hidden


def whereabouts(view: View, card: int) -> str | None:
    """A clause on where the view shows a card, or None if the card is hidden."""
    if card not in view.rules.cards:
        return "there is no such card"
    if card in view.display:
        return "it is on the display"
    if card in view.discard:
        return "it is on the discard pile"
    if card in view.removed:
        return "it is out of the game"
    if card in view.hand:
        return "it is in your hand"
    for seat, player in enumerate(view.players):
        if card in player.known:
            return f"player {seat_label(seat)} took it from the display"
        for slot, row in enumerate(player.rows):
            if card in row.cards or card == row.blocker:
                return f"it is in row {row_label(slot)} of player {seat_label(seat)}"
    return None
