"""The questions for the solver whose answers, together, prove the claims by induction."""

import functools
from collections.abc import Iterator

import attrs
import z3

from threex8 import Rules
from threex8.verify._formulas import (
    applications,
    for_a_few_cards,
    spelled_out,
    with_set_facts,
    with_size_facts,
)
from threex8.verify._model import claims, steps
from threex8.verify._model.cards import Truth, but_lowest, exact_size, lowest, size_facts
from threex8.verify._model.table import Choice, Table, any_choice, any_table
from threex8.verify._projection import projected

NOT_VACUOUS, NEVER_LEGAL, COUNTING = "not_vacuous", "never_legal", "counting"
STATEMENTS = {
    "one_place": "Every card is in exactly one place",
    "rows_ascend": "Rows hold number cards, ascending",
    "no_full_row": "No open row is full, except while shifting",
    "blockers_fit": "A blocker lies alone on a matching open row",
    "removed_stay": "A blocker that left the game never returns",
    "completed_rows": "A completed row has one card",
    "completed_stay": "Completed rows stay completed",
    "over_when_won": "The game is over exactly when someone has won",
    "over_is_final": "Nothing is legal once the game is over",
    "can_act": "An unfinished game has a legal action",
    "pass_is_last": "Passing is legal only when nothing else is",
    "not_all_pass": "It cannot be that every player must pass",
    "turns_end": "Every turn ends",
    "numbers_stay": "Only blockers leave the game",
    "number_in_play": "Some number card is in no completed row",
    "phase_fits": "A shift has its row, and a draw its card",
    "known_in_hand": "A card known to be in a hand is there",
    "owed_fits": "A play owes no more cards than its row has",
    "display_fits": "The display is never too large",
    "one_colour": "Cards leave a hand one colour at a time",
    "blockers_block": "No card joins a row whose blocker forbids it",
    "refilled_last": "The display is refilled after the last draw",
    COUNTING: "Counting has the properties relied on",
    NEVER_LEGAL: "What these rules rule out is never legal",
    NOT_VACUOUS: "The premises of all these can be met",
}


@attrs.frozen(eq=False)
class Obligation:
    """``premises`` imply ``goal``. With no goal, the premises must have a solution.

    Attributes:
        needed: Those of the premises that should be enough.
    """

    claim: str
    step: str | None
    before: Table
    choice: Choice
    after: Table | None
    premises: Truth
    goal: Truth | None
    needed: Truth | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.claim, self.step]))

    @property
    def wanted(self) -> str:
        """The solver's answer that proves it."""
        return "sat" if self.goal is None else "unsat"

    def exact(self) -> Truth:
        """A formula whose solutions are the counterexamples or, with no goal, the examples."""
        denial = [] if self.goal is None else [z3.Not(self.goal)]
        return spelled_out(z3.And(self.premises, *denial))

    def relaxed(self) -> Truth:
        """An easier formula, which has a solution whenever the exact one has."""
        formula = z3.And(self.premises if self.needed is None else self.needed, z3.Not(self.goal))
        if self.claim in ("owed_fits", "display_fits", "refilled_last"):
            return projected(with_set_facts(formula), len(self.before.rules.cards))
        formula = with_size_facts(formula)
        if self.claim == "one_place" and self.after is not None:
            return for_a_few_cards(formula, [claims.misplaced(self.after)])
        if self.claim in ("number_in_play", "not_all_pass") and self.step != "deal":
            # A card that was in play, and one that each full row gives back.
            given_back = [but_lowest(size.arg(0)) for size in applications(formula, "size")]
            return for_a_few_cards(formula, [claims.in_play(self.before), *given_back])
        return formula


def obligations(rules: Rules, players: int) -> Iterator[Obligation]:
    """Everything there is to prove for one number of players."""
    table, choice = any_table(rules, players), any_choice(rules, players)
    choice = attrs.evolve(
        choice, drawn=lowest(choice.drawn), refills=tuple(map(lowest, choice.refills))
    )
    holds = {invariant: invariant(table) for invariant in claims.INVARIANTS}
    valid = z3.And(list(holds.values()))

    cards = choice.cards
    facts = size_facts(cards, exact_size(cards))
    yield Obligation(COUNTING, None, table, choice, None, z3.BoolVal(True), facts)

    for name, step in steps.STEPS.items():
        legal, after = step(table, choice)
        premises = legal if name == "deal" else z3.And(valid, legal)
        of_step = functools.partial(Obligation, step=name, before=table, choice=choice, after=after)
        if name in _ruled_out(rules):
            yield of_step(NEVER_LEGAL, premises=valid, goal=z3.Not(legal))
            continue
        yield of_step(NOT_VACUOUS, premises=premises, goal=None)
        for invariant, others in claims.INVARIANTS.items():
            assumed = [] if name == "deal" else [holds[each] for each in (invariant, *others)]
            needed = z3.And(legal, *assumed)
            yield of_step(
                invariant.__name__, premises=premises, goal=invariant(after), needed=needed
            )
        for change, others in claims.CHANGES.items() if name in steps.ACTIONS else ():
            needed = z3.And(legal, *(holds[each] for each in others))
            yield of_step(
                change.__name__, premises=premises, goal=change(table, after), needed=needed
            )

    for consequence, invariants in claims.CONSEQUENCES.items():
        given, goal = consequence(table, choice)
        name, premises = consequence.__name__, z3.And(valid, given)
        yield Obligation(NOT_VACUOUS, name, table, choice, None, premises, None)
        needed = z3.And(given, *(holds[invariant] for invariant in invariants))
        yield Obligation(name, None, table, choice, None, premises, goal, needed)


def _ruled_out(rules: Rules) -> list[str]:
    needs = {"Block": rules.blockers, "Shift": rules.row_slots > 1, "Take": rules.display_size}
    return [name for name, is_there in needs.items() if not is_there]
