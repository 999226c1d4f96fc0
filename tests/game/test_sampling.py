"""`sample_state` fills in a view, uniformly and from the view alone."""

import random
from collections import Counter

import pytest
from attrs import evolve
from hypothesis import given
from support.positions import position

import threex8 as tx
from threex8 import strategies


@given(strategies.states())
def test_a_sample_is_valid_and_has_the_view(state):
    for seat in (None, *range(len(state.players))):
        seen = tx.view(state, seat)
        sample = tx.sample_state(seen, random.Random(1))
        tx.validate(sample)
        assert tx.view(sample, seat) == seen
        assert sample == tx.sample_state(tx.view(sample, seat), random.Random(1))


def test_known_cards_stay_and_every_deal_of_the_rest_is_about_equally_likely():
    state = position(hand=[1, 2, 9], known=[9], draw_pile=[3, 4, 5])
    seen, rng = tx.view(state, 1), random.Random(1)
    samples = [tx.sample_state(seen, rng) for _ in range(6000)]
    counts = Counter((sample.players[0].hand, sample.draw_pile) for sample in samples)
    assert all(9 in hand for hand, _ in counts)
    assert len(counts) == 10 * 6  # two cards of five, and the orders of the other three
    assert sum((count - 100) ** 2 / 100 for count in counts.values()) < 98.3  # chi-squared, 99.9%
    assert len({sample.seed for sample in samples}) == len(samples)


def test_a_view_that_does_not_add_up_is_refused():
    seen = tx.view(tx.new_game(seed=1), 0)
    with pytest.raises(tx.InvalidStateError, match="do not fit 113 hidden cards"):
        tx.sample_state(evolve(seen, draw_pile_size=5), random.Random(1))


def test_it_takes_a_view_and_a_generator():
    state = tx.new_game(seed=1)
    with pytest.raises(tx.WrongTypeError, match="view must be View or Transcript, not State"):
        tx.sample_state(state, random.Random(1))
    with pytest.raises(tx.WrongTypeError, match="rng must be Random, not int"):
        tx.sample_state(tx.view(state, 0), 1)
