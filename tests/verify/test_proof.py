"""The proof: what it covers, and that nothing but a proof counts as one."""

import math
import random
import re

import pytest
import z3
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8.verify import _proof
from threex8.verify._compiling import compiled
from threex8.verify._formulas import for_a_few_cards, spelled_out
from threex8.verify._model import claims, steps
from threex8.verify._model.cards import below_highest, exact_size, lowest, size
from threex8.verify._model.table import OVER, any_choice, any_table
from threex8.verify._obligations import STATEMENTS, obligations
from threex8.verify._solving import script, solve

ACTIONS = ["Play", "Shift", "SkipShift", "GrowHand", "Block", "Draw", "Take", "DiscardRow", "Pass"]


def test_the_standard_rules_for_two_players():
    calls = []
    proof = verify.prove(players=2, progress=lambda *counts: calls.append(counts))
    assert proof, "\n".join(map(str, proof.failures))
    total = len(proof.results)
    assert repr(proof) == f"<Proof: {total} of {total} proved>"
    assert calls == [(done, total) for done in range(total + 1)]

    proved = {(result.claim, result.step) for result in proof.results}
    assert len(proved) == total
    every_step = ["deal", *ACTIONS, "next player"]
    consequences = [claim.__name__ for claim in claims.CONSEQUENCES]
    assert proved == {
        *((claim.__name__, step) for claim in claims.INVARIANTS for step in every_step),
        *((claim.__name__, step) for claim in claims.CHANGES for step in ACTIONS),
        *((claim, None) for claim in [*consequences, "counting"]),
        *(("not_vacuous", premises) for premises in every_step + consequences),
    }
    assert {claim for claim, _ in proved} == set(STATEMENTS) - {"never_legal"}


def test_an_action_that_house_rules_rule_out_is_proved_never_legal():
    proof = verify.prove(tiny())  # no blocker, one slot, no display; three cards serve no four
    assert proof
    assert {result.players for result in proof.results} == {2, 3}
    ruled_out = {result.step for result in proof.results if result.claim == "never_legal"}
    assert ruled_out == {"Block", "Shift", "Take"}
    # With no blockers there are empty disjunctions, which SMT-LIB does not have.
    assert not any(re.search(r"\s(or|and)[\s)]", result.smtlib) for result in proof.results)


def test_a_time_out_is_not_a_pass():
    slowest = next(
        obligation
        for obligation in obligations(tx.STANDARD, 2)
        if (obligation.claim, obligation.step) == ("not_vacuous", "Play")
    )
    (result,) = _proof.decided([slowest], timeout=0.001)
    assert result.outcome is verify.Outcome.UNKNOWN
    assert str(result).startswith("unknown: The premises")
    proof = verify.Proof((result,))
    assert not proof
    assert proof.failures == (result,)


def test_an_empty_proof_is_not_a_pass():
    assert not verify.Proof(())


def test_the_model_lets_one_shift_go_from_two_completed_rows_to_four():
    table, choice = any_table(tx.STANDARD, 2), any_choice(tx.STANDARD, 2)
    legal, after = steps.shift(table, choice)
    rows = table.mover.rows
    example = z3.And(rows[0].cards == 0b111111111 << 20, rows[1].cards == 0b11111110)
    counts = table.mover.completed_rows == 2, after.mover.completed_rows == 4
    valid = [invariant(table) for invariant in claims.INVARIANTS]
    solver = z3.SolverFor("QF_BV")
    solver.add(spelled_out(z3.And(*valid, example, legal, *counts, after.phase == OVER)))
    assert solver.check() == z3.sat


@pytest.mark.parametrize("width", [2, 3, 11, 120, 280])
def test_exact_size_counts_cards(width):
    rng = random.Random(width)
    for value in 0, 1, 2**width - 1, *(rng.getrandbits(width) for _ in range(2)):
        assert z3.simplify(exact_size(z3.BitVecVal(value, width))).as_long() == value.bit_count()


@pytest.mark.parametrize("width", [2, 3, 11, 120, 280])
def test_below_highest_means_the_same_to_a_solver_and_compiled(width):
    cards, rng = z3.BitVec("cards", width), random.Random(width)
    in_python = compiled([cards], [below_highest(cards)])
    for highest in {0, 1, width - 1, rng.randrange(width)}:
        value, expected = 2**highest + rng.getrandbits(highest), 2**highest - 1
        assert in_python(value) == [expected]
        wrong = z3.And(cards == value, below_highest(cards) != expected)
        for formula in wrong, spelled_out(wrong):
            assert solve(script(formula, "wrong", "unsat"), 60).answer == "unsat"
    assert in_python(0) == [0]


def test_watching_a_few_cards_never_loses_a_solution():
    """Else it could prove what is false. The formulas are random, and built to have a solution."""
    rng, names = random.Random(0), z3.BitVecs("a b c", 4)

    def cards(depth):
        if not depth:
            return rng.choice([*names, *names, z3.BitVecVal(rng.choice([0, 6, 15]), 4)])
        left, right = cards(depth - 1), cards(depth - 1)
        chosen = z3.If(left == right, left, ~right)
        return rng.choice([left & right, left | right, ~left, lowest(left), chosen])

    for _ in range(60):
        values = [(name, z3.BitVecVal(rng.choice([0, 15, rng.randrange(16)]), 4)) for name in names]
        sets, facts = [cards(rng.randrange(3)) for _ in range(5)], []
        for one in sets:
            other = rng.choice(sets)
            for atom in one == other, one != 0, size(one) == 1, z3.ULT(one, other):
                value = z3.simplify(z3.substitute(spelled_out(atom), *values))
                facts.append(atom if z3.is_true(value) else z3.Not(atom))
        solver = z3.SimpleSolver()
        solver.add(for_a_few_cards(z3.And(facts), sets[:2]))
        assert solver.check() == z3.sat


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": "standard"}, tx.WrongTypeError, "rules must be Rules"),
        ({"players": 5}, tx.InvalidValueError, "players must be from 2 to 4"),
        ({"players": 2.0}, tx.WrongTypeError, "players must be an integer"),
        ({"rules": tiny(), "players": 4}, tx.InvalidValueError, "dealing to 4 players"),
        ({"timeout": 0}, tx.InvalidValueError, "timeout must be above 0"),
        ({"timeout": math.nan}, tx.InvalidValueError, "timeout must be above 0"),
        ({"timeout": math.inf}, tx.InvalidValueError, "at most 1,000,000"),
        ({"timeout": "1"}, tx.WrongTypeError, "timeout must be a number"),
        ({"timeout": True}, tx.WrongTypeError, "timeout must be a number"),
        ({"progress": True}, tx.WrongTypeError, "progress must be a function"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        verify.prove(**{"rules": SMALL, **arguments})
