"""The errors for bad input and missing extras."""


class Threex8Error(Exception):
    """The base class of every error that this library raises."""


class WrongTypeError(Threex8Error, TypeError):
    """An argument has the wrong type, such as a float for a card."""


class InvalidValueError(Threex8Error, ValueError):
    """An argument has the right type and an impossible value, such as five players."""


class InvalidStateError(InvalidValueError):
    """A state or view breaks an invariant of the game.

    :param detail: what is wrong, for the message.
    :ivar str invariant: its name, as listed under :func:`validate`.
    """

    def __init__(self, invariant: str, detail: str) -> None:
        super().__init__(invariant, detail)
        self.invariant = invariant

    def __str__(self) -> str:
        return "broken invariant '{}': {}".format(*self.args)


class FormatError(InvalidValueError):
    """JSON, notation or a record cannot be read. The message names the field or the line."""


class MissingExtraError(Threex8Error, ImportError):
    """An optional part of the library is used without its extra. The message names the extra."""
