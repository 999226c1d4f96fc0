"""`Game` keeps a history."""

import copy
import pickle

import attrs
import pytest
from hypothesis import given
from support.play import stalling_actions
from support.positions import after, position

import threex8 as tx
from threex8 import strategies

START = tx.new_game(2, seed=7)
GAME = tx.Game(START, [tx.GrowHand(), tx.Draw()], names=["Ada", "Bo"], tags={"Site": "here"})


@given(strategies.games(max_actions=60))
def test_a_game_has_every_state_and_undoes_to_each(game):
    assert (game.states[0], game.states[-1]) == (game.start, game.state)
    assert game == tx.Game(game.start, game.actions)
    while game.actions:
        before = game.undo()
        assert (game.state, game.events) == tx.step(before.state, game.actions[-1])
        assert (before.states, before.actions) == (game.states[:-1], game.actions[:-1])
        game = before
    assert (game.state, game.events, game.undo_would_cheat) == (game.start, (), False)


def test_playing_leaves_the_old_game_as_it_was_so_lines_can_branch():
    root = GAME.undo()
    taken = root.play(tx.Take(root.state.display[0]))
    assert root.actions == (tx.GrowHand(),)
    assert root.play(tx.Draw()) == GAME != taken
    assert (taken.names, taken.tags) == (("Ada", "Bo"), {"Site": "here"})


def test_a_game_cannot_be_changed():
    with pytest.raises(AttributeError):
        GAME.names = ()
    with pytest.raises(TypeError):
        GAME.tags["Site"] = "there"
    with pytest.raises(TypeError):
        GAME.comments[0] = "new"


def test_a_comment_belongs_to_the_action_before_it():
    game = tx.Game(START).with_comment("begin").play(tx.GrowHand()).with_comment("why?")
    assert game.comments == {0: "begin", 1: "why?"}
    assert game == tx.Game(START, [tx.GrowHand()], comments=game.comments)
    assert game.undo().comments == game.with_comment("").comments == {0: "begin"}


def test_games_are_equal_when_history_and_notes_are():
    game = GAME.with_comment("hello")
    for twin in pickle.loads(pickle.dumps(game)), copy.deepcopy(game):
        assert (twin, hash(twin)) == (game, hash(game))
    others = [GAME, tx.Game(START, GAME.actions, names=GAME.names), tx.Game(START, GAME.actions)]
    assert len({game, *others, game.state}) == 5


def test_the_repr_shows_no_card():
    assert repr(GAME) == "<Game of 2 players, 2 actions, unfinished>"


@pytest.mark.parametrize(
    ("state", "action", "cheats"),
    [
        (position(hand=[1]), tx.Play([1], 0), False),
        (position(rows=[[1]]), tx.DiscardRow(0), False),
        (after(position(hand=[1]), tx.Play([1], 0)), tx.Shift(1, 1), False),
        (position(phase=tx.Drawing(2)), tx.Take(109), False),
        (position(phase=tx.Drawing(1)), tx.Take(109), True),
        (position(phase=tx.Drawing(2)), tx.Draw(), True),
        (position(), tx.GrowHand(), True),
    ],
)
def test_undoing_would_cheat_once_a_card_of_the_pile_was_seen(state, action, cheats):
    assert tx.Game(state).play(action).undo_would_cheat is cheats


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: tx.Game(START).undo(), tx.InvalidValueError),
        (lambda: GAME.play(tx.GrowHand(), seat=0), tx.IllegalActionError),
        (lambda: GAME.with_comment(None), tx.WrongTypeError),
        (lambda: tx.Game(attrs.evolve(START, display=())), tx.InvalidStateError),
        (lambda: tx.Game(START, [tx.Draw()]), tx.IllegalActionError),
        (lambda: tx.Game(START, names=["Ada"]), tx.InvalidValueError),
        (lambda: tx.Game(START, names="AB"), tx.WrongTypeError),
        (lambda: tx.Game(START, tags={"Round": 1}), tx.WrongTypeError),
        (lambda: tx.Game(START, tags={1: "Round"}), tx.WrongTypeError),
        (lambda: tx.Game(START, comments={1: "too late"}), tx.InvalidValueError),
    ],
)
def test_mistakes_are_refused(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.slow
def test_100_000_actions_append_compare_and_pickle_with_no_recursion():
    game = tx.Game(START)
    for action in stalling_actions(START, 100_000):
        game = game.play(action)
    twin = pickle.loads(pickle.dumps(game))
    assert (twin, hash(twin)) == (game, hash(game))
    assert len(twin.states) == 100_001
    assert twin.undo().state == game.states[-2]


def test_play_as_needs_the_movers_seat():
    game = tx.Game(tx.new_game(2, seed=7))
    assert game.play_as(0, tx.GrowHand()) == game.play(tx.GrowHand())
    for seat in (1, -1, 9):
        with pytest.raises(tx.IllegalActionError, match="not your turn"):
            game.play_as(seat, tx.Play([1], 0))
    for history in (game, game.end(reason="capped")):
        with pytest.raises(tx.WrongTypeError, match="seat must be an integer, not NoneType"):
            history.play_as(None, tx.GrowHand())


@pytest.mark.parametrize("count", [0, 1, 3, 4, 99, -1, -99])
def test_events_since_bring_a_client_up_to_date(count):
    actions = [tx.GrowHand(), tx.Draw(), tx.GrowHand(), tx.Draw()]
    game = tx.Game(tx.new_game(2, seed=7), actions)
    missed = list(zip(game.states, actions, strict=False))[count:]
    events = game.events_since(count)
    assert events == tuple(event for step in missed for event in tx.step(*step)[1])
    told = game.transcript(1).events_since(count)
    assert told == tuple(tx.redact(event, 1) for event in events)
    left_at = game.states[len(actions) - len(missed)]
    assert not told or tx.advance(tx.view(left_at, 1), told) == tx.view(game.state, 1)


def test_any_step_back_over_a_card_of_the_pile_would_cheat():
    actions = [tx.Play([3, 4, 5], 0), tx.SkipShift(), tx.Draw(), tx.Take(0)]
    start = tx.new_game(2, deck=range(120))
    game = tx.Game(start, actions)
    answers = [game.would_cheat(tx.Game(start, actions[:count])) for count in range(5)]
    assert (answers, game.undo_would_cheat) == ([True, True, True, False, False], False)
    assert game.end(reason="resigned").would_cheat(game.undo_turn().with_names(["Ada", "Bo"]))
    for other in (game.play(tx.Draw()), tx.Game(start, [tx.GrowHand()]), tx.Game(tx.new_game(2))):
        with pytest.raises(tx.InvalidValueError, match="not an earlier point"):
            game.would_cheat(other)
    with pytest.raises(tx.WrongTypeError):
        game.would_cheat(start)
