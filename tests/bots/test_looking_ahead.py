"""The bots' own quick picture of the game agrees with the core."""

import random

import pytest
from support.play import steered_game

import threex8 as tx
from threex8._generators.rules import random_rules
from threex8.bots import _network
from threex8.bots._cards import pack, pack_row, pack_rows, unpack
from threex8.bots._features import DRAWING, FEATURES, Features, as_tables
from threex8.bots._outlook import Outlook
from threex8.bots._plays import plays, shifts


def decisions(seed, rules):
    states = steered_game(seed, rules=rules, max_actions=200).states
    return [state for state in states if state.phase == tx.Choosing()]


@pytest.mark.parametrize("seed", range(8))
def test_each_imagined_turn_is_legal_and_leads_to_the_imagined_rows(seed):
    checked = 0
    for state in decisions(seed, tx.STANDARD) + decisions(seed, random_rules(random.Random(seed))):
        mover, outlook = state.players[state.current], Outlook(tx.view(state, state.current))
        slots = [None if row.completed else pack_row(row) for row in mover.rows]
        for cards, row, others in plays(outlook, pack_rows(mover.rows), pack(mover.hand)):
            slot = slots.index(row)
            played = tx.apply(state, tx.Play(unpack(cards), slot))
            for moved, target, rows in shifts(outlook, row & outlook.numbers | cards, others):
                shift = tx.SkipShift()
                if moved:
                    to = next(n for n, each in enumerate(slots) if each == target and n != slot)
                    shift = tx.Shift(moved.bit_count(), to)
                assert pack_rows(tx.apply(played, shift).players[state.current].rows) == rows
                checked += 1
    assert checked > 300


def test_the_packed_network_computes_what_a_plain_one_does():
    rng, units = random.Random(0), _network.UNITS
    weights = [rng.randint(-2000, 2000) for _ in range(FEATURES * units)]
    tables = _network.pack_weights(weights)
    counting = as_tables([1 << (8 * feature) for feature in range(FEATURES)])
    estimates = []
    for state in decisions(1, tx.STANDARD):
        mover, outlook = state.players[state.current], Outlook(tx.view(state, state.current))
        place = pack_rows(mover.rows), pack(mover.hand), 2
        counts = Features(outlook, counting).total(*place, DRAWING).to_bytes(FEATURES, "little")
        used = [(feature, count) for feature, count in enumerate(counts) if count]
        hidden = [max(0, sum(n * weights[f * units + u] for f, n in used)) for u in range(units)]
        estimates.append(_network.Network(outlook, tables).turns(*place))
        assert estimates[-1] * _network.SCALE == sum(hidden[: units // 2]) - sum(
            hidden[units // 2 :]
        )
    assert min(estimates) < 0 < max(estimates)
