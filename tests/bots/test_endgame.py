"""The race agrees with the core, and its odds with counting."""

import itertools
import random
import statistics

import pytest
from support.play import steered_game
from support.positions import X0, X9, done, position
from support.puzzles import after, can_win, own_view

import threex8 as tx
from threex8._game.generators import random_rules
from threex8.bots._bitboards import pack, unpack
from threex8.bots._endgame import NEARLY_SURE, Race, Supply
from threex8.bots._evaluator import SearchContext
from threex8.bots._finishes import Piles, Runner
from threex8.bots._lookahead import Lookahead

SHORT_ROWS = {"colours": 4, "cards_per_colour": 7, "row_length": 3, "hand_size": 7}
BLOCKERS = [tx.Blocker(tx.Half(n, [n]), tx.Half(n + 1, [n + 1, n + 2])) for n in (0, 1, 0, 1)]


def turn_starts(games):
    for seed in range(games):
        rules = tx.Rules(**SHORT_ROWS, blockers=BLOCKERS, rows_to_win=2, row_slots=2 + seed % 2)
        rules = rules if seed % 3 else random_rules(random.Random(seed))
        states = steered_game(seed, rules=rules, max_actions=40).states
        yield from (state for state in states if state.phase == tx.Choosing())


def test_a_win_is_seen_and_played_exactly_when_the_core_has_one():
    answers = []
    for state in turn_starts(30):
        context, seat = SearchContext(own_view(state)), state.current
        answers.append(can_win(state, seat))
        assert Race(context).can_win(context.rows[seat], context.hands[seat]) == answers[-1]
        if answers[-1]:
            assert after(state, Lookahead.of(own_view(state)).options()[0].actions).is_over
    assert 10 < sum(answers) < len(answers) - 10


def test_a_win_that_needs_two_slots_emptied_is_played():
    rules = tx.Rules(row_length=3, rows_to_win=2, row_slots=2)
    state = position(hand=range(6), rows=[[80], [90]], rules=rules)
    assert after(state, Lookahead.of(own_view(state)).options()[0].actions).is_over


@pytest.mark.parametrize("draws", [1, 3])
def test_the_odds_of_drawing_a_win_are_exact(draws):
    uncertain = 0
    for state in itertools.islice(turn_starts(30), 0, None, 5):
        context = SearchContext(own_view(state))
        rows, hand = context.rows[state.current], context.hands[state.current]
        if not draws <= context.hidden.bit_count() <= 24:
            continue
        race, deals = Race(context), itertools.combinations(unpack(context.hidden), draws)
        counted = statistics.fmean(race.can_win(rows, hand | pack(deal)) for deal in deals)
        [stated] = race.wins([Runner(rows, hand, 0, draws)], Supply(0, 0, Piles(draws, 0)))
        assert stated == pytest.approx(counted)
        uncertain += 0 < counted < 1
    assert uncertain >= 5


@pytest.fixture
def table():
    """A race, and the rows of a player whom any number from 7 up gives the win."""
    context = SearchContext(own_view(position(rows=[done(20), done(30), range(7)])))
    return Race(context), context.rows[0]


def test_draws_beyond_the_pile_come_from_the_discard_pile(table):
    race, rows = table
    assert race.wins([Runner(rows, 0, 0, 1)], Supply(0, 0, Piles(0, pack([9, X0, X9])))) == [
        pytest.approx(1 / 3)
    ]


def test_only_a_rival_who_moves_first_can_block(table):
    race, rows = table
    winner, supply = Runner(rows, pack([9]), 0), Supply(0, 0, Piles(50, 0))
    harmless, armed, unknown = (Runner((0,) * 4, *hand) for hand in [(0, 0), (1 << X0, 0), (0, 9)])
    assert race.wins([winner, armed], supply) == [1, 0]
    assert race.wins([harmless, winner], supply) == [0, NEARLY_SURE]
    assert race.wins([armed, winner], supply) == [0, 0]
    assert 0.5 < race.wins([unknown, winner], supply)[1] < 0.9
