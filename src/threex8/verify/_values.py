"""The engine's values in the model's shapes, with integers and booleans in place of terms."""

from collections.abc import Iterable
from typing import assert_never

import threex8 as tx
from threex8.verify._model.cards import NUMBER_BITS
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    Choice,
    Player,
    Row,
    Table,
)

_NUMBERS = 2**NUMBER_BITS


def bits(cards: Iterable[int]) -> int:
    """A set of cards. A repeated card carries over, so that it cannot go unnoticed."""
    return sum([1 << card for card in cards])


def cards_in(value: int) -> list[int]:
    return [card for card in range(value.bit_length()) if value >> card & 1]


def signed(value: int) -> int:
    return value - _NUMBERS if value >= _NUMBERS // 2 else value


def table_of(state: tx.State) -> Table:
    """A state as the model sees it: from the seat to move, and with no order in the piles."""
    seats = state.players[state.current :] + state.players[: state.current]
    players = [Player(bits(s.hand), bits(s.known), tuple(map(_row, s.rows))) for s in seats]
    piles = bits(state.draw_pile), bits(state.display), bits(state.discard), bits(state.removed)
    return Table(state.rules, tuple(players), *piles, 0, *_phase(state.phase))


def _row(row: tx.Row) -> Row:
    blocker = 0 if row.blocker is None else 1 << row.blocker
    return Row(bits(row.cards), blocker, row.completed, list(row.cards) == sorted(row.cards))


def _phase(phase: tx.Phase) -> tuple[int, int, int]:
    match phase:
        case tx.Choosing():
            return CHOOSING, 0, 0
        case tx.Shifting():
            return SHIFTING, phase.row, phase.owed
        case tx.Drawing():
            return DRAWING, 0, phase.owed
        case tx.Over():
            return OVER, 0, 0
        case _:
            assert_never(phase)


def players_of(table: Table, mover: int) -> list[tx.Player]:
    """The reverse of `table_of`, for the players."""

    def row(each: Row) -> tx.Row:
        return tx.Row(
            cards_in(each.cards), max(cards_in(each.blocker), default=None), bool(each.completed)
        )

    seats = [
        table.players[(seat - mover) % len(table.players)] for seat in range(len(table.players))
    ]
    return [tx.Player(cards_in(s.hand), tuple(map(row, s.rows)), cards_in(s.known)) for s in seats]


def phase_of(table: Table, mover: int) -> tx.Phase:
    phases: dict[int, tx.Phase] = {
        SHIFTING: tx.Shifting(table.played, table.owed),
        DRAWING: tx.Drawing(table.owed),
        OVER: tx.Over(mover),
    }
    return phases.get(table.phase, tx.Choosing())


def choice_of_deck(rules: tx.Rules, players: int, deck: list[int]) -> Choice:
    """U2: the display comes off the top, and then each hand."""
    starts = [rules.display_size + seat * rules.hand_size for seat in range(players)]
    dealt = [deck[: rules.display_size], *(deck[at : at + rules.hand_size] for at in starts)]
    return Choice(0, 0, 0, 0, 0, (0,) * rules.display_size, tuple(map(bits, dealt)))


def choice_of(state: tx.State, action: tx.Action, coming: list[int]) -> Choice:
    """An action, and the cards that come off the draw pile, in order."""
    rules, players = state.rules, len(state.players)
    cards, seat, slot, count = _fields(state, action)
    if len(set(cards)) < len(cards) or not all(card in rules.cards for card in cards):
        cards = ()  # no set of cards, so the model has no such action: the empty one stands in
    seat = (seat - state.current) % players if seat in range(players) else -1

    tops = [1 << card for card in coming[: 1 + rules.display_size]] + [0] * (1 + rules.display_size)
    drawn = tops.pop(0) if isinstance(action, tx.Draw) else 0
    refills = tops[: rules.display_size]
    seat, slot, count = (n if 0 <= n < _NUMBERS // 2 else _NUMBERS - 1 for n in (seat, slot, count))
    return Choice(bits(cards), seat, slot, count, drawn, tuple(refills), (0,) * (1 + players))


def _fields(state: tx.State, action: tx.Action) -> tuple[tuple[int, ...], int, int, int]:
    match action:
        case tx.Play(cards, slot):
            return cards, 0, slot, 0
        case tx.Block(card, seat, slot):
            return (card,), seat, slot, 0
        case tx.Shift(count, slot):
            # The model is shown the cards too, and checks that they are the last `count`.
            played = state.phase.row if isinstance(state.phase, tx.Shifting) else 0
            return state.players[state.current].rows[played].cards[-count:], 0, slot, count
        case tx.Take(card):
            return (card,), 0, 0, 0
        case tx.DiscardRow(slot):
            return (), 0, slot, 0
        case _:
            return (), 0, 0, 0
