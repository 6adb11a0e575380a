"""A Python judge on other machines. They get packets and hand replies back; cache and budget stay here."""

import asyncio
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from requal.config.judges import PythonJudge
from requal.config.project import Project
from requal.judges.calls.call import Call, Reply
from requal.judges.function import FunctionSender
from requal.judges.packet import Packet
from requal.judges.sources import code_files
from requal.judges.user_code import in_thread, run_module

DEFAULT_SHARDS_AT_ONCE = 8
SECONDS_TO_FILL = 0.05

Code = tuple[tuple[str, bytes], ...]
"""Each of a judge's files, by its path in the project. The first holds the function."""


@dataclass(frozen=True)
class PacketShard:
    """All that a worker needs: it has no access to the project."""

    code: Code
    function: str
    timeout: float
    packets: tuple[Packet, ...]


ShardRunner = Callable[[str, PacketShard], list[Reply]]
"""Has a worker of the scheduler at that address run `grade_packets`, and waits for it."""


def grade_packets(shard: PacketShard) -> list[Reply]:
    """Runs on a worker."""

    async def each() -> list[Reply]:
        sender = FunctionSender(_function(shard.code, shard.function)[0], 1, shard.timeout)
        return [await sender.ask(packet) for packet in shard.packets]

    return asyncio.run(each())


@cache
def _function(code: Code, function: str) -> tuple[Callable[..., Any], object]:
    """Loaded once for each worker, since importing it may load a model. The folder lives as long as the cache."""
    folder = tempfile.TemporaryDirectory(prefix="requal-")
    files = [Path(folder.name, name) for name, _ in code]
    for path, (_, content) in zip(files, code, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    module, _, name = function.partition(":")
    return getattr(run_module(Path(folder.name), module, files), name), folder


class RemoteSender:
    """Gathers calls into shards, as a task on a cluster costs far more than a call."""

    def __init__(self, project: Project, judge: PythonJudge, scheduler: str, remote: ShardRunner) -> None:
        files = code_files(project, judge.function)
        self._code = tuple((path.relative_to(project.root).as_posix(), path.read_bytes()) for path in files)
        self._judge, self._scheduler, self._remote = judge, scheduler, remote
        self.concurrency = judge.concurrency or DEFAULT_SHARDS_AT_ONCE * judge.shard
        self.slots = asyncio.Semaphore(self.concurrency)
        self._filling: tuple[list[Packet], asyncio.Task[list[Reply]]] | None = None

    async def send(self, call: Call) -> Reply:
        if self._filling is None or len(self._filling[0]) == self._judge.shard:
            fresh: list[Packet] = []
            self._filling = fresh, asyncio.create_task(self._dispatch(fresh))
        packets, replies = self._filling
        position = len(packets)
        packets.append(call.payload)
        return (await replies)[position]

    def show(self, call: Call) -> dict[str, Any]:
        return {"function": self._judge.function, "scheduler": self._scheduler}

    async def close(self) -> None:
        """The connection is the flow's."""

    async def _dispatch(self, packets: list[Packet]) -> list[Reply]:
        await asyncio.sleep(SECONDS_TO_FILL)
        if self._filling and self._filling[0] is packets:
            self._filling = None
        shard = PacketShard(self._code, self._judge.function, self._judge.timeout, tuple(packets))
        replies: list[Reply] = await in_thread(lambda sent: self._remote(self._scheduler, sent), shard)
        return replies
