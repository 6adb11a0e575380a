"""The shapes that the charts add to leather's. Their look is set by class, in report.css."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import leather

ToPixels = Callable[[float], float]

GLYPHS = {
    "good": "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0",
    "open": "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
    "bad": "m-4.5 -4.5l9 9m0 -9l-9 9",
    "none": "m-3 -3h6v6h-6z",
}
"""A disc, a diamond, a cross and a square, so that a tone can be told without its colour."""


class Canvas:
    """The plot area. `x` and `y` turn data into pixels, and all else takes pixels."""

    def __init__(self, width: float, height: float, x: ToPixels, y: ToPixels) -> None:
        self.group, self.width, self.height, self.x, self.y = Element("g"), width, height, x, y

    def path(self, corners: Sequence[tuple[float, float]], kind: str) -> None:
        SubElement(self.group, "path", {"class": kind, "d": "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in corners)})

    def glyph(self, x: float, y: float, tone: str) -> None:
        SubElement(self.group, "path", {"class": f"glyph {tone}", "d": f"M{x:.1f} {y:.1f}{GLYPHS[tone]}"})

    def text(self, x: float, y: float, words: str, kind: str = "") -> None:
        SubElement(self.group, "text", {"class": kind, "x": f"{x:.1f}", "y": f"{y:.1f}"}).text = words

    def lines(self, x: float, y: float, lines: Sequence[str], step: float, kind: str = "") -> None:
        """One text on several lines, of which the first is at `y`."""
        text = SubElement(self.group, "text", {"class": kind})
        for number, line in enumerate(lines):
            SubElement(text, "tspan", {"x": f"{x:.1f}", "y": f"{y + number * step:.1f}"}).text = line


@dataclass
class ChartMarks(leather.Shape):  # type: ignore[misc]
    """A layer that labels its own marks, and so needs no legend."""

    draw: Callable[[Canvas], None]

    def validate_series(self, series: Any) -> None:
        """Any series will do."""

    def legend_to_svg(self, series: Any, palette: Any) -> list[Any]:
        return []

    def to_svg(self, width: float, height: float, x_scale: Any, y_scale: Any, series: Any, palette: Any) -> Element:
        canvas = Canvas(
            width,
            height,
            x=lambda value: float(x_scale.project(value, 0, width)),
            y=lambda value: float(y_scale.project(value, height, 0)),
        )
        self.draw(canvas)
        return canvas.group
