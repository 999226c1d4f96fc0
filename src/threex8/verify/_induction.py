"""The obligations that, together, prove the model's claims by induction."""

import functools
from collections.abc import Iterator
from typing import TypeVar

import attrs

from threex8.verify._deciding import Obligation, Outcome, Verdict
from threex8.verify._model import claims, steps
from threex8.verify._model.cards import but_lowest, exact_size, lowest, size_facts
from threex8.verify._model.rules import Rules
from threex8.verify._model.table import Choice, Table, any_choice, any_table, parts, with_parts
from threex8.verify._relaxing import applications, projected, with_set_facts, with_size_facts
from threex8.verify._terms import (
    Truth,
    all_of,
    any_of,
    conjuncts,
    negate,
    subterms,
    unknowns_in,
)
from threex8.verify._texts import changes_text, step_text, table_text
from threex8.verify._translating import Solution, as_constant

_Shape = TypeVar("_Shape", Table, Choice)


def obligations(rules: Rules, players: int) -> Iterator[Obligation]:
    """Everything there is to prove for one number of players."""
    table = any_table(rules, players)
    choice = any_choice(rules, players)
    choice = attrs.evolve(
        choice, drawn=lowest(choice.drawn), refills=tuple(map(lowest, choice.refills))
    )
    holds = {invariant: invariant(table) for invariant in claims.INVARIANTS}
    valid = all_of(*holds.values())

    def obligation(
        claim: str,
        step: str | None,
        after: Table | None,
        premises: Truth,
        needed: Truth,
        goal: Truth | None,
    ) -> Obligation:
        """``after`` is the table that the step leads to."""
        return Obligation(
            claim=claim,
            step=step,
            players=players,
            premises=premises,
            needed=needed,
            goal=goal,
            relax=functools.partial(_relaxed, claim, step, table, after),
            judge=functools.partial(_counterexample, step, table, choice, after),
            wishes=lambda: [is_tidy(table)],
        )

    def example(step: str, premises: Truth) -> Obligation:
        """That the premises have a solution."""
        simple = all_of(premises, _is_simple(table))
        return obligation("not_vacuous", step, None, premises=premises, needed=simple, goal=None)

    facts = size_facts(choice.cards, exact_size(choice.cards))
    yield obligation("counting", None, None, premises=True, needed=True, goal=facts)

    for name, step in steps.STEPS.items():
        legal, after = step(table, choice)
        premises = legal if name == "deal" else all_of(valid, legal)
        if name in _ruled_out(rules):
            goal = negate(legal)
            yield obligation("never_legal", name, after, premises=valid, needed=valid, goal=goal)
            continue
        yield example(name, premises)
        for invariant, others in claims.INVARIANTS.items():
            assumed = [] if name == "deal" else [holds[each] for each in (invariant, *others)]
            needed, goal = _sliced(legal, assumed, invariant(after))
            yield obligation(invariant.__name__, name, after, premises, needed, goal)
        for change, others in claims.CHANGES.items() if name in steps.ACTIONS else ():
            assumed = [holds[each] for each in others]
            needed, goal = _sliced(legal, assumed, change(table, after))
            yield obligation(change.__name__, name, after, premises, needed, goal)

    for consequence, invariants in claims.CONSEQUENCES.items():
        given, goal = consequence(table, choice)
        name = consequence.__name__
        premises = all_of(valid, given)
        yield example(name, premises)
        needed = all_of(given, *(holds[invariant] for invariant in invariants))
        yield obligation(name, None, None, premises=premises, needed=needed, goal=goal)


def _sliced(legal: Truth, assumed: list[Truth], goal: Truth) -> tuple[Truth, Truth]:
    """The premises that a goal needs, and the parts of the goal that are not assumed already.

    Assumptions about rows that the step leaves alone are dropped. So every number of players gets
    the same formula, which is proved once.
    """
    facts = dict.fromkeys(conjuncts(all_of(*assumed)))
    goal = all_of(*(part for part in conjuncts(goal) if part not in facts))
    mentioned = set(subterms(legal, goal))
    related = [fact for fact in facts if not mentioned.isdisjoint(unknowns_in(fact))]
    return all_of(legal, *related), goal


def _ruled_out(rules: Rules) -> list[str]:
    """The actions that these rules leave no room for."""
    needs = {"Block": rules.blockers, "Shift": rules.row_slots > 1, "Take": rules.display_size}
    return [name for name, is_there in needs.items() if not is_there]


def _relaxed(
    claim: str, step: str | None, before: Table, after: Table | None, formula: Truth
) -> Truth:
    """The easier formula that works best for this claim."""
    width = before.rules.deck_size
    if claim in ("owed_fits", "display_fits", "refilled_last"):
        return projected(with_set_facts(formula, before.rules.row_slots), width)
    formula = with_size_facts(formula)
    if claim == "one_place" and after is not None:
        return projected(formula, width, [claims.misplaced(after)])
    if claim in ("number_in_play", "not_all_pass") and step != "deal":
        # A card that was in play, and one that each full row gives back.
        given_back = [but_lowest(*size.operands) for size in applications(formula, "size")]
        return projected(formula, width, [claims.in_play(before), *given_back])
    return formula


def _is_simple(table: Table) -> Truth:
    """Where to look first for an example: few rows and hands have cards."""
    mover, opponent, *others = table.players
    rows = [*mover.rows[table.rules.rows_to_win :], *opponent.rows[1:]]
    rows += [row for player in others for row in player.rows]
    empty = [cards for row in rows for cards in (row.cards, row.blocker)]
    return all_of(*(cards == 0 for cards in (*empty, *(player.hand for player in others))))


def is_tidy(table: Table) -> Truth:
    """That a table is easy to read. Left to itself, a solver scatters the cards everywhere."""
    rules = table.rules
    mine = [table.mover.hand, *(row.cards for row in table.mover.rows)]
    return all_of(
        *(exact_size(cards) <= rules.row_length + 1 for cards in mine),
        *(exact_size(player.hand) <= rules.hand_size for player in table.players[1:]),
        any_of(table.draw_pile == 0, table.discard == 0),
    )


def _counterexample(
    step: str | None, before: Table, choice: Choice, after: Table | None, solution: Solution
) -> Verdict:
    """The tables of a solution, as text."""

    def solved(shape: _Shape) -> _Shape:
        return with_parts(shape, (as_constant(solution(part), part) for part in parts(shape)))

    before = solved(before)
    if step is None or after is None:
        return Verdict(Outcome.FAILED, table_text("In this state", before))
    if step == "deal":
        return Verdict(Outcome.FAILED, table_text("After the deal", solved(after)))
    title = f"After {step_text(step, before.rules, solved(choice))}"
    next_mover = 1 if step == "next player" else 0
    changes = changes_text(title, before, solved(after), next_mover)
    return Verdict(Outcome.FAILED, f"{table_text('Before', before)}\n{changes}")
