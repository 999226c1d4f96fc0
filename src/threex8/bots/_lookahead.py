"""The chances of winning: worked out as far as the race reaches, and estimated beyond it."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

import threex8 as tx
from threex8._game.hidden import with_placeholders
from threex8.bots._bitboards import EMPTY, Cards, Rows, pack_row, replaced, union
from threex8.bots._endgame import NEARLY_SURE, Race, Supply
from threex8.bots._evaluator import WON, Evaluator, SearchContext, odds
from threex8.bots._finishes import Piles, Runner
from threex8.bots._network import evaluator_for
from threex8.bots._options import Option, legal_blocks, position_after_block, ranked, with_takes
from threex8.bots._planning import Position, judged, shift_plans

_DEEP_PILE = 16  # a race hardly gets to the end of a draw pile of this size
HOPELESS = 0.001  # below this chance, progress tells more about a choice than the chance does


class _End(NamedTuple):
    """Where the mover's turn ends. If it `grows` the hand, the owed card is from a new display."""

    rows: Rows
    hand: Cards
    owed: int
    grows: bool = False


class Lookahead:
    """Judges the ends of the mover's turn. A cost is the mover's chance of losing.

    Hopeless ends are ranked by the mover's progress. A certain loss costs more than 1.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        context = evaluator.context
        self.context = context
        self._race = Race(context)
        self._evaluator = evaluator
        self._mover = context.view.current
        self._opponents = {
            seat: self._runner(seat) for seat in sorted(context.opponents(), key=context.wait)
        }
        self._anyone_is_near = any(map(self._race.is_near, context.rows))
        self._own_cards = union(context.rows[self._mover]) | context.hands[self._mover]
        self._block: tx.Block | None = None
        self._harm = 0.0  # what that block takes off the evaluator's cost
        self._costs: dict[tuple[Rows, Cards, int], float] = {}

    @classmethod
    def of(cls, view: tx.View) -> "Lookahead":
        """With the best evaluator for the view."""
        drawn = 0
        if isinstance(view.phase, tx.Drawing):  # each card that is taken gets replaced (D2)
            drawn = view.phase.owed + view.rules.display_size - len(view.display)
        return cls(evaluator_for(SearchContext(view, drawn)))

    def after_block(self, block: tx.Block) -> "Lookahead":
        """The judge of the draws that follow a block."""
        rows = self.context.blocked_rows(block)
        victim = self._opponents[block.player]._replace(rows=rows)
        after = self._variant()
        after._opponents = {**self._opponents, block.player: victim}
        after._block = block
        after._harm = self._evaluator.harm(block.player, rows)
        return after

    def with_display(self, display: Sequence[int]) -> "Lookahead":
        """The judge of the same position with another display. It shares this judge's caches."""
        after = self._variant()
        after._evaluator = copy.copy(self._evaluator)
        after.context = after._evaluator.context = self.context.with_display(display)
        return after

    def without_hidden(self, card: Cards) -> "Lookahead":
        """A new judge of the same view, who knows that nobody else can get a hidden card."""
        judge = Lookahead(evaluator_for(self.context.without_hidden(card)))
        return judge.after_block(self._block) if self._block else judge

    def rivals_outs(self) -> Cards:
        """The cards of which one would give an opponent's known cards a win."""
        rivals = self._opponents.values()
        return union([self._race.outs(rival.rows, rival.hand) or 0 for rival in rivals])

    def _variant(self) -> "Lookahead":
        variant = copy.copy(self)
        variant._costs = {}
        return variant

    def options(self) -> list[Option]:
        """The promising options of the viewer, who is to move, best first."""
        blocks = []
        for block in legal_blocks(self.context.view):
            judge = self.after_block(block)
            position = with_takes(judge, position_after_block(judge, block))
            blocks.append(Option(position.cost, (block,), position))
        found = ranked(self, blocks)
        if found[0].cost != WON and (win := self._win_after_discard()):
            return [win, *found]
        return found

    def _win_after_discard(self) -> Option | None:
        """Planning gives up only the weakest row, and a win may need other slots emptied."""
        view = self.context.view
        if view.phase != tx.Choosing():
            return None
        rows, hand, *_ = self._runner(self._mover)
        for slot, row in enumerate(view.players[self._mover].rows):
            if row.is_open and self._race.can_win(replaced(rows, pack_row(row), EMPTY), hand):
                discard = tx.DiscardRow(slot)
                after = tx.apply(with_placeholders(view), discard)
                win = Lookahead.of(tx.view(after, self._mover)).options()[0]
                return win._replace(actions=(discard, *win.actions))
        return None

    def cost(self, rows: Rows, hand: Cards, owed: int) -> float:
        """With these rows and this hand, and ``owed`` cards to be drawn from the pile."""
        key = rows, hand, owed
        cost = self._costs.get(key)
        if cost is None:
            cost = self._costs[key] = self._work_out_cost(_End(rows, hand, owed))
        return cost

    def cost_of_growing(self, rows: Rows, hand: Cards) -> float:
        """With a card to be chosen from a new display."""
        return self._work_out_cost(_End(rows, hand, 1, grows=True))

    def chances(self) -> tuple[float, ...]:
        """The chances by seat, if the mover makes the best choices that the viewer can see."""
        view = self.context.view
        if view.seat == self._mover:
            return self.chances_with(self.options()[0])
        rows, hand, *_ = self._runner(self._mover)
        match view.phase:
            case tx.Drawing(owed):
                best = judged(self, rows, hand, owed)
            case tx.Shifting(slot, owed):
                row = pack_row(view.players[self._mover].rows[slot])
                best = shift_plans(self, rows, row, hand, owed)[0].position
            case _:
                return self._chances_before_the_turn()
        return self._chances_at(with_takes(self, best))

    def chances_with(self, option: Option) -> tuple[float, ...]:
        """The chances by seat, if the mover chooses an option."""
        action = option.actions[0]
        judge = self.after_block(action) if isinstance(action, tx.Block) else self
        return judge._chances_at(option.position, grows=isinstance(action, tx.GrowHand))

    def _chances_at(self, position: Position, *, grows: bool = False) -> tuple[float, ...]:
        if position.cost == WON:
            return tuple(float(seat == self._mover) for seat in range(len(self.context.rows)))
        end = _End(position.rows, position.hand, position.owed, grows)
        own = self._estimate(end)
        others = [share * (1 - own) for share in _scaled(self._opponents_weights())]
        return _by_seat(_blend(self._wins(end), [*others, own]), first=self._mover + 1)

    def _chances_before_the_turn(self) -> tuple[float, ...]:
        """The chances as someone else sees them when the mover has yet to choose."""
        runners = {self._mover: self._runner(self._mover), **self._opponents}
        supply = Supply(self.context.display, self._gaps(self.context.display), self._piles(0, 0))
        wins = self._race.wins(list(runners.values()), supply)
        return _by_seat(_blend(wins, _scaled(self._weights(runners))), first=self._mover)

    def _work_out_cost(self, end: _End) -> float:
        estimate = self._estimate(end)
        wins = self._wins(end)
        chance = wins[-1] + (1 - math.fsum(wins)) * estimate
        if chance >= HOPELESS:
            return 1 - chance
        progress = self._progress(end.rows, estimate)
        if chance > 0:
            return 1 - HOPELESS * progress  # just below 1
        return 2 - progress  # above 1: a certain loss

    def _progress(self, rows: Rows, estimate: float) -> float:
        """Between 0 and 1, by the rows completed, then the cards laid, then the estimate."""
        context = self.context
        length = context.rules.row_length
        needed = context.needed(rows)
        missing = sum(sorted(map(context.missing, rows))[:needed])
        most_missing = context.rules.rows_to_win * length
        by_cards = (most_missing - missing + estimate) / (most_missing + 1)
        completed = context.rules.rows_to_win - needed
        return (completed + by_cards) / context.rules.rows_to_win

    def _estimate(self, end: _End) -> float:
        """The mover's chance by the evaluator alone."""
        evaluator = self._evaluator
        if self.context.view.seat != self._mover:
            mover = Runner(end.rows, end.hand, self.context.unseen(self._mover) + end.owed)
            weight = self._weight(self._mover, mover, wait=len(self._opponents))
            return _scaled([weight, *self._opponents_weights()])[0]
        if end.grows:
            cost = evaluator.cost_of_growing(end.rows, end.hand)
        else:
            cost = evaluator.cost(end.rows, end.hand, end.owed)
        return evaluator.chance(cost - self._harm)

    def _wins(self, end: _End) -> list[float]:
        """The race that begins with the next player, so the mover comes last."""
        context = self.context
        if not self._anyone_is_near and not self._race.is_near(end.rows):
            return [0.0] * len(context.rows)
        display = 0 if end.grows else context.display & ~end.hand
        extra = context.rules.display_size if end.grows else 0
        before = self._own_cards | context.display
        discarded = before & ~(union(end.rows) | end.hand | display) & context.numbers
        drawn = end.hand & ~before
        supply = Supply(display, self._gaps(display), self._piles(drawn, discarded))
        mover = Runner(end.rows, end.hand, context.unseen(self._mover), end.owed, extra)
        return self._race.wins([*self._opponents.values(), mover], supply)

    def _gaps(self, display: Cards) -> int:
        return self.context.rules.display_size - display.bit_count()

    def _piles(self, drawn: Cards, discarded: Cards) -> Piles:
        """The piles after the mover has drawn some cards and discarded others."""
        size = max(self.context.draw_pile_size - drawn.bit_count(), 0)
        if size >= _DEEP_PILE:
            return Piles(size, 0)
        return Piles(size, self.context.discard & ~drawn | discarded)

    def _runner(self, seat: int) -> Runner:
        context = self.context
        return Runner(context.rows[seat], context.hands[seat], context.unseen(seat))

    def _opponents_weights(self) -> list[float]:
        return self._weights(self._opponents)

    def _weights(self, runners: dict[int, Runner]) -> list[float]:
        """The odds of these seats by the evaluator alone, if they move in this order."""
        return [self._weight(seat, runners[seat], wait) for wait, seat in enumerate(runners)]

    def _weight(self, seat: int, runner: Runner, wait: int) -> float:
        return odds(self._evaluator.score(seat, runner.rows, runner.hand, runner.unseen, wait))


def chance_at(cost: float) -> float:
    """The mover's chance of winning at a look-ahead's cost. It is 1 only for a win in this turn."""
    return 1.0 if cost == WON else min(max(1 - cost, 0.0), NEARLY_SURE)


def _blend(wins: Sequence[float], estimates: Sequence[float]) -> list[float]:
    """Each player's wins in the race, and their estimated share of what it leaves undecided."""
    undecided = max(1 - math.fsum(wins), 0.0)
    return [won + undecided * estimate for won, estimate in zip(wins, estimates, strict=True)]


def _scaled(weights: Sequence[float]) -> list[float]:
    total = math.fsum(weights)
    return [weight / total for weight in weights]


def _by_seat(chances: Sequence[float], first: int) -> tuple[float, ...]:
    """Chances by seat, from chances in the order of play that begins with the seat `first`."""
    return tuple(chances[(seat - first) % len(chances)] for seat in range(len(chances)))
