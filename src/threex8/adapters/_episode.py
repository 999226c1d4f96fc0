"""One game of an environment, in which bots play the seats that no agent has."""

import random
from collections.abc import Mapping
from typing import SupportsIndex

import threex8 as tx
from threex8._encoding.layout import Mask, Observation, as_mask
from threex8._encoding.numbering import NO_CHOICE, PartialAction
from threex8._encoding.settings import Settings
from threex8._util.arguments import require, wrong_type
from threex8.bots import Bot


class Episode:
    """The bots move as soon as it is their turn. The seed decides their random choices."""

    def __init__(
        self, settings: Settings, bots: Mapping[int, Bot], start: tx.State, seed: int
    ) -> None:
        self.settings, self.start, self.seed = settings, start, seed
        self._bots, self._rng = bots, random.Random(f"bots:{seed}")
        self.actions: list[tx.Action] = []
        self.partial = NO_CHOICE
        self._returns = settings.returns(start)
        self._go_on(start, [])

    def choose(self, number: SupportsIndex) -> bool:
        """Take the mover's next number, and say whether that completed an action.

        After an error, from the number or from a bot, the game is as it was.
        """
        reached = self.partial.choose(self.settings.numbering, number)
        if isinstance(reached, PartialAction):
            self.partial, self.rewards = reached, [0.0] * self.settings.players
            return False
        self._go_on(tx.apply(self.state, reached), [reached])
        return True

    def observe(self, seat: int) -> Observation:
        """What a seat sees. Only the mover sees the pending picks."""
        return self.settings.layout.observe(tx.view(self.state, seat), self._choice(seat).pending)

    def mask(self, seat: int) -> Mask:
        """A seat's legal numbers, which are none unless it is to move."""
        return as_mask(self._choice(seat).numbers(), len(self.settings.numbering.names))

    def render(self, seat: int, mode: str) -> str | None:
        """Return the table as a seat sees it, or print it."""
        from threex8 import render  # here, because training never needs it

        text = str(render.text(tx.view(self.state, seat)))
        if mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def _choice(self, seat: int) -> PartialAction:
        return self.partial if seat == self.state.current else NO_CHOICE

    def _go_on(self, state: tx.State, actions: list[tx.Action]) -> None:
        while state.current in self._bots and not self.settings.has_stopped(state):
            actions.append(self._bots[state.current](tx.view(state, state.current), self._rng))
            state = tx.apply(state, actions[-1])
        self.actions += actions
        self.state, self.partial = state, self.settings.partial(state)
        before, self._returns = self._returns, self.settings.returns(state)
        self.rewards = [now - then for now, then in zip(self._returns, before, strict=True)]


def given_state(settings: Settings, options: object) -> tx.State | None:
    """The state that the options of a reset name, if any. Other options are for wrappers."""
    state = options.get("state") if isinstance(options, Mapping) else None
    if state is not None:
        settings.check_start(state)
    return state


def check_bot(bot: object, name: str) -> None:
    """Refuse what cannot be a bot, such as its class."""
    if isinstance(bot, type) or not callable(bot):
        raise wrong_type(name, "a bot, such as HeuristicBot()", bot)


def check_render_mode(mode: str | None) -> None:
    """Refuse a mode that `Episode.render` does not have."""
    require(mode, str | None, "render_mode")
    if mode not in (None, "ansi", "human"):
        raise tx.InvalidValueError(f"render_mode must be 'ansi', 'human' or None, not {mode!r}")
