"""Choosing one of the legal actions, a number at a time."""

from typing import NamedTuple, SupportsIndex

import threex8 as tx
from threex8._core.arguments import integer_in
from threex8.adapters._numbering import Numbering

_NUMBERS_SHOWN = 8


class Menu(NamedTuple):
    """The legal actions that start with the pending numbers. It is never changed in place."""

    pending: tuple[int, ...]
    actions: dict[tuple[int, ...], tx.Action]  # by their whole sequence

    @classmethod
    def of(cls, numbering: Numbering, position: tx.State | tx.View) -> "Menu":
        """All that the rules allow in a position."""
        sequence, mover = numbering.sequence, position.current
        return cls((), {sequence(action, mover): action for action in tx.legal_actions(position)})

    def numbers(self) -> list[int]:
        """The numbers that may come next, ascending."""
        place = len(self.pending)
        return sorted({sequence[place] for sequence in self.actions})

    def choose(self, numbering: Numbering, number: SupportsIndex) -> "Menu | tx.Action":
        """The action that a number completes, or else the menu that it leaves."""
        chosen = integer_in(number, 0, len(numbering.names) - 1, "an action number")
        place, pending = len(self.pending), (*self.pending, chosen)
        if pending in self.actions:
            return self.actions[pending]
        left = {key: action for key, action in self.actions.items() if key[place] == chosen}
        if not left:
            raise tx.InvalidValueError(self._refusal(numbering.names, chosen))
        return Menu(pending, left)

    def _refusal(self, names: list[str], chosen: int) -> str:
        legal = self.numbers()
        offer = ", ".join(f"{number} ({names[number]})" for number in legal[:_NUMBERS_SHOWN])
        if legal[_NUMBERS_SHOWN:]:
            offer += f" and {len(legal) - _NUMBERS_SHOWN} more"
        picked = ", ".join(names[number] for number in self.pending)
        when = f"after {picked}" if picked else "now"
        return f"action {chosen} ({names[chosen]}) is illegal {when}; legal: {offer or 'none'}"


NO_MENU = Menu((), {})
