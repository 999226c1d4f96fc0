"""Starting points other than a shuffled deal: a real table's first view, and a made-up position."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import SupportsIndex, TypeVar

import attrs

from threex8._core.deal import new_game, shuffled
from threex8._core.invariants import validate
from threex8._core.rules import EMPTY_ROW, STANDARD, Row, Rules, card_name
from threex8._core.state import Choosing, Phase, Player, State
from threex8._core.views import View, view
from threex8._util.arguments import cards_in_order, integer_in, items, require
from threex8._util.errors import InvalidValueError

_T = TypeVar("_T")
_Cards = Iterable[SupportsIndex]
_CHOOSING = Choosing()


def new_view(
    players: SupportsIndex = 2,
    *,
    seat: SupportsIndex | None,
    display: Iterable[SupportsIndex],
    hand: Iterable[SupportsIndex] = (),
    first: SupportsIndex = 0,
    rules: Rules = STANDARD,
) -> View:
    """What a seat sees once somebody else has dealt. :func:`follow` goes on from there.

    >>> import threex8 as tx
    >>> seen = tx.new_view(3, seat=0, hand=[5, 17, 18, 60], display=[2, 44, 91])
    >>> seen.draw_pile_size, seen.players[1].hand_size
    (105, 4)

    :param players: 2, 3 or 4.
    :param seat: whose view it is, or None for a spectator.
    :param display: the face-up cards.
    :param hand: the seat's cards. A spectator has none.
    :param first: the seat that starts.
    :param rules: the rules to play by.
    :returns: the view before the first action.
    :raises InvalidValueError: if an argument is out of range, a card does not exist or is named
        twice, or the hand or the display has not as many cards as the rules deal.
    """
    # Any deal checks the other arguments, and tells how many cards the hand and the display have.
    model = view(new_game(players, seed=0, rules=rules, first=first), seat)
    own = _cards(hand, "hand")
    face_up = _cards(display, "display")
    for name, cards, dealt in ("hand", own, model.hand), ("display", face_up, model.display):
        if len(cards) != len(dealt):
            raise InvalidValueError(f"{name} must have {len(dealt)} cards, not {len(cards)}")
    hands = {} if model.seat is None else {model.seat: own}
    state = new_position(players, hands=hands, display=face_up, current=first, seed=0, rules=rules)
    return view(state, seat)


def new_position(
    players: SupportsIndex = 2,
    *,
    hands: Mapping[int, Iterable[SupportsIndex]] | None = None,
    rows: Mapping[int, Iterable[Row | Iterable[SupportsIndex]]] | None = None,
    display: Iterable[SupportsIndex] | None = None,
    top: Iterable[SupportsIndex] = (),
    discard: Iterable[SupportsIndex] = (),
    removed: Iterable[SupportsIndex] = (),
    current: SupportsIndex = 0,
    phase: Phase = _CHOOSING,
    seed: SupportsIndex | None = None,
    rules: Rules = STANDARD,
) -> State:
    """A position for a puzzle or a test: name the cards that matter, and the rest are dealt.

    What you name is exactly so. The other cards are shuffled and dealt as in :func:`new_game` to
    the display and the hands that you leave out, and what is left lies in the draw pile.

    >>> import threex8 as tx
    >>> state = tx.new_position(hands={0: [58, 59]}, rows={0: [[3, 12, 25, 31, 44, 50]]}, seed=1)
    >>> state.players[0].hand, len(state.players[1].hand), len(state.display)
    ((58, 59), 4, 3)

    :param players: 2, 3 or 4.
    :param hands: whole hands, by seat.
    :param rows: by seat, the rows from the first slot on. Each is its cards, or a :class:`Row` if
        it is blocked or completed. The other slots are empty.
    :param display: the whole display.
    :param top: the top cards of the draw pile, top first.
    :param discard: the discard pile, newest last.
    :param removed: the blockers that have left the game.
    :param current: the seat to move.
    :param phase: which decision comes next.
    :param seed: as for :func:`new_game`. It decides the other cards, and the reshuffles.
    :param rules: the rules to play by.
    :returns: a valid state, with its counters at 0.
    :raises InvalidValueError: if an argument is out of range, a card does not exist or is named
        twice, or too few cards are left to deal.
    :raises InvalidStateError: if :func:`validate` refuses the position.
    """
    # An ordinary deal checks the arguments, and supplies all that the caller leaves out.
    model = new_game(players, seed=seed, rules=rules)
    seats = len(model.players)
    held = {seat: _cards(cards, "a hand") for seat, cards in _by_seat(hands, seats, "hands")}
    slots = {seat: _slots(given, rules) for seat, given in _by_seat(rows, seats, "rows")}
    face_up = None if display is None else _cards(display, "display")
    top = _cards(top, "top")
    discard = _cards(discard, "discard")
    removed = _cards(removed, "removed")

    named = Counter([*(face_up or ()), *top, *discard, *removed])
    named.update(card for hand in held.values() for card in hand)
    for row in [row for own in slots.values() for row in own]:
        named.update(row.cards if row.blocker is None else (*row.cards, row.blocker))
    _check_named(named, rules)
    pile = list(shuffled([card for card in rules.cards if card not in named], model.seed, 0))

    def deal(count: int, place: str) -> tuple[int, ...]:
        if len(pile) < count:
            raise InvalidValueError(f"too few cards are left to deal {place}: name its cards")
        return tuple([pile.pop(0) for _ in range(count)])

    if face_up is None:
        face_up = deal(len(model.display), "the display")
    table = []
    for seat, dealt in enumerate(model.players):
        hand = held[seat] if seat in held else deal(len(dealt.hand), f"the hand of seat {seat}")
        table.append(Player(hand, slots.get(seat, dealt.rows)))
    state = attrs.evolve(
        model,
        players=table,
        draw_pile=[*top, *pile],
        display=face_up,
        discard=discard,
        removed=removed,
        current=integer_in(current, 0, seats - 1, "current"),
        phase=phase,
    )
    validate(state)
    return state


def _cards(cards: _Cards, name: str) -> tuple[int, ...]:
    return cards_in_order(items(cards, name))


def _by_seat(given: Mapping[int, _T] | None, seats: int, name: str) -> list[tuple[int, _T]]:
    if given is None:
        return []
    require(given, Mapping, name)
    return [(integer_in(seat, 0, seats - 1, f"a seat in {name}"), given[seat]) for seat in given]


def _slots(given: Iterable[Row | _Cards], rules: Rules) -> list[Row]:
    rows = items(given, "a seat's rows")
    integer_in(len(rows), 0, rules.row_slots, "the number of a seat's rows")
    made = [row if isinstance(row, Row) else Row(_cards(row, "each row")) for row in rows]
    return made + [EMPTY_ROW] * (rules.row_slots - len(made))


def _check_named(named: Counter[int], rules: Rules) -> None:
    for card, count in named.items():
        if card not in rules.cards:
            raise InvalidValueError(f"there is no card {card}")
        if count > 1:
            raise InvalidValueError(f"{card_name(card, rules)} is named more than once")
