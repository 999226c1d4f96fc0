"""One node of the game tree, with all that led to it."""

from typing import NamedTuple, Self

import threex8 as tx
from threex8._notation.spelling import card_name
from threex8._text.labels import seat_label
from threex8.adapters._menu import NO_MENU, Menu
from threex8.adapters._settings import Settings
from threex8.adapters.openspiel._chance import Dealer, Need, carry_out


class Move(NamedTuple):
    """A whole action, which everyone sees."""

    seat: int
    numbers: tuple[int, ...]
    revealed: tuple[int, ...]  # the cards that it shows to have been in the hand, unknown till now
    position: tx.State | None  # for a pass, which tells what is not in the hand
    for_seat: str  # its lines in the information state of that seat
    for_others: str


class Card(NamedTuple):
    """A card that left the draw pile."""

    seat: int | None  # whose hand it went to, or None for the display
    card: int
    shuffles: int
    for_seat: str
    for_others: str


class World(NamedTuple):
    """Immutable, so that OpenSpiel's clones can share it."""

    settings: Settings
    dealer: Dealer
    state: tx.State | None = None  # after the last finished action; None during the deal
    menu: Menu = NO_MENU
    action: tx.Action | None = None  # chosen, and waiting for cards
    named: tuple[int, ...] = ()  # the cards that the action or the deal has got so far
    need: Need | None = None
    log: tuple[Move | Card, ...] = ()
    piles: tuple[tuple[int, ...], ...] = ()  # the cards that each draw pile began with
    previous: tx.State | None = None  # at the last decision, from which rewards are counted

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def start(cls, settings: Settings) -> "World":
        """Before the deal."""
        piles = (tuple(settings.rules.cards),)
        return cls(settings, Dealer(settings.players, settings.rules), piles=piles)._go_on()

    def pending(self, seat: int | None) -> tuple[int, ...]:
        """The picks that a seat knows of. Others see them only once the action is whole."""
        return self.menu.pending if self.state and seat == self.state.current else ()

    def lines(self, seat: int, numbers: tuple[int, ...]) -> list[str]:
        """A seat's numbers in words."""
        names = self.settings.numbering.names
        return [f"P{seat_label(seat)} {names[number]}" for number in numbers]

    def after(self, number: int) -> "World":
        """The next node. This is where an illegal number is refused."""
        if self.need is not None:
            return self._after_card(self.need, number)
        state = self.state
        assert state is not None
        if not self.menu.actions:
            raise tx.InvalidValueError(f"action {number} is illegal: the game has ended")
        reached = self.menu.choose(self.settings.numbering, number)
        if isinstance(reached, Menu):
            return self._replace(menu=reached, previous=state)
        known, position = state.players[state.current].known, None
        if isinstance(reached, tx.Pass):
            position = state
        revealed = tuple([card for card in self.menu.pending if card not in known])
        numbers = (*self.menu.pending, number)
        text = "\n".join(self.lines(state.current, numbers))
        move = Move(state.current, numbers, revealed, position, text, text)
        return self._replace(action=reached, log=(*self.log, move), previous=state)._go_on()

    def _after_card(self, need: Need, card: int) -> "World":
        if card not in need.pile:
            raise tx.InvalidValueError(f"outcome {card} is illegal: it is not in the draw pile")
        name = card_name(card, self.settings.rules)
        if need.seat is None:
            texts = [f"display gets {name}"] * 2
        else:
            texts = [f"P{seat_label(need.seat)} gets {shown}" for shown in (name, "?")]
        log = (*self.log, Card(need.seat, card, need.shuffles, *texts))
        return self._replace(named=(*self.named, card), log=log)._go_on()

    def _go_on(self) -> "World":
        if self.state is None or self.action is None:
            reached = self.dealer.deal(self.named)
        else:
            reached = carry_out(self.state, self.action, self.named)
        if isinstance(reached, Need):
            piles = (
                self.piles if reached.shuffles < len(self.piles) else (*self.piles, reached.pile)
            )
            return self._replace(menu=NO_MENU, need=reached, piles=piles)
        menu = self.settings.menu(reached)
        return self._replace(state=reached, menu=menu, action=None, named=(), need=None)
