"""Async work, driven from ordinary code. The caller's thread reads the input and takes the results."""

import asyncio
import os
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from functools import cache
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Returned = TypeVar("Returned")

TICK_SECONDS = 0.25
_starting = threading.Lock()


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        return _loop_of(os.getpid())


@cache
def _loop_of(pid: int) -> asyncio.AbstractEventLoop:
    """One loop for the life of a process, as a client that an async judge keeps is bound to its first loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="requal-calls", daemon=True).start()
    return loop


def on_loop(work: Coroutine[Any, Any, Returned]) -> Returned:
    return asyncio.run_coroutine_threadsafe(work, _loop()).result()


class Pump(Generic[Item, Returned]):
    """Keeps `width` items under way and about two batches in memory."""

    def __init__(self, work: Callable[[Item], Awaitable[Returned]], width: int) -> None:
        self._work, self._width = work, width
        self._waiting: asyncio.Queue[Item] = asyncio.Queue()
        self._finished: deque[Returned] = deque()
        self._workers: list[asyncio.Task[None]] = []
        self._wake = threading.Event()
        self._failure: BaseException | None = None
        self._busy = 0
        self._stopping = False

    def run(self, batches: Iterator[list[Item]], take: Callable[[list[Returned]], None]) -> None:
        """Call `take` with what has finished, every tick. After a failure, work under way is finished first."""
        outstanding = 0
        batch = next(batches, None)
        try:
            while (batch or outstanding) and not (self._failure and (self._stopping or not self._busy)):
                if batch and outstanding <= len(batch) + self._width and not self._failure:
                    on_loop(self._add(batch))
                    outstanding += len(batch)
                    batch = next(batches, None)
                    continue
                self._wake.wait(TICK_SECONDS)
                self._wake.clear()
                finished = self.drain()
                outstanding -= len(finished)
                take(finished)
        finally:
            on_loop(self._cancel())
        if self._failure:
            raise self._failure

    def drain(self) -> list[Returned]:
        return [self._finished.popleft() for _ in range(len(self._finished))]

    def stop(self, reason: BaseException) -> None:
        """From another thread: end `run` now, with this exception."""
        self._failure = self._failure or reason
        on_loop(self._cancel())
        self._wake.set()

    async def _add(self, batch: list[Item]) -> None:
        for item in batch:
            self._waiting.put_nowait(item)
        missing = min(len(batch), self._width - len(self._workers))
        self._workers += [asyncio.create_task(self._worker()) for _ in range(missing)]

    async def _worker(self) -> None:
        while True:
            item = await self._waiting.get()
            if self._failure:
                return
            self._busy += 1
            try:
                self._finished.append(await self._work(item))
            except BaseException as error:
                if not self._stopping:
                    self._failure = self._failure or error
                return
            finally:
                self._busy -= 1
                if (not self._busy and (self._failure or self._waiting.empty())) or len(self._finished) >= 256:
                    self._wake.set()
            if self._stopping:
                return

    async def _cancel(self) -> None:
        self._stopping = True
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
