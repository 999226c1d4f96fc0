"""Following a game from its events alone: each step is followed, and must give those events."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from threex8._checks.arguments import instances
from threex8._checks.errors import InvalidValueError
from threex8._core import actions
from threex8._core.errors import IllegalActionError
from threex8._frontend import events as ev
from threex8._frontend.determinizing import validate_view
from threex8._frontend.following import cards_shown, follow, preview
from threex8._frontend.views import View
from threex8._frontend.whereabouts import card_name, whereabouts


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
    :returns: the view after them.
    :raises InvalidValueError: if there are no events, or they do not follow from the view. Not
        every lost or repeated step shows in this way, so compare ``ply`` too.
    :raises InvalidStateError: if no valid state gives the view.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    validate_view(view)
    events = instances(events, ev.Event, "events")
    if not events:
        raise InvalidValueError("events is empty, but every step has at least one")
    done = 0
    try:
        while done < len(events):
            action = _action_behind(view, events[done])
            expected = preview(view, action)[1]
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
        if found != wanted and not (cards_shown([wanted]) and _alike(found, wanted)):
            name = type(wanted).__name__ if cards_shown([wanted]) else wanted
            raise InvalidValueError(f"expected {name}, found {found or 'no more events'}")
    after = follow(view, action, shown=cards_shown(seen))[0]
    for card in cards_shown(event for event in given if event not in seen):  # not redacted
        if where := whereabouts(after, card):
            raise InvalidValueError(f"{card_name(card, view.rules)} cannot be drawn: {where}")
    return after


def _alike(one: ev.Event | None, other: ev.Event) -> bool:
    same_player = getattr(one, "player", None) == getattr(other, "player", None)
    return type(one) is type(other) and same_player
