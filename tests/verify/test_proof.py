"""The proof: what it covers, and that nothing but a proof counts as one."""

import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8.verify._deciding import MODEL_STATEMENTS, Prover
from threex8.verify._induction import obligations
from threex8.verify._model import claims, steps
from threex8.verify._model.table import OVER, any_choice, any_table
from threex8.verify._positions import rules_of
from threex8.verify._solving import solve
from threex8.verify._terms import all_of
from threex8.verify._translating import script

ACTIONS = ["Play", "Shift", "SkipShift", "GrowHand", "Block", "Draw", "Take", "DiscardRow", "Pass"]


def test_every_claim_is_proved_for_every_step():
    calls = []
    proof = verify.prove(SMALL, players=2, progress=lambda *counts: calls.append(counts))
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
    assert {claim for claim, _ in proved} == set(MODEL_STATEMENTS) - {"never_legal"}


def test_an_action_that_house_rules_rule_out_is_proved_never_legal():
    proof = verify.prove(tiny())  # no blocker, one slot, no display; three cards serve no four
    assert proof
    assert {result.players for result in proof.results} == {2, 3}
    ruled_out = {result.step for result in proof.results if result.claim == "never_legal"}
    assert ruled_out == {"Block", "Shift", "Take"}
    # With no blockers there are empty disjunctions, which SMT-LIB does not have.
    assert not any(re.search(r"\((or|and) ?\)", result.smtlib) for result in proof.results)


def test_a_time_out_is_not_a_pass():
    slowest = next(
        obligation
        for obligation in obligations(rules_of(tx.STANDARD), 2)
        if (obligation.claim, obligation.step) == ("not_vacuous", "Play")
    )
    ((_, result),) = Prover(timeout=1e-6).results([slowest])
    assert result.outcome is verify.Outcome.UNKNOWN
    assert str(result).startswith("unknown: The premises")
    proof = verify.Proof((result,))
    assert not proof
    assert proof.failures == (result,)


def test_an_empty_proof_is_not_a_pass():
    assert not verify.Proof(())


def test_the_model_lets_one_shift_go_from_two_completed_rows_to_four():
    table = any_table(rules_of(tx.STANDARD), 2)
    choice = any_choice(table.rules, 2)
    legal, after = steps.shift(table, choice)
    rows = table.mover.rows
    example = all_of(rows[0].cards == 0b111111111 << 20, rows[1].cards == 0b11111110)
    counts = table.mover.completed_rows == 2, after.mover.completed_rows == 4
    valid = [invariant(table) for invariant in claims.INVARIANTS]
    formula = all_of(*valid, example, legal, *counts, after.phase == OVER)
    assert solve(script(formula, "", "sat"), 300).answer == "sat"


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


def test_a_setting_that_the_model_does_not_know_is_refused(tmp_path):
    """It is added to a copy of the library."""
    shutil.copytree(Path(tx.__file__).parent, tmp_path / "threex8")
    module, field = tmp_path / "threex8" / "_core" / "rules.py", "    row_length: int"
    new = "    jokers: int = attrs.field(default=0, converter=_number, metadata=_limits(0, 5))\n"
    module.write_text(module.read_text("utf-8").replace(field, new + field), "utf-8")
    program = """if True:
        import threex8 as tx
        from threex8 import verify
        for check in verify.prove, verify.prove_engine, verify.check_conformance:
            try:
                check(tx.Rules(jokers=2))
            except tx.InvalidValueError as error:
                print(error)
        print(bool(verify.check_conformance(tx.Rules(colours=1, blockers=(), row_length=2,
                                                     hand_size=1), players=2, transitions=1)))
    """
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    refusal = "the formal model does not know the setting jokers, so it cannot verify rules that"
    assert output.splitlines() == [*[f"{refusal} change it"] * 3, "True"]
