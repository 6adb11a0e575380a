"""Control requests: the judge's own prompt and parameters around a made-up item, to see whether others get through."""

import asyncio
import time
from collections.abc import Callable

from requal.judges.calls.bodies import adapted
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import Call
from requal.judges.calls.failures import Failure


class Controls:
    """Calls that fail together share one."""

    def __init__(self, broker: Broker, new_control: Callable[[int], Call]) -> None:
        """`new_control` makes a call that was never sent before, padded to about that many input tokens."""
        self._broker, self._new_control = broker, new_control
        self._turn = asyncio.Lock()
        self._latest: dict[frozenset[str], tuple[float, int, Failure | None]] = {}

    async def failure(self, refused: frozenset[str], tokens: int) -> Failure | None:
        """How a control that is sent from now on fails, if it does."""
        asked = time.perf_counter()
        async with self._turn:
            sent, size, failure = self._latest.get(refused, (0.0, 0, None))
            if sent < asked or size < tokens:
                sent, failure = time.perf_counter(), None
                try:
                    await self._broker.send(adapted(self._new_control(tokens), refused=refused, is_retry=True))
                except Failure as error:
                    failure = error
                self._latest[refused] = (sent, tokens, failure)
            return failure
