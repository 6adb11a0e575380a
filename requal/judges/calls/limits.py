"""Holding calls back: to what a provider will bear, to a rate that the user set, and to their turn."""

import asyncio
import time
from collections import deque


class Throttle:
    """A limit on requests under way. It halves when the provider pushes back, and climbs again with each success."""

    _LEAST_STEP = 0.05

    def __init__(self, most: int) -> None:
        self.limit = float(most)
        self._most, self._inside, self._era = most, 0, 0
        self._queue: deque[asyncio.Future[None]] = deque()

    async def enter(self) -> int:
        """Returns a ticket to hand to `leave`."""
        while self._inside >= int(self.limit):
            turn = asyncio.get_running_loop().create_future()
            self._queue.append(turn)
            try:
                await turn
            except asyncio.CancelledError:
                self._admit()
                raise
        self._inside += 1
        return self._era

    def leave(self, ticket: int, *, succeeded: bool, throttled: bool) -> None:
        # Requests that left together are refused together, and that is one signal, not many.
        if throttled and ticket == self._era:
            self.limit, self._era = max(1.0, self.limit / 2), self._era + 1
        elif succeeded:
            self.limit = min(self._most, self.limit + max(1 / self.limit, self._LEAST_STEP))
        self._inside -= 1
        self._admit()

    def _admit(self) -> None:
        room = int(self.limit) - self._inside
        while room > 0 and self._queue:
            if not (turn := self._queue.popleft()).done():
                turn.set_result(None)
                room -= 1


class Pace:
    """Spreads use evenly over the minute, as providers enforce their limits over shorter spans too."""

    def __init__(self, per_minute: float | None) -> None:
        self._seconds_each = 60 / per_minute if per_minute else 0.0
        self._free_at = 0.0

    def book(self, amount: int) -> float:
        """The seconds to wait before using that much."""
        if not self._seconds_each:
            return 0.0
        now = time.monotonic()
        start = max(now, self._free_at)
        self._free_at = start + amount * self._seconds_each
        return start - now

    def correct(self, difference: int) -> None:
        self._free_at += difference * self._seconds_each


class Turnstile:
    """Gathers tasks, then lets a few go on in each turn of the event loop, so that sockets never wait behind a crowd.

    Replies are read and prompts written faster one after another than between requests, as the code then stays in the
    processor's cache.
    """

    _PER_TURN = 8
    _GATHER_SECONDS = 0.05

    def __init__(self) -> None:
        self._queue: deque[asyncio.Future[None]] = deque()
        self._next: asyncio.Handle | None = None

    def turn(self, *, may_wait: bool) -> asyncio.Future[None]:
        """If it `may_wait`, it does so for a moment, or until a task comes that may not."""
        loop = asyncio.get_running_loop()
        if not may_wait and isinstance(self._next, asyncio.TimerHandle):
            self._next.cancel()
            self._next = None
        if self._next is None:
            self._next = loop.call_later(self._GATHER_SECONDS, self._admit) if may_wait else loop.call_soon(self._admit)
        self._queue.append(loop.create_future())
        return self._queue[-1]

    def _admit(self) -> None:
        for _ in range(min(self._PER_TURN, len(self._queue))):
            if not (turn := self._queue.popleft()).done():
                turn.set_result(None)
        self._next = asyncio.get_running_loop().call_soon(self._admit) if self._queue else None
