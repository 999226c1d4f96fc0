"""threex8 verify."""

import functools
import re
import subprocess
import sys

import attrs
import pytest
import z3
from support.tiny import tiny

from threex8 import codec, verify
from threex8._cli import main
from threex8._core.table import Table
from threex8.verify._model import steps

proof_of, engine_proof_of = functools.cache(verify.prove), functools.cache(verify.prove_engine)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """The engine is proved once, as it is, unless a test puts `prove_engine` back."""
    proof = engine_proof_of(tiny(), players=2)
    monkeypatch.setattr(verify, "prove_engine", lambda *_, **__: proof)

    def command(*options, rules=None):
        codec.dump(rules or tiny(), path := tmp_path / "house.json")
        status = main(["verify", "--rules", str(path), "--transitions", "200", *options])
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def _proved_once(monkeypatch):
    monkeypatch.setattr(
        verify, "prove", lambda rules, players, **_: proof_of(rules, players=players)
    )


def test_house_rules_are_proved_compared_searched_and_exported(run, tmp_path):
    folder = tmp_path / "new" / "smt"
    status, out, err = run("--players", "2", "--search", "--smtlib", str(folder))
    assert status == 0
    assert out.startswith("House rules: 3 cards, 2 players\n")
    assert re.search(r"Every card is in exactly one place +8 proved\n", out)
    assert "the engine agrees with the model on 200 transitions" in out
    assert re.search(r"apply reaches the model's next state +20 proved\n", out)
    assert "Search, 2 players: no fault in all 414 states" in out
    assert "A win stays reachable from every state." in out
    assert "Only tested, and not by this command: follow, advance, and all" in out
    assert re.search(r"\nVerified \(\d+ s\)\.\n$", out)
    assert err.startswith("Proving the model...\nProving the engine...\n")
    assert "\x1b" not in out + err

    totals = re.findall(r"Proof of the \w+: (\d+) of \1 ", out)
    assert len(list(folder.iterdir())) == sum(map(int, totals))
    for name, answer in ("2p-one_place-next_player", z3.unsat), ("2p-not_vacuous-Play", z3.sat):
        solver = z3.Solver()
        solver.from_file(str(folder / f"{name}.smt2"))
        assert solver.check() == answer
        assert f"(set-info :status {answer})" in (folder / f"{name}.smt2").read_text()


def test_a_failed_proof_prints_a_counterexample(run, monkeypatch):
    monkeypatch.setattr(steps, "spend", lambda table, cards: table)
    status, out, _ = run("--players", "2")
    assert status == 1
    assert re.search(r"Every card is in exactly one place +1 FAILED\n", out)
    assert "failed: Every card is in exactly one place (one_place, Play, 2 players)\nBefore:" in out
    assert "NOT VERIFIED" in out.splitlines()[-1]


def test_an_unknown_is_not_a_pass(run, monkeypatch):
    results = proof_of(tiny(), players=2).results
    unknown = [
        attrs.evolve(result, outcome=verify.Outcome.UNKNOWN, detail="timeout")
        for result in results[:7]
    ]
    monkeypatch.setattr(verify, "prove", lambda *_, **__: verify.Proof((*unknown, *results[7:])))
    status, out, _ = run("--players", "2")
    assert status == 1
    assert "1 UNKNOWN" in out
    assert "...and 2 more unknown.\nA longer --timeout" in out


@pytest.mark.usefixtures("_proved_once")
def test_a_faulty_engine_fails(run, monkeypatch):
    monkeypatch.setattr(verify, "prove_engine", engine_proof_of.__wrapped__)
    monkeypatch.setattr(Table, "complete_row", lambda *_: None)
    status, out, _ = run("--players", "2", "--search")
    assert status == 1
    assert "It stopped at the first that is not.\n\nfailed: apply " in out
    assert "the engine DIFFERS from the model.\n" in out
    assert "Search, 2 players: FAULT.\nThis state has a broken invariant 'rows'" in out


@pytest.mark.usefixtures("_proved_once")
def test_one_is_singular(run):
    _, out, _ = run("--players", "2", "--transitions", "1")
    assert re.search(r"on 1 transition, .* and 1 deal\.", out)


@pytest.mark.usefixtures("_proved_once")
def test_an_incomplete_search_fails(run):
    status, out, _ = run("--players", "2", "--search", "--max-states", "10")
    assert status == 1
    assert "INCOMPLETE" in out


def test_rules_under_which_nobody_can_win_are_pointed_out(run, monkeypatch):
    monkeypatch.setattr(verify, "prove", lambda *_, **__: proof_of(tiny(), players=2))
    status, out, _ = run("--players", "2", "--search", rules=tiny(row_length=3))
    assert status == 0
    assert re.search(r"Nobody can win from [\d,]+ of them, such as this one\.\nPosition:", out)


@pytest.mark.usefixtures("_proved_once")
def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setenv("TERM", "xterm")
    status, _, err = run("--players", "2")
    assert status == 0
    assert "1/200" in err


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--rules", "missing.json"], 1, "missing.json: No such file"),
        (["--rules", "typo.json"], 1, "typo.json: "),
        (["--rules", "three.json", "--players", "4"], 1, "dealing to 4 players takes 4 cards"),
        (["--search"], 1, "at most 8 cards"),
        (["--smtlib", "typo.json"], 1, "typo.json: File exists"),
        (["--players", "5"], 2, "--players"),
        (["--timeout", "nan"], 2, "--timeout: must be a number from"),
        (["--transitions", "0"], 2, "--transitions: must be a whole number from 1"),
        (["--max-states", "many"], 2, "--max-states: must be a whole number from 1"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(
    options, status, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "typo.json").write_text('{"row_lenght": 5}')
    codec.dump(tiny(), "three.json")
    with pytest.raises(SystemExit) as caught:
        sys.exit(main(["verify", *options]))
    out, err = capsys.readouterr()
    assert (caught.value.code, out, err.count("\n")) == (status, "", 1)
    assert message in err


def test_without_z3_it_names_the_extra():
    program = "import sys; sys.modules['z3'] = None; from threex8._cli import main; exit(main())"
    done = subprocess.run([sys.executable, "-c", program, "verify"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "threex8[verify]" in done.stderr
