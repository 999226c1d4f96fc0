"""Actions as numbers and views as arrays, behind methods that check their arguments."""

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex, TypeAlias, final

import threex8 as tx
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS, check_deal
from threex8._encoding.layout import Layout, Mask, Observation, as_mask
from threex8._encoding.numbering import Numbering, PartialAction
from threex8._util.arguments import integer, integer_in, items, require, wrong_type
from threex8._util.errors import needs_extra

with needs_extra("pettingzoo"):
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Indices: TypeAlias = NDArray[np.uint32]


def integers(values: ArrayLike, games: Indices, name: str) -> NDArray[np.int64]:
    """Check that there is an integer for each of these games, and return them as a new array."""
    if type(values) is np.ndarray and values.dtype == np.int64 and values.shape == games.shape:
        return values.copy()
    if isinstance(values, list | tuple):
        # Each is checked here, since NumPy would turn True into 1 and not name the game at fault.
        _check_shape((len(values),), games, name)
        for game, value in zip(games, values, strict=True):
            if type(value) is not int:
                integer(value, f"game {game}: each of {name}")
        array = np.array(values, object)
    elif hasattr(values, "__array__") or isinstance(values, range):
        array = np.asarray(values)
        _check_shape(array.shape, games, name)
        if array.dtype.kind not in "iu" and array.size:
            raise tx.WrongTypeError(
                f"{name} must be integers, but that of game {games[0]} is a {array.dtype}"
            )
    else:
        raise wrong_type(name, f"an array of integers, {_one_each(games)}", values)
    if not np.can_cast(array.dtype, np.int64):
        for place in np.flatnonzero(abs(array) >= 2**63):
            raise tx.InvalidValueError(f"game {games[place]}: {array[place]} is out of range")
    return np.array(array, np.int64)


def selected(only: Any, games: Indices) -> Indices:
    """Those of the games for which a boolean array is true, or all for None."""
    if only is None:
        return games
    if isinstance(only, list | tuple) and all(isinstance(one, bool | np.bool_) for one in only):
        only = np.array(only, bool)
    if not hasattr(only, "__array__") or np.asarray(only).dtype != bool:
        raise tx.WrongTypeError(f"only must be an array of booleans, {_one_each(games)}")
    _check_shape(np.shape(only), games, "only")
    return games.compress(only)


def _check_shape(shape: tuple[int, ...], games: Indices, name: str) -> None:
    """Refuse an array that does not have one entry for each game."""
    if shape != games.shape:
        missing = len(shape) == 1 and shape[0] < len(games)
        raise tx.InvalidValueError(
            f"{name} must have the shape {games.shape}, {_one_each(games)}, not {tuple(shape)}"
            + (f": game {games[shape[0]]} has none" if missing else "")
        )


def _one_each(games: Indices) -> str:
    return "one for the game" if len(games) == 1 else f"one for each of the {len(games)} games"


@final
class Encoding:
    """The action numbers and the observation for a player count and rules.

    Each action is one sequence of numbers. A play picks its cards, lowest first, and then names a
    row. A block picks its blocker and then names its target. Every other action is one number.

    >>> import threex8 as tx
    >>> from threex8.adapters.encoding import Encoding
    >>> encoding = Encoding(2)
    >>> view = tx.view(tx.new_game(2, deck=range(120)), 0)
    >>> encoding.encode(view, tx.Play([3, 5], row=0))
    (3, 5, 120)
    >>> [encoding.names[number] for number in encoding.mask(view, [3, 5]).nonzero()[0]]
    ['pick 6', 'play to A', 'play to B', 'play to C', 'play to D']

    :param players: 2, 3 or 4.
    :param rules: the rules to play by.
    :raises InvalidValueError: if the rules cannot be played by that many players.
    """

    def __init__(self, players: SupportsIndex = 2, *, rules: tx.Rules = tx.STANDARD) -> None:
        self._players = integer_in(players, MIN_PLAYERS, MAX_PLAYERS, "players")
        require(rules, tx.Rules, "rules")
        check_deal(rules, self._players)
        self._rules = rules
        self._numbering = Numbering(self._players, rules)
        self._layout = Layout(self._players, rules)
        self._names = tuple(self._numbering.names)

    def __repr__(self) -> str:
        return f"Encoding({self._players}, rules={self._rules!r})"

    @property
    def players(self) -> int:
        """The player count."""
        return self._players

    @property
    def rules(self) -> tx.Rules:
        """The rules."""
        return self._rules

    @property
    def names(self) -> tuple[str, ...]:
        """What each action number means. Its length is the size of the action space."""
        return self._names

    @property
    def observation_size(self) -> int:
        """The length of an observation."""
        return self._layout.size

    def encode(self, view: tx.View, action: tx.Action) -> tuple[int, ...]:
        """The numbers of an action.

        :param view: a seat's view, with this encoding's rules and player count.
        :param action: a legal action of that seat.
        :returns: its numbers, in the order in which an agent chooses them.
        :raises IllegalActionError: if the rules refuse the action.
        :raises InvalidValueError: if the view does not fit.
        """
        self._check(view)
        if violation := tx.why_illegal(view, action):
            raise tx.IllegalActionError(violation)
        return self._numbering.sequence(action, view.current)

    def decode(self, view: tx.View, numbers: Iterable[SupportsIndex]) -> tx.Action | None:
        """The action that the numbers make up, or None if they are only the start of one.

        :param view: a seat's view, with this encoding's rules and player count.
        :param numbers: in the order in which they were chosen.
        :returns: a legal action, or None.
        :raises InvalidValueError: if the view does not fit, or a number is not legal where it
            stands.
        """
        reached = self._follow(view, numbers)
        return None if isinstance(reached, PartialAction) else reached

    def mask(self, view: tx.View, pending: Iterable[SupportsIndex] = ()) -> Mask:
        """An ``int8`` array that is 1 for each number that leads on to a legal action.

        :param view: a seat's view, with this encoding's rules and player count.
        :param pending: the numbers chosen so far in this decision.
        :returns: one entry for each of :attr:`names`.
        :raises InvalidValueError: if the view does not fit, or ``pending`` is illegal or a whole
            action.
        """
        return as_mask(self._partial(view, pending).numbers(), len(self._names))

    def observe(self, view: tx.View, pending: Iterable[SupportsIndex] = ()) -> Observation:
        """A flat ``float32`` array of values from 0 to 1, relative to the view's seat.

        :param view: a seat's view, with this encoding's rules and player count.
        :param pending: the numbers chosen so far in this decision.
        :returns: :attr:`observation_size` values.
        :raises InvalidValueError: if the view does not fit, or ``pending`` is illegal or a whole
            action.
        """
        self._check(view)
        pending = items(pending, "pending")
        return self._layout.observe(view, self._partial(view, pending).pending if pending else ())

    def sections(self, observation: Observation) -> dict[str, Observation]:
        """The parts of an observation by name, each in its own shape. They share its memory.

        :param observation: as :meth:`observe` gives it.
        :returns: an array for each section.
        :raises InvalidValueError: if the array is not of this encoding's size.
        """
        if not hasattr(observation, "shape"):
            raise wrong_type("observation", "an array", observation)
        if observation.shape != (self._layout.size,):
            raise tx.InvalidValueError(
                f"observation must have the shape ({self._layout.size},), not {observation.shape}"
            )
        return self._layout.sections(observation)

    def decide(
        self, view: tx.View, policy: Callable[[Observation, Mask], SupportsIndex]
    ) -> tx.Action:
        """Ask ``policy(observation, mask)`` for numbers until they make up an action.

        This turns a trained agent into a bot.

        >>> import threex8 as tx
        >>> from threex8.adapters.encoding import Encoding
        >>> view = tx.view(tx.new_game(2, deck=range(120)), 0)
        >>> Encoding(2).decide(view, lambda observation, mask: mask.argmax())
        Play(cards=(3, 4, 5, 6), row=0)

        :param view: a seat's view, with this encoding's rules and player count.
        :param policy: returns one number that the mask allows.
        :returns: a legal action.
        :raises InvalidValueError: if the view does not fit, its seat is not to move, or the policy
            returns an illegal number.
        """
        if not callable(policy):
            raise wrong_type("policy", "a function", policy)
        partial = self._partial(view, ())
        if not partial.actions:
            raise tx.InvalidValueError(f"seat {view.seat} is not to move")
        while True:
            observation = self._layout.observe(view, partial.pending)
            number = policy(observation, as_mask(partial.numbers(), len(self._names)))
            reached = partial.choose(self._numbering, number)
            if not isinstance(reached, PartialAction):
                return reached
            partial = reached

    def _check(self, view: tx.View) -> None:
        """Refuse a view that is no seat's, or that has other players or rules."""
        require(view, tx.View, "view")
        if view.seat is None:
            raise tx.InvalidValueError("view must be a seat's, not a spectator's")
        if (len(view.players), view.rules) != (self._players, self._rules):
            raise tx.InvalidValueError(
                f"{self!r} does not fit a view of {len(view.players)} players with {view.rules!r}"
            )

    def _follow(self, view: tx.View, numbers: Iterable[SupportsIndex]) -> PartialAction | tx.Action:
        """Where some numbers lead: to a whole action, or to the start of one."""
        self._check(view)
        reached: PartialAction | tx.Action = PartialAction.of(self._numbering, view)
        for number in items(numbers, "the action numbers"):
            if not isinstance(reached, PartialAction):
                raise tx.InvalidValueError(f"the numbers go on after {reached} is complete")
            reached = reached.choose(self._numbering, number)
        return reached

    def _partial(self, view: tx.View, pending: Iterable[SupportsIndex]) -> PartialAction:
        """Like `_follow`, for numbers that must not be a whole action yet."""
        reached = self._follow(view, pending)
        if not isinstance(reached, PartialAction):
            raise tx.InvalidValueError(f"pending is a whole action already: {reached}")
        return reached
