"""What a player is told: the observation, and the information state."""

import numpy as np
import pyspiel

import threex8 as tx
from threex8._core.rules import card_name, row_label, seat_label
from threex8._encoding.layout import Observation
from threex8._encoding.settings import Settings
from threex8._util.arguments import integer_in
from threex8.adapters.openspiel._node import DealtCard, Node

_PRIVATE = pyspiel.PrivateInfoType


class Observer:
    """OpenSpiel's protocol for observers. Only one player's observation has a tensor."""

    def __init__(self, settings: Settings, kind: pyspiel.IIGObservationType) -> None:
        self._settings = settings
        self._perfect_recall, self._public = kind.perfect_recall, kind.public_info
        self._private = kind.private_info
        self.tensor: Observation | None = None
        self.dict: dict[str, Observation] = {}
        if self._public and self._private == _PRIVATE.SINGLE_PLAYER and not self._perfect_recall:
            self.tensor = np.zeros(settings.layout.size, np.float32)
            self.dict = settings.layout.sections(self.tensor)

    def set_from(self, state: pyspiel.State, player: int) -> None:
        """Fill the tensor, which is all zeros during the deal."""
        node, seat = state._node, self._seat(player)
        if self.tensor is None:
            return
        if node.state is None:
            self.tensor.fill(0)
        else:
            view = tx.view(node.state, seat)
            self.tensor[:] = self._settings.layout.observe(view, node.pending(seat))

    def string_from(self, state: pyspiel.State, player: int) -> str:
        """The history if the observer has perfect recall, or else the table.

        Without the public information, that leaves the cards drawn or the hand, and the picks.
        """
        node, seat = state._node, self._seat(player)
        everyone = range(self._settings.players)
        seats = {_PRIVATE.NONE: [], _PRIVATE.SINGLE_PLAYER: [seat]}.get(self._private, [*everyone])
        if self._perfect_recall or node.state is None:
            lines = self._history(node, seats)
        else:
            views = [tx.view(node.state, each) for each in seats]
            hands = [_hand(view) for view in views]
            lines = _table(tx.view(node.state, None), views) if self._public else hands
        picks = [line for each in seats for line in _picks(node, each)]
        return "\n".join([self._title(seats), *lines, *picks])

    def _seat(self, player: int) -> int:
        return integer_in(player, 0, self._settings.players - 1, "player")

    def _history(self, node: Node, seats: list[int]) -> list[str]:
        """All that the seats have seen, oldest first, so that a later list starts with this."""
        return [
            entry.for_seat if entry.seat in seats else entry.for_others
            for entry in node.log
            if self._public or (isinstance(entry, DealtCard) and entry.seat in seats)
        ]

    def _title(self, seats: list[int]) -> str:
        who = " or ".join(f"P{seat_label(seat)}" for seat in seats)
        return f"seen by {who or 'all'}" if self._public else f"private to {who or 'nobody'}"


def describe(node: Node) -> str:
    """A node with every hand."""
    rules, state = node.settings.rules, node.state
    lines = []
    if state is not None:
        views = [tx.view(state, seat) for seat in range(len(state.players))]
        lines = [*_table(views[0], views), *_picks(node, state.current)]
    if node.chance is not None:
        lines.append(f"{node.action or 'the deal'} has got: {_cards(rules, node.outcomes)}")
    return "\n".join(lines)


def _picks(node: Node, seat: int) -> list[str]:
    return node.lines(seat, node.pending(seat))


def _hand(view: tx.View) -> str:
    assert view.seat is not None
    return f"P{seat_label(view.seat)} hand: {_cards(view.rules, view.hand)}"


def _table(view: tx.View, with_hands: list[tx.View]) -> list[str]:
    rules, hands = view.rules, {each.seat: each.hand for each in with_hands}
    lines = [
        f"turn {view.turn + 1}, P{seat_label(view.current)}: {view.phase}",
        f"draw pile: {view.draw_pile_size} cards",
        f"display: {_cards(rules, view.display)}",
        f"discard: {_cards(rules, view.discard)}",
        f"removed: {_cards(rules, view.removed)}",
    ]
    for seat, player in enumerate(view.players):
        name = f"P{seat_label(seat)}"
        hand = _cards(rules, hands[seat]) if seat in hands else f"{player.hand_size} cards"
        lines.append(f"{name} hand: {hand}; known: {_cards(rules, player.known)}")
        for slot, row in enumerate(player.rows):
            if row.cards:
                cards = row.cards if row.blocker is None else (*row.cards, row.blocker)
                mark = " completed" if row.completed else ""
                lines.append(f"{name} row {row_label(slot)}: {_cards(rules, cards)}{mark}")
    return lines


def _cards(rules: tx.Rules, cards: tuple[int, ...]) -> str:
    return " ".join([card_name(card, rules) for card in cards]) or "-"
