"""Applying an action and reporting what happened."""

from typing import SupportsIndex

from threex8._core.actions import Action, Pass
from threex8._core.deal import shuffled
from threex8._core.state import State
from threex8._core.table import Table
from threex8._core.transitions import check, perform
from threex8._game import events as ev


def step(
    state: State, action: Action, *, seat: SupportsIndex | None = None
) -> tuple[State, tuple[ev.Event, ...]]:
    """Like :func:`apply`, but also return what happened, in order.

    The events show drawn cards: pass each through :func:`redact` before a player sees it.

    >>> import threex8 as tx
    >>> state, events = tx.step(tx.new_game(2, deck=range(120)), tx.Play([3, 5], row=0))
    >>> events[0]
    CardsPlayed(player=0, cards=(3, 5), row=0)

    :param state: a valid state.
    :param action: the decision of the seat to move.
    :param seat: who asks, as for :func:`apply`.
    :returns: the next state, and the events.
    :raises IllegalActionError: if the rules refuse the action.
    """
    check(state, action, seat)
    table = ReportingTable(state, shuffled)
    return table.report(action)


class ReportingTable(Table):
    """A table that records each move of cards as an event. `apply` uses the plain, faster one."""

    events: list[ev.Event]

    def report(self, action: Action) -> tuple[State, tuple[ev.Event, ...]]:
        """Carry out an action that has passed `check`."""
        self.events = [ev.Passed(self.current)] if isinstance(action, Pass) else []
        after = perform(self, action)
        if after.phase != self.before.phase:
            self.events.append(ev.PhaseChanged(after.current, after.phase))
        if after.winner is not None:
            self.events.append(ev.GameWon(after.winner))
        return after, tuple(self.events)

    def lay(self, cards: tuple[int, ...], slot: int) -> None:
        self.events.append(ev.CardsPlayed(self.current, cards, slot))
        super().lay(cards, slot)

    def shift(self, count: int, source: int, target: int) -> None:
        cards = self.rows[source].cards[-count:]
        self.events.append(ev.CardsShifted(self.current, cards, source, target))
        super().shift(count, source, target)

    def place_blocker(self, blocker: int, seat: int, slot: int) -> None:
        self.events.append(ev.BlockerPlaced(self.current, blocker, seat, slot))
        super().place_blocker(blocker, seat, slot)

    def lift_blocker(self, blocker: int, slot: int) -> None:
        self.events.append(ev.BlockerLifted(self.current, blocker, slot))
        super().lift_blocker(blocker, slot)

    def complete_row(self, slot: int) -> None:
        self.events.append(ev.RowCompleted(self.current, self.rows[slot].cards, slot))
        super().complete_row(slot)

    def discard_row(self, slot: int) -> None:
        row = self.rows[slot]
        self.events.append(ev.RowDiscarded(self.current, row.cards, slot, row.blocker))
        super().discard_row(slot)

    def discard_display(self) -> None:
        self.events.append(ev.DisplayDiscarded(self.current, self.display))
        super().discard_display()

    def reshuffle(self) -> None:
        self.events.append(ev.Reshuffled(len(self.discard)))
        super().reshuffle()

    def turn_up(self) -> None:
        self.events.append(ev.DisplayRefilled(self.draw_pile[0]))
        super().turn_up()

    def draw(self) -> None:
        self.events.append(ev.CardDrawn(self.current, self.draw_pile[0]))
        super().draw()

    def take(self, card: int) -> None:
        self.events.append(ev.CardTaken(self.current, card))
        super().take(card)

    def let_draws_lapse(self, owed: int) -> None:
        self.events.append(ev.DrawsLapsed(self.current, owed))

    def hand_over(self, seat: int) -> None:
        self.events.append(ev.TurnEnded(self.current, seat))
        super().hand_over(seat)
