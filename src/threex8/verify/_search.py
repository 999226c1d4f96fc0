"""Visiting every reachable state of tiny rules with the real engine. The model plays no part."""

import itertools
from array import array
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._core.transitions import apply_with_chance
from threex8._util.arguments import integer, integer_in
from threex8.verify._positions import table_of
from threex8.verify._proof import Progress, reporter, tables
from threex8.verify._texts import table_text

MOST_CARDS = 8
MOST_STATES = 10**8
_REPORT_EVERY = 1000


@final
@attrs.frozen(kw_only=True)
class Search:
    """What :func:`search` found. It is true only if it is complete and found no fault.

    States from which nobody can win are a property of the rules, and no fault.

    Attributes:
        complete: Whether every reachable state was visited.
        states: How many positions were found.
        transitions: How many legal actions were followed, counting each order of a reshuffle.
        wins: How many of the states visited are won.
        longest_turn: The most actions that one turn can take. None unless the search is complete.
        unwinnable: How many states lead to no win, whatever the players and chance do. None unless
            the search is complete.
        dead_end: A shortest way to an unwinnable state, if there is one.
        counterexample: The fault at which the search stopped, and a shortest way to it.
    """

    complete: bool
    states: int
    transitions: int
    wins: int
    longest_turn: int | None = None
    unwinnable: int | None = None
    dead_end: str | None = attrs.field(default=None, repr=False)
    counterexample: str | None = attrs.field(default=None, repr=False)

    def __bool__(self) -> bool:
        return self.complete and self.counterexample is None


def search(
    rules: tx.Rules,
    *,
    players: SupportsIndex = 2,
    max_states: SupportsIndex = 2_000_000,
    progress: Callable[[int, int], object] | None = None,
) -> Search:
    """Visit every state that any deal, any play and any reshuffle can lead to.

    Each must be valid, and accept exactly its listed actions out of all that can be formed.

    >>> import threex8 as tx
    >>> from threex8 import verify
    >>> tiny = tx.Rules(colours=1, cards_per_colour=3, blockers=(), row_length=2,
    ...                 row_slots=1, rows_to_win=1, hand_size=1, display_size=0)
    >>> found = verify.search(tiny)
    >>> bool(found), found.unwinnable
    (True, 0)

    :param rules: with at most 8 cards. Five can already give half a million states.
    :param players: 2, 3 or 4.
    :param max_states: where to give up. Each state takes about 1 kB of memory.
    :param progress: called now and then with how many states are visited, and how many found.
    :returns: the counts, and any fault or dead end.
    :raises InvalidValueError: if the rules have too many cards, or an argument is out of range.
    """
    (size,) = tables(rules, integer(players, "players"))
    report = reporter(progress)
    limit = integer_in(max_states, 1, MOST_STATES, "max_states")
    _check_searchable(rules)
    explorer = _Explorer(rules, size)
    try:
        found = explorer.conclusions() if explorer.explore(limit, report) else None
    except _FaultError as fault:
        return attrs.evolve(explorer.so_far(), counterexample=str(fault))
    return explorer.so_far() if found is None else found


def _check_searchable(rules: tx.Rules) -> None:
    """Refuse rules with too many cards."""
    if len(rules.cards) > MOST_CARDS:
        raise tx.InvalidValueError(
            f"an exhaustive search needs rules with at most {MOST_CARDS} cards, "
            f"and these have {len(rules.cards)}"
        )


def action_space(rules: tx.Rules, players: int) -> list[tx.Action]:
    """Every action that names only cards, seats and slots that exist."""
    cards = rules.cards
    slots = range(rules.row_slots)
    product = itertools.product
    groups = [group for n in range(len(cards) + 1) for group in itertools.combinations(cards, n)]
    return [
        *itertools.starmap(tx.Play, product(groups, slots)),
        *itertools.starmap(tx.Block, product(cards, range(players), slots)),
        *itertools.starmap(tx.Shift, product(range(rules.number_cards + 1), slots)),
        *map(tx.Take, cards),
        *map(tx.DiscardRow, slots),
        *(tx.GrowHand(), tx.Pass(), tx.SkipShift(), tx.Draw()),
    ]


class _FaultError(Exception):
    """The engine has a fault. The message is the counterexample."""


class _Explorer:
    """A breadth-first search. States are numbered in the order in which they are found.

    Attributes:
        origins: For each state, the state and the action that first led to it. None for a deal.
        moves: An edge for each action, and each order of its reshuffle.
        within_turns: The edges after which the same player moves again.
        passes: The edges of `Pass`.
    """

    def __init__(self, rules: tx.Rules, players: int) -> None:
        self.rules = rules
        self.players = players
        self.space = action_space(rules, players)
        self.numbers: dict[Hashable, int] = {}
        self.states: list[tx.State] = []
        self.origins: list[tuple[int, tx.Action] | None] = []
        self.moves = Graph()
        self.within_turns = Graph()
        self.passes = Graph()
        self.wins: list[int] = []

    def explore(self, limit: int, report: Progress) -> bool:
        """Visit every state. False if there are more than the limit."""
        for deck in itertools.permutations(self.rules.cards):
            self._number(tx.new_game(self.players, rules=self.rules, deck=deck, seed=0), None)
            if len(self.states) > limit:
                return False
        for number, state in enumerate(self.states):  # which grows meanwhile
            if len(self.states) > limit:
                return False
            if number % _REPORT_EVERY == 0:
                report(number, len(self.states))
            try:
                self._visit(number, state)
            except _FaultError:
                raise
            except Exception as error:
                raise self._fault(number, f"The engine raises {error!r}.") from None
        report(len(self.states), len(self.states))
        return True

    def so_far(self) -> Search:
        """The report of a search that has not come to its end."""
        states = len(self.states)
        return Search(
            complete=False, states=states, transitions=len(self.moves), wins=len(self.wins)
        )

    def conclusions(self) -> Search:
        """The report of a complete search, with what only the whole graph can show."""
        states = len(self.states)
        turns = self.within_turns.longest_paths(states)
        passes = self.passes.longest_paths(states)
        for number in range(states):
            if turns[number] < 0:
                raise self._fault(number, "This turn can go on for ever.")
            if not 0 <= passes[number] < self.players:
                raise self._fault(number, "Every player must pass.")
        winnable = self.moves.reaching(self.wins, states)
        return attrs.evolve(
            self.so_far(),
            complete=True,
            longest_turn=max(turns) + 1,
            unwinnable=winnable.count(0),
            dead_end=None if all(winnable) else self._way_to(winnable.index(0)),
        )

    def _number(self, state: tx.State, origin: tuple[int, tx.Action] | None) -> int:
        """A state's number. A new state is added to those that wait for a visit."""
        number = self.numbers.setdefault(state.position, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.origins.append(origin)
        return number

    def _visit(self, number: int, state: tx.State) -> None:
        """Check one state, try every action in it, and follow those that are accepted."""
        try:
            tx.validate(state)
        except tx.InvalidStateError as error:
            raise self._fault(number, f"This state has a {error}.") from None
        accepted = []
        for action in self.space:
            try:
                results = _results(state, action)
            except tx.IllegalActionError:
                continue
            accepted.append(action)
            for after in results:
                if undone := _undone(state, after):
                    raise self._fault(number, f"{action} undoes {undone}.")
                self._follow(number, action, after)

        listed = tx.legal_actions(state)
        if len(listed) != len(accepted) or set(listed) != set(accepted):
            raise self._fault(number, f"The engine lists {list(listed)} but accepts {accepted}.")
        if state.is_over == bool(listed) or (tx.Pass() in listed and len(listed) > 1):
            raise self._fault(number, f"The legal actions are {list(listed)}.")
        if state.is_over:
            self.wins.append(number)

    def _follow(self, number: int, action: tx.Action, after: tx.State) -> None:
        """Add the edge of an action to the graphs."""
        target = self._number(after, (number, action))
        self.moves.add(number, target)
        if after.current == self.states[number].current and not after.is_over:
            self.within_turns.add(number, target)
        if isinstance(action, tx.Pass):
            self.passes.add(number, target)

    def _fault(self, number: int, summary: str) -> _FaultError:
        """The error for a fault in a state, with the way to that state."""
        return _FaultError(f"{summary}\n{self._way_to(number)}")

    def _way_to(self, number: int) -> str:
        """A state as text, with the deck and the actions that lead to it."""
        state = self.states[number]
        lines = deque[str]()
        while origin := self.origins[number]:
            after = self.states[number]
            number, action = origin
            lines.appendleft(f"  {action}{_luck(self.states[number], after)}")
        deal = self.states[number]
        deck = [*deal.display, *(card for seat in deal.players for card in seat.hand)]
        lines.appendleft(f"Reached from the deck {[*deck, *deal.draw_pile]}{' by:' * bool(lines)}")
        return "\n".join([table_text("Position", table_of(state), state.current), *lines])


def _luck(before: tx.State, after: tx.State) -> str:
    """How an action's reshuffle fell, if it had one."""
    if before.shuffles == after.shuffles:
        return ""
    return f", whose reshuffle leaves display {list(after.display)}, pile {list(after.draw_pile)}"


def _results(state: tx.State, action: tx.Action) -> list[tx.State]:
    """The state after an action, for each order that a reshuffle can have."""
    shuffled: list[tuple[int, ...]] = []

    def unshuffled(cards: tuple[int, ...], seed: int, number: int) -> tuple[int, ...]:
        shuffled.append(cards)
        return cards

    after = apply_with_chance(state, action, unshuffled)
    if not shuffled:
        return [after]
    (cards,) = shuffled  # nothing is discarded once drawing has begun, so there is no second
    return [apply_with_chance(state, action, _always(o)) for o in itertools.permutations(cards)]


def _always(order: tuple[int, ...]) -> Callable[..., tuple[int, ...]]:
    """A source of chance that gives this order."""
    return lambda *_: order


def _undone(before: tx.State, after: tx.State) -> str | None:
    """What an action has undone that should have been for good, if anything."""
    if not set(before.removed) <= set(after.removed):
        return "a blocker's leaving the game"
    for old, new in zip(before.players, after.players, strict=True):
        if any(row.completed and row != new.rows[slot] for slot, row in enumerate(old.rows)):
            return "a completed row"
    return None


class Graph:
    """The edges between numbered states, packed so that tens of millions fit in memory."""

    def __init__(self) -> None:
        self._sources = array("I")
        self._targets = array("I")

    def add(self, source: int, target: int) -> None:
        """Add an edge."""
        self._sources.append(source)
        self._targets.append(target)

    def __len__(self) -> int:
        return len(self._sources)

    def reaching(self, goals: Iterable[int], states: int) -> bytearray:
        """For each state, whether some path leads from it to a goal."""
        sources = self._sources_by_target(states)
        reaches = bytearray(states)
        todo = list(goals)
        for state in todo:
            reaches[state] = True
        while todo:
            for source in sources(todo.pop()):
                if not reaches[source]:
                    reaches[source] = True
                    todo.append(source)
        return reaches

    def longest_paths(self, states: int) -> Sequence[int]:
        """For each state, the most edges on a path from it, or -1 if a path never ends."""
        sources = self._sources_by_target(states)
        exits = array("i", [0]) * states  # the edges whose targets are not done yet
        longest = array("i", [0]) * states
        for source in self._sources:
            exits[source] += 1
        todo = [state for state in range(states) if not exits[state]]
        while todo:
            target = todo.pop()
            for source in sources(target):
                longest[source] = max(longest[source], longest[target] + 1)
                exits[source] -= 1
                if not exits[source]:
                    todo.append(source)
        return [-1 if left else length for left, length in zip(exits, longest, strict=True)]

    def _sources_by_target(self, states: int) -> Callable[[int], Iterator[int]]:
        """A function that gives the states from which an edge leads to a state."""
        # Each target has a chain through the edges that lead to it.
        latest = array("i", [-1]) * states
        earlier = array("i")
        for edge, target in enumerate(self._targets):
            earlier.append(latest[target])
            latest[target] = edge

        def sources(target: int) -> Iterator[int]:
            edge = latest[target]
            while edge >= 0:
                yield self._sources[edge]
                edge = earlier[edge]

        return sources
