"""Shards of a Python judge as Prefect tasks on Dask."""

import contextvars
import threading
from contextlib import ExitStack
from typing import TYPE_CHECKING

from prefect import task
from prefect.cache_policies import NO_CACHE

from requal.errors import InputError, Interrupted, quoted
from requal.judges.calls.call import Reply
from requal.judges.remote import PacketShard, grade_packets

if TYPE_CHECKING:
    from prefect_dask.task_runners import DaskTaskRunner

CONNECT_SECONDS = 15


@task(cache_policy=NO_CACHE, persist_result=False)
def grade_on_worker(shard: PacketShard) -> list[Reply]:
    return grade_packets(shard)


class Workers:
    """Connected from first use until `cleanup` closes. Dask reruns the shard of a worker that dies."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup, self._connecting = cleanup, threading.Lock()
        self._runners: dict[str, DaskTaskRunner] = {}
        self._flow = contextvars.copy_context()  # calls come from the engine's threads

    def __call__(self, scheduler: str, shard: PacketShard) -> list[Reply]:
        return self._flow.copy().run(self._grade, scheduler, shard)

    def _grade(self, scheduler: str, shard: PacketShard) -> list[Reply]:
        try:
            replies: list[Reply] = self._runner(scheduler).submit(grade_on_worker, {"shard": shard}).result()
        except InputError:
            raise
        except Exception as error:
            # The judge's own crashes come back as replies, so this is the cluster's fault.
            cause = f"the Dask cluster at {scheduler} could not grade: {type(error).__name__}: {quoted(error, 300)}."
            raise Interrupted(f"{cause}\nCheck its workers, and run again to resume.") from None
        return replies

    def _runner(self, scheduler: str) -> "DaskTaskRunner":
        try:
            from prefect_dask.task_runners import DaskTaskRunner
        except ImportError:
            raise InputError("a judge names a Dask scheduler.", 'Install requal with its "dask" extra.') from None
        with self._connecting:
            if scheduler not in self._runners:
                runner = DaskTaskRunner(address=scheduler, client_kwargs={"timeout": CONNECT_SECONDS})
                self._runners[scheduler] = self._cleanup.enter_context(runner)
            return self._runners[scheduler]
