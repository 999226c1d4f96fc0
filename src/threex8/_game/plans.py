"""Listing whole plans: all that the mover can decide before drawing.

The core lists each decision and carries it out. This module only chains them and drops duplicates.
"""

from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import NamedTuple

from threex8._core.actions import Action, DiscardRow, Play, SkipShift
from threex8._core.deal import shuffled
from threex8._core.legality import list_actions
from threex8._core.state import Choosing, Shifting, State
from threex8._core.table import Table
from threex8._core.transitions import perform
from threex8._core.views import View
from threex8._game.hidden import validate_view, with_placeholders
from threex8._util.arguments import require


def legal_plans(state: State | View, *, discards: bool = False) -> Iterator[tuple[Action, ...]]:
    """Everything that the mover can decide before drawing, one plan at a time.

    A plan is a ``Play`` with its ``Shift`` or ``SkipShift``, or a ``Block``, ``GrowHand`` or
    ``Pass``. While ``Shifting`` it is the rest of that. There is none while ``Drawing``, when the
    game is over, or for a view whose seat is not to move.

    Plans that leave the same table, apart from the order of the mover's slots and of the discard
    pile, come once. Plays come first, colour by colour. They are worked out only as you ask for
    them, since a large hand has very many.

    >>> import threex8 as tx
    >>> state = tx.new_position(hands={0: [42]}, rows={0: [[17]]}, seed=1)
    >>> for plan in tx.legal_plans(state):
    ...     print(plan)
    ...
    (Play(cards=(42,), row=0), SkipShift())
    (Play(cards=(42,), row=1), SkipShift())
    (GrowHand(),)

    :param state: a state, or the mover's view. Both give the same plans.
    :param discards: whether to add the plans that discard rows (R5): before the action, or in place
        of the shift (P4). A mover who can do nothing but discard has no other plan.
    :returns: an iterator of tuples of actions, each legal after the one before.
    :raises InvalidStateError: if no valid state gives the view.
    """
    require(state, State | View, "state")
    require(discards, bool, "discards")
    if isinstance(state, View):
        validate_view(state)
        if state.seat != state.current:
            return iter(())
        state = with_placeholders(state)
    return _plans(_Line((), state), discards)


class _Line(NamedTuple):
    """Some actions, and the state after them."""

    actions: tuple[Action, ...]
    state: State

    def options(self, hand: tuple[int, ...] = ()) -> tuple[Action, ...]:
        """The legal actions, if the mover held only these cards."""
        return list_actions(self.state, hand)

    def then(self, action: Action) -> "_Line":
        return _Line((*self.actions, action), perform(Table(self.state, shuffled), action))


def _plans(root: _Line, discards: bool) -> Iterator[tuple[Action, ...]]:
    state = root.state
    if not isinstance(state.phase, Choosing | Shifting):
        return
    starts = _after_discards(root) if discards else [root]
    if isinstance(state.phase, Shifting):
        yield from _distinct(_endings(starts, discards), state.current)
        return
    # The core lists all plays of a hand at once, so it is given one colour at a time.
    rules = state.rules
    hand = state.players[state.current].hand
    numbers = [card for card in hand if not rules.is_blocker(card)]
    for _, cards in groupby(numbers, rules.colour):
        yield from _distinct(_plays(starts, tuple(cards), discards), state.current)
    # One number card is enough for the core to tell that the mover cannot pass.
    rest = (*numbers[:1], *hand[len(numbers) :])
    for start in starts:
        for action in start.options(rest):
            if not isinstance(action, Play | DiscardRow):
                yield (*start.actions, action)


def _after_discards(root: _Line) -> list[_Line]:
    """One line for each set of rows that can be discarded within this phase, fewest first.

    Discarding a row later in the plan leaves the same table as discarding it now.
    """
    lines = [root]
    for action in root.options():
        if isinstance(action, DiscardRow) and not _ends(root, action):
            lines += [line.then(action) for line in lines]
    return sorted(lines, key=lambda line: len(line.actions))


def _ends(line: _Line, discard: DiscardRow) -> bool:
    """Whether a discard ends the plan, as it does for the row that was just played to."""
    return line.then(discard).state.phase != line.state.phase


def _plays(starts: list[_Line], hand: tuple[int, ...], discards: bool) -> Iterator[_Line]:
    for start in starts:
        plays = [action for action in start.options(hand) if isinstance(action, Play)]
        plays.sort(key=lambda play: play.cards)
        for _, same_cards in groupby(plays, lambda play: play.cards):
            yield from _endings([start.then(play) for play in same_cards], discards)


def _endings(lines: list[_Line], discards: bool) -> Iterator[_Line]:
    """Each way to finish the shift step.

    Skips come first. If a shift leaves the same table as a skip does, `_distinct` keeps the skip.
    """
    yield from (line.then(SkipShift()) for line in lines)
    for line in lines:
        for action in line.options():
            if isinstance(action, DiscardRow):
                if discards and _ends(line, action):
                    yield line.then(action)
            elif not isinstance(action, SkipShift):
                yield line.then(action)


def _distinct(lines: Iterator[_Line], seat: int) -> Iterator[tuple[Action, ...]]:
    """The first plan for each table. A play changes no other player's cards."""
    seen: set[Hashable] = set()
    for actions, state in lines:
        mover = state.players[seat]
        rows = frozenset([(row.cards, row.blocker, row.completed) for row in mover.rows])
        table = (mover.hand, rows, frozenset(state.removed))  # the rest has been discarded
        if table not in seen:
            seen.add(table)
            yield actions
