"""Train masked PPO on a short game of 3x8, and compare it with its untrained self.

pip install ".[pettingzoo]" sb3-contrib
python docs/examples/train_ppo.py
"""

import argparse
import math
import random
import time

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import threex8 as tx
from threex8.adapters.encoding import Encoding
from threex8.adapters.pettingzoo import env
from threex8.bots import HeuristicBot, RandomBot

RULES = tx.Rules(colours=6, cards_per_colour=6, blockers=(), row_length=3, rows_to_win=2)
ENCODING = Encoding(2, rules=RULES)
MAX_TURNS = 100


class AgainstBot(gymnasium.Env):
    """With a bot in the other seat, one agent is left, and that is a Gymnasium environment."""

    def __init__(self, seat):
        opponents = {1 - seat: RandomBot()}
        self.game = env(rules=RULES, max_turns=MAX_TURNS, row_reward=0.5, opponents=opponents)
        [agent] = self.game.possible_agents
        self.observation_space = self.game.observation_space(agent)["observation"]
        self.action_space = self.game.action_space(agent)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.game.reset(seed=seed)
        while self.game.game_state.is_over:  # in a very short game, the bot can win at once
            self.game.reset()
        return self._last()[0], {}

    def step(self, action):
        self.game.step(action)
        return self._last()

    def action_masks(self):
        return self._mask

    def _last(self):
        seen, reward, terminated, truncated, info = self.game.last()
        self._mask = seen["action_mask"]
        return seen["observation"], reward, terminated, truncated, dict(info)


def as_bot(model):
    """The model as a bot like any other."""

    def policy(observation, mask):
        return model.predict(observation, action_masks=mask)[0]

    return lambda view, rng: ENCODING.decide(view, policy)


def report(label, bot, opponent, games):
    """Play deals that training has not seen, in each seat in turn."""
    wins = unfinished = 0
    for number in range(games):
        seat, rng = number % 2, random.Random(number)
        state = tx.new_game(2, seed=10**9 + number, rules=RULES)
        while not state.is_over and state.turn < MAX_TURNS:
            mover = bot if state.current == seat else opponent
            state = tx.apply(state, mover(tx.view(state, state.current), rng))
        wins += state.winner == seat
        unfinished += not state.is_over
    z = 1.96  # Wilson's 95% interval
    middle = (wins + z**2 / 2) / (games + z**2)
    half = z * math.sqrt(wins * (games - wins) / games + z**2 / 4) / (games + z**2)
    print(
        f"{label} against {type(opponent).__name__}: won {wins} of {games}, {wins / games:.1%} "
        f"({max(0, middle - half):.1%} to {middle + half:.1%}), {unfinished} unfinished",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=800_000, help="to train for")
    parser.add_argument("--games", type=int, default=400, help="for each comparison")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # they only cost time
    games = DummyVecEnv([lambda seat=n % 2: AgainstBot(seat) for n in range(32)])
    options = {"n_steps": 128, "batch_size": 512, "n_epochs": 4, "learning_rate": 2e-3}
    model = MaskablePPO("MlpPolicy", games, seed=arguments.seed, device="cpu", **options)
    opponents = [RandomBot(), HeuristicBot()]

    for opponent in opponents:
        report("untrained", as_bot(model), opponent, arguments.games)
    start = time.process_time()
    model.learn(arguments.steps)
    print(
        f"trained for {model.num_timesteps:,} steps in {time.process_time() - start:.0f} s of CPU"
    )
    for opponent in opponents:
        report("trained", as_bot(model), opponent, arguments.games)


if __name__ == "__main__":
    main()
