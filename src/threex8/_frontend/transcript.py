"""A game's history as one seat saw it."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex, final

import attrs

from threex8._checks.arguments import items
from threex8._checks.errors import InvalidValueError
from threex8._core.actions import Action
from threex8._frontend.determinizing import validate_view
from threex8._frontend.events import Event
from threex8._frontend.following import cards_shown, follow_knowing
from threex8._frontend.hidden import HiddenCards
from threex8._frontend.history import History, Node, checked_comments
from threex8._frontend.outcomes import Outcome
from threex8._frontend.views import View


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
@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False, match_args=False)
class Transcript(History[View]):
    """An immutable history of what one seat saw: to a :class:`View` what a game is to a state.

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
    :raises WrongTypeError: if an argument has the wrong type.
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
        """Every view so far: ``views[n]`` is the one after ``n`` actions."""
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
        :raises WrongTypeError: if an argument has the wrong type.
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
