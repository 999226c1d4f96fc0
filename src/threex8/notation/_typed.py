"""Turns as people type them, reworded into the strict notation one action at a time."""

import re
import unicodedata
from collections.abc import Callable

import threex8 as tx
from threex8._core.rules import card_name, row_label
from threex8._util.text import quoted
from threex8.messages._catalogues import CATALOGUES
from threex8.notation import _actions as actions
from threex8.notation import _seen as seen
from threex8.notation import _spelling as spelling

MAX_SIZE = 2000


def _typed_for(key: str) -> set[str]:
    """Every language's words for a key: as written, case-folded, and with their accents apart."""
    words = " ".join(catalogue.PHRASES[f"typed_{key}"] for catalogue in CATALOGUES.values())
    return {*words.split(), *words.casefold().split(), *unicodedata.normalize("NFD", words).split()}


VERBS = {word: verb for verb in actions.EXAMPLES for word in _typed_for(verb)}
FROM = _typed_for("from")
FILLERS = _typed_for("fillers")


def split(text: str) -> list[list[str]]:
    """The words of each action, with its verb in English and without fillers such as "to"."""
    if len(text) > MAX_SIZE:
        raise tx.FormatError(f"{quoted(text)} is past a turn's limit of {MAX_SIZE} characters")
    text = unicodedata.normalize("NFC", text).replace(";", ",").rstrip().removesuffix(".")
    parts: list[list[str]] = []
    for word in spelling.split(text):
        folded = word.casefold()
        if folded in FROM and parts[-1:] == [["shift"]]:
            parts[-1].append("from")
        elif folded in FILLERS:
            continue
        elif not parts or (len(word) > 1 and word.isalpha()):  # a misspelt verb too
            parts.append([VERBS.get(folded, word)])
        else:
            parts[-1].append(word)
    return parts or [[""]]


def begins_with_action(text: str) -> bool:
    """Whether the text begins with a whole action, and then ends or goes on with another verb.

    It asks only for the form, so it needs neither the rules nor a position.
    """
    without_refills = text[:MAX_SIZE].partition("(")[0]
    first, *others = split(without_refills)
    if any(words[0] not in actions.EXAMPLES for words in [first, *others[:1]]):
        return False
    # Which blockers there are depends on the rules, so a number card stands in for each.
    words = [re.sub("^[xX](?=[0-9])", "", word) for word in first]
    match words:
        case ["shift", *_, last_card, row]:  # it may name its cards
            words = ["shift", last_card, row]
    try:
        seen.read(joined(words), tx.STANDARD)
    except tx.FormatError:
        return False
    return True


def joined(words: list[str]) -> str:
    """An action's words as one text."""
    return re.sub(r"(?<=\() | (?=\))", "", " ".join(words))


def strict(words: list[str], view: tx.View) -> str:
    """An action in the strict notation. A shift that names its cards gets their count instead."""
    rules = view.rules
    match words:
        case ["shift", "from", first, row]:
            named = [first]
            to_the_end = True
        case ["shift", "from", *_]:
            raise _unreadable(words, 'name one card and a row (write it like "shift from 42 B")')
        case ["shift", *named, row] if named and _names_cards(named, rules):
            to_the_end = False
        case _:
            return joined(words)
    try:
        cards = sorted(spelling.card(word, rules) for word in named)
        slot = spelling.slot(row)
    except tx.FormatError as error:
        raise _unreadable(words, str(error)) from None
    if not isinstance(view.phase, tx.Shifting):  # no shift is legal, and the rules will say why
        return f"shift {len(cards)} {row_label(slot)}"
    source = view.players[view.current].rows[view.phase.row].cards
    label = f"row {row_label(view.phase.row)}"
    if missing := [card for card in cards if card not in source]:
        raise _unreadable(words, f"{card_name(missing[0], rules)} is not in {label}")
    moved = source[source.index(cards[0]) :]
    if not to_the_end and moved != tuple(cards):
        whole = " ".join(map(str, moved))
        raise _unreadable(words, f"a shift moves the last cards of {label}, here {whole}")
    return f"shift {len(moved)} {row_label(slot)}"


def _names_cards(words: list[str], rules: tx.Rules) -> bool:
    """One number is a count, unless no row can ever have so many cards."""
    if len(words) > 1:
        return True
    longest_row = rules.row_length - 1 + rules.cards_per_colour
    return words[0].isascii() and words[0].isdigit() and int(words[0]) > longest_row


def _unreadable(words: list[str], fault: str) -> tx.FormatError:
    return tx.FormatError(f"cannot read {quoted(joined(words))}: {fault}")


def read_turn(text: str, view: tx.View, carry_out: Callable[[str], tx.View]) -> None:
    """Pass each action of a typed turn to ``carry_out``, which returns the view after it."""
    turn = view.turn
    has_acted = False
    for words in split(text):
        draws = words[0] in ("draw", "take")
        if draws and isinstance(view.phase, tx.Shifting):
            view = carry_out("skip")
            has_acted = True
        if draws and has_acted and view.is_over:
            continue  # a winning move must not be lost to the habit of drawing after it
        if view.turn != turn:
            raise tx.FormatError(f"the turn is over before {quoted(joined(words))}")
        view = carry_out(strict(words, view))
        has_acted = True
