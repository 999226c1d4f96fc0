"""The chances of winning: worked out as far as the race reaches, and estimated beyond it."""

import functools
import math
import operator
from collections.abc import Sequence

import threex8 as tx
from threex8._game.hidden import with_placeholders
from threex8.bots._bitboards import EMPTY, Cards, Rows, pack, pack_row, replaced
from threex8.bots._endgame import NEARLY_SURE, Race, Runner, Supply
from threex8.bots._evaluator import WON, Evaluator, odds
from threex8.bots._network import best_evaluator
from threex8.bots._options import Option, legal_blocks, ranked, with_takes
from threex8.bots._planning import judged, shift_plans

_DEEP_PILE = 16  # a race hardly gets to the end of a draw pile of this size


class Lookahead:
    """Judges the ends of the mover's turn. A cost is the mover's chance of losing.

    Certain losses cost more than 1, so that the evaluator's opinion still ranks them.
    """

    def __init__(self, evaluator: Evaluator, race: Race | None = None) -> None:
        self.context = context = evaluator.context
        self._evaluator, self._race = evaluator, race or Race(context)
        self._mover, self._harm = context.view.current, 0.0
        self._cost = functools.cache(self._work_out_cost)
        self._opponents = {
            seat: Runner(context.rows[seat], context.hands[seat], context.unseen(seat))
            for seat in sorted(context.opponents(), key=context.wait)
        }

    @classmethod
    def of(cls, view: tx.View) -> "Lookahead":
        """With the best evaluator for the view."""
        return cls(best_evaluator(view))

    def after_block(self, block: tx.Block) -> "Lookahead":
        """The judge of the draws that follow a block."""
        after, target = Lookahead(self._evaluator, self._race), self._opponents[block.player]
        row = pack_row(self.context.view.players[block.player].rows[block.row])
        rows = replaced(target.rows, row, row | 1 << block.card)
        after._opponents[block.player] = target._replace(rows=rows)
        after._harm = self._evaluator.harm(block.player, rows)
        return after

    def options(self) -> list[Option]:
        """The promising options of the viewer, who is to move, best first."""
        view, blocks = self.context.view, []
        rows, hand = self.context.rows[self._mover], self.context.hands[self._mover]
        for block in legal_blocks(view):
            judge = self.after_block(block)
            position = judged(judge, rows, hand ^ 1 << block.card, view.rules.block_draws)
            position = with_takes(judge, position)
            blocks.append(Option(position.cost, (block,), position))
        found = ranked(self, blocks)
        if found[0].cost != WON and view.phase == tx.Choosing():
            for slot, row in enumerate(view.players[self._mover].rows):
                # Planning gives up only the weakest row, and a win may need other slots emptied.
                if row.is_open and self._race.can_win(replaced(rows, pack_row(row), EMPTY), hand):
                    after = tx.apply(with_placeholders(view), discard := tx.DiscardRow(slot))
                    win = Lookahead.of(tx.view(after, self._mover)).options()[0]
                    return [win._replace(actions=(discard, *win.actions)), *found]
        return found

    def cost(self, rows: Rows, hand: Cards, owed: int) -> float:
        """With these rows and this hand, and ``owed`` cards to be drawn from the pile."""
        return self._cost(rows, hand, owed, grows=False)

    def cost_of_growing(self, rows: Rows, hand: Cards) -> float:
        """With a card to be chosen from a new display."""
        return self._cost(rows, hand, 1, grows=True)

    def chance(self, cost: float) -> float:
        """The mover's chance of winning at this cost. It is 1 only for a win in this turn."""
        return 1.0 if cost == WON else min(max(1 - cost, 0.0), NEARLY_SURE)

    def chances(self) -> tuple[float, ...]:
        """The chances by seat, if the mover makes the best choices that the viewer can see."""
        context, view, judge, grows = self.context, self.context.view, self, False
        rows, hand = context.rows[self._mover], context.hands[self._mover]
        if view.seat == self._mover:
            _, (action, *_), best = self.options()[0]
            judge = self.after_block(action) if isinstance(action, tx.Block) else self
            grows = isinstance(action, tx.GrowHand)
        elif isinstance(view.phase, tx.Drawing):
            best = with_takes(self, judged(self, rows, hand, view.phase.owed))
        elif isinstance(view.phase, tx.Shifting):
            row = pack_row(view.players[self._mover].rows[view.phase.row])
            best = with_takes(self, shift_plans(self, rows, row, hand, view.phase.owed)[0].position)
        else:
            return self._before_the_turn()
        if best.cost == WON:
            return tuple(float(seat == self._mover) for seat in range(len(view.players)))
        end = (best.rows, best.hand, best.owed, grows)
        own = judge._estimate(*end)
        estimates = [*(share * (1 - own) for share in _scaled(self._weights)), own]
        return _rotated(_blend(judge._wins(*end), estimates), self._mover + 1)

    def _before_the_turn(self) -> tuple[float, ...]:
        """The chances as someone else sees them when the mover has yet to choose."""
        context, seat = self.context, self._mover
        mover = Runner(context.rows[seat], context.hands[seat], context.unseen(seat))
        runners = {seat: mover, **self._opponents}
        weights = [self._weight(*each, wait) for wait, each in enumerate(runners.items())]
        wins = self._race.wins(list(runners.values()), self._supply(context.display, 0))
        return _rotated(_blend(wins, _scaled(weights)), seat)

    def _work_out_cost(self, rows: Rows, hand: Cards, owed: int, *, grows: bool) -> float:
        estimate = self._estimate(rows, hand, owed, grows)
        wins = self._wins(rows, hand, owed, grows)
        chance = wins[-1] + (1 - math.fsum(wins)) * estimate
        return 1 - chance if chance > 0 else 2 - estimate

    def _estimate(self, rows: Rows, hand: Cards, owed: int, grows: bool) -> float:
        """The mover's chance by the evaluator alone."""
        evaluator, seat = self._evaluator, self._mover
        if self.context.view.seat != seat:
            mover = Runner(rows, hand, self.context.unseen(seat) + owed)
            return _scaled([self._weight(seat, mover, len(self._opponents)), *self._weights])[0]
        cost = evaluator.cost_of_growing(rows, hand) if grows else evaluator.cost(rows, hand, owed)
        return evaluator.chance(cost - self._harm)

    def _wins(self, rows: Rows, hand: Cards, owed: int, grows: bool) -> list[float]:
        """The race that begins with the next player, so the mover comes last."""
        context, seat = self.context, self._mover
        extra, display = (context.rules.display_size, 0) if grows else (0, context.display & ~hand)
        before = (*context.rows[seat], context.hands[seat], context.display)
        discarded = _union(before) & ~_union((*rows, hand, display)) & context.numbers
        mover = Runner(rows, hand, context.unseen(seat), owed, extra)
        return self._race.wins([*self._opponents.values(), mover], self._supply(display, discarded))

    def _supply(self, display: Cards, discarded: Cards) -> Supply:
        view = self.context.view
        gaps, pile = view.rules.display_size - display.bit_count(), view.draw_pile_size
        discard = pack(view.discard) | discarded if pile < _DEEP_PILE else 0
        return Supply(display, gaps, pile, discard)

    @functools.cached_property
    def _weights(self) -> list[float]:
        """The opponents' odds by the evaluator alone, in the order of play."""
        return [self._weight(*each, wait) for wait, each in enumerate(self._opponents.items())]

    def _weight(self, seat: int, runner: Runner, wait: int) -> float:
        return odds(self._evaluator.score(seat, runner.rows, runner.hand, runner.unseen, wait))


def _blend(wins: Sequence[float], estimates: Sequence[float]) -> list[float]:
    """Each player's wins in the race, and their estimated share of what it leaves undecided."""
    undecided = max(1 - math.fsum(wins), 0.0)
    return [won + undecided * estimate for won, estimate in zip(wins, estimates, strict=True)]


def _scaled(weights: Sequence[float]) -> list[float]:
    total = math.fsum(weights)
    return [weight / total for weight in weights]


def _rotated(chances: Sequence[float], first: int) -> tuple[float, ...]:
    """Chances by seat, from chances in the order of play that begins with this seat."""
    return tuple(chances[(seat - first) % len(chances)] for seat in range(len(chances)))


def _union(sets: Sequence[Cards]) -> Cards:
    return functools.reduce(operator.or_, sets)
