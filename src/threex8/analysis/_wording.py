"""Chances and choices in words."""

from collections.abc import Sequence
from typing import assert_never

import threex8 as tx
from threex8._core.rules import row_label
from threex8._util.text import capitalised
from threex8.messages._localiser import Localiser


def percent(locale: Localiser, chance: float, decimals: int = 0) -> str:
    """A chance as a percentage. Near 0 and 1 an estimate is too rough for a figure."""
    if 0 < chance < 0.01:
        return locale.say("percent_under")
    if 0.99 < chance < 1:
        return locale.say("percent_over")
    number = f"{100 * chance:.{decimals}f}"
    return locale.say("percent", number=number.replace(".", locale.say("decimal_mark")))


def points(locale: Localiser, difference: float, sign: str = "") -> str:
    """A difference of chances in percentage points, with one decimal."""
    return f"{100 * difference:{sign}z.1f}".replace(".", locale.say("decimal_mark"))


def sentence(
    locale: Localiser,
    view: tx.View,
    actions: Sequence[tx.Action],
    *,
    completed: int,
    chance: float,
    decimals: int,
) -> str:
    """A choice made from this view, the rows that it completes, and its chance of winning."""
    if any(isinstance(action, tx.Play) for action in actions):  # then a skip goes without saying
        actions = [action for action in actions if action != tx.SkipShift()]
    row = _played_row(view, actions)
    choice = capitalised(locale.listed([_step(locale, action, row) for action in actions]))
    if chance == 1:
        return locale.say("advice_wins", choice=choice)
    if completed:
        choice = locale.say("advice_completes", choice=choice, count=completed)
    return locale.say("advice", choice=choice, chance=percent(locale, chance, decimals))


def _played_row(view: tx.View, actions: Sequence[tx.Action]) -> tuple[int, ...]:
    """The cards whose end a shift among these actions moves."""
    rows = view.players[view.current].rows
    for action in actions:
        if isinstance(action, tx.Play):
            return rows[action.row].cards + action.cards
    return rows[view.phase.row].cards if isinstance(view.phase, tx.Shifting) else ()


def _step(locale: Localiser, action: tx.Action, played_row: tuple[int, ...]) -> str:
    match action:
        case tx.Play(cards, row):
            return locale.say("step_play", cards=locale.cards(cards), row=row_label(row))
        case tx.Shift(count, to):
            return locale.say(
                "step_shift", cards=locale.cards(played_row[-count:]), row=row_label(to)
            )
        case tx.SkipShift():
            return locale.say("step_skip")
        case tx.Block(card, player, row):
            return locale.say("step_block", card=locale.card(card), row=locale.row_of(player, row))
        case tx.DiscardRow(row):
            return locale.say("step_discard", row=row_label(row))
        case tx.GrowHand():
            return locale.say("step_grow")
        case tx.Draw():
            return locale.say("step_draw")
        case tx.Take(card):
            return locale.say("step_take", card=locale.card(card))
        case tx.Pass():
            return locale.say("step_pass")
        case _:
            assert_never(action)
