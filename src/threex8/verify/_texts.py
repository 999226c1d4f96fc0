"""Counterexamples as text. One may be no valid state, so the usual pictures cannot show it.

Each table here is made of constants.
"""

import itertools
from collections.abc import Sequence

import threex8 as tx
from threex8._core.rules import row_label, seat_label
from threex8.verify._model.cards import Cards
from threex8.verify._model.rules import Rules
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
from threex8.verify._positions import cards_in, signed, table_of

_SHORTEST_RANGE = 4
_NOTHING = "none"
_PILES = {
    "display": "display",
    "draw pile": "draw_pile",
    "discard pile": "discard",
    "out of the game": "removed",
}


def viewer(seat: int | None) -> str:
    """Who looks at a view."""
    return "a spectator" if seat is None else f"seat {seat}"


def table_text(title: str, table: Table, mover: int = 0) -> str:
    """A table, but for its empty places. ``mover`` is the real seat of its first player."""
    return _section(title, _not_empty(_lines(table, mover)))


def changes_text(title: str, before: Table, after: Table, next_mover: int) -> str:
    """Those lines of a table that differ from an earlier one, in which seat 0 was to move."""
    old = _lines(before, 0)
    new = _lines(after, next_mover)
    changed = {name: text for name, text in new.items() if old.get(name) != text}
    return _section(title, changed) if changed else f"{title}: no change"


def state_text(title: str, state: tx.State) -> str:
    """A state of the engine, with its piles in order and its counters."""
    return _section(title, _not_empty(_state_lines(state)))


def differences(engine: tx.State, model: tx.State) -> list[str]:
    """The lines in which two results differ, or else both in full."""
    try:
        sides = {"Engine": _state_lines(engine), "Model": _state_lines(model)}
        names = [name for name, text in sides["Model"].items() if sides["Engine"].get(name) != text]
    except (AttributeError, TypeError, ValueError):  # the engine's may be no state at all
        names = []
    if not names:
        return [f"Engine: {engine!r}", f"Model: {model!r}"]
    return [
        _section(title, {name: lines.get(name, _NOTHING) for name in names})
        for title, lines in sides.items()
    ]


def step_text(step: str, rules: Rules, choice: Choice) -> str:
    """A step of the model, with the parts of the choice that it uses."""
    cards = _set_text(rules, choice.cards)
    row = row_label(signed(choice.slot))
    details = {
        "Play": f" {cards} to row {row}",
        "Shift": f" {cards} to row {row}",
        "Block": f" row {row} of player {seat_label(signed(choice.seat))} with {cards}",
        "Take": f" {cards}",
        "DiscardRow": f" {row}",
    }
    return step + details.get(step, "")


def _section(title: str, lines: dict[str, str]) -> str:
    """A title, and then names and texts in two columns."""
    width = max(map(len, lines))
    return "\n".join([f"{title}:", *(f"  {name:{width}}  {text}" for name, text in lines.items())])


def _not_empty(lines: dict[str, str]) -> dict[str, str]:
    """The lines of the places that have cards."""
    return {name: text for name, text in lines.items() if text != _NOTHING}


def _state_lines(state: tx.State) -> dict[str, str]:
    """`_lines`, with the order of each pile and the counters."""
    table = table_of(state)
    lines = _lines(table, state.current)
    for name, field in _PILES.items():
        lines[name] = _cards_text(table.rules, getattr(state, field))
    for name in "turn", "ply", "shuffles", "seed":
        lines[name] = str(getattr(state, name))
    return lines


def _lines(table: Table, mover: int) -> dict[str, str]:
    """The text for the phase and for each place, by its name."""
    rules = table.rules
    seats = len(table.players)
    lines = {"phase": f"player {seat_label(mover)} {_phase_text(table)}"}
    for seat in range(seats):
        player = table.players[(seat - mover) % seats]
        name = f"player {seat_label(seat)}"
        lines[f"{name}, hand"] = _set_text(rules, player.hand)
        lines[f"{name}, known"] = _set_text(rules, player.known)
        for slot, row in enumerate(player.rows):
            lines[f"{name}, row {row_label(slot)}"] = _row_text(rules, row)
    for name, field in _PILES.items():
        lines[name] = _set_text(rules, getattr(table, field))
    return lines


def _phase_text(table: Table) -> str:
    """What the mover is to do."""
    owed = signed(table.owed)
    return {
        CHOOSING: "is to choose an action",
        SHIFTING: f"may shift from row {row_label(signed(table.played))}, then draws {owed}",
        DRAWING: f"is to draw {owed}",
        OVER: "has won",
        TURN_ENDED: "has ended the turn",
    }.get(table.phase.value, "is in no phase")


def _row_text(rules: Rules, row: Row) -> str:
    """A row's cards, and whatever else there is to say about it."""
    words = [_set_text(rules, row.cards)]
    if row.completed:
        words.append("completed")
    if not row.ascends:
        words.append("laid out of order")
    if row.blocker.value:
        words.append(f"blocked by {_set_text(rules, row.blocker)}")
    return ", ".join(words)


def _set_text(rules: Rules, cards: Cards) -> str:
    """A set of cards, ascending."""
    return _cards_text(rules, cards_in(cards.value))


def _cards_text(rules: Rules, cards: Sequence[int]) -> str:
    """Cards in their order. A long run of consecutive numbers is written as a range."""

    def name(card: int) -> str:
        return str(card) if card < rules.number_cards else f"X{card - rules.number_cards}"

    def run_of(pair: tuple[int, int]) -> int | str:
        place, card = pair
        return card - place if card < rules.number_cards else name(card)  # a blocker is in no run

    words = []
    for _, group in itertools.groupby(enumerate(cards), run_of):
        run = [name(card) for _, card in group]
        words += [f"{run[0]}-{run[-1]}"] if len(run) >= _SHORTEST_RANGE else run
    return " ".join(words) or _NOTHING
