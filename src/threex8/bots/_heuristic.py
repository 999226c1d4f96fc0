"""The middle level."""

import random
from typing import final

import attrs

import threex8 as tx
from threex8.bots._cards import pack, pack_row, unpack
from threex8.bots._formula import Formula
from threex8.bots._outlook import Outlook
from threex8.bots._planning import (
    Plan,
    first_action,
    own_cards,
    play_plans,
    shift_plans,
    with_takes,
)
from threex8.bots._protocol import check_call


@final
@attrs.frozen
class HeuristicBot:
    """A good player that judges each play with its shift by rules of thumb."""

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision."""
        check_call(view, rng)
        judge = Formula(Outlook(view))
        rows, hand = own_cards(view)
        phase = view.phase
        if isinstance(phase, tx.Shifting):
            row = pack_row(view.players[view.current].rows[phase.row])
            return first_action(view, shift_plans(judge, rows, row, hand, phase.owed)[0])
        legal = tx.legal_actions(view)
        if isinstance(phase, tx.Drawing):
            plan = with_takes(judge, Plan(0, rows, hand, phase.owed), pack(view.display))
            return legal[0] if plan.hand == hand else tx.Take(unpack(plan.hand ^ hand)[0])
        plans = play_plans(judge, rows, hand)
        blocks = [action for action in legal if isinstance(action, tx.Block)]
        if blocks and (not plans or judge.turns(rows, hand, 2) - 0.5 < plans[0].turns):
            return max(blocks, key=lambda b: len(view.players[b.player].rows[b.row].cards))
        if tx.GrowHand() in legal and (not plans or judge.turns(rows, hand, 1) < plans[0].turns):
            return tx.GrowHand()
        return first_action(view, plans[0]) if plans else legal[0]
