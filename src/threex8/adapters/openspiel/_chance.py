"""The core's deal and transitions, stopped wherever a card leaves the draw pile.

The draw pile has no order here. It is kept sorted, and chance names each card when it is needed.
"""

from typing import NamedTuple

import attrs

import threex8 as tx
from threex8._core.table import Table
from threex8._core.transitions import perform


class Need(NamedTuple):
    """A card that chance must name."""

    pile: tuple[int, ...]  # the cards that it may be, ascending
    seat: int | None  # whose hand it goes to, or None for the display
    shuffles: int  # which draw pile of the game it comes from


class Dealer:
    """The deal, a card at a time."""

    def __init__(self, players: int, rules: tx.Rules) -> None:
        # In a sorted deck each card is its own place, so this shows where each place goes.
        self._model = tx.new_game(players, seed=0, rules=rules, deck=rules.cards)
        hands = {card: n for n, player in enumerate(self._model.players) for card in player.hand}
        self.size = len(rules.cards) - len(self._model.draw_pile)
        self._seats = [hands.get(place) for place in range(self.size)]

    def deal(self, named: tuple[int, ...]) -> tx.State | Need:
        """The first state, if these cards are enough for it."""
        rules = self._model.rules
        rest = tuple([card for card in rules.cards if card not in named])
        if len(named) < self.size:
            return Need(rest, self._seats[len(named)], 0)
        return tx.new_game(len(self._model.players), seed=0, rules=rules, deck=named + rest)


def carry_out(state: tx.State, action: tx.Action, named: tuple[int, ...]) -> tx.State | Need:
    """The state after a legal action, if these cards are enough for it."""
    try:
        return perform(_ChanceTable(state, named), action)
    except _CardNeededError as stop:
        return stop.need


@attrs.define
class _CardNeededError(Exception):
    need: Need


class _ChanceTable(Table):
    def __init__(self, state: tx.State, named: tuple[int, ...]) -> None:
        super().__init__(state, lambda cards, seed, number: tuple(sorted(cards)))
        self._named = iter(named)

    def turn_up(self) -> None:
        self._put_on_top(None)
        super().turn_up()

    def draw(self) -> None:
        self._put_on_top(self.current)
        super().draw()

    def _put_on_top(self, seat: int | None) -> None:
        card, pile = next(self._named, None), self.draw_pile
        if card is None:
            raise _CardNeededError(Need(pile, seat, self.shuffles))
        place = pile.index(card)
        self.draw_pile = (card, *pile[:place], *pile[place + 1 :])
