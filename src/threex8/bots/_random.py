"""The easy level."""

import random
from typing import final

import attrs

import threex8 as tx
from threex8.bots._protocol import check_call

_SELDOM = 0.002
_STIRRING = 0.25


@final
@attrs.frozen
class RandomBot:
    """The easy level: any legal action, by chance.

    With equal chances, rows would be discarded long before they are full. So it leans towards
    small gaps and long rows, and seldom discards a row that could still be completed.
    """

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises InvalidValueError: if the view's seat is not to move.
        :raises WrongTypeError: if an argument has the wrong type.
        """
        check_call(view, rng)
        actions = tx.legal_actions(view)
        return rng.choices(actions, [_weight(view, action) for action in actions])[0]


def breaks_stall(view: tx.View, rng: random.Random) -> bool:
    """Whether a better bot should leave this decision to chance.

    With few cards in the game, each player may wait for ever for one that another holds. So once a
    game is several times as long as it should be, the bots stir it up.
    """
    rules = view.rules
    patience = len(view.players) * (3 * rules.rows_to_win * rules.row_length + 10)
    return view.turn > patience and rng.random() < _STIRRING


def _weight(view: tx.View, action: tx.Action) -> float:
    rules, rows = view.rules, view.players[view.current].rows
    match action, view.phase:
        case tx.Play(cards, slot), _:
            return _joining(rules, rows[slot].cards, cards)
        case tx.Shift(count, to), tx.Shifting(slot):
            source, target = rows[slot].cards, rows[to].cards
            kept, moved = len(source) - count, source[-count:]
            is_gain = len(target) + count > len(source) or kept >= rules.row_length
            return _joining(rules, target, moved) if is_gain else _SELDOM
        case tx.DiscardRow(slot), tx.Choosing():
            if not view.draw_pile_size and not view.discard:
                return 0.05  # or else nobody might ever draw again
            return 1.0 if _room(rules, rows[slot].cards) < 1 else _SELDOM / len(rows[slot].cards)
        case tx.DiscardRow(), _:
            return _SELDOM * _SELDOM
        case tx.GrowHand(), _:
            return 3.0 if len(view.hand) < rules.hand_size + 2 else 0.1
        case _:
            return 1.0


def _joining(rules: tx.Rules, row: tuple[int, ...], cards: tuple[int, ...]) -> float:
    """High if a row keeps as much room for each missing card as it had, and is long."""
    joined = row + cards
    if len(joined) >= rules.row_length:
        return 100.0
    kept = min(_room(rules, joined) / max(_room(rules, row), 1), 1.0)
    return _SELDOM + kept * kept * kept * len(joined) * len(cards)


def _room(rules: tx.Rules, row: tuple[int, ...]) -> float:
    """The cards above an unfinished row, for each that it lacks."""
    above = rules.number_cards - (row[-1] + 1 if row else 0)
    return above / (rules.row_length - len(row))
