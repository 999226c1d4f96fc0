"""The action numbers. Trained agents depend on them, so none may change."""

from collections.abc import Sequence
from typing import assert_never

import threex8 as tx
from threex8._notation.spelling import card_name
from threex8._text.labels import row_label


def longest_row(rules: tx.Rules) -> int:
    """The most cards that a row can hold: one short of complete, and then a whole colour."""
    return min(rules.row_length - 1 + rules.cards_per_colour, rules.number_cards)


def most_owed(rules: tx.Rules) -> int:
    """The most cards that a player can have to draw."""
    return max(rules.cards_per_colour, rules.block_draws)


class Numbering:
    """A card of the hand is its own number, and the other ranges follow.

    The targets of a block come last, so that the player count moves no number.
    """

    def __init__(self, players: int, rules: tx.Rules) -> None:
        self.players = players
        self.slots = rules.row_slots
        cards = [card_name(card, rules) for card in rules.cards]
        rows = [row_label(slot) for slot in range(rules.row_slots)]
        counts = range(1, longest_row(rules) + 1)

        self.names = [f"pick {card}" for card in cards]
        self.play = self._add(*[f"play to {row}" for row in rows])
        self.shift = self._add(*[f"shift {count} to {row}" for count in counts for row in rows])
        self.take = self._add(*[f"take {card}" for card in cards])
        self.discard = self._add(*[f"discard {row}" for row in rows])
        self.skip_shift = self._add("skip shift")
        self.draw = self._add("draw")
        self.grow_hand = self._add("grow hand")
        self.pass_ = self._add("pass")
        self.block = self._add(*[f"block +{n} {row}" for n in range(1, players) for row in rows])

    def _add(self, *names: str) -> int:
        self.names += names
        return len(self.names) - len(names)

    def sequence(self, action: tx.Action, mover: int) -> tuple[int, ...]:
        """The numbers that make up a legal action. No sequence starts with another."""
        match action:
            case tx.Play():
                return (*action.cards, self.play + action.row)
            case tx.Take():
                return (self.take + action.card,)
            case tx.DiscardRow():
                return (self.discard + action.row,)
            case tx.Shift():
                return (self.shift + (action.count - 1) * self.slots + action.to,)
            case tx.Draw():
                return (self.draw,)
            case tx.SkipShift():
                return (self.skip_shift,)
            case tx.GrowHand():
                return (self.grow_hand,)
            case tx.Block():
                seats_on = (action.player - mover) % self.players
                return (action.card, self.block + (seats_on - 1) * self.slots + action.row)
            case tx.Pass():
                return (self.pass_,)
            case _:
                assert_never(action)

    def numbers_at(self, place: int, actions: Sequence[tx.Action], mover: int) -> list[int]:
        """Each action's number at one place. Plays, which can be thousands, take a shortcut."""
        return [
            action.cards[place]
            if type(action) is tx.Play and place < len(action.cards)
            else self.sequence(action, mover)[place]
            for action in actions
        ]
