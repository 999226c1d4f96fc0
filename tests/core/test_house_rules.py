"""`Rules` has stated limits, and the game follows its numbers."""

import attrs
import pytest
from support.positions import after, position

import threex8 as tx
from threex8._core.rules import card_name

ROOMY = {
    "colours": 20,
    "cards_per_colour": 12,
    "blockers": (),
    "row_length": 2,
    "rows_to_win": 1,
    "row_slots": 8,
}
LIMITS = {
    "colours": (1, 20),
    "cards_per_colour": (1, 12),
    "row_length": (2, 40),
    "rows_to_win": (1, 8),
    "row_slots": (1, 8),
    "hand_size": (0, 60),
    "display_size": (0, 12),
    "block_draws": (0, 12),
}
BLOCKER = tx.Blocker(tx.Half(0, [0]), tx.Half(1, [1]))
TINY = {"colours": 2, "cards_per_colour": 3, "blockers": [BLOCKER], "row_length": 2}


def refused(make, *arguments, **fields):
    with pytest.raises(tx.InvalidValueError) as caught:
        make(*arguments, **fields)
    return str(caught.value)


@pytest.mark.parametrize(("name", "limits"), LIMITS.items())
def test_each_number_works_up_to_its_limits_and_is_refused_beyond(name, limits):
    lowest, highest = limits
    for value in limits:
        state = tx.new_game(rules=tx.Rules(**{**ROOMY, name: value}), seed=1)
        assert after(state, tx.GrowHand()).phase == tx.Drawing(1)
    for value in lowest - 1, highest + 1:
        message = f"{name} must be from {lowest} to {highest}, not {value}"
        assert refused(tx.Rules, **{**ROOMY, name: value}) == message


def test_there_are_up_to_40_blockers():
    assert len(tx.Rules(blockers=[BLOCKER] * 40).cards) == 150
    message = refused(tx.Rules, blockers=[BLOCKER] * 41)
    assert message == "the number of blockers must be from 0 to 40, not 41"


def test_a_win_must_fit_the_slots():
    assert tx.Rules(rows_to_win=4).rows_to_win == 4
    assert refused(tx.Rules, rows_to_win=5) == "rows_to_win (5) cannot exceed row_slots (4)"


def test_a_win_must_fit_the_deck():
    fields = {**TINY, "hand_size": 1, "row_length": 4}
    assert tx.Rules(**fields, rows_to_win=3).number_cards == 6
    message = refused(tx.Rules, **fields, rows_to_win=4)
    assert message == "nobody could win: that takes 7 number cards, and there are 6"


def test_the_deal_must_fit_the_deck():
    rules = tx.Rules(**TINY, hand_size=2)
    assert tx.new_game(2, rules=rules).draw_pile == ()
    assert refused(tx.new_game, 3, rules=rules) == (
        "dealing to 3 players takes 9 cards, and there are 7"
    )
    assert refused(tx.Rules, **TINY, hand_size=2, display_size=4) == (
        "dealing to 2 players takes 8 cards, and there are 7"
    )


@pytest.mark.parametrize(
    ("half", "colour"), [(tx.Half(11, [1]), 11), (tx.Half(1, [2, 11]), 11), (tx.Half(1, [-1]), -1)]
)
def test_blockers_name_only_colours_that_exist(half, colour):
    assert refused(tx.Rules, blockers=[BLOCKER, tx.Blocker(tx.Half(0, [0]), half)]) == (
        f"blockers[1] names colour {colour}, but the colours are 0 to 10: "
        "give blockers that fit, or none"
    )


def test_a_blocker_has_two_backgrounds_that_each_forbid_something():
    assert refused(tx.Half, 1, []) == "a blocker's half must forbid at least one colour"
    assert refused(tx.Blocker, tx.Half(1, [1]), tx.Half(1, [2])) == (
        "a blocker's two halves must have different backgrounds"
    )
    assert tx.Half(1, [3, 1, 3]).forbids == (1, 3)


def test_rules_take_keywords_only():
    with pytest.raises(TypeError):
        tx.Rules(11)


def test_blockers_are_numbered_after_the_last_number_card():
    rules = tx.Rules(**TINY, hand_size=1)
    assert [rules.colour(card) for card in range(6)] == [0, 0, 0, 1, 1, 1]
    assert (rules.is_blocker(5), rules.is_blocker(6), rules.blocker(6)) == (False, True, BLOCKER)


def test_a_row_without_a_blocker_or_cards_forbids_nothing():
    assert tx.STANDARD.forbidden_colours(tx.Row([5])) == ()
    assert tx.STANDARD.forbidden_colours(tx.Row(blocker=110)) == ()


@pytest.mark.parametrize(("draws", "phase"), [(0, tx.Choosing()), (5, tx.Drawing(5))])
def test_a_block_draws_what_the_rules_say(draws, phase):
    state = position(rules=tx.Rules(block_draws=draws), hand=[110], their_rows=[[1]])
    assert after(state, tx.Block(110, 1, 0)).phase == phase


def test_a_short_game_is_won_with_one_short_row():
    state = position(rules=tx.Rules(row_length=2, rows_to_win=1, row_slots=1), hand=[1, 2])
    assert after(state, tx.Play([1, 2], 0), tx.SkipShift()).winner == 0


def test_the_default_blockers_are_named_in_the_signature_and_spelled_out_in_the_rules():
    assert repr(attrs.fields(tx.Rules).blockers.default) == "STANDARD.blockers"
    assert repr(tx.STANDARD.blockers).startswith("(Blocker(first=Half(background=0")


def test_a_blocker_is_named_by_its_place_after_the_numbers():
    rules = tx.Rules(cards_per_colour=5)
    assert [card_name(card, rules) for card in (54, 55, 64, 65, -1)] == [
        "54",
        "X0",
        "X9",
        "65",
        "-1",
    ]
