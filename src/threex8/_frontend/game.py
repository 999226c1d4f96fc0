"""A game with its history."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, SupportsIndex, final

import attrs

from threex8._checks.arguments import instances, integer_in, items, require
from threex8._checks.errors import InvalidValueError
from threex8._core.actions import Action
from threex8._core.invariants import validate
from threex8._core.state import State
from threex8._core.transitions import apply
from threex8._frontend.events import CardDrawn, DisplayRefilled, Event
from threex8._frontend.stepping import step


@attrs.frozen(eq=False, repr=False)
class _Node:
    """A node of a persistent linked list. Games share nodes, so play and undo copy nothing."""

    state: State
    edge: "tuple[_Node, Action] | None"  # the parent node, and the action that led here
    comment: str = ""

    def ancestry(self) -> "Iterator[_Node]":
        node = self
        yield node
        while node.edge:
            node = node.edge[0]
            yield node


@final
@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False, match_args=False)
class Game:
    """An immutable history: where a game started, every action since, and notes for its record.

    >>> game = tx.Game(tx.new_game(2, seed=7), names=["Ada", "Bo"])
    >>> later = game.play(tx.GrowHand()).play(tx.Draw())
    >>> later.actions
    (GrowHand(), Draw())
    >>> later.undo().undo() == game
    True

    :param start: any valid state.
    :param actions: what was played from there.
    :param names: one for each seat, or none.
    :param tags: free facts about the game, such as ``{"Date": "2026-05-01"}``.
    :param comments: texts by the number of actions before them.
    :raises InvalidStateError: if ``start`` is not valid.
    :raises IllegalActionError: if the rules refuse one of the actions.
    :raises InvalidValueError: if names or comments do not fit the game.
    """

    start: State
    """The state before the first action."""
    names: tuple[str, ...]
    """The players' names by seat, or ``()``."""
    tags: Mapping[str, str]
    """Free facts about the game, read-only."""
    _node: _Node

    def __init__(
        self,
        start: State,
        actions: Iterable[Action] = (),
        *,
        names: Iterable[str] = (),
        tags: Mapping[str, str] | None = None,
        comments: Mapping[int, str] | None = None,
    ) -> None:
        validate(start)
        actions = items(actions, "actions")
        names = instances(names, str, "names")
        if names and len(names) != len(start.players):
            raise InvalidValueError(
                f"there are {len(start.players)} players but {len(names)} names"
            )
        tags = _texts(tags, "tags")
        instances(tags.keys(), str, "the names of tags")
        texts = {
            integer_in(place, 0, len(actions), "a comment's place"): text
            for place, text in _texts(comments, "comments").items()
        }
        node = _Node(start, None, texts.get(0, ""))
        for count, action in enumerate(actions, 1):
            node = _Node(apply(node.state, action), (node, action), texts.get(count, ""))
        self.__attrs_init__(start, names, MappingProxyType(tags), node)

    @property
    def state(self) -> State:
        """The state after the last action."""
        return self._node.state

    @functools.cached_property
    def states(self) -> tuple[State, ...]:
        """Every state so far: ``states[n]`` is the one after ``n`` actions."""
        return tuple(node.state for node in self._node.ancestry())[::-1]

    @functools.cached_property
    def actions(self) -> tuple[Action, ...]:
        """Every action so far."""
        return tuple(node.edge[1] for node in self._node.ancestry() if node.edge)[::-1]

    @functools.cached_property
    def comments(self) -> Mapping[int, str]:
        """The comments by the number of actions before them, read-only."""
        nodes = reversed(list(self._node.ancestry()))
        return MappingProxyType({n: node.comment for n, node in enumerate(nodes) if node.comment})

    @property
    def events(self) -> tuple[Event, ...]:
        """What happened in the last action, not redacted. Empty at the start."""
        if self._node.edge is None:
            return ()
        before, action = self._node.edge
        return step(before.state, action)[1]

    @property
    def undo_would_cheat(self) -> bool:
        """Whether the last action showed anyone a card from the draw pile.

        Taking back a play or a block also leaves the others knowing those cards. That harms only
        the player who takes it back, so it does not count.
        """
        return any(isinstance(event, CardDrawn | DisplayRefilled) for event in self.events)

    def play(self, action: Action, *, seat: SupportsIndex | None = None) -> "Game":
        """This game with one more action. ``seat`` is as for :func:`apply`.

        :raises IllegalActionError: if the rules refuse the action.
        """
        return self._at(_Node(apply(self.state, action, seat=seat), (self._node, action)))

    def undo(self) -> "Game":
        """This game without its last action and the comment on it.

        :raises InvalidValueError: if there is no action to undo.
        """
        if self._node.edge is None:
            raise InvalidValueError("there is no action to undo")
        return self._at(self._node.edge[0])

    def with_comment(self, text: str) -> "Game":
        """This game with a comment after its last action, in place of any that was there."""
        require(text, str, "a comment")
        return self._at(attrs.evolve(self._node, comment=text))

    def _at(self, node: _Node) -> "Game":
        game = object.__new__(Game)
        game.__attrs_init__(self.start, self.names, self.tags, node)
        return game

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        same_history = (self.start, self.actions) == (other.start, other.actions)
        return same_history and self._notes() == other._notes()

    def __hash__(self) -> int:
        return hash((self.start, self.state, self.names))

    def __repr__(self) -> str:
        played = self.state.ply - self.start.ply
        result = "unfinished" if self.state.winner is None else f"won by seat {self.state.winner}"
        return f"<Game of {len(self.start.players)} players, {played} actions, {result}>"

    def __reduce__(self) -> tuple[Callable[..., "Game"], tuple[State, tuple[Action, ...]]]:
        # Pickling the nodes themselves would recurse once for each action.
        return functools.partial(Game, **self._notes()), (self.start, self.actions)

    def _notes(self) -> dict[str, Any]:
        return {"names": self.names, "tags": dict(self.tags), "comments": dict(self.comments)}


def _texts(texts: Mapping[Any, str] | None, name: str) -> dict[Any, str]:
    if texts is None:
        return {}
    require(texts, Mapping, name)
    instances(texts.values(), str, name)
    return dict(texts)
