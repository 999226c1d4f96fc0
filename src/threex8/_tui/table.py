"""The screen on which the game is played."""

import asyncio
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

import threex8 as tx
from threex8._tui.board import Board
from threex8._tui.canvas import Canvas, neighbour
from threex8._tui.controls import Controls, Note
from threex8._tui.desk import Desk
from threex8._tui.picking import Picker
from threex8._tui.rules import RulesScreen
from threex8._tui.targets import Button, Pile, Target
from threex8._tui.theme import MUTED, PAPER
from threex8._tui.words import say

_WIDEST = 116
_AROUND_THE_BOARD = 5  # lines: the heading, the prompt and the footer
_LEAST_LOG, _USUAL_LOG = 3, 5  # lines, with the title


class TableScreen(Screen[None]):
    """Passes keys and clicks to the desk, lets bots think in a thread, and draws the result."""

    # Every key is a binding. A key handler would overtake bindings when keys come in a burst.
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left,shift+tab", "move(-1, 0)"),
        ("right,tab", "move(1, 0)"),
        ("up", "move(0, -1)"),
        ("down", "move(0, 1)"),
        ("enter,space", "choose"),
        ("escape,backspace", "cancel"),
        *((f"{key},{key.upper()}", f"row({row})") for row, key in enumerate("abcdefgh")),
        *((str(digit), f"digit({digit})") for digit in range(10)),
        ("pageup", "scroll_log(-1)"),
        ("pagedown", "scroll_log(1)"),
        ("plus,equals_sign", "grow"),
        ("s,S", "skip"),
        ("p,P", "pile_or_pass"),
        ("x,X", "discard"),
        ("v,V", "show"),
        ("t,T", "hint"),
        ("u,U,ctrl+z", "undo"),
        ("question_mark,r,R,f1", "rules"),
        ("l,L", "language"),
        ("n,N", "new"),
        ("q,Q", "quit"),
    ]
    DEFAULT_CSS = f"""
    TableScreen {{ align-horizontal: center; overflow: hidden; }}
    TableScreen > Vertical {{ max-width: {_WIDEST}; }}
    TableScreen VerticalScroll {{ scrollbar-size-vertical: 1; }}
    #footer {{ background: $panel; }}
    #table {{ height: auto; }}
    #log {{ height: 1fr; border-top: solid $panel; border-title-color: {MUTED}; padding-left: 1; }}
    """

    class NewGameWanted(Message):
        """The player asks for another game."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.heading, self.board = Canvas(id="heading"), Canvas(id="board")
        self.prompt, self.footer = Canvas(id="prompt"), Canvas(id="footer")
        self._table = VerticalScroll(self.board, id="table", can_focus=False)
        self._story = Static(id="story")
        self._log = VerticalScroll(self._story, id="log", can_focus=False)
        self._told: list[tuple[int, str]] = []
        self._pointed: Target | None = None
        self._thinking_for: Picker | None = None  # each decision has a picker of its own
        self._tick = 0

    def compose(self) -> ComposeResult:
        yield Vertical(self.heading, self._table, self.prompt, self._log, self.footer)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._spin)

    def on_resize(self) -> None:
        self._update()

    def on_screen_resume(self) -> None:
        self._update()

    @on(Canvas.Clicked)
    async def _clicked(self, event: Canvas.Clicked) -> None:
        await self._choose(event.target)

    @on(Canvas.Pointed)
    def _point(self, event: Canvas.Pointed) -> None:
        if event.target != self._pointed:
            self._pointed = event.target
            self._draw_prompt()

    async def _choose(self, target: Target) -> None:
        if isinstance(target, Button):
            await self.run_action(target.name)
        else:
            self.desk.choose(target)
            self._update()

    async def action_choose(self) -> None:
        if self.desk.cursor is not None:
            await self._choose(self.desk.cursor)
        elif self.desk.session.waits_for_person:  # one Enter too many must not show a hand
            self.desk.tell("show_first")
            self._update()

    def action_move(self, across: int, down: int) -> None:
        spots = [*self.board.tile.spots, *self.prompt.tile.spots_at(0, self.board.tile.height)]
        stops = [spot for spot in spots if self.desk.picker.is_stop(spot[0])]
        self.desk.move_to(neighbour(stops, self.desk.cursor, across, down))
        self._pointed = None
        self._update()

    def action_row(self, row: int) -> None:
        self.desk.choose_row(row)
        self._update()

    def action_digit(self, digit: int) -> None:
        self.desk.type_digit(str(digit))
        self._update()

    def action_scroll_log(self, down: int) -> None:
        if down > 0:
            self._log.scroll_page_down(animate=False)
        else:
            self._log.scroll_page_up(animate=False)

    def action_grow(self) -> None:
        self.desk.attempt(tx.GrowHand())
        self._update()

    def action_skip(self) -> None:
        self.desk.attempt(tx.SkipShift())
        self._update()

    def action_pass(self) -> None:
        self.desk.attempt(tx.Pass())
        self._update()

    async def action_pile_or_pass(self) -> None:
        await self._choose(Button("pass") if tx.Pass() in self.desk.picker.legal else Pile())

    def action_discard(self) -> None:
        self.desk.start_discarding()
        self._update()

    def action_cancel(self) -> None:
        self.desk.cancel()
        self._update()

    def action_show(self) -> None:
        self.desk.show_hand()
        self._update()

    def action_undo(self) -> None:
        self.desk.undo()
        self._update()

    def action_hint(self) -> None:
        if self.desk.picker.legal:
            self.desk.tell("hint_coming")
            self._think()
        else:
            self.desk.refuses(tx.Pass())  # says why it is not the viewer's decision
        self._update()

    def action_language(self) -> None:
        self.desk.preferences.next_language()
        self.desk.note = Note("")
        self._update()

    def action_rules(self) -> None:
        desk = self.desk
        self.app.push_screen(RulesScreen(desk.picker.view.rules, desk.preferences.language))

    def action_new(self) -> None:
        self.post_message(self.NewGameWanted())

    def action_quit(self) -> None:
        self.app.exit()

    def _think(self) -> None:
        """Start on the bot's move or the hint for this decision, unless that is under way."""
        if self._thinking_for is not self.desk.picker:
            self._thinking_for = self.desk.picker
            self._decide()

    @work
    async def _decide(self) -> None:
        desk, picker, session = self.desk, self.desk.picker, self.desk.session
        if picker is not self._thinking_for:
            return
        is_bot = session.bot_is_to_move
        pause = asyncio.sleep(desk.preferences.pace if is_bot else 0)
        action, _ = await asyncio.gather(asyncio.to_thread(session.decision()), pause)
        if picker is desk.picker:  # or else the player has moved without waiting for the hint
            self._thinking_for = None
            if is_bot:
                desk.play(action)
            else:
                desk.suggest(action)
            self._update()

    def _spin(self) -> None:
        if self._thinking_for is self.desk.picker:
            self._tick += 1
            self._draw_prompt()

    @property
    def _width(self) -> int:
        return max(min(self.app.size.width, _WIDEST), 20)

    def _update(self) -> None:
        desk, session, language = self.desk, self.desk.session, self.desk.preferences.language
        if session.bot_is_to_move and self.is_current:
            self._think()
        controls = Controls(session, desk.picker, desk.cursor, language)
        self.heading.show(controls.heading(self._width))
        self.footer.show(controls.footer(self._width))
        self._draw_prompt()
        self._draw_board()
        self._draw_log()

    def _draw_board(self) -> None:
        desk, language = self.desk, self.desk.preferences.language
        names, is_shared = desk.session.names(language), len(desk.session.people) > 1
        board = Board(desk.picker, desk.cursor, language, names, is_shared)
        height = self.app.size.height
        room = max(height - 1 - self.prompt.tile.height - self.footer.tile.height - _LEAST_LOG, 1)
        tile = board.draw(self._width, height - _AROUND_THE_BOARD - _USUAL_LOG)
        if tile.height > room:
            tile = board.draw(self._width - 1, 0)  # beside a scroll bar
        self._table.styles.max_height = room
        self.board.show(tile)
        if tile.height > room and (region := dict(tile.spots).get(desk.cursor or Pile())):
            self.call_after_refresh(self._table.scroll_to_region, region, animate=False)

    def _draw_prompt(self) -> None:
        desk = self.desk
        tick = self._tick if self._thinking_for is desk.picker else None
        controls = Controls(desk.session, desk.picker, desk.cursor, desk.preferences.language)
        self.prompt.show(controls.prompt(self._width, desk.answer(self._pointed), tick))

    def _draw_log(self) -> None:
        language = self.desk.preferences.language
        self._log.border_title = say(language, "log")
        told = self.desk.session.log(language)
        if told != self._told:
            self._told, recent = told, len(told) - len(self.desk.session.kinds) + 1
            lines = [
                Text(f"{number}. {story}", PAPER if place >= recent else MUTED)
                for place, (number, story) in enumerate(told)
            ]
            self._story.update(Text("\n").join(lines))
            self._log.anchor()
