"""The action numbers and the observation."""

import random

import attrs
import numpy as np
import pytest
from hypothesis import given
from support.play import steered_game
from support.positions import X5, X9, done, position

import threex8 as tx
from threex8 import strategies
from threex8.adapters.encoding import Encoding

TWO = Encoding(2)
START = tx.view(tx.new_game(2, deck=range(120)), 0)  # holds 3, 4, 5 and 6


def sequences(encoding, view, pending=()):
    """Every sequence that the masks lead to, with its action."""
    offered = np.flatnonzero(encoding.mask(view, pending)).tolist()
    assert offered, f"{pending} was offered and cannot be completed"
    for number in offered:
        numbers = (*pending, number)
        action = encoding.decode(view, numbers)
        yield from sequences(encoding, view, numbers) if action is None else [(numbers, action)]


def check_sequences(state):
    encoding, view = Encoding(len(state.players), rules=state.rules), tx.view(state, state.current)
    if state.is_over:
        assert not encoding.mask(view).any()
        return
    found = list(sequences(encoding, view))
    assert sorted(repr(action) for _, action in found) == sorted(map(repr, tx.legal_actions(state)))
    assert all(encoding.encode(view, action) == numbers for numbers, action in found)


@given(strategies.games(max_actions=120))
def test_the_complete_sequences_are_exactly_the_legal_actions(game):
    for state in game.states[-6:]:
        check_sequences(state)


@pytest.mark.parametrize(
    "state",
    [
        position(hand=[50, 51, 53, 58, 59, 71, X5], rows=[[52], done(0), tx.Row([45], 114)]),
        position(hand=[X5, X9], their_rows=[[55], [61], [3]], players=4, current=3),
        position(hand=[X5], display=[], draw_pile=[]),
        position(rows=[range(17)], phase=tx.Shifting(0, 10)),
    ],
    ids=["many plays", "blocks round the table", "pass", "the longest row"],
)
def test_the_sequences_of_rare_positions(state):
    check_sequences(state)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_action_numbers_of_the_standard_game(players):
    names = Encoding(players).names
    assert len(names) == len(set(names)) == 320 + 4 * (players - 1)
    assert names[:324] == TWO.names
    firsts = [0, 110, 120, 124, 191, 192, 311, 312, 316, 317, 318, 319, 320]
    assert [names[number] for number in firsts] == [
        *("pick 0", "pick X0", "play to A", "shift 1 to A", "shift 17 to D", "take 0", "take X9"),
        *("discard A", "skip shift", "draw", "grow hand", "pass", "block +1 A"),
    ]


def test_a_block_counts_seats_from_the_mover():
    state = position(hand=[X5], their_rows=[[], [55]], players=3, current=2)
    assert Encoding(3).encode(tx.view(state, 2), tx.Block(X5, 0, 1)) == (115, 321)


def test_each_section_of_a_worked_example():
    state = position(
        hand=[20, 21, X9],
        known=[21],
        rows=[done(1), [], [4, 9, 15]],
        their_hand=[30, 31],
        their_rows=[tx.Row([12, 57], X5)],
        display=[70, 71, 72],
        discard=[80, 81],
        removed=[110],
        phase=tx.Shifting(2, 2),
        current=1,
    )
    sections = TWO.sections(TWO.observe(tx.view(state, 1)))
    found = {
        name: {tuple(at.tolist()): float(part[tuple(at)]) for at in np.argwhere(part)}
        for name, part in sections.items()
    }
    ones = {
        "hand": [(20,), (21,), (119,)],
        "pending": [],
        "display": [(70,), (71,), (72,)],
        "discard": [(80,), (81,)],
        "removed": [(110,)],
        "known": [(0, 21)],
        "rows": [(0, 0, 1), (0, 2, 4), (0, 2, 9), (0, 2, 15), (1, 0, 12), (1, 0, 57), (1, 0, 115)],
        "forbidden": [(1, 0, 5), (1, 0, 6)],
        "completed": [(0, 0)],
        "current": [(0,)],
        "phase": [(1,)],
        "played_to": [(2,)],
    }
    expected = {name: dict.fromkeys(places, 1) for name, places in ones.items()} | {
        "row_length": {(0, 2): 3 / 17, (1, 0): 2 / 17},
        "row_end": {(0, 2): 16 / 110, (1, 0): 58 / 110},
        "hand_size": {(0,): 3 / 120, (1,): 2 / 120},
        "draw_pile_size": {(0,): 102 / 120},
        "owed": {(0,): 2 / 10},
    }
    assert found == {name: pytest.approx(values) for name, values in expected.items()}


def test_the_pending_picks_are_observed():
    before, after = TWO.observe(START), TWO.observe(START, np.array([3, 5]))
    assert np.flatnonzero(after - before).tolist() == [120 + 3, 120 + 5]


@given(strategies.states(max_actions=200))
def test_an_observation_is_in_range_and_the_same_from_any_chair(state):
    count = len(state.players)
    encoding, current = Encoding(count, rules=state.rules), (state.current + 1) % count
    moved = attrs.evolve(
        state,
        players=state.players[-1:] + state.players[:-1],
        current=current,
        phase=tx.Over(current) if state.is_over else state.phase,
    )
    for seat in range(count):
        view, moved_view = tx.view(state, seat), tx.view(moved, (seat + 1) % count)
        observation = encoding.observe(view)
        assert (observation.dtype, observation.shape) == (np.float32, (encoding.observation_size,))
        assert 0 <= observation.min() < observation.max() <= 1
        assert np.array_equal(observation, encoding.observe(moved_view))
        assert np.array_equal(encoding.mask(view), encoding.mask(moved_view))
        assert encoding.mask(view).any() == (seat == state.current and not state.is_over)


def test_decide_shows_a_policy_what_observe_and_mask_give():
    rng = random.Random(0)
    for state in steered_game(3, max_actions=60).states:
        view, chosen = tx.view(state, state.current), []

        def policy(observation, mask, view=view, chosen=chosen):
            assert np.array_equal(observation, TWO.observe(view, chosen))
            assert np.array_equal(mask, TWO.mask(view, chosen))
            chosen.append(rng.choice(np.flatnonzero(mask)))
            return np.array(chosen[-1])

        assert TWO.decide(view, policy) == TWO.decode(view, chosen)


OTHER = tx.view(tx.new_game(2, seed=1), 1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Encoding(5), ValueError, "players must be from 2 to 4"),
        (lambda: Encoding(2, rules={}), TypeError, "rules must be Rules"),
        (lambda: Encoding(4, rules=tx.Rules(hand_size=40)), ValueError, "dealing to 4 players"),
        (lambda: TWO.observe(tx.new_game(2)), TypeError, "view must be View"),
        (lambda: TWO.observe(tx.view(tx.new_game(2), None)), ValueError, "spectator"),
        (lambda: Encoding(3).mask(START), ValueError, r"Encoding\(3, .* view of 2 players"),
        (lambda: TWO.observe(START, [5, 3]), ValueError, r"3 \(pick 3\) is illegal after pick 5"),
        (lambda: TWO.mask(START, [3, 120]), ValueError, "a whole action already"),
        (lambda: TWO.mask(START, 3), TypeError, "must be a sequence"),
        (lambda: TWO.decode(START, [318, 317]), ValueError, r"go on after GrowHand\(\)"),
        (lambda: TWO.decode(START, [-1]), ValueError, "from 0 to 323, not -1"),
        (lambda: TWO.decode(OTHER, [318]), ValueError, "legal: none"),
        (lambda: TWO.decode(tx.view(position(hand=range(9)), 0), [9]), ValueError, "and 2 more"),
        (lambda: TWO.encode(START, tx.Draw()), tx.IllegalActionError, "You draw only after"),
        (lambda: TWO.sections(np.zeros(3)), ValueError, r"shape \(1926,\)"),
        (lambda: TWO.sections({}), TypeError, "must be an array"),
        (lambda: TWO.decide(OTHER, max), ValueError, "seat 1 is not to move"),
        (lambda: TWO.decide(START, None), TypeError, "policy must be a function"),
    ],
)
def test_a_mistake_gets_a_clear_error(call, error, message):
    with pytest.raises(error, match=message) as caught:
        call()
    assert isinstance(caught.value, tx.Threex8Error)
