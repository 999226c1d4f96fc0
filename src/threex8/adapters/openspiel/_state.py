"""OpenSpiel's state, which holds an immutable node, and the bots and observers that read it."""

import random
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

import numpy as np
import pyspiel

import threex8 as tx
from threex8._core.rules import card_name, row_label, seat_label
from threex8._encoding.layout import Observation
from threex8._encoding.settings import Settings
from threex8._util.arguments import integer, integer_in, wrong_type
from threex8.adapters._episode import check_bot
from threex8.adapters.openspiel._node import DealtCard, Node, resample
from threex8.bots import Bot

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)
_PRIVATE = pyspiel.PrivateInfoType


class State(pyspiel.State):  # type: ignore[misc]
    """A node of the game tree, from ``game.new_initial_state()``.

    A player's actions are the numbers of the :class:`~threex8.adapters.encoding.Encoding`. Each
    card that leaves the draw pile is a chance node, whose outcome is the card. ``apply_action``
    refuses an illegal number with :class:`~threex8.InvalidValueError`, and changes nothing then.

    :param game: the :class:`Game` that it belongs to.
    """

    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self._node: Node = game._start

    def view(self, player: SupportsIndex | None) -> tx.View:
        """What a player may know after the last finished action. None stands for a spectator.

        :param player: the seat, or None.
        :returns: the view.
        :raises InvalidValueError: during the deal, or if there is no such player.
        """
        if self._node.state is None:
            raise tx.InvalidValueError("there is no view before the cards are dealt")
        return tx.view(self._node.state, player)

    def resample_from_infostate(
        self, player_id: SupportsIndex, probability_sampler: Callable[[], float]
    ) -> "State":
        """A state drawn uniformly from those with this player's information state.

        The new state is played from the start with other hidden cards, so its ``history()`` differs
        too. Cards that another player has picked, and not yet laid down, are left unpicked.

        :param player_id: the seat whose information state is kept.
        :param probability_sampler: gives random numbers from 0 to 1, as ``random.random`` does.
        :returns: the new state.
        :raises InvalidValueError: if there is no such player.
        """
        seat = integer_in(player_id, 0, self._node.settings.players - 1, "player_id")
        if not callable(probability_sampler):
            raise wrong_type("probability_sampler", "a function", probability_sampler)
        samples = [float(probability_sampler()) for _ in range(2)]
        rng = random.Random(repr(samples))
        history = resample(self._node, seat, rng)
        return _replay(self.get_game(), history)

    def current_player(self) -> int:
        """Who decides at this node.

        :returns: the seat to move, ``pyspiel.PlayerId.CHANCE`` or ``pyspiel.PlayerId.TERMINAL``.
        """
        node = self._node
        if node.chance is not None or node.state is None:
            return _CHANCE
        return node.state.current if node.partial.actions else _TERMINAL

    def is_terminal(self) -> bool:
        """Whether the game has ended.

        :returns: True once somebody has won, or ``max_turns`` is reached.
        """
        return self._node.chance is None and not self._node.partial.actions

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """The cards that can leave the draw pile now.

        :returns: each card with its probability, ascending. All are equally likely.
        :raises InvalidValueError: if this is not a chance node.
        """
        if self._node.chance is None:
            raise tx.InvalidValueError("this is not a chance node")
        pile = self._node.chance.pile
        return [(card, 1 / len(pile)) for card in pile]

    def returns(self) -> list[float]:
        """The rewards of the whole game so far.

        :returns: each seat's sum. The winner gets 1, the others share -1, and each completed row
            adds ``row_reward``.
        """
        return self._returns_at(self._node.state)

    def rewards(self) -> list[float]:
        """The rewards of the last step.

        :returns: what each seat has gained since the last number that a player chose.
        """
        before = self._returns_at(self._node.previous)
        return [now - then for now, then in zip(self.returns(), before, strict=True)]

    def _returns_at(self, state: tx.State | None) -> list[float]:
        settings = self._node.settings
        return [0.0] * settings.players if state is None else settings.returns(state)

    def _legal_actions(self, player: int) -> list[int]:
        return self._node.partial.numbers()

    def _apply_action(self, action: int) -> None:
        self._node = self._node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return action_name(self._node, player, action)

    def __str__(self) -> str:
        return _describe(self._node)

    def __copy__(self) -> "State":
        clone: State = self.clone()
        return clone

    def __deepcopy__(self, memo: object) -> "State":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.get_game(), self.history())


def action_name(node: Node, player: int, action: int) -> str:
    """The name of a player's action number, or of the card that is a chance outcome."""
    if player == _CHANCE:
        rules = node.settings.rules
        card = integer_in(action, 0, rules.cards[-1], "a card")
        return f"card {card_name(card, rules)}"
    names = node.settings.numbering.names
    number = integer_in(action, 0, len(names) - 1, "an action number")
    return names[number]


def _replay(game: pyspiel.Game, history: Iterable[int]) -> State:
    state = State(game)
    for number in history:
        state.apply_action(number)
    return state


class BotAdapter(pyspiel.Bot):  # type: ignore[misc]
    """An OpenSpiel bot that asks a threex8 bot for an action, and gives its numbers one by one."""

    def __init__(self, bot: Bot, seed: SupportsIndex | None) -> None:
        super().__init__()
        check_bot(bot, "bot")
        self._bot = bot
        self._rng = random.Random(None if seed is None else integer(seed, "seed"))
        self._planned_for: tx.View | None = None
        self._plan: tuple[int, ...] = ()  # the numbers of the action chosen for that view

    def step(self, state: State) -> int:
        if not isinstance(state, State):
            raise wrong_type("state", "a state of the OpenSpiel game threex8", state)
        seat = state.current_player()
        if seat < 0:
            raise tx.InvalidValueError("no player is to move")
        view = state.view(seat)
        pending = state._node.pending(seat)
        if not pending or self._planned_for != view:
            action = self._bot(view, self._rng)
            self._plan = state._node.settings.encoding.encode(view, action)
            self._planned_for = view
        if self._plan[: len(pending)] != pending:
            raise tx.InvalidValueError("the bot cannot finish an action that it would not begin")
        return self._plan[len(pending)]

    def restart(self) -> None:
        self._planned_for = None

    def restart_at(self, state: State) -> None:
        self.restart()


class Observer:
    """An observer as OpenSpiel expects it.

    It has a tensor only if it sees the table and a single player's hand, without recall.
    """

    def __init__(self, settings: Settings, kind: pyspiel.IIGObservationType) -> None:
        self._settings = settings
        self._perfect_recall = kind.perfect_recall
        self._public = kind.public_info
        self._private = kind.private_info
        self.tensor: Observation | None = None
        self.dict: dict[str, Observation] = {}
        if self._public and self._private == _PRIVATE.SINGLE_PLAYER and not self._perfect_recall:
            self.tensor = np.zeros(settings.layout.size, np.float32)
            self.dict = settings.layout.sections(self.tensor)

    def set_from(self, state: pyspiel.State, player: int) -> None:
        """Fill the tensor, which is all zeros during the deal."""
        node = state._node
        seat = self._seat(player)
        if self.tensor is None:
            return
        if node.state is None:
            self.tensor.fill(0)
        else:
            view = tx.view(node.state, seat)
            self.tensor[:] = self._settings.layout.observe(view, node.pending(seat))

    def string_from(self, state: pyspiel.State, player: int) -> str:
        """The history if the observer has perfect recall, or else the table.

        An observer without public information gets only the cards drawn in place of the history,
        and only the hand in place of the table. The pending picks come last in each case.
        """
        node = state._node
        seats = self._private_seats(self._seat(player))
        if self._perfect_recall or node.state is None:
            lines = self._history(node, seats)
        else:
            views = [tx.view(node.state, seat) for seat in seats]
            if self._public:
                lines = _table(tx.view(node.state, None), views)
            else:
                lines = [_hand(view) for view in views]
        for seat in seats:
            lines += _picks(node, seat)
        return "\n".join([self._title(seats), *lines])

    def _private_seats(self, seat: int) -> list[int]:
        """The seats whose private information this observer sees when it observes for a seat."""
        if self._private == _PRIVATE.NONE:
            return []
        if self._private == _PRIVATE.SINGLE_PLAYER:
            return [seat]
        return list(range(self._settings.players))

    def _seat(self, player: int) -> int:
        return integer_in(player, 0, self._settings.players - 1, "player")

    def _history(self, node: Node, seats: list[int]) -> list[str]:
        """All that the seats have seen, oldest first. A later node only adds to the list."""
        lines = []
        for entry in node.log:
            is_own = entry.seat in seats
            is_own_card = is_own and isinstance(entry, DealtCard)
            if self._public or is_own_card:
                lines.append(entry.for_seat if is_own else entry.for_others)
        return lines

    def _title(self, seats: list[int]) -> str:
        who = " or ".join(f"P{seat_label(seat)}" for seat in seats)
        if self._public:
            return f"seen by {who or 'all'}"
        return f"private to {who or 'nobody'}"


def _describe(node: Node) -> str:
    """A node as text, with every hand shown."""
    rules = node.settings.rules
    state = node.state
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
    """The table as lines of text. Only the seats of the views ``with_hands`` show their cards."""
    rules = view.rules
    hands = {each.seat: each.hand for each in with_hands}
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
