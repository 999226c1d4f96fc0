"""Cards moving between places: what a frontend animates, and what a player drags."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Literal, SupportsIndex, assert_never, final, get_args

import attrs

from threex8._core.actions import Action, Block, Play, Shift
from threex8._core.legality import why_illegal
from threex8._core.rules import LIMITS, MAX_BLOCKERS
from threex8._core.state import Shifting
from threex8._core.views import View
from threex8._game import events as ev
from threex8._hooks import JsonValue
from threex8._util.arguments import (
    instance_of,
    integer_in,
    items,
    optional_integer,
    require,
    sorted_cards,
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


_DISPLAY, _DRAW_PILE = Place("display"), Place("draw_pile")
_DISCARD, _REMOVED = Place("discard"), Place("removed")


def _cards_or_unknown(cards: Iterable[SupportsIndex | None]) -> tuple[int | None, ...]:
    return tuple(map(optional_integer, items(cards, "cards")))


@final
@attrs.frozen
class Move(JsonValue):
    """Cards that go from one place to another, from :func:`moves`.

    Attributes:
        cards: The cards, in the order in which they arrive. A card that the event does not name,
            as in a reshuffle or another player's draw, is None.
        source: Where they were.
        target: Where they go.
    """

    cards: tuple[int | None, ...] = attrs.field(converter=_cards_or_unknown)
    source: Place = attrs.field(validator=instance_of(Place))
    target: Place = attrs.field(validator=instance_of(Place))


def moves(event: ev.Event) -> tuple[Move, ...]:
    """The cards that an event moves, in one form for every class of event.

    Carry out the moves of an action's events in order, and every card lies where it belongs.

    >>> import threex8 as tx
    >>> tx.moves(tx.CardTaken(player=1, card=57))
    (Move(cards=(57,), source=Place('display'), target=Place('hand', player=1)),)

    :param event: one event, redacted or not.
    :returns: its moves, or ``()`` if no card moves.
    :raises WrongTypeError: if it is given no event, for example a tuple of them.
    """
    if not isinstance(event, ev.Event):
        raise wrong_type("event", "one event", event)
    move = _move_of(event)
    return (move,) if move and move.cards else ()


def _move_of(event: ev.Event) -> Move | None:
    match event:
        case ev.CardsPlayed(player, cards, row):
            return Move(cards, Place("hand", player), Place("row", player, row))
        case ev.CardsShifted(player, cards, row, to):
            return Move(cards, Place("row", player, row), Place("row", player, to))
        case ev.BlockerPlaced(player, card, target, row):
            return Move([card], Place("hand", player), Place("row", target, row))
        case ev.BlockerLifted(player, card, row):
            return Move([card], Place("row", player, row), _REMOVED)
        case ev.RowCompleted(player, cards, row):  # R3: the lowest card stays
            return Move(cards[1:], Place("row", player, row), _DISCARD)
        case ev.RowDiscarded(player, cards, row, blocker):
            cards += () if blocker is None else (blocker,)
            return Move(cards, Place("row", player, row), _DISCARD)
        case ev.DisplayDiscarded(_, cards):
            return Move(cards, _DISPLAY, _DISCARD)
        case ev.DisplayRefilled(card):
            return Move([card], _DRAW_PILE, _DISPLAY)
        case ev.CardDrawn(player, drawn):
            return Move([drawn], _DRAW_PILE, Place("hand", player))
        case ev.CardTaken(player, card):
            return Move([card], _DISPLAY, Place("hand", player))
        case ev.Reshuffled(count):
            return Move([None] * integer_in(count, 0, _MAX_CARDS, "count"), _DISCARD, _DRAW_PILE)
        case ev.DrawsLapsed() | ev.Passed() | ev.TurnEnded() | ev.PhaseChanged() | ev.GameWon():
            return None
        case _:
            assert_never(event)


def _by_place(actions: Mapping[Place, Action]) -> Mapping[Place, Action]:
    require(actions, Mapping, "targets and refused")
    return FrozenDict(actions)


@final
@attrs.frozen
class Hints(JsonValue):
    """What a player can do with the cards that they have picked, from :func:`hints`.

    Attributes:
        picked: The picked cards, ascending. While shifting, all the cards that would move.
        cards: The cards that could be picked as well, ascending.
        targets: The rows that take the picked cards, each with its legal action.
        refused: The other rows, each with the action that dropping the cards there asks for.
    """

    picked: tuple[int, ...] = attrs.field(converter=sorted_cards)
    cards: tuple[int, ...] = attrs.field(converter=sorted_cards)
    targets: Mapping[Place, Action] = attrs.field(converter=_by_place)
    refused: Mapping[Place, Action] = attrs.field(converter=_by_place)

    def action(self, place: Place) -> Action | None:
        """What dropping the picked cards on a place asks for, legal or not.

        If the action is not legal, :func:`why_illegal` gives the one refusal to show.

        :param place: any place.
        :returns: the action, or None if the drop means nothing. That is so when nothing is picked,
            when the place is no row, and for several blockers on an opponent's row.
        :raises WrongTypeError: if it is no ``Place``.
        """
        require(place, Place, "place")
        return self.targets.get(place) or self.refused.get(place)


def hints(view: View, picked: Iterable[SupportsIndex] = ()) -> Hints:
    """Which cards a player can pick next, and where the picked cards can go.

    Picking from :attr:`Hints.cards`, again and again, reaches exactly the legal plays, blocks and
    shifts.

    >>> import threex8 as tx
    >>> seen = tx.view(tx.new_game(2, deck=range(120)), 0)
    >>> hints = tx.hints(seen, picked=[4])
    >>> hints.cards, hints.targets[tx.Place("row", player=0, row=2)]
    ((3, 5, 6), Play(cards=(4,), row=2))

    :param view: the player's view. For a seat that is not to move, nothing can be picked.
    :param picked: cards of the hand, for a :class:`Play` or a :class:`Block`. While shifting, cards
        of the row just played to: the lowest stands for itself and all after it.
    :returns: the hints.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    require(view, View, "view")
    picked = _with_followers(view, sorted_cards(picked))
    targets, refused = {}, {}
    for place, action in _drops(view, picked):
        if why_illegal(view, action):
            refused[place] = action
        else:
            targets[place] = action
    more = [
        card
        for card in _shift_source(view) or view.hand
        if card not in picked and _can_drop(view, _with_followers(view, (*picked, card)))
    ]
    return Hints(picked, more, targets, refused)


def _shift_source(view: View) -> tuple[int, ...]:
    """The row that the viewer has just played to. Empty unless they are shifting."""
    if isinstance(view.phase, Shifting) and view.seat == view.current:
        return view.players[view.current].rows[view.phase.row].cards
    return ()


def _with_followers(view: View, picked: tuple[int, ...]) -> tuple[int, ...]:
    """The picked cards, each once. A card of the row to shift from brings those after it."""
    source = _shift_source(view)
    first = min([source.index(card) for card in picked if card in source], default=len(source))
    return tuple(sorted({*picked, *source[first:]}))


def _drops(view: View, picked: tuple[int, ...]) -> Iterator[tuple[Place, Action]]:
    """Each row on which dropping the cards asks for something, with that action."""
    if not picked or view.seat is None:
        return
    is_shift = set(picked) <= set(_shift_source(view))
    slots = range(view.rules.row_slots)
    for row in slots:
        yield (
            Place("row", view.seat, row),
            Shift(len(picked), row) if is_shift else Play(picked, row),
        )
    # A block names one card. Of several, a number card can stand for all, since it is refused.
    if len(picked) == 1 or picked[0] < view.rules.number_cards:
        for seat, row in product(range(len(view.players)), slots):
            if seat != view.seat:
                yield Place("row", seat, row), Block(picked[0], seat, row)


def _can_drop(view: View, picked: tuple[int, ...]) -> bool:
    return any(not why_illegal(view, action) for _, action in _drops(view, picked))
