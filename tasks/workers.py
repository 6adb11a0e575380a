"""Shards of a Python judge as Prefect tasks on Dask."""

import contextvars
import logging
import threading
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

from prefect import task
from prefect.cache_policies import NO_CACHE

from requal.errors import InputError, Interrupted, RequalError, quoted
from requal.judges.calls.call import Reply
from requal.judges.remote import PacketShard, grade_packets

if TYPE_CHECKING:
    from prefect_dask.task_runners import DaskTaskRunner, PrefectDaskFuture

CONNECT_SECONDS = 15
WORKER_SECONDS = 60
"""How long a cluster may have no worker. One that scales on demand needs a while to start its first."""

log = logging.getLogger("requal")


@task(cache_policy=NO_CACHE, persist_result=False)
def grade_on_worker(shard: PacketShard) -> list[Reply]:
    return grade_packets(shard)


class Workers:
    """Connected from first use until `cleanup` closes. Dask reruns the shard of a worker that dies."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup, self._connecting = cleanup, threading.Lock()
        self._told = threading.Lock()  # taken by the one shard that says so
        self._runners: dict[str, DaskTaskRunner] = {}
        self._flow = contextvars.copy_context()  # calls come from the engine's threads

    def __call__(self, scheduler: str, shard: PacketShard) -> list[Reply]:
        return self._flow.copy().run(self._grade, scheduler, shard)

    def _grade(self, scheduler: str, shard: PacketShard) -> list[Reply]:
        try:
            future = self._runner(scheduler).submit(grade_on_worker, {"shard": shard})
            self._wait(scheduler, future)
            replies: list[Reply] = future.result()
        except RequalError:
            raise
        except Exception as error:
            # The judge's own crashes come back as replies, so this is the cluster's fault.
            cause = f"its Dask cluster could not grade ({type(error).__name__})."
            detail = f"The cluster at {scheduler} said {quoted(error, 300)}."
            raise Interrupted(f"{cause}\nCheck its workers, and run again to resume.", detail) from None
        return replies

    def _wait(self, scheduler: str, future: "PrefectDaskFuture[list[Reply]]") -> None:
        """Dask itself would wait for a worker for ever, and the run holds the project's lock meanwhile."""
        client, deadline = self._runner(scheduler).client, time.monotonic() + WORKER_SECONDS
        while True:
            future.wait(timeout=1)
            if future.wrapped_future.done():  # type: ignore[no-untyped-call]
                return
            if client.nthreads():  # type: ignore[no-untyped-call]
                deadline = time.monotonic() + WORKER_SECONDS
            elif time.monotonic() > deadline:
                cause = f"its Dask cluster has had no worker for {WORKER_SECONDS} seconds."
                raise Interrupted(f"{cause}\nStart one, and run again to resume.", f"The cluster is at {scheduler}.")
            elif self._told.acquire(blocking=False):
                log.warning("The Dask cluster has no worker. Waiting up to %d seconds for one.", WORKER_SECONDS)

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
