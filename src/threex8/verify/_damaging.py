"""Changing a valid state a little, to compare `validate` with the model on the result.

A change need not break an invariant. Each aims at the edge of one, from either side.
"""

import random

import attrs

import threex8 as tx
from threex8.verify._model.rules import SEEDS
from threex8.verify._samples import around

_PILES = ("draw_pile", "display", "discard", "removed")


def damaged(state: tx.State, rng: random.Random) -> tx.State:
    """The state after one random change."""
    return rng.choice(_CHANGES)(state, rng)


def _move_to_a_pile(state: tx.State, rng: random.Random) -> tx.State:
    """Any card goes to any pile."""
    card = rng.choice(state.rules.cards)
    state = _without(state, card)
    pile = rng.choice(_PILES)
    return _with_field(state, pile, (*getattr(state, pile), card))


def _move_to_a_row(state: tx.State, rng: random.Random) -> tx.State:
    """Any card goes to the end of a row, or to its place in the order."""
    card = rng.choice(state.rules.cards)
    state = _without(state, card)
    seat, slot, row = _any_row(state, rng)
    cards = [*row.cards, card]
    if rng.random() < 0.7:
        cards.sort()
    return _with_row(state, seat, slot, attrs.evolve(row, cards=cards))


def _move_onto_a_row(state: tx.State, rng: random.Random) -> tx.State:
    """A card, mostly a blocker, is laid on a row. A blocker that lay there leaves the game."""
    cards = state.rules.cards
    card = rng.choice(cards if rng.random() < 0.2 else cards[state.rules.number_cards - 1 :])
    state = _without(state, card)
    seat, slot, row = _any_row(state, rng)
    if row.blocker is not None:
        state = attrs.evolve(state, removed=(*state.removed, row.blocker))
    return _with_row(state, seat, slot, attrs.evolve(row, blocker=card))


def _complete_rows(state: tx.State, rng: random.Random) -> tx.State:
    """Some of one player's rows count as completed. Most keep one card, as they should."""
    seat = rng.randrange(len(state.players))
    discard = list(state.discard)
    rows = []
    for row in state.players[seat].rows:
        if rng.random() < 0.5 and row.blocker is None:
            kept = 1 if rng.random() < 0.9 else 2
            discard += row.cards[kept:]
            row = tx.Row(row.cards[:kept], completed=bool(row.cards) or kept == 2)
        rows.append(row)
    state = _with_player(state, seat, attrs.evolve(state.players[seat], rows=rows))
    phase = rng.choice([state.phase, tx.Over(seat), tx.Over(state.current)])
    return attrs.evolve(state, discard=discard, phase=phase)


def _miscount_a_card(state: tx.State, rng: random.Random) -> tx.State:
    """A card is lost, or one is added, or both."""
    if rng.random() < 0.6:
        state = _without(state, rng.choice(state.rules.cards))
    added = [around(len(state.rules.cards), rng) for _ in range(rng.randrange(2))]
    return attrs.evolve(state, discard=(*state.discard, *added))


def _know_a_card(state: tx.State, rng: random.Random) -> tx.State:
    """One more card is known to be in a hand."""
    seat = rng.randrange(len(state.players))
    player = state.players[seat]
    card = rng.choice(rng.choice([player.hand, player.known, ()]) or state.rules.cards)
    return _with_player(state, seat, attrs.evolve(player, known=(*player.known, card)))


def _change_the_phase(state: tx.State, rng: random.Random) -> tx.State:
    """Any phase, with numbers around their limits."""
    slot = around(state.rules.row_slots, rng)
    rows = state.players[state.current].rows
    length = len(rows[slot % len(rows)].cards)
    phases: list[tx.Phase] = [
        tx.Choosing(),
        tx.Shifting(slot, rng.choice([0, 1, length, length + 1])),
        tx.Shifting(slot, 1),
        tx.Drawing(rng.choice([-1, 0, 1, 2, 10**6])),
        tx.Over(around(len(state.players), rng)),
    ]
    return attrs.evolve(state, phase=rng.choice(phases))


def _change_a_number(state: tx.State, rng: random.Random) -> tx.State:
    """A counter, the seed or the seat to move, at or beyond a limit."""
    limits = {
        "turn": [-1, 0],
        "ply": [-1, 0],
        "shuffles": [-1, 0],
        "seed": [-1, 0, SEEDS.stop - 1, SEEDS.stop],
        "current": list(range(-1, len(state.players) + 1)),
    }
    name = rng.choice(list(limits))
    return _with_field(state, name, rng.choice(limits[name]))


def _change_the_seats(state: tx.State, rng: random.Random) -> tx.State:
    """A player has a slot too many or too few, or there are five players, or only one."""
    empty = tx.Player((), [tx.Row()] * state.rules.row_slots)
    seat = rng.randrange(len(state.players))
    player = state.players[seat]
    rows = list(player.rows)
    if tx.Row() in rows and rng.random() < 0.5:
        rows.remove(tx.Row())
    else:
        rows.append(tx.Row())
    alone = attrs.evolve(state, players=[empty], current=0, phase=tx.Choosing())
    choices = [
        _with_player(state, seat, attrs.evolve(player, rows=rows)),
        attrs.evolve(state, players=[*state.players, empty, empty, empty][:5]),
        attrs.evolve(alone, draw_pile=state.rules.cards, display=(), discard=(), removed=()),
    ]
    return rng.choice(choices)


_CHANGES = (
    _move_to_a_pile,
    _move_to_a_row,
    _move_onto_a_row,
    _complete_rows,
    _miscount_a_card,
    _know_a_card,
    _change_the_phase,
    _change_a_number,
    _change_the_seats,
)


def _without(state: tx.State, card: int) -> tx.State:
    """The state with a card taken from wherever it is."""

    def others(cards: tuple[int, ...]) -> list[int]:
        return [each for each in cards if each != card]

    for pile in _PILES:
        if card in getattr(state, pile):
            return _with_field(state, pile, others(getattr(state, pile)))
    for seat, player in enumerate(state.players):
        if card in player.hand or any(card in (*row.cards, row.blocker) for row in player.rows):
            rows = [
                tx.Row(
                    others(row.cards), None if row.blocker == card else row.blocker, row.completed
                )
                for row in player.rows
            ]
            return _with_player(
                state, seat, tx.Player(others(player.hand), rows, others(player.known))
            )
    return state


def _with_field(state: tx.State, name: str, value: object) -> tx.State:
    """The state with one field replaced."""
    return attrs.evolve(state, **{name: value})  # type: ignore[arg-type]


def _with_player(state: tx.State, seat: int, player: tx.Player) -> tx.State:
    """The state with one player replaced."""
    return attrs.evolve(state, players=[*state.players[:seat], player, *state.players[seat + 1 :]])


def _any_row(state: tx.State, rng: random.Random) -> tuple[int, int, tx.Row]:
    """A random seat and slot, and the row there."""
    seat = rng.randrange(len(state.players))
    slot = rng.randrange(state.rules.row_slots)
    return seat, slot, state.players[seat].rows[slot]


def _with_row(state: tx.State, seat: int, slot: int, row: tx.Row) -> tx.State:
    """The state with one row replaced."""
    rows = list(state.players[seat].rows)
    rows[slot] = row
    return _with_player(state, seat, attrs.evolve(state.players[seat], rows=rows))
