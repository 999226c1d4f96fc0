"""What `Game` and `Transcript` share: a history of positions, which are states or views."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice, takewhile
from typing import Any, Generic, Self, SupportsIndex, TypeVar

import attrs

from threex8._core.actions import Action
from threex8._core.reasons import IllegalActionError, Reason, Violation
from threex8._core.state import State
from threex8._core.views import View
from threex8._game.events import Event
from threex8._game.turns import WON_BY_ROWS, Outcome, Turn
from threex8._hooks import table_bundle
from threex8._util.arguments import instances, integer, integer_in, optional_integer, require
from threex8._util.errors import InvalidValueError
from threex8._util.values import FrozenDict

_Position = TypeVar("_Position", bound=State | View)


@attrs.define(eq=False, repr=False)
class Node(Generic[_Position]):
    """A node of a persistent linked list. Histories share nodes, so play and undo copy nothing.

    No node is ever changed. The class is not frozen only because that makes it slower to build.
    """

    position: _Position
    edge: "tuple[Node[_Position], Action] | None"  # the parent node, and the action that led here
    depth: int  # how many actions led here
    comment: str

    def events(self) -> tuple[Event, ...]:
        """What happened in the action that led here."""
        raise NotImplementedError

    def ancestry(self) -> "Iterator[Node[_Position]]":
        """This node, its parent, and so on to the start."""
        node = self
        yield node
        while node.edge:
            node = node.edge[0]
            yield node

    def steps_back(self) -> "Iterator[tuple[Node[_Position], Action, Node[_Position]]]":
        """Each action with the nodes before and after it, last first."""
        return ((*node.edge, node) for node in self.ancestry() if node.edge)


class _LastListing(Generic[_Position]):
    """The positions and actions that were last listed, in any history from one start.

    The next listing copies their common prefix, which is far quicker than walking the nodes.
    """

    def __init__(self, start: _Position) -> None:
        self._last: tuple[tuple[_Position, ...], tuple[Action, ...]] = ((start,), ())

    def up_to(self, end: Node[_Position]) -> tuple[tuple[_Position, ...], tuple[Action, ...]]:
        positions, actions = self._last  # read once, since threads may share this object

        def is_new(node: Node[_Position]) -> bool:
            return node.depth >= len(positions) or positions[node.depth] is not node.position

        new = list(takewhile(is_new, end.ancestry()))[::-1]
        shared = end.depth - len(new)
        positions = positions[: shared + 1] + tuple([node.position for node in new])
        actions = actions[:shared] + tuple([node.edge[1] for node in new if node.edge])
        self._last = positions, actions
        return positions, actions


@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False, match_args=False)
class _Fields(Generic[_Position]):
    start: _Position
    names: tuple[str, ...]
    tags: Mapping[str, str]
    _node: Node[_Position]
    _ending: Outcome | None
    _listing: _LastListing[_Position]


class History(_Fields[_Position]):
    """Where a game started, every action since, how it ended, and notes for its record."""

    def _set_up(
        self,
        start: _Position,
        node: Node[_Position],
        names: Iterable[str],
        tags: Mapping[str, str] | None,
        outcome: Outcome | None,
    ) -> None:
        """Finish a subclass's constructor, once it has played the actions."""
        require(outcome, Outcome | None, "outcome")
        ending = None if outcome == _outcome_by_rules(node.position) else outcome
        if ending is not None:
            _check_ending(node.position, ending)
        self.__attrs_init__(
            start,
            _checked_names(names, start),
            _checked_tags(tags),
            node,
            ending,
            _LastListing(start),
        )

    @functools.cached_property
    def actions(self) -> tuple[Action, ...]:
        """Every action so far.

        Each new history builds this tuple when it is first read. After every action of a very long
        game, use :attr:`action_count` and :meth:`actions_since` instead.
        """
        return self._listing.up_to(self._node)[1]

    @property
    def action_count(self) -> int:
        """``len(actions)``, in constant time."""
        return self._node.depth

    def actions_since(self, count: SupportsIndex) -> tuple[Action, ...]:
        """``actions[count:]``, in a time that depends only on the length of the result.

        :param count: how many actions to leave out. If negative, how many of the last to give.
        :returns: the actions, in order.
        """
        return tuple([action for _, action, _ in self._steps_since(count)])

    def events_since(self, count: SupportsIndex) -> tuple[Event, ...]:
        """What happened in ``actions[count:]``, for a client that has missed those actions.

        A game's events are not redacted: pass each through :func:`redact` before a player sees it.

        :param count: as for :meth:`actions_since`.
        :returns: the events of all those actions, in order.
        """
        return tuple([event for *_, node in self._steps_since(count) for event in node.events()])

    @functools.cached_property
    def comments(self) -> Mapping[int, str]:
        """The comments by the number of actions before them, read-only."""
        nodes = [node for node in self._node.ancestry() if node.comment]
        return FrozenDict({node.depth: node.comment for node in reversed(nodes)})

    @property
    def events(self) -> tuple[Event, ...]:
        """What happened in the last action. Empty at the start.

        A game's events are not redacted. A transcript's are redacted for its seat.
        """
        return self._node.events()

    @functools.cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Every turn that has an action so far. The last may be unfinished."""
        return tuple(self._turns_back())[::-1]

    @property
    def last_turn(self) -> Turn | None:
        """The last of :attr:`turns`, without building the others. None at the start."""
        return next(self._turns_back(), None)

    @property
    def outcome(self) -> Outcome | None:
        """Who won and why, by the rules or by :meth:`end`. None while the game goes on."""
        return self._ending or _outcome_by_rules(self._node.position)

    def end(
        self,
        *,
        reason: str,
        winner: SupportsIndex | None = None,
        player: SupportsIndex | None = None,
    ) -> Self:
        """End the game outside the rules. That is no action, and no card moves.

        >>> import threex8 as tx
        >>> game = tx.Game(tx.new_game(2)).end(winner=1, reason="resigned")
        >>> game.outcome, game.state.is_over
        (Outcome(winner=1, reason='resigned', player=None), False)

        :param reason: one line of up to 100 characters. :mod:`threex8.messages` translates
            ``"resigned"``, ``"timeout"`` and ``"capped"``, and quotes any other.
        :param winner: the winner's seat, or None if nobody wins.
        :param player: the seat that resigned or ran out of time.
        :returns: this history with an :attr:`outcome`. It refuses further play.
        :raises InvalidValueError: if the game has ended already, there is no such seat, or the
            reason is ``"rows"`` or not such a line.
        """
        ending = Outcome(optional_integer(winner), reason, optional_integer(player))
        if self._ending is not None:
            raise InvalidValueError("the game has ended already")
        _check_ending(self._node.position, ending)
        return self._changed(self._node, ending)

    def undo(self) -> Self:
        """Take back the last action and the comment on it, or after :meth:`end` only that ending.

        :returns: the history as it was before.
        :raises InvalidValueError: if there is nothing to undo.
        """
        if self._ending is not None:
            return self._changed(self._node)
        if self._node.edge is None:
            raise InvalidValueError("there is no action to undo")
        return self._changed(self._node.edge[0])

    def undo_turn(self, *, player: SupportsIndex | None = None) -> Self:
        """Take back all of :attr:`last_turn`, or after :meth:`end` only that ending.

        Nearly every finished turn has shown a card from the draw pile, so ask
        :meth:`Game.would_cheat`, and then the other players.

        >>> import threex8 as tx
        >>> game = tx.Game(tx.new_game(2), [tx.GrowHand(), tx.Draw()] * 4)
        >>> game.undo_turn().action_count, game.undo_turn(player=0).action_count
        (6, 4)

        :param player: go back to this seat's latest turn that has an action. The later turns and
            any ending are taken back with it.
        :returns: the history as it was when that turn began.
        :raises InvalidValueError: if there is nothing to undo, or no such seat.
        """
        if player is not None:
            seat = integer_in(player, 0, len(self.start.players) - 1, "player")
            turn = next((turn for turn in self._turns_back() if turn.player == seat), None)
        elif self._ending is not None:
            return self.undo()
        else:
            turn = self.last_turn
        if turn is None:
            whose = "" if player is None else f" of seat {seat}"
            raise InvalidValueError(f"there is no action{whose} to undo")
        start = next(node for node in self._node.ancestry() if node.depth == turn.offset)
        return self._changed(start)

    def with_comment(self, text: str) -> Self:
        """Put a comment after the last action, in place of any that was there.

        :param text: the comment. An empty one removes it.
        :returns: this history with the comment.
        """
        require(text, str, "a comment")
        return self._changed(attrs.evolve(self._node, comment=text), self._ending)

    def with_names(self, names: Iterable[str]) -> Self:
        """Replace the players' names.

        :param names: one for each seat, or none.
        :returns: this history with these names.
        :raises InvalidValueError: if there are too many or too few.
        """
        return self._changed(self._node, self._ending, names=_checked_names(names, self.start))

    def with_tags(self, tags: Mapping[str, str]) -> Self:
        """Replace all tags. To add one, pass ``{**game.tags, "Round": "2"}``.

        :param tags: free facts about the game.
        :returns: this history with these tags.
        """
        require(tags, Mapping, "tags")
        return self._changed(self._node, self._ending, tags=_checked_tags(tags))

    def _steps_since(
        self, count: SupportsIndex
    ) -> list[tuple[Node[_Position], Action, Node[_Position]]]:
        """The steps of ``actions[count:]``, first to last. ``count`` works as in any slice."""
        places = range(self._node.depth)
        wanted = len(places[integer(count, "count") :])
        return list(islice(self._node.steps_back(), wanted))[::-1]

    def _refuse_if_ended(self) -> None:
        if self._ending is not None:
            raise IllegalActionError(Violation(Reason.GAME_OVER))

    def _changed(
        self,
        node: Node[_Position],
        ending: Outcome | None = None,
        *,
        names: tuple[str, ...] | None = None,
        tags: Mapping[str, str] | None = None,
    ) -> Self:
        """A history with the same start that ends at this node. No action is played again."""
        names = self.names if names is None else names
        tags = self.tags if tags is None else tags
        history = object.__new__(type(self))
        history.__attrs_init__(self.start, names, tags, node, ending, self._listing)
        return history

    def _turns_back(self) -> Iterator[Turn]:
        """Each turn that has an action, last first."""
        for number, group in groupby(self._node.steps_back(), lambda step: step[0].position.turn):
            before, actions, after = zip(*reversed(list(group)), strict=True)
            end = after[-1].position
            yield Turn(
                number=number,
                player=before[0].position.current,
                actions=actions,
                events=tuple([event for node in after for event in node.events()]),
                offset=before[0].depth,
                finished=end.turn != number or end.is_over,
            )

    def _keywords(self) -> dict[str, Any]:
        """With the start and the actions, what the constructor needs to build this again."""
        notes = {"names": self.names, "tags": dict(self.tags), "comments": dict(self.comments)}
        return notes if self._ending is None else {**notes, "outcome": self._ending}

    _repr_mimebundle_ = table_bundle

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        same_actions = (self.start, self.actions) == (other.start, other.actions)
        return same_actions and self._keywords() == other._keywords()

    def __hash__(self) -> int:
        return hash((self.start, self._node.position, self.names))

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickling the nodes themselves would recurse once for each action.
        return functools.partial(type(self), **self._keywords()), (self.start, self.actions)

    def _summary(self) -> str:
        parts = [f"{len(self.start.players)} players", f"{self.action_count} actions"]
        if self._ending is not None:
            parts.append(f"ended ({self._ending.reason})")
        if self.outcome is None:
            parts.append("unfinished")
        elif self.outcome.winner is not None:
            parts.append(f"won by seat {self.outcome.winner}")
        return ", ".join(parts)


_History = TypeVar("_History", bound=History[Any])


def stages(history: _History) -> list[_History]:
    """A history at its start, after each action, and after an ending outside the rules."""
    found = [history]
    while found[-1].action_count or found[-1]._ending is not None:
        found.append(found[-1].undo())
    return found[::-1]


def checked_comments(comments: Mapping[int, str] | None, actions: int) -> dict[int, str]:
    """The comments for a history of so many actions."""
    return {
        integer_in(place, 0, actions, "a comment's place"): text
        for place, text in _texts(comments, "comments").items()
    }


def _checked_names(names: Iterable[str], start: State | View) -> tuple[str, ...]:
    names = instances(names, str, "names")
    if names and len(names) != len(start.players):
        raise InvalidValueError(f"there are {len(start.players)} players but {len(names)} names")
    return names


def _checked_tags(tags: Mapping[str, str] | None) -> Mapping[str, str]:
    tags = _texts(tags, "tags")
    instances(tags.keys(), str, "the names of tags")
    return FrozenDict(tags)


def _texts(texts: Mapping[Any, str] | None, name: str) -> dict[Any, str]:
    if texts is None:
        return {}
    require(texts, Mapping, name)
    instances(texts.values(), str, name)
    return dict(texts)


def _outcome_by_rules(position: State | View) -> Outcome | None:
    return None if position.winner is None else Outcome(position.winner, WON_BY_ROWS)


def _check_ending(position: State | View, ending: Outcome) -> None:
    if position.is_over:
        raise InvalidValueError(f"the game has ended already: seat {position.winner} has won")
    if ending.reason == WON_BY_ROWS:
        raise InvalidValueError(f'the reason "{WON_BY_ROWS}" is only for a win by the rules')
    for name, seat in ("winner", ending.winner), ("player", ending.player):
        if seat is not None:
            integer_in(seat, 0, len(position.players) - 1, name)
