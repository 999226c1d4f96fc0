"""The trainer works, and its compiled bot is the real one."""

import json
import random

import pytest

pytest.importorskip("numba")

import numba
import numpy as np
from training import fit_network, simulation
from training.compiled import bitboard
from training.simulation import Piles, Player

import threex8 as tx
from threex8.bots import HeuristicBot, RandomBot, _weights
from threex8.bots._bitboards import pack_row, unpack
from threex8.bots._evaluator import WON, SearchContext
from threex8.bots._network import Network
from threex8.bots._options import options

TINY = ["--rounds", "2", "--games", "6", "--seed", "3"]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    path = tmp_path_factory.mktemp("fit") / "network.bin"
    fit_network.main([str(path), *TINY])
    return path.read_bytes()


def as_floats(vectors, units):
    """A layer's weights, read back from its lanes."""
    ones = sum(1 << 24 * unit for unit in range(units))
    data = b"".join((vector + (ones << 23)).to_bytes(3 * units, "little") for vector in vectors)
    lanes = np.frombuffer(data, np.uint8).reshape(-1, units, 3) @ [1, 2**8, 2**16]
    return np.float32((lanes - 2**23) / _weights.SCALE)


@numba.njit
def compiled_costs(networks, cards, needed, seat):
    """``cards`` has a line of flags for each pile, and then for each seat's rows and hand."""
    sets = [bitboard(0) for _ in cards]
    for line in range(len(cards)):
        for card in range(cards.shape[1]):
            sets[line] |= bitboard(cards[line, card]) << card
    players = []
    for n in range(3, len(sets), 6):
        rows = sets[n], sets[n + 1], sets[n + 2], sets[n + 3]
        players.append(Player(rows, needed[n // 6], sets[n + 4], sets[n + 5]))
    piles = Piles(sets[0], sets[1], sets[2])
    judge = simulation.evaluator(networks, players, piles, seat)
    return [option.cost for option in simulation.options(judge, players, piles, seat)]


def as_flags(state):
    sets = [state.draw_pile, state.display, state.discard]
    for player in state.players:
        sets += [() if row.completed else unpack(pack_row(row)) for row in player.rows]
        sets += [player.hand, player.known]
    return np.array([np.isin(range(120), cards) for cards in sets], int)


@pytest.mark.long
def test_a_tiny_fit_is_repeatable_and_its_compiled_bot_is_the_real_one(fitted, tmp_path):
    """One test, so that parallel workers compile the trainer only once."""
    command = json.loads(fitted.partition(b"\n")[0])["command"].split()
    fit_network.main([str(tmp_path / "again.bin"), *command[command.index("network.bin") + 1 :]])
    assert (tmp_path / "again.bin").read_bytes() == fitted
    untrained = next(fit_network.fit(rounds=1, games=1, seed=3))[0]
    trained = as_floats(_weights.loads(fitted).own.vectors, fit_network.UNITS[0])
    assert 1 / _weights.SCALE < abs(trained - untrained).max() < 0.5

    layers, compared = _weights.fitted(), 0
    floats = [as_floats(each.vectors, n) for each, n in zip(layers, fit_network.UNITS, strict=True)]
    networks = simulation.new_networks(*floats)
    for seed in range(9):
        state, rng = tx.new_game(2 + seed % 3, seed=seed), random.Random(seed)
        while not state.is_over:
            view = tx.view(state, state.current)
            if state.phase == tx.Choosing():
                real = [option.cost for option in options(Network(SearchContext(view)))]
                needed = np.array([3 - player.completed_rows for player in state.players])
                costs = sorted(compiled_costs(networks, as_flags(state), needed, state.current))
                shown = 1 if real[0] == WON else None
                assert costs[:shown] == pytest.approx(real[:shown], abs=1e-4)
                compared += 1
            bot = RandomBot() if rng.random() < 0.2 else HeuristicBot()
            state = tx.apply(state, bot(view, rng))
    assert compared > 300
