"""What follows from a legal action."""

from typing import SupportsIndex, assert_never

from threex8._core.actions import (
    Action,
    Block,
    DiscardRow,
    Draw,
    GrowHand,
    Pass,
    Play,
    Shift,
    SkipShift,
    Take,
)
from threex8._core.deal import Chance, shuffled
from threex8._core.legality import any_card_to_draw, find_violation, piles_have_a_card
from threex8._core.reasons import IllegalActionError
from threex8._core.speed import CHOOSING, drawing, shifting
from threex8._core.state import Drawing, Over, Shifting, State
from threex8._core.table import Table
from threex8._util.arguments import wrong_type


def apply(state: State, action: Action, *, seat: SupportsIndex | None = None) -> State:
    """The state after one decision. A turn takes several.

    >>> import threex8 as tx
    >>> state = tx.new_game(2, deck=range(120))
    >>> tx.apply(state, tx.Play([3, 5], row=0)).phase
    Shifting(row=0, owed=2)

    :param state: a valid state. It stays as it is.
    :param action: the decision of the seat to move.
    :param seat: who asks, so that only the seat to move can act. None lets anybody act, and does
        not stand for a spectator. On a server, :meth:`Game.play_as` is safer.
    :returns: the next state.
    :raises IllegalActionError: if the rules refuse the action.
    """
    check(state, action, seat)
    return perform(Table(state, shuffled), action)


def apply_with_chance(state: State, action: Action, chance: Chance) -> State:
    """Like `apply`, but the caller decides how a reshuffle turns out."""
    check(state, action, None)
    return perform(Table(state, chance), action)


def check(state: State, action: Action, seat: SupportsIndex | None) -> None:
    """Refuse an action that is not legal."""
    if not isinstance(state, State):
        raise wrong_type("state", "a State", state)
    if violation := find_violation(state, state.players[state.current].hand, action, seat):
        raise IllegalActionError(violation)


def perform(table: Table, action: Action) -> State:
    """Carry out an action that has passed `check`. A `match` would be measurably slower."""
    phase = table.phase
    if isinstance(action, Take):  # D1
        assert isinstance(phase, Drawing)
        table.take(action.card)
        _owe_draws(table, phase.owed - 1)
    elif isinstance(action, Draw):  # D1
        assert isinstance(phase, Drawing)
        _reshuffle_if_empty(table)
        table.draw()
        _owe_draws(table, phase.owed - 1)
    elif isinstance(action, Play):  # P1
        table.lay(action.cards, action.row)
        _lift_blocker(table, action.row)
        table.phase = shifting(action.row, len(action.cards))
    elif isinstance(action, Shift):  # P2
        assert isinstance(phase, Shifting)
        table.shift(action.count, phase.row, action.to)
        _lift_blocker(table, action.to)
        _finish_play(table, phase.owed)
    elif isinstance(action, SkipShift):  # P2
        assert isinstance(phase, Shifting)
        _finish_play(table, phase.owed)
    elif isinstance(action, GrowHand):  # G1
        table.discard_display()
        _refill_display(table)
        _owe_draws(table, 1)
    elif isinstance(action, Block):  # B1
        table.place_blocker(action.card, action.player, action.row)
        _owe_draws(table, table.rules.block_draws)
    elif isinstance(action, DiscardRow):  # R5
        table.discard_row(action.row)
        if isinstance(phase, Shifting) and phase.row == action.row:  # P4
            _finish_play(table, phase.owed)
    elif isinstance(action, Pass):  # D5
        _end_turn(table)
    else:
        assert_never(action)
    return table.freeze()


def _lift_blocker(table: Table, slot: int) -> None:
    """B4: when cards join a row, its blocker leaves the game."""
    blocker = table.rows[slot].blocker
    if blocker is not None:
        table.lift_blocker(blocker, slot)


def _finish_play(table: Table, played: int) -> None:
    """P3, R4: after the shift step, full rows are completed; then the player wins or draws."""
    completed = 0
    for slot, row in enumerate(table.rows):
        if row.completed:
            completed += 1
        elif len(row.cards) >= table.rules.row_length:  # R3
            table.complete_row(slot)
            completed += 1
    if completed >= table.rules.rows_to_win:  # W1
        table.phase = Over(winner=table.current)
    else:
        _owe_draws(table, played)


def _owe_draws(table: Table, owed: int) -> None:
    """D1, D4: cards are drawn one at a time, for as long as there are any."""
    if not owed:
        _end_turn(table)
    elif any_card_to_draw(table):
        table.phase = drawing(owed)
    else:
        table.let_draws_lapse(owed)
        _end_turn(table)


def _end_turn(table: Table) -> None:
    """D2, U1: the display is refilled after the last draw, and play goes up through the seats."""
    _refill_display(table)
    table.hand_over((table.current + 1) % len(table.players))
    table.phase = CHOOSING


def _refill_display(table: Table) -> None:
    """D4: with both piles empty the display stays short."""
    while len(table.display) < table.rules.display_size and piles_have_a_card(table):
        _reshuffle_if_empty(table)
        table.turn_up()


def _reshuffle_if_empty(table: Table) -> None:
    """D3: only when a card is needed from an empty draw pile, the discard pile becomes one."""
    if not table.draw_pile:
        table.reshuffle()
