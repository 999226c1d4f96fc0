"""``apply``, ``step`` and ``why_illegal`` follow the model, whatever the action and the asker."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import attrs

import threex8 as tx
from threex8._core import deal
from threex8.verify._comparison import Comparison
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.confirming import Confirmation
from threex8.verify._engine.inputs import Actions, Extras
from threex8.verify._engine.scenes import ModelMove, Obstacles, Scene, obstacles_of
from threex8.verify._model import seen, steps
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.cards import these
from threex8.verify._model.rules import Rules
from threex8.verify._model.table import TURN_ENDED, Choice, Table
from threex8.verify._symbolic import elements, refusals, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.machine import Evaluation, Machine
from threex8.verify._symbolic.values import Card, Cards, Entries, Entry, Record, Value
from threex8.verify._terms import Term, Truth, all_of, any_of, choose, equals, implies, negate


def of_action(scene: Scene, name: str) -> Iterator[Obligation]:
    """For all actions of a class, whoever asks: the mover, nobody, another seat or a stranger."""
    mover = _or_none(scene.mover)
    for actions, choice in inputs.expressible(name, scene.table, scene.mover):
        attempt = _Attempt(scene, actions, mover)
        move = _Move(attempt, name, choice)
        yield from move.of_apply()
        yield from move.of_step()
        yield from attempt.is_explained(scene.mover)
    for actions in inputs.inexpressible(name, scene.table):
        yield from _Attempt(scene, actions, mover).is_refused(scene.mover)

    others = [seat for seat in range(scene.players) if seat != scene.mover]
    for title, action, premise in inputs.every_action(name, scene.rules.deck_size):
        for seat in others:
            actions = Actions(f"{title} by seat {seat}", action, premise)
            yield from _Attempt(scene, actions, inputs.argument("seat", seat)).is_refused(seat)
        for side, stranger, is_outside in inputs.outside("seat", 0, scene.players - 1):
            actions = Actions(f"{title} by a {side} seat", action, all_of(premise, is_outside))
            attempt = _Attempt(scene, actions, inputs.argument("seat", stranger))
            yield from attempt.is_refused(viewer=None)


def _or_none(seat: int | None) -> Value:
    """The argument ``seat``: this seat, or None. None is also what it is when it is left out."""
    return inputs.one_of("seat", [None, *inputs.forms_of(seat)])


class _Shuffle(NamedTuple):
    """One call of the shuffle: when it happens, its result, and its cards, seed and number."""

    path: Truth
    result: Cards
    arguments: tuple[Value, Value, Value]


class _Run(NamedTuple):
    """What becomes of a call, and the calls of the shuffle in it."""

    outcome: Evaluation
    shuffles: list[_Shuffle]


def _reshuffled(rules: Rules, members: Bits) -> Cards:
    """These cards in the order that chance gives them. An action reshuffles at most once."""
    return inputs.any_pile(members, "reshuffled", rules.display_size + 1)


class _Attempt:
    """What the functions make of some actions, when some seat asks."""

    def __init__(self, scene: Scene, actions: Actions, seat: Value) -> None:
        self.scene = scene
        self.actions = actions
        self.seat = seat
        self.applied = self._run(tx.apply)
        self.stepped = self._run(tx.step)

    def _run(self, function: object) -> _Run:
        """Evaluate `apply` or `step`, with a stand-in for the shuffle that notes each call."""
        shuffles: list[_Shuffle] = []

        def shuffled(m: Machine, cards: Value, seed: Value, number: Value) -> Cards:
            m.require(not m.generic, refusals.UNORDERED_LOOP)
            m.effects += 1
            result = _reshuffled(self.scene.rules, elements.as_cards(m, cards, "a shuffle").members)
            shuffles.append(_Shuffle(all_of(*m.callers, m.path), result, (cards, seed, number)))
            return result

        m = self.scene.m
        with m.replacing(deal.shuffled, shuffled):
            outcome = m.run(function, self.scene.state, self.actions.action, seat=self.seat)
        return _Run(outcome, shuffles)

    def obligation(
        self,
        check: Callable[..., object],
        claim: str,
        *goals: Truth,
        stage: str = "",
        obstacles: Obstacles | None = None,
        given: Truth = True,
        needed: Truth | None = None,
        is_about_moves: bool = False,
    ) -> Obligation:
        """`Scene.obligation`, for these actions. The check is the one that confirms a failure."""
        return self.scene.obligation(
            claim,
            f"{stage} {self.actions.title}".strip(),
            all_of(*goals),
            obstacles=obstacles,
            given=all_of(self.actions.premise, given),
            needed=needed,
            is_about_moves=is_about_moves,
            confirm=Confirmation(check, (self.scene.state, self.actions.action, self.seat)),
        )

    def is_refused(self, viewer: int | None) -> Iterator[Obligation]:
        """All the functions refuse. The viewer is the asker's seat, or None for a stranger."""
        applied = self.applied.outcome
        stepped = self.stepped.outcome
        yield self.obligation(
            Comparison.check_action, "refuses", negate(applied.returns), obstacles=_faults(applied)
        )
        alike = self.is_refused_alike(stepped)
        yield self.obligation(_check_answers, "steps", alike, obstacles=_faults(stepped))
        yield from self.is_explained(viewer)

    def is_refused_alike(self, outcome: Evaluation) -> Truth:
        """It returns when `apply` does, and otherwise raises an error with the same attributes."""
        applied = self.applied.outcome
        same_errors = [
            self.scene.is_same(all_of(met, also_met), obstacle.error, other.error)
            for obstacle, met in outcome.obstacles.items()
            for other, also_met in applied.obstacles.items()
            if obstacle.error and other.error
        ]
        return all_of(equals(outcome.returns, applied.returns), *same_errors)

    def is_explained(self, viewer: int | None) -> Iterator[Obligation]:
        """No refusal depends on anything that the asker cannot see.

        That takes two steps. The error of `apply` holds the answer of `why_illegal`, and nothing
        else. And `why_illegal` gives the same answer for the asker's view as for the whole state.
        """
        scene = self.scene
        action = self.actions.action
        of_state = scene.m.run(tx.why_illegal, scene.state, action, seat=self.seat)
        raised = scene.m.run(_raise_violation, of_state.value)
        obstacles = obstacles_of(of_state) + _faults(raised)
        alike = self.is_refused_alike(raised)
        yield self.obligation(_check_answers, "explains", alike, obstacles=obstacles)

        of_view = scene.m.run(tx.why_illegal, scene.views[viewer], action, seat=_or_none(viewer))
        alike = scene.is_same(True, of_view.value, of_state.value)
        yield self.obligation(
            _check_answers, "view_explains", alike, obstacles=obstacles_of(of_view)
        )


def _faults(outcome: Evaluation) -> Obstacles:
    """The obstacles of a call that may refuse its action."""
    return obstacles_of(outcome, but=tx.IllegalActionError)


_set_args = ValueError.__init__  # the evaluator follows no attribute of a class


def _raise_violation(violation: tx.Violation | None) -> None:
    """What `apply` must do with the answer of `why_illegal`. This is only ever evaluated."""
    if violation is not None:
        error = tx.IllegalActionError(violation)
        # Set again, so that a fault in the error's constructor is not on both sides.
        _set_args(error, violation)
        error.violation = violation
        error.reason = violation.reason
        error.rule = violation.rule
        error.cards = violation.cards
        error.player = violation.player
        error.row = violation.row
        raise error


def _check_answers(
    comparison: Comparison, state: tx.State, action: tx.Action, seat: int | None
) -> None:
    """Confirm a fault in `step` or in `why_illegal`."""
    comparison.check_explanations(state, action, seat)
    if seat in (None, state.current):
        comparison.check_step(state, action, seat)


class _Stages(NamedTuple):
    """A call's obstacles, sorted by the easier formula that shows them to be out of reach.

    Attributes:
        checking: Those that the engine can meet while it checks whether the action is legal.
        ordering: The later ones, but for the next two kinds. Most are about the order of cards.
        moving: A card comes into a tuple that has it already.
        endless: A loop runs too long.
    """

    checking: Obstacles
    ordering: Obstacles
    moving: Obstacles
    endless: Obstacles


class _Move:
    """An attempt with actions that the model can express, beside what the model makes of them."""

    def __init__(self, attempt: _Attempt, name: str, choice: Choice) -> None:
        self.attempt = attempt
        self.scene = attempt.scene
        self.name = name
        self.choice = _with_chance(self.scene, name, choice)
        self.model = _model_move(self.scene, name, self.choice)
        self.to_discard = _to_discard(self.scene, name, self.choice)
        self.expected = _expected_state(self.scene, name, self.model.after, self.to_discard)

    def of_apply(self) -> Iterator[Obligation]:
        """The claims about `apply`."""
        applied = self.attempt.applied.outcome
        legal = self.model.legal
        stages = self._stages(applied)
        given, is_shuffled = self._shuffles(self.attempt.applied)
        is_next, is_sorted = self.scene.compare(legal, applied.value, self.expected)
        ask = functools.partial(self.attempt.obligation, Comparison.check_action)
        ask_of_moves = functools.partial(ask, given=given, is_about_moves=True)
        # The other claims mean nothing for an input that meets an obstacle, so those come first.
        yield ask("no_other_error", stage="checking", obstacles=stages.checking)
        yield ask("no_other_error", obstacles=stages.ordering, given=given)
        needed = self.scene.needed_for(self.name)
        yield ask("accepts", equals(applied.returns, legal), needed=needed)
        yield ask_of_moves("no_other_error", stage="moving", obstacles=stages.moving)
        yield ask_of_moves("loops_end", obstacles=stages.endless)
        yield ask("stays_sorted", is_sorted, given=given)
        yield ask_of_moves("next_state", is_next)
        yield ask_of_moves("reshuffles", is_shuffled)

    def of_step(self) -> Iterator[Obligation]:
        """The claims about `step`."""
        stepped = self.attempt.stepped.outcome
        legal = self.model.legal
        stages = self._stages(stepped)
        given, is_shuffled = self._shuffles(self.attempt.stepped)
        pair = stepped.value
        state, events = pair if isinstance(pair, tuple) and len(pair) == 2 else (None, None)
        is_next, is_sorted = self.scene.compare(legal, state, self.expected)
        expected_events = _expected_events(self.scene, self.model.events, self.expected)
        are_told, are_sorted = self.scene.compare(legal, events, expected_events)
        ask = functools.partial(self.attempt.obligation, _check_answers)
        ask_of_moves = functools.partial(ask, given=given, is_about_moves=True)
        alike = self.attempt.is_refused_alike(stepped)
        yield ask("steps", alike, stage="checking", obstacles=stages.checking)
        yield ask(
            "steps", is_sorted, are_sorted, stage="sorting", obstacles=stages.ordering, given=given
        )
        yield ask_of_moves("steps", is_next, is_shuffled, obstacles=stages.moving + stages.endless)
        yield ask_of_moves("events", are_told)
        yield ask_of_moves("events_account", implies(legal, self.model.accounts))

    def _simpler(self, truth: Truth) -> Truth:
        """Once `accepts` is proved, the model's condition can stand for the engine's longer one."""
        accepted = self.attempt.applied.outcome.returns
        if truth is accepted:
            return self.model.legal
        if isinstance(truth, Term) and truth.operator == "and":
            return all_of(
                *(self.model.legal if each is accepted else each for each in truth.operands)
            )
        return truth

    def _stages(self, outcome: Evaluation) -> _Stages:
        """Sort the obstacles of a call."""
        stages = _Stages([], [], [], [])
        for obstacle, met in _faults(outcome):
            simpler = self._simpler(met)
            comes_after_acceptance = simpler is not met
            if obstacle.refusal == refusals.CARD_TWICE:
                stage = stages.moving
            elif obstacle.refusal == refusals.ENDLESS:
                stage = stages.endless
            elif comes_after_acceptance:
                stage = stages.ordering
            else:
                stage = stages.checking
            stage.append((obstacle, simpler))
        return stages

    def _shuffles(self, run: _Run) -> tuple[Truth, Truth]:
        """The premise that the shuffle returns its cards, and the goal that it is called rightly.

        It must be called at most once, exactly when the model reshuffles, and with the discard
        pile, the seed and the next shuffle's number.
        """
        scene = self.scene
        after = self.model.after
        expected = (
            inputs.in_order(after.reshuffled, *self.to_discard),
            scene.extras.seed,
            op.add(scene.m, scene.extras.shuffles, 1),
        )
        is_called: Truth = False
        premises = []
        goals = []
        for shuffle in run.shuffles:
            reached = self._simpler(shuffle.path)
            is_first = all_of(reached, negate(is_called))
            premises.append(implies(is_first, inputs.has_its_top(shuffle.result)))
            goals.append(negate(all_of(is_called, reached)))
            goals.append(scene.is_same(reached, shuffle.arguments, expected))
            is_called = any_of(is_called, reached)
        goals.append(implies(self.model.legal, equals(is_called, after.reshuffled != 0)))
        return all_of(*premises), all_of(*goals)


def _with_chance(scene: Scene, name: str, choice: Choice) -> Choice:
    """The model's choice, in which chance wishes for the very cards that are on top."""
    top = inputs.coming(scene.extras.draw_pile, _reshuffled(scene.rules, these(scene.rules)))
    refills = top[1:] if name == "Draw" else top[:-1]
    return attrs.evolve(choice, drawn=top[0], refills=tuple(refills))


def _model_move(scene: Scene, name: str, choice: Choice) -> ModelMove:
    """What the model makes of a choice."""
    key = scene.players, name, choice.seat
    if key not in scene.stage.moves:
        legal, after = steps.ACTIONS[name](scene.table, choice)
        events = seen.events(name, scene.table, choice, after)
        accounts = seen.account_for(events, scene.table, after)
        scene.stage.moves[key] = ModelMove(legal, after, events, accounts)
    return scene.stage.moves[key]


def _to_discard(scene: Scene, name: str, choice: Choice) -> list[Cards]:
    """The order in which cards can reach the discard pile.

    After those that are there comes the display, and then slot by slot: a row's own cards, those
    shifted to it, and its blocker.
    """
    nothing = these(scene.rules)
    shifted = choice.cards if name == "Shift" else nothing
    sources = [scene.extras.discard, scene.extras.display]
    for slot, row in enumerate(scene.table.mover.rows):
        arrived = choose(choice.slot == slot, shifted, nothing)
        sources += map(sequences.ascending, (row.cards & ~shifted, arrived, row.blocker))
    return sources


def _expected_state(scene: Scene, name: str, after: Table, to_discard: list[Cards]) -> Record:
    """The model's next table, with the orders of the piles and the counters."""
    m = scene.m
    before = scene.extras
    has_ended = after.phase == TURN_ENDED
    from_piles = before.draw_pile, _reshuffled(scene.rules, after.reshuffled)
    staying = () if name == "GrowHand" else (before.display,)

    def raised(counter: Value, condition: Truth) -> Value:
        return m.merge(condition, op.add(m, counter, 1), counter)

    extras = Extras(
        draw_pile=inputs.in_order(after.draw_pile, *from_piles),
        display=inputs.in_order(after.display, *staying, *from_piles),
        discard=inputs.in_order(after.discard, *to_discard),
        removed=inputs.in_order(after.removed, before.removed, sequences.ascending(after.removed)),
        turn=raised(before.turn, has_ended),
        ply=raised(before.ply, True),
        seed=before.seed,
        shuffles=raised(before.shuffles, after.reshuffled != 0),
    )
    state = inputs.state_of(scene.stage.rules_value, after, scene.mover, extras)
    current = m.merge(has_ended, (scene.mover + 1) % scene.players, scene.mover)
    return Record(tx.State, state.fields | {"current": current})


def _expected_events(scene: Scene, events: list[seen.Event], after: Record) -> Entries:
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
                return (scene.mover + term.value) % scene.players
        return inputs.as_int(term)

    def entry(event: seen.Event) -> Entry:
        fields = {name: field(event, name, term) for name, term in event.fields.items()}
        next_mover = after.fields["current"]
        fields |= seen.common_fields(event.kind, scene.mover, next_mover, after.fields["phase"])
        return Entry(event.happens, Record(getattr(tx, event.kind), fields))

    return Entries(tuple(entry(event) for event in events if event.happens is not False))
