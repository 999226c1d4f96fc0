"""A threex8 bot in one of OpenSpiel's seats."""

import random
from typing import SupportsIndex

import pyspiel

import threex8 as tx
from threex8._checks.arguments import integer, wrong_type
from threex8.adapters._episode import check_bot
from threex8.adapters.openspiel._state import State
from threex8.bots import Bot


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
