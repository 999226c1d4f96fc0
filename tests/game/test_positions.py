"""Starting points: another first seat, a real table's first view, and made-up positions."""

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X0, X5, done

import threex8 as tx
from threex8 import strategies


@given(strategies.rules(), st.integers(2, 4), st.integers(0, 99))
def test_all_three_agree_with_a_plain_deal(rules, players, seed):
    first = seed % players
    state = tx.new_game(players, seed=seed, rules=rules, first=first)
    assert state == evolve(tx.new_game(players, seed=seed, rules=rules), current=first)
    assert state == tx.new_position(players, seed=seed, rules=rules, current=first)
    for seat in (None, *range(players)):
        seen = tx.view(state, seat)
        told = {"hand": seen.hand, "display": seen.display, "first": first, "rules": rules}
        assert tx.new_view(players, seat=seat, **told) == seen


def test_named_cards_are_exactly_there_and_the_seed_deals_the_rest():
    def made(seed):
        return tx.new_position(
            3,
            hands={0: [59, 58], 2: []},
            rows={0: [[3, 12], [], done(1)], 1: [tx.Row([55], X5)]},
            top=[7, 6],
            discard=[9, 8],
            removed=[X0],
            phase=tx.Shifting(0, 1),
            seed=seed,
        )

    state = made(1)
    assert [len(player.hand) for player in state.players] == [2, 4, 0]
    assert state.players[0] == tx.Player([58, 59], [tx.Row([3, 12]), tx.Row(), done(1), tx.Row()])
    assert state.players[1].rows[0].blocker == X5
    assert (state.draw_pile[:2], state.discard, state.removed) == ((7, 6), (9, 8), (X0,))
    assert (len(state.display), state.phase) == (3, tx.Shifting(0, 1))
    assert state == made(1)
    assert state.display != made(2).display
    assert tx.new_position(display=[]).display == ()


def view(**changes):
    return tx.new_view(**{"seat": 0, "hand": [1, 2, 3, 4], "display": [5, 6, 7], **changes})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tx.new_game(2, first=2), tx.InvalidValueError, "first must be from 0 to 1"),
        (lambda: tx.new_game(2, first=True), tx.WrongTypeError, "first must be an integer"),
        (lambda: view(hand=[1, 2, 3]), tx.InvalidValueError, "hand must have 4 cards, not 3"),
        (lambda: view(seat=None), tx.InvalidValueError, "hand must have 0 cards"),
        (lambda: view(display=[5]), tx.InvalidValueError, "display must have 3 cards"),
        (lambda: view(display=[4, 5, 6]), tx.InvalidValueError, "4 is named more than once"),
        (lambda: view(display=[5, 6, 120]), tx.InvalidValueError, "there is no card 120"),
        (lambda: view(seat=2), tx.InvalidValueError, "seat must be from 0 to 1"),
        (lambda: view(hand="1 2 3 4"), tx.WrongTypeError, "hand must be a sequence"),
        (lambda: tx.new_position(hands={2: []}), tx.InvalidValueError, "a seat in hands"),
        (lambda: tx.new_position(hands=[[1], [2]]), tx.WrongTypeError, "hands must be Mapping"),
        (lambda: tx.new_position(rows={0: [1, 2]}), tx.WrongTypeError, "each row must be a seq"),
        (lambda: tx.new_position(rows={0: [[]] * 5}), tx.InvalidValueError, "from 0 to 4, not 5"),
        (lambda: tx.new_position(rows={0: [[2, 1]]}), tx.InvalidStateError, "does not ascend"),
        (lambda: tx.new_position(top=[X5], removed=[X5]), tx.InvalidValueError, "X5 is named"),
        (lambda: tx.new_position(discard=range(112)), tx.InvalidValueError, "hand of seat 1"),
        (lambda: tx.new_position(current=2), tx.InvalidValueError, "current must be from"),
    ],
)
def test_mistakes_are_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()
