"""Reviews find mistakes, and tell them from luck."""

import argparse
import random
from xml.etree import ElementTree

import pytest
from support.play import steered_game
from support.positions import done, position

import threex8 as tx
from threex8 import analysis, arena, records
from threex8._cli import main, replay
from threex8._game.generators import random_rules
from threex8.bots import SearchBot

SVG = "{http://www.w3.org/2000/svg}"


def played_on(game, turns):
    """The game after the network has played up to this turn."""
    bot, rng = SearchBot(samples=0), random.Random(0)
    while not game.state.is_over and game.state.turn < turns:
        game = game.play(bot(tx.view(game.state, game.state.current), rng))
    return game


def with_blunder(seed):
    """In their sixth turn, the second player throws away their longest row."""
    game = played_on(tx.Game(tx.new_game(2, seed=seed), names=["Ada", "Bö <&>"]), 11)
    rows = game.state.players[1].rows
    longest = max(range(4), key=lambda slot: rows[slot].is_open * len(rows[slot].cards))
    return played_on(game.play(tx.DiscardRow(longest)), 14)


@pytest.fixture(scope="module")
def game():
    return with_blunder(0)


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_blunder_is_the_worst_mistake(seed):
    worst = analysis.review(with_blunder(seed)).mistakes()[0]
    assert (worst.number, worst.player) == (11, 1)
    assert worst.loss > 0.03
    assert isinstance(worst.played.actions[0], tx.DiscardRow)
    assert not isinstance(worst.better.actions[0], tx.DiscardRow)


def test_a_missed_win_and_a_bad_draw_are_found():
    theirs = [done(40), done(41), range(50, 57)]
    state = position(hand=[9], rows=[done(20), done(30), range(7)], their_rows=theirs)
    [turn] = analysis.review(tx.Game(state, [tx.GrowHand()])).mistakes()
    assert (turn.before[0], turn.better.chance) == (1, 1)
    hands = {0: [21, 24, 27, 70], 1: [3, 5, 36, 38, 50]}
    state = tx.new_position(hands=hands, display=[109, 22, 98], phase=tx.Drawing(1), seed=1)
    [turn] = analysis.review(tx.Game(state, [tx.Take(109)])).mistakes()
    assert (turn.played.actions, turn.better.actions) == ((tx.Take(109),), (tx.Take(22),))


def test_the_card_that_comes_changes_the_luck_but_not_the_loss():
    def drawing(card):
        table = {"hands": {0: [21, 24, 27, 70]}, "display": [5, 55, 98], "phase": tx.Drawing(1)}
        state = tx.new_position(**table, top=[card], seed=1)
        return analysis.review(tx.Game(state, [tx.Draw()])).turns[0]

    lucky, unlucky = drawing(22), drawing(109)
    assert (lucky.loss, lucky.before) == (unlucky.loss, unlucky.before)
    assert lucky.luck > 0 > unlucky.luck


def test_a_transcript_judges_its_own_seat_as_the_game_does(game):
    whole, own = analysis.review(game), analysis.review(game.transcript(1))
    assert own.turns[1::2] == whole.turns[1::2]
    assert {(turn.loss, turn.luck, turn.better) for turn in own.turns[::2]} == {(None, None, None)}
    assert (own.lost, own.luck) == ((None, whole.lost[1]), (None, whole.luck[1]))
    assert "Ada: not judged" in own.text()
    assert analysis.review(game.transcript(None)).lost == (None, None)


def test_the_bots_are_ranked_in_their_true_order():
    bots = [SearchBot(samples=1), "heuristic", "random"]
    lost = [0, 0, 0]
    for seed in range(2):
        found = analysis.review(arena.play_game(bots, seed=seed, max_turns=18))
        lost = [total + each for total, each in zip(lost, found.lost, strict=True)]
    assert lost[0] < lost[1] < lost[2]


@pytest.mark.parametrize("seed", range(8))
def test_any_game_can_be_reviewed_wherever_it_stops(seed):
    rules = random_rules(random.Random(seed)) if seed else tx.STANDARD
    game = steered_game(seed, 2 + seed % 3, rules, max_actions=40)
    for _ in range(min(3, game.action_count)):
        found = analysis.review(game)
        assert len(found.chances) == len(game.turns) + 1
        assert [sum(row) for row in found.chances] == pytest.approx([1] * len(found.chances))
        for turn in found.turns:
            before, after = turn.before[turn.player], turn.after[turn.player]
            assert turn.loss >= 0
            assert after == pytest.approx(before - turn.loss + turn.luck)
        game = game.undo()


def test_a_game_without_a_move_has_a_review():
    found = analysis.review(tx.Game(tx.new_game(3, seed=1)))
    assert (found.turns, found.lost) == ((), (0, 0, 0))
    assert "No turn lost" in found.text()
    assert ElementTree.fromstring(found.svg()).tag == SVG + "svg"


def test_the_chart_has_each_line_and_mistake(game):
    found = analysis.review(game, language="de")
    assert found._repr_svg_().isascii()
    chart = ElementTree.fromstring(found.svg(1))
    lines = [each.get("points").split() for each in chart.iter(SVG + "polyline")][::2]
    assert [len(points) for points in lines] == [15, 15]
    ring = chart.find(SVG + "circle")
    assert f"{ring.get('cx')},{ring.get('cy')}" == lines[1][12]
    assert ring.findtext(SVG + "title").startswith("Zug 12, Bö <&>: ")


def test_bad_arguments_are_refused(game):
    with pytest.raises(tx.WrongTypeError, match="game must be"):
        analysis.review(game.state)
    with pytest.raises(tx.InvalidValueError, match="language must be"):
        analysis.review(game, language="fr")
    with pytest.raises(tx.InvalidValueError, match="count must be"):
        analysis.review(tx.Game(game.start)).mistakes(-1)


def test_the_command_prints_the_review_and_draws_the_chart(game, tmp_path, capsys):
    record, picture = tmp_path / "game.3x8", tmp_path / "chances.svg"
    records.dump(game, record)
    found = analysis.review(game)
    assert main(["replay", str(record), "--review"]) == 0
    assert capsys.readouterr().out == found.text() + "\n"
    assert "Turn 12, Bö <&>: " in found.text()
    assert main(["replay", str(record), "--review", "--svg", str(picture)]) == 0
    assert picture.read_text() == found.svg() + "\n"
    assert main(["replay", str(record), "--review", "--seat", "2", "--language", "de"]) == 0
    assert "Ada: nicht bewertet" in capsys.readouterr().out
    assert main(["replay", str(record), "--review", "--turn", "2"]) != 0
    assert "--review cannot go with" in capsys.readouterr().err


def test_the_chart_is_written_even_if_the_reader_has_gone(game, tmp_path, monkeypatch):
    def closed_pipe(*_):
        raise BrokenPipeError

    record, picture = tmp_path / "game.3x8", tmp_path / "chances.svg"
    records.dump(game, record)
    monkeypatch.setattr(replay, "print", closed_pipe, raising=False)
    replay.configure(parser := argparse.ArgumentParser())
    with pytest.raises(BrokenPipeError):
        replay.run(parser.parse_args([str(record), "--review", "--svg", str(picture)]))
    assert picture.read_text() == analysis.review(game).svg() + "\n"
