"""`follow` agrees with `step`, and refuses what cannot have happened."""

import itertools
import pickle
import random

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from support.play import steered_game
from support.positions import X0, X5, position
from support.tiny import SMALL

import threex8 as tx
from threex8 import strategies


def check_every_seat(game):
    """Returns the kinds of event that it met."""
    steps = [tx.step(*pair) for pair in zip(game.states, game.actions, strict=False)]
    for seat in (None, *range(len(game.start.players))):
        seen = tx.view(game.start, seat)
        for action, (state, events) in zip(game.actions, steps, strict=True):
            events = tuple(tx.redact(event, seat) for event in events)
            from_pile = [e.card for e in events if isinstance(e, tx.CardDrawn | tx.DisplayRefilled)]
            shown = [card for card in from_pile if card is not None]
            assert tx.count_shown(seen, action) == len(shown)
            seen, followed = tx.follow(seen, action, shown=shown)
            assert (seen, followed) == (tx.view(state, seat), events)
    return [type(event) for _, events in steps for event in events]


@given(strategies.games(max_actions=80))
def test_follow_agrees_with_step_view_and_redact(game):
    check_every_seat(game)


def test_it_agrees_on_every_kind_of_event_and_past_reshuffles():
    games = [steered_game(seed, 4, SMALL, max_actions=80) for seed in range(6)]
    met = [kind for game in [*games, steered_game(0, 4)] for kind in check_every_seat(game)]
    assert set(met) >= set(tx.Event.__args__) - {tx.Passed, tx.DrawsLapsed}
    assert met.count(tx.Reshuffled) > 10
    stuck = position(hand=[X5, X0], their_rows=[[55]], display=[], draw_pile=[], players=3)
    game = tx.Game(stuck, [tx.Block(X5, 1, 0)])
    assert tx.DrawsLapsed in check_every_seat(game)
    assert tx.Passed in check_every_seat(tx.Game(position(display=[], draw_pile=[]), [tx.Pass()]))


@given(strategies.states(rules=SMALL, max_actions=60), st.data())
def test_an_opponents_action_is_accepted_exactly_if_some_hand_allows_it(state, data):
    seen, mover = tx.view(state, None), state.players[state.current]
    others = [card for each in state.players for card in each.hand if card not in each.known]
    possible = set()
    unknown = len(mover.hand) - len(mover.known)
    for cards in itertools.combinations([*others, *state.draw_pile], unknown):
        players = list(state.players)
        players[state.current] = evolve(mover, hand=[*mover.known, *cards])
        possible.update(tx.legal_actions(evolve(state, players=players)))
    attempts = data.draw(st.lists(strategies.illegal_actions(state), max_size=8))
    for action in [*possible, *attempts, tx.Pass()]:
        if action in possible:
            tx.count_shown(seen, action)
        else:
            with pytest.raises(tx.IllegalActionError):
                tx.follow(seen, action)


@given(strategies.states(max_actions=60), st.data())
def test_the_seats_own_action_is_refused_as_by_apply(state, data):
    action = data.draw(strategies.illegal_actions(state))
    with pytest.raises(tx.IllegalActionError) as caught:
        tx.follow(tx.view(state, state.current), action)
    assert caught.value.violation == tx.why_illegal(state, action)


TABLE = position(
    hand=[20, 41, 42],
    known=[20],
    rows=[[30]],
    their_hand=[5, 6],
    their_rows=[tx.Row([55], X5)],
    display=[7, 8, 9],
    discard=[10],
    removed=[X0],
)
MINE, THEIRS = tx.view(TABLE, 0), tx.view(TABLE, 1)


@pytest.mark.parametrize(
    ("view", "action", "message"),
    [
        (THEIRS, tx.Play([5], 1), "Player 1 cannot hold 5: it is in your hand"),
        (THEIRS, tx.Play([7], 1), "Player 1 cannot hold 7: it is on the display"),
        (THEIRS, tx.Play([10], 1), "Player 1 cannot hold 10: it is on the discard pile"),
        (THEIRS, tx.Play([30], 1), "Player 1 cannot hold 30: it is in row A of player 1"),
        (THEIRS, tx.Play([200], 1), "Player 1 cannot hold 200: there is no such card"),
        (THEIRS, tx.Block(X0, 1, 0), "Player 1 cannot hold X0: it is out of the game"),
        (THEIRS, tx.Block(X5, 1, 0), "Player 1 cannot hold X5: it is in row A of player 2"),
        (
            THEIRS,
            tx.Play([61, 62, 63], 1),
            "Player 1 cannot hold 63: the hand has no other unknown card",
        ),
        (THEIRS, tx.Play([21], 0), "21 cannot follow 30: a row must ascend"),
        (THEIRS, tx.Play([50, 99], 1), "50 and 99 differ in colour: a play has one colour"),
        (MINE, tx.Block(119, 1, 0), "You do not hold X9"),
        (MINE, tx.Play([8], 1), "You do not hold 8: it is on the display"),
        (
            evolve(THEIRS, phase=tx.Drawing(1)),
            tx.Take(20),
            "20 is not on the display: player 1 took it from the display",
        ),
    ],
)
def test_an_impossible_action_is_refused_and_the_card_is_named(view, action, message):
    for function in tx.follow, tx.count_shown:
        with pytest.raises(tx.IllegalActionError) as caught:
            function(view, action)
        assert str(caught.value) == str(pickle.loads(pickle.dumps(caught.value))) == message


@pytest.mark.parametrize(
    ("shown", "message"),
    [
        ([], "shows 3 cards from the draw pile: shown is empty"),
        ([1, 2], "shows 3 cards from the draw pile: shown has only 1 2"),
        ([1, 2, 3, 119], "shows 3 cards from the draw pile: X9 is one too many"),
        ([1, 2, 41], "41 cannot come from the draw pile: it is in your hand"),
        ([1, 10, 2], "10 cannot come from the draw pile: it is on the discard pile"),
        ([1, 2, 1], "1 cannot come from the draw pile: it is named twice"),
        ([1, 2, -1], "-1 cannot come from the draw pile: there is no such card"),
    ],
)
def test_impossible_shown_cards_are_refused_by_name(shown, message):
    with pytest.raises(tx.InvalidValueError, match=message):
        tx.follow(MINE, tx.GrowHand(), shown=shown)


def test_within_one_action_the_old_pile_comes_before_the_reshuffled_one():
    seen = tx.view(position(display=[1, 2], draw_pile=[7], discard=[3]), 0)
    assert tx.follow(seen, tx.GrowHand(), shown=[50, 3, 1])[0].display == (50, 3, 1)
    with pytest.raises(tx.InvalidValueError, match="3 cannot come from the draw pile"):
        tx.follow(seen, tx.GrowHand(), shown=[3, 50, 1])
    with pytest.raises(tx.InvalidValueError, match=r"51 cannot .* not among the reshuffled cards"):
        tx.follow(seen, tx.GrowHand(), shown=[50, 51, 1])


def test_a_player_who_must_hold_a_number_cannot_pass():
    state = position(hand=range(11), display=[], draw_pile=[], players=3)
    with pytest.raises(tx.IllegalActionError, match="Player 1 must hold a card to lay down"):
        tx.follow(tx.view(state, 2), tx.Pass())


@pytest.mark.parametrize(
    "call",
    [
        lambda: tx.follow(TABLE, tx.GrowHand()),
        lambda: tx.follow(MINE, "grow"),
        lambda: tx.follow(MINE, tx.GrowHand(), shown=1),
        lambda: tx.follow(MINE, tx.GrowHand(), shown={1, 2, 3}),
        lambda: tx.follow(MINE, tx.GrowHand(), shown=[1, 2, 3.0]),
        lambda: tx.count_shown(TABLE, tx.GrowHand()),
    ],
)
def test_wrong_types(call):
    with pytest.raises(tx.WrongTypeError):
        call()


def with_player(view, seat, **changes):
    players = list(view.players)
    players[seat] = evolve(players[seat], **changes)
    return evolve(view, players=players)


@pytest.mark.parametrize(
    "view",
    [
        evolve(MINE, current=9),
        evolve(MINE, current=-1),
        evolve(MINE, seat=9),
        evolve(MINE, seat=1),
        evolve(MINE, turn=-1),
        evolve(MINE, phase=tx.Shifting(9, 1)),
        evolve(MINE, phase=tx.Drawing(0)),
        evolve(MINE, phase=tx.Over(0)),
        evolve(MINE, discard=[10, 10]),
        evolve(MINE, discard=[10, 500]),
        evolve(MINE, players=[]),
        with_player(MINE, 0, hand_size=2),
        with_player(MINE, 0, known=[7]),
        with_player(MINE, 1, rows=MINE.players[1].rows[:2]),
    ],
)
@pytest.mark.parametrize(
    "function",
    [
        lambda view: tx.sample_state(view, random.Random(0)),
        lambda view: tx.follow(view, tx.DiscardRow(0)),
        lambda view: tx.count_shown(view, tx.DiscardRow(0)),
        lambda view: tx.advance(view, [tx.RowDiscarded(0, [30], 0, None)]),
        tx.legal_plans,
        tx.Transcript,
    ],
)
def test_a_view_that_no_state_gives_is_refused(function, view):
    with pytest.raises(tx.InvalidStateError):
        function(view)
