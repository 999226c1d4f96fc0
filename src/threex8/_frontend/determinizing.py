"""Determinization: making a full state from a view, by filling its hidden places."""

import functools
from collections.abc import Sequence

from threex8._checks.arguments import require
from threex8._checks.errors import InvalidStateError
from threex8._core.invariants import validate
from threex8._core.state import Player, State
from threex8._core.unchecked import unchecked
from threex8._frontend.hidden import HiddenCards
from threex8._frontend.views import View

UNSEEN = -1  # a placeholder for a card that lies face down

_player, _state = unchecked(Player), unchecked(State)


def determinize(
    view: View, hands: Sequence[Sequence[int]], draw_pile: Sequence[int], seed: int
) -> State:
    """The state with this draw pile, and with these cards in each hidden hand beside the known."""
    players = []
    for each, unknown in zip(view.players, hands, strict=True):
        hand = tuple(sorted([*each.known, *unknown])) if each.hand is None else each.hand
        players.append(_player(hand, each.rows, each.known))
    return _state(
        view.rules,
        tuple(players),
        tuple(draw_pile),
        view.display,
        view.discard,
        view.removed,
        view.current,
        view.phase,
        view.turn,
        view.ply,
        seed,
        view.shuffles,
    )


def with_placeholders(view: View, laid: Sequence[int] = ()) -> State:
    """A state that the transitions can work on, though it is not valid: hidden cards are `UNSEEN`.

    :param laid: hidden cards that the mover is about to lay down, and so must hold.
    """
    hands = [[UNSEEN] * (each.hand_size - len(each.known)) for each in view.players]
    hands[view.current][: len(laid)] = laid
    return determinize(view, hands, [UNSEEN] * view.draw_pile_size, seed=0)


def validate_view(view: View, name: str = "view") -> HiddenCards:
    """Refuse a view that no valid state gives. Returns what the view hides."""
    require(view, View, name)
    return _validated(view)


@functools.lru_cache(maxsize=8)  # a search samples many states from one view
def _validated(view: View) -> HiddenCards:
    if view.seat is not None and view.seat not in range(len(view.players)):
        raise InvalidStateError("seats", f"seat is {view.seat}, which is no seat")
    for seat, player in enumerate(view.players):
        if (player.hand is None) == (seat == view.seat):
            raise InvalidStateError("seats", f"players[{seat}].hand must be shown to it alone")
        if player.hand is not None and len(player.hand) != player.hand_size:
            raise InvalidStateError("conservation", f"players[{seat}].hand_size is not its hand's")
    hidden = HiddenCards.of(view)
    [pile] = hidden.piles
    sizes, cards = [*pile.held, view.draw_pile_size], pile.cards
    if min(sizes) < 0 or sum(sizes) != len(cards):
        raise InvalidStateError(
            "conservation", f"hand_size and draw_pile_size do not fit {len(cards)} hidden cards"
        )
    hands = []
    for size in pile.held:
        hands.append(cards[:size])
        cards = cards[size:]
    validate(determinize(view, hands, cards, seed=0))
    return hidden
