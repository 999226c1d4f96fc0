"""`moves` tells every card that moves, and `hints` leads to exactly the legal actions."""

import pickle
from collections import Counter
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X1, X5, done, position

import threex8 as tx
from threex8 import strategies


def row(player, slot):
    return tx.Place("row", player=player, row=slot)


def table(seen):
    """The cards in each place, with None for each that the viewer cannot name."""
    hidden = getattr(seen, "draw_pile", [None] * seen.draw_pile_size)
    places = {tx.Place("draw_pile"): list(hidden)}
    for kind in ("display", "discard", "removed"):
        places[tx.Place(kind)] = list(getattr(seen, kind))
    for seat, player in enumerate(seen.players):
        hand = [None] * player.hand_size if player.hand is None else player.hand
        places[tx.Place("hand", player=seat)] = list(hand)
        for slot, each in enumerate(player.rows):
            places[row(seat, slot)] = [*each.cards, *[each.blocker] * (each.blocker is not None)]
    return places


def carry_out(move, places, hidden):
    source = places[move.source]
    for card in move.cards:
        if move.source in hidden:
            source.remove(None)
        elif card is None:  # a reshuffle takes the whole pile
            assert move.source.kind == "discard"
            card = source.pop()
        else:
            source.remove(card)
        places[move.target].append(None if move.target in hidden else card)


def unordered(places):
    """Hands are sorted, and a reshuffle tells no order. Every other place keeps its order."""
    return {
        place: Counter(cards) if place.kind in ("hand", "draw_pile") else cards
        for place, cards in places.items()
    }


@given(strategies.games(max_actions=150), st.sampled_from(["all", None, 0, 1]))
def test_the_moves_turn_each_table_into_the_next(game, seat):
    def seen(state):
        return state if seat == "all" else tx.view(state, seat)

    others = [tx.Place("hand", each) for each in range(len(game.start.players)) if each != seat]
    hidden = [] if seat == "all" else [tx.Place("draw_pile"), *others]
    for state, action in zip(game.states, game.actions, strict=False):
        after, events = tx.step(state, action)
        places = table(seen(state))
        for event in events:
            for move in tx.moves(event if seat == "all" else tx.redact(event, seat)):
                assert move.cards
                carry_out(move, places, hidden)
        assert unordered(places) == unordered(table(seen(after)))


@pytest.mark.parametrize(
    ("event", "cards", "source", "target"),
    [
        (tx.RowCompleted(1, [3, 4, 5], 2), (4, 5), row(1, 2), tx.Place("discard")),
        (tx.RowDiscarded(1, [3], 2, X1), (3, X1), row(1, 2), tx.Place("discard")),
        (tx.BlockerPlaced(0, X5, 1, 2), (X5,), tx.Place("hand", player=0), row(1, 2)),
        (tx.BlockerLifted(1, X5, 2), (X5,), row(1, 2), tx.Place("removed")),
        (tx.CardDrawn(0, None), (None,), tx.Place("draw_pile"), tx.Place("hand", player=0)),
        (tx.Reshuffled(2), (None, None), tx.Place("discard"), tx.Place("draw_pile")),
    ],
)
def test_worked_moves(event, cards, source, target):
    assert tx.moves(event) == (tx.Move(cards, source, target),)


@pytest.mark.parametrize("event", [tx.DisplayDiscarded(0, ()), tx.Passed(0), tx.GameWon(1)])
def test_an_event_that_moves_no_card(event):
    assert tx.moves(event) == ()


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
    for place in table(view):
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


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: tx.Place("rows", 0, 0), tx.InvalidValueError),
        (lambda: tx.Place("row", 0), tx.InvalidValueError),
        (lambda: tx.Place("hand"), tx.InvalidValueError),
        (lambda: tx.Place("display", row=0), tx.InvalidValueError),
        (lambda: tx.Place("hand", "0"), tx.WrongTypeError),
        (lambda: tx.moves(get_args(tx.Event)), tx.WrongTypeError),
        (lambda: tx.moves(tx.Reshuffled(10**15)), tx.InvalidValueError),
        (lambda: tx.hints(tx.new_game(2)), tx.WrongTypeError),
        (lambda: tx.hints(tx.view(tx.new_game(2), 0), 34), tx.WrongTypeError),
        (lambda: tx.hints(tx.view(tx.new_game(2), 0)).action("display"), tx.WrongTypeError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()
