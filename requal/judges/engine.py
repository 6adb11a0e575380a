"""The one door to every judge that is called: jobs in, judgments out."""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import closing, nullcontext
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, cast

from requal.config.judges import CascadeJudge, ColumnJudge, Judge, PanelJudge, PythonJudge
from requal.config.project import Project
from requal.errors import InputError, Interrupted, quoted
from requal.judges.calls.broker import Broker, CallCounts
from requal.judges.calls.budget import Allowance
from requal.judges.calls.cache import CACHE_NAME, CacheReader
from requal.judges.calls.call import Reply, Undelivered
from requal.judges.composite import CascadeGrader, PanelGrader, RecordedGrader
from requal.judges.grader import Grader, Recorded
from requal.judges.items import ItemGrader
from requal.judges.jobs import Job, Judgment
from requal.judges.progress import CallEstimate, Progress
from requal.judges.pump import Pump, on_loop
from requal.judges.python import PythonGrader
from requal.judges.remote import ShardRunner
from requal.judges.sources import functions_of, verifiers_of
from requal.judges.user_code import prints_to_stderr
from requal.judges.versions import consulted
from requal.judges.watch import Watch
from requal.records.lock import LockFile

if TYPE_CHECKING:
    from requal.judges.calls.protocols.base import Prompt
    from requal.judges.model import ModelGrader

__all__ = ["CallEstimate", "Engine", "Progress"]

JOBS_PER_READ = 256
# Replies are safe in the cache as they arrive, so judgments can wait for a batch worth writing.
SINK_ROWS = 5_000
SINK_SECONDS = 30

JobWithVerdicts = tuple[Job, Mapping[str, Recorded]]


class Engine:
    """Grades jobs with a project's judges. Threads may share one engine, and then share each judge's limits too.

    With `served_models`, a cached reply that names any other model is asked for again and replaced.
    With `cached_only`, nothing is sent, and a reply that is not in the cache is a transport error.
    """

    def __init__(
        self,
        project: Project,
        lock: LockFile,
        *,
        now: datetime,
        on_progress: Callable[[Progress], None] | None = None,
        recorded: Callable[[str, Sequence[str]], Recorded] | None = None,
        remote: ShardRunner | None = None,
        served_models: Collection[str] = (),
        cached_only: bool = False,
        allowance: Allowance | None = None,
    ) -> None:
        self._project, self._lock = project, lock.model_copy(deep=True)
        self._on_progress, self._recorded, self._remote = on_progress, recorded, remote
        self._broker = Broker(
            project.store_path / CACHE_NAME,
            project.settings.budget,
            now,
            served_models=served_models,
            cached_only=cached_only,
            allowance=allowance,
        )
        self._watch = Watch(project, self._lock)
        self._graders: dict[str, Grader] = {}
        self._building = threading.RLock()
        self._pumps: set[Pump[JobWithVerdicts, list[Judgment]]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pump in list(self._pumps):
            pump.stop(Interrupted("grading was stopped.\nRun again to resume."))
        on_loop(self._broker.close())

    @property
    def calls(self) -> CallCounts:
        return self._broker.tally

    def check(self, judge_name: str, *, keys: bool = True) -> None:
        """Raise InputError for whatever is wrong and needs no call to find. `keys=False` lets a key be missing."""
        if not isinstance(self._project.judge(judge_name), ColumnJudge):
            self._item_grader(judge_name).grader.check(keys)

    def requests(self, judge_name: str, job: Job) -> list[dict[str, Any]]:
        """What would be sent, without keys: `url`, `headers` and `body`, or a function's `packet`."""
        return [call.sender.show(call) for call in self._item_grader(judge_name).plan(job)]

    def estimate(self, judge_name: str, jobs: Iterable[Job]) -> CallEstimate:
        items, seen = self._item_grader(judge_name), set()
        cached = input_tokens = output_tokens = 0
        cost: float | None = 0.0
        with closing(CacheReader(self._project.store_path / CACHE_NAME)) as cache:
            for call in (call for job in jobs for call in items.plan(job)):
                if call.key in seen or ((kept := self._broker.look_up(call, cache)) and kept.lasting):
                    cached += 1
                    continue
                seen.add(call.key)
                input_tokens += call.input_tokens
                output_tokens += call.output_tokens
                price = call.price.of(call.input_tokens, call.output_tokens) if call.price else None
                cost = None if cost is None or price is None else cost + price
        return CallEstimate(len(seen), cached, input_tokens, output_tokens, cost)

    def grade(
        self, judge_name: str, jobs: Iterable[Job], sink: Callable[[list[Judgment]], None], *, total: int | None = None
    ) -> None:
        """Grade jobs in about the order given. `jobs`, `sink` and the engine's callbacks run on this thread.

        All that was finished reaches `sink` before any exception. `total` lets progress tell the time left.
        """
        items = self._item_grader(judge_name)
        judge = items.grader.judge
        items.grader.check(keys=False)  # A key is asked for by the first call that is not in the cache.
        # Twice the calls allowed, so that jobs which wait on an identical call leave no slot idle.
        pump: Pump[JobWithVerdicts, list[Judgment]] = Pump(lambda work: items.grade(*work), 2 * items.grader.width)
        outbox = _Outbox(sink)
        total = len(jobs) if total is None and isinstance(jobs, Sized) else total
        before, started = replace(self.calls), time.monotonic()

        def take(finished: list[list[Judgment]]) -> None:
            outbox.add(finished)
            self._watch.check(judge)
            if self._on_progress:
                used = vars(self.calls.since(before))
                self._on_progress(Progress(judge_name, outbox.jobs, total, seconds=time.monotonic() - started, **used))

        self._pumps.add(pump)
        try:
            with prints_to_stderr() if self._runs_user_code(judge) else nullcontext():
                pump.run(self._batches(judge, jobs), take)
        finally:
            self._pumps.discard(pump)
            outbox.add(pump.drain())
            outbox.flush()

    def write(self, judge_name: str, prompt: "Prompt") -> Reply:
        """Ask the model behind a model judge for a text, through the same cache, limits and budget as its verdicts."""
        call = cast("ModelGrader", self._item_grader(judge_name).grader).writing_call(prompt)
        try:
            return on_loop(self._broker.fetch(call))
        except Undelivered as error:
            fix = "Run again when the server is back. No call will be repeated."
            raise Interrupted(f"{quoted(judge_name)} gets no answer from its server.\n{fix}", f"{error}.") from None

    def _batches(self, judge: Judge, jobs: Iterable[Job]) -> Iterator[list[JobWithVerdicts]]:
        columns = {member.name for member in consulted(self._project, judge) if isinstance(member, ColumnJudge)}
        remaining = iter(jobs)
        while batch := list(islice(remaining, JOBS_PER_READ)):
            revisions = list(dict.fromkeys(job.revision for job in batch))
            recorded = {name: self._recorded_by(name, revisions) for name in columns}
            yield [(job, recorded) for job in batch]

    def _recorded_by(self, name: str, revisions: Sequence[str]) -> Recorded:
        if self._recorded is None:
            raise InputError(f"the verdicts of {quoted(name)} are recorded, so it cannot grade new items.")
        return self._recorded(name, revisions)

    def _runs_user_code(self, judge: Judge) -> bool:
        verified = bool(verifiers_of(self._project.criteria_of(judge)))
        return verified or any(functions_of(member) for member in consulted(self._project, judge))

    def _item_grader(self, name: str) -> ItemGrader:
        judge = self._project.judge(name)
        self._watch.check(judge)
        with self._building:
            return ItemGrader(self._grader(judge))

    def _grader(self, judge: Judge) -> Grader:
        if judge.name not in self._graders:
            self._graders[judge.name] = self._build(judge)
        return self._graders[judge.name]

    def _build(self, judge: Judge) -> Grader:
        project, lock = self._project, self._lock
        members = [self._grader(project.judge(name)) for name in judge.member_names]
        match judge:
            case ColumnJudge():
                return RecordedGrader(project, judge, lock)
            case PythonJudge():
                return PythonGrader(project, judge, lock, self._broker, self._remote)
            case PanelJudge():
                return PanelGrader(project, judge, lock, members)
            case CascadeJudge():
                return CascadeGrader(project, judge, lock, members)
            case _:
                from requal.judges.model import ModelGrader  # aiohttp and Jinja take a while to import.

                return ModelGrader(project, judge, lock, self._broker)


class _Outbox:
    def __init__(self, sink: Callable[[list[Judgment]], None]) -> None:
        self.jobs = 0
        self._sink = sink
        self._rows: list[Judgment] = []
        self._flushed = time.monotonic()

    def add(self, finished: list[list[Judgment]]) -> None:
        self.jobs += len(finished)
        self._rows += [judgment for judgments in finished for judgment in judgments]
        if len(self._rows) >= SINK_ROWS or time.monotonic() - self._flushed >= SINK_SECONDS:
            self.flush()

    def flush(self) -> None:
        rows, self._rows, self._flushed = self._rows, [], time.monotonic()
        if rows:
            self._sink(rows)
