"""Committing replies as they arrive, a few to a transaction."""

import asyncio
from collections import deque
from dataclasses import dataclass

from requal.judges.calls.cache import Amount, Cache
from requal.judges.calls.call import Reply

# Replies come in bursts. Were a whole burst handled before any slot is used again, the next would be as large.
PER_TURN = 4


@dataclass(slots=True)
class _Entry:
    spent: Amount
    keep: tuple[bytes, Reply] | None
    written: asyncio.Future[None]


class Commits:
    def __init__(self, cache: Cache, day: str) -> None:
        self._cache, self._day = cache, day
        self._waiting: deque[_Entry] = deque()

    def add(self, spent: Amount, keep: tuple[bytes, Reply] | None = None) -> asyncio.Future[None]:
        """Done once it is committed. It is committed even if the caller is cancelled."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._turn)
        self._waiting.append(_Entry(spent, keep, loop.create_future()))
        return self._waiting[-1].written

    async def finish(self) -> None:
        while self._waiting:
            await asyncio.sleep(0)

    def _turn(self) -> None:
        entries = [self._waiting.popleft() for _ in range(min(PER_TURN, len(self._waiting)))]
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._turn)
        awaited = [entry.written for entry in entries if not entry.written.cancelled()]
        try:
            self._write(entries)
        except Exception as error:
            for written in awaited:
                written.set_exception(error)
        else:
            for written in awaited:
                written.set_result(None)

    def _write(self, entries: list[_Entry]) -> None:
        calls, tokens, money = zip(*(entry.spent for entry in entries), strict=True)
        with self._cache.transaction():
            self._cache.spend(self._day, (sum(calls), sum(tokens), sum(money)))
            for entry in entries:
                if entry.keep:
                    self._cache.put(*entry.keep)
