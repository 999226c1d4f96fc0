"""Any state with the invariants, and making obligations of what the engine does in it."""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import attrs

import threex8 as tx
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.confirming import Confirmation, judge
from threex8.verify._engine.sameness import same
from threex8.verify._induction import is_tidy
from threex8.verify._model import claims, seen
from threex8.verify._model.cards import Number, exact_size, these
from threex8.verify._model.table import TURN_ENDED, Table, any_table
from threex8.verify._positions import rules_of
from threex8.verify._relaxing import projected, propositional, with_set_facts, with_size_facts
from threex8.verify._symbolic import loaded, sequences
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.machine import Evaluation, Obstacle
from threex8.verify._symbolic.values import Cards, Record, Value, as_truth
from threex8.verify._terms import Truth, all_of, negate

Obstacles: TypeAlias = list[tuple[Obstacle, Truth]]

_LARGE_PILE = 10
_OF_THE_MOVER = (
    claims.rows_ascend,
    claims.no_full_row,
    claims.blockers_fit,
    claims.completed_rows,
    claims.over_when_won,
    claims.phase_fits,
    claims.known_in_hand,
)


def obstacles_of(*outcomes: Evaluation, but: type | None = None) -> Obstacles:
    """What must be out of reach: every refusal, and every error but those of one class."""
    found = (each for outcome in outcomes for each in outcome.obstacles.items())
    return [(each, met) for each, met in found if not each.error or each.error.kind is not but]


class ModelMove(NamedTuple):
    """What the model makes of some actions.

    Attributes:
        accounts: That the events account for every card that moves.
    """

    legal: Truth
    after: Table
    events: list[seen.Event]
    accounts: Truth


class Stage:
    """What all the scenes of one proof share.

    Attributes:
        moves: The model's moves, by number of players, class of action and seat to block. They are
            the same whoever moves.
    """

    def __init__(self, rules: tx.Rules) -> None:
        self.engine_rules = rules
        self.rules_value = loaded.as_value(rules)
        self.rules = rules_of(rules)
        self.m = self.new_evaluator()
        self.moves: dict[tuple[int, str, Number], ModelMove] = {}

    def new_evaluator(self) -> Evaluator:
        """An evaluator that follows a ``while`` loop far enough to refill the display."""
        return Evaluator(self.rules.deck_size, unwinding=self.rules.display_size)


class Scene:
    """Any state with the invariants that has this many players, and this seat to move.

    Attributes:
        table: The state, as the model has it.
        state: The same, as the engine has it.
        views: What each seat and a spectator must see of it.
        fits: The premise that the piles' orders and the counters fit the table.
        valid: Every invariant.
        nearby: What they say of the mover and the piles. It is the same formula for every seat and
            number of players. So are most goals, and each is proved once.
        everywhere: The same, and what they say of the opponents' rows as far as a block needs it.
    """

    def __init__(self, stage: Stage, players: int, mover: int) -> None:
        self.stage = stage
        self.m = stage.m
        self.rules = stage.rules
        self.players = players
        self.mover = mover

        table = attrs.evolve(any_table(self.rules, players), reshuffled=these(self.rules))
        self.table = table
        self.extras, self.fits = inputs.any_extras(table)
        self.state = inputs.state_of(stage.rules_value, table, mover, self.extras)
        self.views = {seat: self._view(seat) for seat in (*range(players), None)}

        is_real = table.phase != TURN_ENDED
        alone = attrs.evolve(table, players=(table.mover,))
        apart = [one & other == 0 for one, other in itertools.combinations(alone.places, 2)]
        self.valid = all_of(is_real, *(invariant(table) for invariant in claims.INVARIANTS))
        self.nearby = all_of(is_real, *apart, *(invariant(alone) for invariant in _OF_THE_MOVER))
        self.everywhere = all_of(self.nearby, claims.rows_ascend(table))

    def _view(self, seat: int | None) -> Record:
        """The view that the model gives a seat."""
        players = self.state.fields["players"]
        assert isinstance(players, tuple)
        shown = []
        for place, player in enumerate(players):
            assert isinstance(player, Record)
            fields = seen.player_view_fields(player.fields, _length, is_viewer=place == seat)
            shown.append(Record(tx.PlayerView, fields))
        public = seen.view_fields(self.state.fields, _length)
        return Record(tx.View, public | {"seat": seat, "players": tuple(shown)})

    def needed_for(self, action: str) -> Truth:
        """The invariants that decide whether an action of this class is legal."""
        return self.everywhere if action in ("Block", "Pass") else self.nearby

    # Goals

    def holds(self, condition: Truth, goal: Callable[[], Truth]) -> tuple[Truth, Truth]:
        """That a goal holds under a condition, and that working it out meets no obstacle."""
        outcome = self.m.outcome(lambda: self.m.branch(condition, goal, lambda: True))
        unmet = [negate(met) for _, met in obstacles_of(outcome)]
        return outcome.returns is True and as_truth(outcome.value), all_of(*unmet)

    def compare(self, condition: Truth, actual: Value, expected: Value) -> tuple[Truth, Truth]:
        """That two values are the same if their cards ascend as expected, and that they do."""
        return self.holds(condition, lambda: same(self.m, actual, expected))

    def is_same(self, condition: Truth, actual: Value, expected: Value) -> Truth:
        """That two values are the same, under a condition."""
        return all_of(*self.compare(condition, actual, expected))

    # Obligations

    def has_its_premises(self) -> Obligation:
        """The invariants imply the premises that the other obligations are given first."""
        used = all_of(self.everywhere, inputs.limits_hold(self.table))
        return self.obligation("premises", "", used, needed=self.valid, is_about_moves=True)

    def no_path_lost(self) -> Obligation:
        """Each evaluation since the last such obligation gave every input an outcome.

        That follows from the shape of the paths alone.
        """
        obligation = self.obligation("no_path_lost", "", obstacles=self.m.lost)
        self.m.lost = []
        return attrs.evolve(obligation, needed=True, relax=propositional)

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
        confirm: Confirmation | None = None,
    ) -> Obligation:
        """The invariants and ``given`` must imply the goal, and that no obstacle is met.

        :param needed: what should be enough of the invariants. By default it is `nearby`.
        :param is_about_moves: whether the goal depends on no card's colour or number.
        :param confirm: what to run on a counterexample.
        """
        obstacles = obstacles or []
        given = all_of(self.fits, given)
        return Obligation(
            claim=claim,
            step=", ".join(filter(None, [step, f"seat {self.mover} to move"])),
            players=self.players,
            mover=self.mover,
            premises=all_of(self.valid, given),
            needed=all_of(self.nearby if needed is None else needed, given),
            goal=all_of(goal, *(negate(met) for _, met in obstacles)),
            relax=self._projected if is_about_moves else with_size_facts,
            judge=functools.partial(
                judge, self.stage.engine_rules, self.players, obstacles, confirm
            ),
            wishes=functools.partial(self._wishes, confirm),
        )

    def _projected(self, formula: Truth) -> Truth:
        """A formula about moves of cards, for only a few of the cards."""
        return projected(with_set_facts(formula, self.rules.row_slots), self.rules.deck_size)

    def _wishes(self, confirm: Confirmation | None) -> list[Truth]:
        """What a counterexample should be like. See `Obligation`."""
        if confirm is None:
            return [is_tidy(self.table)]
        # A wrong shuffle shows only in a pile that has many orders.
        large_pile = exact_size(self.table.discard) >= min(_LARGE_PILE, self.rules.deck_size // 2)
        return [
            all_of(is_tidy(self.table), confirm.is_easy_to_read(), confirm.can_be_built()),
            confirm.can_be_built(),
            all_of(confirm.can_be_built(), large_pile),
        ]


def _length(cards: Value) -> Value:
    """``len``, for a field that holds cards."""
    assert isinstance(cards, Cards)
    return sequences.length(cards)
