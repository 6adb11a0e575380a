from collections.abc import Collection, Sequence

from requal.grading.grading import Grading
from requal.grading.stops import Stops
from requal.pipeline import probe as pipeline
from requal.records.decisions import ProbeResult, Result
from requal.tasks.step import step


def probe(
    grading: Grading, previewed: Sequence[Result], skipped: Collection[str], *, retry_errors: bool = False
) -> tuple[list[ProbeResult], Stops]:
    """A task for each judge. Those that have not reached monitoring cost no call."""
    due, results, stops = pipeline.reach_monitoring(previewed), list[ProbeResult](), Stops()
    for judge in grading.space.project.judges:
        probe_judge = step(pipeline.probe_judge, f"probe-{judge}")
        probed, stopped = probe_judge(grading, judge, due, stopped=judge in skipped, retry_errors=retry_errors)
        results, stops = results + probed, stops | stopped
    step(pipeline.keep_probes)(grading.space, results)
    return results, stops
