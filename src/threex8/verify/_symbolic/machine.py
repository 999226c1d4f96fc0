"""Paths, obstacles, the store and branches.

The machine keeps these invariants:

- ``path`` holds for each input that gets to this point from the start of the running function.
  It fails for each that has returned, raised or taken another branch.
- An input that has met a refusal may still satisfy ``path``. Nothing is claimed about it.
- ``store`` has the value of each variable and the content of each mutable object, for the inputs
  that satisfy ``path``.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import attrs

from threex8.verify._symbolic import loaded, refusals
from threex8.verify._symbolic.merging import Merger
from threex8.verify._symbolic.refusals import Refusal
from threex8.verify._symbolic.values import (
    UNSET,
    Entry,
    Record,
    Ref,
    Role,
    Union,
    Value,
    Variable,
    options,
)
from threex8.verify._terms import Term, Truth, all_of, any_of, negate, unknown

# What merging keeps: two truths merge to a truth, and any two values to a value.
_Result = TypeVar("_Result", None, Truth, Value)

Code: TypeAlias = Callable[[], Value]
Local: TypeAlias = tuple[object, str]  # a variable: its scope and its name
Store: TypeAlias = dict[Local | Ref, Value]


class PathEnded(Exception):  # noqa: N818 - it is a jump, not an error
    """No input goes on from here: each has returned, raised, or met a refusal."""


class Obstacle(NamedTuple):
    """A place where the code raises ``error``, or where the evaluator refuses to go on."""

    refusal: Refusal
    file: str
    line: int
    error: Record | None = None


class Evaluation(NamedTuple):
    """When a call returns, what it returns, and when it meets each obstacle."""

    returns: Truth
    value: Value
    obstacles: dict[Obstacle, Truth]


@attrs.frozen
class Exit:
    """The inputs that have come to the end of a branch or a jump, and wait to be merged."""

    path: Truth
    store: Store
    value: Value


class Machine(Merger):
    """The state of an evaluation.

    Attributes:
        callers: The path of each function that waits for a call to return.
        obstacles: When each obstacle is met. Like ``path``, it counts from the running function's
            start.
        lost: For each call so far, the inputs that got no outcome. There should be none.
        reads: The mutable objects that have been looked into, in that order.
        effects: How often a stand-in has done something that the store does not show.
        generic: The unknowns that the running loops over generic entries range over.
        no_raising_in: The enclosing construct in which ``raise`` is not followed, if there is one.
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.path: Truth = True
        self.store: Store = {}
        self.callers: tuple[Truth, ...] = ()
        self.obstacles: dict[Obstacle, Truth] = {}
        self.lost: list[tuple[Obstacle, Truth]] = []
        self.reads: list[Ref] = []
        self.effects = 0
        self.generic: tuple[Term, ...] = ()
        self.no_raising_in = ""
        self.file = ""
        self.line = 0
        self._marks: dict[str, Ref] = {}  # what `call_once` puts in the store, by function
        # Classes are taken not to change during an evaluation.
        self.is_plain = functools.cache(loaded.is_plain)
        self.compares_fields = functools.cache(loaded.compares_fields)

    # Obstacles

    def meet(self, obstacle: Obstacle, condition: Truth) -> None:
        """Note that the inputs on this path meet an obstacle if the condition holds."""
        met = all_of(self.path, condition)
        if met is not False:
            self.obstacles[obstacle] = any_of(self.obstacles.get(obstacle, False), met)

    def require(self, condition: Truth, refusal: Refusal, *details: object) -> None:
        """Refuse the inputs for which the condition fails here. The others go on."""
        if condition is False:
            raise self.refuse(refusal, *details)
        if condition is not True:
            self.meet(Obstacle(refusal.of(*details), self.file, self.line), negate(condition))

    def refuse(self, refusal: Refusal, *details: object) -> PathEnded:
        """Refuse every input that gets here. The caller must raise the result."""
        self.meet(Obstacle(refusal.of(*details), self.file, self.line), True)
        return PathEnded()

    def guarded(self, code: Code) -> Value:
        """Run code. If the evaluator itself fails, refuse every input that got here."""
        path = self.path
        try:
            return code()
        except PathEnded:
            raise
        except Exception as error:
            self.path = path
            raise self.refuse(refusals.UNEXPECTED, repr(error)) from None

    # Running code apart from the present path

    def outcome(self, code: Code) -> Evaluation:
        """Run code with paths that count from here, so that the outcome can be used elsewhere."""
        outer_callers = self.callers
        outer_path = self.path
        outer_obstacles = self.obstacles
        self.callers = (*outer_callers, outer_path)
        self.path = True
        self.obstacles = {}
        try:
            return self._run_to_the_end(code)
        finally:
            self.callers = outer_callers
            self.path = outer_path
            self.obstacles = outer_obstacles

    def _run_to_the_end(self, code: Code) -> Evaluation:
        """Run code, and note the inputs that neither return nor meet an obstacle."""
        try:
            value = self.guarded(code)
            returns = self.path
        except PathEnded:
            value = None
            returns = False
        lost = negate(any_of(returns, *self.obstacles.values()))
        if lost is not False:
            self.lost.append((Obstacle(refusals.LOST, self.file, self.line), lost))
        if returns is not False and not any(obstacle.error for obstacle in self.obstacles):
            # Only refused inputs do not return. Nothing is claimed of those, so they can count as
            # returning, which keeps the formulas short.
            returns = True
        return Evaluation(returns, value, self.obstacles)

    def adopt(self, outcome: Evaluation) -> Value:
        """Go on as if the code of an outcome had run here."""
        for obstacle, condition in outcome.obstacles.items():
            self.meet(obstacle, condition)
        if outcome.returns is False:
            raise PathEnded
        self.path = all_of(self.path, outcome.returns)
        return outcome.value

    @contextlib.contextmanager
    def without_raising(self, construct: str) -> Iterator[None]:
        """For code whose ``raise`` Python might catch, or never reach. Such a one is refused."""
        outer = self.no_raising_in
        self.no_raising_in = construct
        try:
            yield
        finally:
            self.no_raising_in = outer

    @contextlib.contextmanager
    def without_side_effects(self, construct: str) -> Iterator[None]:
        """For code that Python might run later, partly or never. It must change nothing."""
        store = dict(self.store)
        effects = self.effects
        yield
        is_pure = self.effects == effects and self.is_as_before(store)
        self.require(is_pure, refusals.SIDE_EFFECT, construct)

    # Generic entries

    def variable(self, sample: Term, role: Role) -> Variable:
        """A variable for a generic entry. Evaluating the same code again gives the same one."""
        term = unknown(role, sample.width, about=(sample, len(self.generic)))
        return Variable(term, sample, role)

    @contextlib.contextmanager
    def ranging_over(self, entry: Entry) -> Iterator[None]:
        """For code that runs once for all the elements of a generic entry."""
        outer = self.generic
        self.require(set(outer).isdisjoint(entry.terms), refusals.NESTED_LOOPS)
        self.generic = outer + entry.terms
        try:
            yield
        finally:
            self.generic = outer

    # The store

    def new(self, kind: type, content: Value) -> Ref:
        """Make a mutable object."""
        ref = Ref(kind)
        self.store[ref] = content
        return ref

    def content(self, ref: Ref) -> Value:
        """What the store has for a mutable object. This does not count as looking into it."""
        content = self.store.get(ref, UNSET)
        self.require(all(option is not UNSET for _, option in options(content)), refusals.USED_UP)
        return content

    def read(self, ref: Ref) -> Value:
        """Look into a mutable object."""
        self.reads.append(ref)
        return self.content(ref)

    def call_once(self, name: str) -> None:
        """For the stand-in of a function that would give another result if it were called again."""
        mark = self._marks.setdefault(name, Ref(object))
        self.require(mark not in self.store, refusals.SECOND_CALL, name)
        self.store[mark] = None
        self.effects += 1

    def is_as_before(self, earlier: Store) -> bool:
        """Whether all that was in an earlier store still has the same value."""
        return all(self.store.get(key, UNSET) is value for key, value in earlier.items())

    # Branches

    def branch(
        self, condition: Truth, then: Callable[[], _Result], otherwise: Callable[[], _Result]
    ) -> _Result:
        """``then() if condition else otherwise()``."""
        return self.cases([(condition, then), (negate(condition), otherwise)])

    def when(self, condition: Truth, then: Callable[[], None]) -> None:
        """``if condition: then()``."""
        self.branch(condition, then, lambda: None)

    def each(self, value: Value, function: Callable[[Value], _Result]) -> _Result:
        """Apply a function to whichever option a value is."""
        if not isinstance(value, Union):
            return function(value)
        return self.cases([(guard, functools.partial(function, v)) for guard, v in value.options])

    def cases(self, cases: Iterable[tuple[Truth, Callable[[], _Result]]]) -> _Result:
        """Run each case from the present state, and merge. No two guards may hold together."""
        possible = [(guard, code) for guard, code in cases if guard is not False]
        self.require(any_of(*(guard for guard, _ in possible)), refusals.LOST)
        if len(possible) == 1:
            _, code = possible[0]
            return code()

        outer_path = self.path
        outer_store = self.store
        exits: list[Exit] = []
        end_paths: list[Truth] = []
        all_go_on = True
        for guard, code in possible:
            start_path = all_of(outer_path, guard)
            self.path = start_path
            self.store = dict(outer_store)
            try:
                value = code()
            except PathEnded:
                all_go_on = False
                continue
            exits.append(Exit(guard, self.store, value))
            end_paths.append(self.path)
            all_go_on = all_go_on and self.path is start_path
        end_path = outer_path if all_go_on else any_of(*end_paths)
        return self.join(exits, end_path)  # type: ignore[return-value]

    def join(self, exits: Sequence[Exit], path: Truth) -> Value:
        """Go on with the inputs of all these exits, which together have this path."""
        if not exits:
            raise PathEnded
        store = exits[-1].store
        value = exits[-1].value
        for earlier in reversed(exits[:-1]):
            store = self._merged_store(earlier.path, earlier.store, store)
            value = self.merge(earlier.path, earlier.value, value)
        self.path = path
        self.store = store
        return value

    def _merged_store(self, condition: Truth, ours: Store, theirs: Store) -> Store:
        """A store that is ``ours`` if the condition holds, and else ``theirs``."""
        merged = theirs | ours
        for key in merged:
            our_value = ours.get(key, UNSET)
            their_value = theirs.get(key, UNSET)
            if our_value is their_value:
                continue
            # An object that only one side has made cannot be reached from the other side.
            if isinstance(key, Ref) and (key not in ours or key not in theirs):
                continue
            merged[key] = self.merge(condition, our_value, their_value)
        return merged
