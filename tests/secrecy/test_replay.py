"""`threex8 replay` shows a seat the same for twin games, with every mix of its options."""

import argparse
import contextlib
import functools
import io
import itertools
import random
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given
from support.play import steered_game
from support.twins import Twins, examples, twin_start, twins, with_secret_notes

import threex8 as tx
from threex8 import analysis, records, render
from threex8._cli import main, replay

BY_NAME = {"--notes", "--reveal"}  # whoever gives these asks for secrets
PARSER = argparse.ArgumentParser(add_help=False, exit_on_error=False)
replay.configure(PARSER)


def uses(option):
    """The ways to give an option. A new kind of option fails here until it is added."""
    flag = option.option_strings[0]
    if option.nargs == 0:
        return [[flag]]
    if option.choices:
        return [[flag, option.choices[-1]]]
    if flag in ("--seat", "--player"):
        return [[flag, "SEAT"]]
    return [[flag, value] for value in {"N": ["1"], "OUT": ["-", "out"]}[option.metavar]]


@functools.cache
def mixes():
    """Each mix of options that the command does not refuse before it reads the game."""
    options = [each for each in PARSER._actions if each.option_strings]
    choices = [[[], *uses(each)] for each in options if not BY_NAME & {*each.option_strings}]
    found = []
    for chosen in itertools.product(*choices):
        mix = [word for words in chosen for word in words]
        with contextlib.suppress(argparse.ArgumentError, tx.InvalidValueError):
            replay._check_options(parsed(mix, seat=0))
            found.append(mix)
    return found


def parsed(mix, seat):
    return PARSER.parse_args(["game", *(f"{seat + 1}" if w == "SEAT" else w for w in mix)])


def outputs(game, seat, mixes):
    """For each mix, the status, all that is printed, and the file that is written."""
    found = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        records.dump(game, "game")
        stored, out = Path("game").read_bytes(), Path("out")
        for mix in mixes:
            printed = io.StringIO()
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                status = replay.run(parsed(mix, seat))
            found[" ".join(mix)] = status, printed.getvalue(), out.exists() and out.read_bytes()
            out.unlink(missing_ok=True)
        assert Path("game").read_bytes() == stored
    return found


@contextlib.contextmanager
def remembering():
    """Many mixes ask for the same review or page. Both are pure, so each is made once."""
    with (
        mock.patch.object(analysis, "review", cached(analysis.review)),
        mock.patch.object(render, "html", cached(render.html)),
    ):
        yield


def cached(function):
    remembered = functools.cache(function)
    return lambda game, progress=None, **options: remembered(game, **options)


def check(pair, chosen):
    with remembering():
        one, other = (outputs(game, pair.seat or 0, chosen) for game in pair[:2])
    assert [mix for mix in one if one[mix] != other[mix]] == []
    assert [mix for mix, (status, _, _) in one.items() if status] == []


def worked_twins(seat):
    """A game with mistakes of both players, whose review names cards that are never shown."""
    game = steered_game(3, 2, max_actions=7)
    starts = game.start, twin_start(game, seat, random.Random(1))
    return Twins(*(with_secret_notes(start, game.actions) for start in starts), seat)


@examples(2)
@given(twins(max_actions=20, spectator=False))
@example(worked_twins(1))
def test_a_player_is_shown_the_same(pair):
    check(pair, [mix for mix in mixes() if "SEAT" in mix])


@examples(2)
@given(twins(max_actions=20, spectator=True))
@example(worked_twins(None))
def test_a_spectator_is_shown_the_same(pair):
    check(pair, [mix for mix in mixes() if "--spectator" in mix])


def test_with_no_seat_only_the_comments_and_a_review_tell_secrets():
    one, other, _ = worked_twins(None)
    pair = Twins(*(tx.Game(game.start, game.actions) for game in (one, other)), None)
    check(pair, [mix for mix in mixes() if not {"SEAT", "--spectator", "--review"} & {*mix}])


@pytest.mark.parametrize("output", ["--html", "--annotate"])
def test_a_review_that_names_every_hand_says_so(output):
    game = worked_twins(None).one
    mixes = [["--review", output, "-", *more] for more in ([], ["--seat", "1"], ["--spectator"])]
    warns = ["from every hand" in printed for _, printed, _ in outputs(game, 0, mixes).values()]
    assert warns == [True, False, False]


@pytest.mark.parametrize("name", ["game.3x8", "game.txt"])
@pytest.mark.parametrize("preface", ["", "Sunday's game\n" * 9000], ids=["alone", "after prose"])
def test_the_input_is_never_replaced_by_a_record_that_holds_less(tmp_path, capsys, name, preface):
    path = tmp_path / name
    path.write_text(preface + records.dumps(worked_twins(1).one), encoding="utf-8")
    stored = path.read_bytes()
    assert main(["replay", str(path), "--review", "--seat", "2", "--annotate", str(path)]) != 0
    assert "would be lost" in capsys.readouterr().err
    assert path.read_bytes() == stored
