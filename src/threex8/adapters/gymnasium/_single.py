"""One learner in one game against bots, played by the core."""

from typing import Any, Literal, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces

import threex8 as tx
from threex8._core.deal import SEED_BITS
from threex8._encoding.layout import Mask, Observation
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._util.arguments import integer_in, require
from threex8.adapters._episode import (
    Episode,
    SingleGame,
    check_render_mode,
    given_state,
    no_game,
    opposing_bot,
    shown,
)
from threex8.bots import Bot, RandomBot

OnIllegal: TypeAlias = Literal["lose", "raise"]

MAX_DEALS = 1000  # how many games in a row may end before the learner's first step


class Learner:
    """The learner's seat, its spaces, and what happens when it chooses an illegal number."""

    def __init__(self, settings: Settings, seat: SupportsIndex | None, on_illegal: str) -> None:
        last_seat = settings.players - 1
        self.seat = None if seat is None else integer_in(seat, 0, last_seat, "seat")
        latest_seat = last_seat if self.seat is None else self.seat
        if settings.max_turns <= latest_seat:
            raise tx.InvalidValueError(
                f"max_turns must be over {latest_seat}, for seat {latest_seat} to move"
            )
        require(on_illegal, str, "on_illegal")
        if on_illegal not in ("lose", "raise"):
            raise tx.InvalidValueError(f"on_illegal must be 'lose' or 'raise', not {on_illegal!r}")
        self.loses_on_illegal = on_illegal == "lose"
        encoding = settings.encoding
        self.observation_space = spaces.Box(0, 1, (encoding.observation_size,), np.float32)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(encoding.names))


def never_moves() -> tx.InvalidValueError:
    """The error for rules so short that an opponent always wins before the learner's first step."""
    return tx.InvalidValueError(
        f"{MAX_DEALS} games in a row ended before the learner's first step: "
        "make the rules longer, or pass seat=0"
    )


class Environment(SingleGame, gymnasium.Env[Observation, Any]):
    """A game in which the learner has one seat, and a bot plays all the others.

    A step is one number of the :class:`~threex8.adapters.encoding.Encoding`, and the bot moves
    within :meth:`reset` and :meth:`step`. Each info has the ``action_mask``.

    >>> from threex8.adapters.gymnasium import Environment
    >>> game = Environment(seat=0)
    >>> observation, info = game.reset(seed=7)
    >>> observation, reward, terminated, truncated, info = game.step(info["action_mask"].argmax())
    >>> observation.shape, reward, terminated
    ((1926,), 0.0, False)

    :param players: 2, 3 or 4.
    :param opponent: plays all other seats: any bot, a built-in bot's name, or ``"compiled"``, which
        needs the extra ``batch``. The default is :class:`~threex8.bots.RandomBot`.
    :param seat: the learner's seat; by default each :meth:`reset` draws one.
    :param rules: the rules to play by.
    :param max_turns: after this many turns of all players together, the game is truncated.
    :param row_reward: what the learner also gets for each row that it completes.
    :param on_illegal: what a number outside the mask does. ``"lose"`` ends the game with a loser's
        reward, because Gymnasium lets an agent choose any number. ``"raise"`` refuses it.
    :param render_mode: ``"ansi"`` returns text, and ``"human"`` prints it after each action.
    :raises InvalidValueError: if an argument is out of range.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        players: SupportsIndex = 2,
        *,
        opponent: Bot | str | None = None,
        seat: SupportsIndex | None = None,
        rules: tx.Rules = tx.STANDARD,
        max_turns: SupportsIndex = DEFAULT_MAX_TURNS,
        row_reward: float = 0.0,
        on_illegal: OnIllegal = "lose",
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        self._settings = Settings(players, rules, max_turns, row_reward)
        self._learner = Learner(self._settings, seat, on_illegal)
        opponent = RandomBot() if opponent is None else opponent
        self._opponent = opposing_bot(self._settings, opponent, "opponent")
        check_render_mode(render_mode)
        self.render_mode = render_mode
        self.observation_space = self._learner.observation_space
        self.action_space = self._learner.action_space
        self._seat = 0
        self._ended = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game. One that would end before the learner's first step is dealt anew.

        :param seed: as for :func:`~threex8.new_game`. It also decides the seat, the bot's random
            choices, and the games of later resets that have no seed.
        :param options: ``{"state": state}`` starts from that state. Unless the environment has a
            ``seat``, the learner then is the state's mover. Other keys are ignored.
        :returns: the observation, and an info with ``action_mask`` and ``seat``.
        :raises InvalidValueError: if the seed is out of range, if the state is invalid, has other
            rules or players, is over, or has reached ``max_turns``, or if the learner never
            gets to move.
        """
        settings = self._settings
        given = given_state(settings, options)
        deal = None if seed is None else settings.deal(seed)
        super().reset(seed=None if deal is None else deal.seed)
        seat = self._choose_seat(given)
        bots = {other: self._opponent for other in range(settings.players) if other != seat}
        for _ in range(MAX_DEALS):
            if deal is None:
                random_seed = int.from_bytes(self.np_random.bytes(SEED_BITS // 8))
                deal = settings.deal(random_seed)
            episode = Episode(settings, bots, given or deal, deal.seed)
            if not settings.has_stopped(episode.state):
                self._episode = episode
                self._seat = seat
                self._ended = False
                self._show()
                return episode.observe(seat), self._info()
            deal = None
        raise never_moves()

    def _choose_seat(self, given: tx.State | None) -> int:
        if self._learner.seat is not None:
            return self._learner.seat
        if given is not None:
            return given.current
        return int(self.np_random.integers(self._settings.players))

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Choose a number.

        :param action: the number.
        :returns: the observation, the reward, whether the game is won or lost (terminated), whether
            it reached ``max_turns`` (truncated), and the info. The info has ``illegal_action`` if
            an illegal number lost the game.
        :raises InvalidValueError: if no game is in progress, if there is no such number, or if it
            is illegal and ``on_illegal`` is ``"raise"``. Nothing changes then.
        """
        if self._ended:
            raise no_game()
        episode = self._require_game()
        seat = self._seat
        number = integer_in(action, 0, len(self.encoding.names) - 1, "an action number")
        if self._learner.loses_on_illegal and number not in episode.partial.next_numbers:
            self._ended = True
            info = {**self._info(), "illegal_action": True}
            return episode.observe(seat), self._settings.loss, True, False, info
        completed_an_action = episode.choose(number)
        if completed_an_action:
            self._show()
        terminated = episode.state.is_over
        truncated = self._settings.is_capped(episode.state)
        self._ended = terminated or truncated
        return episode.observe(seat), episode.rewards[seat], terminated, truncated, self._info()

    def action_masks(self) -> Mask:
        """The mask, under the name that sb3-contrib's ``MaskablePPO`` asks for.

        :returns: an ``int8`` array that is 1 for each legal number.
        :raises InvalidValueError: before the first :meth:`reset`.
        """
        return self._require_game().mask(self._seat)

    def render(self) -> Any:
        """Show the table as the learner sees it.

        :returns: the text in the mode ``"ansi"``, or else None.
        :raises InvalidValueError: before the first :meth:`reset`.
        """
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing: pass render_mode='ansi' or 'human'")
            return None
        return shown(self.game_state, self._seat, self.render_mode)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks(), "seat": self._seat}

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
