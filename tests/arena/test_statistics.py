"""The intervals hold the truth 95 times in 100, however the games of a deal hang together."""

import random
import statistics
from collections import Counter

import pytest

from threex8.arena._tally import _t_quantile, length, share

TRIALS = 1000


@pytest.mark.parametrize("deals", [5, 20, 200])
@pytest.mark.parametrize(
    "chances",
    [
        (0.5, 0, 0.5),
        (0.25, 0.5, 0.25),
        (0.02, 0.9, 0.08),
        (0.01, 0.09, 0.9),
        (0.3, 0.4, 0.2, 0.1, 0),
    ],
    ids=["alike", "independent", "opposed", "lopsided", "four-players"],
)
def test_the_interval_of_a_share_covers_the_truth(chances, deals):
    rng, games = random.Random(0), len(chances) - 1
    truth = sum(wins * chance for wins, chance in enumerate(chances)) / games
    found = [
        share(Counter(rng.choices(range(games + 1), chances, k=deals)), games)
        for _ in range(TRIALS)
    ]
    assert sum(each.low <= truth <= each.high for each in found) > 0.925 * TRIALS
    assert all(0 <= each.low <= each.value <= each.high <= 1 for each in found)


def test_pairing_sets_the_width():
    def margin(deals):
        estimate = share(deals, 2)
        assert estimate.value == 0.5
        return (estimate.high - estimate.low) / 2

    assert margin({0: 250, 1: 500, 2: 250}) == pytest.approx(1.96 * (0.25 / 2000) ** 0.5, rel=0.01)
    assert margin({0: 500, 2: 500}) == pytest.approx(1.96 * (0.25 / 1000) ** 0.5, rel=0.01)
    assert 0 < margin({1: 1000}) < 0.002


def test_the_interval_of_a_length_is_students_for_the_deals():
    totals = [50, 62, 58, 70, 58, 44]
    means = [total / 2 for total in totals]
    estimate = length(Counter([(0, 0), *((2, total) for total in totals)]), 400)
    assert estimate.value == statistics.mean(means)
    margin = 2.5706 * statistics.stdev(means) / 6**0.5
    assert (estimate.value - estimate.low, estimate.high - estimate.value) == pytest.approx(
        (margin, margin), rel=1e-3
    )


def test_one_deal_says_nothing_of_the_spread():
    estimate = length({(2, 61): 1}, 400)
    assert (estimate.value, estimate.low, estimate.high) == (30.5, 1, 400)


@pytest.mark.parametrize(
    ("freedom", "quantile"), [(1, 12.706), (2, 4.303), (9, 2.262), (99, 1.984)]
)
def test_students_quantiles(freedom, quantile):
    assert _t_quantile(freedom) == pytest.approx(quantile, rel=0.01)
