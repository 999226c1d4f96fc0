"""The manual's chat table and its companion for the printed game, used as their players would."""

import ast
import functools
import random
import runpy
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.play import steered_game

import threex8 as tx
from threex8 import messages, notation, records

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def run(script, argument, lines):
    command = [sys.executable, EXAMPLES / script, argument]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("script", ["chat_table.py", "companion.py"])
def test_an_example_uses_public_names_and_knows_no_action_phase_or_setting(script):
    nodes = list(ast.walk(ast.parse((EXAMPLES / script).read_text(encoding="utf-8"))))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    assert not [name for name in attributes | modules | imported if "._" in f".{name}"]
    kinds = {kind.__name__ for kind in (tx.Action | tx.Phase | tx.Event).__args__}
    assert not attributes & {*kinds, "phase", "rows", "hand_size", "display_size", "row_length"}


@pytest.fixture
def say(tmp_path, monkeypatch):
    """Send a message. Each has its own connection, as if the server had been restarted."""
    monkeypatch.setattr(tx, "new_game", functools.partial(tx.new_game, seed=7))
    chat = runpy.run_path(str(EXAMPLES / "chat_table.py"))

    def say(user, text, room="den"):
        with closing(chat["connect"](tmp_path / "games.db")) as db:
            return chat["reply"](db, room, user, text)

    return say


def test_typed_turns_a_take_back_a_resignation_and_a_rematch(say):
    assert "Hand: 34 | 40 | 59 | 89" in say("Ada", "new Bo")
    assert say("Bo", "grow, draw") == "It is not your turn"
    assert "You do not hold 35" in say("Ada", "play 35 A, draw")
    assert say("Ada", "play 34 A, draw").startswith("1. Ada plays 34 to row A and draws 16.")
    assert "only for your own last turn" in say("Bo", "undo")
    assert "must type 'allow'" in say("Ada", "undo")
    assert "Nobody else has asked" in say("Ada", "allow")
    assert say("Bo", "allow") == "The game is unfinished: Ada is to move."
    assert "Nobody else has asked" in say("Bo", "allow")
    assert "plays 40 to row B and takes 39" in say("Ada", "lege 40 B, nimm 39")
    assert say("Ada", "rematch") == "A game is still going on here"
    assert "in no game here" in say("Cy", "resign")
    assert "in no game here" in say("Ada", "table", room="attic")
    assert say("Bo", "resign").endswith("Bo has resigned, and Ada wins.")
    assert say("Bo", "grow, draw") == "The game is over"
    assert say("Ada", "rematch").startswith("Turn 1: Bo is to move")
    assert say("Bo", "grow").startswith("Turn 1: Bo is to draw 1 card\nDisplay: ")


def test_a_whole_game_by_chat_gives_each_player_only_their_own_history(say):
    names = ["Ada", "Bo", "Cy"]
    say("Ada", "new Bo Cy")
    game = tx.Game(tx.new_game(3), steered_game(7, 3).actions, names=names)
    for turn in game.turns:
        # The cards that growing turns up must be seen before one of them can be taken.
        for part in notation.dumps_turn(turn.actions).replace("grow, ", "grow\n").splitlines():
            answer = say(names[turn.player], part.replace("skip, draw", "draw"))
    assert answer.endswith(f"{names[game.outcome.winner]} wins in turn {len(game.turns)}.")
    for seat, name in enumerate(names):
        history = say(name, "history")
        assert "Seed" not in history
        assert records.loads(history, tx.Transcript) == game.transcript(seat)


def test_the_chat_table_runs_as_a_script(tmp_path):
    said = run("chat_table.py", tmp_path / "games.db", ["Ada: new Bo", "Ada: grow, draw"])
    assert "The game is unfinished: Bo is to move." in said


def lines_for(game, seat):
    """Each turn as someone in this seat would type it."""
    for turn in game.turns:
        parts = []
        for done, action in enumerate(turn.actions, turn.offset):
            words, refills = [notation.dumps(action)], []
            for event in tx.step(game.states[done], action)[1]:
                if isinstance(event, tx.DisplayRefilled):
                    refills.append(messages.card_name(event.card))
                elif isinstance(event, tx.CardDrawn) and event.player == seat:
                    words.append(messages.card_name(event.card))
            parts.append(" ".join(words) + (f" ({' '.join(refills)})" if refills else ""))
        yield ", ".join(parts).replace("skip, draw", "draw").replace("skip, take", "take")


def test_the_companion_follows_four_players_through_a_reshuffle_and_survives_typos(tmp_path):
    game, rng = steered_game(0, 4).with_names(["Ada", "Bo", "Cy", "Di"]), random.Random(0)
    assert game.state.shuffles
    start = tx.view(game.start, 2)
    cards = " / ".join(" ".join(map(messages.card_name, c)) for c in (start.hand, start.display))
    lines = ["Ada", "Ada Bo Cy Di", "Cu", "Cy", "1 2 3 / 4 5 6", cards]
    mistakes = 3
    for line in lines_for(game, 2):
        if rng.random() < 0.3:
            # A slip at the end of a line must not leave its first actions played.
            lines.append(rng.choice([f"{line}, drw", f"{line} (200)", f"{line}, pass", "plya 5 A"]))
            mistakes += 1
        lines += [line, "undo", line] if rng.random() < 0.1 else [line]

    path, half = tmp_path / "sunday.3x8", len(lines) // 2
    said = run("companion.py", path, lines[:half]) + run("companion.py", path, lines[half:])
    assert records.load(path, tx.Transcript) == game.transcript(2)
    assert said.count("! ") == mistakes > 20
    assert "the discard pile is reshuffled" in said
    assert said.endswith(f"{game.names[game.outcome.winner]} has won> ")
