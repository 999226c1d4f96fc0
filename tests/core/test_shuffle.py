"""A seed means the same game for ever. A failure here breaks stored seeds, saves and records."""

import hashlib
import os
import subprocess
import sys
from collections import Counter

import attrs
import pytest
from support.positions import position

import threex8 as tx
from threex8._core.deal import below, shuffled
from threex8._core.transitions import apply_with_chance


def as_documented(cards, seed, number):
    """The manual's description, written a second time."""
    texts = [f"threex8:{seed}:{number}:{block}" for block in range(50)]
    stream = b"".join(hashlib.sha256(text.encode()).digest() for text in texts)
    words = [int.from_bytes(stream[start : start + 4]) for start in range(0, len(stream), 4)]
    order = sorted(cards)
    for size in range(len(order), 1, -1):
        word = words.pop(0)
        while word >= 2**32 // size * size:
            word = words.pop(0)
        order[size - 1], order[word % size] = order[word % size], order[size - 1]
    return tuple(order)


@pytest.mark.parametrize(
    ("seed", "display", "first_hand", "bottom"),
    [
        (0, (106, 8, 35), (12, 14, 36, 60), (104, 53, 78)),
        (7, (18, 39, 31), (34, 40, 59, 89), (78, 49, 19)),
        (2**128 - 1, (13, 113, 50), (0, 17, 48, 83), (44, 29, 2)),
    ],
)
def test_pinned_deals(seed, display, first_hand, bottom):
    state = tx.new_game(2, seed=seed)
    assert (state.display, state.players[0].hand) == (display, first_hand)
    assert state.draw_pile[-3:] == bottom


@pytest.mark.parametrize(
    ("seed", "earlier", "drawn", "pile"),
    [
        (7, 0, 2, (6, 5, 0, 4, 1, 3)),
        (7, 1, 1, (6, 5, 3, 4, 2, 0)),
        (0, 0, 0, (2, 1, 3, 6, 4, 5)),
        (2**128 - 1, 11, 6, (2, 3, 1, 0, 5, 4)),
    ],
)
def test_pinned_reshuffles(seed, earlier, drawn, pile):
    state = position(draw_pile=[], discard=[5, 3, 1, 2, 4, 6, 0], phase=tx.Drawing(2), seed=seed)
    state = tx.apply(attrs.evolve(state, shuffles=earlier), tx.Draw())
    assert (state.players[0].hand, state.draw_pile) == ((drawn,), pile)
    assert state.shuffles == earlier + 1
    assert (drawn, *pile) == as_documented(range(7), seed, earlier + 1)


@pytest.mark.parametrize("seed", range(20))
def test_a_deal_follows_the_documented_algorithm(seed):
    deck = as_documented(range(120), seed, 0)
    assert tx.new_game(4, seed=seed) == tx.new_game(4, seed=seed, deck=deck)


def test_games_are_the_same_under_any_hash_seed():
    program = (
        "from support.play import steered_game; game = steered_game(3, players=4);"
        "assert game.state.shuffles; print(game.states, game.actions)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program],
            env={**os.environ, "PYTHONHASHSEED": value, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        for value in ("0", "1", "4242")
    }
    assert len(outputs) == 1


def test_words_that_would_bias_a_choice_are_skipped():
    # 2**32 leaves 6 over when divided by 10, so the six highest words are of no use.
    assert below(10, iter([2**32 - 7])) == 9
    assert below(10, iter([2**32 - 6, 2**32 - 1, 13])) == 3
    assert below(8, iter([2**32 - 1])) == 7


def test_every_order_is_about_equally_likely():
    counts = Counter(shuffled(range(4), seed, 0) for seed in range(12_000))
    assert len(counts) == 24
    chi_squared = sum((count - 500) ** 2 / 500 for count in counts.values())
    assert chi_squared < 49.7  # the 99.9th percentile for 23 degrees of freedom


def test_without_a_seed_each_game_gets_a_new_large_one():
    states = [tx.new_game() for _ in range(64)]
    assert len({state.seed for state in states}) == 64
    assert max(state.seed for state in states).bit_length() == 128
    assert states[0] == tx.new_game(2, seed=states[0].seed)


def test_the_caller_can_choose_how_a_reshuffle_turns_out():
    state = position(draw_pile=[], discard=[5, 3, 1], phase=tx.Drawing(2), seed=9)
    asked = []

    def chance(*arguments):
        asked.append(arguments)
        return (3, 5, 1)

    after = apply_with_chance(state, tx.Draw(), chance)
    assert (after.players[0].hand, after.draw_pile) == ((3,), (5, 1))
    with pytest.raises(tx.IllegalActionError):
        apply_with_chance(state, tx.GrowHand(), chance)
    assert asked == [((5, 3, 1), 9, 1)]
