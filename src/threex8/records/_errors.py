"""The error of a record that cannot be read."""

import threex8 as tx


class RecordError(tx.FormatError):
    """A record cannot be read. The message names the line and the reason.

    :ivar line: the line at fault, counted from 1. None for a fault of the whole text, such as
        its size.
    :ivar violation: the :class:`~threex8.Violation` of an action that is well written but illegal.
        Otherwise None.
    """

    def __init__(
        self, message: str, line: int | None = None, violation: tx.Violation | None = None
    ) -> None:
        super().__init__(message)
        self.line = line
        self.violation = violation
