"""What a report is made of. All of its text is plain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from svmdesk.drawing.charts.frame import Chart
from svmdesk.drawing.page import Page
from svmdesk.drawing.shapes import Box, Measure
from svmdesk.drawing.style import LIGHT, Style

WIDTH = 690  # pixels


@dataclass(frozen=True)
class Words:
    text: str
    kind: Literal["title", "heading", "verdict", "warning", "plain", "faint", "code"] = "plain"


@dataclass(frozen=True)
class Facts:
    """Each with its name in front."""

    entries: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Listing:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: range  # the columns that stand to the right


@dataclass(frozen=True)
class Charts:
    """Side by side."""

    charts: Mapping[str, Chart]
    height: float

    def pages(self, measure: Measure) -> dict[str, Page]:
        box, style = Box(0, 0, WIDTH // len(self.charts), self.height), Style(LIGHT, measure, 0.85)
        return {
            name: Page(box.width, box.height, chart(box, style).shapes)
            for name, chart in self.charts.items()
        }


Part = Words | Facts | Listing | Charts


@dataclass(frozen=True)
class Report:
    title: str
    parts: Sequence[Part]
