"""The compiled opponent: HeuristicBot's planning, with a shorter form of its formula.

It reads only what its seat may see (V1, V2), and asks the kernel's own rules what fits a row.
"""

import math
from typing import NamedTuple

import numpy as np

from threex8.batch._kernel import records
from threex8.batch._kernel.bitsets import as_bitboard, contains, empty_bitboards, size
from threex8.batch._kernel.compiling import compilable, compiled, entry_point, outlined
from threex8.batch._kernel.planning import (
    NO_SLOT,
    Plan,
    Route,
    Shape,
    best_routes,
    lowest_group,
    next_draw,
    own_score,
    planned,
    takes,
    with_item,
    with_takes,
)
from threex8.batch._kernel.records import COMPLETED, DRAWING, SHIFTING, Array, Game, Rules
from threex8.batch._kernel.views import blocker_on, fitting_blockers, matching_half, seat_after
from threex8.bots._bitboards import Cards, RowBits, Rows, highest, last, lowest
from threex8.bots._evaluator import LOW_PILE
from threex8.bots._formula import TUNED, row_work, work_left

compilable(row_work, work_left)

_NO_WORKS = (0.0,) * records.GAME["rows"].shape[1]


class _Judge(NamedTuple):
    """The judge of `planning`. A player's score is minus the turns that they still need to win.

    `bots/_formula.py` explains the estimate and its weights.
    """

    shape: Shape
    rules: Rules
    coming: Cards  # the number cards that the mover holds or may soon draw

    def takes(self, row: RowBits) -> Cards:
        rules = self.rules
        cards = row & self.shape.numbers
        end = cards.bit_length()
        half = 0 if cards == row else matching_half(rules, end, highest(row))
        return as_bitboard(rules.numbers_from[end], row) & as_bitboard(rules.unforbidden[half], row)

    def opposition(self, display: Cards) -> float:
        return 0.0

    def own_score(self, rows: Rows, needed: int, hand: Cards, owed: int, growing: bool) -> float:
        shape = self.shape
        numbers = hand & self.shape.numbers
        saved = TUNED.choice * growing + TUNED.unseen * owed
        saved += TUNED.blocker * (hand ^ numbers).bit_count()
        works = _NO_WORKS  # for each slot, the work that its row still takes
        used = 0
        fits = shape.nothing
        close = shape.nothing
        for row in rows:
            if row:
                facts = row_work(TUNED, self.rules, row, takes(self, row), self.coming)
                works = with_item(works, used, facts.work)
                used += 1
                fits |= facts.fits
                close |= facts.close
                saved += TUNED.finishing * _has_group(shape, numbers & facts.fits, facts.missing)
        saved += TUNED.close * (numbers & close).bit_count()

        slots = needed + shape.spare_slots
        cards = numbers
        homeless = TUNED.homeless if used < slots else 0.0
        while cards:
            group = lowest_group(shape, cards)
            fitting = (group & fits).bit_count()
            if fitting:
                saved += TUNED.single + TUNED.further * (fitting - 1)
            saved += homeless * TUNED.further * (group.bit_count() - max(fitting, 1))
            cards ^= group

        for slot in range(used, slots):
            works = with_item(works, slot, float(shape.row_length))
        work: float = TUNED.row * needed + _counted_work(works, shape.spare_slots)
        left = work_left(work, saved)
        pace: float = TUNED.pace_per_card * (1 - 1 / shape.colour_size) / self.rules.colours
        return -left / (TUNED.pace + pace * (numbers.bit_count() + owed))


@compiled
def _has_group(shape: Shape, cards: Cards, count: int) -> bool:
    """Whether so many of the cards have one colour."""
    while cards.bit_count() >= count:
        group = lowest_group(shape, cards)
        if group.bit_count() >= count:
            return True
        cards ^= group
    return False


@compiled
def _counted_work(works: tuple[float, ...], spare_slots: int) -> float:
    """The work of all slots. A win needs only the easiest, so the hardest count only in part."""
    total = sum(works)
    for rank in range(spare_slots, 0, -1):
        hardest = 0
        most = 0.0
        for slot, work in enumerate(works):
            if work > most:
                hardest = slot
                most = work
        total -= most - TUNED.spare * most / rank
        works = with_item(works, hardest, 0.0)
    return total


@entry_point("threex8.bots")
def choose(
    rules: Array, games: Array, masks: Array, slots: tuple[int, ...], indices: Array, out: Array
) -> None:
    """Write the numbers of each mover's next action into its row of ``out``, and then NO_NUMBER.

    Only the length of ``slots`` matters: see `empty_bitboards`.
    """
    for place, index in enumerate(indices):
        _choose(rules[0], games[index], masks[index], empty_bitboards(slots), out[place])


@compiled
def _choose(rules: Rules, game: Game, mask: Array, empty: Rows, out: Array) -> None:
    """Write the numbers of the mover's cheapest action. Each cheaper one overwrites the last."""
    shape = _shape(rules, empty[0])
    first = rules.numbers
    judge = _Judge(shape, rules, shape.numbers & ~_out_of_reach(rules, game, shape.nothing))
    start = _position(judge, game, np.int64(game.current), empty)
    display = shape.nothing
    for place in range(game.display_size):
        display |= _single(shape.nothing, game.display[place])

    if game.phase == DRAWING:
        card = next_draw(judge, start, display)
        if not card and mask[first.draw]:
            out[0] = first.draw
        else:
            out[0] = first.take + lowest(card or display)
        return

    for number in range(len(mask)):  # if no plan is found, it takes the last legal number
        if mask[number]:
            out[0] = number
    played_to = np.int64(game.played_to) if game.phase == SHIFTING else NO_SLOT
    least = math.inf
    for cost, route in best_routes(judge, start, played_to, display):
        if cost < least:
            least = cost
            _write_route(rules, game, start, route, out)
    if game.phase == SHIFTING:
        return

    cost, blocker, number = _best_block(judge, game, start, empty, display)
    if cost < least:
        least = cost
        out[0] = blocker
        out[1] = number
        out[2] = records.NO_NUMBER
    growing = -own_score(judge, start.rows, start.needed, start.hand, np.int64(1), np.bool_(True))
    if mask[first.grow_hand] and growing < least:
        out[0] = first.grow_hand
        out[1] = records.NO_NUMBER


@compiled
def _single(nothing: Cards, card: int) -> Cards:
    """The set of one card, as a bitboard of the same width as ``nothing``."""
    return (nothing | 1) << card


@compiled
def _shape(rules: Rules, nothing: Cards) -> Shape:
    numbers: Cards = as_bitboard(rules.numbers_from[0], nothing)
    spare_slots = np.int64(rules.row_slots - rules.rows_to_win)
    return Shape(
        nothing, numbers, np.int64(rules.cards_per_colour), np.int64(rules.row_length), spare_slots
    )


@compiled
def _out_of_reach(rules: Rules, game: Game, nothing: Cards) -> Cards:
    """The cards that the mover knows it will not draw soon."""
    gone: Cards = as_bitboard(game.known, nothing) & ~as_bitboard(game.hands[game.current], nothing)
    for seat in range(rules.players):
        for slot in range(rules.row_slots):
            gone |= _cards_of(game, game.rows[seat, slot], nothing)
    if records.MAX_CARDS - game.top >= LOW_PILE * rules.players:
        for place in range(game.discard_size):
            gone |= _single(nothing, game.piles[place])
    if game.phase == SHIFTING:  # the played cards count as held, as they did in planning the play
        row = _cards_of(game, game.rows[game.current, game.played_to], nothing)
        gone &= ~last(row, np.int64(game.owed))
    return gone


@compiled
def _cards_of(game: Game, row: records.Row, nothing: Cards) -> Cards:
    """The number cards that lie in a slot."""
    if row.end == COMPLETED:
        return _single(nothing, row.kept)
    cards = nothing
    end = row.end
    while end:
        cards |= _single(nothing, np.uint8(end - 1))
        end = game.before[end - 1]
    return cards


@outlined
def _position(judge: _Judge, game: Game, seat: int, rows: Rows) -> Plan:
    """A seat as the mover sees it. The hidden cards of another's hand count as still owed."""
    rules = judge.rules
    nothing = judge.shape.nothing
    needed = np.int64(judge.rules.rows_to_win)
    for slot in range(rules.row_slots):
        row = game.rows[seat, slot]
        needed -= row.end == COMPLETED
        if row.size:
            blocker = _single(nothing, np.uint8(blocker_on(rules, row))) if row.half else nothing
            rows = with_item(rows, slot, _cards_of(game, row, nothing) | blocker)
    hand: Cards = as_bitboard(game.hands[seat], nothing)
    owed = np.int64(game.owed) if game.phase in (SHIFTING, DRAWING) else 0
    if seat != game.current:
        hand &= as_bitboard(game.known, nothing)
        owed = size(game.hands[seat]) - hand.bit_count()
    return Plan(0.0, rows, needed, hand, owed, nothing)


@compiled
def _best_block(
    judge: _Judge, game: Game, start: Plan, empty: Rows, display: Cards
) -> tuple[float, int, int]:
    """The best block's cost, its blocker, and the action number of its target.

    The cost is the mover's own, less the harm to the opponent. It is infinite if no block is legal.
    """
    rules = judge.rules
    best = (math.inf, 0, 0)
    blockers = start.hand & ~judge.shape.numbers
    while blockers:
        card = blockers & -blockers
        blocker = lowest(blockers)
        blockers ^= card
        after = planned(judge, start, start.hand ^ card, np.int64(rules.block_draws), 0.0)
        own_cost = with_takes(judge, after, display).cost
        for target in range((rules.players - 1) * rules.row_slots):
            seat = seat_after(rules, game.current, target // rules.row_slots + 1)
            slot = target % rules.row_slots
            if contains(fitting_blockers(rules, game.rows[seat, slot]), blocker):
                other = _position(judge, game, seat, empty)
                rows = with_item(other.rows, slot, other.rows[slot] | card)
                facts = other.needed, other.hand, other.owed, np.bool_(False)
                harm = own_score(judge, other.rows, *facts) - own_score(judge, rows, *facts)
                cost = own_cost - harm / (rules.players - 1)
                if cost < best[0]:
                    best = cost, blocker, rules.numbers.block + target
    return best


@compiled
def _write_route(rules: Rules, game: Game, start: Plan, route: Route, out: Array) -> None:
    """The numbers of a route's first action. The rest is planned again when its turn comes."""
    first = rules.numbers
    count = 0
    slot = route.target if game.phase == SHIFTING else route.slot
    if not start.rows[slot]:  # the planning cannot tell an empty slot from a completed row
        for each in range(rules.row_slots):
            if game.rows[game.current, each].end == 0:
                slot = each
    if game.phase == SHIFTING:
        shift = first.shift + (route.shifted - 1) * rules.row_slots + slot
        out[0] = shift if route.shifted else first.skip_shift
    elif route.discard != NO_SLOT:
        out[0] = first.discard + route.discard
    else:
        cards = start.hand ^ route.plan.hand
        while cards:
            out[count] = lowest(cards)
            cards &= cards - 1
            count += 1
        out[count] = first.play + slot
    out[count + 1] = records.NO_NUMBER
