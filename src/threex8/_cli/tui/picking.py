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
        seats = range(len(self.view.players))
        rows = range(self.view.rules.row_slots)
        return [Slot(seat, row) for seat in seats for row in rows]

    def clear(self) -> None:
        """Start the decision again."""
        self._hold(())

    def pick(self, target: Target) -> bool:
        """Pick a card or put it back, if that is what choosing this target means."""
        match target:
            case InHand(card) if self.is_choosing:
                if card in self.picked:
                    self._hold(set(self.picked) - {card})
                elif card in self.hints.cards:
                    self._hold({*self.picked, card})
                else:  # the card cannot join the picked ones, so it replaces them
                    self._hold([card])
            case InRow(card) if not self.discarding:
                if self.picked and self.picked[0] == card:
                    self.clear()
                else:
                    self._hold([card])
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
            case InHand(card):  # chosen when no card can be picked, so this play is refused
                return tx.Play([card], 0)
            case Slot(seat, row):
                return self._action_on(seat, row)
            case Button():
                return ACTIONS.get(target)
            case _:
                return None

    def is_marked(self, target: Target) -> bool:
        """Whether choosing this row, pile or card of the display leads to a legal action."""
        if isinstance(target, Slot) and self._shifts_open_to(target):
            return True
        if self.discarding and not isinstance(target, Slot):
            return False
        return self.action_for(target) in self.legal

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
        if stops:
            return stops[0]
        return Button("discard") if self.legal else None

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
                return next(button for button in ACTIONS if ACTIONS[button] == action)

    def _hold(self, cards: Iterable[int | None]) -> None:
        """Make these the picked cards."""
        self.hints = tx.hints(self.view, cards)
        self.discarding = False

    def _action_on(self, seat: int, row: int) -> tx.Action | None:
        is_own = seat == self.view.seat
        if self.discarding:
            return tx.DiscardRow(row) if is_own else None
        # Where the choice fits no action, an illegal one is returned, whose refusal says why.
        if self.source and is_own and not self.picked:
            shifts = self._shifts_open_to(Slot(seat, row))
            if len(shifts) > 1:  # the player must first pick the cards to shift
                return None
            return shifts[0] if shifts else tx.Shift(1, row)
        return self.hints.action(tx.Place("row", seat, row)) or tx.Play((), row)

    def _shifts_open_to(self, slot: Slot) -> list[tx.Shift]:
        """The legal shifts to a slot. There are none once a card is picked or a discard begun."""
        if self.picked or self.discarding or slot.seat != self.view.seat:
            return []
        shifts = [action for action in self.legal if isinstance(action, tx.Shift)]
        return [shift for shift in shifts if shift.to == slot.row]
