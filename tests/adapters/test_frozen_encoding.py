"""Trained agents depend on version 1 of the encoding. The sample must never be written anew."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest

import threex8 as tx
from threex8.adapters.encoding import Encoding

SAMPLE = json.loads((Path(__file__).parents[1] / "samples" / "encoding-v1.json").read_bytes())


def replay(players, rules, seed, numbers):
    """The encoding, the last state, and a digest of all that every seat was shown on the way."""
    encoding, state = Encoding(players, rules=rules), tx.new_game(players, seed=seed, rules=rules)
    digest, pending = hashlib.sha256("\n".join(encoding.names).encode()), []
    for number in [*numbers, None]:
        for seat in range(players):
            view, own = tx.view(state, seat), pending if seat == state.current else []
            digest.update(encoding.observe(view, own).astype("<f4").tobytes())
            digest.update(encoding.mask(view, own).tobytes())
        if number is not None:
            pending.append(number)
            if action := encoding.decode(tx.view(state, state.current), pending):
                state, pending = tx.apply(state, action), []
    return encoding, state, digest.hexdigest()


@pytest.mark.parametrize("game", SAMPLE["games"], ids=lambda game: f"{game['players']} players")
def test_a_stored_game_is_shown_and_played_as_it_was(game):
    numbers = map(int, game["numbers"].split())
    encoding, end, digest = replay(
        game["players"], tx.Rules(**game["rules"]), game["seed"], numbers
    )
    places = encoding.sections(np.arange(encoding.observation_size))
    layout = {name: [int(part.min()), *part.shape] for name, part in places.items()}
    assert layout == game["start_and_shape"]
    assert (end.winner, digest) == (game["winner"], game["sha256"])


def test_the_manual_has_the_layout():
    page = (Path(__file__).parents[2] / "docs" / "reference" / "adapters.md").read_text("utf-8")
    listed = re.findall(r"(?m)^\| `(\w+)` \| [^|`]+ \| (\d+) \|", page)
    layout = SAMPLE["games"][0]["start_and_shape"]
    assert listed == [(name, str(start)) for name, (start, *_) in layout.items()]
