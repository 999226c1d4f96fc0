"""One learner in many games, played by the batch."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex, cast

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

import threex8 as tx
from threex8._core.deal import SEED_BITS
from threex8._encoding.encoding import Encoding, Indices, integers, selected
from threex8._encoding.layout import Mask, Observation
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._util.arguments import require
from threex8.adapters._episode import check_render_mode, no_game, shown
from threex8.adapters.gymnasium._opponents import Flags, Opponents, Policy
from threex8.adapters.gymnasium._single import (
    MAX_DEALS,
    Environment,
    Learner,
    OnIllegal,
    never_moves,
)
from threex8.bots import Bot

if TYPE_CHECKING:
    from threex8.batch import Batch
else:
    Batch = Any  # so that the type hints can be read without loading Numba


class VectorEnvironment(VectorEnv[Any, Any, Any]):
    """Many games on a :class:`~threex8.batch.Batch`, each with one seat for the learner.

    It needs the extra ``batch`` too. Each info has the ``action_mask`` and the ``seat``.

    >>> from threex8.adapters.gymnasium import VectorEnvironment
    >>> games = VectorEnvironment(8, opponent=lambda observations, masks: masks.argmax(axis=1))
    >>> observations, info = games.reset(seed=7)
    >>> observations, rewards, *ended, info = games.step(info["action_mask"].argmax(axis=1))
    >>> observations.shape, rewards.shape
    ((8, 1926), (8,))

    :param num_envs: how many games.
    :param players: 2, 3 or 4.
    :param opponent: plays all other seats. It is ``"compiled"``, a built-in bot or its name, a
        :class:`BotOpponent`, or a batched policy. A policy is called with the observations and the
        masks of the games that wait for it, a row for each, and returns a legal number for each
        row. The default chooses uniformly from the mask.
    :param seat: the learner's seat; by default ``i % players`` in game ``i``.
    :param rules: the rules to play by, within the batch's limit.
    :param max_turns: after this many turns of all players together, a game is truncated.
    :param row_reward: what the learner also gets for each row that it completes.
    :param on_illegal: what a learner's number outside the mask does. ``"lose"`` ends that game with
        a loser's reward, because Gymnasium lets an agent choose any number. ``"raise"`` refuses it.
    :param threads: as for :class:`~threex8.batch.Batch`.
    :param autoreset_mode: when a game that has ended starts anew. It is one of Gymnasium's
        ``AutoresetMode``: ``SAME_STEP``, ``NEXT_STEP``, or ``DISABLED`` to wait for :meth:`reset`.
    :param render_mode: ``"ansi"`` returns text, and ``"human"`` prints it after each step.
    :raises InvalidValueError: if an argument is out of range.
    :raises MissingExtraError: without the extra ``batch``.
    """

    metadata = Environment.metadata | {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        num_envs: SupportsIndex,
        players: SupportsIndex = 2,
        *,
        opponent: Policy | Bot | str | None = None,
        seat: SupportsIndex | None = None,
        rules: tx.Rules = tx.STANDARD,
        max_turns: SupportsIndex = DEFAULT_MAX_TURNS,
        row_reward: float = 0.0,
        on_illegal: OnIllegal = "lose",
        threads: SupportsIndex = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        from threex8.batch import Batch  # here, since the other environment needs no Numba

        self._settings = Settings(players, rules, max_turns, row_reward)
        self._learner = Learner(self._settings, seat, on_illegal)
        self._autoreset = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self._autoreset}
        check_render_mode(render_mode)
        self.render_mode = render_mode
        self._new_batch = functools.partial(
            Batch,
            num_envs,
            players,
            rules=rules,
            threads=threads,
            max_turns=max_turns,
            row_reward=row_reward,
        )
        self._batch: Batch = self._new_batch()
        self._in_progress = False
        self.num_envs = len(self._batch)
        self._opponents = Opponents(self._settings, opponent, self.num_envs)
        self._all = np.arange(self.num_envs, dtype=np.uint32)
        # The batch deals a game anew as soon as it ends. Unless the mode is SAME_STEP, the learner
        # must still see the ending, so it is held here until the game is reset.
        self._held: dict[int, _Ending] = {}
        self._seats = self._all.astype(np.int64) % self._settings.players
        if self._learner.seat is not None:
            self._seats[:] = self._learner.seat
        self.single_observation_space = self._learner.observation_space
        self.single_action_space = self._learner.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def encoding(self) -> Encoding:
        """The action numbers and the layout of an observation."""
        return self._settings.encoding

    @property
    def batch(self) -> "Batch":
        """The :class:`~threex8.batch.Batch`, for example to read a state.

        A :meth:`reset` with a seed makes a new one. In every ``autoreset_mode``, it holds the next
        deal as soon as a game has ended.
        """
        return self._batch

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal the games anew. A deal that would end before the learner's first step is skipped.

        :param seed: as for :class:`~threex8.batch.Batch`, or a list with each game's first seed.
        :param options: ``{"reset_mask": booleans}`` deals only those games, and takes no seed.
        :returns: the observations, and an info with ``action_mask`` and ``seat``.
        :raises InvalidValueError: if an argument is out of range, if the opponent chooses an
            illegal number, or if the learner never gets to move.
        """
        only = options.get("reset_mask") if isinstance(options, Mapping) else None
        dealt = set(selected(only, self._all).tolist())
        if seed is not None and only is not None:
            raise tx.InvalidValueError("a reset with a reset_mask takes no seed")
        if isinstance(seed, list | tuple):
            self._batch = self._batch_from_seeds(seed)
        elif seed is not None:
            self._batch = self._new_batch(seed=cast("int", seed))
        else:
            self._batch.redeal(only=only)
        if seed is not None:
            super().reset(seed=self._batch.state(0).seed)
        self._in_progress = False
        self._let_opponents_move(_Transition(self.num_envs))
        self._held = {game: ending for game, ending in self._held.items() if game not in dealt}
        self._in_progress = True
        return self._observe()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        """Choose a number in each game, and let the opponent reply.

        :param actions: an integer for each game. With ``NEXT_STEP``, it is ignored for a game that
            has just ended.
        :returns: the observations, the rewards, which games are won or lost (terminated), which
            reached ``max_turns`` (truncated), and the info. When games end, the info says which had
            an ``illegal_action``. With ``SAME_STEP``, their last observations and infos are under
            ``final_obs`` and ``final_info``.
        :raises InvalidValueError: before :meth:`reset`, if the array has the wrong shape, if there
            is no such number, or if one is illegal and ``on_illegal`` is ``"raise"``. Nothing
            changes then. After an error of the opponent, call :meth:`reset`.
        """
        if not self._in_progress:
            raise no_game()
        if self._held and self._autoreset is AutoresetMode.DISABLED:
            raise tx.InvalidValueError(f"game {min(self._held)} has ended: call reset()")
        numbers = integers(actions, self._all, "actions")
        transition = _Transition(self.num_envs, keeps_states=self.render_mode is not None)
        playing = np.ones(self.num_envs, bool)
        playing[list(self._held)] = False
        illegal = self._losing_games(numbers, playing)
        stepping = playing & ~illegal
        self._step_batch(numbers[stepping], stepping, transition)

        self._in_progress = False  # and so it stays, until a reset, if the opponent fails
        if illegal.any():
            self._end_as_lost(illegal, transition)
        self._let_opponents_move(transition)
        self._in_progress = True

        is_same_step = self._autoreset is AutoresetMode.SAME_STEP
        self._held = {} if is_same_step else transition.endings
        observations, info = self._observe()
        if transition.endings:
            illegal_info = {"illegal_action": illegal, "_illegal_action": illegal.copy()}
            if is_same_step:
                info |= self._final_info(transition, illegal_info)
            else:
                info |= illegal_info
        return observations, transition.rewards, transition.terminated, transition.truncated, info

    def action_masks(self) -> Mask:
        """The masks that the last info had.

        :returns: an ``int8`` array with a row for each game, which is 1 for each legal number.
        :raises InvalidValueError: before :meth:`reset`.
        """
        if not self._in_progress:
            raise no_game()
        masks = self._batch.mask.copy()
        for game, ending in self._held.items():
            masks[game] = ending.mask
        return masks

    def render(self) -> Any:
        """Show each game's table as the learner sees it.

        :returns: a tuple of texts in the mode ``"ansi"``, or else None.
        :raises InvalidValueError: before :meth:`reset`.
        """
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing: pass render_mode='ansi' or 'human'")
            return None
        if not self._in_progress:
            raise no_game()
        texts = []
        for game, seat in enumerate(self._seats.tolist()):
            state = self._held[game].state if game in self._held else None
            texts.append(shown(state or self._batch.state(game), seat, self.render_mode))
        return tuple(texts) if self.render_mode == "ansi" else None

    def _losing_games(self, numbers: NDArray[Any], playing: Flags) -> Flags:
        """The games that the learner loses by choosing a number outside the mask."""
        illegal = np.zeros(self.num_envs, bool)
        if self._learner.loses_on_illegal:
            # A number that does not exist loses no game, because the batch will refuse it.
            exists = playing & (numbers >= 0) & (numbers < len(self.encoding.names))
            illegal[exists] = self._batch.mask[self._all[exists], numbers[exists]] == 0
        return illegal

    def _end_as_lost(self, lost: Flags, transition: "_Transition") -> None:
        transition.rewards[lost] = self._settings.loss
        transition.terminated[lost] = True
        observations = self._batch.observe(only=lost)
        masks = self._batch.mask[lost]
        transition.end(self._all[lost], observations, masks, self._batch.state)
        self._batch.redeal(only=lost)

    def _final_info(
        self, transition: "_Transition", illegal_info: dict[str, Any]
    ) -> dict[str, Any]:
        """The entries ``final_obs`` and ``final_info``, for the games that ended in this step."""
        ended = transition.times_ended > 0
        observations = np.full(self.num_envs, None, object)
        masks = np.zeros((self.num_envs, len(self.encoding.names)), np.int8)
        for game, ending in transition.endings.items():
            observations[game] = ending.observation
            masks[game] = ending.mask
        seats = np.where(ended, self._seats, 0)
        final_info = _info(ended, action_mask=masks, seat=seats) | illegal_info
        return _info(ended, final_obs=observations, final_info=final_info)

    def _batch_from_seeds(self, seeds: Sequence[int]) -> "Batch":
        """A batch whose games start from these seeds, which together decide its later deals."""
        if len(seeds) != self.num_envs:
            raise tx.InvalidValueError(
                f"{self.num_envs} games need as many seeds, not {len(seeds)}"
            )
        deals = [self._settings.deal(seed) for seed in seeds]
        rng = np.random.default_rng([deal.seed for deal in deals])
        batch_seed = int.from_bytes(rng.bytes(SEED_BITS // 8))
        games = self._new_batch(seed=batch_seed)
        for index, deal in enumerate(deals):
            games.set_state(index, deal)
        return games

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observations = self._batch.observe()
        for game, ending in self._held.items():
            observations[game] = ending.observation
        if self.render_mode == "human":
            self.render()
        every_game = np.ones(self.num_envs, bool)
        info = _info(every_game, action_mask=self.action_masks(), seat=self._seats.copy())
        return observations, info

    def _let_opponents_move(self, transition: "_Transition") -> None:
        while (waiting := self._batch.current != self._seats).any():
            for numbers, only in self._opponents.steps(self._batch, waiting, self.np_random):
                try:
                    self._step_batch(numbers, only, transition)
                except (tx.InvalidValueError, tx.WrongTypeError) as error:
                    raise type(error)(f"the opponent's choice is refused: {error}") from None
            if transition.times_ended.max() > MAX_DEALS:
                raise never_moves()

    def _step_batch(self, numbers: ArrayLike, only: Flags, transition: "_Transition") -> None:
        """Step some of the games, and add the learner's rewards and endings to the transition."""
        rewards, terminated, truncated = self._batch.step(numbers, only=only)
        ended = terminated | truncated
        if not (ended.any() or self._settings.row_reward):  # most steps bring the learner nothing
            return
        games = self._all[only]
        seats = self._seats[only]
        running = transition.times_ended[only] == 0
        transition.rewards[games[running]] += rewards[running, seats[running]]
        if ended.any():
            transition.terminated[games[running & terminated]] = True
            transition.truncated[games[running & truncated]] = True
            observations = self._batch.observe_final(seats[ended])
            masks = np.zeros((len(observations), len(self.encoding.names)), np.int8)
            transition.end(games[ended], observations, masks, self._batch.final_state)


class _Ending(NamedTuple):
    """How the learner last saw a game. The state is kept only for rendering."""

    observation: Observation
    mask: Mask
    state: tx.State | None


class _Transition:
    """What one step brings the learner. Only a game's first ending within the step counts."""

    def __init__(self, size: int, *, keeps_states: bool = False) -> None:
        self._keeps_states = keeps_states
        self.rewards = np.zeros(size, np.float32)
        self.terminated = np.zeros(size, bool)
        self.truncated = np.zeros(size, bool)
        self.times_ended = np.zeros(size, np.int64)
        self.endings: dict[int, _Ending] = {}

    def end(
        self, games: Indices, seen: Observation, masks: Mask, state_of: Callable[[int], tx.State]
    ) -> None:
        """Note that these games have ended, and what the learner last saw of each."""
        self.times_ended[games] += 1
        for game, observation, mask in zip(games.tolist(), seen, masks, strict=True):
            state = state_of(game) if self._keeps_states else None
            self.endings.setdefault(game, _Ending(observation, mask, state))


def _info(games: Flags, **values: Any) -> dict[str, Any]:
    """An info in Gymnasium's form, in which ``_key`` says which games have a value for ``key``."""
    return values | {f"_{key}": games.copy() for key in values}


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    require(mode, AutoresetMode | str, "autoreset_mode")
    try:
        return AutoresetMode(mode)
    except ValueError:
        known = ", ".join(repr(each.value) for each in AutoresetMode)
        raise tx.InvalidValueError(f"autoreset_mode must be one of {known}, not {mode!r}") from None
