"""Faults that aim at what a proof could overlook: odd calls, shared code and odd Python.

Each is either confirmed on the real engine, or is code that the evaluator refuses to follow.
"""

import compileall
import functools
import importlib.util
import marshal
import operator
import os
import shutil
import subprocess
import sys
import types
from pathlib import Path
from typing import get_args

import pytest
from support.proving import first_failure, planting
from support.rewriting import compiled
from support.tiny import SMALL

import threex8 as tx
from threex8 import verify
from threex8._core import deal, legality, reasons, speed, transitions, views
from threex8._core.table import Table
from threex8._game import events
from threex8._util import arguments
from threex8._util.values import unchecked
from threex8.verify._symbolic import refusals

plant = pytest.fixture(planting)

CHECK = "check(state, action, seat)"
RAISE = "raise IllegalActionError(violation)"
# The topic, the claim that must fail, and the edit.
CONFIRMED = {
    "a view answers for another seat in turn 777": (
        "arguments",
        "bad_arguments",
        (tx.why_illegal, "!= state.seat:", "!= state.seat and state.turn != 777:"),
    ),
    "an error holds the state in turn 777": (
        "Pass",
        "explains",
        (
            transitions.check,
            RAISE,
            "error = IllegalActionError(violation)\n        if state.turn == 777:\n"
            "            error.state = state\n        raise error",
        ),
    ),
    "True passes for seat 1 in turn 777": (
        "arguments",
        "bad_arguments",
        (
            tx.view,
            "    if seat is not None:",
            "    seat = 1 if seat is True and state.turn == 777 else seat\n"
            "    if seat is not None:",
        ),
    ),
    "redact takes seat 777": (
        "arguments",
        "bad_arguments",
        (tx.redact, "if seat is not None:", "if seat is not None and operator.index(seat) != 777:"),
    ),
    "redact shows seat 3 the draws of seat 2": (
        "redact",
        "redact_hides",
        (tx.redact, "!= seat:", "!= seat and (event.player, seat) != (2, 3):"),
    ),
    "the error's constructor changes one violation": (
        "DiscardRow",
        "explains",
        (
            tx.IllegalActionError.__init__,
            "self.reason = violation.reason",
            "self.reason = Reason.GAME_OVER if violation.row == 777 else violation.reason",
        ),
    ),
    "seat 777 may start": (
        "deal",
        "bad_arguments",
        (tx.new_game, "current=", "current=0 if integer(first) == 777 else "),
    ),
    "any seat may start if no seed is given": (
        "deal",
        "bad_arguments",
        (
            tx.new_game,
            "    seed = secrets",
            "    first = 0 if seed is None and integer(first) == 777 else first\n"
            "    seed = secrets",
        ),
    ),
    "a subclass passes for an action": (
        "classes",
        "refuses",
        (
            legality.find_violation,
            "type(action) not in _KINDS_OF_ACTION",
            "not isinstance(action, Action)",
        ),
    ),
    "a phase passes for an action if a seat is given": (
        "classes",
        "refuses",
        (
            tx.apply,
            CHECK,
            f"if seat is not None and isinstance(action, Over):\n        return state\n    {CHECK}",
        ),
    ),
    "one error has other args": (
        "DiscardRow",
        "explains",
        (
            tx.IllegalActionError.__init__,
            "__init__(violation)",
            "__init__(None if violation.row == 777 else violation)",
        ),
    ),
    "one seed starts in turn 1": (
        "deal",
        "deals",
        (tx.new_game, "turn=0", "turn=int(seed == 777)"),
    ),
}


@pytest.mark.parametrize("name", CONFIRMED)
def test_a_fault_is_found_and_confirmed(name, plant, monkeypatch):
    monkeypatch.setattr(events, "operator", operator, raising=False)
    topic, claim, edit = CONFIRMED[name]
    plant(edit)
    failure = first_failure(topic)
    assert (failure.claim, failure.outcome) == (claim, verify.Outcome.FAILED), failure


@pytest.mark.parametrize(
    "name",
    [
        'f"seat {state.seed}" if state.turn == 777 else "seat"',
        '"Seat" if state.draw_pile[:1] == (7,) else "seat"',
    ],
    ids=["by its words", "by which error it is"],
)
def test_the_error_for_a_wrong_seat_may_not_tell_of_the_game(name, plant):
    plant((tx.view, '1, "seat")', f"1, {name})"))
    failure = first_failure("arguments")
    assert "an error for a bad argument that may depend on the game" in failure.detail


def test_a_refusal_blames_the_line_that_it_cannot_follow(plant):
    plant((transitions.perform, "_owe_draws(table, 1)", "_owe_draws(table, min(1, 2))"))
    assert "a call of `min`" in first_failure("GrowHand").detail


def test_a_set_over_a_pile_does_not_pass_for_its_size(plant):
    plant((tx.view, "len(state.draw_pile)", "sum([1 for _ in {0 for card in state.draw_pile}])"))
    failure = first_failure("view")
    assert (failure.claim, failure.outcome) == ("view_hides", verify.Outcome.FAILED)


def test_a_converter_of_a_phase_is_followed(plant):
    plant((arguments.integer, "return number", "return 0 if number == 1 else number"))
    assert first_failure("SkipShift", mover=1).outcome is verify.Outcome.FAILED


# The model borrows nothing


@pytest.mark.parametrize(
    ("kind", "name", "wrong"),
    [
        (tx.Blocker, "halves", "(self.first, self.first)"),
        (tx.Rules, "number_cards", "self.colours * self.cards_per_colour - 1"),
    ],
)
def test_a_wrong_property_of_the_rules_is_found(kind, name, wrong, monkeypatch):
    function = compiled(f"def {name}(self):\n    return {wrong}", {})[name]
    monkeypatch.setattr(kind, name, property(function))
    assert first_failure("Block").outcome is verify.Outcome.FAILED


def test_a_class_that_drops_out_of_a_union_is_found(monkeypatch):
    fewer = functools.reduce(operator.or_, set(get_args(tx.Event)) - {tx.DrawsLapsed})
    monkeypatch.setattr(events, "Event", fewer)
    assert "Redacting DrawsLapsed" in first_failure("redact").detail
    assert "Redacting DrawsLapsed" in verify.check_conformance(SMALL, players=4).counterexample
    monkeypatch.setattr(tx, "Event", fewer)
    assert "The union Event lacks DrawsLapsed" in first_failure("facts").detail


# The calls that are tried are all that there are


@pytest.mark.parametrize(
    ("function", "attribute", "value"),
    [
        (tx.step, "__kwdefaults__", {"seat": 0}),
        (tx.why_illegal, "__kwdefaults__", {"seat": False}),
        (tx.view, "__defaults__", (0,)),
        (tx.new_game, "__kwdefaults__", tx.new_game.__kwdefaults__ | {"seed": 0}),
    ],
)
def test_a_changed_default_is_found(function, attribute, value, monkeypatch):
    monkeypatch.setattr(function, attribute, value)
    (failure,) = verify.prove_engine(SMALL).failures
    assert (failure.claim, failure.outcome) == ("interface", verify.Outcome.FAILED)
    assert f"the engine has {function.__name__}(" in failure.detail


def test_a_further_parameter_is_found(plant, monkeypatch):
    plant((tx.view, "None) -> View", "None, *, everything=False) -> View"))
    monkeypatch.setattr(tx.view, "__kwdefaults__", {"everything": False})
    assert "everything=False" in first_failure("facts").detail


def test_a_wrapper_cannot_borrow_the_signature(monkeypatch):
    real = tx.step
    wrapper = functools.wraps(real)(lambda state, action, seat=0: real(state, action, seat=seat))
    monkeypatch.setattr(tx, "step", wrapper)
    assert "the engine has a wrapper" in first_failure("facts").detail


def test_a_violation_that_can_be_false_is_found(monkeypatch):
    monkeypatch.setattr(tx.Violation, "__bool__", lambda self: self.row != 777, raising=False)
    assert first_failure("facts").detail.startswith("Violation is no frozen attrs class")
    assert first_failure("Play") is not None


# Code whose meaning can change

CACHED_SET = """
@functools.cache
def no_cards():
    return set(())
"""
SWITCH = """
def switch_on():
    global SHOW_ALL
    SHOW_ALL = True

def shows_all():
    return SHOW_ALL
"""
NO_HASH = """
make = unchecked(Rules)

def copied(r):
    return make(
        r.colours, r.cards_per_colour, r.blockers, r.row_length, r.rows_to_win,
        r.row_slots, r.hand_size, r.display_size, r.block_draws,
    )
"""


def module_of(source, **scope):
    """What some source defines. Its functions can use those names, and the given ones."""
    scope["__name__"] = "faulty"
    defined = compiled(source, scope)
    scope.update(defined)
    return defined


SHARED_RULES = dict(reasons._RULES)
# The topic, the refusal, what the module gains, and the edit.
REFUSED = {
    "a cached set, which other code can fill": (
        "view",
        refusals.CACHE,
        (views, compiled(CACHED_SET, {"functools": functools})),
        (tx.view, "place == seat", "place == seat or place in no_cards()"),
    ),
    "a setting that a function can switch": (
        "view",
        refusals.CHANGEABLE,
        (views, compiled(SWITCH, {"SHOW_ALL": False})),
        (tx.view, "place == seat", "place == seat or shows_all()"),
    ),
    "a read-only view of a dict that others can change": (
        "Pass",
        refusals.CHANGEABLE,
        (reasons, {"_RULES": types.MappingProxyType(SHARED_RULES)}),
    ),
    "a move that python -O leaves out": (
        "Take",
        refusals.SIDE_EFFECT,
        (transitions, {}),
        (transitions.perform, "table.take(action.card)", "assert not table.take(action.card)"),
    ),
    "a fault only under python -O": (
        "Pass",
        refusals.CHANGEABLE,
        (transitions, {}),
        (Table.hand_over, "+= 1", "+= 1 if __debug__ else 2"),
    ),
    "rules without their cached hash": (
        "view",
        refusals.NEW_CLASS,
        (views, module_of(NO_HASH, unchecked=unchecked, Rules=tx.Rules)),
        (tx.view, "        state.rules,", "        copied(state.rules),"),
    ),
    "a seat that is no int is compared as it is": (
        "Pass",
        refusals.EQUALITY,
        (legality, {}),
        (legality.find_violation, 'integer(seat, "seat") !=', "seat !="),
    ),
    "a seat that is no int is tested for truth": (
        "redact",
        refusals.CLASS,
        (events, {}),
        (tx.redact, "if seat is not None:", "if seat or seat is not None:"),
    ),
    "one seed ignores the deck": (
        "deal",
        refusals.FUNCTION,
        (deal, {}),
        (tx.new_game, "if deck is None", "if deck is None or seed == 777"),
    ),
    "a deck is read twice, which an iterator does not bear": (
        "deal",
        refusals.SECOND_CALL,
        (deal, {}),
        (tx.new_game, "else checked_deck(", "else checked_deck(deck, rules) and checked_deck("),
    ),
    "a deck that is a tuple loses a card": (
        "deal",
        refusals.ANY_CLASS,
        (deal, {}),
        (
            tx.new_game,
            "seats = []",
            "seats = []\n    pile = pile[1:] if isinstance(deck, tuple) else pile",
        ),
    ),
    "a tenth action is known by its name": (
        "classes",
        refusals.EQUALITY,
        (transitions, {}),
        (
            tx.apply,
            CHECK,
            f'if type(action).__name__ == "Up":\n        return state\n    {CHECK}',
        ),
    ),
    "a secret seed of 16 bits": (
        "deal",
        refusals.ARGUMENTS,
        (deal, {}),
        (tx.new_game, "randbits(SEED_BITS)", "randbits(16)"),
    ),
    "a list of actions that is kept between calls": (
        "list",
        refusals.CHANGEABLE,
        (speed, {"KEPT": []}),
        (legality.list_discards, "list[Action] = []", "list[Action] = list(speed.KEPT)"),
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_code_whose_meaning_can_change_is_refused(name, plant, monkeypatch):
    topic, refusal, (module, gained), *edits = REFUSED[name]
    for each, value in gained.items():
        monkeypatch.setattr(module, each, value, raising=False)
    plant(*edits)
    failure = first_failure(topic)
    assert failure.outcome is verify.Outcome.UNKNOWN
    assert failure.detail.endswith(refusal.advice), failure


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("table.py", "self.turn += 1", "self.turn -= 1"),
        ("rules.py", "MAX_PLAYERS = 2, 4", "MAX_PLAYERS = 2, 5"),
    ],
    ids=["in a function", "in a module's body"],
)
def test_a_stale_pyc_file_does_not_pass_for_the_source(file, right, wrong, tmp_path):
    """In a copy of the library, it has other code, and Python holds it to be current."""
    shutil.copytree(Path(tx.__file__).parent, tmp_path / "threex8")
    module = tmp_path / "threex8" / "_core" / file
    source = module.read_text("utf-8")
    assert right in source
    compileall.compile_file(module, force=True, quiet=1)
    cache = Path(importlib.util.cache_from_source(str(module)))
    code = compile(source.replace(right, wrong), str(module), "exec")
    cache.write_bytes(cache.read_bytes()[:16] + marshal.dumps(code))

    program = "from threex8 import verify; print(*verify.prove_engine().failures)"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.startswith("failed: The loaded code is the installed source")
    assert str(module) in output
