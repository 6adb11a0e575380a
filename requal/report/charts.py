"""Four kinds of chart, as inline SVG that needs no script. Each is as wide as a phone, and they tile on a desktop."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, tostring

import leather
from markupsafe import Markup

from requal.records.base import Measure
from requal.records.figures import SystemRates
from requal.report.cells import CellFormat, clipped
from requal.report.marks import Canvas, ChartMarks
from requal.wording import percent

WIDTH, HEIGHT = 360, 270
ROW, SLOPE_ROW, LINE = 38, 20, 13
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
    """Its own, where the rows share none."""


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

    def draw(canvas: Canvas) -> None:
        for limit in limits:
            canvas.path([(canvas.x(limit), -2), (canvas.x(limit), canvas.height)], "limit")
            canvas.text(canvas.x(limit), -6, axis.form(limit), "middle limit-name")
        for place, row in enumerate(rows):
            y, measure = (place + 0.7) * ROW, row.measure
            canvas.path([(0, (place + 1) * ROW), (canvas.width, (place + 1) * ROW)], "rule")
            canvas.text(2, y - 10, clipped(row.name, 36))
            canvas.text(canvas.width - 2, y - 10, axis.form(measure.value), "end figure")
            if row.limit is not None:
                canvas.path([(canvas.x(row.limit), y - 7), (canvas.x(row.limit), y + 7)], "limit own")
            if measure.lower is not None and measure.upper is not None:
                canvas.path([(canvas.x(measure.lower), y), (canvas.x(measure.upper), y)], f"span {row.tone}")
            if measure.value is not None:
                canvas.glyph(canvas.x(measure.value), y, row.tone)

    return _chart(title, draw, axis, None, len(rows) * ROW + 58)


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

    def draw(canvas: Canvas) -> None:
        start, end = canvas.width / 2 - 24, canvas.width / 2 + 24
        canvas.text(start - 6, 0, "By the labels", "end heading")
        canvas.text(end + 6, 0, "By the judge", "heading")
        for place, system in enumerate(left):
            other = right.index(system)
            y, y_other, name = (place + 1) * SLOPE_ROW, (other + 1) * SLOPE_ROW, clipped(system.system, 16)
            canvas.path([(start, y - 4), (end, y_other - 4)], "trace moved" if other != place else "trace kept")
            canvas.text(start - 6, y, f"{name} {percent(system.by_labels)}", "end small")
            canvas.text(end + 6, y_other, f"{percent(system.by_judge)} {name}", "small")

    return _chart(title, draw, None, None, len(systems) * SLOPE_ROW + 30)


def _name_points(canvas: Canvas, points: Sequence[Point]) -> None:
    """Each name goes beside its point, and up a line while it would cover another."""
    taken: list[tuple[float, float, float]] = []
    for point in sorted(points, key=lambda point: point.y):
        name, x, y = clipped(point.name, 20), canvas.x(point.x), canvas.y(point.y) - 3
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
