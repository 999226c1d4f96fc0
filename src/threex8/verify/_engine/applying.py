"""``apply``, ``step`` and ``why_illegal`` follow the model, whatever the action and the asker."""

import functools
import operator
import types
from collections.abc import Iterator
from typing import Any, get_args

import attrs

import threex8 as tx
from threex8._core import deal
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.inputs import Actions, Extras
from threex8.verify._engine.scenes import Obstacles, Scene, evaluator, obstacles_of
from threex8.verify._model import seen, steps
from threex8.verify._model.cards import these
from threex8.verify._model.table import TURN_ENDED, Choice, Table
from threex8.verify._oracle import DisagreementError, Oracle
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic import sequences
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.machine import ENDLESS, TWICE, Evaluation
from threex8.verify._symbolic.values import Card, Cards, Entries, Entry, Record, Union, Value
from threex8.verify._terms import (
    Term,
    Truth,
    all_of,
    any_of,
    choose,
    equals,
    implies,
    negate,
    unknown,
)


class Chance:
    """Stands in for the shuffle: it notes its arguments, and returns the cards in any order."""

    def __init__(self, rules: tx.Rules) -> None:
        self.rules = rules
        self.calls: list[tuple[Truth, Cards, tuple[Value, ...]]] = []  # when, result and arguments

    def pile(self, members: Any) -> Cards:
        return inputs.any_pile(self.rules, members, "reshuffled")

    def __call__(self, m: Evaluator, cards: Value, seed: Value, number: Value) -> Cards:
        m.require(not m.generic, "a shuffle in a loop whose order is not known")
        m.effects += 1
        result = self.pile(op.as_cards(m, cards).members)
        self.calls.append((all_of(*m.callers, m.path), result, (cards, seed, number)))
        return result


def of_action(scene: Scene, name: str) -> Iterator[Obligation]:
    """For all actions of a class, whoever asks."""
    mover = _or_none(scene.mover)
    for title, actions, choice in inputs.expressible(name, scene.table, scene.mover):
        move = _Move(attempt := _Attempt(scene, title, actions, mover), name, choice)
        yield from move.of_apply()
        yield from move.of_step()
        yield from attempt.is_explained(scene.mover)
    every = inputs.unlimited(name, scene.rules)
    beyond = list(inputs.beyond_limits(every, scene.table))
    for oddity, actions in beyond:
        attempt = _Attempt(scene, f"{name} with {oddity}", actions, mover)
        yield from attempt.is_refused(scene.mover)
    odd = [(f"{name} with odd cards", actions) for oddity, actions in beyond if "cards" in oddity]
    for title, actions in (name, every), *odd:
        for seat in [seat for seat in range(scene.players) if seat != scene.mover]:
            yield from _Attempt(scene, f"{title} by seat {seat}", actions, seat).is_refused(seat)
        for side, seat, premise in inputs.outside("seat", 0, scene.players - 1):
            strangers = Actions(actions.action, all_of(actions.premise, premise))
            attempt = _Attempt(scene, f"{title} by a {side} seat", strangers, seat)
            yield from attempt.is_refused(viewer=None)


def _or_none(seat: int | None) -> Union:
    is_none = unknown("seat.is_none")
    return Union(((is_none, None), (negate(is_none), seat)))


class _Attempt:
    """What the functions make of some actions, when some seat asks."""

    def __init__(self, scene: Scene, title: str, actions: Actions, seat: Value) -> None:
        self.scene, self.title, self.premise = scene, title, actions.premise
        self.arguments = scene.state, actions.action, seat
        self.applied, self.chance = self._run(tx.apply)
        self.stepped, self.chance_in_step = self._run(tx.step)

    def _run(self, function: Any) -> tuple[Evaluation, Chance]:
        state, action, seat = self.arguments
        chance = self.scene.m.known[deal.shuffled] = Chance(self.scene.rules)
        return self.scene.m.run(function, state, action, seat=seat), chance

    def obligation(
        self, check: Any, claim: str, *goals: Truth, stage: str = "", **options: Any
    ) -> Obligation:
        options = {"given": self.premise, "confirm": (check, *self.arguments)} | options
        title = f"{stage} {self.title}".strip()
        return self.scene.obligation(claim, title, all_of(*goals), **options)

    def obstacles(self, *outcomes: Evaluation) -> Obstacles:
        return obstacles_of(*outcomes, but=tx.IllegalActionError)

    def is_refused(self, viewer: int | None) -> Iterator[Obligation]:
        """The viewer is the seat that asks, or None for one that does not exist."""
        refused, obstacles = negate(self.applied.returns), self.obstacles(self.applied)
        yield self.obligation(Oracle.check_action, "refuses", refused, obstacles=obstacles)
        alike, obstacles = self.is_refused_alike(self.stepped), self.obstacles(self.stepped)
        yield self.obligation(Oracle.check_explanations, "steps", alike, obstacles=obstacles)
        yield from self.is_explained(viewer)

    def is_refused_alike(self, outcome: Evaluation) -> Truth:
        """It returns when `apply` does, and otherwise raises the same."""
        alike = [
            self.scene.is_same(all_of(met, also_met), obstacle.error, other.error)
            for obstacle, met in outcome.obstacles.items()
            for other, also_met in self.applied.obstacles.items()
            if obstacle.error and other.error
        ]
        return all_of(equals(outcome.returns, self.applied.returns), *alike)

    def is_explained(self, viewer: int | None) -> Iterator[Obligation]:
        scene, check, (state, action, seat) = self.scene, Oracle.check_explanations, self.arguments
        of_state = scene.m.run(tx.why_illegal, state, action, seat=seat)
        raised = scene.m.run(_raise_violation, of_state.value)
        obstacles = obstacles_of(of_state) + self.obstacles(raised)
        yield self.obligation(check, "explains", self.is_refused_alike(raised), obstacles=obstacles)

        of_view = scene.m.run(tx.why_illegal, scene.views[viewer], action, seat=_or_none(viewer))
        obstacles = obstacles_of(of_view)
        is_same = scene.is_same(True, of_view.value, of_state.value)
        yield self.obligation(check, "view_explains", is_same, obstacles=obstacles)


def _raise_violation(violation: tx.Violation | None) -> None:
    if violation is not None:
        raise tx.IllegalActionError(violation)


class _Move:
    """An attempt with actions that the model can express, beside what the model makes of them."""

    def __init__(self, attempt: _Attempt, name: str, choice: Choice) -> None:
        self.attempt, self.scene = attempt, (scene := attempt.scene)
        chance = attempt.chance
        top = inputs.coming(scene.extras.draw_pile, chance.pile(these(scene.rules)))
        refills = tuple(top[name == "Draw" :][: scene.rules.display_size])
        choice = attrs.evolve(choice, drawn=top[0], refills=refills)
        if (key := (name, choice.seat)) not in scene.shared:
            legal, after = steps.ACTIONS[name](scene.table, choice)
            told = seen.events(name, scene.table, choice, after)
            scene.shared[key] = legal, after, told, seen.account_for(told, scene.table, after)
        self.legal, self.after, self.told, self.account = scene.shared[key]
        self.expected, self.discarded = _expected(scene, name, choice, self.after, chance)
        self.needed = scene.everywhere if name in ("Block", "Pass") else scene.nearby

    def of_apply(self) -> Iterator[Obligation]:
        attempt, applied = self.attempt, self.attempt.applied
        checking, ordering, moving, endless = self._stages(applied)
        given, is_shuffled = self._shuffles(attempt.chance)
        is_next, is_sorted = self.scene.compare(self.legal, applied.value, self.expected)
        ask = functools.partial(attempt.obligation, Oracle.check_action)
        of_moves = functools.partial(ask, given=given, is_about_moves=True)
        # The other claims mean nothing for an input that meets an obstacle, so those come first.
        yield ask("no_other_error", stage="checking", obstacles=checking)
        yield ask("no_other_error", obstacles=ordering, given=given)
        yield ask("accepts", equals(applied.returns, self.legal), needed=self.needed)
        yield of_moves("no_other_error", stage="moving", obstacles=moving)
        yield of_moves("loops_end", obstacles=endless)
        yield ask("stays_sorted", is_sorted, given=given)
        yield of_moves("next_state", is_next)
        yield of_moves("reshuffles", is_shuffled)

    def of_step(self) -> Iterator[Obligation]:
        attempt, scene, stepped = self.attempt, self.scene, self.attempt.stepped
        checking, ordering, moving, endless = self._stages(stepped)
        given, is_shuffled = self._shuffles(attempt.chance_in_step)
        told = _events(scene, self.told, self.expected)
        is_pair = type(stepped.value) is tuple and len(stepped.value) == 2
        state, events = stepped.value if is_pair else (None, None)
        is_next, is_sorted = scene.compare(self.legal, state, self.expected)
        are_told, are_sorted = scene.compare(self.legal, events, told)
        ask = functools.partial(attempt.obligation, _check_step)
        of_moves = functools.partial(ask, given=given, is_about_moves=True)
        yield ask("steps", attempt.is_refused_alike(stepped), stage="checking", obstacles=checking)
        yield ask("steps", is_sorted, are_sorted, stage="sorting", obstacles=ordering, given=given)
        yield of_moves("steps", is_next, is_shuffled, obstacles=moving + endless)
        yield of_moves("events", are_told)
        yield of_moves("events_account", implies(self.legal, self.account))

    def _simpler(self, truth: Truth) -> Truth:
        """Once `accepts` is proved, the model's condition can stand for the engine's longer one."""
        accepted = self.attempt.applied.returns
        is_and = isinstance(truth, Term) and truth.operator == "and" and truth is not accepted
        parts = truth.operands if is_and else [truth]
        return all_of(*(self.legal if part is accepted else part for part in parts))

    def _stages(self, outcome: Evaluation) -> list[Obstacles]:
        """The obstacles before the action is accepted, and three kinds of those after."""
        checking, ordering, moving, endless = stages = [Obstacles() for _ in range(4)]
        for obstacle, met in self.attempt.obstacles(outcome):
            simpler = self._simpler(met)
            later = {TWICE: moving, ENDLESS: endless}.get(obstacle.what, ordering)
            (checking if simpler is met else later).append((obstacle, simpler))
        return stages

    def _shuffles(self, chance: Chance) -> tuple[Truth, Truth]:
        """What is given if the shuffle returns its cards, and that it is called as it should be."""
        scene, extras = self.scene, self.scene.extras
        number = op.binary(scene.m, operator.add, extras.shuffles, 1)
        arguments = self.discarded, extras.seed, number
        called, facts, goals = False, [self.attempt.premise], []
        for path, result, passed in chance.calls:
            reached = self._simpler(path)
            facts.append(implies(all_of(reached, negate(called)), inputs.has_its_top(result)))
            goals += [negate(all_of(called, reached)), scene.is_same(reached, passed, arguments)]
            called = any_of(called, reached)
        is_called = implies(self.legal, equals(called, self.after.reshuffled != 0))
        return all_of(*facts), all_of(is_called, *goals)


def _check_step(oracle: Oracle, *arguments: Any) -> None:
    oracle.check_explanations(*arguments)
    oracle.check_step(*arguments)


def _expected(
    scene: Scene, name: str, choice: Choice, after: Table, chance: Chance
) -> tuple[Record, Cards]:
    """The model's next table with orders and counters, and the cards that are to be reshuffled."""
    m, before = scene.m, scene.extras
    moved = choice.cards if name == "Shift" else these(scene.rules)
    rows = [
        sequences.ascending(cards)
        for slot, row in enumerate(scene.table.mover.rows)
        for cards in (
            row.cards & ~moved,
            choose(choice.slot == slot, moved, these(scene.rules)),
            row.blocker,
        )
    ]
    to_discard = before.discard, before.display, *rows
    from_piles = before.draw_pile, chance.pile(after.reshuffled)
    staying = () if name == "GrowHand" else (before.display,)
    ended = after.phase == TURN_ENDED

    def raised(counter: Value, condition: Truth) -> Value:
        return m.merge(condition, op.binary(m, operator.add, counter, 1), counter)

    extras = Extras(
        draw_pile=inputs.in_order(after.draw_pile, *from_piles),
        display=inputs.in_order(after.display, *staying, *from_piles),
        discard=inputs.in_order(after.discard, *to_discard),
        removed=inputs.in_order(after.removed, before.removed, sequences.ascending(after.removed)),
        turn=raised(before.turn, ended),
        ply=raised(before.ply, True),
        seed=before.seed,
        shuffles=raised(before.shuffles, after.reshuffled != 0),
    )
    fields = inputs.state_of(after, scene.mover, extras).fields
    current = m.merge(ended, (scene.mover + 1) % scene.players, scene.mover)
    discarded = inputs.in_order(after.reshuffled, *to_discard)
    return Record(tx.State, fields | {"current": current}), discarded


def _events(scene: Scene, told: list[seen.Event], after: Record) -> Entries:
    """The model's events as the engine's values."""

    def field(event: seen.Event, name: str, term: Term) -> Value:
        match name:
            case "cards" if event.kind == "DisplayDiscarded":
                return scene.extras.display
            case "cards":
                return sequences.ascending(term)
            case "card":
                return Card(term)
            case "blocker":
                return inputs.optional_card(term)
            case "target":
                return (scene.mover + term.detail) % scene.players
        return inputs.as_int(term)

    def entry(event: seen.Event) -> Entry:
        fields = {name: field(event, name, term) for name, term in event.fields.items()}
        mover, phase = after.fields["current"], after.fields["phase"]
        fields |= seen.common_fields(event, scene.mover, mover, phase)
        return Entry(event.happens, Record(getattr(tx, event.kind), fields))

    return Entries(tuple(entry(event) for event in told if event.happens is not False))


class _Stranger:
    """A class that the engine cannot know."""


def of_other_classes(scene: Scene) -> Iterator[Obligation]:
    """The model's nine classes are the only actions.

    To code that does not mention it, any other class is like `_Stranger`.
    """
    scout = evaluator(scene.rules)
    scout.known = scene.m.known
    calls: list[tuple[Any, Record]] = [(tx.apply, scene.state), (tx.step, scene.state)]
    calls += [(tx.why_illegal, each) for each in (scene.state, *scene.views.values())]
    for function, state in calls:
        scout.run(function, state, Record(_Stranger, {}))
    mentioned = dict.fromkeys(_classes((_Stranger, tx.Action, *scout.constants.values())))
    for kind in [each for each in mentioned if each not in inputs.CLASSES]:
        outcomes = [scene.m.run(function, state, Record(kind, {})) for function, state in calls]
        yield scene.obligation(
            "refuses",
            f"any {kind.__name__}",
            all_of(*(negate(outcome.returns) for outcome in outcomes)),
            obstacles=obstacles_of(*outcomes, but=tx.WrongTypeError),
            confirm=(_check_no_action, scene.state, kind),
        )


def _classes(value: Value) -> Iterator[type]:
    if isinstance(value, type):
        yield value
    elif isinstance(value, types.MappingProxyType):
        yield from _classes(tuple(value.items()))
    else:
        for part in value if isinstance(value, tuple | frozenset) else get_args(value):
            yield from _classes(part)


def _check_no_action(oracle: Oracle, state: tx.State, kind: Any) -> None:
    for function in tx.apply, tx.step, tx.why_illegal:
        try:
            function(state, kind.__new__(kind))
        except tx.WrongTypeError:
            continue
        except Exception:  # it got past the check of its class
            pass
        summary = f"{function.__name__} takes {kind.__name__} for an action. The model lacks it."
        raise DisagreementError(state, summary)
