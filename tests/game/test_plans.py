"""`legal_plans` gives one plan for each table that the mover can reach before drawing."""

from itertools import islice

import pytest
from hypothesis import given
from support.positions import X5, after, position
from support.tiny import SMALL

import threex8 as tx
from threex8 import strategies
from threex8._game import plans


def table(state):
    """All of a state, apart from the order of slots and of cards that are put away."""
    seats = [(each.hand, frozenset(each.rows), each.known) for each in state.players]
    piles = [frozenset(pile) for pile in (state.discard, state.removed, state.draw_pile)]
    return (*seats, *piles, state.display, state.current, state.phase)


def reachable(state, discards):
    """By brute force: every table after a run of actions that stops before the first draw."""
    found = set()
    for action in tx.legal_actions(state):
        following = tx.apply(state, action)
        discarded = isinstance(action, tx.DiscardRow)
        if discarded and not discards:
            continue
        if isinstance(action, tx.Play) or (discarded and following.phase == state.phase):
            found |= reachable(following, discards)
        else:
            found.add(table(following))
    return found


def check(state, discards):
    listed = list(tx.legal_plans(state, discards=discards))
    tables = [table(after(state, *plan)) for plan in listed]
    assert len(set(tables)) == len(tables)
    drawing = isinstance(state.phase, tx.Drawing)
    assert set(tables) == (set() if drawing else reachable(state, discards))
    assert list(tx.legal_plans(tx.view(state, state.current), discards=discards)) == listed


@given(strategies.states(max_actions=60))
def test_each_table_comes_exactly_once(state):
    check(state, discards=False)


@given(strategies.states(rules=SMALL, max_actions=40))
def test_each_table_comes_exactly_once_with_discards(state):
    check(state, discards=True)


def test_a_full_table_with_blockers_and_rows_to_complete():
    rows = [range(7), tx.Row([55], X5), [20, 30], [71]]
    state = position(hand=[72, 74, 111], rows=rows, their_rows=[[15]])
    for discards in False, True:
        check(state, discards)
        check(after(state, tx.Play([72, 74], 2)), discards)


def test_the_simplest_plan_stands_for_its_table():
    state = position(hand=[42], rows=[[17], [20]])
    assert list(tx.legal_plans(state)) == [
        *[(tx.Play([42], row), tx.SkipShift()) for row in range(3)],
        (tx.Play([42], 1), tx.Shift(2, 0)),
        (tx.GrowHand(),),
    ]


def test_who_has_no_plan():
    state = tx.new_game(seed=1)
    assert (
        list(tx.legal_plans(tx.view(state, 1))) == list(tx.legal_plans(tx.view(state, None))) == []
    )
    stuck = position(rows=[[1]], display=[], draw_pile=[])
    assert list(tx.legal_plans(stuck)) == []
    assert list(tx.legal_plans(stuck, discards=True)) == [(tx.DiscardRow(0), tx.GrowHand())]
    assert list(tx.legal_plans(position(display=[], draw_pile=[]))) == [(tx.Pass(),)]


def test_the_first_plans_of_a_huge_hand_cost_one_colour(monkeypatch):
    listed, list_actions = [], plans.list_actions

    def counting(state, hand):
        listed.extend(actions := list_actions(state, hand))
        return actions

    monkeypatch.setattr(plans, "list_actions", counting)
    assert len(list(islice(tx.legal_plans(position(hand=range(100))), 5))) == 5
    assert 4 * 1023 <= len(listed) < 2 * 4 * 1023


def test_wrong_types_are_refused_at_the_call():
    with pytest.raises(tx.WrongTypeError, match="must be State or View, not Game"):
        tx.legal_plans(tx.Game(tx.new_game()))
    with pytest.raises(tx.WrongTypeError):
        tx.legal_plans(tx.new_game(), discards="yes")
