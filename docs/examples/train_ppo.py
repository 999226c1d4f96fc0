"""Train an agent for the standard game: by imitation, then by PPO against the compiled opponent.

pip install ".[batch,gymnasium]" sb3-contrib
python docs/examples/train_ppo.py
"""

import argparse

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

import threex8 as tx
from threex8 import arena, bots
from threex8.adapters.gymnasium import VectorEnvironment

from choices import CHOICES, ENCODING, FEATURES, describe  # isort: skip

STEPS_IN_A_GAME = 170


class Scorer(nn.Module):
    """One small network scores each choice by itself. Another reads the table for the critic."""

    latent_dim_pi, latent_dim_vf = CHOICES, 64

    def __init__(self):
        super().__init__()
        self.actor, self.critic = (
            nn.Sequential(nn.Linear(FEATURES, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())
            for _ in range(2)
        )
        self.score = nn.Linear(64, 1)

    def forward(self, choices):
        return self.forward_actor(choices), self.forward_critic(choices)

    def forward_actor(self, choices):
        choices = choices.view(len(choices), CHOICES, -1)
        legal = choices[:, :, 0] > 0
        scores = self.score(self.actor(choices[legal]))
        return torch.full(legal.shape, -1e8).masked_scatter(legal, scores)

    def forward_critic(self, choices):
        return self.critic(choices.view(len(choices), CHOICES, -1)[:, 0])


class Policy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self):
        self.mlp_extractor = Scorer()

    def _get_action_dist_from_latent(self, scores):
        return self.action_dist.proba_distribution(action_logits=scores)


class Games(VecEnv):
    """Stable-Baselines3 has its own interface for many games. An action is a choice's place."""

    def __init__(self, games):
        self.games = games
        space = spaces.Box(-np.inf, np.inf, (CHOICES, FEATURES))
        super().__init__(games.num_envs, space, spaces.Discrete(CHOICES))

    def reset(self):
        observations, info = self.games.reset(seed=self._seeds[0])
        self.choices, self.numbers = describe(observations, info["action_mask"])
        return self.choices

    def step_async(self, places):
        self.chosen = self.numbers[np.arange(self.num_envs), places]

    def step_wait(self):
        # A capped game counts as a draw here, so its last observation is not needed.
        observations, rewards, terminated, truncated, info = self.games.step(self.chosen)
        self.choices, self.numbers = describe(observations, info["action_mask"])
        return self.choices, rewards, terminated | truncated, [{}] * self.num_envs

    def env_method(self, name):  # MaskablePPO asks for "action_masks"
        return self.choices[:, :, 0] > 0

    def get_attr(self, name, indices=None):
        return [getattr(self.games, name)] * self.num_envs

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self.games, name, value)

    def close(self):
        self.games.close()


def as_bot(scorer):
    """The network as a bot like any other."""

    @torch.no_grad()
    def policy(observation, mask):
        choices, numbers = describe(observation[None], mask[None])
        return numbers[0, scorer.forward_actor(torch.from_numpy(choices)).argmax()]

    return lambda view, rng: ENCODING.decide(view, policy)


def demonstration(seed):
    """A game between two HeuristicBots: each step's choices, and the place of the one taken."""
    game, steps = arena.play_game(["heuristic"] * 2, seed=seed), []
    for state, action in zip(game.states, game.actions, strict=False):
        view = tx.view(state, state.current)
        numbers = ENCODING.encode(view, action)
        for count, number in enumerate(numbers):
            pending = numbers[:count]
            steps.append((ENCODING.observe(view, pending), ENCODING.mask(view, pending), number))
    observations, masks, taken = map(np.array, zip(*steps, strict=True))
    choices, numbers = describe(observations, masks)
    return torch.from_numpy(choices), torch.from_numpy((numbers == taken[:, None]).argmax(axis=1))


def imitate(scorer, seeds, epochs=10):
    choices, places = map(torch.cat, zip(*map(demonstration, seeds), strict=True))
    optimizer = torch.optim.Adam(scorer.parameters(), 5e-3)
    for _ in range(epochs):
        for rows in torch.randperm(len(places)).split(256):
            optimizer.zero_grad()
            scores = scorer.forward_actor(choices[rows])
            nn.functional.cross_entropy(scores, places[rows]).backward()
            optimizer.step()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--examples", type=int, default=30_000, help="steps to imitate, roughly")
    parser.add_argument("--steps", type=int, default=3_000_000, help="steps of PPO")
    parser.add_argument("--against", nargs="*", default=["heuristic"], metavar="BOT")
    parser.add_argument("--games", type=int, default=400, help="against each of them")
    parser.add_argument("--save", metavar="FILE", help="keeps the network's weights")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    opponents = {name: bots.named(name, allow_import=True) for name in arguments.against}

    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # they only cost time
    model = MaskablePPO(
        Policy,
        Games(VectorEnvironment(1024, opponent="compiled", row_reward=0.5)),
        learning_rate=lambda left: 3e-3 * max(left, 0),  # the last rollout goes beyond --steps
        n_steps=48,
        batch_size=2048,
        n_epochs=3,
        gamma=0.99,
        gae_lambda=0.9,
        seed=arguments.seed,
        device="cpu",
    )
    scorer = model.policy.mlp_extractor

    def report(stage):
        if arguments.save:
            torch.save(scorer.state_dict(), arguments.save)
        for name, opponent in opponents.items():  # on deals that training has not seen
            players = {stage: as_bot(scorer), name: opponent}
            print(arena.run(players, games=arguments.games, workers=1), end="\n\n", flush=True)

    imitate(scorer, np.random.randint(2**31, size=1 + arguments.examples // STEPS_IN_A_GAME))
    report("after imitation")
    model.learn(arguments.steps)
    report("after PPO")


if __name__ == "__main__":
    main()
