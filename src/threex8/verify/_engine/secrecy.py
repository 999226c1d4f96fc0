"""V1 as non-interference: inputs that differ only in what a seat cannot see give one result."""

from collections.abc import Iterator

import attrs
import z3

import threex8 as tx
from threex8.verify import _counterexamples
from threex8.verify._engine import premises, states
from threex8.verify._engine.questions import Question, Scene, run, taken, when
from threex8.verify._model.cards import size
from threex8.verify._oracle import DisagreementError, Oracle
from threex8.verify._symbolic import integers
from threex8.verify._symbolic.logic import all_of
from threex8.verify._symbolic.values import Record


def questions(scene: Scene) -> Iterator[Question]:
    for viewer in *range(scene.players), None:
        yield _of_view(scene, viewer)
    if scene.mover == 0:  # `redact` is given no state
        for viewer in *range(scene.players), None:
            yield _of_redact(scene, viewer)


def _of_view(scene: Scene, viewer: int | None) -> Question:
    """The twin has other cards in the other hands and the draw pile, and another seed."""
    table, width = scene.table, len(scene.rules.cards)
    players = tuple(
        player
        if (place + scene.mover) % scene.players == viewer
        else attrs.evolve(player, hand=z3.BitVec(f"twin{place}.hand", width))
        for place, player in enumerate(table.players)
    )
    twin = attrs.evolve(table, players=players, draw_pile=z3.BitVec("twin.draw_pile", width))
    extras, given = states.any_extras(twin, secret=".twin")
    alike = [
        size(a) == size(b) for a, b in zip(table.places, twin.places, strict=True) if not a.eq(b)
    ]
    both = scene.state, states.state_of(twin, scene.mover, extras)
    m = scene.evaluator()
    views = [run(m, tx.view, state, viewer)[1] for state in both]
    return Question(
        claim="view_hides",
        step=f"seen by {_name(viewer)}",
        scene=scene,
        given=all_of(scene.given, given, *alike),
        needed=True,
        assumed=premises.valid(twin),
        goals=(when(m, True, lambda: states.same(m, *views)),),
        obstacles=taken(m),
        inputs=(*both, viewer),
        confirm=_confirm_view,
    )


def _confirm_view(oracle: Oracle, state: tx.State, twin: tx.State, viewer: int | None) -> None:
    if tx.view(state, viewer) != tx.view(twin, viewer):
        raise DisagreementError(
            state,
            f"The view of {_name(viewer)} tells these two apart.",
            _counterexamples.state("Its twin", twin),
        )


def _of_redact(scene: Scene, viewer: int | None) -> Question:
    """Of all events only `CardDrawn` holds a card that nobody else sees."""
    player, is_seat = integers.unknown("event.player", 0, scene.players - 1)
    cards, exist = zip(
        *(integers.unknown(n, 0, len(scene.rules.cards) - 1) for n in ("card", "twin")), strict=True
    )
    events = [Record(tx.CardDrawn, {"player": player, "card": card}) for card in cards]
    m = scene.evaluator()
    results = [run(m, tx.redact, event, viewer)[1] for event in events]
    return Question(
        claim="redact_hides",
        step=f"seen by {_name(viewer)}",
        scene=scene,
        given=all_of(scene.given, is_seat, *exist, viewer is None or player.term != viewer),
        needed=True,
        goals=(when(m, True, lambda: states.same(m, *results)),),
        obstacles=taken(m),
        inputs=(*events, viewer),
        confirm=_confirm_redact,
    )


def _confirm_redact(oracle: Oracle, event: tx.Event, twin: tx.Event, viewer: int | None) -> None:
    if tx.redact(event, viewer) != tx.redact(twin, viewer):
        raise DisagreementError(
            None, f"Redacted for {_name(viewer)}, {event} and {twin} still differ."
        )


def _name(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
