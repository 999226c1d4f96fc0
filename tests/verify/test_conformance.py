"""The engine against the proved formulas, and the means of comparing them."""

import random
import sys

import pytest
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8._game.generators import random_rules
from threex8.verify._induction import obligations
from threex8.verify._model import claims, steps
from threex8.verify._model.table import any_choice, any_table, parts
from threex8.verify._oracle import Oracle, redacted
from threex8.verify._positions import choice_of, rules_of, table_of, values_of
from threex8.verify._samples import attempts, random_position
from threex8.verify._solving import solve
from threex8.verify._terms import all_of, negate
from threex8.verify._translating import compiled, script


@pytest.mark.slow
def test_the_engine_agrees_with_the_model_under_the_standard_rules():
    calls = []
    found = verify.check_conformance(transitions=3000, progress=lambda *n: calls.append(n))
    assert found, found.counterexample
    assert found.transitions == sum(found.kinds.values()) == 3000
    assert all(found.kinds.values()), found.kinds
    assert found.refusals > 3000
    assert found.deals > 30
    assert calls[-1] == (3000, 3000)


@pytest.mark.parametrize("seed", range(4))
def test_the_engine_agrees_with_the_model_under_house_rules(seed):
    rules = random_rules(random.Random(seed))
    found = verify.check_conformance(rules, players=2 + seed % 3, transitions=200, seed=seed)
    assert found, found.counterexample


def test_a_seed_gives_the_same_run():
    runs = [verify.check_conformance(tiny(), players=2, transitions=99, seed=n) for n in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_generated_positions_are_valid_under_any_rules():
    rng = random.Random(0)
    for rules in [tx.STANDARD, tiny(cards_per_colour=4)] * 50 + [
        random_rules(rng) for _ in range(500)
    ]:
        tx.validate(random_position(rules, rng.randint(2, 4), rng))


def test_the_models_side_runs_no_code_of_the_engine():
    rng = random.Random(0)
    states = [random_position(SMALL, 3, rng) for _ in range(30)]
    modules = set()

    def note(frame, event, argument):
        modules.add(frame.f_globals.get("__name__") or frame.f_code.co_filename)

    sys.setprofile(note)
    try:
        list(obligations(rules_of(SMALL), 2))
        model = Oracle(SMALL, 3)
        model.deal(range(11), seed=1, first=2)
        for state in states:
            model.view(state, 0)
            model.faults(state)
            for action in model.legal_actions(state):
                for event in model.events(state, action, model.next_state(state, action)):
                    redacted(event, None)
    finally:
        sys.setprofile(None)
    ours = {name for name in modules if "threex8" in name}
    assert "threex8.verify._model.steps" in ours
    assert {name for name in ours if not name.startswith("threex8.verify.")} == set()


def test_the_compiled_formulas_give_what_a_solver_gives():
    """On states of the game, and on random bits, which overflow and go negative."""
    rng = random.Random(0)
    rules = rules_of(SMALL)
    table = any_table(rules, 2)
    choice = any_choice(rules, 2)
    inputs = parts((table, choice))
    outputs = [part for step in steps.STEPS.values() for part in parts(step(table, choice))]
    outputs += [invariant(table) for invariant in claims.INVARIANTS]
    function = compiled(inputs, outputs)

    samples = []
    for _ in range(8):
        state = random_position(SMALL, 2, rng)
        state = tx.apply(state, rng.choice(tx.legal_actions(state)))
        action = rng.choice([*tx.legal_actions(state), *attempts(state, rng)])
        samples.append(
            values_of(table_of(state)) + choice_of(rules, state, action, state.draw_pile)
        )
        noise = [rng.getrandbits(t.width) if t.width else rng.random() < 0.5 for t in inputs]
        samples.append(noise)
    for values in samples:
        given = all_of(*(term == value for term, value in zip(inputs, values, strict=True)))
        ours = all_of(*(t == value for t, value in zip(outputs, function(*values), strict=True)))
        assert solve(script(all_of(given, negate(ours)), "", "unsat"), 60).answer == "unsat"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": None}, tx.WrongTypeError, "rules must be Rules"),
        ({"transitions": 0}, tx.InvalidValueError, "transitions must be from 1"),
        ({"transitions": 1e5}, tx.WrongTypeError, "transitions must be an integer"),
        ({"seed": "7"}, tx.WrongTypeError, "seed must be an integer"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        verify.check_conformance(**arguments)
