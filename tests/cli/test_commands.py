"""What all commands have in common, and the demo."""

import errno
import os
import re
import shlex
import subprocess
import sys

import pytest

import threex8 as tx
from threex8._cli import main

COMMANDS = ["demo", "play", "replay", "rules", "arena", "verify"]
WITHOUT_EXTRAS = """
import sys
extras = "textual rich z3 hypothesis pettingzoo gymnasium pyspiel numpy"
sys.modules.update(dict.fromkeys(extras.split()))
"""


def threex8(*arguments, setup="", **options):
    program = f"{setup}\nimport runpy; runpy.run_module('threex8', run_name='__main__')"
    options = {"capture_output": "stdout" not in options, "text": True, **options}
    return subprocess.run([sys.executable, "-c", program, *arguments], **options)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_demo_tells_a_whole_game_and_names_the_winner(players, capsys):
    assert main(["demo", "--seed", "7", "--players", str(players)]) == 0
    story = capsys.readouterr().out
    winner, turns = re.search(r"Player (\d) wins in turn (\d+)\.\n$", story).groups()
    assert 1 <= int(winner) <= players
    assert re.findall(r"(?m)^ *(\d+)\. ", story) == [str(n + 1) for n in range(int(turns))]


def test_the_demo_prints_the_same_every_time_and_needs_no_extra():
    runs = [
        threex8("demo", "--seed", "7", setup=WITHOUT_EXTRAS, env={**os.environ, **variables})
        for variables in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    ]
    assert [run.returncode for run in runs] == [0, 0]
    assert runs[0].stdout == runs[1].stdout
    assert "\x1b" not in runs[0].stdout


def test_a_demo_without_a_seed_says_how_to_see_it_again(capsys):
    main(["demo"])
    story = capsys.readouterr().out
    main(story.splitlines()[0].split()[1:])
    assert capsys.readouterr().out == story


@pytest.mark.parametrize("command", COMMANDS)
def test_help_needs_no_extra(command):
    run = threex8(command, "--help", setup=WITHOUT_EXTRAS)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith(f"usage: threex8 {command}")


def test_the_version():
    assert threex8("--version").stdout == f"threex8 {tx.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ([], 2, "required: COMMAND"),
        (["deal"], 2, "invalid choice: 'deal'"),
        (["demo", "--seed", "seven"], 2, "invalid int value: 'seven'"),
        (["demo", "--player", "3"], 2, "unrecognized arguments"),
        (["demo", "--players", "5"], 1, "players must be from 2 to 4, not 5"),
        (["demo", "--seed", "-1"], 1, "seed must be from 0"),
        (["replay", "no such\nfile"], 1, "no such file: No such file"),
        (["verify"], 1, 'pip install "threex8[verify]"'),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, complaint):
    run = threex8(*arguments, setup=WITHOUT_EXTRAS)
    assert (run.returncode, run.stdout) == (status, "")
    [line] = run.stderr.splitlines()
    assert complaint in line


@pytest.mark.parametrize(
    ("module", "extra"),
    [
        ("strategies", "strategies"),
        ("verify", "verify"),
        ("adapters.pettingzoo", "pettingzoo"),
        ("adapters.openspiel", "openspiel"),
    ],
)
def test_a_module_without_its_extra_says_which_to_install(module, extra):
    run = threex8(setup=f"{WITHOUT_EXTRAS}\nimport threex8.{module}")
    assert f'pip install "threex8[{extra}]"' in run.stderr.splitlines()[-1]


def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    run = threex8("demo", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, "")


def threex8_in_a_shell(rest):
    command = f"{shlex.quote(sys.executable)} -m threex8 {rest}"
    return subprocess.run(command, shell=True, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("rest", "problem"),
    [
        ("rules >&-", "standard input or output is closed"),
        ("replay - <&-", "standard input or output is closed"),
        ("rules 1</dev/null", os.strerror(errno.EBADF)),  # open, but only for reading
        ("rules 1</dev/null <&-", os.strerror(errno.EBADF)),  # the closed stream is not used
    ],
)
def test_only_a_closed_standard_stream_is_called_closed(rest, problem):
    run = threex8_in_a_shell(rest)
    [line] = run.stderr.splitlines()
    assert run.returncode == 1
    assert line.endswith(problem)


def test_any_other_bad_descriptor_is_reported_as_it_is(monkeypatch, capsys):
    error = OSError(errno.EBADF, os.strerror(errno.EBADF))

    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(tx, "new_game", fail)
    assert main(["demo"]) == 1
    assert capsys.readouterr().err == f"threex8 demo: {error}\n"
