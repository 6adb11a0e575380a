"""Progress lines for a person watching, across all of a judge's shards."""

import logging
import time

from requal.judges.progress import Progress

LEAST_PAUSE, MOST_PAUSE = 2, 60
"""Seconds between lines. The pause grows with the job, so that a long one does not fill its log."""

log = logging.getLogger("requal")


class ProgressLog:
    def __init__(self) -> None:
        self.expect("", 0)

    def expect(self, judge: str, total: int) -> None:
        self._judge, self._total, self._done = judge, total, 0
        self._began = self._said = time.monotonic()
        if total:
            log.info("%s: %s to grade", judge, f"{total:,}")

    def finish(self, jobs: int) -> None:
        """A shard has ended."""
        self._done += jobs

    def __call__(self, progress: Progress) -> None:
        pause = min(MOST_PAUSE, max(LEAST_PAUSE, (self._said - self._began) / 4))
        if time.monotonic() - self._said < pause or not progress.rate:
            return
        self._said, done = time.monotonic(), self._done + progress.done
        total = self._total if progress.judge == self._judge and done <= self._total else progress.total or done
        spend = f"{progress.tokens:,} tokens" + (f", cost {progress.cost:.4g}" if progress.cost else "")
        left = f"{max(0, total - done) / progress.rate:,.0f} s left"
        line = f"{done:,}/{total:,}, {progress.rate:,.1f} a second, {progress.cached:,} cache hits, {spend}, {left}"
        log.info("%s: %s", progress.judge, line)
