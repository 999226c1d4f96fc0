"""Each level beats the one below. The seeds are fixed, so these matches always end alike."""

from pathlib import Path

import pytest
from support.greedy import Greedy

from threex8 import arena
from threex8.bots import SearchBot


@pytest.mark.parametrize(
    ("better", "worse", "games"),
    [
        ("heuristic", "random", 20),
        ("heuristic", Greedy(), 100),
        (SearchBot(samples=0), "heuristic", 60),
    ],
    ids=["heuristic-random", "heuristic-greedy", "network-heuristic"],
)
@pytest.mark.slow
def test_the_better_bot_wins(better, worse, games):
    result = arena.run([better, worse], games=games, seed=2, workers=1)
    assert (result.unfinished, result.failed) == (0, 0)
    assert result.standings[0].win_rate.low > 0.5


@pytest.mark.long
@pytest.mark.parametrize(
    ("bots", "games", "floor"),
    [
        (["search:0", "heuristic"], 1000, 0.62),
        (["search", "heuristic"], 1000, 0.65),
        (["search", *["heuristic"] * 3], 400, 0.37),
        (["heuristic", Greedy()], 2000, 0.55),
    ],
)
def test_no_bot_has_become_weaker(bots, games, floor):
    assert arena.run(bots, games=games, seed=1).standings[0].win_rate.value > floor


def test_the_bot_of_the_guide_fits_20_lines_and_beats_random(monkeypatch):
    examples = Path(__file__).parents[2] / "docs" / "examples"
    monkeypatch.syspath_prepend(examples)
    assert len((examples / "mybot.py").read_text().splitlines()) <= 20
    result = arena.run(["mybot:play", "random"], games=40, workers=1)
    assert (result.failed, result.standings[0].win_rate.low > 0.5) == (0, True)
