"""Saying which extra to install when an optional library is missing."""

import contextlib
from collections.abc import Iterator

from threex8._checks.errors import MissingExtraError


def install_command(extra: str) -> str:
    """Double quotes are the ones that every shell removes. cmd.exe would pass single ones on."""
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
