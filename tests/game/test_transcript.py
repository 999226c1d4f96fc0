"""A transcript is a game as one seat saw it."""

import copy
import pickle
import random

import pytest
from hypothesis import given
from support.positions import position

import threex8 as tx
from threex8 import strategies

START = tx.new_view(3, seat=0, hand=[5, 17, 18, 60], display=[2, 44, 91])
LOG = tx.Transcript(START, [tx.GrowHand(), tx.Draw()], shown=[[7, 8, 9], [57]], names=list("ABC"))


@given(strategies.games(max_actions=100))
def test_a_games_transcript_has_the_seats_views_and_events(game):
    for seat in (None, game.start.seed % len(game.start.players)):
        log = game.transcript(seat)
        assert (log.seat, log.actions, log.outcome) == (seat, game.actions, game.outcome)
        assert log.views == tuple(tx.view(state, seat) for state in game.states)
        for mine, whole in zip(log.turns, game.turns, strict=True):
            assert mine.events == tuple(tx.redact(event, seat) for event in whole.events)
        assert log == tx.Transcript(log.start, log.actions, shown=log.shown)


def test_a_transcript_holds_nothing_that_the_seat_did_not_see():
    start = tx.new_position(3, phase=tx.Drawing(2), seed=1)
    other = tx.sample_state(tx.view(start, 1), random.Random(0))
    games = [tx.Game(state, [tx.Draw(), tx.Draw()]) for state in (start, other)]
    assert games[0].events != games[1].events
    one, two = (game.transcript(1) for game in games)
    assert one == two
    assert pickle.dumps(one) == pickle.dumps(two)


def test_free_text_stays_behind_unless_asked_for():
    game = tx.Game(tx.new_game(2), names=["Ada", "Bo"], tags={"Seed": "7"}, comments={0: "X5!"})
    game = game.end(winner=0, reason="timeout")
    log = game.transcript(0)
    assert (log.names, log.outcome, log.tags, log.comments) == (game.names, game.outcome, {}, {})
    log = game.transcript(0, notes=True)
    assert (log.tags, log.comments) == (game.tags, game.comments)


def test_it_is_a_value():
    log = LOG.with_comment("hm").with_tags({"Site": "kitchen"}).end(reason="dinner")
    for twin in pickle.loads(pickle.dumps(log)), copy.deepcopy(log):
        assert (twin, hash(twin)) == (log, hash(log))
    assert LOG.undo().play(tx.Draw(), shown=[57]) == LOG != LOG.undo().play(tx.Draw(), shown=[58])
    assert LOG.undo_turn() == tx.Transcript(START, names=LOG.names)
    assert repr(LOG) == "<Transcript of 3 players, 2 actions, unfinished, seen by seat 0>"
    with pytest.raises(AttributeError):
        LOG.names = ()


def test_it_remembers_which_cards_were_reshuffled():
    state = position(draw_pile=[], discard=[1, 2, 3], phase=tx.Drawing(2), players=3)
    log = tx.Transcript(tx.view(state, 0)).play(tx.Draw(), shown=[1])
    assert 50 in tx.follow(log.view, tx.Draw(), shown=[50])[0].hand  # a view cannot know better
    with pytest.raises(tx.InvalidValueError, match=r"50 cannot .* not among the reshuffled cards"):
        log.play(tx.Draw(), shown=[50])
    log = log.play(tx.Draw(), shown=[2])
    with pytest.raises(tx.IllegalActionError, match="Player 2 cannot hold 3: it was reshuffled"):
        log.play(tx.Play([3], 0))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: tx.Transcript(tx.new_game()), tx.WrongTypeError),
        (lambda: tx.Transcript(START, [tx.GrowHand()]), tx.InvalidValueError),
        (lambda: tx.Transcript(START, [tx.GrowHand()], shown=[7, 8, 9]), tx.InvalidValueError),
        (lambda: tx.Transcript(START, [tx.GrowHand()], shown=[7]), tx.WrongTypeError),
        (lambda: tx.Transcript(START, names=["Ada"]), tx.InvalidValueError),
        (lambda: LOG.end(reason="capped").play(tx.Play([1], 0)), tx.IllegalActionError),
        (lambda: tx.Game(tx.new_game(2)).transcript(2), tx.InvalidValueError),
    ],
)
def test_mistakes_are_refused(call, error):
    with pytest.raises(error):
        call()
