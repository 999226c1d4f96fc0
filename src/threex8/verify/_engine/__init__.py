"""The proof that the loaded code does what the model does."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import threex8 as tx
from threex8.verify._deciding import Obligation
from threex8.verify._engine import applying, inputs, showing
from threex8.verify._engine.scenes import Scene, evaluator
from threex8.verify._model.steps import ACTIONS
from threex8.verify._terms import all_of


def obligations(rules: tx.Rules, seats: list[tuple[int, int]]) -> Iterator[Obligation]:
    """For each of these numbers of players, with that seat to move."""
    m, shared = evaluator(rules), defaultdict[int, dict[Any, Any]](dict)
    for players, mover in seats:
        scene = Scene(m, rules, players, mover, shared[players])
        if mover == 0:
            used = all_of(scene.everywhere, inputs.limits_hold(scene.table))
            yield scene.obligation("premises", "", used, needed=scene.valid, is_about_moves=True)
            yield from showing.of_redact(scene)
        yield from showing.of_view(scene)
        for name in ACTIONS:
            yield from applying.of_action(scene, name)
        yield from applying.of_other_classes(scene)
        yield from showing.of_legal_actions(scene)
        yield scene.no_path_lost()
