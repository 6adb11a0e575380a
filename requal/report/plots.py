"""The report's charts, each from the records that it shows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from markupsafe import Markup

from requal.config.policy import ROLES
from requal.records.base import Measure
from requal.records.decisions import ProbeResult, Result
from requal.records.design_figures import Calibration, Choice, Usage
from requal.records.figures import Ranking
from requal.records.monitoring import Trend, TrendPoint
from requal.report import charts
from requal.report.cells import amount, decimal, points, tone
from requal.report.charts import Axis, ChartRow, Point
from requal.report.limit_marks import limit_mark
from requal.report.outline import JudgeOutline, SliceGroup, gated, main_name, weakest_first

WORST_SLICES = 6
SYSTEMS = 20
LEAST_COVERAGE = 0.02
"""Below it, a risk rests on a handful of items, and would set the scale of the whole curve."""


def limits_of(policy: dict[str, Any], name: str) -> dict[str, float]:
    """Each role's limit on a measure."""
    return {role: policy[role][name] for role in ROLES if name in policy.get(role, {})}


def against_limits(group: SliceGroup, name: str, policy: dict[str, Any]) -> Markup:
    rows = [_marked(entry.judge, entry.pooled, name, entry) for entry in group.entries]
    return _rows(f"{name} of each judge, against its limits", rows, name, policy)


def worst_slices(judges: Sequence[JudgeOutline], policy: dict[str, Any]) -> list[tuple[str, dict[str, Markup]]]:
    """For each judge, the same slices on each measure by which a slice can cost it a role. The judges share an axis."""
    weakest = [[name for name in weakest_first(e) if e.slices[name].support.labelled][:WORST_SLICES] for e in judges]
    drawn: dict[str, dict[str, Markup]] = {entry.judge: {} for entry in judges}
    for name in dict.fromkeys((main_name(judges[0].pooled), "agreement")):
        rows = {entry.judge: _slice_rows(entry, slices, name) for entry, slices in zip(judges, weakest, strict=True)}
        every = [row for own in rows.values() for row in own]
        for judge, own in rows.items():
            drawn[judge][name] = _rows(f"{name} of {judge} by slice", own, name, policy, every)
    return list(drawn.items())


def _slice_rows(entry: JudgeOutline, slices: Sequence[str], name: str) -> list[ChartRow]:
    """All items, and then the slices from the worst estimate on."""
    rows = [_marked(title, entry.slices[title], name) for title in slices]
    sign = 1 if name == "agreement" else -1
    rows.sort(key=lambda row: (row.measure.value is None, sign * (row.measure.value or 0)))
    return [_marked("all items", entry.pooled, name, entry), *rows]


def _marked(title: str, result: Result, name: str, entry: JudgeOutline | None = None) -> ChartRow:
    mark = limit_mark(result, name, entry)
    return ChartRow(title, gated(result, name), mark.tone, mark.limit, mark.words)


def ranking(ranked: Ranking) -> Markup:
    """With many systems, the first by the labels and the first by the judge."""
    by_labels = sorted(ranked.systems, key=lambda system: -system.by_labels)
    by_judge = sorted(ranked.systems, key=lambda system: -system.by_judge)
    leading = {system.system: system for pair in zip(by_labels, by_judge, strict=True) for system in pair}
    return charts.slopes(f"Systems by the labels and by {ranked.judge}", list(leading.values())[:SYSTEMS])


def probe_effects(probes: Sequence[ProbeResult]) -> Markup:
    rows = [
        ChartRow(
            p.probe.replace("_", " "),
            Measure(value=p.effect, lower=p.lower, upper=p.upper),
            tone(p.outcome),
            p.threshold,
        )
        for p in probes
    ]
    low, high = _extent(rows, [0.0, 0.1, *(probe.threshold for probe in probes)])
    return charts.intervals(f"Probe effects on {probes[0].judge}", rows, Axis(None, low, high))


def lead(group: SliceGroup, choice: Choice) -> Markup:
    """The best judge's share of items got right, less each other judge's."""
    leads = {(comparison.first, comparison.second): comparison.right for comparison in choice.comparisons}
    leads |= {(second, first): _negated(measure) for (first, second), measure in leads.items()}
    best, *others = (entry.judge for entry in group.entries)
    rows = [ChartRow(f"over {other}", leads[best, other]) for other in others if (best, other) in leads]
    return charts.intervals(f"The lead of {best}", rows, Axis(None, *_extent(rows, [0, 0.02]), points), [0])


def reliability(calibration: Calibration) -> Markup:
    line = [
        Point(part.stated, part.observed.value, part.observed.lower, part.observed.upper)
        for part in calibration.reliability
        if part.observed.value is not None
    ]
    y = Axis("labelled a pass" if calibration.source == "score" else "verdict was right")
    title = f"Reliability of {calibration.judge}"
    return charts.curve(title, [line] if line else [], Axis("stated probability"), y, reference=[(0, 0), (1, 1)])


def risk_coverage(calibration: Calibration) -> Markup:
    line = [
        Point(point.coverage, point.risk) for point in calibration.risk_coverage if point.coverage >= LEAST_COVERAGE
    ]
    y = Axis("wrong decisions", 0, min(1, max([0.05, *(point.y for point in line)])))
    title = f"Risk against coverage of {calibration.judge}"
    return charts.curve(title, [line] if line else [], Axis("items decided, surest first"), y, glyphs=False)


def cost_quality(group: SliceGroup, usage: Sequence[Usage]) -> Markup:
    """Against money if every judge has a price, else against calls. Empty if there is no difference to show."""
    priced = all(used.cost_per_1000 is not None for used in usage)
    spent = {used.judge: (used.cost_per_1000 or 0) if priced else used.calls_per_1000 for used in usage}
    name = main_name(group.entries[0].pooled)
    dots = [
        Point(spent[e.judge], measure.value, measure.lower, measure.upper, e.judge, limit_mark(e.pooled, name, e).tone)
        for e in group.entries
        if e.judge in spent and (measure := gated(e.pooled, name)).value is not None
    ]
    if len({dot.x for dot in dots}) < 2:
        return Markup()
    x = Axis(f"{'cost' if priced else 'calls'} for 1,000 items", 0, max(dot.x for dot in dots), amount)
    y = Axis(name.replace("_", " "), 0, max(0.05, *(dot.upper or dot.y for dot in dots)))
    return charts.curve("Cost against quality", [[dot] for dot in dots], x, y)


def versions(history: Trend) -> list[tuple[str, str, list[tuple[int, TrendPoint]]]]:
    """Each unbroken stretch of one judge version: its name in words, its hash, and its runs with their numbers."""
    grouped = groupby(enumerate(history.points, 1), key=lambda run: run[1].judge_version)
    stretches = [(version, list(runs)) for version, runs in grouped]
    return [
        ("current" if number == len(stretches) else f"earlier {number}", version, runs)
        for number, (version, runs) in enumerate(stretches, 1)
    ]


def trend(history: Trend, name: str) -> Markup:
    """A measure, or the pass rate on `traffic`, run by run. Each judge version has a line of its own."""
    lines = []
    for title, _, runs in versions(history):
        figures = [
            (at, Measure(value=p.traffic_pass_rate) if name == "traffic" else getattr(p, name)) for at, p in runs
        ]
        if line := [Point(at, m.value, m.lower, m.upper) for at, m in figures if m.value is not None]:
            lines.append([replace(line[0], name=title), *line[1:]])
    top = max([0.05, *(point.upper or point.y for line in lines for point in line)])
    x = Axis("run", 0, max(4, len(history.points)), lambda at: f"{at:g}" if at and at % 1 == 0 else "")
    return charts.curve(f"Trend of {history.judge}", lines, x, Axis(None, 0, top))


def _rows(
    title: str, rows: Sequence[ChartRow], name: str, policy: dict[str, Any], beside: Sequence[ChartRow] = ()
) -> Markup:
    limits = sorted(set(limits_of(policy, name).values()))
    if name == "kappa":
        axis = Axis(None, *_extent(beside or rows, [0, 1]), decimal)
    else:
        axis = Axis(None, *_extent(beside or rows, [0, *limits] if name.startswith("false") else [0.5, 1, *limits]))
    return charts.intervals(title.replace("_", " "), rows, axis, limits)


def _extent(rows: Sequence[ChartRow], also: Sequence[float]) -> tuple[float, float]:
    ends = [end for row in rows for end in (row.measure.lower, row.measure.value, row.measure.upper) if end is not None]
    return round(min(*ends, *also), 3), round(max(*ends, *also), 3)


def _negated(measure: Measure) -> Measure:
    value, lower, upper = (None if end is None else -end for end in (measure.value, measure.upper, measure.lower))
    return Measure(value=value, lower=lower, upper=upper)
