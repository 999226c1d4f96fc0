"""The deal and the actions. Each gives when it is legal, and the table that it leads to.

The rules about rows and drawing, which several steps share, come first.
"""

from collections.abc import Callable
from typing import TypeAlias

from attrs import evolve

from threex8.verify._model.cards import (
    Cards,
    Number,
    but_lowest,
    ends_in,
    is_a_blocker,
    is_one,
    lowest,
    number,
    numbers,
    of_colours,
    size,
    these,
    union,
    up_to_highest,
    within,
)
from threex8.verify._model.rules import Rules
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
from threex8.verify._terms import Truth, all_of, any_of, choose, implies, negate, unsigned_less


def fitting(rules: Rules, row: Row) -> Cards:
    """B1: the blockers that have the colour of the row's last card as a background."""
    backgrounds: list[list[int]] = [[] for _ in range(rules.colours)]
    for card, blocker in enumerate(rules.blockers, start=rules.number_cards):
        for half in blocker:
            backgrounds[half.background].append(card)
    return union(
        choose(ends_in(rules, row.cards, colour), these(rules, blockers), these(rules))
        for colour, blockers in enumerate(backgrounds)
    )


def forbidden(rules: Rules, row: Row) -> Cards:
    """B1, B3: the cards that the half which applies forbids."""
    last_is = [ends_in(rules, row.cards, colour) for colour in range(rules.colours)]
    cards = these(rules)
    for card, blocker in enumerate(rules.blockers, start=rules.number_cards):
        for half in blocker:
            applies = all_of(row.blocker == these(rules, [card]), last_is[half.background])
            cards = choose(applies, of_colours(rules, half.forbids), cards)
    return cards


def may_join(table: Table, slot: Number, cards: Cards) -> Truth:
    """Whether the cards may go on the end of one of the mover's slots."""

    def takes_them(row: Row) -> Truth:
        return all_of(
            negate(row.completed),  # R3
            unsigned_less(row.cards, lowest(cards)),  # R2: a bit outweighs all lower ones together
            cards & forbidden(table.rules, row) == 0,  # B3
        )

    return all_of(cards != 0, holds_at(table.mover.rows, slot, takes_them))  # R1


def join(table: Table, slot: Number, cards: Cards) -> Table:
    """R2, B4: the cards go on the end of the row, and its blocker leaves the game."""

    def longer(row: Row) -> Row:
        ascends = all_of(row.ascends, cards & up_to_highest(row.cards) == 0)
        return evolve(row, cards=row.cards | cards, blocker=these(table.rules), ascends=ascends)

    lifted = at(table.mover.rows, slot).blocker
    return evolve(table.with_row(slot, longer), removed=table.removed | lifted)


def is_full(rules: Rules, row: Row) -> Truth:
    """R3: whether an open row is long enough to be completed."""
    return all_of(row.is_open, size(row.cards) >= rules.row_length)


def finish_play(table: Table, choice: Choice) -> Table:
    """P3: full rows are completed (R3, R4). Then the player has won (W1), or draws."""
    rows = []
    discard = table.discard
    for row in table.mover.rows:
        full = is_full(table.rules, row)
        completed = evolve(row, cards=lowest(row.cards), completed=True)
        rows.append(either(full, completed, row))
        discard = either(full, discard | but_lowest(row.cards), discard)
    table = table.with_mover(evolve(table.mover, rows=tuple(rows)))
    table = evolve(table, discard=discard)
    won = table.mover.completed_rows >= table.rules.rows_to_win
    return either(won, table.in_phase(OVER), owe(table, table.owed, choice))


def owe(table: Table, owed: Number, choice: Choice) -> Table:
    """D2, D4: the player draws on while they must and can. Then the display is refilled."""
    draws_on = all_of(owed > 0, drawable(table) != 0)
    ended = refill(table, choice).in_phase(TURN_ENDED)
    return either(draws_on, table.in_phase(DRAWING, owed=owed), ended)


def drawable(table: Table) -> Cards:
    """D4: the cards that a player could still draw or take."""
    return table.display | table.draw_pile | table.discard


def refill(table: Table, choice: Choice) -> Table:
    """D2: the display is filled up from the draw pile, as far as the cards go."""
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
    card = choose(wish & pile != 0, wish & pile, lowest(pile))
    return evolve(table, draw_pile=pile & ~card), card


def gain(table: Table, card: Cards) -> Table:
    """A card joins the mover's hand."""
    return table.with_mover(evolve(table.mover, hand=table.mover.hand | card))


def spend(table: Table, cards: Cards) -> Table:
    """Cards leave the mover's hand, and are no longer known to be there (V2)."""
    hand = table.mover.hand & ~cards
    known = table.mover.known & ~cards
    return table.with_mover(evolve(table.mover, hand=hand, known=known))


Step: TypeAlias = Callable[[Table, Choice], tuple[Truth, Table]]


def deal(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """U2: the display and then each hand come from one pile of all the cards."""
    rules = table.rules
    nothing = these(rules)
    pile = these(rules, range(rules.deck_size))
    dealt = []
    for wish in choice.dealt:
        dealt.append(pile & wish)
        pile &= ~wish
    display, *hands = dealt
    legal = all_of(
        size(display) == rules.display_size, *(size(hand) == rules.hand_size for hand in hands)
    )
    players = tuple(Player(hand, nothing, (empty_slot(rules),) * rules.row_slots) for hand in hands)
    table = evolve(table, draw_pile=pile, display=display, discard=nothing, removed=nothing)
    return legal, evolve(table, players=players).in_phase(CHOOSING)


def play(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """P1: number cards of one colour go from the hand to one own row."""
    rules = table.rules
    cards = choice.cards
    legal = all_of(
        table.phase == CHOOSING,
        within(cards, table.mover.hand),
        any_of(*[within(cards, of_colours(rules, [colour])) for colour in range(rules.colours)]),
        may_join(table, choice.slot, cards),
    )
    table = join(spend(table, cards), choice.slot, cards)
    return legal, table.in_phase(SHIFTING, played=choice.slot, owed=size(cards))


def shift(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """P2: the last cards of the row just played to go to another own row."""
    source = at(table.mover.rows, table.played)
    cards = choice.cards
    legal = all_of(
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
    legal = all_of(table.phase == CHOOSING, drawable(table) != 0)  # D4
    table = evolve(table, display=these(table.rules), discard=table.discard | table.display)
    return legal, refill(table, choice).in_phase(DRAWING, owed=number(1))


def block(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """B1: a blocker goes from the hand onto an opponent's row, and then cards are drawn."""
    card = choice.cards
    opponents = table.players[1:]
    which = choice.seat - 1

    def takes_it(row: Row) -> Truth:
        return all_of(row.is_unblocked, within(card, fitting(table.rules, row)))  # B2

    def blocked(player: Player) -> Player:
        rows = changed_at(player.rows, choice.slot, lambda row: evolve(row, blocker=card))
        return evolve(player, rows=rows)

    legal = all_of(
        table.phase == CHOOSING,
        is_a_blocker(table.rules, card),
        within(card, table.mover.hand),
        holds_at(opponents, which, lambda player: holds_at(player.rows, choice.slot, takes_it)),
    )
    table = evolve(table, players=(table.mover, *changed_at(opponents, which, blocked)))
    return legal, owe(spend(table, card), number(table.rules.block_draws), choice)


def draw(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """D1: one card from the top of the draw pile."""
    legal = all_of(table.phase == DRAWING, table.draw_pile | table.discard != 0)
    table, card = take_top(table, choice.drawn)
    return legal, owe(gain(table, card), table.owed - 1, choice)


def take(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """D1: one card from the display, which everyone has seen (V2)."""
    card = choice.cards
    legal = all_of(table.phase == DRAWING, is_one(card), within(card, table.display))
    table = evolve(table, display=table.display & ~card)
    table = table.with_mover(evolve(table.mover, known=table.mover.known | card))
    return legal, owe(gain(table, card), table.owed - 1, choice)


def discard_row(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """R5: an own open row goes to the discard pile with its blocker, at any decision."""
    row = at(table.mover.rows, choice.slot)
    legal = all_of(is_deciding(table), holds_at(table.mover.rows, choice.slot, lambda r: r.is_open))
    table = table.with_row(choice.slot, lambda _: empty_slot(table.rules))
    table = evolve(table, discard=table.discard | row.cards | row.blocker)
    just_played = all_of(table.phase == SHIFTING, choice.slot == table.played)  # P4
    return legal, either(just_played, finish_play(table, choice), table)


def pass_turn(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """D5: the condition is spelled out, and proved to hold exactly when nothing else is legal."""
    rules = table.rules
    hand = table.mover.hand
    theirs = [row for opponent in table.players[1:] for row in opponent.rows]
    legal = all_of(
        table.phase == CHOOSING,
        drawable(table) == 0,
        hand & numbers(rules) == 0,
        *(negate(row.is_open) for row in table.mover.rows),
        *(implies(row.is_unblocked, hand & fitting(rules, row) == 0) for row in theirs),
    )
    return legal, table.in_phase(TURN_ENDED)


def next_player(table: Table, choice: Choice) -> tuple[Truth, Table]:
    """U1: play goes up through the seats."""
    turned = evolve(table, players=(*table.players[1:], table.mover))
    return table.phase == TURN_ENDED, turned.in_phase(CHOOSING)


def is_deciding(table: Table) -> Truth:
    """Whether the mover has a decision to make."""
    return all_of(table.phase != OVER, table.phase != TURN_ENDED)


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
