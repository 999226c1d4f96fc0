"""The manual's companion for the printed game, used as its player would."""

import ast
import random
import subprocess
import sys
from pathlib import Path

from support.play import steered_game

import threex8 as tx
from threex8 import codec, messages, notation, records

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def run(script, argument, lines, *options):
    command = [sys.executable, EXAMPLES / script, argument, *options]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_it_uses_public_names_and_knows_no_action_phase_or_setting():
    nodes = list(ast.walk(ast.parse((EXAMPLES / "companion.py").read_text(encoding="utf-8"))))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    assert not [name for name in attributes | modules | imported if "._" in f".{name}"]
    kinds = {kind.__name__ for kind in (tx.Action | tx.Phase | tx.Event).__args__}
    assert not attributes & {*kinds, "phase", "rows", "hand_size", "display_size", "row_length"}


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


def test_the_companion_takes_house_rules_and_never_ignores_them(tmp_path):
    rules = tx.Rules(colours=5, blockers=tx.STANDARD.blockers[:1])
    path, house, other = tmp_path / "sunday.3x8", tmp_path / "house.json", tmp_path / "other.json"
    codec.dump(rules, house)
    codec.dump(tx.STANDARD, other)
    run("companion.py", path, ["Ada Bo", "Bo", "1 2 3 X0 / 4 5 6"], "--rules", house)
    seen = records.load(path, tx.Transcript).view
    assert (seen.rules, seen.hand) == (rules, (1, 2, 3, 50))
    saved = path.read_bytes()
    for options, cause in [
        (["--rules", other], "a game with other rules"),
        (["--rules", "missing.json"], "missing.json"),
        (["--rule-set"], "unrecognized"),
    ]:
        command = [sys.executable, EXAMPLES / "companion.py", path, *options]
        done = subprocess.run(command, input="", capture_output=True, text=True)
        assert (done.returncode, cause in done.stderr, path.read_bytes()) == (2, True, saved)
