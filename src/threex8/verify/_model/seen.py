"""What the players are shown (V1, V2): a seat's view of a state, and the events of an action."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias, TypeVar

from attrs import evolve

from threex8.verify._model.cards import Cards, Number, but_lowest, number, size, these, within
from threex8.verify._model.table import CHOOSING, DRAWING, OVER, TURN_ENDED, Choice, Table, at
from threex8.verify._terms import Term, Truth, all_of, any_of, choose, implies, negate

_PUBLIC = ("rules", "display", "discard", "removed", "current", "phase", "turn", "ply", "shuffles")

# The value of a field. It is a real one in the comparison, and a symbolic one in the proof.
_Field = TypeVar("_Field")

# A place that depends on the input: for each index into `Table.places`, when it is that one.
_Place: TypeAlias = dict[int, Truth]


def view_fields(
    state: Mapping[str, _Field], length: Callable[[_Field], _Field]
) -> dict[str, _Field]:
    """V1: the fields of every view but ``seat`` and ``players``, from the fields of a state."""
    public = {name: state[name] for name in _PUBLIC}
    return public | {"draw_pile_size": length(state["draw_pile"])}


def player_view_fields(
    player: Mapping[str, _Field], length: Callable[[_Field], _Field], *, is_viewer: bool
) -> dict[str, _Field | None]:
    """V1, V2: the fields of a player in a view, from the fields of that player."""
    return {
        "hand": player["hand"] if is_viewer else None,
        "hand_size": length(player["hand"]),
        "rows": player["rows"],
        "known": player["known"],
    }


class Event(NamedTuple):
    """An event of the engine's class ``kind``, with the fields that `common_fields` lacks."""

    kind: str
    happens: Truth
    fields: dict[str, Term]


def common_fields(
    kind: str, mover: _Field, next_mover: _Field, next_phase: _Field
) -> dict[str, _Field]:
    """The fields of an event that name seats and phases as the engine does."""
    match kind:
        case "DisplayRefilled" | "Reshuffled":
            return {}
        case "TurnEnded":
            return {"player": mover, "next_player": next_mover}
        case "PhaseChanged":
            return {"player": next_mover, "phase": next_phase}
    return {"player": mover}


def events(action: str, before: Table, choice: Choice, after: Table) -> list[Event]:
    """The events of a legal action, in order, if chance's wishes are the top cards of the piles.

    They are worked out from tables that lack the hands and the draw pile, so they reveal neither.
    The one secret that they get is the card of `CardDrawn`.
    """
    pile_is_empty = before.draw_pile == 0
    before = _public(before)
    after = _public(after)
    return [
        *_of_decision(action, before, choice, pile_is_empty),
        *_of_rows(action, before, choice, after),
        *_of_refills(action, before, choice, after, pile_is_empty),
        *_of_phase(before, after),
    ]


def _public(table: Table) -> Table:
    """The table with its hands and its draw pile emptied."""
    nothing = these(table.rules)
    players = tuple(evolve(player, hand=nothing) for player in table.players)
    return evolve(table, players=players, draw_pile=nothing)


def _event(kind: str, happens: Truth = True, **fields: Term) -> Event:
    """An event with these fields."""
    return Event(kind, happens, fields)


def _of_decision(action: str, table: Table, choice: Choice, pile_is_empty: Truth) -> list[Event]:
    """The events of what the player chose to do."""
    cards = choice.cards
    slot = choice.slot
    row = at(table.mover.rows, slot)
    return {
        "Play": [_event("CardsPlayed", cards=cards, row=slot)],
        "Shift": [_event("CardsShifted", cards=cards, row=table.played, to=slot)],
        "SkipShift": [],
        "GrowHand": [_event("DisplayDiscarded", cards=table.display)],
        "Block": [_event("BlockerPlaced", card=cards, target=choice.seat, row=slot)],
        "Draw": [
            _event("Reshuffled", pile_is_empty, count=size(table.discard)),
            _event("CardDrawn", card=choice.drawn),
        ],
        "Take": [_event("CardTaken", card=cards)],
        "DiscardRow": [_event("RowDiscarded", cards=row.cards, row=slot, blocker=row.blocker)],
        "Pass": [_event("Passed")],
    }[action]


def _of_rows(action: str, before: Table, choice: Choice, after: Table) -> Iterator[Event]:
    """The events of a blocker that is lifted, and of rows that are completed."""
    if action in ("Play", "Shift"):  # B4
        blocker = at(before.mover.rows, choice.slot).blocker
        yield _event("BlockerLifted", blocker != 0, card=blocker, row=choice.slot)
    moved = choice.cards if action == "Shift" else these(before.rules)
    for slot, (old, new) in enumerate(zip(before.mover.rows, after.mover.rows, strict=True)):  # R3
        left = choose(before.played == slot, old.cards & ~moved, old.cards)
        cards = choose(choice.slot == slot, left | moved, left)
        completed = all_of(new.completed, negate(old.completed))
        yield _event("RowCompleted", completed, cards=cards, row=number(slot))


def _of_refills(
    action: str, before: Table, choice: Choice, after: Table, pile_is_empty: Truth
) -> Iterator[Event]:
    """The events of draws that lapse, and of the display's refill."""
    owed: Number = {
        "Block": number(before.rules.block_draws),
        "Draw": before.owed - 1,
        "Take": before.owed - 1,
        "Pass": number(0),
    }.get(action, before.owed)
    yield _event("DrawsLapsed", all_of(after.phase == TURN_ENDED, owed > 0), count=owed)  # D4

    arrived = after.display if action == "GrowHand" else after.display & ~before.display
    has_reshuffled = all_of(action == "Draw", pile_is_empty)
    for card in choice.refills:  # D2, D3
        is_turned_up = card & arrived != 0
        is_reshuffled = all_of(is_turned_up, card & after.reshuffled != 0)
        is_first = all_of(is_reshuffled, negate(has_reshuffled))
        yield _event("Reshuffled", is_first, count=size(after.reshuffled))
        yield _event("DisplayRefilled", is_turned_up, card=card)
        arrived &= ~card
        has_reshuffled = any_of(has_reshuffled, is_reshuffled)


def _of_phase(before: Table, after: Table) -> Iterator[Event]:
    """The events of the turn's end, a new phase and a win."""
    ended = after.phase == TURN_ENDED
    yield _event("TurnEnded", ended)
    is_another = choose(ended, number(CHOOSING), after.phase) != before.phase
    owes_less = all_of(after.phase == DRAWING, after.owed != before.owed)
    yield _event("PhaseChanged", any_of(is_another, owes_less))
    yield _event("GameWon", after.phase == OVER)


def account_for(told: list[Event], before: Table, after: Table) -> Truth:
    """Each event's cards are where it takes them from, and all together lead to the next table."""
    places = before.places
    are_there = []
    for event in told:
        for cards, source, target in _moves(event, before, places):
            for place, held in enumerate(places):
                leave = all_of(event.happens, source.get(place, False))
                arrive = all_of(event.happens, target.get(place, False))
                are_there.append(implies(leave, within(cards, held)))
                places[place] = choose(arrive, held | cards, choose(leave, held & ~cards, held))
    return all_of(*are_there, *(a == b for a, b in zip(places, after.places, strict=True)))


def _moves(event: Event, table: Table, places: list[Cards]) -> list[tuple[Cards, _Place, _Place]]:
    """The cards that an event moves, from where and to where."""
    pile, display, discard, removed, hand = (_Place({index: True}) for index in range(5))
    fields = event.fields
    seats = len(table.players)
    slots = table.rules.row_slots
    cards = fields.get("cards", fields.get("card", these(table.rules)))

    def row(field: str = "row", *, blocker: bool = False) -> _Place:
        """The row that a field of the event names, or the place of that row's blocker."""
        first_row = 4 + seats  # after the piles and the hands; a row has two places
        is_there: _Place = {}
        for seat in range(seats):
            for slot in range(slots):
                index = first_row + 2 * (seat * slots + slot) + blocker
                is_there[index] = all_of(
                    fields.get("target", 0) == seat, fields.get(field, 0) == slot
                )
        return is_there

    match event.kind:
        case "RowCompleted":
            return [(but_lowest(cards), row(), discard)]
        case "RowDiscarded":
            return [(cards, row(), discard), (fields["blocker"], row(blocker=True), discard)]
        case "Reshuffled":
            discarded = places[2]
            return [(discarded, discard, pile)]
    ends = {
        "CardsPlayed": (hand, row()),
        "CardsShifted": (row(), row("to")),
        "BlockerPlaced": (hand, row(blocker=True)),
        "BlockerLifted": (row(blocker=True), removed),
        "DisplayDiscarded": (display, discard),
        "DisplayRefilled": (pile, display),
        "CardDrawn": (pile, hand),
        "CardTaken": (display, hand),
    }
    return [(cards, *ends[event.kind])] if event.kind in ends else []
