"""What a player is told: the observation, and the information state."""

import numpy as np
import pyspiel

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8._encoding.layout import Observation
from threex8._encoding.settings import Settings
from threex8._notation.spelling import card_name
from threex8._text.labels import row_label, seat_label
from threex8.adapters.openspiel._node import Node


class Observer:
    """OpenSpiel's protocol for observers. Only one player's observation has a tensor."""

    def __init__(self, settings: Settings, kind: pyspiel.IIGObservationType) -> None:
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise tx.InvalidValueError(
                "an observer must have the public information, and at most one player's own"
            )
        self._settings = settings
        self._perfect_recall = kind.perfect_recall
        self._private = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self.tensor: Observation | None = None
        self.dict: dict[str, Observation] = {}
        if self._private and not self._perfect_recall:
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
        """The information state if the observer has perfect recall, or else the table."""
        node, seat = state._node, self._seat(player)
        if self._perfect_recall or node.state is None:
            return _information_state(node, seat)
        view = tx.view(node.state, seat)
        return "\n".join([_title(seat), *_table(view, [view]), *_picks(node, seat)])

    def _seat(self, player: int) -> int | None:
        seat = integer_in(player, 0, self._settings.players - 1, "player")
        return seat if self._private else None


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


def _information_state(node: Node, seat: int | None) -> str:
    """All that a seat has seen, oldest first. An earlier string is the start of each later one."""
    lines = [entry.for_seat if entry.seat == seat else entry.for_others for entry in node.log]
    return "\n".join([_title(seat), *lines, *_picks(node, seat)])


def _title(seat: int | None) -> str:
    return "seen by all" if seat is None else f"seen by P{seat_label(seat)}"


def _picks(node: Node, seat: int | None) -> list[str]:
    return [] if seat is None else node.lines(seat, node.pending(seat))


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
