"""The checks can fail: faults planted in the model."""

import functools
import re

import pytest
from support.rewriting import rewrite
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8.verify._deciding import MODEL_STATEMENTS, Prover
from threex8.verify._induction import obligations
from threex8.verify._model import cards, steps
from threex8.verify._positions import rules_of


@pytest.fixture
def plant(monkeypatch):
    return functools.partial(rewrite, monkeypatch)


def outcome_of(claim, step, rules=SMALL):
    wanted = (o for o in obligations(rules_of(rules), 2) if (o.claim, o.step) == (claim, step))
    ((_, result),) = Prover(timeout=300).results(wanted)
    return result


ALWAYS, NEVER = "True", "False"
ASCENDS = "unsigned_less(row.cards, lowest(cards))"

# The obligation that must fail, and the function, its right text and the wrong text.
BREAK_A_CLAIM = [
    ("one_place", "deal", steps.deal, "pile &= ~wish", "pass"),
    ("one_place", "Play", steps.join, "table.removed | lifted", "table.removed"),
    ("one_place", "Block", steps.block, "row.is_unblocked", "row.is_open"),
    ("rows_ascend", "Play", steps.may_join, ASCENDS, "unsigned_less(row.cards, cards)"),
    ("no_full_row", "Shift", steps.shift, "finish_play(", "(lambda t, _: t.in_phase(DRAWING))("),
    ("blockers_fit", "Play", steps.join, "blocker=these(table.rules), ", ""),
    ("removed_stay", "GrowHand", steps.grow_hand, "display=", "removed=table.display, display="),
    ("completed_rows", "Play", steps.may_join, "negate(row.completed)", ALWAYS),
    ("completed_stay", "DiscardRow", steps.discard_row, "r.is_open", "r.cards != 0"),
    ("over_when_won", "Shift", steps.finish_play, "completed_rows >=", "completed_rows =="),
    ("turns_end", "Take", steps.take, "table.owed - 1", "table.owed"),
    ("numbers_stay", "Play", steps.join, "slot).blocker", "slot).cards"),
    ("number_in_play", "Shift", steps.finish_play, "cards=lowest(row.cards), ", ""),
    ("phase_fits", "Shift", steps.owe, "drawable(table) != 0", ALWAYS),
    ("known_in_hand", "Play", steps.spend, "table.mover.known & ~cards", "table.mover.known"),
    ("owed_fits", "Play", steps.play, "owed=size(cards)", "owed=size(cards) + 1"),
    ("display_fits", "Draw", steps.refill, "table.display) <", "table.display) <="),
    ("refilled_last", "Take", steps.owe, "refill(table, choice)", "table"),
    ("one_colour", "Play", steps.play, "of_colours(rules, [colour])", "numbers(rules)"),
    (
        "blockers_block",
        "Shift",
        steps.may_join,
        "cards & forbidden(table.rules, row) == 0",
        ALWAYS,
    ),
    ("can_act", None, steps.pass_turn, "hand & numbers(rules) == 0", "hand == 0"),
    ("pass_is_last", None, steps.pass_turn, "drawable(table) == 0", ALWAYS),
    ("not_all_pass", None, steps.pass_turn, "hand & numbers(rules) == 0", ALWAYS),
    ("over_is_final", None, steps.is_deciding, "table.phase != OVER", ALWAYS),
    ("counting", None, cards.size_facts, "its_size >= 0", "its_size >= 1"),
    ("not_vacuous", "Play", steps.may_join, ASCENDS, NEVER),
]


@pytest.mark.parametrize("fault", BREAK_A_CLAIM, ids=lambda fault: f"{fault[0]}-{fault[1]}")
def test_the_proof_catches(fault, plant):
    claim, step, *change = fault
    plant(*change)
    result = outcome_of(claim, step)
    assert result.outcome is verify.Outcome.FAILED
    assert result.detail


def test_every_claim_has_a_fault_that_breaks_it():
    assert {claim for claim, *_ in BREAK_A_CLAIM} == set(MODEL_STATEMENTS) - {"never_legal"}


def test_the_proof_catches_an_action_that_should_be_ruled_out(plant):
    plant(steps.shift, "choice.slot != table.played", ALWAYS)
    plant(steps.may_join, ASCENDS, ALWAYS)
    result = outcome_of("never_legal", "Shift", tiny())
    assert result.outcome is verify.Outcome.FAILED


def test_a_counterexample_at_full_size_can_be_read(plant):
    plant(steps.may_join, ASCENDS, ALWAYS)
    text = str(outcome_of("rows_ascend", "Play", tx.STANDARD))
    assert text.startswith(
        "failed: Rows hold number cards, ascending (rows_ascend, Play, 2 players)\nBefore:\n"
    )
    (row,) = re.findall(r"After Play [\d -]+ to row ([A-D]):\n", text)
    assert re.search(rf"(?m)^  player 1, row {row} +[\d -]+, laid out of order$", text)


# These keep every invariant, so only the engine can contradict them.
KEEP_THE_CLAIMS = [
    (steps.grow_hand, "owed=number(1)", "owed=number(2)"),
    (steps.block, "table.rules.block_draws", "1"),
    (steps.deal, "display, *hands = dealt", "display, *hands = dealt; hands.reverse()"),
]


@pytest.mark.parametrize("change", KEEP_THE_CLAIMS, ids=lambda change: change[0].__name__)
def test_conformance_catches(change, plant):
    plant(*change)
    found = verify.check_conformance(SMALL, players=2, transitions=5000)
    assert not found
    assert "model" in found.counterexample
