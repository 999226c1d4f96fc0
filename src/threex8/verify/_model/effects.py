"""The rules about rows and drawing, which several steps share."""

import z3
from attrs import evolve

from threex8 import Rules
from threex8.verify._model.cards import (
    Cards,
    Number,
    Truth,
    but_lowest,
    ends_in,
    lowest,
    of_colours,
    size,
    these,
    union,
    up_to_highest,
)
from threex8.verify._model.table import (
    DRAWING,
    OVER,
    TURN_ENDED,
    Choice,
    Row,
    Table,
    at,
    either,
    holds_at,
)


def fitting(rules: Rules, row: Row) -> Cards:
    """B1: the blockers that have the colour of the row's last card as a background."""
    backgrounds: list[list[int]] = [[] for _ in range(rules.colours)]
    for card, blocker in enumerate(rules.blockers, start=rules.number_cards):
        for half in blocker.halves:
            backgrounds[half.background].append(card)
    return union(
        z3.If(ends_in(rules, row.cards, colour), these(rules, blockers), these(rules))
        for colour, blockers in enumerate(backgrounds)
    )


def forbidden(rules: Rules, row: Row) -> Cards:
    """B1, B3: the cards that the half which applies forbids."""
    last_is = [ends_in(rules, row.cards, colour) for colour in range(rules.colours)]
    cards = these(rules)
    for card, blocker in enumerate(rules.blockers, start=rules.number_cards):
        for half in blocker.halves:
            applies = z3.And(row.blocker == these(rules, [card]), last_is[half.background])
            cards = z3.If(applies, of_colours(rules, half.forbids), cards)
    return cards


def may_join(table: Table, slot: Number, cards: Cards) -> Truth:
    def takes_them(row: Row) -> Truth:
        return z3.And(
            z3.Not(row.completed),  # R3
            z3.ULT(row.cards, lowest(cards)),  # R2: a card's bit outweighs all lower ones together
            cards & forbidden(table.rules, row) == 0,  # B3
        )

    return z3.And(cards != 0, holds_at(table.mover.rows, slot, takes_them))  # R1


def join(table: Table, slot: Number, cards: Cards) -> Table:
    """R2, B4: the cards go on the end of the row, and its blocker leaves the game."""

    def longer(row: Row) -> Row:
        ascends = z3.And(row.ascends, cards & up_to_highest(row.cards) == 0)
        return evolve(row, cards=row.cards | cards, blocker=these(table.rules), ascends=ascends)

    lifted = at(table.mover.rows, slot).blocker
    return evolve(table.with_row(slot, longer), removed=table.removed | lifted)


def is_full(rules: Rules, row: Row) -> Truth:
    return z3.And(row.is_open, size(row.cards) >= rules.row_length)


def finish_play(table: Table, choice: Choice) -> Table:
    """P3: full rows are completed (R3, R4). Then the player has won (W1), or draws."""
    rows, discard = [], table.discard
    for row in table.mover.rows:
        full = is_full(table.rules, row)
        completed = evolve(row, cards=lowest(row.cards), completed=z3.BoolVal(True))
        rows.append(either(full, completed, row))
        discard = either(full, discard | but_lowest(row.cards), discard)
    table = evolve(table.with_mover(rows=tuple(rows)), discard=discard)
    won = table.mover.completed_rows >= table.rules.rows_to_win
    return either(won, table.in_phase(OVER), owe(table, table.owed, choice))


def owe(table: Table, owed: Number, choice: Choice) -> Table:
    """D2, D4: the player draws on while they must and can. Then the display is refilled."""
    draws_on = z3.And(owed > 0, drawable(table) != 0)
    ended = refill(table, choice).in_phase(TURN_ENDED)
    return either(draws_on, table.in_phase(DRAWING, owed=owed), ended)


def drawable(table: Table) -> Cards:
    return table.display | table.draw_pile | table.discard


def refill(table: Table, choice: Choice) -> Table:
    for wish in choice.refills:
        rest, card = take_top(table, wish)
        short = size(table.display) < table.rules.display_size
        table = either(short, evolve(rest, display=table.display | card), table)
    return table


def take_top(table: Table, wish: Cards) -> tuple[Table, Cards]:
    """D3, D4: the draw pile's top card, after a reshuffle if need be. Nothing if there is none.

    Chance wishes for one card. If that is not in the pile, another is on top.
    """
    turned = evolve(table, draw_pile=table.discard, discard=these(table.rules))
    turned = evolve(turned, reshuffled=table.reshuffled | table.discard)
    table = either(table.draw_pile == 0, turned, table)
    pile = table.draw_pile
    card = z3.If(wish & pile != 0, wish & pile, lowest(pile))
    return evolve(table, draw_pile=pile & ~card), card


def gain(table: Table, card: Cards) -> Table:
    return table.with_mover(hand=table.mover.hand | card)


def spend(table: Table, cards: Cards) -> Table:
    return table.with_mover(hand=table.mover.hand & ~cards, known=table.mover.known & ~cards)
