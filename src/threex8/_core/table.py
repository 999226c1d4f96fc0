"""The moves of cards that actions are made of. `transitions` decides which ones happen."""

from bisect import insort

from threex8._core.deal import Chance
from threex8._core.rules import EMPTY_ROW, Row
from threex8._core.state import Player, State
from threex8._util.values import unchecked

_row, _player, _state = unchecked(Row), unchecked(Player), unchecked(State)


class Table:
    """A working copy of a state, which lives for one action. "The mover" is the current seat."""

    def __init__(self, state: State, chance: Chance) -> None:
        self.before = state
        self.chance = chance
        self.rules = state.rules
        self.players = list(state.players)
        self.draw_pile = state.draw_pile
        self.display = state.display
        self.discard = state.discard
        self.removed = state.removed
        self.current = state.current
        self.phase = state.phase
        self.turn = state.turn
        self.shuffles = state.shuffles

    def freeze(self) -> State:
        """The state after the action."""
        return _state(
            self.rules,
            tuple(self.players),
            self.draw_pile,
            self.display,
            self.discard,
            self.removed,
            self.current,
            self.phase,
            self.turn,
            self.before.ply + 1,
            self.before.seed,
            self.shuffles,
        )

    @property
    def rows(self) -> tuple[Row, ...]:
        """The mover's slots."""
        return self.players[self.current].rows

    @property
    def draw_pile_size(self) -> int:
        """How many cards the draw pile has."""
        return len(self.draw_pile)

    def lay(self, cards: tuple[int, ...], slot: int) -> None:
        """From the mover's hand to the end of a row."""
        mover = self.players[self.current]
        rows = _extended(mover.rows, slot, cards)
        hand, known = _without(mover.hand, cards), _without(mover.known, cards)
        self.players[self.current] = _player(hand, rows, known)

    def shift(self, count: int, source: int, target: int) -> None:
        """From the end of one row to the end of another."""
        mover = self.players[self.current]
        cards = mover.rows[source].cards
        rows = _replaced(mover.rows, source, _row(cards[:-count], None, False))
        rows = _extended(rows, target, cards[-count:])
        self.players[self.current] = _player(mover.hand, rows, mover.known)

    def place_blocker(self, blocker: int, seat: int, slot: int) -> None:
        """From the mover's hand onto another seat's row."""
        mover = self.players[self.current]
        hand, known = _without(mover.hand, (blocker,)), _without(mover.known, (blocker,))
        self.players[self.current] = _player(hand, mover.rows, known)
        self._set_row(seat, slot, _row(self.players[seat].rows[slot].cards, blocker, False))

    def lift_blocker(self, blocker: int, slot: int) -> None:
        """From a row out of the game."""
        self.removed += (blocker,)
        self._set_row(self.current, slot, _row(self.rows[slot].cards, None, False))

    def complete_row(self, slot: int) -> None:
        """All of a row but its lowest card to the discard pile."""
        cards = self.rows[slot].cards
        self.discard += cards[1:]
        self._set_row(self.current, slot, _row(cards[:1], None, True))

    def discard_row(self, slot: int) -> None:
        """A row and its blocker to the discard pile."""
        row = self.rows[slot]
        self.discard += row.cards if row.blocker is None else (*row.cards, row.blocker)
        self._set_row(self.current, slot, EMPTY_ROW)

    def discard_display(self) -> None:
        """From the display to the discard pile."""
        self.discard += self.display
        self.display = ()

    def reshuffle(self) -> None:
        """From the discard pile, in an order that chance decides, to the draw pile."""
        self.shuffles += 1
        self.draw_pile = self.chance(self.discard, self.before.seed, self.shuffles)
        self.discard = ()

    def turn_up(self) -> None:
        """From the top of the draw pile to the display."""
        self.display += self.draw_pile[:1]
        self.draw_pile = self.draw_pile[1:]

    def draw(self) -> None:
        """From the top of the draw pile to the mover's hand."""
        mover = self.players[self.current]
        hand = _with(mover.hand, self.draw_pile[0])
        self.players[self.current] = _player(hand, mover.rows, mover.known)
        self.draw_pile = self.draw_pile[1:]

    def take(self, card: int) -> None:
        """From the display to the mover's hand, where it stays known (V2)."""
        mover = self.players[self.current]
        hand, known = _with(mover.hand, card), _with(mover.known, card)
        self.players[self.current] = _player(hand, mover.rows, known)
        self.display = _without(self.display, (card,))

    def let_draws_lapse(self, owed: int) -> None:
        """No card moves. This is here for subclasses that report what happens."""

    def hand_over(self, seat: int) -> None:
        """End the turn, and make another seat the mover."""
        self.current = seat
        self.turn += 1

    def _set_row(self, seat: int, slot: int, row: Row) -> None:
        player = self.players[seat]
        self.players[seat] = _player(player.hand, _replaced(player.rows, slot, row), player.known)


def _extended(rows: tuple[Row, ...], slot: int, cards: tuple[int, ...]) -> tuple[Row, ...]:
    return _replaced(rows, slot, _row(rows[slot].cards + cards, rows[slot].blocker, False))


def _replaced(rows: tuple[Row, ...], slot: int, row: Row) -> tuple[Row, ...]:
    changed = list(rows)
    changed[slot] = row
    return tuple(changed)


def _with(cards: tuple[int, ...], card: int) -> tuple[int, ...]:
    more = list(cards)
    insort(more, card)
    return tuple(more)


def _without(cards: tuple[int, ...], gone: tuple[int, ...]) -> tuple[int, ...]:
    return tuple([card for card in cards if card not in gone]) if cards else ()
