"""The proof that the loaded code does what the model does.

- ``inputs`` makes the symbolic states, actions and events that the engine's functions are run on.
- ``scenes`` turns what the evaluator finds into obligations, and ``sameness`` compares values.
- ``facts``, ``dealing``, ``applying``, ``showing`` and ``refusing`` each have some of the claims.
- ``confirming`` runs the real engine on a solver's counterexample.
"""

from collections.abc import Iterator

import threex8 as tx
from threex8.verify._deciding import Obligation
from threex8.verify._engine import applying, dealing, facts, refusing, showing
from threex8.verify._engine.scenes import Scene, Stage
from threex8.verify._model.steps import ACTIONS


def obligations(rules: tx.Rules, seats: list[tuple[int, int]]) -> Iterator[Obligation]:
    """Everything to prove for each of these numbers of players, with that seat to move."""
    faults = facts.faults()
    for players in dict.fromkeys(players for players, _ in seats):
        for claim, fault in faults.items():
            yield facts.obligation(claim, fault, players)
        if any(faults.values()):
            return  # the other obligations would be about something else than the engine

    stage = Stage(rules)
    for players, mover in seats:
        scene = Scene(stage, players, mover)
        if mover == 0:
            yield scene.has_its_premises()
            yield from showing.of_redact(scene)
        yield from dealing.of_new_game(scene)
        yield from showing.of_view(scene)
        yield from refusing.of_bad_arguments(scene)
        for name in ACTIONS:
            yield from applying.of_action(scene, name)
        yield from refusing.of_other_classes(scene)
        yield from showing.of_legal_actions(scene)
        yield scene.no_path_lost()
