"""One decision of the mover: its choices, and the chance that each leaves."""

import functools
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

import threex8 as tx
from threex8._game.hidden import with_placeholders
from threex8.bots._bitboards import pack, pack_rows
from threex8.bots._draws import Draws
from threex8.bots._evaluator import WON
from threex8.bots._lookahead import Lookahead
from threex8.bots._options import Option, with_takes
from threex8.bots._planning import Position, judged

_MOST_PLANS = 2000


class Decision:
    """The choices of the viewer, who is to move."""

    def __init__(self, view: tx.View) -> None:
        self.view = view
        self.lookahead = Lookahead.of(view)
        self._state = with_placeholders(view)

    @functools.cached_property
    def draws(self) -> Draws:
        """The judge of the draws, while the viewer is drawing."""
        return Draws.of(self.lookahead)

    @functools.cached_property
    def ranked(self) -> list[Option]:
        """The draws, or the legal plans and others that the bots think promising, best first."""
        if isinstance(self.view.phase, tx.Drawing):
            return self.draws.options()
        found = [self.judge(plan) for plan in islice(tx.legal_plans(self.view), _MOST_PLANS)]
        # Legal plans have no discards, so add the bots' plans that need one. If there is no legal
        # plan, or the list was cut off, add all of the bots' plans.
        has_all_legal_plans = 0 < len(found) < _MOST_PLANS
        known = {option.position for option in found}
        for option in self.lookahead.options():
            is_wanted = option.cost == WON or _uses_a_discard(option.actions)
            if has_all_legal_plans and not is_wanted:
                continue
            extra = self.judge(option.actions)
            if extra.position not in known:
                found.append(extra)
        return sorted(found, key=attrgetter("cost"))

    def judge(self, actions: Sequence[tx.Action]) -> Option:
        """The option for these legal actions. Only the last of them may reveal a card."""
        *steps, last = actions
        if isinstance(last, tx.Draw | tx.Take):
            return self._judge_draw(steps, last)
        lookahead = self.lookahead
        if isinstance(last, tx.Block):
            lookahead = lookahead.after_block(last)
        grows = isinstance(last, tx.GrowHand)
        state = self._after(steps if grows else actions)
        mover = state.players[self.view.current]
        rows = pack_rows(mover.rows)
        hand = pack(mover.hand)
        if grows:
            position = Position(lookahead.cost_of_growing(rows, hand), rows, hand, 1)
        else:
            owed = state.phase.owed if isinstance(state.phase, tx.Drawing) else 0
            position = with_takes(lookahead, judged(lookahead, rows, hand, owed))
        return Option(position.cost, tuple(actions), position)

    def _judge_draw(self, discards: Sequence[tx.Action], draw: tx.Action) -> Option:
        decision = Decision(tx.view(self._after(discards), self.view.seat)) if discards else self
        [option] = [option for option in decision.ranked if option.actions == (draw,)]
        return option._replace(actions=(*discards, draw))

    def _after(self, actions: Sequence[tx.Action]) -> tx.State:
        return functools.reduce(tx.apply, actions, self._state)


def _uses_a_discard(actions: Sequence[tx.Action]) -> bool:
    """Whether a plan begins with a discard that it needs. A row can be given up at any time."""
    first, *rest = actions
    if not isinstance(first, tx.DiscardRow):
        return False
    slots = [action.row for action in rest if isinstance(action, tx.Play)]
    slots += [action.to for action in rest if isinstance(action, tx.Shift)]
    return not rest or first.row in slots
