"""What a press, drag and release of the mouse does under each tool."""

import math
from abc import ABC, abstractmethod
from enum import Enum
from typing import Protocol

import numpy as np

from svmdesk.data.document import UserLine
from svmdesk.data.wording import counted
from svmdesk.drawing.figure import has_lines
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.plot import GRID_SPACING
from svmdesk.drawing.shapes import Box, Polygon, Shape, outline
from svmdesk.drawing.style import Layer, Style
from svmdesk.drawing.viewport import Viewport, on_grid
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing.verdict import why_no_lines
from svmdesk.view.canvas.overlay import handles, selection_marks
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

REACH = 11  # pixels
_CLICK_WOBBLE = 4


class Tool(Enum):
    """Each with its hint."""

    SELECT = "Drag a point to move it, or drag a box to select. Scroll to zoom; right-drag to pan."
    PAN = "Drag to pan. Scroll to zoom."
    CIRCLE = "Click to add a circle (+1)."
    SQUARE = "Click to add a square (−1)."
    ADD = "Click to add a point. Choose its class beside the Add button, or with the keys 1 to 9."
    LINE = "Drag to draw a line of your own, then move it by its two handles."
    PROBE = "Click or drag anywhere for the score and the predicted class."


class Stage(Protocol):
    """The canvas, as a gesture sees it."""

    workspace: Workspace

    @property
    def brush(self) -> str: ...
    def visible_part(self) -> Viewport: ...
    def look(self) -> Style: ...
    def pan(self, pixels: Floats) -> None: ...


class Gesture(ABC):
    def __init__(self, stage: Stage, pixel: Floats) -> None:
        self._stage, self._workspace = stage, stage.workspace
        self._start = pixel
        self._is_drag = False
        self._clicked: Indices | None = None  # what a click without a drag leaves selected

    def move(self, pixel: Floats) -> None:
        self._is_drag |= math.dist(pixel, self._start) > _CLICK_WOBBLE
        if self._is_drag:
            self._drag(pixel)

    def release(self) -> None:
        if not self._is_drag and self._clicked is not None:
            self._workspace.select_rows(self._clicked)

    def shapes(self) -> list[Shape]:
        return []

    @abstractmethod
    def _drag(self, pixel: Floats) -> None: ...


def begin(stage: Stage, tool: Tool, pixel: Floats, *, extend: bool) -> Gesture | None:
    workspace = stage.workspace
    figure, view, style = workspace.figure, stage.visible_part(), stage.look()
    if tool is Tool.PAN:
        return _Pan(stage, pixel)
    if not workspace.is_editable:
        return None
    if tool is Tool.PROBE and figure.plane.kind is Kind.SCORE:
        workspace.said.emit("Here a place stands for no single point. Type one under Point.")
        return None
    if tool is Tool.PROBE:
        return _Probe(stage, pixel)
    for rival, places in handles(figure, view, style) if tool in (Tool.SELECT, Tool.LINE) else ():
        distances = np.hypot(*(view.pixels(places) - pixel).T)
        if distances.min() <= REACH * style.zoom:
            return _DrawLine(stage, pixel, rival.line.name, places[1 - distances.argmin()])
    if tool is Tool.LINE and not has_lines(figure.analysis):
        workspace.said.emit(why_no_lines(figure.analysis))
        return None
    if tool is Tool.LINE and figure.plane.kind is Kind.PLAIN:
        return _DrawLine(stage, pixel, workspace.document.next_line_name(), snapped(stage, pixel))
    if tool is Tool.LINE:
        workspace.said.emit("Lines are drawn with two features. Type w and b under Your answer.")
        return None
    point = point_at(stage, pixel)
    if tool is Tool.SELECT:
        return _Band(stage, pixel, extend) if point is None else _grab(stage, pixel, point, extend)
    name = stage.brush
    if tool is not Tool.ADD:
        name = editing.class_on_show(workspace, 1 if tool is Tool.CIRCLE else 0)
    if (
        point is not None
        and editing.class_on_show(workspace, figure.cloud.membership[point]) == name
    ):
        return _grab(stage, pixel, point, extend)
    if not figure.can_move_points:
        workspace.said.emit("With text or more than two features, add points in the Points table.")
        return None
    x, token = figure.plane.axes @ snapped(stage, pixel), object()
    return _Move(stage, pixel, editing.add_point(workspace, x, name, token), x[None], x, token)


def point_at(stage: Stage, pixel: Floats) -> int | None:
    style = stage.look()
    if not style.shows(Layer.POINTS):
        return None
    return stage.workspace.figure.cloud.nearest(stage.visible_part(), pixel, REACH * style.zoom)


def grid_steps(stage: Stage) -> tuple[float, float]:
    """The drawn grid if snapping is on; else round steps of about a pixel."""
    view = stage.visible_part()
    if stage.workspace.view.snap:
        return view.grid_steps(GRID_SPACING * stage.look().zoom)
    across, up = 10.0 ** np.floor(np.log10(2 / np.abs(view.scale)))
    return float(across), float(up)


def snapped(stage: Stage, pixel: Floats) -> Floats:
    place = stage.visible_part().places(pixel).tolist()
    return np.array([on_grid(*pair) for pair in zip(place, grid_steps(stage), strict=True)])


def _grab(stage: Stage, pixel: Floats, point: int, extend: bool) -> Gesture | None:
    workspace = stage.workspace
    figure, selected = workspace.figure, workspace.selected_points
    if extend:
        workspace.select(np.setxor1d(selected, [point]))
        return None
    if point not in selected:
        workspace.select(selected := np.array([point]))
    if not figure.can_move_points:
        return None
    data = figure.analysis.points
    return _Move(stage, pixel, data.rows[selected], data.X[selected], data.X[point], object())


class _Pan(Gesture):
    def _drag(self, pixel: Floats) -> None:
        self._stage.pan(pixel - self._start)
        self._start = pixel


class _Probe(Gesture):
    def __init__(self, stage: Stage, pixel: Floats) -> None:
        super().__init__(stage, pixel)
        self._drag(pixel)

    def _drag(self, pixel: Floats) -> None:
        figure = self._workspace.figure
        place = snapped(self._stage, pixel)
        self._workspace.set_probe(figure.plane.point_at(place, figure.analysis.points))


class _Move(Gesture):
    """Moves the rows by as much as the one point under the hand."""

    def __init__(
        self, stage: Stage, pixel: Floats, rows: Indices, X: Floats, held: Floats, token: object
    ) -> None:
        super().__init__(stage, pixel)
        self._rows, self._X, self._held, self._token = rows, X, held, token
        self._axes = self._workspace.figure.plane.axes
        self._grip = stage.visible_part().pixels(held @ self._axes) - pixel
        self._step = 0 * held
        if len(rows) > 1:
            self._clicked = rows[[(held == X).all(axis=1).argmax()]]

    def _drag(self, pixel: Floats) -> None:
        target = self._axes @ snapped(self._stage, pixel + self._grip)
        if (target - self._held != self._step).any():
            self._step = target - self._held
            X = target[None] if len(self._rows) == 1 else editing.shifted(self._X, self._step)
            document = self._workspace.document.with_coordinates(self._rows, X)
            self._workspace.change(f"Move {counted(len(X), 'point')}", document, self._token)

    def shapes(self) -> list[Shape]:
        """On large data the picture lags the hand a little, and this frame does not."""
        if len(self._held) != 2 or not self._is_drag:
            return []
        place = (self._held + self._step)[None]
        return selection_marks(place, self._stage.visible_part(), self._stage.look())


class _Band(Gesture):
    def __init__(self, stage: Stage, pixel: Floats, extend: bool) -> None:
        super().__init__(stage, pixel)
        self._kept = self._workspace.selected_points if extend else np.empty(0, np.intp)
        self._end = pixel
        self._workspace.select(self._kept)

    def _drag(self, pixel: Floats) -> None:
        self._end = pixel
        first, second = self._stage.visible_part().places(np.array([self._start, pixel]))
        inside = self._workspace.figure.cloud.within(first, second)
        self._workspace.select(np.union1d(self._kept, inside) if len(self._kept) else inside)

    def shapes(self) -> list[Shape]:
        style, corners = self._stage.look(), Box(*self._start, *(self._end - self._start)).corners
        colour = style.palette.accent
        return [Polygon(corners, colour, 0.08), outline(corners, style.pen(colour))]


class _DrawLine(Gesture):
    def __init__(self, stage: Stage, pixel: Floats, name: str, anchor: Floats) -> None:
        super().__init__(stage, pixel)
        self._name, self._anchor = name, anchor

    def _drag(self, pixel: Floats) -> None:
        place, document = snapped(self._stage, pixel), self._workspace.document
        if (place != self._anchor).any():
            ends = ((float(end[0]), float(end[1])) for end in (self._anchor, place))
            line = UserLine.through(self._name, document.choices.features, *ends)
            self._workspace.change(f"Draw {self._name}", document.with_line(line), self)
