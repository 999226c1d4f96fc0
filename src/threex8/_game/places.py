"""The places of the table, the cards that lie in each, and the moves of cards between them."""

from collections.abc import Iterable, Mapping
from typing import Literal, SupportsIndex, assert_never, final, get_args

import attrs

from threex8._core.rules import LIMITS, MAX_BLOCKERS
from threex8._core.views import View
from threex8._game import events as ev
from threex8._hooks import JsonValue
from threex8._util.arguments import (
    instance_of,
    integer_in,
    items,
    optional_integer,
    require,
    wrong_type,
)
from threex8._util.errors import InvalidValueError
from threex8._util.text import quoted
from threex8._util.values import FrozenDict

_MAX_CARDS = LIMITS["colours"][1] * LIMITS["cards_per_colour"][1] + MAX_BLOCKERS
_Kind = Literal["row", "hand", "display", "draw_pile", "discard", "removed"]


@final
@attrs.frozen
class Place(JsonValue):
    """Where cards can lie, such as ``Place("row", player=1, row=2)`` or ``Place("display")``.

    :raises InvalidValueError: if there is no such kind, or ``player`` and ``row`` do not fit it.

    Attributes:
        kind: ``"row"``, ``"hand"``, ``"display"``, ``"draw_pile"``, ``"discard"``, or ``"removed"``
            for the blockers that have left the game.
        player: Whose row or hand it is. None for the other kinds.
        row: A row's slot. None for the other kinds.
    """

    kind: _Kind = attrs.field(validator=instance_of(str))
    player: int | None = attrs.field(default=None, converter=optional_integer)
    row: int | None = attrs.field(default=None, converter=optional_integer)

    def __attrs_post_init__(self) -> None:
        if self.kind not in get_args(_Kind):
            kinds = ", ".join(get_args(_Kind))
            raise InvalidValueError(f"kind must be one of {kinds}, not {quoted(self.kind)}")
        for name, needed in ("player", self.kind in ("row", "hand")), ("row", self.kind == "row"):
            if needed != (getattr(self, name) is not None):
                verb = "needs a" if needed else "has no"
                raise InvalidValueError(f'a place of the kind "{self.kind}" {verb} {name}')

    def __repr__(self) -> str:
        parts = {"player": self.player, "row": self.row}
        given = [f", {name}={value}" for name, value in parts.items() if value is not None]
        return f"Place({self.kind!r}{''.join(given)})"


DISPLAY = Place("display")
DRAW_PILE = Place("draw_pile")
DISCARD = Place("discard")
REMOVED = Place("removed")


def cards_or_unknown(cards: Iterable[SupportsIndex | None]) -> tuple[int | None, ...]:
    """Cards as plain integers, with None for a hidden one."""
    return tuple(map(optional_integer, items(cards, "cards")))


@final
@attrs.frozen
class Move(JsonValue):
    """Cards that go from one place to another, from :func:`moves` or :func:`drag`.

    Attributes:
        cards: The cards, in the order in which they arrive. A card that the event does not name,
            as in a reshuffle or another player's draw, is None.
        source: Where they were.
        target: Where they go.
    """

    cards: tuple[int | None, ...] = attrs.field(converter=cards_or_unknown)
    source: Place = attrs.field(validator=instance_of(Place))
    target: Place = attrs.field(validator=instance_of(Place))


def moves(event: ev.Event) -> tuple[Move, ...]:
    """The cards that an event moves, in one form for every class of event.

    Carry them out in order with :func:`moved`, and every card lies where it belongs.

    >>> import threex8 as tx
    >>> tx.moves(tx.CardTaken(player=1, card=57))
    (Move(cards=(57,), source=Place('display'), target=Place('hand', player=1)),)

    :param event: one event, redacted or not.
    :returns: its moves, or ``()`` if no card moves.
    :raises WrongTypeError: if it is given no event, for example a tuple of them.
    """
    if not isinstance(event, ev.Event):
        raise wrong_type("event", "one event", event)
    move = move_of(event)
    return (move,) if move and move.cards else ()


def move_of(event: ev.Event) -> Move | None:
    """The move that an event stands for. The move of an empty display has no cards."""
    match event:
        case ev.CardsPlayed(player, cards, row):
            return Move(cards, Place("hand", player), Place("row", player, row))
        case ev.CardsShifted(player, cards, row, to):
            return Move(cards, Place("row", player, row), Place("row", player, to))
        case ev.BlockerPlaced(player, card, target, row):
            return Move([card], Place("hand", player), Place("row", target, row))
        case ev.BlockerLifted(player, card, row):
            return Move([card], Place("row", player, row), REMOVED)
        case ev.RowCompleted(player, cards, row):  # R3: the lowest card stays
            return Move(cards[1:], Place("row", player, row), DISCARD)
        case ev.RowDiscarded(player, cards, row, blocker):
            cards += () if blocker is None else (blocker,)
            return Move(cards, Place("row", player, row), DISCARD)
        case ev.DisplayDiscarded(_, cards):
            return Move(cards, DISPLAY, DISCARD)
        case ev.DisplayRefilled(card):
            return Move([card], DRAW_PILE, DISPLAY)
        case ev.CardDrawn(player, drawn):
            return Move([drawn], DRAW_PILE, Place("hand", player))
        case ev.CardTaken(player, card):
            return Move([card], DISPLAY, Place("hand", player))
        case ev.Reshuffled(count):
            return Move([None] * integer_in(count, 0, _MAX_CARDS, "count"), DISCARD, DRAW_PILE)
        case ev.DrawsLapsed() | ev.Passed() | ev.TurnEnded() | ev.PhaseChanged() | ev.GameWon():
            return None
        case _:
            assert_never(event)


def layout(view: View) -> Mapping[Place, tuple[int | None, ...]]:
    """Which cards lie in each place of the table. A card that the viewer cannot see is None.

    Every card of the deck lies in one place, and an empty place has ``()``. A row is its cards and
    then its blocker. A hand ascends, with its hidden cards last. In the display and on the face-up
    piles, the newest card is last.

    >>> import threex8 as tx
    >>> layout = tx.layout(tx.view(tx.new_game(2, deck=range(120)), 0))
    >>> layout[tx.Place("hand", player=0)], layout[tx.Place("hand", player=1)]
    ((3, 4, 5, 6), (None, None, None, None))

    :param view: what a seat or a spectator sees.
    :returns: a read-only mapping with every place.
    """
    require(view, View, "view")
    cards: dict[Place, tuple[int | None, ...]] = {
        DRAW_PILE: (None,) * view.draw_pile_size,
        DISPLAY: view.display,
        DISCARD: view.discard,
        REMOVED: view.removed,
    }
    for seat, player in enumerate(view.players):
        seen = player.known if player.hand is None else player.hand
        cards[Place("hand", seat)] = seen + (None,) * (player.hand_size - len(seen))
        for slot, row in enumerate(player.rows):
            blocker = () if row.blocker is None else (row.blocker,)
            cards[Place("row", seat, slot)] = row.cards + blocker
    return FrozenDict(cards)


def moved(
    layout: Mapping[Place, tuple[int | None, ...]], move: Move
) -> Mapping[Place, tuple[int | None, ...]]:
    """The layout after one move. It judges no rule.

    Carry out the :func:`moves` of an action's redacted events, and the result is the
    :func:`layout` of the next view.

    >>> import threex8 as tx
    >>> hand, row = tx.Place("hand", player=1), tx.Place("row", player=1, row=0)
    >>> before = tx.layout(tx.view(tx.new_game(2, deck=range(120)), 0))
    >>> after = tx.moved(before, tx.Move([57], hand, row))
    >>> after[hand], after[row]
    ((None, None, None), (57,))

    :param layout: from :func:`layout` or from this function. It stays as it is.
    :param move: a card that it names may be one of the source's hidden cards.
    :returns: a read-only mapping with every place.
    :raises InvalidValueError: if the layout lacks a place of the move, or the cards cannot be at
        its source.
    """
    require(layout, Mapping, "layout")
    require(move, Move, "move")
    after = dict(layout)
    after[move.source] = _left_behind(layout, move)
    after[move.target] = _arranged(move.target, cards_at(after, move.target) + move.cards)
    return FrozenDict(after)


def cards_at(
    layout: Mapping[Place, tuple[int | None, ...]], place: Place
) -> tuple[int | None, ...]:
    """The cards of one place, which the table must have."""
    if place not in layout:
        raise InvalidValueError(f"this table has no {place}")
    return tuple(layout[place])


def _left_behind(
    layout: Mapping[Place, tuple[int | None, ...]], move: Move
) -> tuple[int | None, ...]:
    """The cards that a move leaves at its source."""
    left = list(cards_at(layout, move.source))
    if move == Move([None] * len(left), DISCARD, DRAW_PILE):  # a reshuffle names no card
        return ()
    for card in move.cards:
        # A card that lies face up nowhere is one of the source's hidden cards.
        is_face_up = card is not None and any(card in cards for cards in layout.values())
        shown_as = card if is_face_up else None
        if shown_as not in left:
            name = "a hidden card" if card is None else f"card {card}"
            raise InvalidValueError(f"{name} does not lie in {move.source}")
        left.remove(shown_as)
    return tuple(left)


def _arranged(place: Place, cards: tuple[int | None, ...]) -> tuple[int | None, ...]:
    """Cards as `layout` gives them for a place."""
    if place == DRAW_PILE:
        return (None,) * len(cards)
    if place.kind in ("hand", "row"):  # a blocker is above every number, so it comes last
        seen = sorted([card for card in cards if card is not None])
        return (*seen, *[None] * cards.count(None))
    return cards
