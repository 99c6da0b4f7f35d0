"""The building blocks of a report. Their text is plain, and is escaped when it is rendered."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from svmdesk.drawing.charts.frame import Chart
from svmdesk.drawing.picture.page import Page
from svmdesk.drawing.shapes.primitives import Box, Measure
from svmdesk.drawing.shapes.style import LIGHT, Style

WIDTH = 690  # pixels


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: Literal["title", "heading", "lead", "score", "warning", "plain", "faint", "code"] = (
        "plain"
    )


@dataclass(frozen=True)
class FactList:
    """Lines of text, each as (name, text), with the names in a column on the left."""

    entries: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class TableBlock:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: range  # the indices of the columns that are aligned right
    widths: Sequence[int] = ()  # in percent, for a table of long texts that fills the page's width


@dataclass(frozen=True)
class ChartRow:
    """Charts side by side, by name. They share the width that the first one leaves."""

    charts: Mapping[str, Chart | Callable[[Box, Style], Page]]
    height: float
    first_size: Callable[[Style], tuple[float, float]] | None = (
        None  # if it needs no more than that
    )

    def pages(self, measure: Measure) -> dict[str, Page]:
        style, count = Style(LIGHT, measure, 0.85), len(self.charts)
        boxes = [Box(0, 0, WIDTH // count, self.height)] * count
        if self.first_size is not None:
            width, height = map(math.ceil, self.first_size(style))
            width = min(width, WIDTH if count == 1 else WIDTH // 2)
            others = Box(0, 0, (WIDTH - width) // max(1, count - 1), self.height)
            boxes = [Box(0, 0, width, min(height, self.height)), *[others] * (count - 1)]
        return {
            name: Page(box.width, box.height, chart(box, style).shapes)
            for (name, chart), box in zip(self.charts.items(), boxes, strict=True)
        }


Block = Paragraph | FactList | TableBlock | ChartRow


@dataclass(frozen=True)
class Report:
    title: str
    parts: Sequence[Block]
