"""The screen on which the game is played."""

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

import threex8 as tx
from threex8 import analysis
from threex8._cli.tui.board import Board
from threex8._cli.tui.canvas import Canvas, neighbour
from threex8._cli.tui.controller import Controller
from threex8._cli.tui.picking import Picker
from threex8._cli.tui.preferences import say
from threex8._cli.tui.seats import BotError, in_thread
from threex8._cli.tui.setup import RulesScreen
from threex8._cli.tui.tiles import MUTED, PAPER, Button, Pile, Target

_MAX_WIDTH = 116
_MIN_WIDTH = 20
_FIXED_LINES = 5  # the heading, the prompt and the footer, when none of them wraps
_HEADING_LINES = 1
# The heights of the log include its title.
_MIN_LOG_LINES = 3
_USUAL_LOG_LINES = 5


class TableScreen(Screen[None]):
    """Passes input to the controller, lets bots think in a thread, and draws the result."""

    # Every key is a binding. A key handler would overtake bindings when keys come in a burst.
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left,shift+tab", "move(-1, 0)"),
        ("right,tab", "move(1, 0)"),
        ("up", "move(0, -1)"),
        ("down", "move(0, 1)"),
        ("enter,space", "choose"),
        ("escape,backspace", "press('cancel')"),
        *((f"{key},{key.upper()}", f"row({row})") for row, key in enumerate("abcdefgh")),
        *((str(digit), f"digit({digit})") for digit in range(10)),
        ("pageup", "scroll_log(-1)"),
        ("pagedown", "scroll_log(1)"),
        ("plus,equals_sign,add,equal", "press('grow')"),  # the last two are on the keypad
        ("s,S", "press('skip')"),
        ("p,P", "pile_or_pass"),
        ("x,X", "press('discard')"),
        ("v,V", "press('show')"),
        ("t,T", "hint"),
        ("u,U,ctrl+z", "press('undo')"),
        ("question_mark,r,R,f1", "rules"),
        ("l,L", "press('language')"),
        ("n,N", "new"),
        ("q,Q", "quit"),
    ]
    DEFAULT_CSS = f"""
    TableScreen {{ align-horizontal: center; overflow: hidden; }}
    TableScreen > Vertical {{ max-width: {_MAX_WIDTH}; }}
    TableScreen VerticalScroll {{ scrollbar-size-vertical: 1; }}
    #footer {{ background: $panel; }}
    #table {{ height: auto; }}
    #log {{ height: 1fr; border-top: solid $panel; border-title-color: {MUTED}; padding-left: 1; }}
    """

    class NewGameWanted(Message):
        """The player asks for another game."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.heading = Canvas(id="heading")
        self.board = Canvas(id="board")
        self.prompt = Canvas(id="prompt")
        self.footer = Canvas(id="footer")
        self._table = VerticalScroll(self.board, id="table", can_focus=False)
        self._story = Static(id="story")
        self._log = VerticalScroll(self._story, id="log", can_focus=False)
        self._entries: list[tuple[int, str]] = []
        self._hovered: Target | None = None
        # Each decision has its own picker, so the picker tells which one a thread is working on.
        self._thinking_for: Picker | None = None
        self._tick = 0

    def compose(self) -> ComposeResult:
        yield Vertical(self.heading, self._table, self.prompt, self._log, self.footer)

    def on_mount(self) -> None:
        self.set_interval(0.1, self._spin)

    @on(Canvas.Clicked)
    async def _clicked(self, event: Canvas.Clicked) -> None:
        await self._choose(event.target)

    @on(Canvas.Hovered)
    def _hover(self, event: Canvas.Hovered) -> None:
        if event.target != self._hovered:
            self._hovered = event.target
            self._draw_prompt()

    async def _choose(self, target: Target) -> None:
        if isinstance(target, Button) and hasattr(self, f"action_{target.name}"):
            await self.run_action(target.name)
        else:
            self.controller.choose(target)
            self._update()

    async def action_choose(self) -> None:
        if self.controller.cursor is not None:
            await self._choose(self.controller.cursor)
        elif self.controller.session.waits_for_person:  # a stray Enter must not show a hand
            self.controller.notify("show_first")
            self._update()

    def action_move(self, across: int, down: int) -> None:
        buttons = self.prompt.tile.spots_at(0, self.board.tile.height)
        spots = [*self.board.tile.spots, *buttons]
        stops = [spot for spot in spots if self.controller.picker.is_stop(spot.target)]
        self.controller.move_to(neighbour(stops, self.controller.cursor, across, down))
        self._hovered = None
        self._update()

    def action_row(self, row: int) -> None:
        self.controller.choose_row(row)
        self._update()

    def action_digit(self, digit: int) -> None:
        self.controller.type_digit(str(digit))
        self._update()

    def action_scroll_log(self, down: int) -> None:
        if down > 0:
            self._log.scroll_page_down(animate=False)
        else:
            self._log.scroll_page_up(animate=False)

    async def action_press(self, button: str) -> None:
        await self._choose(Button(button))

    async def action_pile_or_pass(self) -> None:
        may_pass = tx.Pass() in self.controller.picker.legal
        await self._choose(Button("pass") if may_pass else Pile())

    def action_hint(self) -> None:
        if self.controller.picker.legal:
            self.controller.notify("hint_coming")
            self._think()
        else:
            # Any action is refused now, with a note that says why the viewer is not to move.
            self.controller.refuses(tx.Pass())
        self._update()

    def action_rules(self) -> None:
        self.app.push_screen(RulesScreen(self.controller.picker.view.rules, self._language))

    def action_new(self) -> None:
        self.post_message(self.NewGameWanted())

    def action_quit(self) -> None:
        self.app.exit()

    def _think(self) -> None:
        """Start on the bot's move or the tip for this decision, unless that is under way."""
        controller = self.controller
        if self._thinking_for is not controller.picker:
            self._thinking_for = controller.picker
            if controller.session.bot_is_to_move:
                self._move_for_bot(controller.session.decision())
            else:
                self._give_tip(controller.picker, controller.session.advice(self._language))

    @work
    async def _move_for_bot(self, decision: Callable[[], tx.Action]) -> None:
        pause = asyncio.sleep(self.controller.preferences.pace)
        try:
            action, _ = await asyncio.gather(in_thread(decision), pause)
        except BotError as error:
            self.controller.stop(error)
        else:
            self.controller.play(action)
        self._update()

    @work
    async def _give_tip(
        self, picker: Picker, advise: Callable[[], Sequence[analysis.Advice]]
    ) -> None:
        advice = await in_thread(advise)
        if picker is self.controller.picker:  # the tip is dropped if the player has moved since
            self._thinking_for = None
            self.controller.suggest(advice)
            self._update()

    def _spin(self) -> None:
        if self._thinking_for is self.controller.picker:
            self._tick += 1
            self._draw_prompt()

    @property
    def _width(self) -> int:
        return max(min(self.app.size.width, _MAX_WIDTH), _MIN_WIDTH)

    @property
    def _language(self) -> str:
        return self.controller.preferences.language

    @on(events.Resize)
    @on(events.ScreenResume)
    def _update(self) -> None:
        if self.controller.session.bot_is_to_move and self.is_current:
            self._think()
        self.heading.show(self.controller.controls.heading(self._width))
        self.footer.show(self.controller.controls.footer(self._width))
        self._draw_prompt()
        self._draw_board()
        self._draw_log()

    def _draw_board(self) -> None:
        """Draw the board so that the log keeps its usual height, or else as small as it can be."""
        controller = self.controller
        names = controller.session.names(self._language)
        is_shared = len(controller.session.people) > 1
        board = Board(controller.picker, controller.cursor, self._language, names, is_shared)
        height = self.app.size.height
        controls_height = _HEADING_LINES + self.prompt.tile.height + self.footer.tile.height
        room = max(height - controls_height - _MIN_LOG_LINES, 1)
        tile = board.draw(self._width, height - _FIXED_LINES - _USUAL_LOG_LINES)
        if tile.height > room:
            tile = board.draw(self._width - 1, 0)  # the scroll bar takes one column
        self._table.styles.max_height = room
        self.board.show(tile)
        if tile.height > room:
            regions = dict(tile.spots)
            if region := regions.get(controller.cursor or Pile()):
                self.call_after_refresh(self._table.scroll_to_region, region, animate=False)

    def _draw_prompt(self) -> None:
        tick = self._tick if self._thinking_for is self.controller.picker else None
        note = self.controller.answer(self._hovered)
        self.prompt.show(self.controller.controls.prompt(self._width, note, tick))

    def _draw_log(self) -> None:
        self._log.border_title = say(self._language, "log")
        entries = self.controller.session.log(self._language)
        if entries == self._entries:
            return
        self._entries = entries
        # The latest turns stand out, as many as a player has opponents.
        opponents = len(self.controller.session.kinds) - 1
        first_recent = len(entries) - opponents
        lines = []
        for place, (number, story) in enumerate(entries):
            style = PAPER if place >= first_recent else MUTED
            lines.append(Text(f"{number}. {story}", style))
        self._story.update(Text("\n").join(lines))
        self._log.anchor()
