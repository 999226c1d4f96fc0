"""OpenSpiel's mutable state, as a handle on an immutable node, and a threex8 bot in a seat."""

import random
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

import pyspiel

import threex8 as tx
from threex8._core.rules import card_name
from threex8._util.arguments import integer, integer_in, wrong_type
from threex8.adapters._episode import check_bot
from threex8.adapters.openspiel._node import Node
from threex8.adapters.openspiel._observer import describe
from threex8.adapters.openspiel._resampling import resample
from threex8.bots import Bot

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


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

        It is played from the start with other hidden cards, so its history is its own. Cards that
        another player has picked, and not yet laid down, are left unpicked.

        :param player_id: the seat whose information state is kept.
        :param probability_sampler: gives random numbers from 0 to 1, as ``random.random`` does.
        :returns: the new state.
        :raises InvalidValueError: if there is no such player.
        """
        seat = integer_in(player_id, 0, self._node.settings.players - 1, "player_id")
        if not callable(probability_sampler):
            raise wrong_type("probability_sampler", "a function", probability_sampler)
        rng = random.Random(repr([float(probability_sampler()) for _ in range(2)]))
        return _replay(self.get_game(), resample(self._node, seat, rng))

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
        return describe(self._node)

    def __copy__(self) -> "State":
        clone: State = self.clone()
        return clone

    def __deepcopy__(self, memo: object) -> "State":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.get_game(), self.history())


def action_name(node: Node, player: int, action: int) -> str:
    """A player's number or chance's card, in words."""
    rules, names = node.settings.rules, node.settings.numbering.names
    if player == _CHANCE:
        return f"card {card_name(integer_in(action, 0, rules.cards[-1], 'a card'), rules)}"
    return names[integer_in(action, 0, len(names) - 1, "an action number")]


def _replay(game: pyspiel.Game, history: Iterable[int]) -> State:
    state = State(game)
    for number in history:
        state.apply_action(number)
    return state


class BotAdapter(pyspiel.Bot):  # type: ignore[misc]
    """It asks the bot once for each action, and hands out that action's numbers in turn."""

    def __init__(self, bot: Bot, seed: SupportsIndex | None) -> None:
        super().__init__()
        check_bot(bot, "bot")
        self._bot = bot
        self._rng = random.Random(None if seed is None else integer(seed, "seed"))
        self._plan: tuple[tx.View, tuple[int, ...]] | None = None

    def step(self, state: State) -> int:
        if not isinstance(state, State):
            raise wrong_type("state", "a state of the OpenSpiel game threex8", state)
        seat = state.current_player()
        if seat < 0:
            raise tx.InvalidValueError("no player is to move")
        view, pending = state.view(seat), state._node.pending(seat)
        if not pending or self._plan is None or self._plan[0] != view:
            action = self._bot(view, self._rng)
            self._plan = view, state._node.settings.encoding.encode(view, action)
        numbers = self._plan[1]
        if numbers[: len(pending)] != pending:
            raise tx.InvalidValueError("the bot cannot finish an action that it would not begin")
        return numbers[len(pending)]

    def restart(self) -> None:
        self._plan = None

    def restart_at(self, state: State) -> None:
        self.restart()
