"""What is wrong with an action, if anything. Checks come in the order of `Reason`'s members."""

from itertools import pairwise
from typing import SupportsIndex, get_args

from threex8._checks.arguments import integer, wrong_type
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
from threex8._core.conditions import (
    any_card_to_draw,
    bars_blocking,
    may_join,
    piles_have_a_card,
)
from threex8._core.listing import list_actions
from threex8._core.phases import Drawing, Over, Shifting
from threex8._core.reasons import Reason, Violation
from threex8._core.rules import colour_of
from threex8._core.state import Visible

_KINDS_OF_ACTION = frozenset(get_args(Action))


def find_violation(
    table: Visible, hand: tuple[int, ...], action: Action, seat: SupportsIndex | None
) -> Violation | None:
    """Judge an action of the mover, who holds this hand. A seat, if given, must be the mover."""
    if type(action) not in _KINDS_OF_ACTION:
        raise wrong_type("action", "an action such as Play or Draw", action)
    out_of_turn = seat is not None and integer(seat, "seat") != table.current
    phase = table.phase
    if isinstance(phase, Over):  # W1
        return Violation(Reason.GAME_OVER)
    if out_of_turn:  # U1
        return Violation(Reason.NOT_YOUR_TURN)
    if isinstance(action, DiscardRow):  # R5: at any decision
        return _check_discard(table, action.row)
    if isinstance(phase, Drawing):
        return _while_drawing(table, action)
    if isinstance(phase, Shifting):
        return _while_shifting(table, action, phase.row)
    return _while_choosing(table, hand, action)


def _while_choosing(table: Visible, hand: tuple[int, ...], action: Action) -> Violation | None:
    if isinstance(action, Play):
        return _check_play(table, hand, action.cards, action.row)
    if isinstance(action, GrowHand):  # D4
        return None if any_card_to_draw(table) else Violation(Reason.NOTHING_TO_DRAW)
    if isinstance(action, Block):
        return _check_block(table, hand, action.card, action.player, action.row)
    if isinstance(action, Pass):  # D5
        return None if action in list_actions(table, hand) else Violation(Reason.CANNOT_PASS)
    if isinstance(action, Shift | SkipShift):
        return Violation(Reason.NOTHING_PLAYED)
    return Violation(Reason.NO_DRAW_OWED)


def _while_shifting(table: Visible, action: Action, played_to: int) -> Violation | None:
    if isinstance(action, Shift):
        return _check_shift(table, played_to, action.count, action.to)
    return None if isinstance(action, SkipShift) else Violation(Reason.MUST_SHIFT_OR_SKIP)


def _while_drawing(table: Visible, action: Action) -> Violation | None:
    if isinstance(action, Take):  # D1
        on_display = action.card in table.display
        return None if on_display else Violation(Reason.NOT_ON_DISPLAY, (action.card,))
    if isinstance(action, Draw):  # D1, D4
        return None if piles_have_a_card(table) else Violation(Reason.PILES_EMPTY)
    return Violation(Reason.MUST_DRAW)


def _check_play(
    table: Visible, hand: tuple[int, ...], cards: tuple[int, ...], slot: int
) -> Violation | None:
    """P1: one or more number cards of one colour, from the hand."""
    rules, distinct = table.rules, set(cards)
    if not cards:
        return Violation(Reason.NO_CARDS)
    if len(distinct) < len(cards):
        repeated = {card for card, following in pairwise(cards) if card == following}
        return Violation(Reason.REPEATED_CARD, tuple(sorted(repeated)))
    if missing := distinct.difference(hand):
        return Violation(Reason.NOT_IN_HAND, tuple(sorted(missing)))
    if cards[-1] >= rules.number_cards:
        return Violation(Reason.NOT_A_NUMBER, tuple(filter(rules.is_blocker, cards)))
    if colour_of(rules, cards[0]) != colour_of(rules, cards[-1]):
        return Violation(Reason.MIXED_COLOURS, cards)
    return _check_joining(table, cards, slot)


def _check_shift(table: Visible, played_to: int, count: int, to: int) -> Violation | None:
    """P2: the last cards of the row just played to, up to all of it, go to another slot."""
    cards = table.players[table.current].rows[played_to].cards
    if not 1 <= count <= len(cards):
        return Violation(Reason.BAD_SHIFT_COUNT, player=table.current, row=played_to)
    if to == played_to:
        return Violation(Reason.SAME_ROW, player=table.current, row=to)
    return _check_joining(table, cards[-count:], to)


def _check_joining(table: Visible, cards: tuple[int, ...], slot: int) -> Violation | None:
    """R1, R2, R3, B3: the slot exists, and the cards may join it."""
    if not 0 <= slot < table.rules.row_slots:
        return Violation(Reason.NO_SUCH_ROW, player=table.current, row=slot)
    row = table.players[table.current].rows[slot]
    allowed = may_join(table.rules, row, cards)
    if allowed == cards:
        return None
    if row.completed:
        return Violation(Reason.ROW_COMPLETED, cards, table.current, slot)
    if cards[0] < row.cards[-1]:
        return Violation(Reason.NOT_ASCENDING, (cards[0], row.cards[-1]), table.current, slot)
    forbidden = tuple(sorted(set(cards).difference(allowed)))
    return Violation(Reason.COLOUR_FORBIDDEN, forbidden, table.current, slot)


def _check_block(
    table: Visible, hand: tuple[int, ...], card: int, seat: int, slot: int
) -> Violation | None:
    """B1, B2: a blocker from the hand goes on an opponent's row that takes it."""
    if card not in hand:
        return Violation(Reason.BLOCKER_NOT_IN_HAND, (card,))
    if not table.rules.is_blocker(card):
        return Violation(Reason.NOT_A_BLOCKER, (card,))
    if seat not in range(len(table.players)):
        return Violation(Reason.NO_SUCH_PLAYER, player=seat)
    if seat == table.current:
        return Violation(Reason.OWN_ROW, player=seat, row=slot)
    if not 0 <= slot < table.rules.row_slots:
        return Violation(Reason.NO_SUCH_ROW, player=seat, row=slot)
    row = table.players[seat].rows[slot]
    reason = bars_blocking(table.rules, row, card)
    if reason is None:
        return None
    cards = (card, row.cards[-1]) if reason is Reason.BLOCKER_MISMATCH else (card,)
    return Violation(reason, cards, seat, slot)


def _check_discard(table: Visible, slot: int) -> Violation | None:
    """R5: any own open row."""
    if not 0 <= slot < table.rules.row_slots:
        return Violation(Reason.NO_SUCH_ROW, player=table.current, row=slot)
    row = table.players[table.current].rows[slot]
    if row.is_open:
        return None
    reason = Reason.ROW_COMPLETED if row.completed else Reason.NO_ROW_TO_DISCARD
    return Violation(reason, player=table.current, row=slot)
