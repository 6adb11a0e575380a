"""One line at a terminal that says what requal is doing, and is gone when the answer comes."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class _Display(logging.Handler):
    def __init__(self, display: "Progress") -> None:
        super().__init__()
        self._display, self._task = display, display.add_task("reading the project")

    def emit(self, record: logging.LogRecord) -> None:
        text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", record.getMessage())
        if record.name == "requal.progress":
            self._display.update(self._task, description=text)
        else:
            self._display.console.out(text, highlight=False)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Where stderr is no terminal, the log's rare INFO lines are all that is shown."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    if not console.is_interactive:
        yield
        return
    columns = SpinnerColumn("line"), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    log, progress = logging.getLogger("requal"), logging.getLogger("requal.progress")
    handlers, level = log.handlers, progress.level
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=5) as display:
        log.handlers = [_Display(display)]
        progress.setLevel(logging.DEBUG)
        try:
            yield
        finally:
            log.handlers = handlers
            progress.setLevel(level)
