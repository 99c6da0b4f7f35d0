"""What a press, drag and release of the mouse does under each tool."""

import math
from abc import ABC, abstractmethod
from enum import Enum
from typing import Protocol

import numpy as np

from svmdesk.data.document import UserLine
from svmdesk.data.plan.plan import Plan
from svmdesk.data.wording import counted
from svmdesk.drawing.picture.assessed_lines import has_lines
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.overlay import handles, selection_marks
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.plot import GRID_SPACING
from svmdesk.drawing.shapes.primitives import Box, Polygon, Shape, outline
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport, on_grid, round_step
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.tasks.classification import Classification
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.verdict import why_no_lines
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

HIT_RADIUS = 11  # how many pixels from a point or a handle a click still hits it
NO_ADDING = "With text or more than two columns, add points in the Points table."
_DRAG_THRESHOLD = 4  # pixels


class Tool(Enum):
    """The canvas's tools. Each value is the hint that the banner shows for that tool."""

    SELECT = "Drag a point to move it, or drag a box to select. Scroll to zoom; right-drag to pan."
    PAN = "Drag to pan. Scroll to zoom."
    CIRCLE = "Click to add a circle (+1)."
    SQUARE = "Click to add a square (−1)."
    ADD = "Click to add a point. Choose its class beside the Add button, or with the keys 1 to 9."
    POINT = "Click to add a point."
    LINE = "Drag to draw a line of your own, then move it by its two handles."
    PROBE = "Click or drag anywhere for the prediction there."


ADDING_TOOLS = (Tool.CIRCLE, Tool.SQUARE, Tool.ADD, Tool.POINT)


def tool_applies(plan: Plan, tool: Tool) -> bool:
    """Whether the tool suits the plan's task and its number of classes."""
    has_classes = plan.task_type is Classification
    if tool in (Tool.CIRCLE, Tool.SQUARE):
        return has_classes and not plan.has_several_classes
    if tool is Tool.ADD:
        return has_classes and plan.has_several_classes
    if tool is Tool.LINE:
        return has_classes
    return tool is not Tool.POINT or not has_classes


class GestureCanvas(Protocol):
    """The part of the canvas's interface that gestures use."""

    workspace: Workspace

    @property
    def class_to_add(self) -> str: ...
    def visible_part(self) -> Viewport: ...
    def current_style(self) -> Style: ...
    def pan(self, pixels: Floats) -> None: ...


class Gesture(ABC):
    """One press, drag and release. A press that barely moves counts as a click."""

    def __init__(self, canvas: GestureCanvas, pixel: Floats) -> None:
        self._canvas, self._workspace = canvas, canvas.workspace
        self._start = pixel
        self._is_drag = False
        self._click_selection: Indices | None = None  # the rows to select if there is no drag

    def move(self, pixel: Floats) -> None:
        self._is_drag |= math.dist(pixel, self._start) > _DRAG_THRESHOLD
        if self._is_drag:
            self._drag(pixel)

    def release(self) -> None:
        if not self._is_drag and self._click_selection is not None:
            self._workspace.select_rows(self._click_selection)

    def shapes(self) -> list[Shape]:
        """What to draw over the plot while the gesture lasts."""
        return []

    @abstractmethod
    def _drag(self, pixel: Floats) -> None: ...


def begin(canvas: GestureCanvas, tool: Tool, pixel: Floats, *, extend: bool) -> Gesture | None:
    """Handle a press at `pixel`, and return the gesture that it starts, if any.

    With `extend`, the press modifies the selection instead of replacing it.
    """
    workspace = canvas.workspace
    figure, view, style = workspace.figure, canvas.visible_part(), canvas.current_style()
    if tool is Tool.PAN:
        return _Pan(canvas, pixel)
    if not workspace.is_editable:
        return None
    if tool is Tool.PROBE and not figure.plane.is_invertible:
        workspace.said.emit("Here a place stands for no single point. Type one under Point.")
        return None
    if tool is Tool.PROBE or (tool is Tool.SELECT and _is_on_probe(canvas, pixel)):
        return _Probe(canvas, pixel)
    for rival, positions in (
        handles(figure, view, style) if tool in (Tool.SELECT, Tool.LINE) else ()
    ):
        distances = np.hypot(*(view.pixels(positions) - pixel).T)
        if distances.min() <= HIT_RADIUS * style.zoom:
            return _DrawLine(canvas, pixel, rival.line.name, positions[1 - distances.argmin()])
    if tool is Tool.LINE and not has_lines(figure.analysis):
        workspace.said.emit(why_no_lines(figure.analysis))
        return None
    if tool is Tool.LINE and figure.plane.kind is PlaneKind.PLAIN:
        return _DrawLine(canvas, pixel, workspace.document.next_line_name(), snapped(canvas, pixel))
    if tool is Tool.LINE:
        workspace.said.emit("Lines are drawn with two features. Type w and b under Your answer.")
        return None
    point = point_at(canvas, pixel)
    if tool is Tool.SELECT:
        return (
            _RubberBand(canvas, pixel, extend)
            if point is None
            else _press_on_point(canvas, pixel, point, extend)
        )
    class_name = None if tool is Tool.POINT else canvas.class_to_add
    if tool in (Tool.CIRCLE, Tool.SQUARE):
        class_name = editing.label_for_class(workspace, 1 if tool is Tool.CIRCLE else 0)
    if point is not None and (
        class_name is None
        or editing.label_for_class(workspace, figure.cloud.membership[point]) == class_name
    ):
        return _press_on_point(canvas, pixel, point, extend)
    return _add_point(canvas, pixel, class_name)


def _add_point(canvas: GestureCanvas, pixel: Floats, class_name: str | None) -> Gesture | None:
    """Add a point at `pixel`, and start moving it."""
    workspace, figure = canvas.workspace, canvas.workspace.figure
    if not figure.can_move_points:
        workspace.said.emit(NO_ADDING)
        return None
    cells, undo_token = snapped(canvas, pixel)[: len(figure.moved_columns)], object()
    if not editing.has_logarithms(figure, cells[None]):
        workspace.said.emit("On a log scale, the label must be above 0.")
        return None
    x = cells[: len(figure.plane.axes)]
    if figure.plane.shows_label:
        rows = editing.add_point(workspace, x, float(cells[1]), undo_token)
    elif figure.predicts_numbers:
        rows = editing.add_point(workspace, x, value := _typical_value(figure, x), undo_token)
        workspace.said.emit(
            f"Added with the value {number(value, 14)}. Change it in the Points table."
        )
    else:
        rows = editing.add_point(workspace, x, class_name, undo_token)
    return _MovePoints(canvas, pixel, rows, cells[None], cells, undo_token)


def _typical_value(figure: Figure, x: Floats) -> float:
    """The label for a point that is added where no axis shows it: about the prediction there."""
    values = figure.analysis.points.regression.values
    if figure.model is None:
        return float(np.median(values)) if len(values) else 1.0
    value = float(figure.model.decide(x[None]).predicted[0])
    size = min(float(np.ptp(values)), abs(value))
    return on_grid(value, round_step(size / 1000)) if 1e-200 < size < math.inf else value


def point_at(canvas: GestureCanvas, pixel: Floats) -> int | None:
    """The index of the visible point within reach of `pixel`, or None."""
    style = canvas.current_style()
    if not style.shows(Layer.POINTS):
        return None
    return canvas.workspace.figure.cloud.nearest(
        canvas.visible_part(), pixel, HIT_RADIUS * style.zoom
    )


def grid_steps(canvas: GestureCanvas) -> tuple[float, float]:
    """The x and y steps to which positions are rounded, in plot coordinates.

    They are the drawn grid's if snapping is on, and otherwise powers of ten of about a pixel.
    """
    view = canvas.visible_part()
    if canvas.workspace.view.snap:
        return view.grid_steps(GRID_SPACING * canvas.current_style().zoom)
    x_step, y_step = 10.0 ** np.floor(np.log10(2 / np.abs(view.scale)))
    return float(x_step), float(y_step)


def snapped(canvas: GestureCanvas, pixel: Floats) -> Floats:
    """The plot coordinates of `pixel`, rounded to `grid_steps`."""
    position = canvas.visible_part().coordinates(pixel).tolist()
    return np.array([on_grid(*pair) for pair in zip(position, grid_steps(canvas), strict=True)])


def _press_on_point(
    canvas: GestureCanvas, pixel: Floats, point: int, extend: bool
) -> Gesture | None:
    """Select the point, or toggle it if `extend`. Start moving the selection if possible."""
    workspace = canvas.workspace
    figure, selected = workspace.figure, workspace.selected_points
    if extend:
        workspace.select(np.setxor1d(selected, [point]))
        return None
    if point not in selected:
        workspace.select(selected := np.array([point]))
    if not figure.can_move_points or workspace.is_practising:
        return None
    cells = figure.cloud.coordinates[:, : len(figure.moved_columns)]
    rows = figure.analysis.points.rows[selected]
    return _MovePoints(canvas, pixel, rows, cells[selected], cells[point], object())


class _Pan(Gesture):
    def _drag(self, pixel: Floats) -> None:
        self._canvas.pan(pixel - self._start)
        self._start = pixel


def _is_on_probe(canvas: GestureCanvas, pixel: Floats) -> bool:
    probe, plane = canvas.workspace.probe, canvas.workspace.figure.plane
    if probe is None or not plane.is_invertible or canvas.workspace.figure.model is None:
        return False
    offset = canvas.visible_part().pixels(plane.project(probe[None]))[0] - pixel
    return bool(np.hypot(*offset) <= HIT_RADIUS * canvas.current_style().zoom)


class _Probe(Gesture):
    def __init__(self, canvas: GestureCanvas, pixel: Floats) -> None:
        super().__init__(canvas, pixel)
        self._drag(pixel)

    def _drag(self, pixel: Floats) -> None:
        figure = self._workspace.figure
        position = snapped(self._canvas, pixel)
        self._workspace.set_probe(figure.plane.point_at(position, figure.analysis.points))


class _MovePoints(Gesture):
    """Moves all the given rows by as much as the grabbed point is dragged.

    `X` and `grabbed` hold the cells of the figure's `moved_columns`.
    """

    def __init__(
        self,
        canvas: GestureCanvas,
        pixel: Floats,
        rows: Indices,
        X: Floats,
        grabbed: Floats,
        undo_token: object,
    ) -> None:
        super().__init__(canvas, pixel)
        self._rows, self._X, self._grabbed, self._undo_token = rows, X, grabbed, undo_token
        self._figure, self._axes = self._workspace.figure, np.eye(len(grabbed), 2)
        self._grab_offset = canvas.visible_part().pixels(grabbed @ self._axes) - pixel
        self._step = 0 * grabbed
        if len(rows) > 1:
            self._click_selection = rows[[(grabbed == X).all(axis=1).argmax()]]

    def _drag(self, pixel: Floats) -> None:
        target = self._axes @ snapped(self._canvas, pixel + self._grab_offset)
        if (target - self._grabbed != self._step).any():
            step = target - self._grabbed
            X = target[None] if len(self._rows) == 1 else editing.shifted(self._X, step)
            if not editing.has_logarithms(self._figure, X):
                return
            self._step, columns = step, self._figure.moved_columns
            document = self._workspace.document.with_coordinates(self._rows, X, columns)
            self._workspace.change(f"Move {counted(len(X), 'point')}", document, self._undo_token)

    def shapes(self) -> list[Shape]:
        """A ring at the dragged position, which keeps up even when solving large data lags."""
        if len(self._grabbed) != 2 or not self._is_drag:
            return []
        position = (self._grabbed + self._step)[None]
        return selection_marks(position, self._canvas.visible_part(), self._canvas.current_style())


class _RubberBand(Gesture):
    """Selects the points inside a dragged rectangle."""

    def __init__(self, canvas: GestureCanvas, pixel: Floats, extend: bool) -> None:
        super().__init__(canvas, pixel)
        self._prior_selection = self._workspace.selected_points if extend else np.empty(0, np.intp)
        self._end = pixel
        self._workspace.select(self._prior_selection)

    def _drag(self, pixel: Floats) -> None:
        self._end = pixel
        first, second = self._canvas.visible_part().coordinates(np.array([self._start, pixel]))
        inside = self._workspace.figure.cloud.within(first, second)
        self._workspace.select(
            np.union1d(self._prior_selection, inside) if len(self._prior_selection) else inside
        )

    def shapes(self) -> list[Shape]:
        style, corners = (
            self._canvas.current_style(),
            Box(*self._start, *(self._end - self._start)).corners,
        )
        colour = style.palette.accent
        return [Polygon(corners, colour, 0.08), outline(corners, style.pen(colour))]


class _DrawLine(Gesture):
    """Draws or moves a user's line: it runs through a fixed anchor and the pointer."""

    def __init__(self, canvas: GestureCanvas, pixel: Floats, name: str, anchor: Floats) -> None:
        super().__init__(canvas, pixel)
        self._name, self._anchor = name, anchor

    def _drag(self, pixel: Floats) -> None:
        position, document = snapped(self._canvas, pixel), self._workspace.document
        if (position != self._anchor).any():
            ends = ((float(end[0]), float(end[1])) for end in (self._anchor, position))
            line = UserLine.through(self._name, self._workspace.figure.analysis.features, *ends)
            self._workspace.change(f"Draw {self._name}", document.with_line(line), self)
