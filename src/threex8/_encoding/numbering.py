"""The action numbers, and choosing an action a number at a time.

Trained agents depend on the numbers, so none may change.
"""

from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex, assert_never

import threex8 as tx
from threex8._core.rules import card_name, row_label
from threex8._util.arguments import integer_in


def longest_row(rules: tx.Rules) -> int:
    """The most cards that a row can hold: one short of complete, and then a whole colour."""
    return min(rules.row_length - 1 + rules.cards_per_colour, rules.number_cards)


def most_owed(rules: tx.Rules) -> int:
    """The most cards that a player can have to draw."""
    return max(rules.cards_per_colour, rules.block_draws)


class Numbering:
    """The action numbers, in one range for each kind. ``play`` and the like are their starts.

    The first range is the picks, in which each card is its own number. The targets of a block come
    last, so that all other numbers are the same for any number of players.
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
        """Append a range of numbers with these names, and return its first number."""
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
        """Each action's number at one place of its sequence.

        A play's card is read directly, which is faster for the many plays that a hand can have.
        """
        return [
            action.cards[place]
            if type(action) is tx.Play and place < len(action.cards)
            else self.sequence(action, mover)[place]
            for action in actions
        ]


_NUMBERS_SHOWN = 8


class PartialAction(NamedTuple):
    """The numbers chosen so far, and the legal actions that start with them. Immutable."""

    mover: int
    pending: tuple[int, ...]
    actions: Sequence[tx.Action]
    next_numbers: Sequence[int]  # for each action, its next number

    @classmethod
    def of(cls, numbering: Numbering, position: tx.State | tx.View) -> "PartialAction":
        """The choice before its first number, at which every legal action is still open."""
        actions = tx.legal_actions(position)
        mover = position.current
        return cls(mover, (), actions, numbering.numbers_at(0, actions, mover))

    def numbers(self) -> list[int]:
        """The numbers that may come next, ascending."""
        return sorted(set(self.next_numbers))

    def choose(self, numbering: Numbering, number: SupportsIndex) -> "PartialAction | tx.Action":
        """The action that a number completes, or else the longer partial action."""
        chosen = integer_in(number, 0, len(numbering.names) - 1, "an action number")
        if chosen not in self.next_numbers:
            why = refusal(numbering.names, chosen, self.pending, self.numbers())
            raise tx.InvalidValueError(why)
        mover = self.mover
        pending = (*self.pending, chosen)
        first = self.actions[self.next_numbers.index(chosen)]
        if numbering.sequence(first, mover) == pending:
            return first
        left = [self.actions[n] for n, each in enumerate(self.next_numbers) if each == chosen]
        return PartialAction(mover, pending, left, numbering.numbers_at(len(pending), left, mover))


NO_CHOICE = PartialAction(0, (), (), ())


def refusal(names: Sequence[str], chosen: int, pending: Sequence[int], legal: list[int]) -> str:
    """Why a number is refused, with the first few that are legal."""
    offer = ", ".join(f"{number} ({names[number]})" for number in legal[:_NUMBERS_SHOWN])
    if legal[_NUMBERS_SHOWN:]:
        offer += f" and {len(legal) - _NUMBERS_SHOWN} more"
    picked = ", ".join(names[number] for number in pending)
    when = f"after {picked}" if picked else "now"
    name = names[chosen] if 0 <= chosen < len(names) else f"not from 0 to {len(names) - 1}"
    return f"action {chosen} ({name}) is illegal {when}; legal: {offer or 'none'}"
