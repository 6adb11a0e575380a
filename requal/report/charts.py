"""Four kinds of chart, as inline SVG that needs no script. Each is as wide as a phone, and they tile on a desktop."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import Element, tostring

import leather
from markupsafe import Markup

from requal.records.base import Measure
from requal.records.figures import SystemRates
from requal.report.cells import CellFormat
from requal.report.chart_names import fitted
from requal.report.marks import Canvas, ChartMarks
from requal.wording import percent

WIDTH, HEIGHT = 360, 270
ROW, LINE, SLOPE_ROW, SLOPE_LINE, FIGURE = 38, 13, 20, 11, 44
CHARACTER = 6.6
"""The width of a typical character, in pixels."""
_STYLING = ("fill", "stroke", "stroke-width", "font-family", "font-size")


@dataclass(frozen=True)
class Axis:
    name: str | None = None
    low: float = 0
    high: float = 1
    form: CellFormat = percent


@dataclass(frozen=True)
class ChartRow:
    name: str
    measure: Measure
    tone: str = "none"
    limit: float | None = None
    """Its own, drawn as a stroke."""
    note: str = ""
    """What its mark means, in words."""


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    lower: float | None = None
    upper: float | None = None
    name: str = ""
    tone: str = "none"


def intervals(title: str, rows: Sequence[ChartRow], axis: Axis, limits: Sequence[float] = ()) -> Markup:
    """A row for each estimate: its name, its value, and its interval drawn against dashed limits."""
    names = fitted((row.name for row in rows), 40, lines=2)
    heights = [ROW + LINE * (len(names[row.name]) - 1 + bool(row.note)) for row in rows]

    def draw(canvas: Canvas) -> None:
        for limit in limits:
            canvas.path([(canvas.x(limit), -2), (canvas.x(limit), canvas.height)], "limit")
            canvas.text(canvas.x(limit), -6, axis.form(limit), "middle limit-name")
        for row, height, bottom in zip(rows, heights, accumulate(heights), strict=True):
            y, first_line, measure = bottom - 11, bottom - height + 16, row.measure
            canvas.path([(0, bottom), (canvas.width, bottom)], "rule")
            canvas.lines(2, first_line, names[row.name], LINE)
            canvas.text(canvas.width - 2, first_line, axis.form(measure.value), "end figure")
            if row.note:
                canvas.text(2, y - 11, row.note, f"note {row.tone}")
            if row.limit is not None:
                canvas.path([(canvas.x(row.limit), y - 7), (canvas.x(row.limit), y + 7)], "limit own")
            if measure.lower is not None and measure.upper is not None:
                canvas.path([(canvas.x(measure.lower), y), (canvas.x(measure.upper), y)], f"span {row.tone}")
            if measure.value is not None:
                canvas.glyph(canvas.x(measure.value), y, row.tone)

    return _chart(title, draw, axis, None, sum(heights) + 58)


def curve(
    title: str,
    lines: Sequence[Sequence[Point]],
    x: Axis,
    y: Axis,
    *,
    reference: Sequence[tuple[float, float]] = (),
    glyphs: bool = True,
) -> Markup:
    """Lines through points with upright intervals, over a dashed `reference`. A line of one point is a dot."""

    def draw(canvas: Canvas) -> None:
        if reference:
            canvas.path([(canvas.x(a), canvas.y(b)) for a, b in reference], "limit")
        for line in lines:
            canvas.path([(canvas.x(point.x), canvas.y(point.y)) for point in line], "trace")
        shown = [point for line in lines for point in line if glyphs or len(line) == 1]
        for point in shown:
            at = canvas.x(point.x)
            if point.lower is not None and point.upper is not None:
                canvas.path([(at, canvas.y(point.lower)), (at, canvas.y(point.upper))], f"span thin {point.tone}")
            canvas.glyph(at, canvas.y(point.y), point.tone)
        _name_points(canvas, [point for point in shown if point.name])

    return _chart(title, draw, x, y, HEIGHT)


def slopes(title: str, systems: Sequence[SystemRates]) -> Markup:
    """Systems in order of the labels on the left, and of the judge on the right. Lines cross where they differ."""
    left = sorted(systems, key=lambda system: (-system.by_labels, -system.by_judge))
    right = sorted(left, key=lambda system: -system.by_judge)
    names = fitted((system.system for system in systems), 18, lines=3)
    row = SLOPE_ROW + SLOPE_LINE * (max(map(len, names.values()), default=1) - 1)

    def draw(canvas: Canvas) -> None:
        start, end = canvas.width / 2 - 20, canvas.width / 2 + 20
        canvas.text(start - 6, 0, "By the labels", "end heading")
        canvas.text(end + 6, 0, "By the judge", "heading")
        for place, system in enumerate(left):
            other = right.index(system)
            y, y_other, name = place * row + SLOPE_ROW, other * row + SLOPE_ROW, names[system.system]
            canvas.path([(start, y - 4), (end, y_other - 4)], "trace moved" if other != place else "trace kept")
            canvas.lines(start - FIGURE, y, name, SLOPE_LINE, "end small")
            canvas.text(start - 3, y, percent(system.by_labels), "end small")
            canvas.text(end + 3, y_other, percent(system.by_judge), "small")
            canvas.lines(end + FIGURE, y_other, name, SLOPE_LINE, "small")

    return _chart(title, draw, None, None, len(systems) * row + 30)


def _name_points(canvas: Canvas, points: Sequence[Point]) -> None:
    """Each name goes beside its point, and up a line while it would cover another."""
    taken: list[tuple[float, float, float]] = []
    names = fitted((point.name for point in points), 26)
    for point in sorted(points, key=lambda point: point.y):
        name, x, y = names[point.name][0], canvas.x(point.x), canvas.y(point.y) - 3
        width = len(name) * CHARACTER
        start = x + 8 if x + 8 + width < canvas.width + 12 else x - 8 - width
        while any(start < end and begin < start + width and abs(y - at) < LINE for begin, end, at in taken):
            y -= LINE / 2
        taken.append((start, start + width, y))
        canvas.text(x + 8 if start > x else x - 8, max(y, -6), name, "" if start > x else "end")


def _chart(title: str, draw: Callable[[Canvas], None], x: Axis | None, y: Axis | None, height: int) -> Markup:
    """leather lays out the frame, scales and axes around the marks."""
    chart = leather.Chart()
    across, up = x or Axis(), y or Axis()
    chart.set_x_scale(_scale(across.low, across.high))
    chart.set_y_scale(_scale(up.low, up.high))
    chart.set_x_axis(_axis(x))
    chart.set_y_axis(_axis(y))
    chart.add_series(leather.Series([(across.low, up.low)]), ChartMarks(draw))
    svg = Element("svg", {"class": "chart", "viewBox": f"0 0 {WIDTH} {height}", "role": "img", "aria-label": title})
    svg.append(chart.to_svg_group(WIDTH, height))
    for element in svg.iter():  # leather's colours give way to the page's, and its 28 decimals to one
        for name, value in list(element.attrib.items()):
            if name in _STYLING or not value:
                del element.attrib[name]
            elif name[0] in "xy":
                element.set(name, re.sub(r"(\.\d)\d+", r"\1", value))
    return Markup(tostring(svg, encoding="unicode"))


@lru_cache(maxsize=256)
def _scale(low: float, high: float) -> Any:
    return leather.Linear(low, high if high > low else low + 1)


def _axis(axis: Axis | None) -> Any:
    if axis is None:
        return _NoAxis()
    form = axis.form
    return leather.Axis(None, lambda value, i, count: "" if count > 7 and i % 2 else form(float(value)), axis.name)


class _NoAxis(leather.Axis):  # type: ignore[misc]
    def estimate_label_margin(self, scale: Any, orient: str) -> int:
        return 0

    def to_svg(self, *_: object) -> Element:
        return Element("g")
