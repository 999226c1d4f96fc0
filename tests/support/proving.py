"""Planting a fault in the engine, and proving one topic of the engine's proof."""

import contextlib
import functools
import itertools

from support.rewriting import rewrite
from support.tiny import SMALL

from threex8 import verify
from threex8._core import speed
from threex8.verify import _proof
from threex8.verify._deciding import Prover
from threex8.verify._engine import applying, dealing, facts, refusing, scenes, showing

one_prover = functools.cache(Prover)
TOPICS = {
    "list": showing.of_legal_actions,
    "view": showing.of_view,
    "redact": showing.of_redact,
    "classes": refusing.of_other_classes,
    "arguments": refusing.of_bad_arguments,
    "deal": dealing.of_new_game,
    "facts": lambda scene: [facts.obligation(*each, 2) for each in facts.faults().items()],
}


def planting(monkeypatch):
    """A fixture. The tests share a prover, which asks only about what an edit has changed."""
    monkeypatch.setattr(_proof, "Prover", one_prover)
    speed._cached_choices.cache_clear()
    yield lambda *edits: [rewrite(monkeypatch, *edit) for edit in edits]
    speed._cached_choices.cache_clear()


def first_failure(topic, players=2, mover=0, *, rules=SMALL):
    """Of the obligations about an action, or about one of the other topics."""
    scene = scenes.Scene(scenes.Stage(rules), players, mover)
    asked = TOPICS[topic](scene) if topic in TOPICS else applying.of_action(scene, topic)
    asked = itertools.chain(asked, (scene.no_path_lost() for _ in range(1)))
    with contextlib.closing(one_prover(300).results(asked)) as results:
        return next((r for _, r in results if r.outcome is not verify.Outcome.PROVED), None)
