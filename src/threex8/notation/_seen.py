"""An action together with the cards that it showed: ``draw 57``, and ``take 39 (44)``.

The seat's own draw follows the verb, and the display's refills stand in brackets.
"""

from collections.abc import Iterable

import threex8 as tx
from threex8._core.rules import card_name, seat_label
from threex8._game.following import preview
from threex8._util.text import quoted
from threex8.notation import _actions as actions
from threex8.notation import _spelling as spelling


def write(action: tx.Action, events: Iterable[tx.Event], rules: tx.Rules) -> str:
    """The words for an action, given its redacted events."""
    drawn, refills = _by_destination(events)
    return _with_cards(
        actions.write(action, rules),
        [card_name(card, rules) for card in drawn],
        [card_name(card, rules) for card in refills],
    )


def _with_cards(action: str, drawn: list[str], refills: list[str]) -> str:
    """An action's words, with the names of the cards that it showed."""
    words = [action, *drawn]
    if refills:
        words.append(f"({' '.join(refills)})")
    return " ".join(words)


def play(transcript: tx.Transcript, text: str) -> tx.Transcript:
    """The transcript after the action that `write` would give these words for.

    :raises FormatError: if the words are no action, or name too many or too few cards.
    :raises IllegalActionError, InvalidValueError: as for `Transcript.play`.
    """
    view = transcript.view
    action, drawn, refills = read(text, view.rules)
    if transcript.outcome is None:  # otherwise `play` refuses, and that is the better message
        _check_counts(text, view, action, len(drawn), len(refills))
    return transcript.play(action, shown=drawn + refills)


def _check_counts(text: str, view: tx.View, action: tx.Action, drawn: int, refills: int) -> None:
    """Refuse a text that names more or fewer cards than its action shows."""
    _, events = preview(view, action)
    to_draw, to_refill = map(len, _by_destination(events))
    if drawn > to_draw:
        fault = f"player {seat_label(view.current)} draws a card that you do not see"
    elif drawn < to_draw:
        fault = "the card that you drew is missing"
    elif refills != to_refill:
        cards = "1 card" if to_refill == 1 else f"{to_refill} cards"
        fault = f"it turns up {cards} on the display, not {refills}"
    else:
        return
    form = _with_cards(actions.write(action, view.rules), ["CARD"] * to_draw, ["CARD"] * to_refill)
    raise tx.FormatError(f'cannot follow {quoted(text)}: {fault} (write "{form}")')


def read(text: str, rules: tx.Rules) -> tuple[tx.Action, list[int], list[int]]:
    """The action, the card that was drawn if it is named, and the display's refills."""
    actions.check_size(text)
    before, bracket, inside = text.partition("(")
    words = spelling.split(before)
    refills = spelling.split(inside)
    drawn: list[str] = []
    if len(words) == 2 and words[0].lower() == "draw":
        before, *drawn = words
    action = actions.read(before, rules)
    try:
        if bracket and refills[-1:] != [")"]:
            raise tx.FormatError('the cards in brackets should end with ")"')
        cards = [spelling.card(word, rules) for word in [*drawn, *refills[:-1]]]
    except tx.FormatError as error:
        raise tx.FormatError(f"cannot read {quoted(text.strip())}: {error}") from None
    return action, cards[: len(drawn)], cards[len(drawn) :]


def _by_destination(events: Iterable[tx.Event]) -> tuple[list[int], list[int]]:
    """The shown cards that went to the seat's hand, and those that went to the display."""
    drawn = []
    refills = []
    for event in events:
        if isinstance(event, tx.CardDrawn) and event.card is not None:
            drawn.append(event.card)
        elif isinstance(event, tx.DisplayRefilled):
            refills.append(event.card)
    return drawn, refills
