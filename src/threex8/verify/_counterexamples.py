"""Counterexamples as text. They may be no valid states, so the usual pictures cannot show them."""

import itertools
from collections.abc import Sequence

import threex8 as tx
from threex8._core.rules import card_name, row_label, seat_label
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    TURN_ENDED,
    Choice,
    Row,
    Table,
)
from threex8.verify._values import cards_in, signed, table_of

_SHORTEST_RANGE = 4
_NOTHING = "none"
_PILES = ("display", "draw pile", "discard pile", "out of the game")


def whole(title: str, table: Table, mover: int = 0) -> str:
    """A table of values, but for its empty places. ``mover`` is the real seat of its first."""
    lines = _lines(table, mover)
    return _section(title, {name: text for name, text in lines.items() if text != _NOTHING})


def changes(title: str, before: Table, after: Table, movers: tuple[int, int] = (0, 0)) -> str:
    """Those lines of a table that differ from an earlier one."""
    old, new = _lines(before, movers[0]), _lines(after, movers[1])
    changed = {name: text for name, text in new.items() if old.get(name) != text}
    return _section(title, changed) if changed else f"{title}: no change"


def state(title: str, shown: tx.State) -> str:
    """A state of the engine, with its piles in order and its counters."""
    lines = _state_lines(shown)
    return _section(title, {name: text for name, text in lines.items() if text != _NOTHING})


def differences(engine: tx.State, model: tx.State) -> list[str]:
    """The lines in which two results differ, or else both in full."""
    try:
        ours, theirs = _state_lines(engine), _state_lines(model)
        names = [name for name in theirs if ours.get(name) != theirs[name]]
    except (AttributeError, TypeError, ValueError):  # the engine's may be no state at all
        names = []
    if not names:
        return [f"Engine: {engine!r}", f"Model: {model!r}"]
    sides = {"Engine": ours, "Model": theirs}
    return [
        _section(title, {n: lines.get(n, _NOTHING) for n in names})
        for title, lines in sides.items()
    ]


def _state_lines(shown: tx.State) -> dict[str, str]:
    piles = dict(
        zip(_PILES, (shown.display, shown.draw_pile, shown.discard, shown.removed), strict=True)
    )
    lines = _lines(table_of(shown), shown.current)
    lines |= {name: _in_order(shown.rules, cards) for name, cards in piles.items()}
    return lines | {name: str(getattr(shown, name)) for name in ("turn", "ply", "shuffles", "seed")}


def action(step: str, rules: tx.Rules, choice: Choice) -> str:
    """A step of the model, with the parts of the choice that it uses."""
    cards, row = _cards(rules, choice.cards), f"row {row_label(signed(choice.slot))}"
    details = {
        "Play": f" {cards} to {row}",
        "Shift": f" {cards} to {row}",
        "Block": f" {row} of player {seat_label(signed(choice.seat))} with {cards}",
        "Take": f" {cards}",
        "DiscardRow": f" {row_label(signed(choice.slot))}",
    }
    return step + details.get(step, "")


def _section(title: str, lines: dict[str, str]) -> str:
    width = max(map(len, lines))
    return "\n".join([f"{title}:", *(f"  {name:{width}}  {text}" for name, text in lines.items())])


def _lines(table: Table, mover: int) -> dict[str, str]:
    rules, seats = table.rules, len(table.players)
    lines = {"phase": f"player {seat_label(mover)} {_phase(table)}"}
    for seat in range(seats):
        player, name = table.players[(seat - mover) % seats], f"player {seat_label(seat)}"
        lines[f"{name}, hand"] = _cards(rules, player.hand)
        lines[f"{name}, known"] = _cards(rules, player.known)
        for slot, row in enumerate(player.rows):
            lines[f"{name}, row {row_label(slot)}"] = _row(rules, row)
    piles = table.display, table.draw_pile, table.discard, table.removed
    return lines | {name: _cards(rules, cards) for name, cards in zip(_PILES, piles, strict=True)}


def _phase(table: Table) -> str:
    owed, row = signed(table.owed), row_label(signed(table.played))
    return {
        CHOOSING: "is to choose an action",
        SHIFTING: f"may shift from row {row}, then draws {owed}",
        DRAWING: f"is to draw {owed}",
        OVER: "has won",
        TURN_ENDED: "has ended the turn",
    }.get(table.phase, "is in no phase")


def _row(rules: tx.Rules, row: Row) -> str:
    notes = ["completed"] * row.completed + ["laid out of order"] * (not row.ascends)
    if row.blocker:
        notes.append(f"blocked by {_cards(rules, row.blocker)}")
    return ", ".join([_cards(rules, row.cards), *notes])


def _cards(rules: tx.Rules, value: int) -> str:
    return _in_order(rules, cards_in(value))


def _in_order(rules: tx.Rules, cards: Sequence[int]) -> str:
    def run_of(pair: tuple[int, int]) -> tuple[int, int]:
        place, card = pair
        return card - place, max(card, rules.number_cards - 1)

    words = []
    for _, group in itertools.groupby(enumerate(cards), run_of):
        run = [card_name(card, rules) for _, card in group]
        words += [f"{run[0]}-{run[-1]}"] if len(run) >= _SHORTEST_RANGE else run
    return " ".join(words) or _NOTHING
