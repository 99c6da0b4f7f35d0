"""Colours and marks. The hues suit colour blindness, and a shape always says the same thing."""

from dataclasses import dataclass
from enum import Enum

from svmdesk.drawing.shapes import Form, Measure, Pen, Symbol
from svmdesk.model.learning.machine import State


class Layer(Enum):
    """The parts of the picture that can be hidden. The names are stored in projects."""

    GRID = "Grid"
    SIDES = "Tinted sides"
    POINTS = "Points"
    BOUNDARY = "Boundary"
    MARGIN_LINES = "Margin lines"
    MARGIN_BAND = "Margin band and width"
    SUPPORT = "Support vector rings"
    SLACKS = "Slack segments"
    SLACK_LABELS = "Slack labels"
    NORMAL = "The arrow w"
    USER_LINES = "Your lines"
    PROJECTION = "Projection of the selected point"
    PREDICTED = "Predicted points"


@dataclass(frozen=True)
class Palette:
    paper: str
    ink: str
    faint: str
    grid: str
    positive: str
    negative: str
    alarm: str
    accent: str
    lines: tuple[str, ...]


LIGHT = Palette(
    paper="#ffffff",
    ink="#1d2430",
    faint="#5d6675",
    grid="#e6e9ee",
    positive="#0072b2",
    negative="#dd7700",
    alarm="#b4194b",
    accent="#00835f",
    lines=("#7a3fbf", "#00835f", "#8a6a00", "#c0398b"),
)
DARK = Palette(
    paper="#171b22",
    ink="#e9edf3",
    faint="#a0a9b8",
    grid="#282e39",
    positive="#56b4e9",
    negative="#f0a830",
    alarm="#ff7a9e",
    accent="#3fd0a2",
    lines=("#c09bff", "#3fd0a2", "#e6d75a", "#ff9ad5"),
)


@dataclass(frozen=True)
class Style:
    palette: Palette
    measure: Measure
    zoom: float = 1.0  # of marks, strokes and text together
    hidden: frozenset[str] = frozenset()  # names of Layers

    @property
    def font(self) -> float:
        return 12 * self.zoom

    def shows(self, layer: Layer) -> bool:
        return layer.name not in self.hidden

    def pen(self, colour: str, width: float = 1, *dash: float, opacity: float = 1) -> Pen:
        return Pen(colour, width * self.zoom, dash, opacity)

    @property
    def boundary_pen(self) -> Pen:
        return self.pen(self.palette.ink, 2)

    @property
    def margin_pen(self) -> Pen:
        return self.pen(self.palette.ink, 1.2, 5, 4, opacity=0.8)

    def class_colour(self, sign: float) -> str:
        return self.palette.positive if sign > 0 else self.palette.negative

    def point(self, sign: float, state: int, size: float, colour: str | None = None) -> Symbol:
        """Filled if fine; else hollow, with a dot on the boundary and a cross beyond it."""
        palette, colour = self.palette, colour or self.class_colour(sign)
        size *= self.zoom * (1 if sign > 0 else 0.9)
        edge = Pen(colour, max(1.1, size / 6))
        form: Form = "circle" if sign > 0 else "square"
        if state == State.FINE:
            return Symbol(form, size, colour, self.pen(palette.paper, 0.6))
        if state == State.INSIDE:
            return Symbol(form, size * 0.9, palette.paper, edge)
        if state == State.ON_BOUNDARY:
            return Symbol(form, size, palette.paper, edge, "dot", palette.ink)
        return Symbol(form, size, palette.paper, edge, "cross", palette.alarm)

    def ring(self, size: float) -> Symbol:
        pen = self.pen(self.palette.ink, min(1.1, size / 10), opacity=min(0.9, size / 14))
        return Symbol("circle", size * 1.85 * self.zoom, None, pen)

    def predicted(self, sign: float, size: float) -> Symbol:
        return Symbol(
            "diamond", size * self.zoom, self.class_colour(sign), self.pen(self.palette.ink)
        )

    def witness(self, size: float = 22) -> Symbol:
        return Symbol("circle", size * self.zoom, None, self.pen(self.palette.alarm, 2.2))
