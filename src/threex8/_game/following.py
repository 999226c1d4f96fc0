"""Following a game that somebody else deals, from one seat's view: by its actions or its events.

The core judges each action and carries it out, on a table whose hidden cards are placeholders.
This module adds only where cards can come from.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple, SupportsIndex

from threex8._core import actions
from threex8._core.actions import Action, Block, Pass, Play
from threex8._core.legality import find_violation
from threex8._core.reasons import IllegalActionError, Reason, Violation
from threex8._core.rules import card_name, seat_label
from threex8._core.views import View
from threex8._core.views import view as view_of
from threex8._game import events as ev
from threex8._game.hidden import UNSEEN, HiddenCards, validate_view, whereabouts, with_placeholders
from threex8._game.stepping import ReportingTable
from threex8._util.arguments import cards_in_order, instances, items, wrong_type
from threex8._util.errors import InvalidValueError


def follow(
    view: View, action: Action, *, shown: Iterable[SupportsIndex] = ()
) -> tuple[View, tuple[ev.Event, ...]]:
    """Like :func:`step`, for a view: what a seat sees after the action of whoever is to move.

    Another player's action is accepted if some hand that fits the view allows it. A
    :class:`Transcript` remembers the past too, and so notices more mistakes after a reshuffle.

    >>> import threex8 as tx
    >>> seen = tx.new_view(2, seat=0, hand=[5, 17, 18, 60], display=[2, 44, 91])
    >>> seen, events = tx.follow(seen, tx.GrowHand(), shown=[7, 30, 31])
    >>> seen, events = tx.follow(seen, tx.Draw(), shown=[57])
    >>> seen.hand, seen.display
    ((5, 17, 18, 57, 60), (7, 30, 31))
    >>> tx.follow(seen, tx.Play([57], row=0))
    Traceback (most recent call last):
    threex8._core.reasons.IllegalActionError: Player 2 cannot hold 57: it is in your hand

    :param view: what a seat or a spectator saw before.
    :param action: the action of the seat to move.
    :param shown: the cards that the action brings from the draw pile into this seat's sight, in the
        order of the events: an own draw, and the display's refills. :func:`count_shown` tells how
        many there are.
    :returns: the next view, and the events, redacted for the view's seat.
    :raises IllegalActionError: if no hand that fits the view allows the action.
    :raises InvalidValueError: if ``shown`` has too many cards, too few, or one that cannot come
        from the draw pile.
    :raises InvalidStateError: if no valid state gives the view.
    """
    after = follow_knowing(view, validate_view(view), action, shown)
    return after.view, after.events


def count_shown(view: View, action: Action) -> int:
    """How many cards :func:`follow` needs in ``shown`` for an action.

    >>> import threex8 as tx
    >>> seen = tx.new_view(2, seat=0, hand=[5, 17, 18, 60], display=[2, 44, 91])
    >>> tx.count_shown(seen, tx.GrowHand()), tx.count_shown(seen, tx.Play([5], row=0))
    (3, 0)

    :param view: what a seat or a spectator sees.
    :param action: the action of the seat to move.
    :returns: the number of cards. After the seat's own ``Draw`` the first is the drawn one, and all
        others go to the display.
    :raises IllegalActionError: if no hand that fits the view allows the action.
    :raises InvalidStateError: if no valid state gives the view.
    """
    validate_view(view)
    return len(cards_shown(preview(view, action)[1]))


class Followed(NamedTuple):
    """What a seat knows after an action."""

    view: View
    events: tuple[ev.Event, ...]
    hidden: HiddenCards


def follow_knowing(
    view: View, hidden: HiddenCards, action: Action, shown: Iterable[SupportsIndex]
) -> Followed:
    """Like `follow`, for a valid view and all that is known of its hidden cards."""
    if isinstance(shown, set | frozenset):
        raise wrong_type("shown", "a sequence", shown)
    cards = cards_in_order(items(shown, "shown"))
    laid, hidden = _check_action(view, hidden, action)
    table = _FollowingTable(view, laid, cards)
    after, events = table.follow(action)
    _check_count(view, cards, len(cards_shown(events)))
    for event in events:
        match event:
            case ev.Reshuffled():
                hidden = hidden.after_reshuffling(table.reshuffled)
            case ev.CardDrawn(seat, None):
                hidden = hidden.after_drawing(seat)
            case ev.CardDrawn(_, int(card)) | ev.DisplayRefilled(card):
                _check_drawable(view, hidden, card, cards)
                hidden = hidden.after_showing(card)
    return Followed(after, events, hidden)


def preview(view: View, action: Action) -> tuple[View, tuple[ev.Event, ...]]:
    """Like `follow` before any card is shown: each such card is `UNSEEN`.

    The result is no valid view, but the rest of the turn can be previewed from it.
    """
    laid, _ = _check_action(view, HiddenCards.of(view), action)
    return _FollowingTable(view, laid, ()).follow(action)


def cards_shown(events: Iterable[ev.Event]) -> tuple[int, ...]:
    """The cards that events bring from the draw pile into sight. A redacted draw brings none."""
    drawn = [event.card for event in events if isinstance(event, ev.CardDrawn | ev.DisplayRefilled)]
    return tuple([card for card in drawn if card is not None])


class _FollowingTable(ReportingTable):
    """A table that puts each shown card on top of the draw pile just as it is needed."""

    def __init__(self, view: View, laid: Sequence[int], shown: Iterable[int]) -> None:
        super().__init__(with_placeholders(view, laid), _face_down)
        self.reshuffled: tuple[int, ...] = ()
        self._seat = view.seat
        self._shown = iter(shown)

    def follow(self, action: Action) -> tuple[View, tuple[ev.Event, ...]]:
        after, events = self.report(action)
        return view_of(after, self._seat), tuple([ev.redact(each, self._seat) for each in events])

    def reshuffle(self) -> None:
        self.reshuffled = self.discard
        super().reshuffle()

    def turn_up(self) -> None:
        self._show_top_card()
        super().turn_up()

    def draw(self) -> None:
        if self.current == self._seat:
            self._show_top_card()
        super().draw()

    def _show_top_card(self) -> None:
        self.draw_pile = (next(self._shown, UNSEEN), *self.draw_pile[1:])


def _face_down(cards: tuple[int, ...], seed: int, number: int) -> tuple[int, ...]:
    """Takes the place of the shuffle, whose order a seat cannot know."""
    return (UNSEEN,) * len(cards)


def _check_action(view: View, hidden: HiddenCards, action: Action) -> tuple[list[int], HiddenCards]:
    """Judge an action with the hand that suits it best, of those that the mover can have.

    Returns the hidden cards that it lays down, and what is known of the others after that.
    """
    mover = view.players[view.current]
    laid = []
    if mover.hand is None:
        for card in _cards_from_hand(action):
            if hidden.may_hold(view.current, card):
                laid.append(card)
                hidden = hidden.after_laying(view.current, card)
    hand = tuple(sorted([*mover.known, *laid])) if mover.hand is None else mover.hand
    if violation := find_violation(view, hand, action, None):
        raise IllegalActionError(violation, _naming_the_card(view, hidden, violation))
    if mover.hand is None and isinstance(action, Pass):
        hidden = hidden.after_passing(view)
        if not hidden.can_be_dealt():
            message = f"Player {seat_label(view.current)} must hold a card to lay down"
            raise IllegalActionError(Violation(Reason.CANNOT_PASS), f"{message}, and cannot pass")
    return laid, hidden


def _cards_from_hand(action: Action) -> tuple[int, ...]:
    if isinstance(action, Play):
        return action.cards
    return (action.card,) if isinstance(action, Block) else ()


_MISSING_CARD = (Reason.NOT_IN_HAND, Reason.BLOCKER_NOT_IN_HAND, Reason.NOT_ON_DISPLAY)


def _naming_the_card(view: View, hidden: HiddenCards, violation: Violation) -> str:
    """The sentence for a card that is not where an action takes it from. Otherwise empty."""
    if violation.reason not in _MISSING_CARD:
        return ""
    card = violation.cards[0]
    name = card_name(card, view.rules)
    why = whereabouts(view, card)
    if violation.reason is Reason.NOT_ON_DISPLAY:
        claim = f"{name} is not on the display"
    elif view.seat == view.current:
        claim = f"You do not hold {name}"
    else:
        claim = f"Player {seat_label(view.current)} cannot hold {name}"
        why = why or _why_not_held(hidden, view.current, card)
    return f"{claim}: {why}" if why else claim


def _why_not_held(hidden: HiddenCards, seat: int, card: int) -> str:
    pile = hidden.pile_of(card)
    assert pile is not None
    if not any(each.held[seat] for each in hidden.piles):
        return "the hand has no other unknown card"
    if pile.held[seat]:
        return "a pass has ruled that out"
    if pile is hidden.piles[-1]:
        return "it was reshuffled, and the hand has no other card that was drawn since"
    return "since the reshuffle it can only be in another hand"


def _check_count(view: View, shown: tuple[int, ...], needed: int) -> None:
    if len(shown) != needed:
        names = [card_name(card, view.rules) for card in shown[: needed + 1]]
        if len(shown) > needed:
            fault = f"{names[-1]} is one too many"
        else:
            fault = f"shown has only {' '.join(names)}" if names else "shown is empty"
        cards = "1 card" if needed == 1 else f"{needed} cards"
        raise InvalidValueError(f"this action shows {cards} from the draw pile: {fault}")


def _check_drawable(view: View, hidden: HiddenCards, card: int, shown: tuple[int, ...]) -> None:
    if card not in hidden.drawable:
        if shown.count(card) > 1:
            why = "it is named twice"
        else:
            why = whereabouts(view, card) or "it was not among the reshuffled cards"
        name = card_name(card, view.rules)
        raise InvalidValueError(f"{name} cannot come from the draw pile: {why}")


def advance(view: View, events: Iterable[ev.Event]) -> View:
    """A seat's next view, from all the events of one :func:`step`, or of several in a row.

    The events must be exactly those that a legal action gives, as :func:`follow` judges it.

    >>> import threex8 as tx
    >>> state = tx.new_game(2, seed=7)
    >>> after, events = tx.step(state, tx.GrowHand())
    >>> tx.advance(tx.view(state, 1), [tx.redact(e, 1) for e in events]) == tx.view(after, 1)
    True

    :param view: what a seat or a spectator saw before.
    :param events: the events in order, redacted for that seat.
    :returns: the view after them. With no events, that is the same view.
    :raises InvalidValueError: if the events do not follow from the view. That does not catch every
        lost or repeated step, so number your messages too.
    :raises InvalidStateError: if no valid state gives the view.
    """
    validate_view(view)
    events = instances(events, ev.Event, "events")
    done = 0
    try:
        while done < len(events):
            action = _action_behind(view, events[done])
            _, expected = preview(view, action)
            view = _follow_step(view, action, events[done : done + len(expected)], expected)
            done += len(expected)
    except (IllegalActionError, InvalidValueError) as error:
        raise InvalidValueError(f"the events do not follow from this view: {error}") from None
    return view


def _action_behind(view: View, first: ev.Event) -> actions.Action:
    """The only action whose events can begin with this one."""
    if getattr(first, "player", view.current) != view.current:
        raise InvalidValueError("it is another seat's turn")
    match first:
        case ev.CardsPlayed(_, cards, row):
            return actions.Play(cards, row)
        case ev.CardsShifted(_, cards, _, to):
            return actions.Shift(len(cards), to)
        case ev.BlockerPlaced(_, card, target, row):
            return actions.Block(card, target, row)
        case ev.RowDiscarded(_, _, row):
            return actions.DiscardRow(row)
        case ev.DisplayDiscarded():
            return actions.GrowHand()
        case ev.CardTaken(_, card):
            return actions.Take(card)
        case ev.CardDrawn() | ev.Reshuffled():
            return actions.Draw()
        case ev.Passed():
            return actions.Pass()
        case _:  # it has no event of its own
            return actions.SkipShift()


def _follow_step(
    view: View, action: actions.Action, given: Sequence[ev.Event], expected: Sequence[ev.Event]
) -> View:
    """The view after one action, if the given events are its own."""
    seen = [ev.redact(event, view.seat) for event in given]
    if view.seat is not None and ev.CardDrawn(view.seat, None) in seen:
        raise InvalidValueError("they were redacted for another seat")
    for found, wanted in zip_longest(seen, expected):
        # A preview cannot know the cards from the draw pile, so those are left to `follow`.
        shows_a_card = bool(cards_shown([wanted]))
        if found != wanted and not (shows_a_card and _alike(found, wanted)):
            name = type(wanted).__name__ if shows_a_card else wanted
            raise InvalidValueError(f"expected {name}, found {found or 'no more events'}")
    after, _ = follow(view, action, shown=cards_shown(seen))
    # Events that were not redacted name the cards that other seats drew. Those must be hidden ones.
    for card in cards_shown(event for event in given if event not in seen):
        if where := whereabouts(after, card):
            raise InvalidValueError(f"{card_name(card, view.rules)} cannot be drawn: {where}")
    return after


def _alike(one: ev.Event | None, other: ev.Event) -> bool:
    """Whether two events are of one class and one player, whatever their cards."""
    same_player = getattr(one, "player", None) == getattr(other, "player", None)
    return type(one) is type(other) and same_player
