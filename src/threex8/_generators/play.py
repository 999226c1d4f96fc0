"""Random play that finishes games.

Uniformly random play discards rows so often that games hardly ever end. This play builds rows, and
now and then does anything at all.
"""

import random

import threex8 as tx

_EPSILON = 0.06  # how often the kind of action is chosen uniformly
_NOISE = 0.5
_SHORT_ROW = 3


def steered_action(state: tx.State, rng: random.Random) -> tx.Action:
    """A legal action for a state that is not over."""
    actions = tx.legal_actions(state)
    if rng.random() < _EPSILON:
        kind = rng.choice(list(dict.fromkeys(map(type, actions))))
        return rng.choice([action for action in actions if isinstance(action, kind)])
    return max(actions, key=lambda action: _score(state, action) + _NOISE * rng.random())


def _score(state: tx.State, action: tx.Action) -> float:
    rules, mover = state.rules, state.players[state.current]

    def gain(slot: int, cards: tuple[int, ...]) -> float:
        row = mover.rows[slot]
        lifted = row.blocker is not None and bool(cards)
        return _row_value(rules, cards) - _row_value(rules, row.cards) + lifted

    match action, state.phase:
        case tx.Play(cards, slot), _:
            return gain(slot, mover.rows[slot].cards + cards) + _double_completion_bonus(
                state, action
            )
        case tx.Shift(count, to), tx.Shifting(slot):
            cards = mover.rows[slot].cards
            return gain(slot, cards[:-count]) + gain(to, mover.rows[to].cards + cards[-count:])
        case tx.DiscardRow(slot), _:
            return gain(slot, ()) - 1
        case tx.GrowHand(), _:
            return 1.5 if len(mover.hand) < 2 * rules.hand_size else -0.5
        case tx.Block(), _:
            return 2
        case _:
            return 0


def _double_completion_bonus(state: tx.State, play: tx.Play) -> float:
    """With short rows, half of all games put off a win until two rows can be completed at once."""
    rules, mover = state.rules, state.players[state.current]
    rows = mover.rows
    others = [row for slot, row in enumerate(rows) if slot != play.row and not row.completed]
    spare = len(rows[play.row].cards + play.cards) - rules.row_length
    winning = spare >= 0 and mover.completed_rows + 1 == rules.rows_to_win
    if not (winning and others and rules.row_length <= _SHORT_ROW and state.seed % 2):
        return 0
    return 20 if any(len(row.cards) + spare >= rules.row_length for row in others) else -20


def _row_value(rules: tx.Rules, cards: tuple[int, ...]) -> float:
    """Long rows are good, and so are rows that leave room above their last card."""
    if not cards:
        return 0
    missing = rules.row_length - len(cards)
    if missing <= 0:
        return 2 * rules.row_length
    if cards[-1] + missing >= rules.number_cards:
        return -2
    height = cards[-1] / rules.number_cards
    return len(cards) + len(cards) ** 2 / (2 * rules.row_length) - 0.7 * height * rules.row_length
