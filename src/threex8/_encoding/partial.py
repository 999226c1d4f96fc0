"""Choosing one of the legal actions, a number at a time."""

from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8._encoding.numbering import Numbering

_NUMBERS_SHOWN = 8


class PartialAction(NamedTuple):
    """The numbers chosen so far, and the legal actions that start with them. Immutable."""

    mover: int
    pending: tuple[int, ...]
    actions: Sequence[tx.Action]
    next_numbers: Sequence[int]  # for each action, its next number

    @classmethod
    def of(cls, numbering: Numbering, position: tx.State | tx.View) -> "PartialAction":
        """No number chosen yet, so every legal action of the position."""
        actions, mover = tx.legal_actions(position), position.current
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
        mover, pending = self.mover, (*self.pending, chosen)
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
