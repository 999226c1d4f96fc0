"""The progress bar of the long commands. Importing it needs Rich."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import Progress, ProgressColumn

_REDRAW_SECONDS = 0.1


@contextlib.contextmanager
def progress_bar(*columns: str | ProgressColumn) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, and the function that takes how much is done and the total."""
    # No thread redraws it: that would not mix with forking the arena's workers.
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task, drawn = bar.add_task("", total=None), 0.0

    def update(done: int, total: int) -> None:
        nonlocal drawn
        bar.update(task, completed=done, total=total)
        if time.monotonic() - drawn >= _REDRAW_SECONDS:
            bar.refresh()
            drawn = time.monotonic()

    with bar:
        yield update
