"""Actions as cards that a player drags: `hints` goes from cards to actions, and `drag` back.

This module says which action a drop asks for. Whether that action is legal is left to the core.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import SupportsIndex, TypeAlias, cast, final

import attrs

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
from threex8._core.legality import why_illegal
from threex8._core.state import Choosing, Shifting
from threex8._core.views import View
from threex8._game.following import preview
from threex8._game.hidden import validate_view
from threex8._game.places import (
    DISCARD,
    DISPLAY,
    DRAW_PILE,
    Move,
    Place,
    cards_at,
    cards_or_unknown,
    layout,
    move_of,
)
from threex8._hooks import JsonValue
from threex8._util.arguments import require, sorted_cards
from threex8._util.values import FrozenDict

_Cards: TypeAlias = tuple[int, ...]
_Drops: TypeAlias = Iterator[tuple[Place, Action]]  # places, each with what a drop there asks for


def _by_place(actions: Mapping[Place, Action]) -> Mapping[Place, Action]:
    require(actions, Mapping, "targets and refused")
    return FrozenDict(actions)


@final
@attrs.frozen
class Hints(JsonValue):
    """What a player can do with the cards that they have picked, from :func:`hints`.

    Attributes:
        picked: The picked cards and those that come along, ascending. A hidden card is left out.
        cards: The cards that could be picked as well, ascending.
        targets: The places that take the picked cards, each with its legal action.
        refused: The places where a drop asks for an illegal action, each with that action.
    """

    picked: tuple[int, ...] = attrs.field(converter=sorted_cards)
    cards: tuple[int, ...] = attrs.field(converter=sorted_cards)
    targets: Mapping[Place, Action] = attrs.field(converter=_by_place)
    refused: Mapping[Place, Action] = attrs.field(converter=_by_place)

    def action(self, place: Place) -> Action | None:
        """What dropping the picked cards on a place asks for, legal or not.

        If the action is not legal, :func:`why_illegal` gives the one refusal to show.

        :param place: any place.
        :returns: the action, or None if the drop means nothing, as for a card of the hand on the
            draw pile, or for several blockers on an opponent's row.
        """
        require(place, Place, "place")
        return self.targets.get(place) or self.refused.get(place)


def hints(
    view: View, picked: Iterable[SupportsIndex | None] = (), *, source: Place | None = None
) -> Hints:
    """Where picked cards can go, and which cards a player can pick next.

    =================== ================================= ================== ===================
    from                the player drags                  to                 for
    =================== ================================= ================== ===================
    their hand          cards of one colour               their row          :class:`Play`
    their hand          a blocker                         an opponent's row  :class:`Block`
    the row played to   a card, which brings those after  their other row    :class:`Shift`
    their row           the whole row                     the discard pile   :class:`DiscardRow`
    the display         the whole display                 the discard pile   :class:`GrowHand`
    the display         one card                          their hand         :class:`Take`
    the draw pile       its top card, None                their hand         :class:`Draw`
    =================== ================================= ================== ===================

    Where cards can move only as a whole, one of them brings the others along. An empty display or
    draw pile can still be dragged, with no card picked.

    >>> import threex8 as tx
    >>> seen = tx.view(tx.new_game(2, deck=range(120)), 0)
    >>> hints = tx.hints(seen, picked=[4], source=tx.Place("hand", player=0))
    >>> hints.cards, hints.targets[tx.Place("row", player=0, row=2)]
    ((3, 5, 6), Play(cards=(4,), row=2))
    >>> hints = tx.hints(seen, picked=[1], source=tx.Place("display"))
    >>> hints.picked, hints.targets
    ((0, 1, 2), {Place('discard'): GrowHand()})

    :param view: the player's view. For a seat that is not to move, nothing can be picked.
    :param picked: cards of ``source``, as :func:`layout` gives them.
    :param source: where the cards lie. Without it they are of the hand, or while shifting of the
        row just played to, and only rows are offered.
    :returns: the hints.
    :raises InvalidValueError: if the table has no such place.
    """
    require(view, View, "view")
    require(source, Place | None, "source")
    if source is None:
        numbers = sorted_cards(cast(Iterable[SupportsIndex], picked))  # this refuses None
        return _Source(view, None, _played_row(view) or view.hand).hints_for(numbers)

    lying = cards_at(layout(view), source)
    cards = cards_or_unknown(picked)
    if source == DRAW_PILE:
        is_top_card = cards == (None,)
        is_empty_pile = not cards and not lying  # a draw then begins with a reshuffle
        return _judged(view, (), (), _drawing(view) if is_top_card or is_empty_pile else ())
    if None in cards:  # no other hidden card can be dragged
        return _judged(view, (), (), ())
    return _Source(view, source, _face_up(lying)).hints_for(_face_up(cards))


def drag(view: View, action: Action) -> Move | None:
    """The cards that a player drags for an action, from where and to where.

    It is the reverse of :func:`hints`, and shows a tip or a bot's action as an arrow.

    >>> import threex8 as tx
    >>> seen = tx.view(tx.new_game(2, deck=range(120)), 0)
    >>> drag = tx.drag(seen, tx.GrowHand())
    >>> drag
    Move(cards=(0, 1, 2), source=Place('display'), target=Place('discard'))
    >>> tx.hints(seen, drag.cards, source=drag.source).targets[drag.target]
    GrowHand()

    :param view: what any seat or a spectator sees before the action.
    :param action: the action of the seat to move.
    :returns: the move, or None for :class:`SkipShift` and :class:`Pass`, which need a button.
    :raises IllegalActionError: if no hand that fits the view allows the action.
    :raises InvalidStateError: if no valid state gives the view.
    """
    validate_view(view)
    _, events = preview(view, action)
    if isinstance(action, SkipShift | Pass):
        return None
    if isinstance(action, Draw):  # its first event may be a reshuffle
        return Move([None], DRAW_PILE, Place("hand", view.current))
    return move_of(events[0])


@attrs.frozen
class _Source:
    """The face-up cards of one place.

    The place is None if the caller of `hints` named none. The cards are then the hand, or the row
    to shift from, and can be dropped only on rows.
    """

    view: View
    place: Place | None
    cards: _Cards

    def hints_for(self, picked: _Cards) -> Hints:
        """Where these cards can go, and which others could be picked with them."""
        lifted = self.lifted(picked)

        def can_join(card: int) -> bool:
            drops = self.drops(self.lifted((*lifted, card)))
            return any(not why_illegal(self.view, action) for _, action in drops)

        more = [card for card in self.cards if card not in lifted and can_join(card)]
        return _judged(self.view, lifted, more, self.drops(lifted))

    def lifted(self, picked: _Cards) -> _Cards:
        """The picked cards, each once, with the cards that must come along."""
        here = [index for index, card in enumerate(self.cards) if card in picked]
        along: _Cards = ()
        if here and self._is_played_row:
            along = self.cards[here[0] :]
        elif here and self._moves_as_a_whole:
            along = self.cards
        return tuple(sorted({*picked, *along}))

    def drops(self, lifted: _Cards) -> _Drops:
        """Each place where dropping the lifted cards asks for something, legal or not."""
        seat = self.view.seat
        if seat is None:
            return
        if self.place == DISPLAY:
            yield from self._from_display(seat, lifted)
        elif not lifted:
            return
        elif self.place is None:
            is_shift = self._is_played_row and set(lifted) <= set(self.cards)
            yield from (_shifting if is_shift else _playing)(self.view, lifted)
            yield from _blocking(self.view, lifted)
        elif self.place == Place("hand", seat):
            yield from _playing(self.view, lifted)
            yield from _blocking(self.view, lifted)
        elif self.place.player == seat and self.place.row is not None:
            yield from self._from_row(self.place.row, lifted)

    def _from_display(self, seat: int, lifted: _Cards) -> _Drops:
        if set(lifted) == set(self.cards):
            yield DISCARD, GrowHand()
        # While the display moves as a whole a take is illegal, and the player should be told why.
        if len(lifted) == 1 or (lifted and self._moves_as_a_whole):
            yield Place("hand", seat), Take(lifted[0])

    def _from_row(self, slot: int, lifted: _Cards) -> _Drops:
        if not set(lifted) <= set(self.cards):
            return
        # Outside the shift step, a shift is offered so that the player is told why it is illegal.
        # During that step it is not offered from another row, since it would move the wrong cards.
        is_shift_step = bool(_played_row(self.view))
        if self._is_played_row or not is_shift_step:
            yield from _shifting(self.view, lifted)
        if lifted == self.cards:
            yield DISCARD, DiscardRow(slot)

    @property
    def _is_played_row(self) -> bool:
        return bool(self.cards) and self.cards == _played_row(self.view)

    @property
    def _moves_as_a_whole(self) -> bool:
        if self.place == DISPLAY:
            return isinstance(self.view.phase, Choosing)
        return self.place is not None and self.place.kind == "row"


def _judged(
    view: View, picked: _Cards, more: Iterable[int], drops: Iterable[tuple[Place, Action]]
) -> Hints:
    """Hints with the drops sorted into the legal and the refused."""
    targets = {}
    refused = {}
    for place, action in drops:
        if why_illegal(view, action):
            refused[place] = action
        else:
            targets[place] = action
    return Hints(picked, more, targets, refused)


def _face_up(cards: Iterable[int | None]) -> _Cards:
    return tuple([card for card in cards if card is not None])


def _played_row(view: View) -> _Cards:
    """The row that the viewer has just played to. Empty unless they are shifting."""
    if isinstance(view.phase, Shifting) and view.seat == view.current:
        return view.players[view.current].rows[view.phase.row].cards
    return ()


def _playing(view: View, cards: _Cards) -> _Drops:
    for slot in range(view.rules.row_slots):
        yield Place("row", view.seat, slot), Play(cards, slot)


def _shifting(view: View, cards: _Cards) -> _Drops:
    for slot in range(view.rules.row_slots):
        yield Place("row", view.seat, slot), Shift(len(cards), slot)


def _blocking(view: View, cards: _Cards) -> _Drops:
    # A block uses one card. If several are picked and the first is a number card, offer a block
    # with it, so that the player is told why it is illegal.
    if len(cards) > 1 and cards[0] >= view.rules.number_cards:
        return
    for seat in range(len(view.players)):
        if seat != view.seat:
            for slot in range(view.rules.row_slots):
                yield Place("row", seat, slot), Block(cards[0], seat, slot)


def _drawing(view: View) -> _Drops:
    if view.seat is not None:
        yield Place("hand", view.seat), Draw()
