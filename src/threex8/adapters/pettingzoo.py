"""3x8 as a PettingZoo AEC environment."""

import copy
import random
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal, Self, SupportsIndex

import threex8 as tx
from threex8._core.deal import SEED_BITS
from threex8._encoding.layout import Observation
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._util.arguments import integer_in, require, wrong_type
from threex8._util.errors import needs_extra
from threex8.adapters._episode import (
    Episode,
    SingleGame,
    check_render_mode,
    given_state,
    opposing_bot,
    shown,
)
from threex8.bots import Bot

with needs_extra("pettingzoo"):
    import gymnasium
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv

__all__ = ["Environment", "env"]


class Environment(SingleGame, AECEnv):  # type: ignore[misc]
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
    :param opponents: by seat, a bot, a built-in bot's name, or ``"compiled"``. These seats are not
        agents: they move within :meth:`reset` and :meth:`step`.
    :param render_mode: ``"ansi"`` returns text, and ``"human"`` prints it after each action.
    :raises InvalidValueError: if an argument is out of range, or bots take every seat.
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
        opponents: Mapping[int, Bot | str] | None = None,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        super().__init__()
        self._settings = Settings(players, rules, max_turns, row_reward)
        self._bots = _checked_opponents(opponents, self._settings)
        check_render_mode(render_mode)
        self.render_mode = render_mode
        self._names = [f"player_{seat}" for seat in range(self._settings.players)]
        self._seats = {
            name: seat for seat, name in enumerate(self._names) if seat not in self._bots
        }
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        size = self.encoding.observation_size
        actions = len(self.encoding.names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }
        hidden_size = self._settings.players * len(rules.cards)
        state_size = size + hidden_size + 1  # the last number is the share of the turns used
        self.state_space = spaces.Box(0, 1, (state_size,), np.float32)

    def observation_space(self, agent: str) -> spaces.Dict:
        """The space of an agent's observations.

        :param agent: one of ``possible_agents``.
        :returns: ``observation`` as ``float32`` from 0 to 1, and ``action_mask`` as ``int8``.
        :raises InvalidValueError: if there is no such agent.
        """
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The space of an agent's actions.

        :param agent: one of ``possible_agents``.
        :returns: the action numbers.
        :raises InvalidValueError: if there is no such agent.
        """
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: SupportsIndex | None = None, options: object = None) -> None:
        """Start a new game with the same settings.

        :param seed: as for :func:`~threex8.new_game`. It also decides the bots' random choices,
            and the games of later resets that have no seed.
        :param options: ``{"state": state}`` starts from that state, whose own seed then decides
            the reshuffles. Other keys are ignored.
        :raises InvalidValueError: if the seed is out of range, or if the state is invalid, has
            other rules or players, is over, or has reached ``max_turns``.
        """
        settings = self._settings
        given = given_state(settings, options)
        if seed is None and self._episode is not None:
            seed = random.Random(f"next:{self._episode.seed}").getrandbits(SEED_BITS)
        deal = settings.deal(seed)
        self._episode = Episode(settings, self._bots, given or deal, deal.seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._follow(self._episode, moved=True)

    def step(self, action: SupportsIndex | None) -> None:
        """Choose a number for the selected agent.

        :param action: the number, or None once the agent is terminated or truncated.
        :raises InvalidValueError: if the mask does not allow the number. Nothing changes then.
        """
        episode = self._require_game()
        agent = self.agent_selection
        if not self.agents:
            raise tx.InvalidValueError("the game has ended: call reset() for a new one")
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise tx.InvalidValueError(f"the game has ended, so {agent} must step with None")
            self._was_dead_step(None)
            return
        if action is None:
            raise wrong_type("an action number", "an integer", action)
        moved = episode.choose(action)
        self._cumulative_rewards[agent] = 0.0
        self._follow(episode, moved=moved)

    def observe(self, agent: str) -> dict[str, Any]:
        """What an agent sees.

        :param agent: one of ``possible_agents``.
        :returns: its ``observation``, and its ``action_mask``, which is 0 unless it is to move.
        :raises InvalidValueError: before the first :meth:`reset`, or if there is no such agent.
        """
        episode = self._require_game()
        seat = self._seat(agent)
        return {"observation": episode.observe(seat), "action_mask": episode.mask(seat)}

    def state(self) -> Observation:
        """The whole game as one array, for a centralised critic. No agent may be shown it.

        :returns: a ``float32`` array in ``state_space``: seat 0's observation with the mover's
            picks, the other hands, the order of the draw pile, and the share of the turns used.
        :raises InvalidValueError: before the first :meth:`reset`.
        """
        episode = self._require_game()
        settings = self._settings
        state = episode.state
        card_count = len(settings.rules.cards)
        # There is a row for each hand but seat 0's, and a last row for the draw pile.
        hidden = np.zeros((settings.players, card_count), np.float32)
        for row, player in enumerate(state.players[1:]):
            hidden[row, player.hand] = 1
        depths = np.arange(state.draw_pile_size)
        hidden[-1, state.draw_pile] = 1 - depths / card_count
        seen = settings.layout.observe(tx.view(state, 0), episode.partial.pending)
        turns_used = state.turn / settings.max_turns
        return np.concatenate([seen, hidden.ravel(), [turns_used]], dtype=np.float32)

    def last(
        self, observe: bool = True
    ) -> tuple[dict[str, Any] | None, float, bool, bool, dict[str, Any]]:
        """What the selected agent needs for its step.

        :param observe: if False, the observation is not made, and None takes its place.
        :returns: the agent's observation, reward, termination, truncation and info.
        :raises InvalidValueError: before the first :meth:`reset`.
        """
        self._require_game()
        return super().last(observe)  # type: ignore[no-any-return]

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        """The loop over a game's steps.

        :param max_iter: the most steps to make.
        :returns: the selected agent, again and again until the game has ended for all.
        :raises InvalidValueError: before the first :meth:`reset`.
        """
        self._require_game()
        return super().agent_iter(max_iter)  # type: ignore[no-any-return]

    def render(self) -> str | None:
        """Show the table as the selected agent sees it.

        :returns: the text in the mode ``"ansi"``, or else None.
        :raises InvalidValueError: before the first :meth:`reset`.
        """
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing: pass render_mode='ansi' or 'human'")
            return None
        return shown(self.game_state, self._seats[self.agent_selection], self.render_mode)

    def close(self) -> None:
        """Do nothing: the environment holds no resources."""

    def __copy__(self) -> Self:
        """Copy deeply, so that stepping the copy leaves the original as it is."""
        return copy.deepcopy(self)

    def _seat(self, agent: str) -> int:
        require(agent, str, "agent")
        if agent not in self._seats:
            raise tx.InvalidValueError(f"{agent!r} is none of the agents {self.possible_agents}")
        return self._seats[agent]

    def _follow(self, episode: Episode, *, moved: bool) -> None:
        """Bring PettingZoo's attributes up to date. ``moved`` is False within an action."""
        state = episode.state
        self.rewards = {agent: episode.rewards[seat] for agent, seat in self._seats.items()}
        if not moved:
            return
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


def _checked_opponents(
    opponents: Mapping[int, Bot | str] | None, settings: Settings
) -> dict[int, Bot]:
    if opponents is None:
        return {}
    if not isinstance(opponents, Mapping):
        raise wrong_type("opponents", "a mapping from seats to bots", opponents)
    bots = {}
    for seat, bot in opponents.items():
        seat = integer_in(seat, 0, settings.players - 1, "an opponent's seat")
        bots[seat] = opposing_bot(settings, bot, "each opponent")
    if len(bots) == settings.players:
        raise tx.InvalidValueError("opponents must leave at least one seat to an agent")
    return bots
