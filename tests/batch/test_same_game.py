"""The batch plays the core's game: state, mask, observation and reward agree at every step."""

import collections
import gc
import itertools
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import attrs
import pytest
from support.lockstep import Lockstep
from support.play import steered_game
from support.port_vectors import VECTORS, changed, read
from support.rare import RARE, rare_things
from support.row_builder import RowBuilder
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8._core.deal import shuffled
from threex8._game.generators import random_rules
from threex8.batch import Batch

TESTS = Path(__file__).parents[1]
# 255 cards, and every other number of the rules at or near its limit.
LARGEST = tx.Rules(
    colours=20,
    cards_per_colour=11,
    blockers=[
        tx.Blocker(tx.Half(n % 20, [n % 20, 19]), tx.Half((n + 7) % 20, [0])) for n in range(35)
    ],
    row_length=9,
    rows_to_win=2,
    row_slots=8,
    hand_size=20,
    display_size=12,
    block_draws=12,
)
LONG_ROWS = tx.Rules(colours=20, cards_per_colour=12, blockers=(), row_length=40, rows_to_win=1)
BLOCKERS = attrs.evolve(SMALL, blockers=SMALL.blockers * 20)


def play(games, steps, *, epsilon=0.05, every_seat=False):
    """Returns how many games were won, and how many were capped."""
    policy, endings = RowBuilder(games.encoding, epsilon=epsilon), collections.Counter()
    for step in range(steps):
        ended = games.step(policy(games.observations, games.batch.mask))
        endings.update(state.is_over for state in ended.values())
        if every_seat:
            games.compare(seat=step % games.encoding.players)
            games.observations = games.batch.observe()
    return endings[True], endings[False]


def results(moves):
    """The batch's state after each of these pairs of a state and an action."""
    groups, found = collections.defaultdict(list), {}
    for state, action in moves:
        groups[len(state.players), state.rules].append((state, action))
    for (players, rules), group in groups.items():
        games = Lockstep(len(group), players, rules=rules, max_turns=10**6)
        games.set_states([state for state, _ in group])
        found.update(zip(group, games.act([action for _, action in group]), strict=True))
    return [found[move] for move in moves]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_standard_games_to_their_end(players):
    games = Lockstep(2, players, seed=2**128 - players)
    won, _ = play(games, 250 * players, epsilon=0.01, every_seat=True)
    assert won > 0


def test_games_that_reach_the_cap():
    assert play(Lockstep(4, 3, max_turns=4), 60)[1] > 4


@pytest.mark.parametrize("rules", [LARGEST, LONG_ROWS, BLOCKERS, tiny()], ids=range(4))
def test_rules_at_the_limits(rules):
    play(Lockstep(3, 2 if rules == tiny() else 4, rules=rules), 400, epsilon=0.1)


def test_steered_games_with_house_rules_reach_every_rare_thing():
    missing = set(RARE)
    for seed in range(2000):
        rng = random.Random(seed)
        game = steered_game(seed, rng.randint(2, 4), random_rules(rng), max_actions=80)
        rare = set().union(*map(rare_things, game.states, game.actions))
        if seed < 15 or rare & missing:
            games = Lockstep(1, len(game.start.players), seed=seed, rules=game.start.rules)
            assert [games.act([action])[0] for action in game.actions] == list(game.states[1:])
            missing -= rare
        elif not missing:
            break
    assert missing == set()


@pytest.mark.slow
def test_every_position_of_the_cores_worked_examples(tmp_path):
    files = ["rules", "core/test_house_rules.py", "core/test_reasons.py"]
    command = [sys.executable, "-m", "pytest", "-p", "support.recording", "-m", "not hypothesis"]
    path = os.pathsep.join([str(TESTS), *sys.path])
    environment = {**os.environ, "STATES": str(tmp_path / "states"), "PYTHONPATH": path}
    subprocess.run([*command, *files], cwd=TESTS, env=environment, check=True, capture_output=True)
    applied = pickle.loads((tmp_path / "states").read_bytes())
    moves = [
        (state, action)
        for state, actions in applied.items()
        if len(state.rules.cards) <= 255
        for action in {*actions} or tx.legal_actions(state)[:1]
    ]
    assert len(moves) > 150
    assert results(moves) == list(itertools.starmap(tx.apply, moves))


def test_the_vectors_of_deals():
    for vector in VECTORS["deals"]:
        state = read(vector["state"])
        games = Batch(1, vector["players"], seed=int(vector["seed"]), rules=state.rules)
        assert games.state(0) == state


def test_the_vectors_of_shuffles():
    for vector in VECTORS["shuffles"]:
        seed, number, cards = int(vector["seed"]), vector["number"], vector["cards"]
        if number:
            assert reshuffled(cards, seed, number) == vector["order"]
        else:
            rules = tiny(colours=len(cards) // 10, cards_per_colour=10, hand_size=0)
            assert list(Batch(1, seed=seed, rules=rules).state(0).draw_pile) == vector["order"]


def reshuffled(cards, seed, number):
    """The cards are the discard pile, and a draw sets off the shuffle with this number."""
    rules = attrs.evolve(tx.STANDARD, display_size=0)
    deal = tx.new_game(2, seed=seed, rules=rules)
    rest = attrs.evolve(deal.players[1], hand=set(rules.cards) - set(cards))
    players, phase = [attrs.evolve(deal.players[0], hand=()), rest], tx.Drawing(1)
    state = attrs.evolve(
        deal, players=players, draw_pile=(), discard=cards, phase=phase, shuffles=number - 1
    )
    [after] = results([(state, tx.Draw())])
    return [*after.players[0].hand, *after.draw_pile]


@pytest.mark.parametrize("number", [1, 999, 1000, 10**4, 10**5, 2**62])
def test_shuffles_whose_texts_take_one_or_two_chunks_of_sha_256(number):
    cards, seed = range(120), 2**128 - 1
    assert reshuffled(cards, seed, number) == list(shuffled(cards, seed, number))


def test_the_vectors_of_positions():
    moves, wanted = [], []
    for vector in VECTORS["positions"]:
        moves += [(read(vector["state"]), read(move["action"])) for move in vector["legal"]]
        wanted += [read(changed(vector["state"], move["changes"])) for move in vector["legal"]]
    assert results(moves) == wanted


@pytest.mark.parametrize("vector", VECTORS["games"], ids=lambda v: len(v["start"]["players"]))
def test_the_vectors_of_games(vector):
    state = read(vector["start"])
    games = Lockstep(1, len(state.players), rules=state.rules)
    games.set_states([state])
    for place, _ in vector["choices"]:
        [state] = games.act([tx.legal_actions(state)[place]])
    assert state == read(vector["end"])


@pytest.fixture
def _without_the_garbage_collector():
    """States hold no cycles, so looking for them only takes time."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.long
@pytest.mark.usefixtures("_without_the_garbage_collector")
@pytest.mark.parametrize("part", range(20))
def test_ten_million_steps(part):
    """A part has 100,000 steps with standard or large rules, and 400,000 with small ones."""
    rng, steps, won = random.Random(part), 0, 0
    large = {17: LARGEST, 18: LONG_ROWS, 19: BLOCKERS}.get(part, tx.STANDARD)
    runs = [(large, 2 + part % 3, 100, 1000)]
    runs += [(random_rules(rng), rng.choice([2, 2, 3, 4]), 200, 100) for _ in range(20)]
    for rules, players, size, length in runs:
        seed, cap = (
            rng.getrandbits(rng.choice([8, 128])),
            rng.choice([500, 25 if length > 100 else 8]) * players,
        )
        games = Lockstep(size, players, seed=seed, rules=rules, max_turns=cap)
        won += play(games, length, epsilon=rng.choice([0.02, 0.05, 0.2]))[0]
        steps += games.steps
    assert steps == 500_000
    assert won > 100
