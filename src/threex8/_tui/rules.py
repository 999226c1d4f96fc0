"""The rules in brief, and the keys."""

from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

import threex8 as tx
from threex8._tui.words import say

_ENGLISH = """\
[b $primary]Goal[/]  Be the first to complete rows of {length} ascending cards: {rows} to win.
Gaps and mixed colours are fine. You have {slots} places for rows, full or not.

[b $primary]In your turn, do one of these[/]
[b]Play[/] cards of one colour onto the end of a row, or start a new one. Then you may \
[b]shift[/] the end of that row, or all of it, to another. Draw as many cards as you played.
[b]Grow your hand[/]: the display is replaced, and you draw one card.
[b]Block[/] an opponent's row that ends in one of your blocker's two colours, and draw {draws}. \
The numbers after ⊘ cannot join that row. Any other card that fits lifts the blocker.

Draw from the pile or the display. In your turn you may also [b]discard[/] rows, for free. \
Start rows low, and join short ones by shifting.

[b $primary]Keys[/]  Or click anything.
[b]← → ↑ ↓[/] move   [b]Enter Space[/] choose   [b]Esc[/] cancel   [b]PgUp PgDn[/] log
[b]a b c d[/] a row   [b]0-9[/] go to the card with that number   [b]p[/] draw pile
Every move is saved, so you can quit at any time."""

_GERMAN = """\
[b $primary]Ziel[/]  Reihen aus {length} aufsteigenden Karten: Wer zuerst {rows} hat, gewinnt.
Lücken und Farbwechsel sind erlaubt. Platz ist für {slots} Reihen, volle inklusive.

[b $primary]In deinem Zug wählst du eine Aktion[/]
[b]Legen[/]: Karten einer Farbe ans Ende einer Reihe oder als neue Reihe. Dann darfst du das \
Ende dieser Reihe, oder die ganze, in eine andere [b]verschieben[/]. Ziehe so viele Karten, wie \
du gelegt hast.
[b]Hand vergrößern[/]: Die Auslage wird erneuert, und du ziehst eine Karte.
[b]Blockieren[/]: Lege eine Blockerkarte an eine fremde Reihe, die mit einer ihrer zwei Farben \
endet, und ziehe {draws}. Die Zahlen hinter ⊘ sind dort gesperrt. Jede andere passende Karte \
entfernt die Blockerkarte.

Du ziehst vom Nachziehstapel oder aus der Auslage. In deinem Zug darfst du außerdem Reihen \
[b]abwerfen[/]. Fang niedrig an, und verbinde kurze Reihen durch Verschieben.

[b $primary]Tasten[/]  Oder einfach klicken.
[b]← → ↑ ↓[/] bewegen   [b]Enter[/] wählen   [b]Esc[/] abbrechen   [b]Bild↑ Bild↓[/] Verlauf
[b]a b c d[/] Reihe   [b]0-9[/] zur Karte mit dieser Zahl   [b]p[/] Nachziehstapel
Jeder Zug wird gespeichert, du kannst also jederzeit aufhören."""

BRIEF = {"en": _ENGLISH, "de": _GERMAN}


class RulesScreen(ModalScreen[None]):
    """One page, with the numbers of the rules in force."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape,enter,space,q,question_mark,r", "close")]
    DEFAULT_CSS = """
    RulesScreen { align: center middle; }
    RulesScreen > VerticalScroll {
        width: 80; max-width: 100%; height: auto; max-height: 100%;
        padding: 0 1; border: round $primary; background: $background; scrollbar-size-vertical: 1;
    }
    """

    def __init__(self, rules: tx.Rules, language: str) -> None:
        super().__init__()
        self._rules, self._language = rules, language

    def compose(self) -> ComposeResult:
        rules = self._rules
        text = BRIEF[self._language].format(
            length=rules.row_length,
            rows=rules.rows_to_win,
            slots=rules.row_slots,
            draws=rules.block_draws,
        )
        page = VerticalScroll(Static(text))
        page.border_title = "3×8"
        page.border_subtitle = say(self._language, "close")
        yield page

    @on(events.Click)
    def action_close(self) -> None:
        if self.app.screen is self:  # a second click may already be waiting
            self.dismiss()
