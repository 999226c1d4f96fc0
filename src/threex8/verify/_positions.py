"""Real positions in the model's shapes, with integers in place of terms, and as text.

A counterexample may be no valid state, so the usual pictures cannot show it.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import assert_never

import threex8 as tx
from threex8._core.rules import card_name, row_label, seat_label
from threex8._util.values import unchecked
from threex8.verify._model.cards import NUMBER_BITS
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    TURN_ENDED,
    Choice,
    Player,
    Row,
    Table,
)

_made_row, _made_player = unchecked(tx.Row), unchecked(tx.Player)
_NUMBERS = 2**NUMBER_BITS
_SHORTEST_RANGE = 4
_NOTHING = "none"
_PILES = ("display", "draw pile", "discard pile", "out of the game")


def bits(cards: Iterable[int]) -> int:
    """A set of cards. A repeated card carries over, so that it cannot go unnoticed."""
    return sum([1 << card for card in cards])


def cards_in(value: int) -> tuple[int, ...]:
    cards = []
    while value:
        cards.append((value & -value).bit_length() - 1)
        value &= value - 1
    return tuple(cards)


def signed(value: int) -> int:
    return value - _NUMBERS if value >= _NUMBERS // 2 else value


def table_of(state: tx.State) -> Table:
    """A state as the model sees it: from the seat to move, and with no order in the piles."""
    seats = state.players[state.current :] + state.players[: state.current]
    players = [Player(bits(s.hand), bits(s.known), tuple(map(_row, s.rows))) for s in seats]
    piles = bits(state.draw_pile), bits(state.display), bits(state.discard), bits(state.removed)
    return Table(state.rules, tuple(players), *piles, 0, *_phase(state.phase))


def _row(row: tx.Row) -> Row:
    blocker = 0 if row.blocker is None else 1 << row.blocker
    return Row(bits(row.cards), blocker, row.completed, list(row.cards) == sorted(row.cards))


def _phase(phase: tx.Phase) -> tuple[int, int, int]:
    match phase:
        case tx.Choosing():
            return CHOOSING, 0, 0
        case tx.Shifting():
            return SHIFTING, phase.row, phase.owed
        case tx.Drawing():
            return DRAWING, 0, phase.owed
        case tx.Over():
            return OVER, 0, 0
        case _:
            assert_never(phase)


def players_of(table: Table, mover: int) -> tuple[tx.Player, ...]:
    """The reverse of `table_of`, for the players."""

    def row(each: Row) -> tx.Row:
        blocker = max(cards_in(each.blocker), default=None)
        return _made_row(cards_in(each.cards), blocker, bool(each.completed))

    def player(each: Player) -> tx.Player:
        return _made_player(cards_in(each.hand), tuple(map(row, each.rows)), cards_in(each.known))

    first = -mover % len(table.players)
    return tuple(map(player, table.players[first:] + table.players[:first]))


def phase_of(table: Table, mover: int) -> tx.Phase:
    phases: dict[int, tx.Phase] = {
        SHIFTING: tx.Shifting(table.played, table.owed),
        DRAWING: tx.Drawing(table.owed),
        OVER: tx.Over(mover),
    }
    return phases.get(table.phase, tx.Choosing())


def choice_of_deck(rules: tx.Rules, players: int, deck: list[int]) -> tuple[int, ...]:
    """The parts of a `Choice`. U2: the display comes off the top, and then each hand."""
    starts = [rules.display_size + seat * rules.hand_size for seat in range(players)]
    dealt = [deck[: rules.display_size], *(deck[at : at + rules.hand_size] for at in starts)]
    return 0, 0, 0, 0, 0, *[0] * rules.display_size, *map(bits, dealt)


def choice_of(state: tx.State, action: tx.Action, coming: Sequence[int] = ()) -> tuple[int, ...]:
    """The parts of a `Choice`: an action, and the cards that come off the draw pile, in order."""
    rules, players = state.rules, len(state.players)
    cards, seat, slot, count = _fields(state, action)
    if cards and (len(set(cards)) < len(cards) or min(cards) < 0 or max(cards) not in rules.cards):
        cards = ()  # no set of cards, so the model has no such action: the empty one stands in
    seat = (seat - state.current) % players if 0 <= seat < players else -1
    numbers = [n if 0 <= n < _NUMBERS // 2 else _NUMBERS - 1 for n in (seat, slot, count)]

    tops = [0] * (1 + rules.display_size)  # the card to draw, and then the refills
    if coming:
        for place, card in zip(range(type(action) is not tx.Draw, len(tops)), coming, strict=False):
            tops[place] = 1 << card
    return bits(cards), *numbers, *tops, *[0] * (1 + players)


def _fields(state: tx.State, action: tx.Action) -> tuple[tuple[int, ...], int, int, int]:
    match action:
        case tx.Play(cards, slot):
            return cards, 0, slot, 0
        case tx.Block(card, seat, slot):
            return (card,), seat, slot, 0
        case tx.Shift(count, slot):
            # The model is shown the cards too, and checks that they are the last `count`.
            played = state.phase.row if isinstance(state.phase, tx.Shifting) else 0
            return state.players[state.current].rows[played].cards[-count:], 0, slot, count
        case tx.Take(card):
            return (card,), 0, 0, 0
        case tx.DiscardRow(slot):
            return (), 0, slot, 0
        case _:
            return (), 0, 0, 0


def table_text(title: str, table: Table, mover: int = 0) -> str:
    """A table of values, but for its empty places. ``mover`` is the real seat of its first."""
    lines = _lines(table, mover)
    return _section(title, {name: text for name, text in lines.items() if text != _NOTHING})


def changes_text(title: str, before: Table, after: Table, movers: tuple[int, int] = (0, 0)) -> str:
    """Those lines of a table that differ from an earlier one."""
    old, new = _lines(before, movers[0]), _lines(after, movers[1])
    changed = {name: text for name, text in new.items() if old.get(name) != text}
    return _section(title, changed) if changed else f"{title}: no change"


def state_text(title: str, shown: tx.State) -> str:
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


def step_text(step: str, rules: tx.Rules, choice: Choice) -> str:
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
    lines = {"phase": f"player {seat_label(mover)} {_phase_text(table)}"}
    for seat in range(seats):
        player, name = table.players[(seat - mover) % seats], f"player {seat_label(seat)}"
        lines[f"{name}, hand"] = _cards(rules, player.hand)
        lines[f"{name}, known"] = _cards(rules, player.known)
        for slot, row in enumerate(player.rows):
            lines[f"{name}, row {row_label(slot)}"] = _row_text(rules, row)
    piles = table.display, table.draw_pile, table.discard, table.removed
    return lines | {name: _cards(rules, cards) for name, cards in zip(_PILES, piles, strict=True)}


def _phase_text(table: Table) -> str:
    owed, row = signed(table.owed), row_label(signed(table.played))
    return {
        CHOOSING: "is to choose an action",
        SHIFTING: f"may shift from row {row}, then draws {owed}",
        DRAWING: f"is to draw {owed}",
        OVER: "has won",
        TURN_ENDED: "has ended the turn",
    }.get(table.phase, "is in no phase")


def _row_text(rules: tx.Rules, row: Row) -> str:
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
