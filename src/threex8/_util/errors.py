"""The errors for bad input, and for an optional library that is missing."""

import contextlib
from collections.abc import Iterator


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


def install_command(extra: str) -> str:
    """The command that installs an extra. It has double quotes, as cmd.exe keeps single ones."""
    return f'pip install "threex8[{extra}]"'


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of the libraries that an extra brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this part of threex8 needs {error.name}: install threex8 with the extra "
            f"'{extra}', as in {install_command(extra)}",
            name=error.name,
        ) from error
