"""The environments in Stable-Baselines3. These need `pip install sb3-contrib`, and so PyTorch."""

import subprocess
import sys
from pathlib import Path

import pytest

import threex8.adapters.gymnasium  # noqa: F401

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore:.*render_mode='rgb_array'")]
EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "train_ppo.py"


@pytest.fixture(autouse=True)
def _needs_the_tools():
    pytest.importorskip("sb3_contrib")


def test_it_is_made_by_its_id():
    from stable_baselines3 import PPO

    assert PPO("MlpPolicy", "threex8-v1", n_steps=64).learn(64).num_timesteps == 64


def test_maskable_ppo_chooses_only_legal_numbers():
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.env_util import make_vec_env

    options = {"opponent": "heuristic", "on_illegal": "raise"}
    games = make_vec_env("threex8-v1", 2, env_kwargs=options)
    assert MaskablePPO("MlpPolicy", games, n_steps=64).learn(128).num_timesteps == 128


def test_the_training_example():
    words = ["--examples", "300", "--steps", "1", "--games", "2"]
    done = subprocess.run(
        [sys.executable, EXAMPLE, *words], capture_output=True, text=True, check=True
    )
    assert ("after PPO" in done.stdout, done.stdout.count("0 failed")) == (True, 2)
