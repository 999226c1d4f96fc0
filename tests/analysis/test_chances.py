"""The odds of the next card, and the chances of winning."""

import random
import subprocess
import sys

import attrs
import pytest
from support.forecasts import brier_score, forecasts, mean_gap
from support.play import steered_game
from support.positions import X0, done, position
from support.puzzles import shown

import threex8 as tx
from threex8 import analysis, arena
from threex8._game.generators import random_rules
from threex8.bots import SearchBot


def test_a_view_gives_every_unseen_card_the_same_odds():
    state = tx.new_game(3, seed=1)
    unseen = {*state.draw_pile, *state.players[1].hand, *state.players[2].hand}
    assert analysis.draw_odds(tx.view(state, 0)) == dict.fromkeys(unseen, 1 / len(unseen))


def test_a_transcript_knows_what_was_reshuffled():
    game = arena.play_game(["heuristic"] * 4, seed=1)
    while game.undo().state.shuffles:
        game = game.undo()
    assert game.state.shuffles == 1
    odds = analysis.draw_odds(game.transcript(0))
    assert set(game.state.draw_pile) <= set(odds) < set(analysis.draw_odds(tx.view(game.state, 0)))
    assert sum(odds.values()) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(6))
def test_every_seat_gets_chances_in_every_phase_under_any_rules(seed):
    players = 2 + seed % 3
    for rules in (tx.STANDARD, random_rules(random.Random(seed))):
        for state in steered_game(seed, players, rules, max_actions=250).states[::7]:
            for seat in (None, *range(players)):
                chances = analysis.win_chances(tx.view(state, seat))
                assert len(chances) == players
                assert min(chances) >= 0
                assert sum(chances) == pytest.approx(1)


def test_only_a_win_that_the_viewer_can_see_is_certain():
    state = position(hand=[9], rows=[done(20), done(30), range(7)])
    played = tx.apply(state, tx.Play([9], 2))
    over = tx.apply(played, tx.SkipShift())
    for seen in (tx.view(state, 0), tx.view(played, 1), tx.view(played, None), tx.view(over, 1)):
        assert analysis.win_chances(seen) == (1, 0)
    assert 0.9 < analysis.win_chances(tx.view(state, 1))[0] < 1


def test_a_shift_that_wins_after_a_discard_is_certain():
    rules = tx.Rules(row_length=3, rows_to_win=2, row_slots=2)
    state = position(hand=range(10, 15), rows=[[1], [90]], rules=rules)
    played = tx.apply(state, tx.Play(range(10, 15), 0))
    assert analysis.win_chances(tx.view(played, None)) == (1, 0)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_next_players_open_win_is_certain_once_it_is_too_late_to_block(players):
    theirs = {"their_rows": [done(20), done(30), range(7)], "their_hand": [9]}
    state = shown(position(hand=[X0], **theirs, phase=tx.Drawing(1), players=players), 1)
    for seat in (None, *range(players)):
        assert analysis.win_chances(tx.view(state, seat)) == (0, 1, 0, 0)[:players]
    assert analysis.win_chances(tx.view(attrs.evolve(state, phase=tx.Choosing()), 0))[1] < 1


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("rules", [tx.STANDARD, tx.Rules(row_length=6)], ids=["network", "formula"])
def test_earlier_seats_are_favoured(players, rules):
    chances = analysis.win_chances(tx.view(tx.new_game(players, seed=3, rules=rules), None))
    assert list(chances) == sorted(set(chances), reverse=True)


def test_the_opponents_rows_count():
    def chance(their_rows):
        state = position(hand=[41, 43, 70], rows=[[3, 14, 25]], their_rows=their_rows)
        return analysis.win_chances(tx.view(state, 0))[0]

    assert chance([]) > chance([[1, 2, 4, 5]]) > chance([done(0), [1, 2, 4, 5]])


@pytest.mark.slow
def test_stated_chances_come_true():
    """A coarse check that is quick enough for CI. benchmarks/calibration.py is the fine one."""
    stated = [each for seed in range(24) for each in forecasts(SearchBot(samples=0), 2, seed)]
    assert mean_gap(stated) < 0.12
    assert brier_score(stated) < 0.23


@pytest.mark.parametrize("function", [analysis.draw_odds, analysis.win_chances, analysis.advise])
def test_what_is_no_valid_view_is_refused(function):
    state = tx.new_game(seed=1)
    with pytest.raises(tx.WrongTypeError, match="not State"):
        function(state)
    with pytest.raises(tx.InvalidStateError):
        function(attrs.evolve(tx.view(state, 0), draw_pile_size=3))


def test_the_analysis_needs_no_extra():
    script = (
        "import sys; from threex8 import analysis, arena\n"
        "analysis.review(arena.play_game(['heuristic'] * 2, seed=1, max_turns=4)).svg()\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "scipy", "rich", "matplotlib"} & set(loaded)
