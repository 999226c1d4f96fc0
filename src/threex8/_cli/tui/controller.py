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
    """Holds the picked cards, the cursor and the note, and resets them after each action."""

    def __init__(self, session: Session, preferences: Preferences) -> None:
        self.session = session
        self.preferences = preferences
        self._start()

    def _start(self) -> None:
        self.picker = Picker(self.session.view)
        self.cursor = self.picker.first_stop()
        self.note = Note("")
        self._typed = ""  # the digits of a card's number that have been typed so far
        self._tip: tuple[tx.Action, ...] = ()  # the suggested actions that are still to be played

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
        """What to show below the instruction.

        A refusal comes first, then the text of a blocker under the mouse, then any other note, and
        last the text of a blocker under the cursor.
        """
        if self.note.is_refusal:
            return self.note
        if text := self._blocker_text(hovered):
            return Note(text)
        if self.note.text:
            return self.note
        return Note(self._blocker_text(self.cursor))

    def _blocker_text(self, target: Target | None) -> str:
        """What the target forbids, if it is a blocker that the viewer sees. Otherwise nothing."""
        if not isinstance(target, InHand | OnDisplay):
            return ""
        view = self.picker.view
        # The mouse may still rest where the last player's hand was.
        is_shown = target.card in view.hand + view.display
        if not is_shown or not view.rules.is_blocker(target.card):
            return ""
        language = self.preferences.language
        return messages.blocker_text(target.card, language=language, rules=view.rules)

    def choose(self, target: Target) -> None:
        """Act on a target that was clicked, or chosen with the cursor or its key."""
        self.note = Note("")
        self._typed = ""
        if isinstance(target, Button) and target not in ACTIONS:
            method = getattr(self, target.name)
            method()
        elif self.picker.pick(target):
            if self.picker.is_stop(target):
                self.cursor = target
        elif (action := self.picker.action_for(target)) is not None:
            self.attempt(action)
        elif self.picker.discarding:
            self.notify("own_rows_only", refusal=True)
        else:  # several shifts fit the chosen row
            self.cursor = InRow(max(self.picker.usable))
            self.notify("which_cards")

    def choose_row(self, row: int) -> None:
        """Act on a row's letter. With a blocker picked, the letter means an opponent's row.

        If the blocker fits that row of several opponents, the cursor goes to the next of them.
        """
        picker = self.picker
        mover = picker.view.current
        if picker.holds_blocker:
            seats = [seat for seat in range(len(picker.view.players)) if seat != mover]
        else:
            seats = [mover]
        slots = [Slot(seat, row) for seat in seats]
        marked = list(filter(picker.is_marked, slots))
        if len(marked) > 1:
            following = marked.index(self.cursor) + 1 if self.cursor in marked else 0
            self.cursor = marked[following % len(marked)]
            self.notify("which_player")
        elif marked:
            self.choose(marked[0])
        else:
            self.choose(slots[0])  # so that the player is told why it is illegal

    def type_digit(self, digit: str) -> None:
        """Move the cursor to the card whose number is being typed."""
        view = self.picker.view
        cards: list[InHand | InRow | OnDisplay] = [InHand(card) for card in view.hand]
        cards += map(InRow, self.picker.source)
        cards += map(OnDisplay, view.display)
        stops = [target for target in cards if self.picker.is_stop(target)]
        stops.sort(key=lambda stop: stop.card)
        # The digit continues the number typed so far, or else it begins a new one.
        for typed in (self._typed + digit, digit):
            for stop in stops:
                number = messages.card_name(stop.card, rules=view.rules).lstrip("X")
                if number.startswith(typed):
                    self.cursor = stop
                    self._typed = typed
                    return
        self._typed = ""

    def move_to(self, target: Target | None) -> None:
        """Move the cursor."""
        self.cursor = target
        self.note = Note("")
        self._typed = ""

    def attempt(self, action: tx.Action) -> None:
        """Carry out the viewer's action, or say why not. A draw first skips any pending shift."""
        if isinstance(action, tx.Draw | tx.Take) and tx.SkipShift() in self.picker.legal:
            self.play(tx.SkipShift())
            if not isinstance(self.picker.view.phase, tx.Drawing):  # a win, or no card is left
                return
        if not self.refuses(action):
            self.play(action)

    def refuses(self, action: tx.Action) -> bool:
        """Whether the viewer may not do this. If so, the note says why."""
        if self.session.waits_for_person:
            self.notify("show_first", refusal=True)
            return True
        view = self.picker.view
        violation: tx.Violation | None
        if self.session.is_over:  # the view does not know of a resignation
            violation = tx.Violation(tx.Reason.GAME_OVER)
        else:
            violation = tx.why_illegal(view, action)
        if violation is None:
            return False
        reason = messages.explain(violation, language=self.preferences.language, rules=view.rules)
        self.note = Note(reason, is_refusal=True)
        return True

    def play(self, action: tx.Action) -> None:
        """Carry out anybody's legal action. If it follows the tip, prepare the tip's next one."""
        path = self.session.save.path
        tip = self._tip
        self.session.play(action)
        self._start()
        if len(tip) > 1 and tip[0] == action:
            language = self.preferences.language
            rules = self.picker.view.rules
            names = self.session.names(language)
            words = messages.describe(tip[1], language=language, rules=rules, names=names)
            self._prepare(tip[1:], words)
        if self.session.save.path != path:
            self.notify("moved", file=self.session.save.path.name)

    def stop(self, error: BotError) -> None:
        """Stop the game, because the bot to move has failed."""
        self.session.bot_error = error
        self._start()

    def discard(self) -> None:
        """Ask which row to discard. If that is being asked already, cancel the question."""
        picker = self.picker
        if picker.discarding:
            self.cancel()
            return
        rows = [action.row for action in picker.legal if isinstance(action, tx.DiscardRow)]
        # If no row can be discarded, trying the first one tells the player why.
        first_discard = tx.DiscardRow(min(rows, default=0))
        if not self.refuses(first_discard):
            self.move_to(picker.prepare(first_discard))

    def cancel(self) -> None:
        """Put back what was picked."""
        self.picker.clear()
        self.move_to(self.cursor if isinstance(self.cursor, InHand) else self.picker.first_stop())

    def show(self) -> None:
        """Show the hand of the person to move, who now has the screen to themselves."""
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
        best = advice[0]
        sentences = [best.text, self._gain(advice)]
        if best.evaluator == "formula":
            sentences.append(say(language, "tip_rough"))
        self._prepare(best.actions, " ".join(sentences))

    def _gain(self, advice: Sequence[analysis.Advice]) -> str:
        """A sentence on how much better the best choice is than the second best."""
        language = self.preferences.language
        if len(advice) == 1:
            return say(language, "tip_only_choice")
        points = round(100 * advice[1].loss, 1)
        if not points:
            return say(language, "tip_gains_nothing")
        decimal_mark = say(language, "decimal_mark")
        return say(language, "tip_gains", points=f"{points:.1f}".replace(".", decimal_mark))

    def _prepare(self, plan: tuple[tx.Action, ...], words: str) -> None:
        self.move_to(self.picker.prepare(plan[0]))
        self._tip = plan
        self.notify("hinted", action=words)
