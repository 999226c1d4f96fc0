"""Train an agent for the standard game: first by imitation, then with masked PPO in self-play.

pip install ".[batch,gymnasium]" sb3-contrib
python docs/examples/train_ppo.py
"""

import argparse
import random
import time

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

import threex8 as tx
from threex8 import arena, bots
from threex8.adapters.gymnasium import Environment, VectorEnvironment

from choices import CHOICES, ENCODING, FEATURES, describe  # isort: skip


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
        observations, info = self.games.reset(seed=random.getrandbits(64))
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


class Agent:
    """The network as a batched policy, and as a bot like any other."""

    stateless = True  # so that the arena does not copy it for each game

    def __init__(self, scorer=None):
        self.scorer = scorer

    @torch.no_grad()
    def best_numbers(self, observations, masks):
        choices, numbers = describe(observations, masks)
        places = self.scorer.forward_actor(torch.from_numpy(choices)).argmax(dim=1)
        return numbers[np.arange(len(numbers)), places.numpy()]

    def __call__(self, view, rng):
        def policy(observation, mask):
            return self.best_numbers(observation[None], mask[None])[0]

        return ENCODING.decide(view, policy)


def demonstrations(count):
    """Steps of HeuristicBot against itself: the choices, and the place of the one that it took."""
    teacher, rng = bots.HeuristicBot(), random.Random(random.random())
    game, examples = Environment(opponent=teacher), []
    while sum(len(places) for _, places in examples) < count:
        observation, info = game.reset(seed=rng.getrandbits(64))
        steps, ended = [], False
        while not ended:
            view = tx.view(game.game_state, info["seat"])
            for number in ENCODING.encode(view, teacher(view, rng)):
                steps.append((observation, info["action_mask"], number))
                observation, _, terminated, truncated, info = game.step(number)
            ended = terminated or truncated
        observations, masks, taken = map(np.array, zip(*steps, strict=True))
        choices, numbers = describe(observations, masks)
        examples.append((choices, (numbers == taken[:, None]).argmax(axis=1)))
    return [torch.from_numpy(np.concatenate(part)) for part in zip(*examples, strict=True)]


def imitate(scorer, count, epochs=10):
    choices, places = demonstrations(count)
    optimizer = torch.optim.Adam(scorer.parameters(), 5e-3)
    for _ in range(epochs):
        for rows in torch.randperm(len(places)).split(256):
            optimizer.zero_grad()
            scores = scorer.forward_actor(choices[rows])
            nn.functional.cross_entropy(scores, places[rows]).backward()
            optimizer.step()


def report(stage, agent, opponents, games):
    """Play deals that training has not seen, in each seat in turn."""
    for opponent in opponents:
        result = arena.run({"agent": agent, opponent: opponent}, games=games, workers=1)
        [own] = [standing for standing in result.standings if standing.name == "agent"]
        rate = own.win_rate
        print(
            f"{stage}, against {opponent}: won {own.wins} of {result.games}, {rate.value:.1%} "
            f"({rate.low:.1%} to {rate.high:.1%})",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--examples", type=int, default=30_000, help="steps to imitate")
    parser.add_argument("--steps", type=int, default=3_000_000, help="steps of PPO")
    parser.add_argument("--against", nargs="*", default=["random", "heuristic"], metavar="BOT")
    parser.add_argument("--games", type=int, default=400, help="against each of them")
    parser.add_argument("--save", metavar="FILE", help="keeps the network's weights")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.against:  # a wrong name should not wait for the end of training
        bots.named(name, allow_import=True)

    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # they only cost time
    agent = Agent()
    games = VectorEnvironment(1024, opponent=agent.best_numbers, max_turns=100, row_reward=0.5)
    model = MaskablePPO(
        Policy,
        Games(games),
        learning_rate=lambda left: 3e-3 * left,
        n_steps=48,
        batch_size=2048,
        n_epochs=3,
        gamma=0.99,
        gae_lambda=0.9,
        seed=arguments.seed,
        device="cpu",
    )
    agent.scorer = model.policy.mlp_extractor

    stages = {
        "after imitation": lambda: imitate(agent.scorer, arguments.examples),
        "after PPO": lambda: model.learn(arguments.steps),
    }
    for stage, train in stages.items():
        cpu, wall = time.process_time(), time.perf_counter()
        train()
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        print(f"{stage}, which took {cpu:.0f} s of CPU and {wall:.0f} s by the clock", flush=True)
        if arguments.save:
            torch.save(agent.scorer.state_dict(), arguments.save)
        report(stage, agent, arguments.against, arguments.games)


if __name__ == "__main__":
    main()
