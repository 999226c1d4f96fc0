"""The long checks. They print what they find: pytest -m long -s tests/verify"""

import os
import random

import pytest
from support.tiny import BLOCKER, SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8._game.generators import random_rules
from threex8.verify._induction import obligations
from threex8.verify._positions import rules_of
from threex8.verify._solving import solve
from threex8.verify._terms import all_of, negate
from threex8.verify._translating import script

pytestmark = pytest.mark.long

FOUR_CARDS = {"colours": 3, "cards_per_colour": 1, "blockers": [BLOCKER]}
FIVE_CARDS = {"colours": 2, "cards_per_colour": 2, "blockers": [BLOCKER]}
SEARCHES = [
    (2, tiny(**FIVE_CARDS, row_slots=2, rows_to_win=2, display_size=1)),
    (2, tiny(**FIVE_CARDS, display_size=2)),
    (3, tiny(**FIVE_CARDS, row_length=3, display_size=1)),
    (4, tiny(**FOUR_CARDS, row_slots=2)),
]
# Each number of `Rules` at its upper limit.
LARGEST = tx.Rules(
    colours=20,
    cards_per_colour=12,
    blockers=[
        tx.Blocker(tx.Half(n % 20, [n % 19]), tx.Half((n + 7) % 20, [19])) for n in range(40)
    ],
    row_length=40,
    rows_to_win=8,
    row_slots=8,
    hand_size=60,
    display_size=12,
    block_draws=12,
)


@pytest.fixture(autouse=True)
def _cpu_time():
    start = sum(os.times()[:4])
    print()
    yield
    print(f" {sum(os.times()[:4]) - start:.0f} s of CPU")


def ask_cvc5(text):
    import cvc5  # only the extra `all` brings it

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("incremental", "false")
    solver.setOption("bitblast", "eager")  # by default it takes many minutes over some counts
    parser = cvc5.InputParser(solver)
    # Without the expected answer, so that cvc5 cannot but work it out.
    lines = [line for line in text.splitlines() if ":status" not in line]
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, "\n".join(lines), "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


def confirm(proof):
    for result in proof.results:
        expected = "sat" if result.claim == "not_vacuous" else "unsat"
        assert ask_cvc5(result.smtlib) == expected, result


@pytest.mark.parametrize("players", [2, 3, 4])
def test_cvc5_confirms_the_proof_of_the_model(players):
    proof = verify.prove(players=players, timeout=3600)
    assert proof, "\n".join(map(str, proof.failures))
    confirm(proof)
    print(f"cvc5: all {len(proof.results)} confirmed")


def test_cvc5_confirms_the_proof_of_the_engine_with_eleven_cards():
    proof = verify.prove_engine(SMALL, players=2, timeout=3600)
    assert proof, proof.failures[0]
    confirm(proof)


def test_z3_alone_proves_the_standard_rules(tmp_path, monkeypatch):
    (tmp_path / "bitwuzla.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)  # the solvers' processes get this path too
    for prove in verify.prove, verify.prove_engine:
        proof = prove()
        assert proof, proof.failures[0]


def test_small_rules_are_proved_without_the_relaxations():
    asked = [each for each in obligations(rules_of(SMALL), 3) if each.goal is not None]
    for obligation in asked:
        exact = all_of(obligation.premises, negate(obligation.goal))
        reply = solve(script(exact, "exact", "unsat"), timeout=3600)
        assert reply.answer == "unsat", obligation.title
    print(f"{len(asked)} exact formulas have no solution")


def test_conformance_under_the_standard_rules():
    found = verify.check_conformance(transitions=150_000, seed=1)
    print(found, found.kinds)
    assert found, found.counterexample


@pytest.mark.parametrize("seed", range(9))
def test_random_house_rules_are_proved_and_conform(seed):
    rules = random_rules(random.Random(seed)) if seed else tiny()
    players = 2 + seed % 3
    proof = verify.prove(rules, players=players, timeout=3600)
    assert proof, f"{rules}\n{proof.failures[0]}"
    confirm(proof)
    proof = verify.prove_engine(rules, players=players, timeout=3600)
    assert proof, f"{rules}\n{proof.failures[0]}"
    found = verify.check_conformance(rules, players=players, transitions=3000, seed=seed)
    assert found, f"{rules}\n{found.counterexample}"


def test_the_largest_rules_are_proved_and_conform():
    proof = verify.prove(LARGEST, players=2, timeout=3600)
    assert proof, "\n".join(map(str, proof.failures))
    found = verify.check_conformance(LARGEST, players=2, transitions=1000)
    assert found, found.counterexample


def test_a_million_states_are_searched():
    total = 0
    for players, rules in SEARCHES:
        found = verify.search(rules, players=players)
        print(f"{players} players, {rules}\n{found}\n{found.dead_end or ''}", flush=True)
        assert found, found.counterexample
        total += found.states
    assert total >= 1_000_000
