"""From clicks to actions. What is legal is always the library's answer, never worked out here."""

from collections.abc import Iterable

import threex8 as tx
from threex8._cli.tui.tiles import ACTIONS, Button, InHand, InRow, OnDisplay, Pile, Slot, Target


class Picker:
    """One decision while it is put together: the cards picked so far, and what could follow."""

    def __init__(self, view: tx.View) -> None:
        self.view = view
        self.legal = frozenset(tx.legal_actions(view))
        self.hints = tx.hints(view)
        self.usable = self.hints.cards
        self.discarding = False
        self.source: tuple[int, ...] = ()  # the row that cards may be shifted from
        if self.legal and isinstance(view.phase, tx.Shifting):
            self.source = view.players[view.current].rows[view.phase.row].cards

    @property
    def picked(self) -> tuple[int, ...]:
        """The cards picked so far."""
        return self.hints.picked

    @property
    def is_choosing(self) -> bool:
        """Whether cards of the hand can be picked."""
        return bool(self.legal) and isinstance(self.view.phase, tx.Choosing)

    @property
    def holds_blocker(self) -> bool:
        """Whether the picked card is a blocker."""
        return any(map(self.view.rules.is_blocker, self.picked))

    @property
    def slots(self) -> list[Slot]:
        """Every slot of the table."""
        seats, rows = range(len(self.view.players)), range(self.view.rules.row_slots)
        return [Slot(seat, row) for seat in seats for row in rows]

    def clear(self) -> None:
        """Start the decision again."""
        self._hold(())

    def pick(self, target: Target) -> bool:
        """Pick a card or put it back, if that is what choosing this target means."""
        match target:
            case InHand(card) if self.is_choosing:
                joins = card in self.picked or card in self.hints.cards
                self._hold({*self.picked} ^ {card} if joins else [card])
            case InRow(card) if not self.discarding:
                self._hold(() if self.picked[:1] == (card,) else [card])
            case _:
                return False
        return True

    def action_for(self, target: Target) -> tx.Action | None:
        """The action that choosing this target asks for, legal or not. None if that is unclear."""
        match target:
            case Pile():
                return tx.Draw()
            case OnDisplay(card):
                return tx.Take(card)
            case InHand(card):
                return tx.Play([card], 0)
            case Slot(seat, row):
                return self._action_on(seat, row)
            case _:
                return ACTIONS.get(target) if isinstance(target, Button) else None

    def is_marked(self, target: Target) -> bool:
        """Whether choosing this row, pile or card of the display leads to a legal action."""
        if isinstance(target, Slot) and self._shifts_open_to(target):
            return True
        is_meant = isinstance(target, Slot) or not self.discarding
        return is_meant and self.action_for(target) in self.legal

    def is_stop(self, target: Target) -> bool:
        """Whether the target is a tab stop of the cursor."""
        match target:
            case Button():
                return True
            case InHand():
                return self.is_choosing and not self.discarding
            case InRow(card):
                return card in self.usable and not self.discarding
            case _:
                return self.is_marked(target)

    def first_stop(self) -> Target | None:
        """Where the cursor starts."""
        view = self.view
        if self.source:
            return Button("skip")
        stops: list[Target] = [InHand(card) for card in view.hand if card in self.usable]
        stops += filter(self.is_marked, [Pile(), *map(OnDisplay, view.display)])
        stops += filter(self.is_marked, ACTIONS)
        return stops[0] if stops else Button("discard") if self.legal else None

    def prepare(self, action: tx.Action) -> Target:
        """Pick what a legal action needs, and give the target that is left to choose."""
        self.clear()
        match tx.drag(self.view, action):
            case tx.Move(_, tx.Place("draw_pile")):
                return Pile()
            case tx.Move([int(card)], tx.Place("display"), tx.Place("hand")):
                return OnDisplay(card)
            case tx.Move(_, tx.Place("row", int(seat), int(row)), tx.Place("discard")):
                self.discarding = True
                return Slot(seat, row)
            case tx.Move(cards, _, tx.Place("row", int(seat), int(row))):
                self._hold(cards)
                return Slot(seat, row)
            case _:
                return next(button for button, its in ACTIONS.items() if its == action)

    def _hold(self, cards: Iterable[int | None]) -> None:
        self.hints, self.discarding = tx.hints(self.view, cards), False

    def _action_on(self, seat: int, row: int) -> tx.Action | None:
        is_own = seat == self.view.seat
        if self.discarding:
            return tx.DiscardRow(row) if is_own else None
        if self.source and is_own and not self.picked:  # a row alone will do if one shift fits it
            shifts = self._shifts_open_to(Slot(seat, row)) or [tx.Shift(1, row)]
            return shifts[0] if len(shifts) == 1 else None
        return self.hints.action(tx.Place("row", seat, row)) or tx.Play((), row)

    def _shifts_open_to(self, slot: Slot) -> list[tx.Shift]:
        """While no card is picked, all shifts to a slot."""
        if self.picked or self.discarding or slot.seat != self.view.seat:
            return []
        return [each for each in self.legal if isinstance(each, tx.Shift) and each.to == slot.row]
