"""Whole turns, endings outside the rules, and notes, on games and transcripts alike."""

import pickle

import pytest
from hypothesis import given
from support.play import stalling_actions
from support.positions import done, position

import threex8 as tx
from threex8 import strategies

START = tx.new_game(3, seed=7)
GAME = tx.Game(START, [tx.GrowHand(), tx.Draw(), tx.GrowHand()], names=["Ada", "Bo", "Cy"])
WON = tx.Game(
    position(hand=[70], rows=[range(7), done(8), done(9)]), [tx.Play([70], 0), tx.SkipShift()]
)


@pytest.fixture(params=[lambda game: game, lambda game: game.transcript(0)], ids=["game", "log"])
def kind(request):
    return request.param


@given(strategies.games(max_actions=60))
def test_turns_divide_the_actions_and_are_taken_back_whole(game):
    assert tuple(action for turn in game.turns for action in turn.actions) == game.actions
    assert [turn.number for turn in game.turns] == list(range(len(game.turns)))
    for turn in reversed(game.turns):
        assert game.last_turn == turn
        assert turn.finished == isinstance(turn.events[-1], tx.GameWon) | any(
            isinstance(event, tx.TurnEnded) for event in turn.events
        )
        end, game = game, game.undo_turn()
        assert (game.action_count, game.state.current) == (turn.offset, turn.player)
        assert game.state.phase == tx.Choosing()
        events = []
        for count in range(1, len(turn.actions) + 1):
            events += tx.step(end.states[turn.offset + count - 1], turn.actions[count - 1])[1]
        assert turn.events == tuple(events)
    assert (game.turns, game.last_turn) == ((), None)


def test_an_unfinished_turn_is_the_one_taken_back(kind):
    game = kind(GAME)
    assert [(turn.player, turn.finished) for turn in game.turns] == [(0, True), (1, False)]
    assert game.undo_turn() == game.undo()
    with pytest.raises(tx.InvalidValueError, match="no action to undo"):
        game.undo_turn().undo_turn().undo_turn()


def test_the_cheap_ways_to_the_actions_agree_with_slices(kind):
    game = kind(GAME)
    assert game.action_count == 3
    for count in range(-5, 6):
        assert game.actions_since(count) == game.actions[count:]


def test_listings_stay_right_across_branches_and_undos():
    actions = list(stalling_actions(START, 30))
    game = tx.Game(START)
    for count, action in enumerate(actions):
        branch = game.play(tx.legal_actions(game.state)[-1])
        assert branch.actions == (*actions[:count], tx.legal_actions(game.state)[-1])
        game = game.play(action).with_comment("!")
        assert game.actions == tuple(actions[: count + 1])
        assert game.undo().states == game.states[:-1] == branch.states[:-1]
        assert game.states[-1] == game.state


def test_an_ending_is_no_action_and_stops_play(kind):
    game = kind(GAME)
    ended = game.end(winner=2, reason="resigned", player=1)
    assert (game.outcome, ended.outcome) == (None, tx.Outcome(2, "resigned", 1))
    assert (ended.actions, ended.turns) == (game.actions, game.turns)
    assert ended != game == ended.undo() == ended.undo_turn()
    with pytest.raises(tx.IllegalActionError) as caught:
        ended.play(tx.Draw())
    assert caught.value.reason is tx.Reason.GAME_OVER
    noted = ended.with_comment("oh").with_names(()).with_tags({"Round": "2"})
    assert pickle.loads(pickle.dumps(noted)).outcome == ended.outcome


def test_an_ending_leaves_the_state_and_can_be_undone_fairly():
    ended = GAME.end(reason="capped")
    assert ended.state is GAME.state
    assert (GAME.undo_would_cheat, ended.undo_would_cheat) == (True, False)
    assert repr(ended) == "<Game of 3 players, 3 actions, ended (capped)>"


def test_a_win_by_the_rules_is_an_outcome_too(kind):
    assert kind(WON).outcome == tx.Outcome(0, "rows")
    assert kind(WON).undo().outcome is None
    assert tx.Game(WON.start, WON.actions, outcome=WON.outcome) == WON


def test_names_and_tags_can_be_changed(kind):
    game = kind(GAME).with_names(["A", "B", "C"]).with_tags({"Round": "2"})
    assert (game.names, game.tags, game.actions) == (("A", "B", "C"), {"Round": "2"}, GAME.actions)
    assert game.undo().tags == {"Round": "2"}
    assert game.with_tags({}).with_names(GAME.names) == kind(GAME)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: WON.end(reason="resigned"), tx.InvalidValueError),
        (lambda: GAME.end(reason="capped").end(reason="capped"), tx.InvalidValueError),
        (lambda: GAME.end(winner=3, reason="resigned"), tx.InvalidValueError),
        (lambda: GAME.end(player=3, reason="resigned"), tx.InvalidValueError),
        (lambda: GAME.end(winner=True, reason="resigned"), tx.WrongTypeError),
        (lambda: GAME.end(winner=0, reason="rows"), tx.InvalidValueError),
        (lambda: GAME.end(reason=" "), tx.InvalidValueError),
        (lambda: GAME.end(reason="two\nlines"), tx.InvalidValueError),
        (lambda: GAME.end(reason="x" * 101), tx.InvalidValueError),
        (lambda: GAME.end(reason=None), tx.WrongTypeError),
        (lambda: tx.Game(START, outcome=WON.outcome), tx.InvalidValueError),
        (lambda: tx.Game(WON.state, outcome=tx.Outcome(1, "rows")), tx.InvalidValueError),
        (lambda: tx.Game(START, outcome="resigned"), tx.WrongTypeError),
        (lambda: GAME.with_names(["Ada"]), tx.InvalidValueError),
        (lambda: GAME.with_tags({"Round": 2}), tx.WrongTypeError),
        (lambda: GAME.with_tags(None), tx.WrongTypeError),
        (lambda: GAME.actions_since(1.0), tx.WrongTypeError),
    ],
)
def test_mistakes_are_refused(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("history", [tx.Game, lambda *args: tx.Game(*args).transcript(1)])
def test_a_players_turn_is_taken_back_with_all_that_followed(history):
    start, turn = tx.new_game(3, seed=1), [tx.GrowHand(), tx.Draw()]
    game = history(start, turn * 4 + turn[:1])
    assert [game.undo_turn(player=seat).action_count for seat in range(3)] == [6, 8, 4]
    assert game.end(reason="resigned").undo_turn(player=0) == history(start, turn * 3)
    assert history(start, turn * 3).undo_turn(player=0) == history(start, [])
    with pytest.raises(tx.InvalidValueError, match="no action of seat 2"):
        history(start, turn * 2).undo_turn(player=2)
    with pytest.raises(tx.InvalidValueError, match="player must be from 0 to 2"):
        game.undo_turn(player=3)
