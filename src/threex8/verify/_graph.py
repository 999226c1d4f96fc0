"""Questions about the graph of all reachable states, which are numbered from 0."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence


class Graph:
    """Edges, packed so that tens of millions fit in memory."""

    def __init__(self) -> None:
        self._sources, self._targets = array("I"), array("I")

    def add(self, source: int, target: int) -> None:
        self._sources.append(source)
        self._targets.append(target)

    def __len__(self) -> int:
        return len(self._sources)

    def reaching(self, goals: Iterable[int], states: int) -> bytearray:
        """For each state, whether some path leads from it to a goal."""
        sources, reaches, todo = self._sources_by_target(states), bytearray(states), list(goals)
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
        exits, longest = array("i", [0]) * states, array("i", [0]) * states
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
        # Each target has a chain through the edges that lead to it.
        latest, earlier = array("i", [-1]) * states, array("i")
        for edge, target in enumerate(self._targets):
            earlier.append(latest[target])
            latest[target] = edge

        def sources(target: int) -> Iterator[int]:
            edge = latest[target]
            while edge >= 0:
                yield self._sources[edge]
                edge = earlier[edge]

        return sources
