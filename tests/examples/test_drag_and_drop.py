"""The frontend guide's loop, with a scripted hand in the place of pygame."""

import random
import re
from pathlib import Path
from types import SimpleNamespace

import threex8 as tx
from threex8 import bots, messages

GUIDE = Path(__file__).parents[2] / "docs" / "guides" / "frontend.md"
[LOOP] = re.findall(r"(?s)```python\n(.*?)```", GUIDE.read_text("utf-8"))


def gestures(view, action):
    """Mouse events for an action. A position is a place with its cards, or a button's action."""
    drag = tx.drag(view, action)
    if drag is None:
        return [("down", action), ("up", action)]
    *clicked, dragged = drag.cards if drag.source.kind == "hand" else drag.cards[:1]
    events = [(kind, (drag.source, [card])) for card in clicked for kind in ("down", "up")]
    return [*events, ("down", (drag.source, [dragged])), ("up", (drag.target, []))]


def test_the_loop_plays_a_whole_game_with_every_kind_of_drag():
    rng, meant, notes = random.Random(2), [], set()

    def mouse():
        yield from gestures(tx.view(names["game"].play(tx.GrowHand()).state, 0), tx.Draw())
        while True:
            view = tx.view(names["game"].state, 0)
            tried = set(map(type, meant))
            new = [action for action in tx.legal_actions(view) if type(action) not in tried]
            meant.append(new[0] if new else bots.HeuristicBot()(view, rng))
            yield from gestures(view, meant[-1])

    events = (SimpleNamespace(type=kind, pos=position) for kind, position in mouse())
    names = {
        "tx": tx,
        "messages": messages,
        "pygame": SimpleNamespace(
            MOUSEBUTTONDOWN="down", MOUSEBUTTONUP="up", event=SimpleNamespace(wait=events.__next__)
        ),
        "game": tx.Game(tx.new_position(hands={0: [5, 110, 112, 114, 116, 118]}, seed=5)),
        "ME": 0,
        "bot": bots.HeuristicBot(),
        "rng": rng,
        "draw": lambda layout, hints, note: notes.add(note),
        "animate": lambda layout, move: None,
        "place_at": lambda position, layout: (
            position if isinstance(position, tuple) else (None, [])
        ),
        "button_at": lambda position: position,
    }
    exec(LOOP, names)
    game = names["game"]
    assert [each for turn in game.turns if turn.player == 0 for each in turn.actions] == meant
    assert set(map(type, meant)) == set(tx.Action.__args__) - {tx.Pass}
    assert names["layout"] == tx.layout(tx.view(game.state, 0))
    assert notes == {"", str(tx.Violation(tx.Reason.NO_DRAW_OWED))}
