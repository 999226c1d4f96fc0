"""Judging any legal choice, where the bots judge only the promising ones."""

from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

import threex8 as tx
from threex8._evaluation.bitboards import pack, pack_row, pack_rows, replaced
from threex8._evaluation.choice import best_evaluator
from threex8._evaluation.options import Option, best_with_a_draw, options
from threex8._evaluation.planning import Position, judged, taking, with_takes
from threex8._frontend.determinizing import with_placeholders

MOST_PLANS = 2000


class Decision:
    """The choices of the viewer, who is to move."""

    def __init__(self, view: tx.View) -> None:
        self.view, self.evaluator = view, best_evaluator(view)
        self._state = with_placeholders(view)

    def ranked(self) -> list[Option]:
        """The legal plans, or draws, and any others that the bots think promising, best first."""
        found = [self.judge(plan) for plan in islice(tx.legal_plans(self.view), MOST_PLANS)]
        is_whole, known = 0 < len(found) < MOST_PLANS, {option.position for option in found}
        for option in options(self.evaluator):
            if isinstance(option.actions[0], tx.DiscardRow) or not is_whole:
                extra = self.judge(option.actions)
                found += [] if extra.position in known else [extra]
        return sorted(found, key=attrgetter("cost"))

    def judge(self, actions: Sequence[tx.Action]) -> Option:
        """Legal actions, of which only the last may bring a card to light."""
        evaluator, state, last = self.evaluator, self._state, actions[-1]
        is_blind = isinstance(last, tx.GrowHand | tx.Draw | tx.Take)
        for action in actions[:-1] if is_blind else actions:
            state = tx.apply(state, action)
        mover, harm = state.players[self.view.current], 0.0
        rows, hand = pack_rows(mover.rows), pack(mover.hand)
        owed = state.phase.owed if isinstance(state.phase, tx.Drawing) else 0
        match last:
            case tx.GrowHand():
                position = Position(evaluator.cost_of_growing(rows, hand), rows, hand, 1)
            case tx.Draw():
                position = best_with_a_draw(evaluator, judged(evaluator, rows, hand, owed))
            case tx.Take(card):
                position = taking(evaluator, judged(evaluator, rows, hand, owed), 1 << card)
                position = with_takes(evaluator, position)
            case _:
                position = with_takes(evaluator, judged(evaluator, rows, hand, owed))
        if isinstance(last, tx.Block):
            row = pack_row(self.view.players[last.player].rows[last.row])
            blocked = replaced(evaluator.context.rows[last.player], row, row | 1 << last.card)
            harm = evaluator.harm(last.player, blocked)
        return Option(position.cost - harm, tuple(actions), position)

    def chance(self, option: Option) -> float:
        """The mover's chance of winning with an option."""
        return self.evaluator.chance(option.cost)
