"""The screens around a game: the one that asks who plays, and the rules in brief."""

from collections.abc import Sequence
from typing import ClassVar

import attrs
from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Input, Label, Select, Static

import threex8 as tx
from threex8 import messages
from threex8._cli.tui.board import Cards
from threex8._cli.tui.canvas import Canvas
from threex8._cli.tui.preferences import Preferences, next_language, say
from threex8._cli.tui.seats import KINDS, MAX_NAME_LENGTH, PERSON, deal, label, shown_name
from threex8._cli.tui.tiles import beside, cut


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
        rules = messages.how_to_play(rules=self._rules, language=self._language)
        keys = say(self._language, "keys_page")
        page = VerticalScroll(Static(f"{rules}\n\n{keys}"))
        page.border_title = "3×8"
        page.border_subtitle = say(self._language, "close")
        yield page

    @on(events.Click)
    def action_close(self) -> None:
        if self.app.screen is self:  # a second click may already be waiting
            self.dismiss()


_NOBODY = "nobody"
_SEATS, _NEEDED = 4, 2
_KIND_WIDTH = 21
_LOGO = (3, 17, 25, 38, 44, 59, 62, 76)  # a completed row


@attrs.frozen
class GameOptions:
    """What the form starts with, and what it does not ask."""

    kinds: Sequence[str] = (PERSON, "easy")
    names: Sequence[str] = ()
    rules: tx.Rules = tx.STANDARD
    seed: int | None = None


class _Choice(Select[str]):
    """Leaves the arrows to the form while it is closed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "app.focus_previous"),
        ("down", "app.focus_next"),
    ]


class SetupScreen(Screen[tx.Game | None]):
    """Its result is the game that was dealt, or None if the player leaves."""

    AUTO_FOCUS = "#start"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape,q", "leave"),
        ("question_mark,r", "rules"),
        ("l", "language"),
        ("up,left", "app.focus_previous"),
        ("down,right", "app.focus_next"),
    ]
    DEFAULT_CSS = """
    SetupScreen { align: center middle; }
    SetupScreen > VerticalScroll {
        width: 64; max-width: 100%; height: auto; max-height: 100%;
        padding: 1 2; border: round $primary;
    }
    SetupScreen Canvas { margin-left: 5; }
    SetupScreen .text { width: 100%; margin-bottom: 1; }
    SetupScreen #title { text-style: bold; color: $primary; }
    SetupScreen #note { margin: 1 0; color: $primary; }
    SetupScreen Horizontal { height: 1; }
    SetupScreen Horizontal > Label { width: 9; }
    SetupScreen Select { width: 25; margin-right: 2; }
    SetupScreen Select:focus #label { text-style: bold reverse; }
    SetupScreen OptionList:focus > .option-list--option-highlighted { text-style: bold underline; }
    SetupScreen Input { width: 1fr; }
    SetupScreen Button { min-width: 10; margin-right: 1; }
    """

    def __init__(
        self, options: GameOptions, preferences: Preferences, note: str, *, is_first: bool
    ) -> None:
        super().__init__()
        self._options, self._preferences, self._note = options, preferences, note
        self._leave = "button_quit" if is_first else "button_back"
        self._kinds = [*options.kinds, *[_NOBODY] * (_SEATS - len(options.kinds))]
        self._names = [*map(shown_name, options.names), *[""] * (_SEATS - len(options.names))]

    def compose(self) -> ComposeResult:
        rules, emblem = self._options.rules, Canvas()
        emblem.tile = beside(map(Cards(tx.STANDARD, tall=True, wide=True).card, _LOGO))
        tagline = self._say("tagline", rows=rules.rows_to_win, length=rules.row_length)
        language, own_bots = self._preferences.language, self._preferences.own_bots
        offered = list(dict.fromkeys([*KINDS, *self._options.kinds, *own_bots]))
        with VerticalScroll(can_focus=False) as form:
            form.border_title = "3×8"
            yield emblem
            yield Label(tagline, classes="text")
            yield Label(self._say("who_plays"), id="title")
            for seat, (kind, name) in enumerate(zip(self._kinds, self._names, strict=True)):
                kinds = offered if seat < _NEEDED else [*offered, _NOBODY]
                options = [
                    (cut(label(language, "kind", each), _KIND_WIDTH), each) for each in kinds
                ]
                with Horizontal():
                    yield Label(self._say("seat", number=seat + 1))
                    yield _Choice(options, value=kind, allow_blank=False, compact=True)
                    yield Input(
                        name,
                        self._say("name"),
                        max_length=MAX_NAME_LENGTH,
                        compact=True,
                        disabled=kind == _NOBODY,
                    )
            yield Label(self._note, id="note", classes="text", markup=False)
            with Horizontal():
                yield Button(self._say("button_start"), "primary", id="start", compact=True)
                yield Button(self._say("button_rules"), id="rules", compact=True)
                yield Button(self._say("button_language"), id="language", compact=True)
                yield Button(self._say(self._leave), id="leave", compact=True)

    @on(Select.Changed)
    def _read_form(self) -> None:
        self._kinds = [str(select.value) for select in self.query(Select)]
        self._names = [field.value.strip() for field in self.query(Input)]
        for field, kind in zip(self.query(Input), self._kinds, strict=False):
            field.disabled = kind == _NOBODY

    @on(Input.Submitted)
    @on(Button.Pressed, "#start")
    def _deal(self) -> None:
        self._read_form()
        taken = [seat for seat, kind in enumerate(self._kinds) if kind != _NOBODY]
        kinds, names = [self._kinds[seat] for seat in taken], [self._names[seat] for seat in taken]
        try:
            game = deal(kinds, names, rules=self._options.rules, seed=self._options.seed)
        except tx.InvalidValueError:
            self.query_one("#note", Label).update(self._say("deck_too_small"))
        else:
            self._close(game)

    # A button must not run these as its own action: it would wait for its own removal.
    @on(Button.Pressed, "#leave")
    def action_leave(self) -> None:
        self._close(None)

    @on(Button.Pressed, "#rules")
    def action_rules(self) -> None:
        self.app.push_screen(RulesScreen(self._options.rules, self._preferences.language))

    @on(Button.Pressed, "#language")
    async def action_language(self) -> None:
        self._read_form()
        self._preferences.language = next_language(self._preferences.language)
        await self.recompose()
        self.query_one("#start").focus()

    def _close(self, game: tx.Game | None) -> None:
        if self.app.screen is self:  # a second press may already be waiting
            self.dismiss(game)

    def _say(self, key: str, **blanks: object) -> str:
        return say(self._preferences.language, key, **blanks)
