"""Advice on the mover's choices."""

import random

import pytest
from support.play import steered_game
from support.positions import X5, done, position
from support.puzzles import shown

import threex8 as tx
from threex8 import analysis
from threex8._game.generators import random_rules


def advice(state, **options):
    return analysis.advise(tx.view(state, state.current), **options)


@pytest.mark.parametrize("seed", range(5))
def test_every_plan_or_draw_is_ranked_once_and_is_legal(seed):
    for rules in (tx.STANDARD, random_rules(random.Random(seed))):
        for state in steered_game(seed, 2 + seed % 3, rules, max_actions=120).states[:-1:5]:
            ranked = advice(state)
            expected = list(tx.legal_plans(state)) or [
                (action,)
                for action in tx.legal_actions(state)
                if isinstance(action, tx.Draw | tx.Take)
            ]
            kept = [each.actions for each in ranked if tx.DiscardRow not in map(type, each.actions)]
            assert sorted(kept, key=repr) == sorted(expected, key=repr)
            chances = [each.chance for each in ranked]
            assert chances == sorted(chances, reverse=True)
            for each in ranked:
                assert each.loss == chances[0] - each.chance
                assert tx.Game(state, each.actions).action_count == len(each.actions)


def test_a_win_comes_first():
    best, *rest = advice(position(hand=[9, 50], rows=[done(20), done(30), range(7)]))
    assert best.chance == 1 > rest[-1].chance
    assert best.text.endswith(", which wins the game.")


def test_each_choice_has_a_sentence_in_each_language():
    theirs = {"their_rows": [[55], [1, 2, 3]], "their_hand": range(70, 76)}
    state = position(hand=[61, 64, X5], rows=[[4, 12, 31, 48], [52, 57]], **theirs)
    plan, block = (tx.Play([61, 64], 1), tx.Shift(4, 0)), (tx.Block(X5, 1, 0),)
    english, german = (
        {each.actions: each for each in advice(state, language=language, names=["Ada", "Bo"])}
        for language in ("en", "de")
    )
    number = round(100 * english[plan].chance)
    assert english[plan].text == (
        "Play 61 64 to row B and shift 52 57 61 64 to row A, which completes a row: "
        f"{number}% to win."
    )
    assert german[plan].text == (
        "61 64 in Reihe B legen und 52 57 61 64 in Reihe A verschieben, "
        f"womit eine Reihe vollständig ist: {number} % Siegchance."
    )
    assert english[block].text.startswith("Block Bo's row A with X5: ")
    assert german[(tx.GrowHand(),)].text.startswith("Die Hand vergrößern: ")


def test_a_dead_row_is_given_up():
    rows = [[20, 31, 42, 53], [109], [22, 33, 44, 55], [24, 35, 46, 57]]
    best = advice(position(hand=[1, 2, 4, 6, 10, 12, 15, 17], rows=rows))[0]
    assert best.actions[0] == tx.DiscardRow(1)


@pytest.mark.parametrize("players", [2, 3])
def test_choices_that_all_lose_are_ranked_by_progress(players):
    theirs = {"their_rows": [done(20), done(30), range(7)], "their_hand": [9]}
    table = {"hand": [11, 12, 13, 55, 104, 108], "rows": [[21, 31, 41, 51, 61, 71]]}
    ranked = advice(shown(position(**table, **theirs, players=players), 1))
    assert {each.chance for each in ranked} == {0}
    completes = ["completes a row" in each.text for each in ranked]
    assert completes[0]
    assert completes == sorted(completes, reverse=True)
    assert ranked[completes.index(False)].actions[0].cards == (11, 12, 13)
    assert ranked[-1].actions == (tx.GrowHand(),)


def test_a_huge_hand_still_gets_its_best_plan():
    state = position(hand=[*range(60), 109], rows=[done(70), done(71), range(100, 107)])
    ranked = advice(state)
    assert len(ranked) < 2100
    assert ranked[0].chance == 1


@pytest.mark.parametrize(
    ("rules", "evaluator"),
    [
        (tx.STANDARD, "network"),
        (tx.Rules(rows_to_win=2), "network"),
        (tx.Rules(row_slots=3), "formula"),
        (tx.Rules(row_length=6), "formula"),
    ],
)
def test_advice_says_which_evaluator_judged(rules, evaluator):
    assert {each.evaluator for each in advice(tx.new_game(seed=1, rules=rules))} == {evaluator}


def test_what_is_no_decision_is_refused():
    state = position(hand=[9], rows=[done(20), done(30), range(7)])
    over = tx.apply(tx.apply(state, tx.Play([9], 2)), tx.SkipShift())
    for view, options, words in [
        (tx.view(state, 1), {}, "seat to move"),
        (tx.view(state, None), {}, "seat to move"),
        (tx.view(over, 0), {}, "is over"),
        (tx.view(state, 0), {"language": "fr"}, "language must be"),
        (tx.view(state, 0), {"names": ["Ada"]}, "2 players but 1 names"),
    ]:
        with pytest.raises(tx.InvalidValueError, match=words):
            analysis.advise(view, **options)
