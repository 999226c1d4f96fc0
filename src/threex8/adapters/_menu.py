"""Choosing one of the legal actions, a number at a time."""

from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8.adapters._numbering import Numbering

_NUMBERS_SHOWN = 8


class Menu(NamedTuple):
    """The legal actions that start with the pending numbers. It is never changed in place."""

    mover: int
    pending: tuple[int, ...]
    actions: Sequence[tx.Action]
    following: Sequence[int]  # for each action, its next number

    @classmethod
    def of(cls, numbering: Numbering, position: tx.State | tx.View) -> "Menu":
        """All that the rules allow in a position."""
        actions, mover = tx.legal_actions(position), position.current
        return cls(mover, (), actions, numbering.numbers_at(0, actions, mover))

    def numbers(self) -> list[int]:
        """The numbers that may come next, ascending."""
        return sorted(set(self.following))

    def choose(self, numbering: Numbering, number: SupportsIndex) -> "Menu | tx.Action":
        """The action that a number completes, or else the menu that it leaves."""
        chosen = integer_in(number, 0, len(numbering.names) - 1, "an action number")
        if chosen not in self.following:
            raise tx.InvalidValueError(self._refusal(numbering.names, chosen))
        mover, pending = self.mover, (*self.pending, chosen)
        first = self.actions[self.following.index(chosen)]
        if numbering.sequence(first, mover) == pending:
            return first
        left = [self.actions[n] for n, each in enumerate(self.following) if each == chosen]
        return Menu(mover, pending, left, numbering.numbers_at(len(pending), left, mover))

    def _refusal(self, names: list[str], chosen: int) -> str:
        legal = self.numbers()
        offer = ", ".join(f"{number} ({names[number]})" for number in legal[:_NUMBERS_SHOWN])
        if legal[_NUMBERS_SHOWN:]:
            offer += f" and {len(legal) - _NUMBERS_SHOWN} more"
        picked = ", ".join(names[number] for number in self.pending)
        when = f"after {picked}" if picked else "now"
        return f"action {chosen} ({names[chosen]}) is illegal {when}; legal: {offer or 'none'}"


NO_MENU = Menu(0, (), (), ())
