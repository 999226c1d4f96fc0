"""Saying where a card is, for the errors of a game that somebody else deals."""

from threex8._core.rules import Rules
from threex8._frontend.views import View
from threex8._text.labels import row_label, seat_label


def card_name(card: int, rules: Rules) -> str:
    """A number, or X0, X1... for a blocker. Records and the adapters depend on this spelling."""
    is_blocker = card in rules.cards[rules.number_cards :]
    return f"X{card - rules.number_cards}" if is_blocker else str(card)


def whereabouts(view: View, card: int) -> str | None:
    """A clause on where the view shows a card, or None if the card is hidden."""
    if card not in view.rules.cards:
        return "there is no such card"
    if card in view.display:
        return "it is on the display"
    if card in view.discard:
        return "it is on the discard pile"
    if card in view.removed:
        return "it is out of the game"
    if card in view.hand:
        return "it is in your hand"
    for seat, player in enumerate(view.players):
        if card in player.known:
            return f"player {seat_label(seat)} took it from the display"
        for slot, row in enumerate(player.rows):
            if card in row.cards or card == row.blocker:
                return f"it is in row {row_label(slot)} of player {seat_label(seat)}"
    return None
