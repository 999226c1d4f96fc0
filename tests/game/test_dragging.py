"""`hints` leads to exactly the legal actions, and `drag` leads back."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X1, X5, done, position

import threex8 as tx
from threex8 import codec, strategies

HAND, DISPLAY = tx.Place("hand", player=0), tx.Place("display")
PILE, DISCARD = tx.Place("draw_pile"), tx.Place("discard")
BUTTONS = {tx.SkipShift(), tx.Pass()}


def row(player, slot):
    return tx.Place("row", player=player, row=slot)


def reachable(view):
    """The targets' actions, for every way of picking one card after another."""
    found, tried, waiting = set(), set(), [()]
    while waiting:
        hints = tx.hints(view, waiting.pop())
        if hints.picked not in tried:
            tried.add(hints.picked)
            assert bool(hints.targets) == bool(hints.picked)
            found.update(hints.targets.values())
            waiting += [(*hints.picked, card) for card in hints.cards]
    return found


@given(strategies.games(max_actions=80))
def test_picking_reaches_exactly_the_legal_plays_blocks_and_shifts(game):
    for state in game.states[-4:]:
        for seat in (None, *range(len(state.players))):
            view = tx.view(state, seat)
            legal = tx.legal_actions(view)
            assert reachable(view) == {a for a in legal if type(a) in (tx.Play, tx.Block, tx.Shift)}


@given(strategies.states(max_actions=80), st.data())
def test_a_place_is_a_target_just_if_its_action_is_legal(state, data):
    view = tx.view(state, data.draw(st.sampled_from([state.current, 0, None])))
    near = [*view.hand, *(card for each in view.players[0].rows for card in each.cards), 999]
    hints = tx.hints(view, data.draw(st.lists(st.sampled_from(near), max_size=3)))
    for place in tx.layout(view):
        action = hints.action(place)
        assert (place in hints.targets) == (action is not None and not tx.why_illegal(view, action))


@pytest.mark.parametrize(
    ("picked", "place", "reason"),
    [
        ([42], row(0, 0), tx.Reason.ROW_COMPLETED),
        ([42], row(0, 1), tx.Reason.NOT_ASCENDING),
        ([42, 57], row(0, 2), tx.Reason.MIXED_COLOURS),
        ([X5], row(0, 2), tx.Reason.NOT_A_NUMBER),
        ([42, X1], row(1, 0), tx.Reason.NOT_A_BLOCKER),
        ([X5], row(1, 0), tx.Reason.BLOCKER_MISMATCH),
        ([43], row(0, 2), tx.Reason.NOT_IN_HAND),
        ([X1, X5], row(1, 0), None),
        ([], row(0, 2), None),
        ([42], row(0, 4), None),
        ([42], tx.Place("discard"), None),
    ],
)
def test_a_wrong_drop_has_one_refusal_or_means_nothing(picked, place, reason):
    view = tx.view(position(hand=[42, 57, X1, X5], rows=[done(0), [60]], their_rows=[[12]]), 0)
    action = tx.hints(view, picked).action(place)
    assert (action and tx.why_illegal(view, action).reason) is reason


def test_while_shifting_a_card_stands_for_all_after_it():
    view = tx.view(position(rows=[[5, 20, 30], [10], [25], [99]], phase=tx.Shifting(0, 1)), 0)
    assert tx.hints(view).cards == (20, 30)
    hints = tx.hints(view, [20])
    assert (hints.picked, hints.cards) == ((20, 30), ())
    assert hints.targets == {row(0, 1): tx.Shift(2, 1)}
    assert hints == tx.hints(view, [30, 20, 20]) == pickle.loads(pickle.dumps(hints))
    assert hash(hints) == hash(tx.hints(view, [20]))
    with pytest.raises(TypeError):
        hints.targets[row(0, 2)] = tx.Shift(2, 2)


def test_a_huge_hand_needs_no_list_of_its_plays(monkeypatch):
    monkeypatch.setattr("threex8._core.speed.plays_from", None)
    view = tx.view(position(hand=range(100)), 0)
    assert tx.hints(view).cards == tuple(range(100))
    assert tx.hints(view, [10]).cards == tuple(range(11, 20))


def reachable_by_dragging(view):
    """The targets' actions, for each card of each place, and all that can be picked with it."""
    found = set()
    for source, lying in tx.layout(view).items():
        waiting, tried = [(card,) for card in set(lying)] or [()], set()
        while waiting:
            hints = tx.hints(view, waiting.pop(), source=source)
            found.update(hints.targets.values())
            if hints.picked not in tried:
                tried.add(hints.picked)
                waiting += [(*hints.picked, card) for card in hints.cards]
    return found


@given(strategies.states(max_actions=120), st.sampled_from([True, True, False]))
def test_dragging_reaches_exactly_the_legal_actions_but_the_buttons(state, is_mover):
    view = tx.view(state, state.current if is_mover else (state.current + 1) % len(state.players))
    assert reachable_by_dragging(view) == set(tx.legal_actions(view)) - BUTTONS


@given(strategies.states(max_actions=120))
def test_the_drag_of_each_legal_action_leads_back_to_it(state):
    view, public = tx.view(state, state.current), tx.view(state, None)
    legal = tx.legal_actions(view)
    for action in {*legal[:20], *legal[-20:]}:
        drag = tx.drag(view, action)
        assert (drag is None) == (action in BUTTONS)
        assert tx.drag(public, action) == drag
        if drag is not None:
            hints = tx.hints(view, drag.cards, source=drag.source)
            assert hints.targets[drag.target] == action
            assert codec.loads(codec.dumps(hints)) == hints


@given(strategies.states(max_actions=120), st.data())
def test_any_cards_of_any_place_offer_only_legal_actions_that_move_them(state, data):
    view = tx.view(state, data.draw(st.sampled_from([state.current, state.current, 0, None])))
    layout = tx.layout(view)
    strays = [None, 999, *view.hand[:1], *view.display[:1]]
    for source, lying in layout.items():
        picked = data.draw(st.lists(st.sampled_from([*lying, *lying, *strays]), max_size=3))
        hints = tx.hints(view, picked, source=source)
        assert all(tx.why_illegal(view, action) for action in hints.refused.values())
        for target, action in hints.targets.items():
            drag = tx.drag(view, action)
            assert (drag.source, drag.target) == (source, target)
            assert set(picked) <= set(drag.cards)
            assert hints.picked == tuple(sorted(set(drag.cards) - {None}))


TABLE = {"hand": [42], "rows": [[5, 20, 30], tx.Row([10], X1), done(0)], "display": [7, 3, 9]}


@pytest.mark.parametrize(
    ("phase", "source", "card", "target", "picked", "answer"),
    [
        (tx.Choosing(), DISPLAY, 3, DISCARD, (3, 7, 9), tx.GrowHand()),
        (tx.Choosing(), DISPLAY, 3, HAND, (3, 7, 9), tx.Reason.NO_DRAW_OWED),
        (tx.Choosing(), PILE, None, HAND, (), tx.Reason.NO_DRAW_OWED),
        (tx.Choosing(), row(0, 0), 20, DISCARD, (5, 20, 30), tx.DiscardRow(0)),
        (tx.Choosing(), row(0, 0), 20, row(0, 3), (5, 20, 30), tx.Reason.NOTHING_PLAYED),
        (tx.Choosing(), row(0, 1), X1, DISCARD, (10, X1), tx.DiscardRow(1)),
        (tx.Choosing(), row(0, 2), 0, DISCARD, (0,), tx.Reason.ROW_COMPLETED),
        (tx.Choosing(), HAND, 42, DISCARD, (42,), None),
        (tx.Shifting(0, 1), row(0, 0), 20, row(0, 3), (20, 30), tx.Shift(2, 3)),
        (tx.Shifting(0, 1), row(0, 0), 20, DISCARD, (20, 30), None),
        (tx.Shifting(0, 1), row(0, 0), 5, DISCARD, (5, 20, 30), tx.DiscardRow(0)),
        (tx.Shifting(0, 1), row(0, 1), 10, row(0, 3), (10, X1), None),
        (tx.Drawing(1), DISPLAY, 3, HAND, (3,), tx.Take(3)),
        (tx.Drawing(1), DISPLAY, 3, DISCARD, (3,), None),
        (tx.Drawing(1), PILE, None, HAND, (), tx.Draw()),
    ],
)
def test_worked_drags(phase, source, card, target, picked, answer):
    view = tx.view(position(**TABLE, phase=phase), 0)
    hints = tx.hints(view, [card], source=source)
    action = hints.action(target)
    violation = action and tx.why_illegal(view, action)
    assert (hints.picked, violation.reason if violation else action) == (picked, answer)


def test_an_empty_display_or_draw_pile_can_be_dragged():
    view = tx.view(position(rules=tx.Rules(display_size=0), display=()), 0)
    assert tx.drag(view, tx.GrowHand()) == tx.Move((), DISPLAY, DISCARD)
    assert tx.hints(view, source=DISPLAY).targets == {DISCARD: tx.GrowHand()}
    view = tx.view(position(draw_pile=(), discard=[50, 51], phase=tx.Drawing(1)), 0)
    assert tx.drag(view, tx.Draw()) == tx.Move([None], PILE, HAND)
    for picked in ([], [None]):
        assert tx.hints(view, picked, source=PILE).targets == {HAND: tx.Draw()}


SEEN = tx.view(tx.new_game(2, deck=range(120)), 0)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: tx.hints(tx.new_game(2)), tx.WrongTypeError),
        (lambda: tx.hints(SEEN, 34), tx.WrongTypeError),
        (lambda: tx.hints(SEEN, [None]), tx.WrongTypeError),
        (lambda: tx.hints(SEEN, source="display"), tx.WrongTypeError),
        (lambda: tx.hints(SEEN, source=row(2, 0)), tx.InvalidValueError),
        (lambda: tx.hints(SEEN).action("display"), tx.WrongTypeError),
        (lambda: tx.drag(tx.new_game(2), tx.GrowHand()), tx.WrongTypeError),
        (lambda: tx.drag(SEEN, "draw"), tx.WrongTypeError),
        (lambda: tx.drag(SEEN, tx.Draw()), tx.IllegalActionError),
        (lambda: tx.drag(SEEN, tx.Pass()), tx.IllegalActionError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()
