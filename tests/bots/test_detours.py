"""No bot and no tip shifts cards that a play could have put there at once."""

import pytest
from support import detours
from support.positions import X0, position

import threex8 as tx
from threex8 import analysis


def top_tip(view, rng):
    return analysis.advise(view)[0].actions[0]


def test_the_check_tells_a_detour_from_a_useful_shift():
    state = position(hand=[84, 89], rows=[[70], [75], tx.Row([5], X0), [1]])
    assert detours.is_detour(state, (tx.Play([84, 89], 0), tx.Shift(2, 1)))
    assert detours.is_detour(state, (tx.Play([84, 89], 0), tx.DiscardRow(3), tx.Shift(2, 3)))
    assert not detours.is_detour(state, (tx.Play([84, 89], 0), tx.Shift(1, 1)))
    assert not detours.is_detour(state, (tx.Play([84, 89], 1), tx.Shift(3, 0)))
    assert not detours.is_detour(state, (tx.Play([84, 89], 2), tx.Shift(2, 1)))  # lifts X0


@pytest.mark.parametrize(
    ("bot", "count"),
    [
        ("heuristic", 1000),
        ("search:0", 100),
        ("search", 50),
        (top_tip, 30),
        pytest.param("search:0", 1000, marks=pytest.mark.long),
        pytest.param("search", 1000, marks=pytest.mark.long),
        pytest.param(top_tip, 1000, marks=pytest.mark.long),
    ],
)
def test_no_play_is_a_detour(bot, count):
    plays = detours.plays(bot, count)
    assert any(tx.Shift in map(type, plan) for _, plan in plays)
    assert [plan for state, plan in plays if detours.is_detour(state, plan)] == []


def test_no_choice_in_the_advice_is_a_detour():
    for state, _ in detours.plays("heuristic", 30):
        for choice in analysis.advise(tx.view(state, state.current)):
            assert not detours.is_detour(state, choice.actions)
