"""The option --rules, and the command that shows what was entered."""

import json
import shlex
from pathlib import Path

import pytest

import threex8 as tx
from threex8 import codec
from threex8._cli import main

SHORT = '{"row_length": 3, "rows_to_win": 1}'
NINE = codec.dumps(tx.Rules(blockers=tx.STANDARD.blockers[:9], row_length=3, rows_to_win=1))
MISCOUNT = "warning: The printed game has 10 blockers, but these rules have 9.\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(words), *capsys.readouterr())


@pytest.mark.parametrize("given", [SHORT, f" {SHORT}\n", f"'{SHORT}'", "short.json", "{a}.json"])
def test_rules_are_json_or_a_file(run, given):
    Path("short.json").write_text(SHORT)
    Path("{a}.json").write_text(SHORT)
    status, out, error = run("rules", "--json", "--rules", given)
    assert (status, codec.loads(out), error) == (0, tx.Rules(row_length=3, rows_to_win=1), "")


@pytest.mark.parametrize("command", ["rules", "demo", "arena random random"])
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ('{"row_lenght": 5}', '--rules: unknown field "row_lenght" (did you mean "row_length"?)'),
        ("{row_length: 5}", "if your shell removes the quotes, give a file"),
        ("missing.json", "missing.json: No such file"),
    ],
)
def test_every_command_reads_them_alike(run, command, given, expected):
    status, out, error = run(*command.split(), "--rules", given)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert expected in error


@pytest.mark.parametrize("command", ["rules", "demo", "arena random random --games 2 --workers 1"])
def test_nine_blockers_get_a_remark(run, command):
    status, _, error = run(*command.split(), "--rules", NINE)
    assert status == 0
    assert error.startswith(f"threex8 {command.split()[0]}: {MISCOUNT}")


def test_a_demo_under_house_rules_says_how_to_see_it_again(run):
    _, out, _ = run("demo", "--rules", SHORT)
    assert run(*shlex.split(out.splitlines()[0])[1:])[1] == out != run("demo", "--seed", "7")[1]
    assert "--rules" in out.splitlines()[0]


def test_what_was_entered_is_shown(run):
    data = json.loads(run("rules", "--json")[1]) | {"hand_size": 6}
    data["blockers"][0]["first"] = {"background": 7, "forbids": [7, 8, 10]}
    status, out, error = run("rules", "--rules", json.dumps(data))
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert (status, error) == (0, "")
    assert {"row_length 8", "hand_size 6 (standard: 4)", "blockers 10"} < set(lines)
    assert lines[-10] == "X0 on 70-79 forbids 70-89, 100-109; on 10-19 forbids 10-39"


def test_what_no_printed_card_has_gets_a_remark(run):
    cards = list(tx.STANDARD.blockers)
    cards[4] = tx.Blocker(cards[1].second, cards[1].first)
    cards[7] = tx.Blocker(tx.Half(5, [5]), cards[7].second)
    assert run("rules", "--rules", codec.dumps(tx.Rules(blockers=cards)))[2].splitlines() == [
        "threex8 rules: warning: X4 is the same card as X1",
        "threex8 rules: warning: X7 on 50-59 forbids 50-59, but a printed half has 2 or 3 colours",
    ]


@pytest.mark.parametrize(
    "changes", [{}, {"blockers": ()}, {"colours": 12, "blockers": tx.STANDARD.blockers[:1] * 2}]
)
def test_other_decks_get_none(run, changes):
    assert run("rules", "--rules", codec.dumps(tx.Rules(**changes)))[::2] == (0, "")
