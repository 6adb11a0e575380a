"""Progress lines for a person watching, across all of a judge's shards."""

import logging
import time

from requal.judges.progress import Progress

SECONDS_BETWEEN_LINES = 2

log = logging.getLogger("requal")


class ProgressLog:
    def __init__(self) -> None:
        self._judge, self._total, self._done, self._said = "", 0, 0, 0.0

    def expect(self, judge: str, total: int) -> None:
        self._judge, self._total, self._done, self._said = judge, total, 0, time.monotonic()
        if total:
            log.info("%s: %s to grade", judge, f"{total:,}")

    def finish(self, jobs: int) -> None:
        """A shard has ended."""
        self._done += jobs

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() - self._said < SECONDS_BETWEEN_LINES or not progress.rate:
            return
        self._said, done = time.monotonic(), self._done + progress.done
        total = self._total if progress.judge == self._judge and done <= self._total else progress.total or done
        spend = f"{progress.tokens:,} tokens, cost {progress.cost:.4g}"
        left = f"{max(0, total - done) / progress.rate:,.0f} s left"
        line = f"{done:,}/{total:,}, {progress.rate:,.1f} a second, {progress.cached:,} cache hits, {spend}, {left}"
        log.info("%s: %s", progress.judge, line)
