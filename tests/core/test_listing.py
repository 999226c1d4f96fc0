"""`legal_actions` is complete, and keeps its documented order."""

from hypothesis import given
from support.action_space import candidates
from support.positions import X0, X4, X5, after, done, position

import threex8 as tx
from threex8 import strategies

KINDS = [
    *(tx.Play, tx.Block, tx.GrowHand),
    *(tx.Shift, tx.SkipShift),
    *(tx.Draw, tx.Take),
    *(tx.DiscardRow, tx.Pass),
]


def documented_place(state, action):
    match action:
        case tx.Play(cards, row):
            within = (row, cards)
        case tx.Take(card):
            within = (state.display.index(card),)
        case _:
            within = tuple(getattr(action, name) for name in action.__match_args__)
    return KINDS.index(type(action)), within


@given(strategies.states())
def test_the_list_is_what_is_accepted_in_the_documented_order(state):
    accepted = {action for action in candidates(state) if tx.why_illegal(state, action) is None}
    in_order = sorted(accepted, key=lambda action: documented_place(state, action))
    assert tx.legal_actions(state) == tuple(in_order)


def test_the_order_while_choosing():
    rows = [[21], done(0), [100], tx.Row([1], X0)]
    state = position(hand=[20, 22, 23, 31, X4, X5], rows=rows, their_rows=[[61], [55]])
    assert tx.legal_actions(state) == (
        *[tx.Play(cards, 0) for cards in ([22], [22, 23], [23], [31])],
        tx.Play([31], 3),
        *[tx.Block(X4, 1, 1), tx.Block(X5, 1, 0), tx.Block(X5, 1, 1)],
        tx.GrowHand(),
        *map(tx.DiscardRow, [0, 2, 3]),
    )


def test_the_order_while_shifting():
    state = after(position(hand=[30], rows=[[15], [10, 20], done(0)]), tx.Play([30], 1))
    assert tx.legal_actions(state) == (
        *[tx.Shift(1, 0), tx.Shift(1, 3), tx.Shift(2, 0), tx.Shift(2, 3), tx.Shift(3, 3)],
        tx.SkipShift(),
        *map(tx.DiscardRow, [0, 1]),
    )


def test_a_hand_of_every_card_lists_every_play():
    state = position(hand=range(110), display=[], draw_pile=[])
    assert len(set(tx.legal_actions(state))) == 4 * 11 * (2**10 - 1)


def test_listed_actions_are_ordinary_values():
    for hand in (range(3), range(7)):
        listed = tx.legal_actions(position(hand=hand))[0]
        assert type(listed) is tx.Play
        assert (listed, hash(listed)) == (tx.Play([0], 0), hash(tx.Play([0], 0)))


def test_lists_share_the_plays_of_a_usual_hand_and_do_not_keep_those_of_a_huge_one():
    for cards, shared in (range(5), True), (range(110), False):
        first, second = (tx.legal_actions(position(hand=cards))[0] for _ in range(2))
        assert (first is second) == shared
