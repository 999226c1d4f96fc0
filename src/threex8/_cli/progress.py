"""The progress bar of the long commands. Importing it needs Rich."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import Progress, ProgressColumn

_REDRAW_SECONDS = 0.1


@contextlib.contextmanager
def progress_bar(*columns: str | ProgressColumn) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on standard error, and yield the function ``update(done, total)``."""
    # No thread redraws the bar, because a process with threads cannot safely fork its workers.
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("", total=None)
    drawn_at = 0.0

    def update(done: int, total: int) -> None:
        nonlocal drawn_at
        bar.update(task, completed=done, total=total)
        if time.monotonic() - drawn_at >= _REDRAW_SECONDS:
            bar.refresh()
            drawn_at = time.monotonic()

    with bar:
        yield update
