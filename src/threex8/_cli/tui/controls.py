"""What surrounds the table: the heading, what to do now, and the buttons."""

import attrs

import threex8 as tx
from threex8 import messages
from threex8._cli.tui.picking import Picker
from threex8._cli.tui.preferences import say
from threex8._cli.tui.session import Session
from threex8._cli.tui.tiles import (
    ACTIONS,
    DARK,
    GO,
    GOLD,
    MUTED,
    PAPER,
    RAISED,
    STOP,
    Button,
    Target,
    Tile,
    below,
    beside,
    cut,
    flow,
    paragraph,
    words,
)

# The letters a to h are taken: they name rows.
KEYS = {
    "grow": "+",
    "skip": "s",
    "pass": "p",
    "discard": "x",
    "cancel": "esc",
    "show": "v",
    "hint": "t",
    "undo": "u",
    "rules": "?",
    "language": "l",
    "new": "n",
    "quit": "q",
}
_ALWAYS = ("hint", "undo", "rules", "language", "new", "quit")
_MAX_REASON = 150
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


@attrs.frozen
class Note:
    """An answer to what the player just did."""

    text: str
    is_refusal: bool = False


@attrs.frozen
class Controls:
    """The inputs of the lines above and below the table."""

    session: Session
    picker: Picker
    cursor: Target | None
    language: str

    def heading(self, width: int) -> Tile:
        """The turn, who is to move, and whether the game is saved."""
        view = self.picker.view
        left = words(" 3×8 ", f"bold {DARK} on {GOLD}")
        if self.session.save_error:
            text = self._say("not_saved", reason=self.session.save_error)
            return beside([left, words(cut(f" {text}", width - left.width), f"bold {STOP}")])
        right = words(f" {self._say('turn', turn=view.turn + 1)} ", MUTED)
        room = width - left.width - right.width
        status = self.session.status(self.language)
        return beside([left, words(cut(f" {status}", room), f"bold {PAPER}").padded(room), right])

    def prompt(self, width: int, note: Note, tick: int | None) -> Tile:
        """What to do, the last answer, and the buttons. A tick is the spinner's frame."""
        spinner = "" if tick is None else f" {_SPINNER[tick % len(_SPINNER)]}"
        style = f"bold {GOLD if self.picker.view.is_over else PAPER}"
        answer = (f"✗ {note.text}", f"bold {STOP}") if note.is_refusal else (note.text, GO)
        return below(
            [
                paragraph(self._instruction() + spinner, style, width),
                paragraph(*answer, width),
                flow(map(self._button, self._buttons()), width).padded(height=1),
            ]
        )

    def footer(self, width: int) -> Tile:
        """The keys that always work."""
        keys = []
        for name in _ALWAYS:
            label = words(self._say(f"button_{name}") + " ", MUTED)
            key = words(f" {KEYS[name]} ", f"bold {GOLD}")
            keys.append(beside([key, label]).as_target(Button(name)))
        return flow(keys, width)

    def _say(self, key: str, **blanks: object) -> str:
        names, seat = self.session.names(self.language), self.picker.view.current
        mover = messages.player_name(seat, language=self.language, names=names)
        return say(self.language, key, name=mover, **blanks)

    def _instruction(self) -> str:
        picker, view = self.picker, self.picker.view
        if view.is_over:
            return self._say("winner_you" if view.winner == self.session.you else "winner")
        if self.session.is_over:
            return self.session.status(self.language)
        if self.session.waits_for_person:
            return self._say("hand_over")
        if self.session.bot_error:
            return self._say("bot_failed", reason=cut(str(self.session.bot_error), _MAX_REASON))
        if not picker.legal:
            return self._say("capped" if self.session.is_capped else "thinking")
        if picker.discarding:
            return self._say("do_discard")
        if isinstance(view.phase, tx.Drawing):
            return self._say("do_draw", count=view.phase.owed)
        if picker.picked:
            cards = " ".join(messages.card_name(card, rules=view.rules) for card in picker.picked)
            if not any(map(picker.is_marked, picker.slots)):
                return self._say("fits_nowhere", cards=cards)
            key = "do_shift" if picker.source else "do_block" if picker.holds_blocker else "do_play"
            return self._say(key, cards=cards)
        if picker.source:
            return self._say("may_shift" if picker.usable else "no_shift")
        if picker.usable:
            return self._say("do_pick")
        return self._say("do_pass" if tx.Pass() in picker.legal else "nothing_fits")

    def _buttons(self) -> list[str]:
        picker, legal = self.picker, self.picker.legal
        if self.session.is_over or self.session.is_capped or self.session.bot_error:
            return ["new", "quit"]
        if picker.discarding:
            return ["cancel"]
        offered = {
            "show": self.session.waits_for_person,
            **{button.name: action in legal for button, action in ACTIONS.items()},
            "discard": any(isinstance(action, tx.DiscardRow) for action in legal),
            "cancel": bool(picker.picked),
        }
        return [name for name, is_offered in offered.items() if is_offered]

    def _button(self, name: str) -> Tile:
        key, label = KEYS[name], self._say(f"button_{name}")
        if self.cursor == Button(name):
            face = words(f"[{key} {label}]", f"bold {DARK} on {GOLD}")
        else:
            parts = (f" {key} ", f"bold {GOLD} on {RAISED}"), (f"{label} ", f"{PAPER} on {RAISED}")
            face = beside(words(*part) for part in parts)
        return beside([words(" "), face.as_target(Button(name))])
