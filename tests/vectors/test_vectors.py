"""The vectors, read as a port would read them: from the JSON and the manual's description alone."""

import functools
import hashlib
import itertools
import struct
import typing

import pytest
from support.port_vectors import VECTORS, changed, read
from vectors import generate

import threex8 as tx
from threex8.verify._comparison import Comparison

each_position = pytest.mark.parametrize("vector", VECTORS["positions"], ids=lambda v: v["name"])


def count_moves(state, depth):
    actions = tx.legal_actions(state)
    if depth == 1:
        return len(actions)
    return sum(count_moves(tx.apply(state, action), depth - 1) for action in actions)


def shuffle(cards, seed, number, *, skipping=True):
    texts = (f"threex8:{seed}:{number}:{block}".encode() for block in itertools.count())
    words = (w for text in texts for w in struct.unpack(">8I", hashlib.sha256(text).digest()))
    cards = sorted(cards)
    for size in range(len(cards), 1, -1):
        other = next(w for w in words if w < 2**32 - 2**32 % size or not skipping) % size
        cards[size - 1], cards[other] = cards[other], cards[size - 1]
    return cards


def test_the_command_gives_the_file_as_it_stands():
    assert generate.text().splitlines() == generate.FILE.read_text("ascii").splitlines()


def test_shuffles():
    caught = []
    for vector in VECTORS["shuffles"]:
        inputs = vector["cards"], vector["seed"], vector["number"]
        assert shuffle(*inputs) == vector["order"]
        caught.append(shuffle(*inputs, skipping=False) != vector["order"])
    assert any(caught), "a port that never skips a word must fail"


@pytest.mark.parametrize("vector", VECTORS["deals"], ids=lambda v: f"{v['rules']}-{v['players']}")
def test_deals(vector):
    rules = read({"type": "Rules", **VECTORS["rules"][vector["rules"]]})
    state = tx.new_game(vector["players"], seed=int(vector["seed"]), rules=rules)
    assert state == read(vector["state"])
    assert [count_moves(state, depth) for depth in (1, 2, 3, 4)] == vector["move_counts"]


@each_position
def test_positions(vector):
    state = read(vector["state"])
    assert list(tx.legal_actions(state)) == [read(move["action"]) for move in vector["legal"]]
    for move in vector["legal"]:
        expected = read(changed(vector["state"], move["changes"]))
        assert tx.apply(state, read(move["action"])) == expected
    assert [count_moves(state, depth) for depth in (1, 2, 3, 4)] == vector["move_counts"]


@each_position
def test_refusals(vector):
    assert vector["refusals"]
    for refusal in vector["refusals"]:
        with pytest.raises(tx.IllegalActionError) as caught:
            tx.apply(read(vector["state"]), read(refusal["action"]), seat=refusal["seat"])
        error = caught.value
        found = [error.reason.value, error.rule, list(error.cards), error.player, error.row]
        assert found == [refusal[key] for key in ("reason", "rule", "cards", "player", "row")]


@pytest.mark.parametrize("vector", VECTORS["games"], ids=lambda v: len(v["start"]["players"]))
def test_games(vector):
    state = read(vector["start"])
    for place, how_many in vector["choices"]:
        actions = tx.legal_actions(state)
        assert len(actions) == how_many
        state = tx.apply(state, actions[place])
    assert state == read(vector["end"])
    assert state.shuffles > 0


def test_every_action_and_every_reason_occurs():
    positions = VECTORS["positions"]
    actions = {move["action"]["type"] for vector in positions for move in vector["legal"]}
    reasons = {refusal["reason"] for vector in positions for refusal in vector["refusals"]}
    assert actions == {kind.__name__ for kind in typing.get_args(tx.Action)}
    assert reasons == {reason.value for reason in tx.Reason}


def test_the_formal_model_agrees_with_the_positions():
    """The engine wrote the vectors, so here is a second opinion."""
    comparison_for = functools.cache(Comparison)
    for vector in VECTORS["positions"]:
        state = read(vector["state"])
        comparison = comparison_for(state.rules, len(state.players))
        legal = [read(move["action"]) for move in vector["legal"]]
        refused = [read(refusal["action"]) for refusal in vector["refusals"]]
        assert comparison.check_listing(state) == legal
        assert all(comparison.check_action(state, action) for action in legal)
        assert not any(comparison.check_action(state, action) for action in refused)
