"""Games with their history: the whole `Game`, and the `Transcript` of what one seat saw."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex, final

import attrs

from threex8._core.actions import Action
from threex8._core.invariants import validate
from threex8._core.state import State
from threex8._core.transitions import apply
from threex8._core.views import View, view
from threex8._game.events import Event, redact
from threex8._game.following import cards_shown, follow_knowing
from threex8._game.hidden import HiddenCards, validate_view
from threex8._game.history import History, Node, checked_comments
from threex8._game.stepping import step
from threex8._game.turns import Outcome
from threex8._util.arguments import integer, items, require
from threex8._util.errors import InvalidValueError


@attrs.define(eq=False, repr=False)
class _ViewNode(Node[View]):
    seen: tuple[Event, ...]
    hidden: HiddenCards

    def events(self) -> tuple[Event, ...]:
        return self.seen

    def child(self, action: Action, shown: Iterable[SupportsIndex], comment: str) -> "_ViewNode":
        view, events, hidden = follow_knowing(self.position, self.hidden, action, shown)
        return _ViewNode(view, (self, action), self.depth + 1, comment, events, hidden)


@final
class Transcript(History[View]):
    """An immutable history of what one seat saw. It has views where a :class:`Game` has states.

    It holds no seed and no card that the seat did not see. Start one from :func:`new_view` for a
    game that somebody else deals, or get one from :meth:`Game.transcript`.

    >>> import threex8 as tx
    >>> log = tx.Transcript(tx.new_view(3, seat=0, hand=[5, 17, 18, 60], display=[2, 44, 91]))
    >>> log = log.play(tx.Play([5], row=0)).play(tx.SkipShift()).play(tx.Draw(), shown=[57])
    >>> log.view.hand, log.shown
    ((17, 18, 57, 60), ((), (), (57,)))

    :param start: any valid view.
    :param actions: what all players did from there.
    :param shown: for each action, the cards that it showed, as for :func:`follow`. It may be left
        out if no action showed any.
    :param names: one for each seat, or none.
    :param tags: free facts about the game, such as ``{"Date": "2026-05-01"}``.
    :param comments: texts by the number of actions before them.
    :param outcome: how the game ended after these actions, as :attr:`outcome` gives it.
    :raises InvalidStateError: if no valid state gives ``start``.
    :raises IllegalActionError: if one of the actions cannot have been legal.
    :raises InvalidValueError: if shown cards, names, comments or the outcome do not fit the game.

    Attributes:
        start (View): The view before the first action.
        names: The players' names by seat, or ``()``.
        tags: Free facts about the game, read-only.
    """

    def __init__(
        self,
        start: View,
        actions: Iterable[Action] = (),
        *,
        shown: Iterable[Iterable[SupportsIndex]] = (),
        names: Iterable[str] = (),
        tags: Mapping[str, str] | None = None,
        comments: Mapping[int, str] | None = None,
        outcome: Outcome | None = None,
    ) -> None:
        hidden = validate_view(start, "start")
        actions = items(actions, "actions")
        shown = items(shown, "shown") or ((),) * len(actions)
        if len(shown) != len(actions):
            raise InvalidValueError(
                f"shown needs an entry for each of {len(actions)} actions, and has {len(shown)}"
            )
        texts = checked_comments(comments, len(actions))
        node = _ViewNode(start, None, 0, texts.get(0, ""), (), hidden)
        for action, cards in zip(actions, shown, strict=True):
            node = node.child(action, cards, texts.get(node.depth + 1, ""))
        self._set_up(start, node, names, tags, outcome)

    @property
    def seat(self) -> int | None:
        """Whose transcript this is, or None for a spectator's."""
        return self.start.seat

    @property
    def view(self) -> View:
        """The view after the last action."""
        return self._node.position

    @functools.cached_property
    def views(self) -> tuple[View, ...]:
        """Every view so far. ``views[n]`` is the one after ``n`` actions."""
        return self._listing.up_to(self._node)[0]

    @functools.cached_property
    def shown(self) -> tuple[tuple[int, ...], ...]:
        """For each action, the cards that it brought from the draw pile into this seat's sight."""
        return tuple([cards_shown(node.events()) for _, _, node in self._node.steps_back()][::-1])

    def play(self, action: Action, *, shown: Iterable[SupportsIndex] = ()) -> "Transcript":
        """Enter one action. It is judged as by :func:`follow`, and by the past too.

        For example, a card that comes from a reshuffled draw pile must be a reshuffled one.

        :param action: the action of the seat to move, whoever that is.
        :param shown: the cards that it brings from the draw pile into this seat's sight.
        :returns: this transcript with one more action.
        :raises IllegalActionError: if the action cannot be legal, or the game has ended.
        :raises InvalidValueError: if ``shown`` has too many cards, too few, or one that cannot come
            from the draw pile.
        """
        self._refuse_if_ended()
        assert isinstance(self._node, _ViewNode)
        return self._changed(self._node.child(action, shown, ""))

    @property
    def _hidden(self) -> HiddenCards:
        assert isinstance(self._node, _ViewNode)
        return self._node.hidden

    def _keywords(self) -> dict[str, Any]:
        return {**super()._keywords(), "shown": self.shown}

    def __repr__(self) -> str:
        viewer = "a spectator" if self.seat is None else f"seat {self.seat}"
        return f"<Transcript of {self._summary()}, seen by {viewer}>"


class _StateNode(Node[State]):
    __slots__ = ()

    def events(self) -> tuple[Event, ...]:
        """The action is carried out again for its events, which most callers never ask for."""
        if self.edge is None:
            return ()
        parent, action = self.edge
        _, events = step(parent.position, action)
        return events


@final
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

    Attributes:
        start (State): The state before the first action.
        names: The players' names by seat, or ``()``.
        tags: Free facts about the game, read-only.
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
        """Every state so far. ``states[n]`` is the one after ``n`` actions."""
        return self._listing.up_to(self._node)[0]

    @property
    def undo_would_cheat(self) -> bool:
        """Whether :meth:`undo` would take back an action that showed a card from the draw pile.

        It looks at the last action alone. :meth:`would_cheat` answers for any step back.
        """
        return self._ending is None and bool(cards_shown(self.events))

    def would_cheat(self, earlier: "Game") -> bool:
        """Whether anybody has seen a card from the draw pile since an earlier point of this game.

        A player who went back there would know which card comes next. Taking back a play or a block
        also leaves the others knowing those cards. That harms only the player who takes it back, so
        it does not count.

        >>> import threex8 as tx
        >>> game = tx.Game(tx.new_game(2, deck=range(120)))
        >>> game = game.play(tx.Play([3, 4, 5], row=0)).play(tx.SkipShift())
        >>> game = game.play(tx.Draw()).play(tx.Take(0))
        >>> game.would_cheat(game.undo()), game.would_cheat(game.undo_turn())
        (False, True)

        :param earlier: this game with fewer actions, as :meth:`undo` and :meth:`undo_turn` give it.
        :returns: True if a card was drawn or turned up since then.
        :raises InvalidValueError: if this game did not pass through ``earlier``.
        """
        require(earlier, Game, "earlier")
        count = earlier.action_count
        if earlier.start != self.start or earlier.actions != self.actions[:count]:
            raise InvalidValueError("earlier is not an earlier point of this game")
        return bool(cards_shown(self.events_since(count)))

    def play(self, action: Action, *, seat: SupportsIndex | None = None) -> "Game":
        """Carry out one action for whoever is to move. A server uses :meth:`play_as` instead.

        :param action: the action of the seat to move.
        :param seat: who asks. None checks nothing, so it does not stand for a spectator here.
        :returns: this game with one more action.
        :raises IllegalActionError: if the rules refuse the action, or the game has ended.
        """
        self._refuse_if_ended()
        node = self._node
        state = apply(node.position, action, seat=seat)
        return self._changed(_StateNode(state, (node, action), node.depth + 1, ""))

    def play_as(self, seat: SupportsIndex, action: Action) -> "Game":
        """Carry out one seat's action. Any seat but the mover's is told only that it must wait.

        :param seat: who asks. None is refused, so a spectator can never move.
        :param action: what they would do.
        :returns: this game with one more action.
        :raises IllegalActionError: if the rules refuse the action, or the game has ended.
        :raises WrongTypeError: if an argument has the wrong type, such as None for the seat.
        """
        return self.play(action, seat=integer(seat, "seat"))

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
