"""A game with its history."""

import functools
from collections.abc import Iterable, Mapping
from typing import SupportsIndex, final

import attrs

from threex8._checks.arguments import items, require
from threex8._core.actions import Action
from threex8._core.invariants import validate
from threex8._core.state import State
from threex8._core.transitions import apply
from threex8._frontend.events import CardDrawn, DisplayRefilled, Event, redact
from threex8._frontend.following import cards_shown
from threex8._frontend.history import History, Node, checked_comments
from threex8._frontend.outcomes import Outcome
from threex8._frontend.stepping import step
from threex8._frontend.transcript import Transcript
from threex8._frontend.views import view


class _StateNode(Node[State]):
    __slots__ = ()

    def events(self) -> tuple[Event, ...]:
        return () if self.edge is None else step(self.edge[0].position, self.edge[1])[1]


@final
@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False, match_args=False)
class Game(History[State]):
    """An immutable history: where a game started, every action since, and notes for its record.

    >>> import threex8 as tx
    >>> game = tx.Game(tx.new_game(2, seed=7), names=["Ada", "Bo"])
    >>> later = game.play(tx.GrowHand()).play(tx.Draw())
    >>> later.actions
    (GrowHand(), Draw())
    >>> later.undo().undo() == later.undo_turn() == game
    True

    :param start: any valid state.
    :param actions: what was played from there.
    :param names: one for each seat, or none.
    :param tags: free facts about the game, such as ``{"Date": "2026-05-01"}``.
    :param comments: texts by the number of actions before them.
    :param outcome: how the game ended after these actions, as :attr:`outcome` gives it.
    :raises InvalidStateError: if ``start`` is not valid.
    :raises IllegalActionError: if the rules refuse one of the actions.
    :raises InvalidValueError: if names, comments or the outcome do not fit the game.
    :raises WrongTypeError: if an argument has the wrong type.
    """

    def __init__(
        self,
        start: State,
        actions: Iterable[Action] = (),
        *,
        names: Iterable[str] = (),
        tags: Mapping[str, str] | None = None,
        comments: Mapping[int, str] | None = None,
        outcome: Outcome | None = None,
    ) -> None:
        validate(start)
        actions = items(actions, "actions")
        texts = checked_comments(comments, len(actions))
        node = _StateNode(start, None, 0, texts.get(0, ""))
        for count, action in enumerate(actions, 1):
            state = apply(node.position, action)
            node = _StateNode(state, (node, action), count, texts.get(count, ""))
        self._set_up(start, node, names, tags, outcome)

    @property
    def state(self) -> State:
        """The state after the last action."""
        return self._node.position

    @functools.cached_property
    def states(self) -> tuple[State, ...]:
        """Every state so far: ``states[n]`` is the one after ``n`` actions."""
        return self._listing.up_to(self._node)[0]

    @property
    def undo_would_cheat(self) -> bool:
        """Whether :meth:`undo` would take back an action that showed a card from the draw pile.

        Taking back a play or a block also leaves the others knowing those cards. That harms only
        the player who takes it back, so it does not count.
        """
        if self._ending is not None:
            return False
        return any(isinstance(event, CardDrawn | DisplayRefilled) for event in self.events)

    def play(self, action: Action, *, seat: SupportsIndex | None = None) -> "Game":
        """Carry out one action.

        :param action: the action of the seat to move.
        :param seat: who asks, as for :func:`apply`.
        :returns: this game with one more action.
        :raises IllegalActionError: if the rules refuse the action, or the game has ended.
        :raises WrongTypeError: if an argument has the wrong type.
        """
        self._refuse_if_ended()
        node = self._node
        state = apply(node.position, action, seat=seat)
        return self._changed(_StateNode(state, (node, action), node.depth + 1, ""))

    def transcript(self, seat: SupportsIndex | None, *, notes: bool = False) -> Transcript:
        """This game as one seat saw it. It is safe to hand to that player during the game.

        >>> import threex8 as tx
        >>> game = tx.Game(tx.new_game(2, seed=7), [tx.GrowHand(), tx.Draw()])
        >>> game.transcript(1).events[0]
        CardDrawn(player=0, card=None)

        :param seat: the seat, or None for a spectator.
        :param notes: whether to keep the tags and comments. They are free text, which may tell a
            secret. The names and the outcome are always kept.
        :returns: the transcript, which holds no seed and no card that the seat did not see.
        :raises InvalidValueError: if there is no such seat.
        :raises WrongTypeError: if an argument has the wrong type.
        """
        require(notes, bool, "notes")
        start = view(self.start, seat)
        shown = [
            cards_shown([redact(event, start.seat) for event in node.events()])
            for _, _, node in self._node.steps_back()
        ]
        return Transcript(
            start,
            self.actions,
            shown=shown[::-1],
            names=self.names,
            tags=self.tags if notes else None,
            comments=self.comments if notes else None,
            outcome=self.outcome,
        )

    def __repr__(self) -> str:
        return f"<Game of {self._summary()}>"
