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
        sizes = {"length": rules.row_length, "rows": rules.rows_to_win, "slots": rules.row_slots}
        text = say(self._language, "rules_page", draws=rules.block_draws, **sizes)
        page = VerticalScroll(Static(text))
        page.border_title = "3×8"
        page.border_subtitle = say(self._language, "close")
        yield page

    @on(events.Click)
    def action_close(self) -> None:
        if self.app.screen is self:  # a second click may already be waiting
            self.dismiss()
