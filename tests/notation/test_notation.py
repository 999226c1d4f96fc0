import pytest
from hypothesis import given
from hypothesis import strategies as st

import threex8 as tx
from threex8 import notation, strategies

WRITTEN = {
    "play 42 44 A": tx.Play([42, 44], 0),
    "shift 2 B": tx.Shift(2, 1),
    "skip": tx.SkipShift(),
    "draw": tx.Draw(),
    "take 57": tx.Take(57),
    "take X0": tx.Take(110),
    "grow": tx.GrowHand(),
    "block X5 2C": tx.Block(115, 1, 2),
    "discard D": tx.DiscardRow(3),
    "pass": tx.Pass(),
}
TYPED = {
    "  PLAY 44,42 a\n": tx.Play([42, 44], 0),
    "play42\t44A": tx.Play([42, 44], 0),
    "\ufeffShift\u00a02\u202fb\u200b": tx.Shift(2, 1),
    "block x5 2 c": tx.Block(115, 1, 2),
    "take 115": tx.Take(115),
    "take 007": tx.Take(7),
}


@pytest.mark.parametrize(("text", "action"), WRITTEN.items())
def test_each_action_has_its_words(text, action):
    assert notation.dumps(action) == text
    assert notation.loads(text) == action


@pytest.mark.parametrize(("text", "action"), TYPED.items())
def test_words_as_people_type_them(text, action):
    assert notation.loads(text) == action


@given(strategies.states(max_actions=80))
def test_every_legal_action_comes_back(state):
    actions = tx.legal_actions(state)
    texts = [notation.dumps(action, rules=state.rules) for action in actions]
    assert tuple(notation.loads(text, rules=state.rules) for text in texts) == actions


def test_blockers_are_named_by_the_rules_in_force():
    rules = tx.Rules(cards_per_colour=12)
    assert notation.loads("take X0", rules=rules) == tx.Take(132)
    assert notation.dumps(tx.Take(110), rules=rules) == "take 110"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "an action begins with play, shift, skip"),
        ("plya 42 A", '(did you mean "play"?)'),
        ("play 42 44", 'expected a row\'s letter such as A, found "44"'),
        ("play A", 'something is missing (write it like "play 42 44 A")'),
        ("play 42 Z", 'found "Z"'),
        ("play 42-44 A", 'expected a card such as 57 or X5, found "-"'),
        ("take 57 nice", 'should end before "nice"'),
        ("take 5.0", 'should end before "."'),
        ("take ٥", "expected a card"),
        ("take X10", "these rules have no blocker X10"),
        ("block X5 0A", "a player's number from 1 to 4"),
        ("block X5 A", "something is missing"),
        ("shift B 2", "expected a number of cards"),
        ("draw 2", 'should end before "2" (write it like "draw")'),
        ("grow, draw", '"draw" begins another action'),
        ("draw" + " " * 197, "limit of 200 characters"),
    ],
)
def test_a_mistake_is_explained(text, expected):
    with pytest.raises(tx.FormatError) as caught:
        notation.loads(text)
    assert expected in str(caught.value)


@pytest.mark.parametrize(
    "action",
    [tx.Play([], 0), tx.Take(-1), tx.DiscardRow(8), tx.Block(115, -1, 0), tx.Shift(1, -1)],
)
def test_what_has_no_words_is_refused(action):
    with pytest.raises(tx.InvalidValueError, match="has no notation"):
        notation.dumps(action)


def test_wrong_types():
    for call in (
        lambda: notation.dumps("draw"),
        lambda: notation.loads(b"draw"),
        lambda: notation.loads("draw", rules=None),
        lambda: notation.dumps(tx.Draw(), rules=None),
    ):
        with pytest.raises(tx.WrongTypeError):
            call()


WORDS = st.sampled_from(" ".join(WRITTEN).split()) | st.text(max_size=3)


@given(st.sampled_from(list(WRITTEN)), st.integers(0, 3), st.lists(WORDS, max_size=3))
def test_fuzzed_words_give_an_action_or_a_format_error(text, kept, words):
    try:
        action = notation.loads(" ".join(text.split()[:kept] + words))
    except tx.FormatError:
        return
    assert notation.loads(notation.dumps(action)) == action
