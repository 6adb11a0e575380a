"""An outage or a spent budget stops one judge, and leaves the run to finish as incomplete."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from requal.errors import Interrupted

Stops = dict[str, Interrupted]
"""Why a judge could not finish, by judge."""


@contextmanager
def catching_stop(judge: str) -> Iterator[Stops]:
    """Yields a mapping that, after the block, holds the judge's stop if there was one."""
    stops: Stops = {}
    try:
        yield stops
    except Interrupted as stop:
        stops[judge] = stop
        logging.getLogger("requal").warning("%s stopped: %s", judge, stop.public)
