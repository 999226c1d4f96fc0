"""The game tree: the core's transitions, stopped wherever a card leaves the draw pile.

The draw pile has no order here. It is kept sorted, and each card is the outcome of a chance node.
"""

import random
from collections import defaultdict
from typing import NamedTuple, Self

import attrs

import threex8 as tx
from threex8._core.rules import card_name, seat_label
from threex8._core.table import Table
from threex8._core.transitions import perform
from threex8._encoding.numbering import NO_CHOICE, PartialAction
from threex8._encoding.settings import Settings
from threex8._game.hidden import HiddenCards


class ChanceEvent(NamedTuple):
    """A card is about to leave the draw pile, and chance decides which."""

    pile: tuple[int, ...]  # the cards that it may be, ascending
    seat: int | None  # whose hand it goes to, or None for the display
    shuffles: int  # which draw pile of the game it comes from


class Dealer:
    """The deal, a card at a time."""

    def __init__(self, players: int, rules: tx.Rules) -> None:
        # In a sorted deck, card n lies at place n. Dealing it thus shows who gets each place.
        self._template = tx.new_game(players, seed=0, rules=rules, deck=rules.cards)
        holders = {}
        for seat, player in enumerate(self._template.players):
            for card in player.hand:
                holders[card] = seat
        self.size = len(rules.cards) - len(self._template.draw_pile)  # how many cards are dealt
        self._seats = [holders.get(place) for place in range(self.size)]

    def deal(self, outcomes: tuple[int, ...]) -> tx.State | ChanceEvent:
        """The first state, or the next chance event if the outcomes run out."""
        rules = self._template.rules
        rest = tuple([card for card in rules.cards if card not in outcomes])
        if len(outcomes) < self.size:
            return ChanceEvent(rest, self._seats[len(outcomes)], shuffles=0)
        return tx.new_game(len(self._template.players), seed=0, rules=rules, deck=outcomes + rest)


def try_action(
    state: tx.State, action: tx.Action, outcomes: tuple[int, ...]
) -> tx.State | ChanceEvent:
    """The state after a legal action, or the next chance event if the outcomes run out."""
    try:
        return perform(_ChanceTable(state, outcomes), action)
    except _OutcomeNeededError as stop:
        return stop.chance


@attrs.define
class _OutcomeNeededError(Exception):
    chance: ChanceEvent


class _ChanceTable(Table):
    """A table whose draw pile gives the outcomes in order, and that raises when they run out."""

    def __init__(self, state: tx.State, outcomes: tuple[int, ...]) -> None:
        super().__init__(state, lambda cards, seed, number: tuple(sorted(cards)))
        self._outcomes = iter(outcomes)

    def turn_up(self) -> None:
        self._put_on_top(None)
        super().turn_up()

    def draw(self) -> None:
        self._put_on_top(self.current)
        super().draw()

    def _put_on_top(self, seat: int | None) -> None:
        pile = self.draw_pile
        card = next(self._outcomes, None)
        if card is None:
            raise _OutcomeNeededError(ChanceEvent(pile, seat, self.shuffles))
        place = pile.index(card)
        self.draw_pile = (card, *pile[:place], *pile[place + 1 :])


class Move(NamedTuple):
    """A whole action, which everyone sees."""

    seat: int
    numbers: tuple[int, ...]
    revealed: tuple[int, ...]  # the cards laid down that the others did not know to be in the hand
    position: tx.State | None  # kept for a pass, which shows that no held card was playable
    for_seat: str  # the action's lines in the mover's information state
    for_others: str  # and in everyone else's


class DealtCard(NamedTuple):
    """A card that left the draw pile."""

    seat: int | None  # whose hand it went to, or None for the display
    card: int
    shuffles: int
    for_seat: str
    for_others: str


class Node(NamedTuple):
    """A node of the game tree. It is immutable, so that OpenSpiel's clones can share it."""

    settings: Settings
    dealer: Dealer
    state: tx.State | None = None  # after the last finished action; None during the deal
    partial: PartialAction = NO_CHOICE
    action: tx.Action | None = None  # chosen, and waiting for cards
    outcomes: tuple[int, ...] = ()  # the cards that the action or the deal has got so far
    chance: ChanceEvent | None = None
    log: tuple[Move | DealtCard, ...] = ()
    piles: tuple[tuple[int, ...], ...] = ()  # the cards that each draw pile began with
    previous: tx.State | None = None  # the state at the last decision; rewards count from there

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def start(cls, settings: Settings) -> "Node":
        """The chance node for the first card of the deal."""
        dealer = Dealer(settings.players, settings.rules)
        deck = tuple(settings.rules.cards)
        return cls(settings, dealer, piles=(deck,))._advance()

    def pending(self, seat: int | None) -> tuple[int, ...]:
        """The picks that a seat knows of. Others see them only once the action is whole."""
        if self.state is None or seat != self.state.current:
            return ()
        return self.partial.pending

    def lines(self, seat: int, numbers: tuple[int, ...]) -> list[str]:
        """A seat's numbers in words."""
        names = self.settings.numbering.names
        return [f"P{seat_label(seat)} {names[number]}" for number in numbers]

    def after(self, number: int) -> "Node":
        """The next node. This is where an illegal number is refused."""
        if self.chance is not None:
            return self._after_card(self.chance, number)
        state = self.state
        assert state is not None
        if not self.partial.actions:
            raise tx.InvalidValueError(f"action {number} is illegal: the game has ended")
        reached = self.partial.choose(self.settings.numbering, number)
        if isinstance(reached, PartialAction):
            return self._replace(partial=reached, previous=state)
        known = state.players[state.current].known
        position = state if isinstance(reached, tx.Pass) else None
        revealed = tuple([card for card in self.partial.pending if card not in known])
        numbers = (*self.partial.pending, number)
        text = "\n".join(self.lines(state.current, numbers))
        move = Move(state.current, numbers, revealed, position, for_seat=text, for_others=text)
        return self._replace(action=reached, log=(*self.log, move), previous=state)._advance()

    def _after_card(self, chance: ChanceEvent, card: int) -> "Node":
        if card not in chance.pile:
            raise tx.InvalidValueError(f"outcome {card} is illegal: it is not in the draw pile")
        name = card_name(card, self.settings.rules)
        if chance.seat is None:
            for_seat = for_others = f"display gets {name}"
        else:
            player = f"P{seat_label(chance.seat)}"
            for_seat = f"{player} gets {name}"
            for_others = f"{player} gets ?"
        dealt = DealtCard(chance.seat, card, chance.shuffles, for_seat, for_others)
        return self._replace(outcomes=(*self.outcomes, card), log=(*self.log, dealt))._advance()

    def _advance(self) -> "Node":
        """Run the deal or the chosen action with the outcomes so far.

        The result is a chance node if another card is needed, or else the node after the action.
        """
        if self.state is None or self.action is None:
            reached = self.dealer.deal(self.outcomes)
        else:
            reached = try_action(self.state, self.action, self.outcomes)
        if isinstance(reached, ChanceEvent):
            is_new_pile = reached.shuffles >= len(self.piles)
            piles = (*self.piles, reached.pile) if is_new_pile else self.piles
            return self._replace(partial=NO_CHOICE, chance=reached, piles=piles)
        partial = self.settings.partial(reached)
        return self._replace(state=reached, partial=partial, action=None, outcomes=(), chance=None)


def resample(node: Node, seat: int, rng: random.Random) -> list[int]:
    """The numbers of a random history, uniform among those that look the same to the seat.

    The seat has not seen which cards the others drew. `HiddenCards` works out which cards of each
    draw pile can be in which hand, and this function assigns each such card to one of that hand's
    draws. It reads no card that is hidden from the seat.
    """
    hidden = HiddenCards.in_one_pile(node.piles[0], [0] * node.settings.players)
    # A time is an index into the log.
    cards: dict[int, int] = {}  # the card that left the draw pile at each time
    # For each draw pile and seat, the times of the draws that have no card yet.
    unfilled: dict[tuple[int, int], list[int]] = defaultdict(list)

    def fill(pile: int, holder: int, card: int) -> None:
        """Assign the card to a random one of the holder's earlier draws from that pile."""
        # Every choice leaves the same number of draws for later cards, so the result is uniform.
        times = unfilled[pile, holder]
        chosen_time = times.pop(rng.randrange(len(times)))
        cards[chosen_time] = card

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
        *hands, _left_in_pile = pile.deal(rng)
        for holder, hand in enumerate(hands):
            for card in hand:
                fill(pile.number, holder, card)

    numbers: list[int] = []
    for time, entry in enumerate(node.log):
        if isinstance(entry, DealtCard):
            numbers.append(cards[time])
        else:
            numbers += entry.numbers
    return [*numbers, *node.pending(seat)]
