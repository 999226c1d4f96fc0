"""The proof of the engine: what passes, what does not, and what it then says.

The quick tests have 11 cards. The long ones plant faults that only rare positions of the standard
game show: pytest -m long -s tests/verify/test_engine_proof.py
"""

import re

import attrs
import pytest
from support.proving import first_failure, planting
from support.rewriting import compiled
from support.tiny import SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8._core import legality, rules, speed, table, transitions
from threex8._core.table import Table
from threex8._game.stepping import ReportingTable
from threex8.verify._deciding import ENGINE_STATEMENTS, Obligation, Prover, Verdict
from threex8.verify._engine import scenes
from threex8.verify._model import seen
from threex8.verify._symbolic.machine import Machine
from threex8.verify._terms import unknown

plant = pytest.fixture(planting)


@pytest.mark.slow
def test_every_claim_is_proved_for_every_seat(plant):
    calls = []
    proof = verify.prove_engine(tiny(), progress=lambda *counts: calls.append(counts))
    assert proof, proof.failures[0]
    assert {result.claim for result in proof.results} == set(ENGINE_STATEMENTS)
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
    "slices for a list": (
        "DiscardRow",
        (
            table._replaced,
            "    changed = list(rows)\n",
            "    return rows[:slot] + (row,) + rows[slot + 1 :]\n",
        ),
    ),
    "any over the display": (
        "Take",
        (
            legality._while_drawing,
            "action.card in seen.display",
            "any(c == action.card for c in seen.display)",
        ),
    ),
    "all over a play": (
        "Play",
        (
            legality.check_play,
            "if missing := distinct.difference(hand):\n",
            "if not all(card in hand for card in cards):\n"
            "        missing = distinct - frozenset(hand)\n",
        ),
    ),
    "next over the halves": (
        "Block",
        (
            rules.forbidden_after,
            "    for half in",
            "    halves = rules.blockers[blocker - rules.number_cards].halves\n"
            "    return next((h.forbids for h in halves if h.background == colour), ())\n"
            "    for half in",
        ),
    ),
    "sum over the rows": (
        "SkipShift",
        (
            transitions._finish_play,
            "if completed >=",
            "if sum(1 for r in table.rows if r.completed) >=",
        ),
    ),
    "divmod for a colour": (
        "Play",
        (
            rules.colour_of,
            "number // rules.cards_per_colour",
            "divmod(number, rules.cards_per_colour)[0]",
        ),
    ),
    "a frozenset of colours": (
        "Play",
        (legality.joinable, "not in forbidden]", "not in frozenset(forbidden)]"),
    ),
}


@pytest.mark.slow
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
    assert re.search(r"<rewritten \d+>, line 3: it raises AssertionError", failure.detail)
    assert f" {10**30}\n" in failure.detail


@pytest.mark.slow
def test_a_wrong_shuffle_is_confirmed_even_if_the_first_example_has_one_card(plant, monkeypatch):
    monkeypatch.setattr(scenes, "is_tidy", lambda table: table.discard == 1)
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


def test_a_lost_path_is_no_pass(plant):
    """Here the evaluator has a fault: it forgets where it was when it meets an error of its own."""
    plant((Machine.guarded, "        self.path = path\n", ""))
    scene = scenes.Scene(scenes.Stage(SMALL), 2, 0)
    function = compiled("def f(cards):\n    return hash(1) if cards else 0", {})["f"]
    with scene.m.replacing(hash, lambda m, value: 1 / 0):
        scene.m.run(function, scene.extras.display)
    ((_, result),) = Prover(300).results([scene.no_path_lost()])
    assert result.outcome is verify.Outcome.UNKNOWN
    assert "an input for which it found no outcome" in result.detail


def test_what_needed_one_tables_invariants_is_asked_again_for_another():
    goal = unknown("holds for two players")
    options = {"claim": "accepts", "step": None, "needed": True, "goal": goal}
    options |= {"judge": lambda solution: Verdict(verify.Outcome.FAILED), "wishes": lambda: [True]}
    two, three = (Obligation(players=n, premises=n > 2 or goal, **options) for n in (2, 3))
    prover = Prover(300)
    outcomes = [result.outcome.value for _, result in prover.results([two, three, two])]
    outcomes += [result.outcome.value for _, result in prover.results([three])]
    assert outcomes == ["proved", "failed", "proved", "failed"]


@attrs.frozen
class Resign:
    pass


def test_a_tenth_class_of_action_may_not_be_accepted(monkeypatch):
    monkeypatch.setattr(legality, "_KINDS_OF_ACTION", legality._KINDS_OF_ACTION | {Resign})
    failure = first_failure("classes")
    assert failure.outcome is verify.Outcome.FAILED
    assert "apply takes Resign for an action" in failure.detail


def test_a_tenth_class_of_action_may_not_be_listed(plant, monkeypatch):
    monkeypatch.setattr(legality, "Resign", Resign, raising=False)
    monkeypatch.setattr(tx, "Action", tx.Action | Resign)
    plant(
        (legality.list_actions, "(speed.GROW_HAND)", "(speed.GROW_HAND); actions.append(Resign())")
    )
    assert "lists Resign(). The model forbids it." in first_failure("list").detail


FRONTEND = {
    "view_hides": ("view", (tx.view, "state.ply,", "0,")),
    "view_lists": ("list", (tx.legal_actions, "(state, state.hand)", "(state, state.hand[1:])")),
    "view_explains": ("Block", (tx.why_illegal, "state, state.hand,", "state, (),")),
    "explains": ("Pass", (tx.why_illegal, "action, seat)", "action, None)")),
    "steps": (
        "Take",
        (ReportingTable.take, "super().take(card)", "super().take(card); self.turn = 0"),
    ),
    "events": ("Draw", (ReportingTable.draw, "pile[0]", "pile[0] if self.turn else 0")),
    "events_account": ("Take", (seen._moves, '"CardTaken": (display,', '"CardTaken": (pile,')),
    "redact_hides": ("redact", (tx.redact, "!= seat:", "!= seat and event.card != 9:")),
}


@pytest.mark.parametrize("claim", FRONTEND)
def test_each_claim_about_what_a_frontend_calls_can_fail(claim, plant):
    topic, edit = FRONTEND[claim]
    plant(edit)
    failure = first_failure(topic)
    is_of_the_model = claim == "events_account"  # so the real engine has nothing to confirm
    outcome = verify.Outcome.UNKNOWN if is_of_the_model else verify.Outcome.FAILED
    assert (failure.claim, failure.outcome) == (claim, outcome), failure


RESHUFFLE = "self.draw_pile = self.chance(self.discard, self.before.seed, self.shuffles)"
LEAK = "len(each.hand), each.rows"
# What the fault is about, with the number of players and the mover if they matter, and the edits.
RARE = {
    "four cards may differ in colour": (
        "Play",
        (
            legality.check_play,
            "if cards not in",
            "if (len(cards) < 4 or cards[-1] > 109) and cards not in",
        ),
    ),
    "a late, large pile is not shuffled": (
        "Draw",
        (
            Table.reshuffle,
            RESHUFFLE,
            "late = self.shuffles >= 3 and len(self.discard) > 20\n"
            "    self.draw_pile = self.discard if late else self.chance(self.discard, "
            "self.before.seed, self.shuffles)",
        ),
    ),
    "the thousandth shuffle repeats the first": (
        "Draw",
        (
            Table.reshuffle,
            "seed, self.shuffles)",
            "seed, 1 if self.shuffles == 1000 else self.shuffles)",
        ),
    ),
    "one seed is not passed on": (
        "Draw",
        (
            Table.reshuffle,
            "self.before.seed,",
            "0 if self.before.seed == 2**100 else self.before.seed,",
        ),
    ),
    "a late reshuffle is not counted": (
        "Draw",
        (
            Table.reshuffle,
            "self.discard = ()",
            "self.discard = ()\n    self.shuffles -= self.shuffles > 10**9",
        ),
    ),
    "card 57 is not known once taken": (
        "Take",
        (
            Table.take,
            "_with(mover.known, card)",
            "mover.known if card == 57 else _with(mover.known, card)",
        ),
    ),
    "card 83 stays known when played": (
        "Play",
        (
            Table.lay,
            "_without(mover.known, cards)",
            "_without(mover.known, () if cards == (83,) else cards)",
        ),
    ),
    "card 0 may follow card 109": (
        "Play",
        (
            legality.joinable,
            "cards_above(cards, last)",
            "cards if last == 109 and cards == (0,) else cards_above(cards, last)",
        ),
    ),
    "X7 lets 89 in": (
        "Play",
        (
            legality.joinable,
            "not in forbidden])",
            "not in forbidden or (row.blocker == 117 and card == 89)])",
        ),
    ),
    "X9 fits a row that ends in 100": (
        "Block",
        (
            legality._why_not_blockable,
            "if not forbidden_after(",
            "if (blocker != 119 or row.cards[-1] != 100) and not forbidden_after(",
        ),
    ),
    "X3 goes to the discard pile": (
        "Play",
        (
            Table.lift_blocker,
            "self.removed += (blocker,)",
            "if blocker == 113:\n        self.discard += (blocker,)\n    else:\n"
            "        self.removed += (blocker,)",
        ),
    ),
    "nine cards owe eight": (
        "Play",
        (
            transitions.perform,
            "len(action.cards))",
            "8 if len(action.cards) == 9 else len(action.cards))",
        ),
    ),
    "a row of 13 is not completed": (
        "SkipShift",
        (transitions._finish_play, "row_length:", "row_length and len(row.cards) != 13:"),
    ),
    "a shift of 11 cards is refused": (
        "Shift",
        (legality._movable, "if 1 <= count", "if count != 11 and 1 <= count"),
    ),
    "a shift of a million cards is taken": (
        "Shift",
        (legality._movable, "<= len(cards)", "<= len(cards) or count == 10**6"),
    ),
    "four completed rows do not win": (
        "Shift",
        (transitions._finish_play, "completed >= table", "completed == table"),
    ),
    "a hand of 40 cannot grow": (
        "GrowHand",
        (
            legality._while_choosing,
            "if any_card_to_draw(seen)",
            "if len(hand) != 40 and any_card_to_draw(seen)",
        ),
    ),
    "a hand of over 60 draws twice": (
        "GrowHand",
        (
            transitions.perform,
            "_owe_draws(table, 1)",
            "_owe_draws(table, 1 + (len(table.players[table.current].hand) > 60))",
        ),
    ),
    "one last discard cannot be drawn": (
        "Draw",
        (
            legality.piles_have_a_card,
            "seen.discard or",
            "(seen.discard and seen.discard != (66,)) or",
        ),
    ),
    "a draw pile of 77 is cut": (
        "Draw",
        (
            Table.draw,
            "self.draw_pile = self.draw_pile[1:]",
            "rest = self.draw_pile[1:]\n"
            "    self.draw_pile = rest[1:] + rest[:1] if len(rest) == 77 else rest",
        ),
    ),
    "a large discard pile is sorted": (
        "GrowHand",
        (
            Table.discard_display,
            "self.display = ()",
            "self.display = ()\n"
            "    self.discard = tuple(sorted(self.discard)) if len(self.discard) > 90 else "
            "self.discard",
        ),
    ),
    "turn 999 counts twice": ("Pass", (Table.hand_over, "+= 1", "+= 1 + (self.turn == 999)")),
    "ply wraps at 32 bits": (
        "Play",
        (
            Table.freeze,
            "self.before.ply + 1",
            "0 if self.before.ply == 2**32 - 1 else self.before.ply + 1",
        ),
    ),
    "a play may repeat a card 50 times": (
        "Play",
        (
            legality.check_play,
            "if len(distinct) < len(cards):",
            "if len(cards) == 50 and len(distinct) == 1:\n        return None\n"
            "    if len(distinct) < len(cards):",
        ),
    ),
    "seat 77 may act": (
        "Take",
        (legality.find_violation, '"seat") != seen.current', '"seat") not in (77, seen.current)'),
    ),
    "a group of seven lacks its largest play": (
        "list",
        (speed._choices, "len(group) + 1)", "len(group) + (len(group) != 7))"),
    ),
    "card 101 is listed twice": (
        "list",
        (
            legality.list_actions,
            "map(speed.take, seen.display)",
            "map(speed.take, seen.display)\n"
            "        actions += [speed.take(101)] if 101 in seen.display else []",
        ),
    ),
    "check and list both let 29 and 30 go together": (
        "Play",
        (
            legality._playable_groups,
            "groups[colour_of(rules, card)]",
            "groups[2 if card == 30 else colour_of(rules, card)]",
        ),
    ),
    "check and list both keep seat 1 from discarding row D": (
        ("DiscardRow", 2, 1),
        (
            legality.list_discards,
            "and not row.completed",
            "and not row.completed and (seen.current, slot, len(row.cards)) != (1, 3, 7)",
        ),
    ),
    "seat 0 may not block seat 3's row C": (
        ("Block", 4, 0),
        (
            legality.check_block,
            "if why_not is None:",
            "if (seen.current, seat, slot, card) == (0, 3, 2, 112):\n"
            "        return Violation(Reason.OWN_ROW)\n    if why_not is None:",
        ),
    ),
    "seat 2 of three hands over to seat 1 in turn 50": (
        ("Take", 3, 2),
        (
            transitions._end_turn,
            "(table.current + 1)",
            "(table.current + 1 + ((table.current, table.turn) == (2, 50)))",
        ),
    ),
    "a view shows whether a hand has 42": (
        "view",
        (tx.view, LEAK, "len(each.hand) + (42 in each.hand and state.ply == 77), each.rows"),
    ),
    "a view shows a large seed": (
        "view",
        (tx.view, "state.turn,", "state.turn + (state.seed > 2**127 + 5),"),
    ),
    "a drawn X9 is not redacted": (
        "redact",
        (tx.redact, "!= seat:", "!= seat and event.card != 119:"),
    ),
    "a dead guard hides that nine cards owe eight": (
        "SkipShift",
        (
            transitions._finish_play,
            "_owe_draws(table, played)",
            "most = played or sum([1 if row.cards else 0 for row in table.rows])\n"
            "        _owe_draws(table, 8 if most == 9 else most)",
        ),
    ),
    "a view has the wrong size of a pile of 33": (
        "view",
        (tx.view, "len(state.draw_pile),", "len(state.draw_pile) + (len(state.draw_pile) == 33),"),
    ),
    "a view lacks X4 among the removed": (
        "view",
        (tx.view, "state.removed,", "tuple([card for card in state.removed if card != 114]),"),
    ),
    "seat 2 of two gets a view in turn 7": (
        "arguments",
        (
            tx.view,
            "if seat is not None:",
            "if seat is not None and not (type(seat) is int and (seat, state.turn) == (2, 7)):",
        ),
    ),
    "seat 2 sees seat 3's hand of one card": (
        ("view", 4, 1),
        (tx.view, "place == seat", "place == seat or (place, seat, len(each.hand)) == (3, 2, 1)"),
    ),
    "a view lists no play of 64": (
        "list",
        (
            tx.legal_actions,
            "(state, state.hand)",
            "(state, tuple([c for c in state.hand if c != 64]))",
        ),
    ),
    "a spectator gets a list at ply 12": (
        "list",
        (
            tx.legal_actions,
            "== state.current",
            "== state.current or (state.seat, state.ply) == (None, 12)",
        ),
    ),
    "a view is told that it may take 17": (
        "Take",
        (
            tx.why_illegal,
            "    return find_violation(state, state.hand,",
            "    if action == Take(17) and state.turn == 40:\n        return None\n"
            "    return find_violation(state, state.hand,",
        ),
    ),
    "why_illegal lets a shift of 77 pass": (
        "Shift",
        (
            tx.why_illegal,
            "    if isinstance(state, State):",
            "    if action == Shift(77, 1):\n        return None\n    if isinstance(state, State):",
        ),
    ),
    "a refusal tells that 99 is in the draw pile": (
        "Take",
        (
            legality._while_drawing,
            "(action.card,))",
            "() if isinstance(seen, State) and action.card == 99 and 99 in seen.draw_pile "
            "else (action.card,))",
        ),
    ),
    "step loses count of turn 300": (
        "Pass",
        (ReportingTable.hand_over, "    super()", "    self.turn -= self.turn == 300\n    super()"),
    ),
    "step lets seat 9 act": (
        "Pass",
        (tx.step, "action, seat)", "action, None if type(seat) is int and seat == 9 else seat)"),
    ),
    "a refill tells the next card of a pile of 50": (
        "GrowHand",
        (
            ReportingTable.turn_up,
            "pile[0]",
            "pile[1] if len(self.draw_pile) == 50 else self.draw_pile[0]",
        ),
    ),
    "an extra event tells that a hand has 21": (
        "Take",
        (
            ReportingTable.take,
            "    super()",
            "    if self.turn == 5 and 21 in self.players[1].hand:\n"
            "        self.events.append(ev.DrawsLapsed(self.current, 0))\n    super()",
        ),
    ),
    "a completed row of 12 is told without its first card": (
        "SkipShift",
        (
            ReportingTable.complete_row,
            "self.rows[slot].cards",
            "self.rows[slot].cards[1:] if len(self.rows[slot].cards) == 12 "
            "else self.rows[slot].cards",
        ),
    ),
    "the lifting of X2 is not told": (
        "Play",
        (
            ReportingTable.lift_blocker,
            "self.events.append(",
            "blocker == 112 or self.events.append(",
        ),
    ),
    "redact hides that card 3 is taken": (
        "redact",
        (
            tx.redact,
            "    return event\n",
            "    return Passed(0) if event == CardTaken(1, 3) else event\n",
        ),
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("name", RARE)
def test_a_rare_fault_is_found_and_confirmed(name, plant):
    """`prove_engine` has the same obligations, among all the others."""
    about, *edits = RARE[name]
    plant(*edits)
    failure = first_failure(*([about] if isinstance(about, str) else about), rules=tx.STANDARD)
    assert failure, "the fault was not found"
    print(f"\n{name}: {failure.claim}, {failure.step}: {failure.detail.splitlines()[0]}")
    assert failure.outcome is verify.Outcome.FAILED, failure
