"""3x8 as a PettingZoo AEC environment."""

import copy
import random
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal, Self, SupportsIndex

import threex8 as tx
from threex8._checks.arguments import integer_in, require, wrong_type
from threex8._checks.extras import needs_extra
from threex8._core.shuffle import SEED_BITS
from threex8._encoding.layout import as_mask
from threex8._encoding.partial import NO_CHOICE, PartialAction
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._text.help import publish
from threex8.adapters.encoding import Encoding
from threex8.bots import Bot

with needs_extra("pettingzoo"):
    import gymnasium
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv

__all__ = ["Environment", "env"]


class Environment(AECEnv):  # type: ignore[misc]
    """A game whose agents are ``player_0``, ``player_1`` and so on, by seat.

    One step is one number of the :class:`~threex8.adapters.encoding.Encoding`, so an agent takes
    several steps in a row. The winner gets a reward of 1, and the others share -1.

    >>> from threex8.adapters.pettingzoo import env
    >>> game = env(players=2)
    >>> game.reset(seed=7)
    >>> game.step(game.encoding.names.index("grow hand"))
    >>> game.agent_selection, game.game_state.phase
    ('player_0', Drawing(owed=1))

    :param players: 2, 3 or 4.
    :param rules: the rules to play by.
    :param max_turns: after this many turns of all players together, every agent is truncated.
    :param row_reward: what an agent also gets for each row that it completes.
    :param opponents: bots by seat. Their seats are no agents: they move within :meth:`reset` and
        :meth:`step`.
    :param render_mode: ``"ansi"`` returns text, and ``"human"`` prints it after each action.
    :raises InvalidValueError: if an argument is out of range, or bots take every seat.
    :raises WrongTypeError: if an argument has the wrong type.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "threex8_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: SupportsIndex = 2,
        *,
        rules: tx.Rules = tx.STANDARD,
        max_turns: SupportsIndex = DEFAULT_MAX_TURNS,
        row_reward: float = 0.0,
        opponents: Mapping[int, Bot] | None = None,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        super().__init__()
        self._settings = Settings(players, rules, max_turns, row_reward)
        self._bots = _checked_opponents(opponents, self._settings.players)
        require(render_mode, str | None, "render_mode")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise tx.InvalidValueError(
                f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}"
            )
        self.render_mode = render_mode
        self._names = [f"player_{seat}" for seat in range(self._settings.players)]
        self._seats = {name: n for n, name in enumerate(self._names) if n not in self._bots}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        size, actions = self.encoding.observation_size, len(self.encoding.names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }
        self._state: tx.State | None = None
        self._partial = NO_CHOICE

    @property
    def encoding(self) -> Encoding:
        """The action numbers and the layout of the observation."""
        return self._settings.encoding

    @property
    def game_state(self) -> tx.State:
        """The whole state, hidden cards included.

        :raises InvalidValueError: before the first :meth:`reset`.
        """
        return self._require_game()

    def history(self) -> tx.Game:
        """The game so far, with the bots' actions, for example to save as a record.

        :raises InvalidValueError: before the first :meth:`reset`.
        """
        return tx.Game(self._deal(self.game_state.seed), self._actions)

    def observation_space(self, agent: str) -> spaces.Dict:
        """``observation`` as ``float32`` from 0 to 1, and ``action_mask`` as ``int8``."""
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The action numbers."""
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: SupportsIndex | None = None, options: object = None) -> None:
        """Deal a new game with the same settings.

        :param seed: as for :func:`~threex8.new_game`. It also decides the bots' random choices,
            and the games of later resets that have no seed.
        :param options: ignored.
        """
        if seed is None and self._state is not None:
            seed = random.Random(f"next:{self._state.seed}").getrandbits(SEED_BITS)
        start = self._deal(seed)
        rng = random.Random(f"bots:{start.seed}")
        state, self._actions = self._let_bots_move(start, rng)
        self._rng = rng
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._returns = self._settings.returns(start)
        self._set_state(state)

    def step(self, action: SupportsIndex | None) -> None:
        """Choose a number for the selected agent, or None once it is terminated or truncated.

        :raises InvalidValueError: if the mask does not allow the number. Nothing changes then.
        :raises WrongTypeError: if it is no integer.
        """
        state, agent = self.game_state, self.agent_selection
        if not self.agents:
            raise tx.InvalidValueError("the game has ended: call reset() for a new one")
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise tx.InvalidValueError(f"the game has ended, so {agent} must step with None")
            self._was_dead_step(None)
            return
        if action is None:
            raise wrong_type("an action number", "an integer", action)
        reached = self._partial.choose(self._settings.numbering, action)
        if isinstance(reached, PartialAction):
            self._partial = reached
            self._cumulative_rewards[agent] = 0.0
            self.rewards = dict.fromkeys(self.agents, 0.0)
            return
        state, replies = self._let_bots_move(tx.apply(state, reached), self._rng)
        self._actions += [reached, *replies]
        self._cumulative_rewards[agent] = 0.0
        self._set_state(state)

    def observe(self, agent: str) -> dict[str, Any]:
        """An agent's ``observation`` and ``action_mask``. The mask is 0 unless it is to move."""
        state, seat = self.game_state, self._seat(agent)
        partial = self._partial if seat == state.current else NO_CHOICE
        return {
            "observation": self._settings.layout.observe(tx.view(state, seat), partial.pending),
            "action_mask": as_mask(partial.numbers(), len(self.encoding.names)),
        }

    def last(
        self, observe: bool = True
    ) -> tuple[dict[str, Any] | None, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward, termination, truncation and info."""
        self._require_game()
        return super().last(observe)  # type: ignore[no-any-return]

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        """The selected agent, again and again until the game has ended for all."""
        self._require_game()
        return super().agent_iter(max_iter)  # type: ignore[no-any-return]

    def render(self) -> str | None:
        """The table as the selected agent sees it."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing: pass render_mode='ansi' or 'human'")
            return None
        from threex8 import render  # here, because training never needs it

        text = str(render.text(tx.view(self.game_state, self._seats[self.agent_selection])))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """Do nothing: the environment holds no resources."""

    def __copy__(self) -> Self:
        """Copy deeply, so that stepping the copy leaves the original as it is."""
        return copy.deepcopy(self)

    def _require_game(self) -> tx.State:
        if self._state is None:
            raise tx.InvalidValueError("there is no game yet: call reset() first")
        return self._state

    def _seat(self, agent: str) -> int:
        require(agent, str, "agent")
        if agent not in self._seats:
            raise tx.InvalidValueError(f"{agent!r} is none of the agents {self.possible_agents}")
        return self._seats[agent]

    def _deal(self, seed: SupportsIndex | None) -> tx.State:
        return tx.new_game(self._settings.players, seed=seed, rules=self._settings.rules)

    def _let_bots_move(
        self, state: tx.State, rng: random.Random
    ) -> tuple[tx.State, list[tx.Action]]:
        actions = []
        while state.current in self._bots and not self._settings.has_stopped(state):
            actions.append(self._bots[state.current](tx.view(state, state.current), rng))
            state = tx.apply(state, actions[-1])
        return state, actions

    def _set_state(self, state: tx.State) -> None:
        self._state, self._partial = state, self._settings.partial(state)
        before, self._returns = self._returns, self._settings.returns(state)
        self.rewards = {agent: self._returns[n] - before[n] for agent, n in self._seats.items()}
        self._accumulate_rewards()
        if state.current not in self._bots:
            self.agent_selection = self._names[state.current]
        if state.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
        elif self._settings.is_capped(state):
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()


env = Environment
"""The name under which PettingZoo's tools look for an environment."""


def _checked_opponents(opponents: Mapping[int, Bot] | None, players: int) -> dict[int, Bot]:
    if opponents is None:
        return {}
    if not isinstance(opponents, Mapping):
        raise wrong_type("opponents", "a mapping from seats to bots", opponents)
    bots = {}
    for seat, bot in opponents.items():
        if isinstance(bot, type) or not callable(bot):
            raise wrong_type("each opponent", "a bot, such as HeuristicBot()", bot)
        bots[integer_in(seat, 0, players - 1, "an opponent's seat")] = bot
    if len(bots) == players:
        raise tx.InvalidValueError("opponents must leave at least one seat to an agent")
    return bots


publish(globals())
