"""The application: from a new or a saved game to the table, and on to the next game."""

import os
import sys
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import App
from textual.binding import Binding, BindingType

import threex8 as tx
from threex8._cli.tui.controller import Controller
from threex8._cli.tui.preferences import Preferences, say
from threex8._cli.tui.saves import Save
from threex8._cli.tui.seats import unloaded_bot
from threex8._cli.tui.session import Session
from threex8._cli.tui.setup import GameOptions, SetupScreen
from threex8._cli.tui.table import TableScreen
from threex8._cli.tui.terminal import tolerant, use_stand_ins
from threex8._cli.tui.tiles import THEME


class PlayApp(App[None]):
    """Starts with a saved game, a game just dealt, or the question of who plays.

    :param file: where new games are saved; by default in the folder of saves.
    :param note: something to tell the player before the first game.
    """

    TITLE = "3x8"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self,
        start: Session | tx.Game | GameOptions,
        preferences: Preferences,
        *,
        file: Path | None = None,
        note: str = "",
    ) -> None:
        # Under NO_COLOR, Textual paints in greys unless it may use the terminal's own colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.session: Session | None = None
        self._start = start
        self._preferences = preferences
        self._file = file
        self._note = note

    def run_in_terminal(self) -> None:
        """Run, and cope with garbled input and with characters that the terminal cannot show."""
        for stream in (sys.__stdout__, sys.__stderr__):
            use_stand_ins(stream)
        self.driver_class = tolerant(self.driver_class)
        self.run()

    @property
    def has_crashed(self) -> bool:
        """Whether the application ended without the player quitting.

        After some crashes Textual leaves the return code at None, which counts as a crash here.
        """
        return self.return_code != 0

    def exit(self, result: None = None, return_code: int = 0, message: Any = None) -> None:
        """Exit, but keep the return code of a crash if a quit is handled after it."""
        super().exit(result, return_code or self.return_code or 0, message)

    def on_mount(self) -> None:
        self.register_theme(THEME)
        self.theme = THEME.name
        if isinstance(self._start, GameOptions):
            form = SetupScreen(self._start, self._preferences, self._note, is_first=True)
            self.push_screen(form, self._start_game)
        elif isinstance(self._start, Session):
            self._open_table(self._start, "" if self._start.is_over else "resumed")
        else:
            self._start_game(self._start)
            if self._note:
                self.notify(self._note, severity="warning", timeout=10, markup=False)

    def exit_message(self) -> str:
        """Where the game is saved, to be printed when the application has ended."""
        session = self.session
        language = self._preferences.language
        if session is None:
            return ""
        if session.save_error:
            return say(language, "not_saved", reason=f"{session.save.path}: {session.save_error}")
        return say(language, "saved_in", path=session.save.path)

    @on(TableScreen.NewGameWanted)
    def _ask_who_plays(self) -> None:
        session = self.session
        if session is None or not isinstance(self.screen, TableScreen):
            return
        language = self._preferences.language
        if session.save_error:
            note = say(language, "not_saved", reason=session.save_error)
        else:
            note = say(language, "kept", file=session.save.path.name)
        options = GameOptions(session.kinds, session.game.names, session.game.start.rules)
        form = SetupScreen(options, self._preferences, note, is_first=False)
        self.push_screen(form, self._start_game)

    def _start_game(self, game: tx.Game | None) -> None:
        if game is not None:
            session = Session(game, Save(self._file), self._preferences.own_bots)
            session.store()
            self._open_table(session, "welcome")
        elif self.session is None:
            self.exit()

    def _open_table(self, session: Session, greeting: str) -> None:
        controller = Controller(session, self._preferences)
        rules = session.game.start.rules
        if bot := unloaded_bot(session.game, self._preferences.own_bots):
            controller.notify("bot_not_loaded", refusal=True, bot=bot)
        elif greeting:
            controller.notify(greeting, rows=rules.rows_to_win, length=rules.row_length)
        if self.session is None:
            self.push_screen(TableScreen(controller))
        else:
            self.switch_screen(TableScreen(controller))
        self.session = session
