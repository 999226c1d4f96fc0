"""The engine against the proved formulas, and the means of comparing them."""

import random

import pytest
import z3
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8._game.generators import random_rules
from threex8.verify._compiling import compiled
from threex8.verify._formulas import spelled_out
from threex8.verify._model import claims, steps
from threex8.verify._model.table import any_choice, any_table, parts
from threex8.verify._samples import attempts, random_position
from threex8.verify._values import choice_of, table_of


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
    found = verify.check_conformance(rules, players=2 + seed % 3, transitions=400, seed=seed)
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


def test_the_compiled_formulas_give_what_z3_gives():
    """On states of the game, and on random bits, which overflow and go negative."""
    rng = random.Random(0)
    table, choice = any_table(SMALL, 2), any_choice(SMALL, 2)
    inputs = parts((table, choice))
    outputs = [part for step in steps.STEPS.values() for part in parts(step(table, choice))]
    outputs += [invariant(table) for invariant in claims.INVARIANTS]
    as_bits = [z3.If(t, z3.BitVecVal(1, 1), 0) if z3.is_bool(t) else t for t in outputs]
    everything = spelled_out(z3.Concat(as_bits))
    function = compiled(inputs, outputs)

    samples = []
    for _ in range(20):
        state = random_position(SMALL, 2, rng)
        state = tx.apply(state, rng.choice(tx.legal_actions(state)))
        action = rng.choice([*tx.legal_actions(state), *attempts(state, rng)])
        samples.append(parts((table_of(state), choice_of(state, action, list(state.draw_pile)))))
        noise = [rng.random() < 0.5 if z3.is_bool(t) else rng.getrandbits(t.size()) for t in inputs]
        samples.append(noise)
    for values in samples:
        pairs = [(term, term.sort().cast(v)) for term, v in zip(inputs, values, strict=True)]
        widths = [term.size() for term in as_bits]
        ours = "".join(f"{v:0{w}b}" for v, w in zip(function(*values), widths, strict=True))
        assert int(ours, 2) == z3.simplify(z3.substitute(everything, *pairs)).as_long()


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
