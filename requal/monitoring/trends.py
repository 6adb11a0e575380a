"""A point for each run, carried on from the last run's audit."""

from collections.abc import Sequence

from requal.grading.grading import Grading
from requal.records.decisions import Result
from requal.records.monitoring import Trend, TrendPoint
from requal.store.history import newest_kept_audit

KEPT_POINTS = 120


def trends(grading: Grading, run_id: str, results: Sequence[Result], *, nightly: bool) -> list[Trend]:
    space = grading.space
    last = newest_kept_audit(space.store)
    earlier = {(trend.judge, trend.criterion): trend.points for trend in (last.trends if last else [])}
    decided = space.db.rows("monitoring/traffic_verdicts") if nightly else []
    lines = []
    for result in (result for result in results if not result.slice):
        subject, scale = (result.judge, result.criterion), space.project.criteria[result.criterion].scale
        counts = {row["verdict"]: row["n_items"] for row in decided if (row["judge"], row["criterion"]) == subject}
        items, passes = sum(counts.values()), sum(n for verdict, n in counts.items() if verdict not in scale.failing)
        points = list(earlier.get(subject, []))
        if (result.support.labelled or items) and not result.ungraded:
            point = TrendPoint(
                run=run_id,
                time=space.now.isoformat(timespec="seconds"),
                judge_version=grading.versions[subject],
                false_pass=result.false_pass,
                agreement=result.agreement,
                traffic_pass_rate=passes / items if items and scale.failing else None,
                traffic_items=items,
            )
            points.append(point)
        lines += [Trend(judge=subject[0], criterion=subject[1], points=points[-KEPT_POINTS:])] if points else []
    return lines
