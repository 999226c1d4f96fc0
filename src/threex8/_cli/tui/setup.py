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
    """One page that explains the keys and the rules, with any house rules filled in."""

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
        self._rules = rules
        self._language = language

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
_MAX_SEATS = 4
_MIN_SEATS = 2
_KIND_WIDTH = 21
_LOGO = (3, 17, 25, 38, 44, 59, 62, 76)  # a completed row


@attrs.frozen
class GameOptions:
    """The seats and names that the form starts with, and the rules and seed that it deals with."""

    kinds: Sequence[str] = (PERSON, "easy")
    names: Sequence[str] = ()
    rules: tx.Rules = tx.STANDARD
    seed: int | None = None


class _Choice(Select[str]):
    """A drop-down list. While it is closed, the up and down keys move the form's focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "app.focus_previous"),
        ("down", "app.focus_next"),
    ]


class SetupScreen(Screen[tx.Game | None]):
    """The form that asks who plays. Its result is the game dealt, or None if the player leaves."""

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
        self._options = options
        self._preferences = preferences
        self._note = note
        self._leave_phrase = "button_quit" if is_first else "button_back"
        self._kinds = list(options.kinds)
        self._kinds += [_NOBODY] * (_MAX_SEATS - len(options.kinds))
        self._names = [shown_name(name) for name in options.names]
        self._names += [""] * (_MAX_SEATS - len(options.names))

    def compose(self) -> ComposeResult:
        large_cards = Cards(tx.STANDARD, tall=True, wide=True)
        emblem = Canvas()
        emblem.tile = beside(large_cards.card(card) for card in _LOGO)
        rules = self._options.rules
        tagline = self._say("tagline", rows=rules.rows_to_win, length=rules.row_length)
        with VerticalScroll(can_focus=False) as form:
            form.border_title = "3×8"
            yield emblem
            yield Label(tagline, classes="text")
            yield Label(self._say("who_plays"), id="title")
            for seat, (kind, name) in enumerate(zip(self._kinds, self._names, strict=True)):
                with Horizontal():
                    yield Label(self._say("seat", number=seat + 1))
                    yield _Choice(self._choices(seat), value=kind, allow_blank=False, compact=True)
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
                yield Button(self._say(self._leave_phrase), id="leave", compact=True)

    def _choices(self, seat: int) -> list[tuple[str, str]]:
        """The label and the kind of each choice for a seat."""
        kinds = [*KINDS, *self._options.kinds, *self._preferences.own_bots]
        kinds = list(dict.fromkeys(kinds))
        if seat >= _MIN_SEATS:
            kinds.append(_NOBODY)
        language = self._preferences.language
        return [(cut(label(language, "kind", kind), _KIND_WIDTH), kind) for kind in kinds]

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
        kinds = [self._kinds[seat] for seat in taken]
        names = [self._names[seat] for seat in taken]
        try:
            game = deal(kinds, names, rules=self._options.rules, seed=self._options.seed)
        except tx.InvalidValueError:
            self.query_one("#note", Label).update(self._say("deck_too_small"))
        else:
            self._close(game)

    # The buttons reach these methods by a message, and not by Button(action=...). A button that
    # ran an action which removes it would wait for ever for its own removal.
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
