"""Following a game from its events alone. No rule is applied here: events say what moved."""

from collections.abc import Iterable
from typing import assert_never

from attrs import evolve

from threex8._checks.arguments import instances, require
from threex8._checks.errors import InvalidStateError, InvalidValueError
from threex8._core.rows import EMPTY_ROW, Row
from threex8._frontend import events as ev
from threex8._frontend.sampling import validate_view
from threex8._frontend.views import PlayerView, View


class _MismatchError(Exception):
    """An event does not match the view."""


def advance(view: View, events: Iterable[ev.Event]) -> View:
    """A seat's next view, from all the events of one :func:`step`, redacted for that seat.

    >>> state = tx.new_game(2, seed=7)
    >>> after, events = tx.step(state, tx.GrowHand())
    >>> tx.advance(tx.view(state, 1), [tx.redact(e, 1) for e in events]) == tx.view(after, 1)
    True

    :raises InvalidValueError: if there are no events, or they do not fit the view. Not every lost
        or repeated step shows in this way, so compare ``ply`` too.
    """
    require(view, View, "view")
    events = instances(events, ev.Event, "events")
    if not events:
        raise InvalidValueError("events is empty, but every step has at least one")
    try:
        for event in events:
            view = _apply_event(view, event)
        validate_view(view)
    except (_MismatchError, InvalidStateError) as error:
        raise InvalidValueError(f"the events do not follow from this view: {error}") from None
    return evolve(view, ply=view.ply + 1)


def _apply_event(view: View, event: ev.Event) -> View:
    _expect(getattr(event, "player", view.current) == view.current, "it is another seat's turn")
    match event:
        case ev.CardsPlayed(player, cards, slot):
            return _extend(_from_hand(view, cards), slot, cards)
        case ev.CardsShifted(player, cards, slot, to):
            rest = _without(_row(view, player, slot).cards, cards)
            return _extend(_set_row(view, player, slot, Row(rest)), to, cards)
        case ev.BlockerPlaced(_, card, target, slot):
            blocked = evolve(_row(view, target, slot), blocker=card)
            return _set_row(_from_hand(view, (card,)), target, slot, blocked)
        case ev.BlockerLifted(player, card, slot):
            view = _set_row(view, player, slot, evolve(_row(view, player, slot), blocker=None))
            return evolve(view, removed=(*view.removed, card))
        case ev.RowCompleted(player, cards, slot):
            _expect(_row(view, player, slot).cards == cards, "the row has other cards")
            view = _set_row(view, player, slot, Row(cards[:1], completed=True))
            return evolve(view, discard=view.discard + cards[1:])
        case ev.RowDiscarded(player, cards, slot, blocker):
            _expect(_row(view, player, slot) == Row(cards, blocker), "the row has other cards")
            gone = cards if blocker is None else (*cards, blocker)
            return evolve(_set_row(view, player, slot, EMPTY_ROW), discard=view.discard + gone)
        case ev.DisplayDiscarded(_, cards):
            return evolve(view, display=_without(view.display, cards), discard=view.discard + cards)
        case ev.DisplayRefilled(card):
            size = view.draw_pile_size - 1
            return evolve(view, display=(*view.display, card), draw_pile_size=size)
        case ev.CardDrawn(_, drawn):
            return evolve(_to_hand(view, drawn, ()), draw_pile_size=view.draw_pile_size - 1)
        case ev.CardTaken(_, card):
            return evolve(_to_hand(view, card, (card,)), display=_without(view.display, (card,)))
        case ev.Reshuffled(count):
            return evolve(view, draw_pile_size=count, discard=(), shuffles=view.shuffles + 1)
        case ev.TurnEnded(_, next_player):
            _expect(next_player in range(len(view.players)), "there is no such seat")
            return evolve(view, current=next_player, turn=view.turn + 1)
        case ev.PhaseChanged(_, phase):
            _expect(phase != view.phase, "it is in that phase already")
            return evolve(view, phase=phase)
        case ev.DrawsLapsed() | ev.Passed() | ev.GameWon():
            return view
        case _:
            assert_never(event)


def _expect(condition: bool, otherwise: str) -> None:
    if not condition:
        raise _MismatchError(otherwise)


def _without(cards: tuple[int, ...], gone: tuple[int, ...]) -> tuple[int, ...]:
    _expect(set(gone) <= set(cards), "a card is not where the event takes it from")
    return tuple(card for card in cards if card not in gone)


def _row(view: View, seat: int, slot: int) -> Row:
    exists = seat in range(len(view.players)) and slot in range(view.rules.row_slots)
    _expect(exists, "there is no such row")
    return view.players[seat].rows[slot]


def _set_player(view: View, seat: int, player: PlayerView) -> View:
    return evolve(view, players=(*view.players[:seat], player, *view.players[seat + 1 :]))


def _set_row(view: View, seat: int, slot: int, row: Row) -> View:
    player = view.players[seat]
    rows = (*player.rows[:slot], row, *player.rows[slot + 1 :])
    return _set_player(view, seat, evolve(player, rows=rows))


def _extend(view: View, slot: int, cards: tuple[int, ...]) -> View:
    row = _row(view, view.current, slot)
    return _set_row(view, view.current, slot, evolve(row, cards=row.cards + cards))


def _from_hand(view: View, cards: tuple[int, ...]) -> View:
    mover = view.players[view.current]
    hand = None if mover.hand is None else _without(mover.hand, cards)
    known = [card for card in mover.known if card not in cards]
    size = mover.hand_size - len(cards)
    return _set_player(view, view.current, PlayerView(hand, size, mover.rows, known))


def _to_hand(view: View, card: int | None, known: tuple[int, ...]) -> View:
    mover = view.players[view.current]
    hand = mover.hand
    if hand is not None:
        if card is None:
            raise _MismatchError("they were redacted for another seat")
        hand += (card,)
    after = PlayerView(hand, mover.hand_size + 1, mover.rows, mover.known + known)
    return _set_player(view, view.current, after)
