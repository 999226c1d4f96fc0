"""The deal and the actions. Each gives when it is legal, and the table that it leads to."""

from collections.abc import Callable
from typing import TypeAlias

import z3
from attrs import evolve

from threex8.verify._model.cards import (
    Truth,
    is_a_blocker,
    is_one,
    number,
    numbers,
    of_colours,
    size,
    these,
    up_to_highest,
    within,
)
from threex8.verify._model.effects import (
    drawable,
    finish_play,
    fitting,
    gain,
    join,
    may_join,
    owe,
    refill,
    spend,
    take_top,
)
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
    at,
    changed_at,
    either,
    empty_slot,
    holds_at,
)

Step: TypeAlias = Callable[[Table, Choice], tuple[Truth, Table]]


def deal(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """U2: the display and then each hand come from one pile of all the cards."""
    rules, nothing = table.rules, these(table.rules)
    pile, dealt = these(rules, rules.cards), []
    for wish in choice.dealt:
        dealt.append(pile & wish)
        pile &= ~wish
    display, *hands = dealt
    legal = z3.And(
        size(display) == rules.display_size, *(size(hand) == rules.hand_size for hand in hands)
    )
    players = tuple(Player(hand, nothing, (empty_slot(rules),) * rules.row_slots) for hand in hands)
    table = evolve(table, draw_pile=pile, display=display, discard=nothing, removed=nothing)
    return legal, evolve(table, players=players).in_phase(CHOOSING)


def play(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """P1: number cards of one colour go from the hand to one own row."""
    rules, cards = table.rules, choice.cards
    legal = z3.And(
        table.phase == CHOOSING,
        within(cards, table.mover.hand),
        z3.Or([within(cards, of_colours(rules, [colour])) for colour in range(rules.colours)]),
        may_join(table, choice.slot, cards),
    )
    table = join(spend(table, cards), choice.slot, cards)
    return legal, table.in_phase(SHIFTING, played=choice.slot, owed=size(cards))


def shift(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """P2: the last cards of the row just played to go to another own row."""
    source, cards = at(table.mover.rows, table.played), choice.cards
    legal = z3.And(
        table.phase == SHIFTING,
        within(cards, source.cards),
        cards & up_to_highest(source.cards & ~cards) == 0,
        size(cards) == choice.count,
        choice.slot != table.played,
        may_join(table, choice.slot, cards),
    )
    table = table.with_row(table.played, lambda row: evolve(row, cards=row.cards & ~cards))
    return legal, finish_play(join(table, choice.slot, cards), choice)


def skip_shift(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """P2: shifting is optional."""
    return table.phase == SHIFTING, finish_play(table, choice)


def grow_hand(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """G1: the display is discarded and refilled, and then one card is drawn."""
    legal = z3.And(table.phase == CHOOSING, drawable(table) != 0)  # D4
    table = evolve(table, display=these(table.rules), discard=table.discard | table.display)
    return legal, refill(table, choice).in_phase(DRAWING, owed=number(1))


def block(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """B1: a blocker goes from the hand onto an opponent's row, and then cards are drawn."""
    card, opponents, which = choice.cards, table.players[1:], choice.seat - 1

    def takes_it(row: Row) -> Truth:
        return z3.And(row.is_unblocked, within(card, fitting(table.rules, row)))  # B2

    def blocked(player: Player) -> Player:
        rows = changed_at(player.rows, choice.slot, lambda row: evolve(row, blocker=card))
        return evolve(player, rows=rows)

    legal = z3.And(
        table.phase == CHOOSING,
        is_a_blocker(table.rules, card),
        within(card, table.mover.hand),
        holds_at(opponents, which, lambda player: holds_at(player.rows, choice.slot, takes_it)),
    )
    table = evolve(table, players=(table.mover, *changed_at(opponents, which, blocked)))
    return legal, owe(spend(table, card), number(table.rules.block_draws), choice)


def draw(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """D1: one card from the top of the draw pile."""
    legal = z3.And(table.phase == DRAWING, table.draw_pile | table.discard != 0)
    table, card = take_top(table, choice.drawn)
    return legal, owe(gain(table, card), table.owed - 1, choice)


def take(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """D1: one card from the display, which everyone has seen (V2)."""
    card = choice.cards
    legal = z3.And(table.phase == DRAWING, is_one(card), within(card, table.display))
    table = evolve(table, display=table.display & ~card).with_mover(known=table.mover.known | card)
    return legal, owe(gain(table, card), table.owed - 1, choice)


def discard_row(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """R5: an own open row goes to the discard pile with its blocker, at any decision."""
    row = at(table.mover.rows, choice.slot)
    legal = z3.And(is_deciding(table), holds_at(table.mover.rows, choice.slot, lambda r: r.is_open))
    table = table.with_row(choice.slot, lambda _: empty_slot(table.rules))
    table = evolve(table, discard=table.discard | row.cards | row.blocker)
    just_played = z3.And(table.phase == SHIFTING, choice.slot == table.played)  # P4
    return legal, either(just_played, finish_play(table, choice), table)


def pass_turn(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """D5: the condition is spelled out, and proved to hold exactly when nothing else is legal."""
    rules, hand = table.rules, table.mover.hand
    theirs = [row for opponent in table.players[1:] for row in opponent.rows]
    legal = z3.And(
        table.phase == CHOOSING,
        drawable(table) == 0,
        hand & numbers(rules) == 0,
        *(z3.Not(row.is_open) for row in table.mover.rows),
        *(z3.Implies(row.is_unblocked, hand & fitting(rules, row) == 0) for row in theirs),
    )
    return legal, table.in_phase(TURN_ENDED)


def next_player(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """U1: play goes up through the seats."""
    turned = evolve(table, players=(*table.players[1:], table.mover))
    return table.phase == TURN_ENDED, turned.in_phase(CHOOSING)


def is_deciding(table: Table) -> Truth:
    return z3.And(table.phase != OVER, table.phase != TURN_ENDED)


# Named as the engine's classes are.
ACTIONS: dict[str, Step] = {
    "Play": play,
    "Shift": shift,
    "SkipShift": skip_shift,
    "GrowHand": grow_hand,
    "Block": block,
    "Draw": draw,
    "Take": take,
    "DiscardRow": discard_row,
    "Pass": pass_turn,
}
STEPS: dict[str, Step] = {"deal": deal, **ACTIONS, "next player": next_player}
