"""Evaluating calls on any state, and making obligations of what they give."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any

import attrs

import threex8 as tx
from threex8.verify._deciding import Obligation, Outcome, Verdict
from threex8.verify._engine import inputs
from threex8.verify._engine.inputs import concrete, is_small
from threex8.verify._model import claims
from threex8.verify._model.cards import exact_size, these
from threex8.verify._model.induction import is_tidy
from threex8.verify._model.seen import view_fields
from threex8.verify._model.table import TURN_ENDED, any_table
from threex8.verify._oracle import DisagreementError, Oracle
from threex8.verify._relaxing import projected, propositional, with_set_facts, with_size_facts
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.machine import Evaluation, Obstacle, as_entries
from threex8.verify._symbolic.values import (
    Cards,
    Entries,
    Entry,
    Int,
    Record,
    Union,
    Value,
    fields_of,
    type_of,
)
from threex8.verify._terms import Truth, all_of, any_of, equals, implies, negate
from threex8.verify._translating import Solution

Obstacles = list[tuple[Obstacle, Truth]]

_SEEDS_TRIED = 500  # a fault may depend on how the real shuffle falls
_SMALL, _PRINTABLE, _LARGE_PILE = 20, 10_000, 10
_OF_THE_MOVER = (
    claims.rows_ascend,
    claims.no_full_row,
    claims.blockers_fit,
    claims.completed_rows,
    claims.over_when_won,
    claims.phase_fits,
    claims.known_in_hand,
)


def evaluator(rules: tx.Rules) -> Evaluator:
    return Evaluator(len(rules.cards), unwinding=rules.display_size)


def obstacles_of(*outcomes: Evaluation, but: type | None = None) -> Obstacles:
    """What must be out of reach. Each exception is an obstacle, but for those of one class."""
    found = (each for outcome in outcomes for each in outcome.obstacles.items())
    return [(each, met) for each, met in found if not each.error or each.error.kind is not but]


class Scene:
    """Any state with the invariants that has this many players, and this seat to move.

    Attributes:
        valid: Every invariant.
        nearby: What they say of the mover and the piles. It is the same formula for every seat and
            number of players. So are most goals, and each is proved once.
        everywhere: The same, and what they say of the opponents' rows as far as a block needs it.
        shared: What the model gives for this number of players, whoever moves.
    """

    def __init__(
        self, m: Evaluator, rules: tx.Rules, players: int, mover: int, shared: dict[Any, Any]
    ) -> None:
        self.m, self.rules, self.players, self.mover = m, rules, players, mover
        self.table = table = attrs.evolve(any_table(rules, players), reshuffled=these(rules))
        self.shared = shared
        self.extras, self.given = inputs.any_extras(table)
        self.state = inputs.state_of(table, mover, self.extras)
        self.views = {seat: self._view(seat) for seat in (*range(players), None)}

        alone, is_real = attrs.evolve(table, players=(table.mover,)), table.phase != TURN_ENDED
        apart = [one & other == 0 for one, other in itertools.combinations(alone.places, 2)]
        self.valid = all_of(is_real, *(invariant(table) for invariant in claims.INVARIANTS))
        self.nearby = all_of(is_real, *apart, *(invariant(alone) for invariant in _OF_THE_MOVER))
        self.everywhere = all_of(self.nearby, claims.rows_ascend(table))

    def _view(self, seat: int | None) -> Record:
        players = [player.fields for player in self.state.fields["players"]]
        fields = view_fields(self.state.fields, players, seat, sequences.length)
        seen = tuple(Record(tx.PlayerView, player) for player in fields["players"])
        return Record(tx.View, fields | {"players": seen})

    def no_path_lost(self) -> Obligation:
        """For the evaluations since the last time. It follows from the shape of the paths alone."""
        lost, self.m.lost = self.m.lost, []
        obligation = self.obligation("no_path_lost", "", obstacles=lost)
        return attrs.evolve(obligation, needed=True, relax=propositional)

    def holds(self, condition: Truth, goal: Callable[[], Truth]) -> tuple[Truth, Truth]:
        """That a goal holds under a condition, and that working it out meets no obstacle."""
        outcome = self.m.outcome(lambda: self.m.branch(condition, goal, lambda: True))
        unmet = [negate(met) for _, met in obstacles_of(outcome)]
        return outcome.returns is True and outcome.value, all_of(*unmet)

    def compare(self, condition: Truth, actual: Value, expected: Value) -> tuple[Truth, Truth]:
        """That two values are the same if their cards ascend as expected, and that they do."""
        return self.holds(condition, lambda: same(self.m, actual, expected))

    def is_same(self, condition: Truth, actual: Value, expected: Value) -> Truth:
        return all_of(*self.compare(condition, actual, expected))

    def obligation(
        self,
        claim: str,
        step: str,
        goal: Truth = True,
        *,
        obstacles: Obstacles | None = None,
        given: Truth = True,
        needed: Truth | None = None,
        is_about_moves: bool = False,
        confirm: tuple[Any, ...] = (),
    ) -> Obligation:
        """The invariants and ``given`` must imply the goal, and that no obstacle is met.

        :param needed: what should be enough of the invariants.
        :param is_about_moves: whether it depends on no card's colour or number.
        :param confirm: a check of `Oracle`, and its arguments, to run on a counterexample.
        """
        given, width = all_of(self.given, given), len(self.rules.cards)

        def project(formula: Truth) -> Truth:
            return projected(with_set_facts(formula, self.rules.row_slots), width)

        return Obligation(
            claim=claim,
            step=", ".join(filter(None, [step, f"seat {self.mover} to move"])),
            players=self.players,
            mover=self.mover,
            premises=all_of(self.valid, given),
            needed=all_of(self.nearby if needed is None else needed, given),
            goal=all_of(goal, *(negate(met) for _, met in obstacles or ())),
            relax=project if is_about_moves else with_size_facts,
            judge=functools.partial(self._judge, obstacles or [], confirm),
            wishes=functools.partial(self._wishes, confirm),
        )

    def _wishes(self, confirm: tuple[Any, ...]) -> list[Truth]:
        tidy = all_of(is_tidy(self.table), is_small(confirm, _SMALL))
        # A wrong shuffle shows only in a pile that has many orders.
        large_pile = exact_size(self.table.discard) >= min(_LARGE_PILE, len(self.rules.cards) // 2)
        can_be_built = _can_be_built(confirm)
        return [tidy, can_be_built, all_of(can_be_built, large_pile)]

    def _judge(self, obstacles: Obstacles, confirm: tuple[Any, ...], solution: Solution) -> Verdict:
        """Only what the real engine does on the solution's inputs makes a failure."""
        met = (obstacle for obstacle, condition in obstacles if solution(condition))
        where = [f"{o.file}, line {o.line}: {o.what}." for o in itertools.islice(met, 1)]
        try:
            if confirm and solution(_can_be_built(confirm)):
                check, *arguments = concrete(confirm, solution)
                oracle = Oracle(self.rules, self.players)
                for each in _with_other_seeds(*arguments):
                    check(oracle, *each)
        except DisagreementError as error:
            return Outcome.FAILED, "\n".join([*where, str(error)])
        if where:
            return Outcome.UNKNOWN, f"The evaluator cannot follow {where[0]}"
        return (
            Outcome.UNKNOWN,
            "The solver has a counterexample, which the real engine does not confirm.",
        )


def _can_be_built(values: tuple[Value, ...]) -> Truth:
    """A play with odd cards can have any length."""
    plays = [each for each in values if isinstance(each, Record) and each.kind is tx.Play]
    return is_small(tuple(play.fields["cards"] for play in plays), _PRINTABLE)


def _with_other_seeds(first: Any, *others: Any) -> Iterator[tuple[Any, ...]]:
    yield first, *others
    if others and isinstance(first, tx.State) and len(first.draw_pile) <= first.rules.display_size:
        for seed in range(_SEEDS_TRIED):
            yield attrs.evolve(first, seed=seed), *others


def same(m: Evaluator, actual: Value, expected: Value) -> Truth:
    """Whether two values are alike in every part and type. It may be proved, never assumed."""
    if m.are_alike(actual, expected):
        return True
    if isinstance(actual, Union):
        return m.each(actual, lambda option: same(m, option, expected))
    if isinstance(expected, Union):
        return m.each(expected, functools.partial(same, m, actual))
    if type_of(actual) is not type_of(expected):
        return False
    if isinstance(actual, Cards) or isinstance(expected, Cards):
        return _same_cards(m, op.as_cards(m, actual), op.as_cards(m, expected))
    if type(actual) is type(expected) is tuple:
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all_of(*(same(m, *pair) for pair in pairs))
    if isinstance(actual, Entries) or isinstance(expected, Entries):
        return _same_entries(m, as_entries(actual), as_entries(expected))
    if all(isinstance(each, Int) and each.term.operator == "size" for each in (actual, expected)):
        return equals(*actual.term.operands, *expected.term.operands)  # easier than counting
    ours, theirs = fields_of(actual), fields_of(expected)
    if ours is None or theirs is None:
        return op.equal(m, actual, expected)
    return ours.keys() == theirs.keys() and all_of(*(same(m, ours[n], theirs[n]) for n in theirs))


def _same_cards(m: Evaluator, actual: Cards, expected: Cards) -> Truth:
    members = equals(actual.members, expected.members)
    if expected.ascending is True and actual.ascending is not False:
        m.require(actual.ascending, "cards that may not ascend")
        return members
    both = all_of(*(expected.members & card != 0 for card in sequences.watched(m.width)))
    return all_of(members, implies(both, equals(actual.order, expected.order)))


def _same_entries(m: Evaluator, actual: Entries, expected: Entries) -> Truth:
    """They are equally long, and each expected element is there with as many before it."""

    def places(listed: Entries) -> list[Value]:
        add = functools.partial(op.binary, m, operator.add)
        return list(itertools.accumulate((e.guard for e in listed.entries), add, initial=0))

    def is_at(entry: Entry, place: Value, wanted: Entry, wanted_place: Value) -> Truth:
        both = all_of(entry.guard, integers.compare(operator.eq, place, wanted_place))
        return m.branch(
            all_of(both, wanted.guard), lambda: same(m, entry.value, wanted.value), bool
        )

    m.require(actual.ordered and expected.ordered, "elements whose order is not known")
    ours, theirs = places(actual), places(expected)
    found = [integers.compare(operator.eq, ours[-1], theirs[-1])]
    for wanted, wanted_place in zip(expected.entries, theirs, strict=False):
        pairs = zip(actual.entries, ours, strict=False)
        is_there = any_of(*(is_at(*pair, wanted, wanted_place) for pair in pairs))
        found.append(implies(wanted.guard, is_there))
    return all_of(*found)
