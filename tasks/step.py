"""How every step is a task."""

from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar
from uuid import UUID

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.context import TaskRunContext

P = ParamSpec("P")
R = TypeVar("R")

last_started: deque[UUID] = deque(maxlen=1)
"""The task that a temporary server must have recorded before it may stop."""


def step(function: Callable[P, R]) -> Task[P, R]:
    @wraps(function)
    def noted(*args: P.args, **kwargs: P.kwargs) -> R:
        if context := TaskRunContext.get():
            last_started.append(context.task_run.id)
        return function(*args, **kwargs)

    # Prefect's cache goes by arguments and would miss a changed file, so the library checkpoints by content instead.
    return task(cache_policy=NO_CACHE, persist_result=False)(noted)
