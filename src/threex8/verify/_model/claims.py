"""What is proved. Reports and the manual name each claim as its function is named."""

from collections.abc import Callable
from typing import TypeAlias

from attrs import evolve

from threex8.verify._model.cards import (
    Cards,
    Number,
    count,
    is_a_blocker,
    is_one,
    lowest,
    number,
    numbers,
    of_colours,
    size,
    these,
    union,
    within,
)
from threex8.verify._model.steps import (
    ACTIONS,
    drawable,
    fitting,
    forbidden,
    is_deciding,
    is_full,
    next_player,
    pass_turn,
)
from threex8.verify._model.table import (
    CHOOSING,
    DRAWING,
    OVER,
    SHIFTING,
    TURN_ENDED,
    Choice,
    Row,
    Table,
    holds_at,
)
from threex8.verify._terms import (
    Truth,
    all_of,
    any_of,
    choose,
    equals,
    implies,
    negate,
    unsigned_less,
)

Invariant: TypeAlias = Callable[[Table], Truth]


def one_place(table: Table) -> Truth:
    """Every card is in exactly one place."""
    return misplaced(table) == 0


def misplaced(table: Table) -> Cards:
    """The cards that are nowhere, or in several places."""
    seen = these(table.rules)
    twice = these(table.rules)
    for place in table.places:
        twice |= seen & place
        seen |= place
    return ~seen | twice


def rows_ascend(table: Table) -> Truth:
    """Rows hold number cards, ascending."""
    return all_of(
        *[all_of(row.ascends, within(row.cards, numbers(table.rules))) for row in table.rows]
    )


def no_full_row(table: Table) -> Truth:
    """No open row is full, but the one just played to."""
    exempt = [
        all_of(table.phase == SHIFTING, table.played == slot)
        for slot in range(table.rules.row_slots)
    ]
    mine = [
        implies(is_full(table.rules, row), just_played)
        for row, just_played in zip(table.mover.rows, exempt, strict=True)
    ]
    return all_of(*mine, *(negate(is_full(table.rules, row)) for row in table.rows[len(mine) :]))


def blockers_fit(table: Table) -> Truth:
    """A blocker lies alone on an open row of its colour."""

    def fits(row: Row) -> Truth:
        matches = within(row.blocker, fitting(table.rules, row))
        return all_of(row.is_open, is_a_blocker(table.rules, row.blocker), matches)

    return all_of(*[any_of(row.blocker == 0, fits(row)) for row in table.rows])


def completed_rows(table: Table) -> Truth:
    """A completed row keeps one card."""
    return all_of(*[implies(row.completed, is_one(row.cards)) for row in table.rows])


def over_when_won(table: Table) -> Truth:
    """The game is over exactly when someone has won."""
    mover, *others = (player.completed_rows >= table.rules.rows_to_win for player in table.players)
    return all_of(equals(table.phase == OVER, mover), negate(any_of(*others)))


def numbers_stay(table: Table) -> Truth:
    """Only blockers leave the game."""
    return table.removed & numbers(table.rules) == 0


def number_in_play(table: Table) -> Truth:
    """Some number card is in no completed row."""
    return in_play(table) != 0


def in_play(table: Table) -> Cards:
    """The number cards that no completed row keeps."""
    kept = union(choose(row.completed, row.cards, these(table.rules)) for row in table.rows)
    return numbers(table.rules) & ~kept


def has_supply(table: Table) -> Truth:
    """At least ``row_length - 1`` number cards are in no completed row.

    `validate` asks for this. It is more than `number_in_play`, which is all that the proofs need.
    """
    kept = count(row.completed for row in table.rows)
    return number(table.rules.number_cards) - kept >= table.rules.row_length - 1


def phase_fits(table: Table) -> Truth:
    """Shifting has a row to shift, drawing a card to draw."""
    can_shift = holds_at(table.mover.rows, table.played, lambda row: row.is_unblocked)
    return any_of(
        all_of(table.phase == SHIFTING, table.owed > 0, can_shift),
        all_of(table.phase == DRAWING, table.owed > 0, drawable(table) != 0),
        *(table.phase == phase for phase in (CHOOSING, OVER, TURN_ENDED)),
    )


def known_in_hand(table: Table) -> Truth:
    """A card known to be in a hand is there."""
    return all_of(*[within(player.known, player.hand) for player in table.players])


def owed_fits(table: Table) -> Truth:
    """No more cards are owed for a play than its row has."""
    enough = holds_at(table.mover.rows, table.played, lambda row: table.owed <= size(row.cards))
    return implies(table.phase == SHIFTING, enough)


def display_fits(table: Table) -> Truth:
    """The display is never too large."""
    return size(table.display) <= table.rules.display_size


def one_colour(before: Table, after: Table) -> Truth:
    """Number cards leave a hand one colour at a time."""
    rules = before.rules
    played = before.mover.hand & ~after.mover.hand
    colours = [played & of_colours(rules, [colour]) != 0 for colour in range(rules.colours)]
    return count(colours) <= 1


def blockers_block(before: Table, after: Table) -> Truth:
    """No card joins a row whose blocker forbids it."""
    pairs = zip(before.rows, after.rows, strict=True)
    return all_of(
        *[new.cards & ~old.cards & forbidden(before.rules, old) == 0 for old, new in pairs]
    )


def refilled_last(before: Table, after: Table) -> Truth:
    """The display is refilled after the last draw, as far as the cards go."""
    full = any_of(
        size(after.display) >= after.rules.display_size, after.draw_pile | after.discard == 0
    )
    drawing_on = all_of(before.phase != CHOOSING, is_deciding(after))
    return all_of(
        implies(after.phase == TURN_ENDED, full),
        implies(drawing_on, within(after.display, before.display)),
    )


def removed_stay(before: Table, after: Table) -> Truth:
    """A blocker that left the game never returns."""
    return within(before.removed, after.removed)


def completed_stay(before: Table, after: Table) -> Truth:
    """Completed rows stay completed."""
    return all_of(
        *[
            implies(old.completed, all_of(new.completed, new.cards == old.cards))
            for old, new in zip(before.rows, after.rows, strict=True)
        ]
    )


def turns_end(before: Table, after: Table) -> Truth:
    """Every turn ends."""
    # Each action ends the turn or the game, or lowers these natural numbers, taken in this order.
    lower: Truth = False
    for old, new in reversed(list(zip(_left_to_do(before), _left_to_do(after), strict=True))):
        lower = any_of(unsigned_less(new, old), all_of(new == old, lower))
    return any_of(negate(is_deciding(after)), lower)


def _left_to_do(table: Table) -> tuple[Number, Number, Number]:
    """The phases left in the turn, the draws owed, and the rows that could be discarded."""
    open_rows = count(row.is_open for row in table.mover.rows)
    return number(DRAWING) - table.phase, table.owed, open_rows


def can_act(table: Table, choice: Choice) -> tuple[Truth, Truth]:
    """An unfinished game has a legal action."""
    rules = table.rules
    hand = table.mover.hand
    slots = [number(slot) for slot in range(rules.row_slots)]
    tries = {
        "Play": [evolve(choice, cards=lowest(hand), slot=slot) for slot in slots],
        "Block": [
            evolve(choice, cards=lowest(hand & fitting(rules, row)), seat=number(seat), slot=slot)
            for seat, player in enumerate(table.players)
            for slot, row in zip(slots, player.rows, strict=True)
            if seat
        ],
        "Take": [evolve(choice, cards=lowest(table.display))],
        "DiscardRow": [evolve(choice, slot=slot) for slot in slots],
    }
    legal = [step(table, c)[0] for name, step in ACTIONS.items() for c in tries.get(name, [choice])]
    return is_deciding(table), any_of(*legal)


def pass_is_last(table: Table, choice: Choice) -> tuple[Truth, Truth]:
    """Passing is legal only when nothing else is."""
    others = [step(table, choice)[0] for name, step in ACTIONS.items() if name != "Pass"]
    return pass_turn(table, choice)[0], negate(any_of(*others))


def not_all_pass(table: Table, choice: Choice) -> tuple[Truth, Truth]:
    """It cannot be that every player must pass."""
    passes = []
    for _ in table.players:
        legal, table = pass_turn(table, choice)
        passes.append(legal)
        _, table = next_player(table, choice)
    return passes[0], negate(all_of(*passes[1:]))


def over_is_final(table: Table, choice: Choice) -> tuple[Truth, Truth]:
    """No action is legal once the game is over."""
    legal = [step(table, choice)[0] for step in ACTIONS.values()]
    return table.phase == OVER, negate(any_of(*legal))


# The deal establishes these, and every step preserves them. Beside each stand the others that its
# proof rests on: a solver is much faster when it is told nothing that it does not need.
INVARIANTS: dict[Invariant, tuple[Invariant, ...]] = {
    one_place: (phase_fits,),
    rows_ascend: (phase_fits,),
    no_full_row: (phase_fits,),
    blockers_fit: (phase_fits, no_full_row),
    completed_rows: (phase_fits,),
    over_when_won: (),
    numbers_stay: (blockers_fit,),
    number_in_play: (phase_fits, one_place, rows_ascend),
    phase_fits: (),
    known_in_hand: (),
    owed_fits: (phase_fits,),
    display_fits: (),
}
# These relate the tables before and after every action, given the invariants beside them.
CHANGES: dict[Callable[[Table, Table], Truth], tuple[Invariant, ...]] = {
    removed_stay: (),
    completed_stay: (phase_fits,),
    turns_end: (phase_fits,),
    one_colour: (),
    blockers_block: (phase_fits,),
    refilled_last: (one_place,),
}
# These follow from the invariants beside them. Each gives a premise and a conclusion.
CONSEQUENCES: dict[Callable[[Table, Choice], tuple[Truth, Truth]], tuple[Invariant, ...]] = {
    can_act: (phase_fits, over_when_won, blockers_fit),
    pass_is_last: (),
    not_all_pass: (one_place, blockers_fit, numbers_stay, number_in_play),
    over_is_final: (),
}
