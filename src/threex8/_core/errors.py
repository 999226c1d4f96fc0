"""The error that `apply` raises."""

from threex8._checks.errors import Threex8Error
from threex8._core.reasons import Violation


class IllegalActionError(Threex8Error, ValueError):
    """The rules refuse an action. The message is a sentence for the player.

    :param message: a sentence to use in place of the violation's own.
    :ivar Violation violation: what :func:`why_illegal` returns for the action.
    :ivar Reason reason: the way in which the action is wrong.
    :ivar str rule: the id of the broken rule.
    :ivar tuple[int, ...] cards: the cards concerned.
    :ivar int | None player: the seat concerned.
    :ivar int | None row: the slot concerned.
    """

    def __init__(self, violation: Violation, message: str = "") -> None:
        super().__init__(violation)
        self._message = message
        self.violation = violation
        self.reason = violation.reason
        self.rule = violation.rule
        self.cards = violation.cards
        self.player = violation.player
        self.row = violation.row

    def __str__(self) -> str:
        return self._message or str(self.violation)
