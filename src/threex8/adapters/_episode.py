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
    """One game, whose bots move as soon as it is their turn, with random choices from the seed."""

    def __init__(
        self, settings: Settings, bots: Mapping[int, Bot], start: tx.State, seed: int
    ) -> None:
        self.settings = settings
        self.start = start
        self.seed = seed
        self._bots = bots
        self._rng = random.Random(f"bots:{seed}")
        self.actions: list[tx.Action] = []
        self.partial = NO_CHOICE
        self._returns = settings.returns(start)
        self._go_on(start, [])

    def choose(self, number: SupportsIndex) -> bool:
        """Take the mover's next number, and say whether that completed an action.

        If the number is illegal or a bot fails, the game stays as it was.
        """
        reached = self.partial.choose(self.settings.numbering, number)
        if isinstance(reached, PartialAction):
            self.partial = reached
            self.rewards = [0.0] * self.settings.players
            return False
        self._go_on(tx.apply(self.state, reached), [reached])
        return True

    def observe(self, seat: int) -> Observation:
        """What a seat sees. Only the mover sees the pending picks."""
        view = tx.view(self.state, seat)
        return self.settings.layout.observe(view, self._choice(seat).pending)

    def mask(self, seat: int) -> Mask:
        """A seat's legal numbers, which are none unless it is to move."""
        return as_mask(self._choice(seat).numbers(), len(self.settings.numbering.names))

    def _choice(self, seat: int) -> PartialAction:
        return self.partial if seat == self.state.current else NO_CHOICE

    def _go_on(self, state: tx.State, actions: list[tx.Action]) -> None:
        """Let the bots move from the state that the actions led to, and only then store it all."""
        while state.current in self._bots and not self.settings.has_stopped(state):
            bot = self._bots[state.current]
            action = bot(tx.view(state, state.current), self._rng)
            state = tx.apply(state, action)
            actions.append(action)
        self.actions += actions
        self.state = state
        self.partial = self.settings.partial(state)
        before = self._returns
        self._returns = self.settings.returns(state)
        self.rewards = [now - then for now, then in zip(self._returns, before, strict=True)]


class SingleGame:
    """The public members that the environments of a single game share."""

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
    """The option ``state`` of a reset, checked, or None. Other options are meant for wrappers."""
    state = options.get("state") if isinstance(options, Mapping) else None
    if state is not None:
        settings.check_start(state)
    return state


def check_bot(bot: object, name: str) -> None:
    """Refuse what cannot be a bot, such as a bot's class in place of an instance."""
    if isinstance(bot, type) or not callable(bot):
        raise wrong_type(name, "a bot, such as HeuristicBot()", bot)


def opposing_bot(settings: Settings, opponent: Bot | str, name: str) -> Bot:
    """The bot for an opponent that is a bot or a bot's name. ``name`` is for error messages."""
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
        [padded] = self._batch._compiled_actions(None)
        numbers = padded[padded >= 0].tolist()
        return cast("tx.Action", self._batch.encoding.decode(view, numbers))


class _RenderModeError(tx.InvalidValueError, tx.WrongTypeError):
    """An unknown render mode. It is a TypeError too, for the sake of Stable-Baselines3.

    That library first asks for ``rgb_array``, and tries again with no mode only after a TypeError.
    """


def check_render_mode(mode: str | None) -> None:
    """Refuse a mode that `shown` does not have."""
    require(mode, str | None, "render_mode")
    if mode not in (None, "ansi", "human"):
        raise _RenderModeError(f"render_mode must be 'ansi', 'human' or None, not {mode!r}")


def shown(state: tx.State, seat: int, mode: str) -> str | None:
    """The table as a seat sees it, returned in the mode ``"ansi"`` and printed in ``"human"``."""
    from threex8 import render  # here, because training never needs it

    text = str(render.text(tx.view(state, seat)))
    if mode == "ansi":
        return text
    print(text, end="\n\n")
    return None
