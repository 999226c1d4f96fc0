"""What keys and clicks do to a session. It needs no terminal."""

from collections.abc import Sequence

import threex8 as tx
from threex8 import analysis, messages
from threex8._cli.tui.controls import Controls, Note
from threex8._cli.tui.picking import Picker
from threex8._cli.tui.preferences import Preferences, next_language, say
from threex8._cli.tui.seats import BotError
from threex8._cli.tui.session import Session
from threex8._cli.tui.tiles import ACTIONS, Button, InHand, InRow, OnDisplay, Slot, Target


class Controller:
    """The picked cards, the cursor and the note. Every action resets them."""

    def __init__(self, session: Session, preferences: Preferences) -> None:
        self.session, self.preferences = session, preferences
        self._start()

    def _start(self) -> None:
        self.picker = Picker(self.session.view)
        self.cursor = self.picker.first_stop()
        self.note = Note("")
        self._typed = ""
        self._tip: tuple[tx.Action, ...] = ()

    @property
    def controls(self) -> Controls:
        """The lines above and below the table."""
        return Controls(self.session, self.picker, self.cursor, self.preferences.language)

    def language(self) -> None:
        """Go on to the next language."""
        self.preferences.language = next_language(self.preferences.language)

    def notify(self, key: str, *, refusal: bool = False, **blanks: object) -> None:
        """Set the note to a phrase of the catalogue."""
        self.note = Note(say(self.preferences.language, key, **blanks), refusal)

    def answer(self, hovered: Target | None) -> Note:
        """The note, or the text of the blocker under the mouse or, failing both, the cursor."""
        view, language = self.picker.view, self.preferences.language
        targets = [] if self.note.is_refusal else [hovered]
        targets += [] if self.note.text else [self.cursor]
        # The mouse may still rest where the last player's hand was.
        shown = set(filter(view.rules.is_blocker, view.hand + view.display))
        for target in targets:
            if isinstance(target, InHand | OnDisplay) and target.card in shown:
                return Note(messages.blocker_text(target.card, language=language, rules=view.rules))
        return self.note

    def choose(self, target: Target) -> None:
        """Something is clicked, or chosen with the cursor or its key."""
        self.note, self._typed = Note(""), ""
        if isinstance(target, Button) and target not in ACTIONS:
            getattr(self, target.name)()
        elif self.picker.pick(target):
            self.cursor = target if self.picker.is_stop(target) else self.cursor
        elif (action := self.picker.action_for(target)) is not None:
            self.attempt(action)
        elif self.picker.discarding:
            self.notify("own_rows_only", refusal=True)
        else:
            self.cursor = InRow(max(self.picker.usable))
            self.notify("which_cards")

    def choose_row(self, row: int) -> None:
        """A row's letter is pressed. With a blocker picked, it means an opponent's row."""
        picker = self.picker
        is_own = not picker.holds_blocker
        slots = [Slot(seat, row) for seat in range(len(picker.view.players))]
        slots = [slot for slot in slots if (slot.seat == picker.view.current) == is_own]
        marked = list(filter(picker.is_marked, slots))
        if len(marked) > 1:
            following = marked.index(self.cursor) + 1 if self.cursor in marked else 0
            self.cursor = marked[following % len(marked)]
            self.notify("which_player")
        else:
            self.choose((marked or slots)[0])

    def type_digit(self, digit: str) -> None:
        """Move the cursor to the card whose number is being typed."""
        view = self.picker.view
        cards: list[InHand | InRow | OnDisplay] = [InHand(card) for card in view.hand]
        cards += map(InRow, self.picker.source)
        cards += map(OnDisplay, view.display)
        stops = sorted((one for one in cards if self.picker.is_stop(one)), key=lambda one: one.card)
        for typed in (self._typed + digit, digit):
            for stop in stops:
                if messages.card_name(stop.card, rules=view.rules).lstrip("X").startswith(typed):
                    self.cursor, self._typed = stop, typed
                    return
        self._typed = ""

    def move_to(self, target: Target | None) -> None:
        """Move the cursor."""
        self.cursor, self.note, self._typed = target, Note(""), ""

    def attempt(self, action: tx.Action) -> None:
        """Carry out the viewer's action, or say why not. To draw is to skip the shift."""
        if isinstance(action, tx.Draw | tx.Take) and tx.SkipShift() in self.picker.legal:
            self.play(tx.SkipShift())
            if not isinstance(self.picker.view.phase, tx.Drawing):  # a win, or no card is left
                return
        if not self.refuses(action):
            self.play(action)

    def refuses(self, action: tx.Action) -> bool:
        """Whether the viewer may not do this. If so, the note says why."""
        view, language = self.picker.view, self.preferences.language
        over = tx.Violation(tx.Reason.GAME_OVER) if self.session.is_over else None
        if self.session.waits_for_person:
            self.notify("show_first", refusal=True)
        elif violation := over or tx.why_illegal(view, action):
            self.note = Note(messages.explain(violation, language=language, rules=view.rules), True)
        else:
            return False
        return True

    def play(self, action: tx.Action) -> None:
        """Carry out anybody's legal action. If it follows the tip, prepare the tip's next one."""
        path, tip = self.session.save.path, self._tip
        self.session.play(action)
        self._start()
        if tip[:1] == (action,) and tip[1:]:
            language, rules = self.preferences.language, self.picker.view.rules
            names = self.session.names(language)
            words = messages.describe(tip[1], language=language, rules=rules, names=names)
            self._prepare(tip[1:], words)
        if self.session.save.path != path:
            self.notify("moved", file=self.session.save.path.name)

    def stop(self, error: BotError) -> None:
        """The bot to move has failed."""
        self.session.bot_error = error
        self._start()

    def discard(self) -> None:
        """The next row that is chosen is discarded. Asking again cancels that."""
        picker = self.picker
        rows = [action.row for action in picker.legal if isinstance(action, tx.DiscardRow)]
        if picker.discarding:
            self.cancel()
        elif not self.refuses(tx.DiscardRow(min(rows, default=0))):
            self.move_to(picker.prepare(tx.DiscardRow(min(rows))))

    def cancel(self) -> None:
        """Put back what was picked."""
        self.picker.clear()
        self.move_to(self.cursor if isinstance(self.cursor, InHand) else self.picker.first_stop())

    def show(self) -> None:
        """The person to move has the screen."""
        if self.session.waits_for_person:
            self.session.show_hand()
            self._start()

    def undo(self) -> None:
        """Take the last action back, or say why not."""
        if reason := self.session.why_no_undo():
            self.notify(reason, refusal=True)
        else:
            self.session.undo()
            self._start()
            self.notify("undone")

    def suggest(self, advice: Sequence[analysis.Advice]) -> None:
        """Tell the best choice and its gain, and prepare it so that Enter carries it out."""
        language = self.preferences.language
        if len(advice) == 1:
            gain = say(language, "tip_only_choice")
        elif points := round(100 * advice[1].loss, 1):
            mark = say(language, "decimal_mark")
            gain = say(language, "tip_gains", points=f"{points:.1f}".replace(".", mark))
        else:
            gain = say(language, "tip_gains_nothing")
        rough = [say(language, "tip_rough")] if advice[0].evaluator == "formula" else []
        self._prepare(advice[0].actions, " ".join([advice[0].text, gain, *rough]))

    def _prepare(self, plan: tuple[tx.Action, ...], words: str) -> None:
        self.move_to(self.picker.prepare(plan[0]))
        self._tip = plan
        self.notify("hinted", action=words)
