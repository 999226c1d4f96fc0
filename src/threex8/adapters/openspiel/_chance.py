"""The core's deal and transitions, stopped wherever a card leaves the draw pile.

The draw pile has no order here. It is kept sorted, and each card is the outcome of a chance node.
"""

from typing import NamedTuple

import attrs

import threex8 as tx
from threex8._core.table import Table
from threex8._core.transitions import perform


class ChanceEvent(NamedTuple):
    """A card is about to leave the draw pile, and chance decides which."""

    pile: tuple[int, ...]  # the cards that it may be, ascending
    seat: int | None  # whose hand it goes to, or None for the display
    shuffles: int  # which draw pile of the game it comes from


class Dealer:
    """The deal, a card at a time."""

    def __init__(self, players: int, rules: tx.Rules) -> None:
        # In a sorted deck each card is its own place, so this shows where each place goes.
        self._template = tx.new_game(players, seed=0, rules=rules, deck=rules.cards)
        hands = {card: n for n, player in enumerate(self._template.players) for card in player.hand}
        self.size = len(rules.cards) - len(self._template.draw_pile)
        self._seats = [hands.get(place) for place in range(self.size)]

    def deal(self, outcomes: tuple[int, ...]) -> tx.State | ChanceEvent:
        """The first state, or the next chance event if the outcomes run out."""
        rules = self._template.rules
        rest = tuple([card for card in rules.cards if card not in outcomes])
        if len(outcomes) < self.size:
            return ChanceEvent(rest, self._seats[len(outcomes)], 0)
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
        card, pile = next(self._outcomes, None), self.draw_pile
        if card is None:
            raise _OutcomeNeededError(ChanceEvent(pile, seat, self.shuffles))
        place = pile.index(card)
        self.draw_pile = (card, *pile[:place], *pile[place + 1 :])
