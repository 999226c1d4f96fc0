"""Whole turns in the notation, and turns as people type them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X5, after, done, position
from support.tiny import SMALL

import threex8 as tx
from threex8 import notation, strategies
from threex8.messages._catalogues import CATALOGUES
from threex8.notation import _actions as actions
from threex8.notation import _seen as seen

STATE = position(
    hand=[42, 44, X5],
    rows=[[2, 3, 4], [1]],
    their_hand=[60, 61],
    their_rows=[[55]],
    display=[7, 8, 9],
    top=[20, 21, 22],
)
VIEW = tx.view(STATE, 0)
SHIFTING = tx.view(after(STATE, tx.Play([42, 44], 0)), 0)
LOG = tx.Transcript(VIEW)


@given(strategies.games(max_actions=50))
def test_every_turn_comes_back_and_can_be_typed_into_a_game_or_a_transcript(game):
    rules, whole = game.start.rules, game.transcript(0)
    typed, log = tx.Game(game.start), tx.Transcript(whole.start)
    for turn in game.turns:
        text = notation.dumps_turn(turn.actions, rules=rules)
        assert notation.loads_turn(text, rules=rules) == turn.actions
        for action in turn.actions:
            typed = notation.play_turn(typed, notation.dumps(action, rules=rules), seat=turn.player)
            events = [tx.redact(event, 0) for event in typed.events]
            log = notation.play_turn(log, seen.write(action, events, rules))
    assert (typed, log) == (game, whole)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("play 42 A, draw", "play 42 A, skip, draw"),
        ("Play 44,42a take 7; DRAW.", "play 42 44 A, skip, take 7, draw"),
        ("play 42 to row A and then take 7", "play 42 A, skip, take 7"),
        ("play 42 A", "play 42 A"),
        ("play 42 A, discard A, draw", "play 42 A, discard A, draw"),
        ("play 42 A, discard B, draw", "play 42 A, discard B, skip, draw"),
        ("play 42 44 A, shift 44 42 B, draw", "play 42 44 A, shift 2 B, draw"),
        ("play 42 44 A, shift from 42 B", "play 42 44 A, shift 2 B"),
        ("play 42 44 A, shift from 4 B", "play 42 44 A, shift 3 B"),
        ("play 42 44 A, shift 4 B", "play 42 44 A, shift 4 B"),
        ("play 42 44 A, shift 44 B", "play 42 44 A, shift 1 B"),
        ("lege 42 44 in Reihe A, verschiebe ab 42 nach B", "play 42 44 A, shift 2 B"),
        ("spiele 42 44 A, weiter, nimm 7 und ziehe", "play 42 44 A, skip, take 7, draw"),
        ("wirf B ab, blockiere X5 2A", "discard B, block X5 2A"),
        ("Hand VERGRÖSSERN, ziehen", "grow, draw"),
        ("vergro\u0308ßere", "grow"),
    ],
)
def test_turns_as_people_type_them(typed, meant):
    assert notation.dumps_turn(notation.loads_turn(typed, view=VIEW)) == meant
    assert notation.play_turn(tx.Game(STATE), typed).actions == notation.loads_turn(meant)


def test_one_action_with_a_view():
    assert notation.loads("verschiebe 42 44 B", view=SHIFTING) == tx.Shift(2, 1)
    assert notation.loads("shift 9 B", view=SHIFTING) == tx.Shift(9, 1)
    assert notation.loads("take X0", view=tx.view(tx.new_game(rules=SMALL), 0)) == tx.Take(9)
    with pytest.raises(tx.FormatError, match='should end before "draw"'):
        notation.loads("skip, draw", view=SHIFTING)
    assert notation.loads_turn("draw", view=SHIFTING) == (tx.SkipShift(), tx.Draw())


def test_a_winning_play_counts_although_a_draw_was_typed():
    game = tx.Game(position(hand=[70], rows=[range(7), done(8), done(9)]))
    assert notation.play_turn(game, "play 70 A, draw").outcome == tx.Outcome(0, "rows")


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("", tx.FormatError, "an action begins with"),
        ("play 42 A, drw", tx.FormatError, 'did you mean "draw"'),
        ("grow, draw, grow", tx.FormatError, 'the turn is over before "grow"'),
        ("play 42 A, draw, draw", tx.FormatError, 'the turn is over before "draw"'),
        ("play 42 44 A, shift 4 42 B", tx.FormatError, "last cards of row A, here 4 42 44"),
        ("play 42 44 A, shift 42 B", tx.FormatError, "last cards of row A, here 42 44"),
        ("play 42 44 A, shift from 43 B", tx.FormatError, "43 is not in row A"),
        ("play 42 44 A, shift from B", tx.FormatError, 'like "shift from 42 B"'),
        ("play 42 44 A, shift 42 44", tx.FormatError, "expected a row's letter"),
        ("shift 3 4 B", tx.IllegalActionError, "only after a play"),
        ("play 43 A, draw", tx.IllegalActionError, "You do not hold 43"),
        ("draw " * 500, tx.FormatError, "limit of 2000 characters"),
    ],
)
def test_a_mistake_is_explained(text, error, message):
    with pytest.raises(error, match=message):
        notation.play_turn(tx.Game(STATE), text)


def test_a_refusal_tells_nothing_of_hidden_cards():
    game = tx.Game(STATE)
    for card in 20, 60:  # the 20 would be turned up, and the 60 would not
        with pytest.raises(tx.IllegalActionError, match=f"^{card} is not on the display$"):
            notation.play_turn(game, f"grow, take {card}")
    for card in 42, 60:
        with pytest.raises(tx.IllegalActionError, match="It is not your turn"):
            notation.play_turn(game, f"play {card} A", seat=1)
    with pytest.raises(tx.IllegalActionError, match="The game is over"):
        notation.play_turn(game.end(reason="capped"), "grow")


def test_a_transcript_takes_the_cards_that_came_into_sight():
    log = notation.play_turn(LOG, "grow (30, 31, X0), take 31 (32)")
    log = notation.play_turn(log, "lege 60 61 A nimm 30 ziehe (33)")
    log = notation.play_turn(log, "play 42 A, draw 57")
    assert [cards for cards in log.shown if cards] == [(30, 31, 110), (32,), (33,), (57,)]


@pytest.mark.parametrize(
    ("log", "text", "message"),
    [
        (LOG, "grow", r'turns up 3 cards on the display, not 0 \(write "grow \(CARD CARD CARD\)"'),
        (LOG, "play 42 A (5)", "turns up 0 cards on the display, not 1"),
        (LOG, "play 42 A, draw", 'the card that you drew is missing .*"draw CARD"'),
        (LOG, "play 42 A, draw (57)", "the card that you drew is missing"),
        (LOG, "play 42 A, draw 7", "7 cannot come from the draw pile: it is on the display"),
        (LOG, "grow (30 31", "should end with"),
        (LOG, "grow (30 31 B)", 'expected a card such as 57 or X5, found "B"'),
        (tx.Transcript(tx.view(STATE, 1)), "play 42 44 A, take 7, draw 57", "you do not see"),
    ],
)
def test_a_mistake_in_a_transcript_is_explained(log, text, message):
    with pytest.raises(tx.InvalidValueError, match=message):
        notation.play_turn(log, text)


def test_a_list_of_cards():
    assert notation.loads_cards(" 57,3 x0\n") == (57, 3, 110)
    assert (notation.loads_cards(""), notation.loads_cards("X0", rules=SMALL)) == ((), (9,))
    for text, message in ("5 6A", 'found "A"'), ("120", "no card 120"), ("X10", "no blocker X10"):
        with pytest.raises(tx.FormatError, match=message):
            notation.loads_cards(text)


def test_no_word_is_typed_for_two_verbs():
    meanings = {}
    for catalogue in CATALOGUES.values():
        for key in (*actions.EXAMPLES, "fillers"):
            for word in catalogue.PHRASES[f"typed_{key}"].casefold().split():
                assert meanings.setdefault(word, key) == key


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: notation.dumps_turn([]), tx.InvalidValueError),
        (lambda: notation.dumps_turn(tx.Draw()), tx.WrongTypeError),
        (lambda: notation.loads_turn("draw", view=STATE), tx.WrongTypeError),
        (lambda: notation.loads_turn("draw", seat=0), tx.InvalidValueError),
        (lambda: notation.loads_turn("grow", view=VIEW, rules=SMALL), tx.InvalidValueError),
        (lambda: notation.play_turn(STATE, "grow"), tx.WrongTypeError),
        (lambda: notation.play_turn(LOG, None), tx.WrongTypeError),
    ],
)
def test_wrong_arguments(call, error):
    with pytest.raises(error):
        call()


WORDS = "play 42 44 A B shift from 2 skip draw take 7 ( ) grow X5 block discard , ab ²".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=8))
def test_fuzzed_text_gives_a_longer_history_or_one_of_the_librarys_errors(words):
    for history in tx.Game(STATE), LOG, tx.Transcript(SHIFTING):
        with contextlib.suppress(tx.InvalidValueError, tx.IllegalActionError):
            assert notation.play_turn(history, " ".join(words)).action_count > 0
