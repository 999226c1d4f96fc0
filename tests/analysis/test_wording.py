"""Choices and chances in words that a player can act on."""

import attrs
import pytest
from support.positions import position

import threex8 as tx
from threex8 import analysis
from threex8.analysis._wording import percent, sentence
from threex8.messages._localiser import Localiser


@pytest.mark.parametrize(
    ("chance", "english", "german"),
    [
        (0, "0%", "0,0 %"),
        (0.001, "under 1%", "unter 1 %"),
        (0.009, "under 1%", "unter 1 %"),
        (0.01, "1%", "1,0 %"),
        (0.99, "99%", "99,0 %"),
        (0.991, "over 99%", "über 99 %"),
        (0.999, "over 99%", "über 99 %"),
        (1, "100%", "100,0 %"),
    ],
)
def test_a_chance_near_a_certainty_is_not_rounded_to_a_figure(chance, english, german):
    assert percent(Localiser("en"), chance) == english
    assert percent(Localiser("de"), chance, decimals=1) == german


@pytest.mark.parametrize(
    ("phase", "actions", "words"),
    [
        (tx.Choosing(), [tx.Play([42], 0), tx.SkipShift()], "Play 42 to row A"),
        (
            tx.Choosing(),
            [tx.Play([42], 0), tx.Shift(2, 1)],
            "Play 42 to row A and shift 31 42 to row B",
        ),
        (
            tx.Choosing(),
            [tx.DiscardRow(0), tx.Play([42, 44], 0), tx.Shift(1, 1)],
            "Discard row A, play 42 44 to row A and shift 44 to row B",
        ),
        (tx.Shifting(0, 1), [tx.Shift(2, 1)], "Shift 25 31 to row B"),
        (tx.Shifting(0, 1), [tx.SkipShift()], "Do not shift"),
    ],
)
def test_a_shift_names_its_cards(phase, actions, words):
    view = tx.view(position(hand=[42, 44], rows=[[3, 25, 31], [9]], phase=phase), 0)
    said = sentence(Localiser("en"), view, actions, completed=0, chance=0.5, decimals=0)
    assert said == f"{words}: 50% to win."


@pytest.mark.parametrize(
    ("losses", "blamed"), [([0.005, 0.016], [2]), ([0.02, 0.016], [1, 2]), ([0.007, 0.005], [1])]
)
def test_a_slight_loss_is_called_a_mistake_only_if_its_turn_has_no_worse(losses, blamed):
    game = tx.Game(tx.new_game(2, seed=1), [tx.GrowHand(), tx.Draw()])
    review = analysis.review(game)
    choices = [
        attrs.evolve(choice, played=attrs.evolve(choice.played, loss=loss))
        for choice, loss in zip(review.turns[0].choices, losses, strict=True)
    ]
    turn = attrs.evolve(review.turns[0], choices=tuple(choices), loss=sum(losses))
    comments = attrs.evolve(review, turns=(turn,)).annotate(game).comments
    assert [place for place, note in sorted(comments.items()) if "Mistake" in note] == blamed
