"""Control requests, which show whether other items get through while one does not."""

import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import replace

from requal.judges.calls.bodies import BodyWriter, adapted
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import Call
from requal.judges.calls.failures import Failure


class Controls:
    """Each is new, so that no gateway can answer it from a cache. Calls that fail together share one."""

    def __init__(self, broker: Broker, bodies: BodyWriter, made_up: Callable[[int], Call]) -> None:
        """`made_up` gives the judge's own prompt around a made-up item, padded to about that many input tokens."""
        self.answered: Call | None = None
        """A call that has got a reply, in this run or as the cache shows."""
        self._broker, self._bodies, self._made_up = broker, bodies, made_up
        self._turn = asyncio.Lock()
        self._latest: dict[frozenset[str], tuple[float, int, Failure | None]] = {}

    async def failure(self, suspect: Failure, refused: frozenset[str], tokens: int) -> Failure | None:
        """How a control that is sent from now on fails, if it does."""
        asked = time.perf_counter()
        async with self._turn:
            sent, size, failure = self._latest.get(refused, (0.0, 0, None))
            if sent < asked or size < tokens:
                sent, failure = time.perf_counter(), await self._send(self._made_up(tokens), refused)
                # A filter may object to the made-up item itself. A real one that is known to pass settles that.
                if failure and self.answered and (failure.status != suspect.status or not failure.may_pass):
                    failure = await self._send(self._varied(self.answered), refused)
                self._latest[refused] = (sent, tokens, failure)
            return failure

    async def _send(self, call: Call, refused: frozenset[str]) -> Failure | None:
        try:
            await self._broker.send(adapted(call, refused=refused, is_retry=True))
        except Failure as failure:
            return failure
        return None

    def _varied(self, call: Call) -> Call:
        prompt = call.payload.prompt
        *earlier, last = prompt.turns
        turns = [*earlier, {**last, "content": f"{last['content']}\n\n{uuid.uuid4().hex[:8]}"}]
        return replace(
            call, payload=self._bodies.request(replace(prompt, turns=turns)), max_output_tokens=self._bodies.cap
        )
