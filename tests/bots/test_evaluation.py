"""The bots' bitboards agree with the core, and the network with a plain one."""

import json
import random
import zlib
from importlib import resources

import pytest
from support.fingerprint import fingerprint
from support.play import steered_game

import threex8 as tx
from threex8._game.generators import random_rules
from threex8.bots import _features as features
from threex8.bots import _weights as weights
from threex8.bots._bitboards import pack, pack_row, pack_rows, unpack
from threex8.bots._evaluator import SearchContext
from threex8.bots._lookahead import Lookahead
from threex8.bots._network import best_evaluator
from threex8.bots._options import options
from threex8.bots._planning import plays, shifts_after

SHIPPED = resources.files("threex8.bots").joinpath(weights.FILE).read_bytes()
HEADER = json.loads(SHIPPED.partition(b"\n")[0])


def states(seed):
    return [
        state
        for rules in (tx.STANDARD, random_rules(random.Random(seed)))
        for state in steered_game(seed, rules=rules, max_actions=200).states
        if not state.is_over
    ]


@pytest.mark.parametrize("seed", range(8))
def test_each_generated_turn_is_legal_and_leads_to_the_expected_rows(seed):
    checked = 0
    for state in (state for state in states(seed) if state.phase == tx.Choosing()):
        mover, context = state.players[state.current], SearchContext(tx.view(state, state.current))
        slots = [None if row.completed else pack_row(row) for row in mover.rows]
        before = pack_rows(mover.rows)
        for play in plays(context, before, pack(mover.hand)):
            slot = slots.index(play.row)
            played = tx.apply(state, tx.Play(unpack(play.cards), slot))
            for moved, target, rows in shifts_after(context, before, play):
                shift = tx.SkipShift()
                if moved:
                    to = next(n for n, each in enumerate(slots) if each == target and n != slot)
                    shift = tx.Shift(moved.bit_count(), to)
                assert pack_rows(tx.apply(played, shift).players[state.current].rows) == rows
                checked += 1
    assert checked > 300


@pytest.mark.parametrize("seed", range(4))
def test_each_options_actions_lead_to_its_rows(seed):
    for state in states(seed):
        view = tx.view(state, state.current)
        for option in options(best_evaluator(view)) + Lookahead.of(view).options():
            after = state
            for action in option.actions:
                after = tx.apply(after, action)
            if not isinstance(option.actions[-1], tx.DiscardRow):
                assert pack_rows(after.players[state.current].rows) == option.position.rows


def test_packed_lanes_compute_what_a_plain_layer_does():
    rng, units, count = random.Random(0), 16, 200
    plain = [[rng.randint(-2000, 2000) for _ in range(units)] for _ in range(count)]
    stored = [weight + weights.ZERO for row in plain for weight in row]
    packed = weights.Layer(units, bytes([w & 255 for w in stored] + [w >> 8 for w in stored]))
    outputs = []
    for _ in range(50):
        used = rng.choices(range(count), k=80)
        hidden = [max(0, sum(plain[feature][unit] for feature in used)) for unit in range(units)]
        outputs.append(packed.output(sum(packed.vectors[feature] for feature in used)))
        assert outputs[-1] * weights.SCALE == sum(hidden[: units // 2]) - sum(hidden[units // 2 :])
    assert min(outputs) < 0 < max(outputs)


def test_the_weights_say_how_they_were_made():
    assert f"--seed {HEADER['seed']}" in HEADER["command"]
    assert HEADER["versions"].keys() == {"python", "numpy", "numba", "llvmlite"}
    assert len(weights.loads(SHIPPED).own.vectors) == features.FEATURES


def test_the_weights_were_fitted_to_these_features():
    assert HEADER["features"] == fingerprint(), "the features have changed: fit the network again"


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("ROOM_NEARBY", features.ROOM_NEARBY[::-1]),
        ("OFFER", features.OFFER[::-1]),
        ("above_widest_gap", lambda cards: cards & (cards - 1)),
    ],
)
def test_other_features_have_another_fingerprint(monkeypatch, name, changed):
    monkeypatch.setattr(features, name, changed)
    assert HEADER["features"] != fingerprint()


@pytest.mark.parametrize("name", ["FEATURES", "FORMAT", "SCALE"])
def test_weights_of_another_size_or_format_are_refused(monkeypatch, name):
    monkeypatch.setattr(weights, name, 1)
    with pytest.raises(tx.InvalidValueError, match="install threex8 again"):
        weights.loads(SHIPPED)


@pytest.mark.parametrize(
    "data",
    [b"", SHIPPED[:-9], SHIPPED.partition(b"\n")[2], b"[]\n" + zlib.compress(b"")],
    ids=["empty", "cut", "no header", "no object"],
)
def test_damaged_weights_are_refused(data):
    with pytest.raises(tx.InvalidValueError, match="damaged"):
        weights.loads(data)
