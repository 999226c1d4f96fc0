"""The header lines named Position: a start that no deal gives."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, assert_never

import threex8 as tx
from threex8._core.rules import card_name, row_label, seat_label
from threex8.notation import _spelling as spelling
from threex8.records._settings import Settings, one_number
from threex8.records._syntax import Token, errors_at

_PILES = ("display", "draw_pile", "discard", "removed")


def write_cards(cards: Iterable[int], rules: tx.Rules) -> str:
    """Cards by their names."""
    return " ".join([card_name(card, rules) for card in cards])


def read_cards(rules: tx.Rules, words: list[str]) -> tuple[int, ...]:
    """The reverse of `write_cards`."""
    return tuple([spelling.card(word, rules) for word in words])


def write(state: tx.State | tx.View) -> list[str]:
    """The value of each line: one for the turn, one for each player and one for each pile."""
    rules = state.rules
    lines = [
        {
            "turn": str(state.turn + 1),
            "current": seat_label(state.current),
            "phase": _write_phase(state.phase),
            "ply": str(state.ply),
            "shuffles": str(state.shuffles),
        }
    ]
    players: Sequence[tx.Player | tx.PlayerView] = state.players
    for seat, player in enumerate(players):
        who = seat_label(seat)
        line = {f"hand{who}": write_cards(player.hand or (), rules)}
        if isinstance(player, tx.PlayerView) and player.hand is None:
            line[f"hand_size{who}"] = str(player.hand_size)
        line[f"known{who}"] = write_cards(player.known, rules)
        for slot, row in enumerate(player.rows):
            line[f"row{who}{row_label(slot)}"] = _write_row(row, rules)
        lines.append(line)
    for pile in _PILES:
        if pile == "draw_pile" and isinstance(state, tx.View):
            lines.append({"draw_pile_size": str(state.draw_pile_size)})
        else:
            lines.append({pile: write_cards(getattr(state, pile), rules)})
    values = [_write_settings(line) for line in lines]
    return [value for value in values if value]


def _write_settings(settings: dict[str, str]) -> str:
    return "; ".join(f"{name}={text}" for name, text in settings.items() if text)


def read_state(lines: list[Token], players: int, seed: int, rules: tx.Rules) -> tx.State:
    """The valid state that the lines give."""
    settings = Settings("Position", lines)
    seats = []
    for who in map(seat_label, range(players)):
        hand = _take_cards(settings, f"hand{who}", rules)
        rows, known = _open_cards(settings, who, rules)
        seats.append(tx.Player(hand, rows, known))
    draw_pile = _take_cards(settings, "draw_pile", rules)
    state = tx.State(players=seats, draw_pile=draw_pile, seed=seed, **_public(settings, rules))
    settings.reject_unknown()
    with errors_at(lines[0], "Position"):
        tx.validate(state)
    return state


def read_view(lines: list[Token], players: int, seat: int | None, rules: tx.Rules) -> tx.View:
    """The valid view that the lines give. It has sizes in place of the hidden cards."""
    settings = Settings("Position", lines)
    seats = []
    for place, who in enumerate(map(seat_label, range(players))):
        if place == seat:
            hand = _take_cards(settings, f"hand{who}", rules)
            size = len(hand)
        else:
            hand = None
            size = settings.take(f"hand_size{who}", one_number, 0)
        rows, known = _open_cards(settings, who, rules)
        seats.append(tx.PlayerView(hand, size, rows, known))
    pile = settings.take("draw_pile_size", one_number, 0)
    view = tx.View(seat=seat, players=seats, draw_pile_size=pile, **_public(settings, rules))
    settings.reject_unknown()
    with errors_at(lines[0], "Position"):
        tx.Transcript(view)  # which validates it
    return view


def _take_cards(settings: Settings, name: str, rules: tx.Rules) -> tuple[int, ...]:
    return settings.take(name, partial(read_cards, rules), ())


def _open_cards(
    settings: Settings, who: str, rules: tx.Rules
) -> tuple[list[tx.Row], tuple[int, ...]]:
    """A player's rows, and the cards of the hand that everyone knows."""
    names = [f"row{who}{row_label(slot)}" for slot in range(rules.row_slots)]
    rows = [settings.take(name, partial(_read_row, rules), tx.Row()) for name in names]
    return rows, _take_cards(settings, f"known{who}", rules)


def _public(settings: Settings, rules: tx.Rules) -> dict[str, Any]:
    """The fields that a state and a view have in common."""
    current = settings.take("current", lambda words: spelling.seat(" ".join(words)), 0)
    piles = [pile for pile in _PILES if pile != "draw_pile"]
    return {
        "rules": rules,
        "current": current,
        "phase": settings.take("phase", partial(_read_phase, current), tx.Choosing()),
        "turn": settings.take("turn", _read_turn, 0),
        "ply": settings.take("ply", one_number, 0),
        "shuffles": settings.take("shuffles", one_number, 0),
        **{pile: _take_cards(settings, pile, rules) for pile in piles},
    }


def _write_row(row: tx.Row, rules: tx.Rules) -> str:
    cards = row.cards if row.blocker is None else (*row.cards, row.blocker)
    text = write_cards(cards, rules)
    return f"{text} completed" if row.completed else text


def _read_row(rules: tx.Rules, words: list[str]) -> tx.Row:
    if words and words[-1].lower() == "completed":
        return tx.Row(read_cards(rules, words[:-1]), completed=True)
    cards = read_cards(rules, words)
    blocked = cards and cards[-1] >= rules.number_cards
    return tx.Row(cards[:-1], cards[-1]) if blocked else tx.Row(cards)


def _read_turn(words: list[str]) -> int:
    number = one_number(words)
    if number == 0:
        raise tx.FormatError("turns count from 1")
    return number - 1


def _write_phase(phase: tx.Phase) -> str:
    match phase:
        case tx.Choosing():
            return "choosing"
        case tx.Shifting(row, owed):
            return f"shifting {row_label(row)} {owed}"
        case tx.Drawing(owed):
            return f"drawing {owed}"
        case tx.Over():
            return "over"
        case _:
            assert_never(phase)


def _read_phase(current: int, words: list[str]) -> tx.Phase:
    match [word.lower() for word in words]:
        case ["choosing"]:
            return tx.Choosing()
        case ["shifting", row, owed]:
            return tx.Shifting(spelling.slot(row), spelling.number(owed))
        case ["drawing", owed]:
            return tx.Drawing(spelling.number(owed))
        case ["over"]:
            return tx.Over(current)
    raise tx.FormatError('expected "choosing", "shifting A 2", "drawing 2" or "over"')
