"""Hypothesis strategies, for testing code that is built on threex8. Needs the extra ``strategies``.

Play is biased towards building rows, so that games end and rare rules come up. Which
examples a strategy gives is not fixed between releases.
"""

import random
from typing import TypeVar

import threex8 as tx
from threex8._core.deal import MAX_SEED
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS, check_deal
from threex8._game.generators import make_rules, steered_action, table_sizes
from threex8._util.arguments import integer_in, require
from threex8._util.errors import needs_extra

with needs_extra("strategies"):
    from hypothesis import strategies as st

__all__ = ["games", "illegal_actions", "legal_actions", "rules", "states"]

_T = TypeVar("_T")
_MAX_ACTIONS = 1_000_000


def rules() -> st.SearchStrategy[tx.Rules]:
    """The standard rules, and small house rules that run out of cards and end soon.

    All of them can be dealt to four players.

    :returns: a strategy for rules.
    """
    return _any_rules()


def games(
    *,
    rules: tx.Rules | st.SearchStrategy[tx.Rules] | None = None,
    players: int | st.SearchStrategy[int] | None = None,
    max_actions: int = 400,
) -> st.SearchStrategy[tx.Game]:
    """Games from the deal: whole ones, and ones that stop at any decision.

    :param rules: rules, or a strategy for them; by default :func:`rules`.
    :param players: a number, or a strategy for it; by default any that the rules can deal to.
    :param max_actions: where a game stops if nobody has won.
    :returns: a strategy for games.
    :raises InvalidValueError: if an argument is out of range.
    """
    if not isinstance(rules, st.SearchStrategy | None):
        require(rules, tx.Rules, "rules")
    if not isinstance(players, st.SearchStrategy | None):
        players = integer_in(players, MIN_PLAYERS, MAX_PLAYERS, "players")
        if isinstance(rules, tx.Rules):
            check_deal(rules, players)
    limit = integer_in(max_actions, 0, _MAX_ACTIONS, "max_actions")
    return _games(_any_rules() if rules is None else rules, players, limit)


def states(
    *,
    rules: tx.Rules | st.SearchStrategy[tx.Rules] | None = None,
    players: int | st.SearchStrategy[int] | None = None,
    max_actions: int = 400,
) -> st.SearchStrategy[tx.State]:
    """Reachable states in every phase, ``Over`` too.

    :param rules: rules, or a strategy for them; by default :func:`rules`.
    :param players: a number, or a strategy for it; by default any that the rules can deal to.
    :param max_actions: how far from the deal a state can be.
    :returns: a strategy for states.
    :raises InvalidValueError: if an argument is out of range.
    """
    played = games(rules=rules, players=players, max_actions=max_actions)
    return played.map(lambda game: game.state)


def legal_actions(state: tx.State | tx.View) -> st.SearchStrategy[tx.Action]:
    """Legal actions, with each kind about as likely as any other.

    Where none is legal, Hypothesis drops the example.

    :param state: where the actions are to be tried: a state or a view.
    :returns: a strategy for actions that :func:`~threex8.apply` accepts there.
    """
    kinds: dict[type, list[tx.Action]] = {}
    for action in tx.legal_actions(state):
        kinds.setdefault(type(action), []).append(action)
    return st.one_of([st.sampled_from(actions) for actions in kinds.values()])


def illegal_actions(state: tx.State | tx.View) -> st.SearchStrategy[tx.Action]:
    """Actions that are not legal: mostly near misses, and some with numbers out of range.

    :param state: where the actions are to be tried: a state or a view.
    :returns: a strategy for actions that :func:`~threex8.apply` refuses there.
    """
    legal = frozenset(tx.legal_actions(state))
    return _candidate_actions(state).filter(lambda action: action not in legal)


@st.composite
def _any_rules(draw: st.DrawFn) -> tx.Rules:
    if draw(st.integers(0, 3)) == 0:
        return tx.STANDARD
    return make_rules(lambda lowest, highest: draw(st.integers(lowest, highest)))


@st.composite
def _games(
    draw: st.DrawFn,
    rules: tx.Rules | st.SearchStrategy[tx.Rules],
    players: int | st.SearchStrategy[int] | None,
    limit: int,
) -> tx.Game:
    rules = _drawn(draw, rules)
    if players is None:
        players = st.sampled_from(table_sizes(rules))
    seed = draw(st.integers(0, MAX_SEED))
    game = tx.Game(tx.new_game(_drawn(draw, players), seed=seed, rules=rules))
    # Drawing a seed, not each action, keeps long games within Hypothesis's size for an example.
    rng = random.Random(seed)
    whole = draw(st.integers(0, 4)) == 4
    length = limit if whole else draw(st.integers(0, limit))
    history = [game]
    while len(history) <= length and not game.state.is_over:
        game = game.play(steered_action(game.state, rng))
        history.append(game)
    # If the game ended before that length, wrap round, so that not too many examples are endings.
    return game if whole else history[length % len(history)]


def _drawn(draw: st.DrawFn, value: _T | st.SearchStrategy[_T]) -> _T:
    return draw(value) if isinstance(value, st.SearchStrategy) else value


def _candidate_actions(state: tx.State | tx.View) -> st.SearchStrategy[tx.Action]:
    """Actions that are made of the position's own cards and rows, and so are nearly legal."""

    def index_near(size: int) -> st.SearchStrategy[int]:
        """Mostly an index of so many items, and sometimes one just outside them."""
        return st.sampled_from([*range(size), *range(size), -1, size])

    hand = state.hand if isinstance(state, tx.View) else state.players[state.current].hand
    any_card = index_near(len(state.rules.cards))
    slot = index_near(state.rules.row_slots)
    held = st.sampled_from(hand) if hand else any_card
    neighbours = st.builds(
        lambda first, count: hand[first : first + count],
        st.integers(0, len(hand)),
        st.integers(1, 3),
    )
    open_rows = [
        (seat, place)
        for seat in range(len(state.players))
        for place, row in enumerate(state.players[seat].rows)
        if row.is_open
    ]
    return st.one_of(
        st.builds(tx.Play, neighbours, slot),
        st.builds(tx.Play, st.lists(held | any_card, max_size=3), slot),
        st.builds(tx.Block, held | any_card, index_near(len(state.players)), slot),
        st.sampled_from([tx.Block(max(hand, default=0), *row) for row in open_rows or [(0, 0)]]),
        st.builds(tx.Shift, index_near(state.rules.row_length + 1), slot),
        st.builds(tx.Take, any_card),
        st.builds(tx.DiscardRow, slot),
        st.sampled_from([tx.GrowHand(), tx.Pass(), tx.SkipShift(), tx.Draw()]),
    )
