"""Cards and set-up: C1 to C3, U1, U2."""

import pytest
from support.positions import X0, X5, X9, after, position, refusal

import threex8 as tx
from threex8 import Reason, Violation

RULES = tx.STANDARD


def test_c1_there_are_110_number_cards_in_11_colours():
    numbers = [card for card in RULES.cards if not RULES.is_blocker(card)]
    assert numbers == list(range(110))
    assert [RULES.colour(card) for card in (0, 9, 10, 57, 100, 109)] == [0, 0, 1, 5, 10, 10]


def test_c1_a_card_cannot_be_played_twice():
    violation = refusal(position(hand=[42, 44, 45]), tx.Play([45, 42, 44, 45, 42], 0))
    assert violation == Violation(Reason.REPEATED_CARD, (42, 45))


def test_c2_there_are_10_blockers_whose_halves_forbid_2_or_3_colours():
    blockers = [card for card in RULES.cards if RULES.is_blocker(card)]
    assert blockers == list(range(110, 120))
    assert {len(half.forbids) for card in blockers for half in RULES.blocker(card).halves} == {2, 3}


def test_c2_a_blocker_has_no_colour_and_a_number_no_halves():
    with pytest.raises(tx.InvalidValueError, match="a number card must be from 0 to 109, not 110"):
        RULES.colour(X0)
    with pytest.raises(tx.InvalidValueError, match=r"^109 is a number card, not a blocker$"):
        RULES.blocker(109)


@pytest.mark.parametrize(
    ("card", "first", "second"),
    [  # for each half: the lowest last card that it fits, and the lowest and highest it forbids
        (110, (0, 0, 29), (10, 10, 39)),
        (111, (10, 10, 39), (20, 20, 49)),
        (112, (20, 20, 49), (30, 30, 59)),
        (113, (30, 30, 59), (40, 40, 69)),
        (114, (40, 40, 69), (50, 50, 69)),
        (115, (50, 50, 69), (60, 60, 79)),
        (116, (60, 60, 79), (70, 70, 89)),
        (117, (70, 70, 89), (80, 80, 99)),
        (118, (80, 80, 99), (90, 90, 109)),
        (119, (90, 90, 109), (0, 0, 29)),
    ],
)
def test_c3_the_standard_blockers(card, first, second):
    expected = {
        last: list(range(lowest, highest + 1))
        for start, lowest, highest in (first, second)
        for last in range(start, start + 10)
    }
    for last in range(110):
        colours = RULES.forbidden_colours(tx.Row([last], blocker=card))
        assert [n for n in range(110) if n // 10 in colours] == expected.get(last, [])


def test_c3_other_blockers_can_be_entered():
    rules = tx.Rules(blockers=[tx.Blocker(tx.Half(10, [10]), tx.Half(3, [7, 4]))])
    assert rules.cards == range(111)
    state = position(rules=rules, rows=[tx.Row([35], blocker=X0)], hand=[36, 41, 55, 77])
    plays = [action for action in tx.legal_actions(state) if isinstance(action, tx.Play)]
    assert [play.cards for play in plays if play.row == 0] == [(36,), (55,)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_u1_seat_0_starts_and_play_goes_up_through_the_seats(players):
    state = tx.new_game(players, seed=1)
    for turn in range(2 * players + 1):
        assert (state.current, state.turn, state.ply) == (turn % players, turn, 2 * turn)
        state = after(state, tx.GrowHand(), tx.Draw())


@pytest.mark.parametrize("players", [-2, 0, 1, 5])
def test_u1_there_are_2_to_4_players(players):
    with pytest.raises(tx.InvalidValueError, match=f"^players must be from 2 to 4, not {players}$"):
        tx.new_game(players)


@pytest.mark.parametrize("seat", [0, 2, -1, -2, 7])
def test_u1_only_the_seat_to_move_may_act(seat):
    state = position(players=3, current=1)
    assert tx.why_illegal(state, tx.GrowHand(), seat=seat) == Violation(Reason.NOT_YOUR_TURN)
    with pytest.raises(tx.IllegalActionError, match="It is not your turn"):
        tx.apply(state, tx.GrowHand(), seat=seat)
    assert tx.apply(state, tx.GrowHand(), seat=1) == tx.apply(state, tx.GrowHand())


def test_u1_any_seat_can_be_chosen_to_start():
    assert [tx.new_game(3, first=seat).current for seat in range(3)] == [0, 1, 2]
    with pytest.raises(tx.InvalidValueError, match=r"^first must be from 0 to 2"):
        tx.new_game(3, first=3)


def test_u2_the_display_is_dealt_first_and_then_each_hand():
    first = [X9, 50, X5, 9, 3, X0, 1, 20, 21, 22, 23, 33, 32, 31, 30]
    rest = [card for card in reversed(range(120)) if card not in first]
    empty = [tx.Row()] * 4
    hands = [(1, 3, 9, X0), (20, 21, 22, 23), (30, 31, 32, 33)]
    assert tx.new_game(3, deck=first + rest, seed=5) == tx.State(
        rules=RULES,
        players=[tx.Player(hand, empty, known=()) for hand in hands],
        draw_pile=rest,
        display=(X9, 50, X5),
        discard=(),
        removed=(),
        current=0,
        phase=tx.Choosing(),
        turn=0,
        ply=0,
        seed=5,
        shuffles=0,
    )


@pytest.mark.parametrize(
    ("deck", "fault"),
    [
        (range(119), "missing: 119"),
        ([*range(120), 7], "more than once: 7"),
        ([*range(119), 7], "missing: 119; more than once: 7"),
        ([*range(120), 120, -1], "not in the game: -1, 120"),
        (range(5, 120), "missing: 0, 1, 2, 3, 4"),
        (range(6, 120), "missing: 0, 1, 2, 3, 4 and 1 more"),
    ],
)
def test_u2_a_deck_holds_every_card_once(deck, fault):
    with pytest.raises(tx.InvalidValueError) as caught:
        tx.new_game(deck=deck)
    assert str(caught.value) == f"deck must hold every card once ({fault})"
