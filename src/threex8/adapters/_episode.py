"""What the environments share: a game in which bots play some seats, the bots, and rendering."""

import random
from collections.abc import Mapping
from typing import SupportsIndex, cast

import threex8 as tx
from threex8._encoding.encoding import Encoding
from threex8._encoding.layout import Mask, Observation, as_mask
from threex8._encoding.numbering import NO_CHOICE, PartialAction
from threex8._encoding.settings import Settings
from threex8._util.arguments import require, wrong_type
from threex8.bots import Bot, named


class Episode:
    """One game. The bots move as soon as it is their turn, and the seed decides their chance."""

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


class SingleGame:
    """What the environments of one game show of it."""

    _settings: Settings
    _episode: Episode | None = None

    @property
    def encoding(self) -> Encoding:
        """The action numbers and the layout of the observation."""
        return self._settings.encoding

    @property
    def game_state(self) -> tx.State:
        """The whole state, hidden cards included.

        :raises InvalidValueError: before the first ``reset``.
        """
        return self._require_game().state

    def history(self) -> tx.Game:
        """The game so far, with the bots' actions and every hidden card.

        :returns: the game from its deal, or from the state that ``reset`` was given.
        :raises InvalidValueError: before the first ``reset``.
        """
        episode = self._require_game()
        return tx.Game(episode.start, episode.actions)

    def _require_game(self) -> Episode:
        if self._episode is None:
            raise no_game()
        return self._episode


def no_game() -> tx.InvalidValueError:
    """The error for a call that needs a game in progress."""
    return tx.InvalidValueError("no game is in progress: call reset() first")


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


def opposing_bot(settings: Settings, opponent: Bot | str, name: str) -> Bot:
    """The bot that an environment's opponent is or names."""
    if not isinstance(opponent, str):
        check_bot(opponent, name)
        return opponent
    if opponent.lower() == "compiled":
        return CompiledBot(settings)
    try:
        return named(opponent)
    except tx.InvalidValueError as error:
        raise tx.InvalidValueError(f'{error}. An environment also takes "compiled"') from None


class CompiledBot:
    """The batch's compiled opponent, for an environment of a single game."""

    def __init__(self, settings: Settings) -> None:
        from threex8.batch import Batch  # here, since no other opponent needs Numba

        self._batch = Batch(1, settings.players, rules=settings.rules, max_turns=settings.max_turns)

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        self._batch.set_state(0, tx.sample_state(view, rng))
        [numbers] = self._batch._compiled_actions(None)
        return cast("tx.Action", self._batch.encoding.decode(view, numbers[numbers >= 0].tolist()))


class _RenderModeError(tx.InvalidValueError, tx.WrongTypeError):
    """Stable-Baselines3 asks for ``rgb_array``, and tries again without only after a TypeError."""


def check_render_mode(mode: str | None) -> None:
    """Refuse a mode that `shown` does not have."""
    require(mode, str | None, "render_mode")
    if mode not in (None, "ansi", "human"):
        raise _RenderModeError(f"render_mode must be 'ansi', 'human' or None, not {mode!r}")


def shown(state: tx.State, seat: int, mode: str) -> str | None:
    """Return the table as a seat sees it, or print it."""
    from threex8 import render  # here, because training never needs it

    text = str(render.text(tx.view(state, seat)))
    if mode == "ansi":
        return text
    print(text, end="\n\n")
    return None
