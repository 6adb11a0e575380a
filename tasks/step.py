"""How every step is a task: a Prefect task inside a flow run, and a plain call outside one."""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from traceback import format_exception
from typing import ParamSpec, TypeVar
from uuid import UUID

from requal.errors import RequalError
from requal.grading.progress import log as progress
from requal.tasks.failures import RunFailure, restoring_detail, withholding_detail

P = ParamSpec("P")
R = TypeVar("R")

last_started: deque[UUID] = deque(maxlen=1)
"""The task that a temporary server must have recorded before it may stop."""


def in_flow_run() -> bool:
    """It does not import Prefect, which takes seconds."""
    context = sys.modules.get("prefect.context")
    return context is not None and context.FlowRunContext.get() is not None


@contextmanager
def flow_body() -> Iterator[None]:
    """A flow fails with a public message. A deployed one has no caller to tell the rest, so it goes to stderr."""
    if not in_flow_run():
        yield
        return
    from prefect.runtime import deployment

    try:
        with withholding_detail():
            yield
    except RunFailure as failure:
        if deployment.id:
            error = failure.error
            print(error if isinstance(error, RequalError) else "".join(format_exception(error)), file=sys.stderr)
        raise


def step(function: Callable[P, R], run_name: str | None = None) -> Callable[P, R]:
    """`run_name` tells apart the runs of a task that a flow calls many times."""

    @wraps(function)
    def called(*args: P.args, **kwargs: P.kwargs) -> R:
        progress.debug("%s", run_name or function.__name__.replace("_", " "))
        work = partial(function, *args, **kwargs)
        return _as_task(work, function.__name__, run_name) if in_flow_run() else work()

    return called


def _as_task(work: Callable[[], R], name: str, run_name: str | None) -> R:
    """The arguments and the result go around Prefect, which would search every figure in them for futures."""
    from prefect import task
    from prefect.cache_policies import NO_CACHE
    from prefect.context import TaskRunContext

    results: list[R] = []

    # Prefect's cache goes by arguments and would miss a changed file, so the library checkpoints by content instead.
    # It also reads a run's name as a template, and a judge's name may hold braces.
    @task(
        name=name, task_run_name=run_name and re.sub(r"[{}]", "", run_name), cache_policy=NO_CACHE, persist_result=False
    )
    def run() -> None:
        if context := TaskRunContext.get():
            last_started.append(context.task_run.id)
        with withholding_detail():
            results.append(work())

    with restoring_detail():
        run()
    return results[0]
