"""What is legal: first which actions each phase allows, then the rule of each action.

For each action, ``list_...`` gives the legal ones and ``check_...`` says what is wrong with one.
Both call the same statement of the rule. Checks come in the order of `Reason`'s members. They read
only what the mover can see, so states and views share them and a refusal reveals no hidden card.
"""

from itertools import pairwise
from typing import SupportsIndex, get_args

from threex8._core import speed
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
from threex8._core.reasons import Reason, Violation
from threex8._core.rules import Row, Rules, colour_of, forbidden_after
from threex8._core.speed import cards_above
from threex8._core.state import Choosing, Drawing, Over, Shifting, State
from threex8._core.table import Table
from threex8._core.views import View, Visible
from threex8._util.arguments import integer, require, wrong_type
from threex8._util.errors import InvalidValueError

_KINDS_OF_ACTION = frozenset(get_args(Action))
_NO_SEAT = -1  # stands for a spectator, so that every action is out of turn


def legal_actions(state: State | View) -> tuple[Action, ...]:
    """Exactly the actions that :func:`apply` accepts, each once.

    The result is empty when the game is over, and for a view whose seat is not to move. Its order
    is fixed:

    - ``Choosing``: each ``Play`` by row, then by cards as tuples compare; each ``Block`` by card,
      player and row; ``GrowHand``.
    - ``Shifting``: each ``Shift`` by count, then by target; ``SkipShift``.
    - ``Drawing``: ``Draw``; each ``Take`` in the order of the display.
    - Then, in all three, each ``DiscardRow`` by row. ``Pass`` only ever stands alone.

    >>> import threex8 as tx
    >>> state = tx.apply(tx.new_game(2, deck=range(120)), tx.GrowHand())
    >>> tx.legal_actions(state)
    (Draw(), Take(card=11), Take(card=12), Take(card=13))

    :param state: a state, or the view of any seat.
    :returns: the actions, in that order.
    """
    if isinstance(state, State):
        return list_actions(state, state.players[state.current].hand)
    require(state, State | View, "state")
    return list_actions(state, state.hand) if state.seat == state.current else ()


def why_illegal(
    state: State | View, action: Action, *, seat: SupportsIndex | None = None
) -> Violation | None:
    """What is wrong with an action, or None if it is legal.

    >>> import threex8 as tx
    >>> state = tx.new_game(2, deck=range(120))
    >>> violation = tx.why_illegal(state, tx.Play([3, 57], row=0))
    >>> violation.reason, violation.rule, str(violation)
    (Reason.NOT_IN_HAND, 'P1', 'You do not hold 57')

    :param state: a state, or the view of any seat.
    :param action: what the player would do.
    :param seat: who asks, as for :func:`apply`. A view implies its own seat.
    :returns: the first violation in the order of :class:`Reason`, or None.
    :raises InvalidValueError: if ``seat`` is not the view's.
    """
    if isinstance(state, State):
        return find_violation(state, state.players[state.current].hand, action, seat)
    require(state, State | View, "state")
    asker = state.seat if seat is None else integer(seat, "seat")
    if asker != state.seat:
        raise InvalidValueError(f"this is not the view of seat {asker}")
    return find_violation(state, state.hand, action, _NO_SEAT if asker is None else asker)


# Which actions each phase allows


def list_actions(seen: Visible, hand: tuple[int, ...]) -> tuple[Action, ...]:
    """Every action that the mover, who holds this hand, may take."""
    phase = seen.phase
    actions: list[Action]
    if isinstance(phase, Drawing):  # D1
        actions = [speed.DRAW] if piles_have_a_card(seen) else []
        actions += map(speed.take, seen.display)
    elif isinstance(phase, Choosing):
        actions = list_plays(seen, hand) + list_blocks(seen, hand)
        if any_card_to_draw(seen):  # G1, D4
            actions.append(speed.GROW_HAND)
    elif isinstance(phase, Shifting):
        actions = list_shifts(seen, phase.row)
        actions.append(speed.SKIP_SHIFT)
    else:  # W1
        return ()
    actions += list_discards(seen)  # R5: at any decision
    return tuple(actions) or (speed.PASS,)  # D5


def find_violation(
    seen: Visible, hand: tuple[int, ...], action: Action, seat: SupportsIndex | None
) -> Violation | None:
    """Judge an action of the mover, who holds this hand. A seat, if given, must be the mover."""
    if type(action) not in _KINDS_OF_ACTION:
        raise wrong_type("action", "an action such as Play or Draw", action)
    out_of_turn = seat is not None and integer(seat, "seat") != seen.current
    phase = seen.phase
    if isinstance(phase, Over):  # W1
        return Violation(Reason.GAME_OVER)
    if out_of_turn:  # U1
        return Violation(Reason.NOT_YOUR_TURN)
    if isinstance(action, DiscardRow):  # R5: at any decision
        return check_discard(seen, action.row)
    if isinstance(phase, Drawing):
        return _while_drawing(seen, action)
    if isinstance(phase, Shifting):
        return _while_shifting(seen, action, phase.row)
    return _while_choosing(seen, hand, action)


def _while_choosing(seen: Visible, hand: tuple[int, ...], action: Action) -> Violation | None:
    if isinstance(action, Play):
        return check_play(seen, hand, action)
    if isinstance(action, GrowHand):  # G1, D4
        return None if any_card_to_draw(seen) else Violation(Reason.NOTHING_TO_DRAW)
    if isinstance(action, Block):
        return check_block(seen, hand, action)
    if isinstance(action, Pass):  # D5
        return None if action in list_actions(seen, hand) else Violation(Reason.CANNOT_PASS)
    if isinstance(action, Shift | SkipShift):
        return Violation(Reason.NOTHING_PLAYED)
    return Violation(Reason.NO_DRAW_OWED)


def _while_shifting(seen: Visible, action: Action, played_to: int) -> Violation | None:
    if isinstance(action, Shift):
        return check_shift(seen, played_to, action)
    return None if isinstance(action, SkipShift) else Violation(Reason.MUST_SHIFT_OR_SKIP)


def _while_drawing(seen: Visible, action: Action) -> Violation | None:
    if isinstance(action, Take):  # D1
        on_display = action.card in seen.display
        return None if on_display else Violation(Reason.NOT_ON_DISPLAY, (action.card,))
    if isinstance(action, Draw):  # D1, D4
        return None if piles_have_a_card(seen) else Violation(Reason.PILES_EMPTY)
    return Violation(Reason.MUST_DRAW)


# Joining a row, by a play or by a shift


def joinable(rules: Rules, row: Row, cards: tuple[int, ...]) -> tuple[int, ...]:
    """Return those of the cards, which ascend, that may join this row."""
    if not row.cards:  # P1, P2: an empty slot takes any card
        return cards
    if row.completed:  # R3: a completed row takes none
        return ()
    last = row.cards[-1]
    higher = cards_above(cards, last)  # R2: a row ascends
    if row.blocker is None:
        return higher
    forbidden = forbidden_after(rules, row.blocker, last)  # B3: no card of a forbidden colour
    return tuple([card for card in higher if colour_of(rules, card) not in forbidden])


def check_joining(seen: Visible, cards: tuple[int, ...], slot: int) -> Violation | None:
    """The mover's slot must take all the cards."""
    if violation := check_slot(seen, seen.current, slot):
        return violation
    row = seen.players[seen.current].rows[slot]
    allowed = joinable(seen.rules, row, cards)
    if allowed == cards:
        return None
    if row.completed:
        return Violation(Reason.ROW_COMPLETED, cards, seen.current, slot)
    if cards[0] < row.cards[-1]:
        return Violation(Reason.NOT_ASCENDING, (cards[0], row.cards[-1]), seen.current, slot)
    refused = tuple([card for card in cards if card not in allowed])
    return Violation(Reason.COLOUR_FORBIDDEN, refused, seen.current, slot)


def check_slot(seen: Visible, seat: int, slot: int) -> Violation | None:
    """R1: a player has a fixed number of slots."""
    if 0 <= slot < seen.rules.row_slots:
        return None
    return Violation(Reason.NO_SUCH_ROW, player=seat, row=slot)


# Playing


def _playable_groups(rules: Rules, cards: tuple[int, ...]) -> list[tuple[int, ...]]:
    """P1: number cards of one colour can be played together. Return one group for each colour."""
    groups: list[tuple[int, ...]] = [()] * rules.colours
    numbers = rules.number_cards
    for card in cards:
        if card < numbers:
            groups[colour_of(rules, card)] += (card,)
    return groups


def check_play(seen: Visible, hand: tuple[int, ...], play: Play) -> Violation | None:
    """The cards must be in the hand, be number cards of one colour, and fit the row."""
    cards, distinct = play.cards, set(play.cards)
    if not cards:
        return Violation(Reason.NO_CARDS)
    if len(distinct) < len(cards):
        repeated = {card for card, following in pairwise(cards) if card == following}
        return Violation(Reason.REPEATED_CARD, tuple(sorted(repeated)))
    if missing := distinct.difference(hand):
        return Violation(Reason.NOT_IN_HAND, tuple(sorted(missing)))
    if cards not in _playable_groups(seen.rules, cards):
        if blockers := _blockers_in(seen.rules, cards):
            return Violation(Reason.NOT_A_NUMBER, blockers)
        return Violation(Reason.MIXED_COLOURS, cards)
    return check_joining(seen, cards, play.row)


def list_plays(seen: Visible, hand: tuple[int, ...]) -> list[Action]:
    """Every choice of cards of one colour, on every row that it fits."""
    rules = seen.rules
    choices: list[speed.Choice] = []
    for group in _playable_groups(rules, hand):
        if group:
            choices += speed.plays_from(group, rules.row_slots)
    plays: list[Action] = []
    for slot, row in enumerate(seen.players[seen.current].rows):
        if allowed := set(joinable(rules, row, hand)):
            for lowest, by_slot in choices:
                if lowest in allowed:  # then so are the others: they are higher, and of its colour
                    plays.append(by_slot[slot])
    return plays


# Shifting


def _movable(cards: tuple[int, ...], count: int) -> tuple[int, ...]:
    """P2: a row's last cards move, from one to all of them. Empty for any other count."""
    return cards[-count:] if 1 <= count <= len(cards) else ()


def check_shift(seen: Visible, played_to: int, shift: Shift) -> Violation | None:
    """The cards must be the last of the row just played to, and fit another slot."""
    cards = _movable(seen.players[seen.current].rows[played_to].cards, shift.count)
    if not cards:
        return Violation(Reason.BAD_SHIFT_COUNT, player=seen.current, row=played_to)
    if shift.to == played_to:
        return Violation(Reason.SAME_ROW, player=seen.current, row=shift.to)
    return check_joining(seen, cards, shift.to)


def list_shifts(seen: Visible, played_to: int) -> list[Action]:
    """Every number of last cards, to every other slot that takes them all."""
    rules, rows = seen.rules, seen.players[seen.current].rows
    source = rows[played_to].cards
    targets = []
    for to, row in enumerate(rows):
        if to != played_to and (allowed := joinable(rules, row, source)):
            targets.append((to, set(allowed)))
    shifts: list[Action] = []
    for count in range(1, len(source) + 1):
        cards = _movable(source, count)
        for to, takes in targets:
            if takes.issuperset(cards):
                shifts.append(speed.shift(count, to))
    return shifts


# Blocking


def _blockers_in(rules: Rules, cards: tuple[int, ...]) -> tuple[int, ...]:
    """C2: the blockers are numbered after the last number card."""
    return cards_above(cards, rules.number_cards - 1)


def _opponents(seen: Visible) -> list[int]:
    """B1: a blocker goes on an opponent's row."""
    return [seat for seat in range(len(seen.players)) if seat != seen.current]


def _why_not_blockable(rules: Rules, row: Row, blocker: int) -> Reason | None:
    if not row.cards:  # B1: only an open row is blocked
        return Reason.NO_ROW_TO_BLOCK
    if row.completed:  # R3
        return Reason.ROW_COMPLETED
    if row.blocker is not None:  # B2: a row holds one blocker at most
        return Reason.ALREADY_BLOCKED
    if not forbidden_after(rules, blocker, row.cards[-1]):  # B1: a half must match the last card
        return Reason.BLOCKER_MISMATCH
    return None


def check_block(seen: Visible, hand: tuple[int, ...], action: Block) -> Violation | None:
    """The card must be a blocker from the hand, and the row an opponent's that takes it."""
    card, seat, slot = action.card, action.player, action.row
    if card not in _blockers_in(seen.rules, hand):
        reason = Reason.NOT_A_BLOCKER if card in hand else Reason.BLOCKER_NOT_IN_HAND
        return Violation(reason, (card,))
    if not 0 <= seat < len(seen.players):
        return Violation(Reason.NO_SUCH_PLAYER, player=seat)
    if seat not in _opponents(seen):
        return Violation(Reason.OWN_ROW, player=seat, row=slot)
    if violation := check_slot(seen, seat, slot):
        return violation
    row = seen.players[seat].rows[slot]
    why_not = _why_not_blockable(seen.rules, row, card)
    if why_not is None:
        return None
    cards = (card, row.cards[-1]) if why_not is Reason.BLOCKER_MISMATCH else (card,)
    return Violation(why_not, cards, seat, slot)


def list_blocks(seen: Visible, hand: tuple[int, ...]) -> list[Action]:
    """Every blocker in the hand, on every opponent's row that takes it."""
    blocks: list[Action] = []
    for card in _blockers_in(seen.rules, hand):
        for seat in _opponents(seen):
            for slot, row in enumerate(seen.players[seat].rows):
                if not _why_not_blockable(seen.rules, row, card):
                    blocks.append(speed.block(card, seat, slot))
    return blocks


# Discarding a row


def list_discards(seen: Visible) -> list[Action]:
    """R5: the mover may discard any of their open rows."""
    discards: list[Action] = []
    for slot, row in enumerate(seen.players[seen.current].rows):
        if row.cards and not row.completed:
            discards.append(speed.DISCARD_ROW[slot])
    return discards


def check_discard(seen: Visible, slot: int) -> Violation | None:
    """The row must be one of those that `list_discards` gives."""
    if violation := check_slot(seen, seen.current, slot):
        return violation
    if speed.DISCARD_ROW[slot] in list_discards(seen):
        return None
    completed = seen.players[seen.current].rows[slot].completed
    reason = Reason.ROW_COMPLETED if completed else Reason.NO_ROW_TO_DISCARD
    return Violation(reason, player=seen.current, row=slot)


# Drawing


def piles_have_a_card(seen: Visible | Table) -> bool:
    """D3: an empty draw pile is made anew from the discard pile."""
    return bool(seen.discard or seen.draw_pile_size)


def any_card_to_draw(seen: Visible | Table) -> bool:
    """D1, D4: a card comes from the display or from the piles."""
    return bool(seen.display) or piles_have_a_card(seen)
