"""The public Hypothesis strategies give what they promise."""

from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.reaching import never_seen

import threex8 as tx
from threex8 import strategies


@given(strategies.rules())
def test_rules_can_be_dealt_to_four(rules):
    assert len(tx.new_game(4, rules=rules, seed=0).players) == 4


@given(strategies.games(rules=tx.STANDARD, players=3, max_actions=9))
def test_games_keep_to_their_arguments(game):
    assert game.start == tx.new_game(3, seed=game.start.seed)
    assert len(game.actions) <= 9


@given(strategies.states(rules=st.just(tx.Rules(hand_size=40)), max_actions=0))
def test_the_players_are_as_many_as_the_rules_can_deal_to(state):
    assert len(state.players) == 2


def test_standard_states_come_in_every_phase():
    phases, states = get_args(tx.Phase), strategies.states(rules=tx.STANDARD)
    assert never_seen(phases, states, lambda state: [type(state.phase)], examples=200) == set()


@given(st.data(), strategies.states(), st.booleans())
def test_actions_are_legal_or_illegal_as_asked(data, state, from_view):
    asked = tx.view(state, state.current) if from_view else state
    assert tx.why_illegal(state, data.draw(strategies.illegal_actions(asked))) is not None
    assert tx.why_illegal(state, data.draw(strategies.legal_actions(asked))) is None


@pytest.mark.slow
def test_illegal_actions_give_every_reason():
    @st.composite
    def reasons(draw):
        state = draw(strategies.states())
        seen = tx.view(state, draw(st.sampled_from([state.current] * 5 + [None])))
        attempts = draw(st.lists(strategies.illegal_actions(seen), min_size=25, max_size=25))
        return {tx.why_illegal(seen, action).reason for action in attempts}

    assert never_seen(tx.Reason, reasons(), set) == set()


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"players": 5}, tx.InvalidValueError),
        ({"players": 3, "rules": tx.Rules(hand_size=40)}, tx.InvalidValueError),
        ({"max_actions": -1}, tx.InvalidValueError),
        ({"rules": "standard"}, tx.WrongTypeError),
    ],
)
def test_bad_arguments_are_refused_before_any_example(arguments, error):
    with pytest.raises(error):
        strategies.games(**arguments)
