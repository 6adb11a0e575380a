"""How far the work has come, as a log: DEBUG records feed a live display, and the rare INFO ones suit a file."""

import logging
import time

from requal.judges.progress import Progress

DISPLAY_PAUSE = 0.1
LEAST_PAUSE, MOST_PAUSE = 10, 60
"""Seconds between INFO records. The pause grows with the work, so that a long job does not fill its log."""

log = logging.getLogger("requal.progress")


class ProgressLog:
    """Counts across all of a judge's shards."""

    def __init__(self) -> None:
        self._began = self._shown = self._logged = time.monotonic()
        self.expect("", 0)

    def expect(self, judge: str, total: int) -> None:
        self._judge, self._total, self._done = judge, total, 0

    def finish(self, jobs: int) -> None:
        """A shard has ended."""
        self._done += jobs

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if now - self._shown < DISPLAY_PAUSE or not progress.rate:
            return
        self._shown, level = now, logging.DEBUG
        if now - self._logged >= min(MOST_PAUSE, max(LEAST_PAUSE, (self._logged - self._began) / 4)):
            self._logged, level = now, logging.INFO
        log.log(level, "%s: %s", progress.judge, self._line(progress))

    def _line(self, progress: Progress) -> str:
        done, total = self._done + progress.done, self._total
        if progress.judge != self._judge or done > total:  # a probe or the sentinel, which has a count of its own
            done, total = progress.done, progress.total or progress.done
        parts = [f"{done:,}/{total:,}", f"{max(0, total - done) / progress.rate:,.0f} s left"]
        parts += [f"{progress.rate:,.1f} a second"]
        parts += [f"{progress.cached:,} cached"] if progress.cached else []
        parts += [f"{progress.tokens:,} tokens"] if progress.tokens else []
        parts += [f"cost {progress.cost:.4g}"] if progress.cost else []
        return ", ".join(parts)
