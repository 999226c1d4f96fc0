"""Determinization: making a full state from a view by dealing its hidden cards."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from threex8._checks.arguments import require
from threex8._checks.errors import InvalidStateError
from threex8._core.invariants import validate
from threex8._core.shuffle import SEED_BITS
from threex8._core.state import Player, State
from threex8._core.unchecked import unchecked
from threex8._frontend.views import View

if TYPE_CHECKING:
    import random

_player, _state = unchecked(Player), unchecked(State)


def sample_state(view: View, rng: "random.Random") -> State:
    """A random valid state that gives this view.

    Known cards stay in their hands. All other hidden cards are dealt uniformly to the hands and the
    draw pile, and the seed is new. Nothing is inferred from the past, which a view does not hold:
    neither that the cards of a reshuffled pile cannot have been in a hand at that time, nor what a
    player's choices suggest.

    >>> import random
    >>> seen = tx.view(tx.new_game(2, seed=7), 0)
    >>> tx.view(tx.sample_state(seen, random.Random(1)), 0) == seen
    True

    :raises InvalidStateError: if the view's cards do not add up.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    import random  # here, to keep `import threex8` quick

    require(view, View, "view")
    require(rng, random.Random, "rng")
    hidden = _hidden_cards(view)
    rng.shuffle(hidden)
    return _determinize(view, hidden, rng.getrandbits(SEED_BITS))


def validate_view(view: View) -> None:
    """Refuse a view that no valid state gives."""
    if view.seat is not None and view.seat not in range(len(view.players)):
        raise InvalidStateError("seats", f"seat is {view.seat}, which is no seat")
    for seat, player in enumerate(view.players):
        if (player.hand is None) == (seat == view.seat):
            raise InvalidStateError("seats", f"players[{seat}].hand must be shown to it alone")
        if player.hand is not None and len(player.hand) != player.hand_size:
            raise InvalidStateError("conservation", f"players[{seat}].hand_size is not its hand's")
    validate(_determinize(view, _hidden_cards(view), seed=0))


def _hidden_cards(view: View) -> list[int]:
    seen: set[int | None] = {*view.display, *view.discard, *view.removed}
    for player in view.players:
        seen.update(player.known if player.hand is None else player.hand)
        for row in player.rows:
            seen.update(row.cards, [row.blocker])
    return [card for card in view.rules.cards if card not in seen]


def _determinize(view: View, hidden: Sequence[int], seed: int) -> State:
    """Deal the hidden cards, in their order, to the hands and then the draw pile."""
    gaps = [each.hand_size - len(each.known) if each.hand is None else 0 for each in view.players]
    if min([*gaps, view.draw_pile_size]) < 0 or sum(gaps) + view.draw_pile_size != len(hidden):
        raise InvalidStateError(
            "conservation", f"hand_size and draw_pile_size do not fit {len(hidden)} hidden cards"
        )
    players = []
    for each, gap in zip(view.players, gaps, strict=True):
        hand = tuple(sorted([*each.known, *hidden[:gap]])) if each.hand is None else each.hand
        players.append(_player(hand, each.rows, each.known))
        hidden = hidden[gap:]
    return _state(
        view.rules,
        tuple(players),
        tuple(hidden),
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
