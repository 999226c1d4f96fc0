"""Between the engine's values and the model's. A real position is a table of constants.

Nothing here runs code of the engine. It reads fields, and makes instances without their
constructors, so that a fault in a property or a converter cannot reach the model's side.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import attrs

import threex8 as tx
from threex8.verify._interface import FIELDS
from threex8.verify._model.cards import LARGEST_NUMBER, NUMBER_BITS, Cards, Number, number, these
from threex8.verify._model.rules import Half, Rules
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    Player,
    Row,
    Table,
    parts,
)
from threex8.verify._terms import Term

_Instance = TypeVar("_Instance")

_NO_NUMBER = 2**NUMBER_BITS - 1  # -1, which stands for every integer that is out of range


def made(kind: type[_Instance], **fields: object) -> _Instance:
    """An instance of one of the engine's frozen classes, with exactly these fields."""
    instance = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance


def fields_of(instance: object) -> dict[str, object]:
    """The fields of an instance of one of the engine's classes."""
    return {name: getattr(instance, name) for name in FIELDS[type(instance).__name__]}


def rules_of(rules: tx.Rules) -> Rules:
    """The model's copy of the numbers in some rules."""
    settings = {name: getattr(rules, name) for name in attrs.fields_dict(Rules)}
    settings["blockers"] = tuple((_half(each.first), _half(each.second)) for each in rules.blockers)
    return Rules(**settings)


def _half(half: tx.Half) -> Half:
    """The model's copy of a blocker's half."""
    return Half(half.background, half.forbids)


def check_settings(rules: tx.Rules) -> None:
    """Refuse rules that change a setting which the model does not know. It would ignore that."""
    for field in attrs.fields(tx.Rules):
        is_known = field.name in attrs.fields_dict(Rules)
        if not is_known and getattr(rules, field.name) != field.default:
            raise tx.InvalidValueError(
                f"the formal model does not know the setting {field.name}, "
                "so it cannot verify rules that change it"
            )


def bits(cards: Iterable[int]) -> int:
    """The mask of some different cards."""
    return sum([1 << card for card in cards])


def cards_in(mask: int) -> tuple[int, ...]:
    """The cards of a mask, ascending."""
    cards = []
    while mask:
        lowest = mask & -mask
        cards.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(cards)


def signed(constant: Number) -> int:
    """The value of a constant number."""
    return constant.value - 2**NUMBER_BITS if constant.value > LARGEST_NUMBER else constant.value


def values_of(table: Table) -> list[int]:
    """The parts of a table of constants, as a compiled formula takes them."""
    return [part.value if isinstance(part, Term) else part for part in parts(table)]


def table_of(state: tx.State) -> Table:
    """A state as the model sees it: from the seat to move, and with no order in the piles."""
    rules = rules_of(state.rules)

    def row(each: tx.Row) -> Row:
        return Row(
            cards=these(rules, each.cards),
            blocker=these(rules, () if each.blocker is None else [each.blocker]),
            completed=each.completed,
            ascends=list(each.cards) == sorted(each.cards),
        )

    def player(each: tx.Player) -> Player:
        return Player(these(rules, each.hand), these(rules, each.known), tuple(map(row, each.rows)))

    from_the_mover = state.players[state.current :] + state.players[: state.current]
    phase, played, owed = _phase(state.phase)
    return Table(
        rules=rules,
        players=tuple(map(player, from_the_mover)),
        draw_pile=these(rules, state.draw_pile),
        display=these(rules, state.display),
        discard=these(rules, state.discard),
        removed=these(rules, state.removed),
        reshuffled=these(rules),
        phase=number(phase),
        played=_nearest_number(played),
        owed=_nearest_number(owed),
    )


def _phase(phase: tx.Phase) -> tuple[int, int, int]:
    """The model's phase, the slot just played to, and the draws owed."""
    if isinstance(phase, tx.Shifting):
        return SHIFTING, phase.row, phase.owed
    if isinstance(phase, tx.Drawing):
        return DRAWING, 0, phase.owed
    return OVER if isinstance(phase, tx.Over) else CHOOSING, 0, 0


def _nearest_number(value: int) -> Number:
    """An integer as a number of the model, cut off at -1 and at the largest."""
    return number(max(-1, min(value, LARGEST_NUMBER)))


def players_of(table: Table, mover: int) -> tuple[tx.Player, ...]:
    """The reverse of `table_of`, for the players."""

    def row(each: Row) -> tx.Row:
        blocker = max(_cards(each.blocker), default=None)
        return made(tx.Row, cards=_cards(each.cards), blocker=blocker, completed=each.completed)

    def player(each: Player) -> tx.Player:
        rows = tuple(map(row, each.rows))
        return made(tx.Player, hand=_cards(each.hand), rows=rows, known=_cards(each.known))

    seat_0 = -mover % len(table.players)
    return tuple(map(player, table.players[seat_0:] + table.players[:seat_0]))


def _cards(constant: Cards) -> tuple[int, ...]:
    """The cards of a constant set, ascending."""
    return cards_in(constant.value)


def phase_of(table: Table, mover: int) -> tx.Phase:
    """The reverse of `table_of`, for the phase."""
    if table.phase.value == SHIFTING:
        return made(tx.Shifting, row=signed(table.played), owed=signed(table.owed))
    if table.phase.value == DRAWING:
        return made(tx.Drawing, owed=signed(table.owed))
    return made(tx.Over, winner=mover) if table.phase.value == OVER else made(tx.Choosing)


def choice_of_deck(rules: Rules, players: int, deck: Sequence[int], first: int) -> list[int]:
    """The values of the `Choice` that deals a deck, when the seat ``first`` starts.

    U2: the display comes off the top, and then each hand, from seat 0 on.
    """
    starts = [rules.display_size + seat * rules.hand_size for seat in range(players)]
    hands = [bits(deck[start : start + rules.hand_size]) for start in starts]
    unused = [0] * (5 + rules.display_size)  # the action's four parts, the draw and the refills
    return [*unused, bits(deck[: rules.display_size]), *hands[first:], *hands[:first]]


def choice_of(
    rules: Rules, state: tx.State, action: tx.Action, coming: Sequence[int] = ()
) -> list[int]:
    """The values of an action's `Choice`. ``coming`` are the cards that come off the draw pile."""
    players = len(state.players)
    cards, seat, slot, count = _parts_of_action(state, action)
    exist = not cards or (min(cards) >= 0 and max(cards) < rules.deck_size)
    if not exist or len(set(cards)) != len(cards):
        cards = ()  # the model has no such action, and allows none with no cards
    from_the_mover = (seat - state.current) % players if 0 <= seat < players else -1
    numbers = [n if 0 <= n <= LARGEST_NUMBER else _NO_NUMBER for n in (from_the_mover, slot, count)]

    tops = [0] * (1 + rules.display_size)  # the card to draw, and then the refills
    first_used = 0 if isinstance(action, tx.Draw) else 1
    for place, card in enumerate(coming[: len(tops) - first_used], first_used):
        tops[place] = 1 << card
    nothing_dealt = [0] * (1 + players)
    return [bits(cards), *numbers, *tops, *nothing_dealt]


def _parts_of_action(state: tx.State, action: tx.Action) -> tuple[tuple[int, ...], int, int, int]:
    """An action's cards, seat, slot and count. What it does not have is empty or 0."""
    if isinstance(action, tx.Play):
        return action.cards, 0, action.row, 0
    if isinstance(action, tx.Block):
        return (action.card,), action.player, action.row, 0
    if isinstance(action, tx.Shift):
        # The model is shown the cards too, and checks that they are the last `count`.
        played = state.phase.row if isinstance(state.phase, tx.Shifting) else 0
        row = state.players[state.current].rows[played]
        return row.cards[-action.count :], 0, action.to, action.count
    if isinstance(action, tx.Take):
        return (action.card,), 0, 0, 0
    if isinstance(action, tx.DiscardRow):
        return (), 0, action.row, 0
    return (), 0, 0, 0
