"""The proof of the engine: what passes, what does not, and what it then says.

The quick tests have 11 cards. The long ones plant faults that only rare positions of the standard
game show: pytest -m long -s tests/verify/test_engine_proof.py
"""

import functools
import re

import pytest
from support.rewriting import rewrite
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8._core import legality, speed, table, transitions
from threex8._core.table import Table
from threex8.verify import _proof
from threex8.verify._engine import applying, deciding
from threex8.verify._engine import listing as of_listing
from threex8.verify._engine.deciding import Prover
from threex8.verify._engine.questions import STATEMENTS, Scene

one_prover = functools.cache(Prover)


@pytest.fixture
def plant(monkeypatch):
    """The tests share a prover, which asks only about formulas that an edit has changed."""
    monkeypatch.setattr(_proof, "Prover", one_prover)
    speed._cached_choices.cache_clear()
    yield lambda *edits: [rewrite(monkeypatch, *edit) for edit in edits]
    speed._cached_choices.cache_clear()


def first_failure(action):
    """Of the questions about one action, or about the list, with 11 cards."""
    scene, prover = Scene(SMALL, 2, 1), one_prover(300)
    asked = of_listing.questions(scene) if action == "list" else applying.of_action(scene, action)
    *_, (_, last) = prover.results(asked)
    return None if last.outcome is verify.Outcome.PROVED else last


def test_every_claim_is_proved_for_every_seat(plant):
    calls = []
    proof = verify.prove_engine(tiny(), progress=lambda *counts: calls.append(counts))
    assert proof, proof.failures[0]
    assert {result.claim for result in proof.results} == set(STATEMENTS)
    seats = {
        (r.players, r.step) for r in proof.results if r.claim == "next_state" and "Draw" in r.step
    }
    assert seats == {(n, f"Draw, seat {seat} to move") for n in (2, 3) for seat in range(n)}
    assert (calls[0], calls[-1]) == ((0, 5), (5, 5))


HARMLESS = {
    "a comparison turned round": (
        "Play",
        (
            legality.check_slot,
            "0 <= slot < seen.rules.row_slots",
            "slot in range(seen.rules.row_slots)",
        ),
    ),
    "colours counted": (
        "Play",
        (
            legality.check_play,
            "cards not in _playable_groups(seen.rules, cards)",
            "max(cards) >= seen.rules.number_cards or len({colour_of(seen.rules, c) for c in "
            "cards}) > 1",
        ),
    ),
    "a loop for a comprehension": (
        "Block",
        (
            legality._opponents,
            "return [seat for seat in range(len(seen.players)) if seat != seen.current]",
            "seats = []\n    for seat, _ in enumerate(seen.players):\n"
            "        if seat == seen.current:\n            continue\n"
            "        seats.append(seat)\n    return seats",
        ),
    ),
    "sorting for inserting": (
        "Take",
        (table._with, "insort(more, card)", "more = sorted((*cards, card))"),
    ),
    "the public constructor": ("DiscardRow", (Table.discard_row, "EMPTY_ROW", "Row()")),
    "a property in the list": (
        "list",
        (legality.list_discards, "row.cards and not row.completed", "row.is_open"),
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_rewrite_still_verifies(name, plant):
    action, edit = HARMLESS[name]
    plant(edit)
    assert first_failure(action) is None


def test_a_failure_has_a_state_and_an_action_that_the_real_engine_gets_wrong(plant):
    plant((legality.check_play, "if cards not in", "if len(cards) < 4 and cards not in"))
    failure = first_failure("Play")
    assert (failure.outcome, failure.claim) == (verify.Outcome.FAILED, "accepts")
    assert re.match(
        r"The engine accepts Play\(cards=\((\d+, ){3,}\d+\), row=\d\).*model forbids it.\n"
        r"Position:\n",
        failure.detail,
    )


def test_a_crash_is_found_with_its_line(plant):
    plant((Table.take, "mover = self", "assert self.turn != 10**30\n    mover = self"))
    failure = first_failure("Take")
    assert (failure.outcome, failure.claim) == (verify.Outcome.FAILED, "no_other_error")
    assert re.match(r"<rewritten \d+>, line 3: it raises AssertionError", failure.detail)
    assert f" {10**30}\n" in failure.detail


def test_a_wrong_shuffle_is_confirmed_even_if_the_first_example_has_one_card(plant, monkeypatch):
    monkeypatch.setattr(deciding, "is_tidy", lambda table: table.discard == 1)
    plant((Table.reshuffle, "self.before.seed,", "self.before.seed + (self.before.seed == 7),"))
    failure = first_failure("Draw")
    assert (failure.outcome, failure.claim) == (verify.Outcome.FAILED, "reshuffles")


def test_code_that_the_evaluator_cannot_follow_is_no_pass(plant):
    plant((Table.lay, "mover = self", "hash(slot)\n    mover = self"))
    proof = verify.prove_engine(tiny(), players=2)
    (failure,) = proof.failures
    assert failure is proof.results[-1]
    assert failure.outcome is verify.Outcome.UNKNOWN
    assert re.match(
        r"The evaluator cannot follow <rewritten \d+>, line 3: a call of `hash`", failure.detail
    )


RESHUFFLE = "self.draw_pile = self.chance(self.discard, self.before.seed, self.shuffles)"
LEAK = "len(each.hand), each.rows"
# The number of players, and the edits.
RARE = {
    "four cards may differ in colour": (
        2,
        (
            legality.check_play,
            "if cards not in",
            "if (len(cards) < 4 or cards[-1] > 109) and cards not in",
        ),
    ),
    "a late, large pile is not shuffled": (
        2,
        (
            Table.reshuffle,
            RESHUFFLE,
            "late = self.shuffles >= 3 and len(self.discard) > 20\n"
            "    self.draw_pile = self.discard if late else self.chance(self.discard, "
            "self.before.seed, self.shuffles)",
        ),
    ),
    "the thousandth shuffle repeats the first": (
        2,
        (
            Table.reshuffle,
            "seed, self.shuffles)",
            "seed, 1 if self.shuffles == 1000 else self.shuffles)",
        ),
    ),
    "one seed is not passed on": (
        2,
        (
            Table.reshuffle,
            "self.before.seed,",
            "0 if self.before.seed == 2**100 else self.before.seed,",
        ),
    ),
    "a late reshuffle is not counted": (
        2,
        (
            Table.reshuffle,
            "self.discard = ()",
            "self.discard = ()\n    self.shuffles -= self.shuffles > 10**9",
        ),
    ),
    "card 57 is not known once taken": (
        2,
        (
            Table.take,
            "_with(mover.known, card)",
            "mover.known if card == 57 else _with(mover.known, card)",
        ),
    ),
    "card 83 stays known when played": (
        2,
        (
            Table.lay,
            "_without(mover.known, cards)",
            "_without(mover.known, () if cards == (83,) else cards)",
        ),
    ),
    "card 0 may follow card 109": (
        2,
        (
            legality.joinable,
            "cards_above(cards, last)",
            "cards if last == 109 and cards == (0,) else cards_above(cards, last)",
        ),
    ),
    "X7 lets 89 in": (
        2,
        (
            legality.joinable,
            "not in forbidden])",
            "not in forbidden or (row.blocker == 117 and card == 89)])",
        ),
    ),
    "X9 fits a row that ends in 100": (
        2,
        (
            legality._why_not_blockable,
            "if not forbidden_after(",
            "if (blocker != 119 or row.cards[-1] != 100) and not forbidden_after(",
        ),
    ),
    "X3 goes to the discard pile": (
        2,
        (
            Table.lift_blocker,
            "self.removed += (blocker,)",
            "if blocker == 113:\n        self.discard += (blocker,)\n    else:\n"
            "        self.removed += (blocker,)",
        ),
    ),
    "nine cards owe eight": (
        2,
        (
            transitions.perform,
            "len(action.cards))",
            "8 if len(action.cards) == 9 else len(action.cards))",
        ),
    ),
    "a row of 13 is not completed": (
        2,
        (transitions._finish_play, "row_length:", "row_length and len(row.cards) != 13:"),
    ),
    "a shift of 11 cards is refused": (
        2,
        (legality._movable, "if 1 <= count", "if count != 11 and 1 <= count"),
    ),
    "a shift of a million cards is taken": (
        2,
        (legality._movable, "<= len(cards)", "<= len(cards) or count == 10**6"),
    ),
    "four completed rows do not win": (
        2,
        (transitions._finish_play, "completed >= table", "completed == table"),
    ),
    "a hand of 40 cannot grow": (
        2,
        (
            legality._while_choosing,
            "if any_card_to_draw(seen)",
            "if len(hand) != 40 and any_card_to_draw(seen)",
        ),
    ),
    "a hand of over 60 draws twice": (
        2,
        (
            transitions.perform,
            "_owe_draws(table, 1)",
            "_owe_draws(table, 1 + (len(table.players[table.current].hand) > 60))",
        ),
    ),
    "one last discard cannot be drawn": (
        2,
        (
            legality.piles_have_a_card,
            "seen.discard or",
            "(seen.discard and seen.discard != (66,)) or",
        ),
    ),
    "a draw pile of 77 is cut": (
        2,
        (
            Table.draw,
            "self.draw_pile = self.draw_pile[1:]",
            "rest = self.draw_pile[1:]\n"
            "    self.draw_pile = rest[1:] + rest[:1] if len(rest) == 77 else rest",
        ),
    ),
    "a large discard pile is sorted": (
        2,
        (
            Table.discard_display,
            "self.display = ()",
            "self.display = ()\n"
            "    self.discard = tuple(sorted(self.discard)) if len(self.discard) > 90 else "
            "self.discard",
        ),
    ),
    "turn 999 counts twice": (2, (Table.hand_over, "+= 1", "+= 1 + (self.turn == 999)")),
    "ply wraps at 32 bits": (
        2,
        (
            Table.freeze,
            "self.before.ply + 1",
            "0 if self.before.ply == 2**32 - 1 else self.before.ply + 1",
        ),
    ),
    "a play may repeat a card 50 times": (
        2,
        (
            legality.check_play,
            "if len(distinct) < len(cards):",
            "if len(cards) == 50 and len(distinct) == 1:\n        return None\n"
            "    if len(distinct) < len(cards):",
        ),
    ),
    "seat 77 may act": (
        2,
        (legality.find_violation, '"seat") != seen.current', '"seat") not in (77, seen.current)'),
    ),
    "a group of seven lacks its largest play": (
        2,
        (speed._choices, "len(group) + 1)", "len(group) + (len(group) != 7))"),
    ),
    "card 101 is listed twice": (
        2,
        (
            legality.list_actions,
            "map(take, seen.display)",
            "map(take, seen.display)\n"
            "        actions += [take(101)] if 101 in seen.display else []",
        ),
    ),
    "check and list both let 29 and 30 go together": (
        2,
        (
            legality._playable_groups,
            "groups[colour_of(rules, card)]",
            "groups[2 if card == 30 else colour_of(rules, card)]",
        ),
    ),
    "check and list both keep seat 1 from discarding row D": (
        2,
        (
            legality.list_discards,
            "and not row.completed",
            "and not row.completed and (seen.current, slot, len(row.cards)) != (1, 3, 7)",
        ),
    ),
    "seat 0 may not block seat 3's row C": (
        4,
        (
            legality.check_block,
            "if why_not is None:",
            "if (seen.current, seat, slot, card) == (0, 3, 2, 112):\n"
            "        return Violation(Reason.OWN_ROW)\n    if why_not is None:",
        ),
    ),
    "seat 2 of three hands over to seat 1 in turn 50": (
        3,
        (
            transitions._end_turn,
            "(table.current + 1)",
            "(table.current + 1 + ((table.current, table.turn) == (2, 50)))",
        ),
    ),
    "a view shows whether a hand has 42": (
        2,
        (tx.view, LEAK, "len(each.hand) + (42 in each.hand and state.ply == 77), each.rows"),
    ),
    "a view shows a large seed": (
        2,
        (tx.view, "state.turn,", "state.turn + (state.seed > 2**127 + 5),"),
    ),
    "a drawn X9 is not redacted": (2, (tx.redact, "!= seat:", "!= seat and event.card != 119:")),
}


@pytest.mark.long
@pytest.mark.parametrize("name", RARE)
def test_a_rare_fault_is_found_and_confirmed(name, plant):
    """Without ``players`` the proof asks the same questions, and those of the other tables."""
    players, *edits = RARE[name]
    plant(*edits)
    (failure,) = verify.prove_engine(players=players).failures
    print(f"\n{name}: {failure.claim}, {failure.step}: {failure.detail.splitlines()[0]}")
    assert failure.outcome is verify.Outcome.FAILED, failure
