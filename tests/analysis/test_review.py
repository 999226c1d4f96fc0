"""Reviews find mistakes, and tell them from luck."""

import argparse
import random
import re
import statistics
from decimal import Decimal
from xml.etree import ElementTree

import attrs
import pytest
from support.play import steered_game
from support.positions import done, position
from support.puzzles import shown

import threex8 as tx
from threex8 import analysis, arena, records
from threex8._cli import main, replay
from threex8._game.generators import random_rules
from threex8.bots import SearchBot

SVG = "{http://www.w3.org/2000/svg}"


FEW_CARDS = tx.Rules(colours=6, cards_per_colour=4, row_length=4, rows_to_win=2, blockers=())


def played_on(game, turns):
    """The game after the network has played up to this turn."""
    bot, rng = SearchBot(samples=0), random.Random(0)
    while not game.state.is_over and game.state.turn < turns:
        game = game.play(bot(tx.view(game.state, game.state.current), rng))
    return game


def with_blunder(seed):
    """Turns 11 and 12 of a game. In the second, the player throws away their longest row."""
    start = played_on(tx.Game(tx.new_game(2, seed=seed)), 10).state
    game = played_on(tx.Game(start, names=["Ada", "Bö <&>"]), 11)
    rows = game.state.players[1].rows
    longest = max(range(4), key=lambda slot: rows[slot].is_open * len(rows[slot].cards))
    return played_on(game.play(tx.DiscardRow(longest)), 12)


@pytest.fixture(scope="module")
def game():
    return with_blunder(0)


@pytest.fixture(scope="module")
def found(game):
    return analysis.review(game)


@pytest.fixture
def record(game, tmp_path):
    records.dump(game.with_comment("mine"), tmp_path / "game.3x8")
    return str(tmp_path / "game.3x8")


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_blunder_is_the_worst_mistake(seed):
    worst = analysis.review(with_blunder(seed)).mistakes()[0]
    assert (worst.number, worst.player) == (11, 1)
    assert worst.loss > 0.03
    assert isinstance(worst.played.actions[0], tx.DiscardRow)
    assert not isinstance(worst.better.actions[0], tx.DiscardRow)


def test_a_win_that_is_passed_up_is_listed_however_little_it_costs(found):
    state = position(hand=[9, 50, 60], rows=[done(20), done(30), range(7)])
    missed = analysis.review(tx.Game(state, [tx.GrowHand()]))
    [turn] = missed.mistakes()
    assert 0 < turn.loss < 0.01
    assert "by passing up a win" in missed.text()
    assert attrs.evolve(found, turns=(*found.turns, turn)).mistakes(1) == (turn,)


def test_the_figures_shown_add_up():
    review = analysis.review(arena.play_game(["random"] * 2, seed=1, max_turns=4))
    totals, mistakes = review.text().split("The worst mistakes:")
    assert any(sum(each.played.loss > 0 for each in turn.choices) > 1 for turn in review.mistakes())
    for mistake in mistakes.split("  Turn ")[1:]:
        lost, *chances = map(Decimal, re.findall(r"\d+\.\d", mistake))
        assert lost == sum(chances[1::2]) - sum(chances[::2])
    for seat, lost in enumerate(re.findall(r"(\S+) lost by", totals)):
        losses = [f"{100 * turn.loss:.1f}" for turn in review.turns if turn.player == seat]
        assert Decimal(lost) == sum(map(Decimal, losses))


def test_a_review_built_with_the_first_fields_still_tells_its_mistakes(found):
    turns = tuple(attrs.evolve(turn, choices=()) for turn in found.turns)
    assert found.mistakes()[0].better.text in attrs.evolve(found, turns=turns).text()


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


def test_drawing_the_card_that_a_rival_needs_is_luck():
    theirs = {"their_rows": [done(0), done(1), [2, 12, 22, 32, 42, 52, 108]], "their_hand": [7, 8]}
    table = {"hand": [61, 63, 75], "rows": [done(3), done(4), [10, 20, 30, 40, 50]], **theirs}

    def luck(card):
        state = position(**table, display=[5, 6, 9], phase=tx.Drawing(1), top=[card])
        return analysis.review(tx.Game(state, [tx.Draw()])).luck[0]

    assert luck(109) > luck(107) + 0.05


@pytest.mark.parametrize(
    ("action", "pile"),
    [(tx.Draw(), "draw pile"), (tx.Take(5), "draw pile"), (tx.Draw(), "reshuffled")],
    ids=["drawn", "turned up", "reshuffled"],
)
def test_luck_averages_zero_over_the_cards_that_could_come(action, pile):
    table = {"hand": [1, 2, 13], "rows": [[0, 4]], "display": [5, 9, 10], "phase": tx.Drawing(1)}
    table |= {"their_hand": [7], "their_rows": [done(20), [19, 21, 22]], "rules": FEW_CARDS}
    lucks = {}
    if pile == "draw pile":
        hidden = position(**table).draw_pile
        states = [position(**table, top=[card]) for card in hidden]
    else:
        hidden = [3, 6, 14, 23]
        states = [position(**table, draw_pile=[], discard=hidden, seed=n) for n in range(12)]
    for state in states:
        game = tx.Game(shown(state, 1) if pile == "draw pile" else state, [action])
        lucks[game.transcript(0).shown[0]] = analysis.review(game).luck[0]
    assert len(lucks) == len(hidden)
    assert max(lucks.values()) > 1e-4
    assert statistics.fmean(lucks.values()) == pytest.approx(0, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["random", "heuristic", "search"])
def test_each_bots_luck_averages_zero(bot):
    games = [arena.play_game([bot] * 2, seed=seed, rules=FEW_CARDS) for seed in range(12)]
    lucks = [turn.luck for game in games for turn in analysis.review(game).turns]
    error = statistics.stdev(lucks) / len(lucks) ** 0.5
    assert abs(statistics.fmean(lucks)) < 2.5 * error < 0.03


def test_a_transcript_judges_its_own_seat_as_the_game_does(game, found):
    whole, own = found, analysis.review(game.transcript(1))
    assert own.turns[1::2] == whole.turns[1::2]
    assert {(turn.loss, turn.luck, turn.better) for turn in own.turns[::2]} == {(None, None, None)}
    assert (own.lost, own.luck) == ((None, whole.lost[1]), (None, whole.luck[1]))
    assert "Ada: not judged" in own.text()
    assert analysis.review(game.transcript(None)).lost == (None, None)


@pytest.mark.slow
def test_the_bots_are_ranked_in_their_true_order():
    bots = [SearchBot(samples=1), "heuristic", "random"]
    lost = [0, 0, 0]
    for seed in range(2):
        found = analysis.review(arena.play_game(bots, seed=seed, max_turns=12))
        lost = [total + each for total, each in zip(lost, found.lost, strict=True)]
    assert lost[0] < lost[1] < lost[2]


@pytest.mark.parametrize("seed", range(8))
def test_any_game_can_be_reviewed_wherever_it_stops(seed):
    rules = random_rules(random.Random(seed)) if seed else tx.STANDARD
    game = steered_game(seed, 2 + seed % 3, rules, max_actions=40 if seed else 6)
    for _ in range(min(3, game.action_count)):
        found = analysis.review(game)
        assert len(found.chances) == len(game.turns) + 1
        assert [sum(row) for row in found.chances] == pytest.approx([1] * len(found.chances))
        for turn in found.turns:
            assert turn.loss == pytest.approx(sum(each.played.loss for each in turn.choices))
            assert turn.loss >= 0
        assert max(found.annotate(game).comments) == game.action_count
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
    assert [len(points) for points in lines] == [3, 3]
    ring = chart.find(SVG + "circle")
    assert f"{ring.get('cx')},{ring.get('cy')}" == lines[1][2]
    assert ring.findtext(SVG + "title").startswith("Zug 12, Bö <&>: ")


def test_progress_is_told_at_the_start_and_after_each_turn(game, found):
    calls = []
    assert analysis.review(game, progress=lambda *counts: calls.append(counts)) == found
    assert calls == [(0, 2), (1, 2), (2, 2)]


def test_bad_arguments_are_refused(game):
    with pytest.raises(tx.WrongTypeError, match="progress must be"):
        analysis.review(game, progress=True)
    with pytest.raises(tx.WrongTypeError, match="game must be"):
        analysis.review(game.state)
    with pytest.raises(tx.InvalidValueError, match="language must be"):
        analysis.review(game, language="fr")
    with pytest.raises(tx.InvalidValueError, match="count must be"):
        analysis.review(tx.Game(game.start)).mistakes(-1)


def test_annotating_keeps_what_was_there(game, found):
    before = game.with_comment("mine").with_tags({"Round": "2"}).end(reason="resigned", winner=0)
    annotated = found.annotate(before)
    assert (annotated.tags, annotated.outcome) == (before.tags, before.outcome)
    assert annotated.comments[game.action_count].startswith("mine\n")
    worst = found.mistakes()[0]
    assert worst.better.text in annotated.comments[game.turns[1].offset + len(worst.played.actions)]
    assert records.loads(records.dumps(annotated)) == annotated == found.annotate(annotated)
    seen = before.transcript(0, notes=True)
    assert found.annotate(seen) == analysis.review(seen).annotate(seen)


def test_only_the_reviewed_game_is_annotated(game, found):
    with pytest.raises(tx.InvalidValueError, match="another game"):
        found.annotate(game.undo())
    with pytest.raises(tx.WrongTypeError, match="game must be"):
        found.annotate(game.state)


def test_the_rough_evaluator_is_named_wherever_a_review_is_shown(found):
    game = tx.Game(tx.new_game(seed=1, rules=FEW_CARDS))
    rough = analysis.review(game)
    assert (found.evaluator, rough.evaluator) == ("network", "formula")
    assert "rough" not in found.text() + found.svg()
    title = ElementTree.fromstring(rough.svg()).findtext(SVG + "title")
    assert all("rough" in text for text in (rough.text(), title, rough.annotate(game).comments[0]))


def test_the_command_saves_the_review_as_a_record_or_a_page(game, found, record, tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["replay", record, "--review", "--annotate", str(out)]) == 0
    assert records.load(out) == found.annotate(game.with_comment("mine"))
    assert capsys.readouterr().out == found.text() + "\n"
    assert main(["replay", record, "--review", "--seat", "2", "--html", "-"]) == 0
    page = capsys.readouterr().out
    assert found.mistakes()[0].better.text in page
    assert "Luck of Ada" not in page
    for options, words in [
        (["--annotate", str(out)], "needs --review"),
        (["--review", "--annotate", record], "would be lost"),
        (["--review", "--annotate", "-", "--svg", "-"], "cannot go with"),
    ]:
        assert main(["replay", record, *options]) != 0
        assert words in capsys.readouterr().err


def test_the_command_prints_the_review_and_draws_the_chart(found, record, tmp_path, capsys):
    picture = tmp_path / "chances.svg"
    assert main(["replay", record, "--review"]) == 0
    assert capsys.readouterr().out == found.text() + "\n"
    assert "Turn 12, Bö <&>: " in found.text()
    assert main(["replay", record, "--review", "--svg", str(picture)]) == 0
    assert picture.read_text() == found.svg() + "\n"
    assert main(["replay", record, "--review", "--seat", "2", "--language", "de"]) == 0
    assert "Ada: nicht bewertet" in capsys.readouterr().out
    assert main(["replay", record, "--review", "--turn", "2"]) != 0
    assert "--review cannot go with" in capsys.readouterr().err


def test_the_chart_is_written_even_if_the_reader_has_gone(found, record, tmp_path, monkeypatch):
    def closed_pipe(*_):
        raise BrokenPipeError

    picture = tmp_path / "chances.svg"
    monkeypatch.setattr(replay, "print", closed_pipe, raising=False)
    replay.configure(parser := argparse.ArgumentParser())
    with pytest.raises(BrokenPipeError):
        replay.run(parser.parse_args([record, "--review", "--svg", str(picture)]))
    assert picture.read_text() == found.svg() + "\n"
