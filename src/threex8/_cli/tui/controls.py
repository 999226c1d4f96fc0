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
_FOOTER_BUTTONS = ("hint", "undo", "rules", "language", "new", "quit")
_MAX_REASON_LENGTH = 150
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


@attrs.frozen
class Note:
    """An answer to what the player just did."""

    text: str
    is_refusal: bool = False


@attrs.frozen
class Controls:
    """Draws the lines above and below the table."""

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
            warning = words(cut(f" {text}", width - left.width), f"bold {STOP}")
            return beside([left, warning])
        right = words(f" {self._say('turn', turn=view.turn + 1)} ", MUTED)
        room = width - left.width - right.width
        status = self.session.status(self.language)
        middle = words(cut(f" {status}", room), f"bold {PAPER}")
        return beside([left, middle.padded(room), right])

    def prompt(self, width: int, note: Note, tick: int | None) -> Tile:
        """What to do, the last answer, and the buttons.

        ``tick`` counts the frames of the spinner, and is None if no spinner is shown.
        """
        text = self._instruction()
        if tick is not None:
            text += f" {_SPINNER[tick % len(_SPINNER)]}"
        colour = GOLD if self.picker.view.is_over else PAPER
        instruction = paragraph(text, f"bold {colour}", width)
        if note.is_refusal:
            answer = paragraph(f"✗ {note.text}", f"bold {STOP}", width)
        else:
            answer = paragraph(note.text, GO, width)
        buttons = flow(map(self._button, self._buttons()), width)
        return below([instruction, answer, buttons.padded(height=1)])

    def footer(self, width: int) -> Tile:
        """The keys that always work."""
        keys = []
        for name in _FOOTER_BUTTONS:
            label = words(self._say(f"button_{name}") + " ", MUTED)
            key = words(f" {KEYS[name]} ", f"bold {GOLD}")
            keys.append(beside([key, label]).as_target(Button(name)))
        return flow(keys, width)

    def _say(self, key: str, **blanks: object) -> str:
        """A phrase in which the blank ``name`` is the mover's name."""
        names = self.session.names(self.language)
        mover = messages.player_name(self.picker.view.current, language=self.language, names=names)
        return say(self.language, key, name=mover, **blanks)

    def _instruction(self) -> str:
        picker = self.picker
        view = picker.view
        if view.is_over:
            return self._say("winner_you" if view.winner == self.session.you else "winner")
        if self.session.is_over:
            return self.session.status(self.language)
        if self.session.waits_for_person:
            return self._say("hand_over")
        if self.session.bot_error:
            reason = cut(str(self.session.bot_error), _MAX_REASON_LENGTH)
            return self._say("bot_failed", reason=reason)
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
            if picker.source:
                return self._say("do_shift", cards=cards)
            return self._say("do_block" if picker.holds_blocker else "do_play", cards=cards)
        if picker.source:
            return self._say("may_shift" if picker.usable else "no_shift")
        if picker.usable:
            return self._say("do_pick")
        return self._say("do_pass" if tx.Pass() in picker.legal else "nothing_fits")

    def _buttons(self) -> list[str]:
        picker = self.picker
        if self.session.is_over or self.session.is_capped or self.session.bot_error:
            return ["new", "quit"]
        if picker.discarding:
            return ["cancel"]
        names = []
        if self.session.waits_for_person:
            names.append("show")
        for button, action in ACTIONS.items():
            if action in picker.legal:
                names.append(button.name)
        if any(isinstance(action, tx.DiscardRow) for action in picker.legal):
            names.append("discard")
        if picker.picked:
            names.append("cancel")
        return names

    def _button(self, name: str) -> Tile:
        key = KEYS[name]
        label = self._say(f"button_{name}")
        if self.cursor == Button(name):
            face = words(f"[{key} {label}]", f"bold {DARK} on {GOLD}")
        else:
            key_tile = words(f" {key} ", f"bold {GOLD} on {RAISED}")
            label_tile = words(f"{label} ", f"{PAPER} on {RAISED}")
            face = beside([key_tile, label_tile])
        return beside([words(" "), face.as_target(Button(name))])
