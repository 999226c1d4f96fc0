"""``apply`` accepts what the model allows, and reaches the model's next state."""

import functools
import operator
from collections.abc import Iterator
from typing import Any

import attrs
import z3

import threex8 as tx
from threex8._core import deal
from threex8.verify._engine import states
from threex8.verify._engine.actions import (
    Actions,
    beyond_limits,
    expressible,
    outside,
    unlimited,
    with_odd_cards,
)
from threex8.verify._engine.questions import Question, Scene, run, taken, when
from threex8.verify._engine.states import Extras, same
from threex8.verify._model import steps
from threex8.verify._model.cards import Truth, these
from threex8.verify._model.table import TURN_ENDED, Choice, Table
from threex8.verify._oracle import Oracle
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.logic import all_of, any_of, choose, equals, implies, negate
from threex8.verify._symbolic.machine import Obstacle
from threex8.verify._symbolic.values import Cards, Record, Union, Value


class Chance:
    """Stands in for the shuffle: it notes its arguments, and returns the cards in any order."""

    def __init__(self, rules: tx.Rules) -> None:
        self.rules = rules
        self.calls: list[
            tuple[Truth, tuple[Value, ...]]
        ] = []  # when each happens, and its arguments
        self.called: Truth = False
        self.twice: Truth = False
        self.facts: list[Truth] = []  # of the first call's result

    def pile(self, members: Any) -> Cards:
        return states.any_pile(self.rules, members, "reshuffled")

    def __call__(self, m: Evaluator, cards: Value, seed: Value, number: Value) -> Cards:
        m.require(not m.generic, "a shuffle in a loop whose order is not known")
        result = self.pile(op.as_cards(m, cards).members)
        self.facts.append(
            implies(all_of(m.reached, negate(self.called)), states.has_its_top(result))
        )
        self.calls.append((m.reached, (cards, seed, number)))
        self.twice = any_of(self.twice, all_of(self.called, m.reached))
        self.called = any_of(self.called, m.reached)
        return result


def of_action(scene: Scene, name: str) -> Iterator[Question]:
    """For all actions of a class, whoever asks."""
    anyone = z3.Bool("seat.is_none")
    mover = Union(((anyone, None), (negate(anyone), scene.mover)))
    yield from _of_expressible(scene, name, mover)
    every = unlimited(name, scene.rules)
    for oddity, actions in beyond_limits(every, scene.rules):
        yield _is_refused(scene, f"{name} with {oddity}", actions, mover)
    if name == "Play":
        seat, is_seat = integers.unknown("seat", -states.LARGEST, states.LARGEST)
        odd = with_odd_cards(Actions(every.action, all_of(every.premise, is_seat)))
        asker = Union(((anyone, None), (negate(anyone), seat)))
        yield _is_refused(scene, "Play with odd cards", odd, asker)
    for side, seat, premise in outside("seat", scene.mover, scene.mover):
        actions = Actions(every.action, all_of(every.premise, premise))
        yield _is_refused(scene, f"{name} by a {side} seat", actions, seat)


def _of_expressible(scene: Scene, name: str, seat: Value) -> Iterator[Question]:
    before, chance, m = scene.extras, Chance(scene.rules), scene.evaluator()
    tried, choice = expressible(name, scene.table, scene.mover)
    m.known[deal.shuffled] = chance
    accepted, actual = run(m, tx.apply, scene.state, tried.action, seat=seat)
    found = taken(m, but=tx.IllegalActionError)

    cards = states.coming(before.draw_pile, chance.pile(these(scene.rules)))
    refills = tuple(cards[name == "Draw" :][: scene.rules.display_size])
    legal, after = steps.ACTIONS[name](
        scene.table, attrs.evolve(choice, drawn=cards[0], refills=refills)
    )
    expected, discarded = _expected(m, scene, name, choice, after, chance)
    is_next = when(m, accepted, lambda: same(m, actual, expected))
    arguments = discarded, before.seed, op.binary(m, operator.add, before.shuffles, 1)
    shuffles = [
        implies(accepted, equals(chance.called, after.reshuffled != 0)),
        negate(chance.twice),
    ]
    shuffles += [
        when(m, reached, functools.partial(same, m, passed, arguments))
        for reached, passed in chance.calls
    ]

    given = all_of(scene.given, tried.premise)
    ask = functools.partial(
        Question,
        step=name,
        scene=scene,
        given=given,
        needed=scene.nearby,
        inputs=(scene.state, tried.action, seat),
        confirm=Oracle.check_action,
    )

    def simpler(truth: Truth) -> Truth:
        """Once `accepts` is proved, the model's condition can stand for the engine's longer one."""
        is_plain = isinstance(truth, bool) or isinstance(accepted, bool)
        return truth if is_plain else z3.substitute(truth, (accepted, legal))

    checking, moving = list[Obstacle](), list[Obstacle]()  # before and after the action is accepted
    for each in found:
        condition = simpler(each.condition)
        group = checking if equals(each.condition, condition) is True else moving
        group.append(attrs.evolve(each, condition=condition))
    about: Any = "lists" if name == "Pass" else "checks"
    needed = scene.everywhere if name in ("Block", "Pass") else scene.nearby
    # The other claims mean nothing for an input that meets an obstacle, so those come first.
    yield ask(
        claim="no_other_error", step=f"checking {name}", obstacles=tuple(checking), about=about
    )
    ask_accepted = functools.partial(ask, given=simpler(all_of(given, *chance.facts)))
    yield ask_accepted(
        claim="no_other_error", obstacles=tuple(o for o in moving if not o.is_unwinding)
    )
    yield ask(claim="accepts", goals=(equals(accepted, legal),), needed=needed, about=about)
    yield ask_accepted(
        claim="loops_end", obstacles=tuple(o for o in moving if o.is_unwinding), about="moves"
    )
    yield ask_accepted(claim="stays_sorted", obstacles=taken(m))
    yield ask_accepted(claim="next_state", goals=(simpler(is_next),), about="moves")
    yield ask_accepted(claim="reshuffles", goals=tuple(map(simpler, shuffles)), about="moves")


def _expected(
    m: Evaluator, scene: Scene, name: str, choice: Choice, after: Table, chance: Chance
) -> tuple[Record, Cards]:
    """The model's next table with orders and counters, and the cards that are to be reshuffled."""
    before = scene.extras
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
        draw_pile=states.in_order(after.draw_pile, *from_piles),
        display=states.in_order(after.display, *staying, *from_piles),
        discard=states.in_order(after.discard, *to_discard),
        removed=states.in_order(after.removed, before.removed, sequences.ascending(after.removed)),
        turn=raised(before.turn, ended),
        ply=raised(before.ply, True),
        seed=before.seed,
        shuffles=raised(before.shuffles, after.reshuffled != 0),
    )
    state = states.state_of(after, scene.mover, extras)
    current = m.merge(ended, (scene.mover + 1) % scene.players, scene.mover)
    return Record(tx.State, state.fields | {"current": current}), states.in_order(
        after.reshuffled, *to_discard
    )


def _is_refused(scene: Scene, step: str, actions: Actions, seat: Value) -> Question:
    m = scene.evaluator()
    m.known[deal.shuffled] = Chance(scene.rules)
    accepted, _ = run(m, tx.apply, scene.state, actions.action, seat=seat)
    return Question(
        claim="refuses",
        step=step,
        scene=scene,
        given=all_of(scene.given, actions.premise),
        needed=scene.nearby,
        goals=(negate(accepted),),
        obstacles=taken(m, but=tx.IllegalActionError),
        inputs=(scene.state, actions.action, seat),
        confirm=Oracle.check_action,
    )
