"""Values are immutable all the way down, hashable and picklable, and their `repr` evaluates."""

import copy
import enum
import pickle
import subprocess
import sys

import attrs
import pytest
from hypothesis import given
from support.positions import after, position

import threex8 as tx
from threex8 import strategies
from threex8._util.values import unchecked


def assert_frozen(value):
    if isinstance(value, tuple):
        parts = value
    elif attrs.has(type(value)):
        assert type(value) is getattr(tx, type(value).__name__)
        for name in [*attrs.fields_dict(type(value)), "anything"]:
            with pytest.raises(AttributeError):
                setattr(value, name, None)
        parts = attrs.astuple(value, recurse=False)
    else:
        assert isinstance(value, int | enum.Enum | None)
        parts = ()
    for part in parts:
        assert_frozen(part)


@given(strategies.games())
def test_values_are_frozen_and_survive_pickle_copy_and_repr(game):
    state = game.state
    violation = tx.why_illegal(state, tx.Play([0, 0], 0))
    actions = tx.legal_actions(state)[:5]
    for value in (state, tx.view(state, 0), violation, *actions, *game.events):
        assert_frozen(value)
        evaluated = eval(repr(value), vars(tx).copy())
        for twin in pickle.loads(pickle.dumps(value)), copy.deepcopy(value), evaluated:
            assert (twin, hash(twin)) == (value, hash(value))


def test_a_value_does_not_keep_the_list_it_was_made_from():
    cards = [1, 2]
    row, play = tx.Row(cards), tx.Play(cards, 0)
    cards.append(3)
    assert row.cards == play.cards == (1, 2)


def test_actions_of_different_kinds_differ():
    actions = [tx.Draw(), tx.Pass(), tx.GrowHand(), tx.SkipShift(), tx.Take(1), tx.DiscardRow(1)]
    assert len(set(actions)) == len(actions)


def test_rules_show_only_what_differs_from_the_standard():
    assert repr(tx.STANDARD) == "Rules()"
    assert repr(tx.Rules(row_length=5, blockers=[])) == "Rules(blockers=(), row_length=5)"


def test_a_position_leaves_out_seed_and_counters_and_nothing_else():
    state = after(position(hand=[1], discard=[2], removed=[110]), tx.Play([1], 0))
    same = attrs.evolve(state, seed=9, turn=9, ply=9, shuffles=9)
    assert len({state.position, same.position}) == 1
    changes = {
        "rules": tx.Rules(block_draws=1),
        "players": state.players[::-1],
        "draw_pile": state.draw_pile[::-1],
        "display": (),
        "discard": (),
        "removed": (),
        "current": 1,
        "phase": tx.Choosing(),
    }
    for name, value in changes.items():
        assert attrs.evolve(state, **{name: value}).position != state.position


def test_importing_the_library_loads_only_its_core_and_attrs():
    program = (
        "import sys; before = set(sys.modules); import threex8; print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    packages = {name.split(".")[0] for name in loaded}
    assert packages - set(sys.stdlib_module_names) <= {"threex8", "attr", "attrs"}
    parts = {name.split(".")[1] for name in loaded if name.startswith("threex8.")}
    assert parts == {"_util", "_hooks", "_core", "_game"}


def test_an_unchecked_constructor_makes_the_same_frozen_value():
    row = unchecked(tx.Row)((1, 2), completed=False, blocker=110)
    assert row == tx.Row([1, 2], 110)
    assert_frozen(row)


def test_names_that_load_on_first_use_behave_like_any_other():
    assert set(tx.__all__) <= set(dir(tx))
    assert all(getattr(tx, name) is not None for name in tx.__all__)
    with pytest.raises(AttributeError, match="module 'threex8' has no attribute 'Board'"):
        tx.Board  # noqa: B018
