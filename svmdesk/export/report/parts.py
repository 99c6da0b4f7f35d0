"""The building blocks of a report. Their text is plain, and is escaped when it is rendered."""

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
    kind: Literal["title", "heading", "verdict", "warning", "plain", "faint", "code"] = "plain"


@dataclass(frozen=True)
class FactList:
    """Lines of text, each as (name, text), with the names in a column on the left."""

    entries: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class TableBlock:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: range  # the indices of the columns that are aligned right


@dataclass(frozen=True)
class ChartRow:
    """Charts side by side, by name."""

    charts: Mapping[str, Chart | Callable[[Box, Style], Page]]
    height: float

    def pages(self, measure: Measure) -> dict[str, Page]:
        box, style = Box(0, 0, WIDTH // len(self.charts), self.height), Style(LIGHT, measure, 0.85)
        return {
            name: Page(box.width, box.height, chart(box, style).shapes)
            for name, chart in self.charts.items()
        }


Block = Paragraph | FactList | TableBlock | ChartRow


@dataclass(frozen=True)
class Report:
    title: str
    parts: Sequence[Block]
