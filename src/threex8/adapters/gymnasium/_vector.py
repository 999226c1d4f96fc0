"""Many games against a batched policy, played by the batch."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, cast

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

import threex8 as tx
from threex8._core.deal import SEED_BITS
from threex8._encoding.encoding import Encoding, integers, selected
from threex8._encoding.layout import Mask, Observation
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._util.arguments import wrong_type
from threex8.adapters.gymnasium._single import MAX_DEALS, Learner, OnIllegal, never_moves, no_game

if TYPE_CHECKING:
    from threex8.batch import Batch

Flags: TypeAlias = NDArray[np.bool_]


class VectorEnvironment(VectorEnv[Any, Any, Any]):
    """Many games on a :class:`~threex8.batch.Batch`, each with one seat for the learner.

    It needs the extra ``batch`` too. A game that ends is dealt anew in the same step, which is
    Gymnasium's ``AutoresetMode.SAME_STEP``. Each info has the ``action_mask``.

    >>> from threex8.adapters.gymnasium import VectorEnvironment
    >>> games = VectorEnvironment(8, opponent=lambda observations, masks: masks.argmax(axis=1))
    >>> observations, info = games.reset(seed=7)
    >>> observations, rewards, *ended, info = games.step(info["action_mask"].argmax(axis=1))
    >>> observations.shape, rewards.shape
    ((8, 1926), (8,))

    :param num_envs: how many games.
    :param players: 2, 3 or 4.
    :param opponent: plays all other seats. It is called with the observations and the masks of the
        games that wait for it, a row for each, and returns a legal number for each row. By default
        it chooses uniformly from the mask.
    :param seat: the learner's; by default ``i % players`` in game ``i``.
    :param rules: the rules to play by, within the batch's limit.
    :param max_turns: after this many turns of all players together, a game is truncated.
    :param row_reward: what the learner also gets for each row that it completes.
    :param on_illegal: what a learner's number outside the mask does. ``"lose"`` ends that game with
        a loser's reward, because Gymnasium lets an agent choose any number. ``"raise"`` refuses it.
    :param threads: as for :class:`~threex8.batch.Batch`.
    :raises InvalidValueError: if an argument is out of range.
    :raises WrongTypeError: if an argument has the wrong type.
    :raises MissingExtraError: without the extra ``batch``.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        num_envs: SupportsIndex,
        players: SupportsIndex = 2,
        *,
        opponent: Callable[[Observation, Mask], ArrayLike] | None = None,
        seat: SupportsIndex | None = None,
        rules: tx.Rules = tx.STANDARD,
        max_turns: SupportsIndex = DEFAULT_MAX_TURNS,
        row_reward: float = 0.0,
        on_illegal: OnIllegal = "lose",
        threads: SupportsIndex = 1,
    ) -> None:
        from threex8.batch import Batch  # here, since the other environment needs no Numba

        self._settings = Settings(players, rules, max_turns, row_reward)
        self._learner = Learner(self._settings, seat, on_illegal)
        if isinstance(opponent, type) or not (opponent is None or callable(opponent)):
            raise wrong_type("opponent", "a function of observations and masks", opponent)
        self._opponent = opponent
        options: dict[str, Any] = {"max_turns": max_turns, "row_reward": row_reward}
        self._new_batch = functools.partial(
            Batch, num_envs, players, rules=rules, threads=threads, **options
        )
        self._batch: Batch = self._new_batch()
        self._in_progress = False
        self.num_envs = len(self._batch)
        self._all = np.arange(self.num_envs, dtype=np.uint32)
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
        """The games, for example to read a state. A :meth:`reset` with a seed makes a new batch."""
        return self._batch

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal the games anew. One that would end before the learner's first step is left out.

        :param seed: as for :class:`~threex8.batch.Batch`, or a list with each game's first seed.
        :param options: ``{"reset_mask": booleans}`` deals only those games, and takes no seed.
        :returns: the observations, and an info with ``action_mask`` and ``seat``.
        :raises InvalidValueError: if an argument is out of range, if the opponent chooses an
            illegal number, or if the learner never gets to move.
        :raises WrongTypeError: if an argument has the wrong type.
        """
        only = options.get("reset_mask") if isinstance(options, Mapping) else None
        selected(only, self._all)
        if seed is not None and only is not None:
            raise tx.InvalidValueError("a reset with a reset_mask takes no seed")
        if isinstance(seed, list | tuple):
            self._batch = self._batch_of(seed)
        elif seed is not None:
            self._batch = self._new_batch(seed=cast("int", seed))
        else:
            self._batch.redeal(only=only)
        if seed is not None:
            super().reset(seed=self._batch.state(0).seed)
        self._in_progress = False
        self._let_opponents_move(_Transition(self.num_envs))
        self._in_progress = True
        return self._batch.observe(), self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        """Choose a number in each game, and let the opponent reply.

        :param actions: an integer for each game.
        :returns: the observations, the rewards, which games are won or lost (terminated), which
            reached ``max_turns`` (truncated), and the info. If games ended, it has their last
            observations as ``final_obs``, and ``final_info`` says which had an ``illegal_action``.
        :raises InvalidValueError: before :meth:`reset`, if the array has the wrong shape, if there
            is no such number, or if one is illegal and ``on_illegal`` is ``"raise"``. Nothing
            changes then. After an error of the opponent, call :meth:`reset`.
        :raises WrongTypeError: if the array has the wrong type.
        """
        if not self._in_progress:
            raise no_game()
        numbers, transition = integers(actions, self._all, "actions"), _Transition(self.num_envs)
        illegal = np.zeros(self.num_envs, bool)
        if self._learner.loses_on_illegal:  # a number that does not exist is the batch's to refuse
            exists = (numbers >= 0) & (numbers < len(self.encoding.names))
            illegal[exists] = self._batch.mask[self._all[exists], numbers[exists]] == 0
        self._step_batch(numbers[~illegal], ~illegal, transition)
        self._in_progress = False
        if illegal.any():
            transition.rewards[illegal], transition.terminated[illegal] = self._settings.loss, True
            transition.end(self._all[illegal], self._batch.observe(only=illegal))
            self._batch.redeal(only=illegal)
        self._let_opponents_move(transition)
        self._in_progress = True

        info, ended = self._info(), transition.endings > 0
        if ended.any():
            info["final_obs"], info["_final_obs"] = transition.final, ended
            final_info = {"illegal_action": illegal, "_illegal_action": illegal.copy()}
            info["final_info"], info["_final_info"] = final_info, ended.copy()
        terminated, truncated = transition.terminated, transition.truncated
        return self._batch.observe(), transition.rewards, terminated, truncated, info

    def action_masks(self) -> Mask:
        """The masks that the last info had.

        :returns: an ``int8`` array with a row for each game, which is 1 for each legal number.
        :raises InvalidValueError: before :meth:`reset`.
        """
        if not self._in_progress:
            raise no_game()
        return self._batch.mask.copy()

    def _batch_of(self, seeds: Sequence[int]) -> "Batch":
        if len(seeds) != self.num_envs:
            raise tx.InvalidValueError(
                f"{self.num_envs} games need as many seeds, not {len(seeds)}"
            )
        players, rules = self._settings.players, self._settings.rules
        deals = [tx.new_game(players, seed=seed, rules=rules) for seed in seeds]
        later = np.random.default_rng([deal.seed for deal in deals]).bytes(SEED_BITS // 8)
        games = self._new_batch(seed=int.from_bytes(later))
        for index, deal in enumerate(deals):
            games.set_state(index, deal)
        return games

    def _info(self) -> dict[str, Any]:
        """Beside each key, Gymnasium has one with an underscore that says which games have it."""
        info = {"action_mask": self.action_masks(), "seat": self._seats.copy()}
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}

    def _let_opponents_move(self, transition: "_Transition") -> None:
        while (waiting := self._batch.current != self._seats).any():
            masks = self._batch.mask[waiting]
            if self._opponent is None:
                choices = masks.cumsum(axis=1, dtype=np.int16)
                drawn = self.np_random.integers(choices[:, -1])
                numbers: ArrayLike = (choices > drawn[:, None]).argmax(axis=1)
            else:
                numbers = self._opponent(self._batch.observe(only=waiting), masks)
            try:
                self._step_batch(numbers, waiting, transition)
            except (tx.InvalidValueError, tx.WrongTypeError) as error:
                raise type(error)(f"the opponent's choice is refused: {error}") from None
            if transition.endings.max() > MAX_DEALS:
                raise never_moves()

    def _step_batch(self, numbers: ArrayLike, only: Flags, transition: "_Transition") -> None:
        rewards, terminated, truncated = self._batch.step(numbers, only=only)
        games, ended = self._all[only], terminated | truncated
        seats, running = self._seats[only], transition.endings[only] == 0
        transition.rewards[games[running]] += rewards[running, seats[running]]
        transition.terminated[games[running & terminated]] = True
        transition.truncated[games[running & truncated]] = True
        if ended.any():
            transition.end(games[ended], self._batch.observe_final(seats[ended]))


class _Transition:
    """What one step brings the learner. Only a game's first ending within the step counts."""

    def __init__(self, size: int) -> None:
        self.rewards = np.zeros(size, np.float32)
        self.terminated, self.truncated = np.zeros(size, bool), np.zeros(size, bool)
        self.endings = np.zeros(size, np.int64)
        self.final = np.full(size, None, object)

    def end(self, games: NDArray[np.uint32], observations: Observation) -> None:
        for game, observation in zip(games, observations, strict=True):
            if not self.endings[game]:
                self.final[game] = observation
        self.endings[games] += 1
