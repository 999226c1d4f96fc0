"""One action as words, and back."""

from typing import assert_never

import threex8 as tx
from threex8._core.rules import card_name, row_label, seat_label
from threex8._util.text import quoted, suggestion
from threex8.notation import _spelling as spelling

MAX_SIZE = 200
EXAMPLES = {
    "play": "play 42 44 A",
    "shift": "shift 2 B",
    "skip": "skip",
    "draw": "draw",
    "take": "take 57",
    "grow": "grow",
    "block": "block X5 2B",
    "discard": "discard A",
    "pass": "pass",
}
_BARE: dict[str, tx.Action] = {
    "skip": tx.SkipShift(),
    "draw": tx.Draw(),
    "grow": tx.GrowHand(),
    "pass": tx.Pass(),
}


def write(action: tx.Action, rules: tx.Rules) -> str:
    """The words for an action. If its numbers are far out of range, `read` refuses them."""
    match action:
        case tx.Play(cards, row):
            names = [card_name(card, rules) for card in cards]
            return " ".join(["play", *names, row_label(row)])
        case tx.Shift(count, to):
            return f"shift {count} {row_label(to)}"
        case tx.SkipShift():
            return "skip"
        case tx.Draw():
            return "draw"
        case tx.Take(card):
            return f"take {card_name(card, rules)}"
        case tx.GrowHand():
            return "grow"
        case tx.Block(card, player, row):
            return f"block {card_name(card, rules)} {seat_label(player)}{row_label(row)}"
        case tx.DiscardRow(row):
            return f"discard {row_label(row)}"
        case tx.Pass():
            return "pass"
        case _:
            assert_never(action)


def check_size(text: str) -> None:
    """Refuse a text that is too long to be one action."""
    if len(text) > MAX_SIZE:
        raise tx.FormatError(f"{quoted(text)} is past an action's limit of {MAX_SIZE} characters")


def read(text: str, rules: tx.Rules) -> tx.Action:
    """The action that words stand for. The error quotes them, and shows the right form."""
    check_size(text)
    first, *rest = spelling.split(text) or [""]
    verb = first.lower()
    cannot = f"cannot read {quoted(text.strip())}"
    if verb not in EXAMPLES:
        *most, last = EXAMPLES
        hint = suggestion(verb, EXAMPLES)
        raise tx.FormatError(f"{cannot}: an action begins with {', '.join(most)} or {last}{hint}")
    try:
        return _action(verb, rest, rules)
    except tx.FormatError as error:
        raise tx.FormatError(f'{cannot}: {error} (write it like "{EXAMPLES[verb]}")') from None


def _action(verb: str, rest: list[str], rules: tx.Rules) -> tx.Action:
    if second := next((word for word in rest if word.lower() in EXAMPLES), None):
        raise tx.FormatError(f"{quoted(second)} begins another action")
    match verb, rest:
        case "play", [first, *others, row]:
            cards = [spelling.card(word, rules) for word in (first, *others)]
            return tx.Play(cards, spelling.slot(row))
        case "shift", [count, row]:
            return tx.Shift(spelling.number(count, "a number of cards"), spelling.slot(row))
        case "take", [card]:
            return tx.Take(spelling.card(card, rules))
        case "block", [card, player, row]:
            return tx.Block(spelling.card(card, rules), spelling.seat(player), spelling.slot(row))
        case "discard", [row]:
            return tx.DiscardRow(spelling.slot(row))
        case _, [] if verb in _BARE:
            return _BARE[verb]
    _, *expected = spelling.split(EXAMPLES[verb])
    if surplus := rest[len(expected) :]:
        raise tx.FormatError(f"the action should end before {quoted(surplus[0])}")
    raise tx.FormatError("something is missing")
