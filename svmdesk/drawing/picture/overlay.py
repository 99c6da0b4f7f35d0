"""Shapes over the picture: the selection, its projection onto w, line handles and the probe."""

import math
import textwrap

import numpy as np

from svmdesk.data.wording import counted, shortened
from svmdesk.drawing.picture.assessed_lines import DrawnUserLine
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers.lines import HANDLE_PIXELS, handles_of, user_line_colour
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.label_placement import LabelPlacer, around
from svmdesk.drawing.shapes.primitives import Markers, Pen, Segments, Shape, Symbol, path
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices, dense_row
from svmdesk.model.learning.machine import Machine
from svmdesk.model.magnitudes import LARGEST
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import UNKNOWN, VERDICTS, Outliers
from svmdesk.phrasing.decision import prediction_at
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.summary import cell_text

_TOOL_TIP_CELLS = 4
_NAME_LENGTH = 30
_PROBE_LABEL_OFFSETS = (17, 40, 80)  # pixels; the first at which the label fits is used


def handles(figure: Figure, viewport: Viewport, style: Style) -> list[tuple[DrawnUserLine, Floats]]:
    """Each of the user's lines that has handles, with their two positions in plot coordinates."""
    if figure.plane.kind is not PlaneKind.PLAIN or not style.shows(Layer.USER_LINES):
        return []
    found = ((rival, handles_of(rival, viewport)) for rival in figure.user_lines)
    return [(rival, positions) for rival, positions in found if positions is not None]


def handle_marks(figure: Figure, viewport: Viewport, style: Style) -> list[Shape]:
    return [
        Markers(
            viewport.pixels(positions[viewport.contains(positions)]),
            Symbol(
                "diamond",
                HANDLE_PIXELS * style.zoom,
                style.palette.paper,
                style.pen(user_line_colour(rival, style), 2),
            ),
        )
        for rival, positions in handles(figure, viewport, style)
    ]


def selection_marks(positions: Floats, viewport: Viewport, style: Style) -> list[Shape]:
    """Rings around the selected positions, which are in plot coordinates."""
    size, width = (23, 5) if len(positions) < 100 else (9, 2)
    ring = Symbol(
        "circle", size * style.zoom, None, style.pen(style.palette.accent, width, opacity=0.55)
    )
    return [Markers(viewport.pixels(positions[viewport.contains(positions)]), ring)]


def projection(
    figure: Figure, points: Indices, viewport: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """Project onto w one selected point, or the difference of two. One also gets its distance."""
    if len(points) not in (1, 2) or figure.line is None or not style.shows(Layer.PROJECTION):
        return []
    if figure.analysis.linear is None:
        return []
    (w, b), selected, colour = figure.line, figure.cloud.coordinates[points], style.palette.accent
    unit, selected = w / math.hypot(*w), selected[np.argsort(selected @ w)]
    x, is_plain = selected[-1], figure.plane.kind is PlaneKind.PLAIN
    distance = float(x @ w + b) / math.hypot(*w)
    if abs(distance) > LARGEST:  # w is almost 0
        return []
    strokes, shapes = list[tuple[Floats, Floats, Pen, str]](), list[Shape]()
    if len(points) == 1:
        start, name, shadow = np.zeros(2), "x", "w·x/‖w‖ = "
        text = f"distance {number(abs(distance), 3)}"
        strokes.append((x, x - distance * unit, style.pen(colour, 1.5), text))
        if is_plain and x.any() and viewport.contains(start[None])[0]:
            shapes += _angle_arc(viewport, unit, x, style.pen(colour, 1.2), labels)
    else:
        start, name, shadow = selected[0], "x₊ − x₋", ""
    if is_plain and (x - start).any():
        length = float((x - start) @ unit)
        projected = start + length * unit
        strokes += [
            (start, projected, style.pen(colour, 4, opacity=0.45), shadow + number(length, 3)),
            (start, x, style.pen(colour, 1.2), name),
            (x, projected, style.pen(colour, 1.2, 2, 3), ""),
        ]
    if not strokes:  # two points that coincide, or whose difference the plane does not show
        return []
    clipped = [viewport.clipped(viewport.pixels(np.array(s[:2])).reshape(1, 4)) for s in strokes]
    for ends in np.concatenate(clipped):
        labels.avoid_line(ends.reshape(2, 2))
    for ends, (_, _, pen, text) in zip(clipped, strokes, strict=True):
        shapes.append(Segments(ends, pen))
        if text and len(ends):
            anchors = [
                ends[0, :2] + fraction * (ends[0, 2:] - ends[0, :2]) for fraction in (0.5, 0.3, 0.7)
            ]
            sides = [
                side for anchor in anchors for side in around(anchor[0], anchor[1], 9 * style.zoom)
            ]
            labels.beside(text, colour, sides, insist=True)
    return shapes


def _angle_arc(
    viewport: Viewport, first: Floats, second: Floats, pen: Pen, labels: LabelPlacer
) -> list[Shape]:
    """An arc at the origin between two vectors, labelled θ."""
    start, stop = (math.atan2(*(side * viewport.scale)[::-1]) for side in (first, second))
    angles = start + np.linspace(0, math.remainder(stop - start, math.tau), 17)
    arc = viewport.pixels(np.zeros(2)) + 34 * np.column_stack([np.cos(angles), np.sin(angles)])
    labels.beside("θ", pen.colour, around(arc[8, 0], arc[8, 1], 8), insist=True)
    return [path(arc, pen)]


def probe_marks(
    figure: Figure, x: Floats, viewport: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """A crosshair at the probe x, labelled with the prediction there."""
    model = figure.model
    if model is None or not viewport.contains(position := figure.plane.project(x[None]))[0]:
        return []
    prediction, centre = prediction_at(model, x, 3), viewport.pixels(position)
    look = int(figure.look_indices(np.array([prediction.value]))[0])
    colour, text = style.class_colour(look), prediction.text
    if len(model.machines) > 1:  # no one score decides, and the votes are listed
        text = shortened(prediction.class_name, _NAME_LENGTH)
    for offset in _PROBE_LABEL_OFFSETS:
        sides = around(centre[0, 0], centre[0, 1], offset * style.zoom)
        if labels.beside(text, style.palette.ink, sides, insist=True):
            break
    arms = np.tile(centre, 2) + 13 * style.zoom * np.array([[-1, 0, 1, 0], [0, -1, 0, 1]])
    ring = Symbol("circle", 15 * style.zoom, None, style.pen(colour, 2.5))
    return [Markers(centre, ring), Segments(arms, style.pen(style.palette.ink))]


def describe_point(figure: Figure, point: int, max_cells: int = _TOOL_TIP_CELLS) -> str:
    """Lines of text about a point: its label, its first cells, and what the model makes of it."""
    analysis = figure.analysis
    data, dataset, machine = analysis.points, analysis.dataset, analysis.machine
    lines = [data.point_name(point).capitalize() + _label_text(figure, point)]
    cells = dense_row(dataset.cells, int(dataset.rows.searchsorted(data.rows[point])))
    is_sparse = not isinstance(dataset.cells, np.ndarray)
    columns = np.flatnonzero(cells).tolist() if is_sparse else range(len(cells))
    for column in columns[:max_cells]:
        text = cell_text(dataset, column, cells[column], 10) or "a gap"
        line = f"{dataset.columns[column]} = {text}"
        lines.append(textwrap.fill(line, 70, max_lines=4, placeholder=" …"))
    if (unlisted := len(columns) - max_cells) > 0:
        lines.append(f"and {counted(unlisted, 'more column')}" + " not 0" * is_sparse)
    if figure.stand_in is not None:  # the picture shows other models than this one
        return "\n".join(lines)
    if machine is not None:
        lines.append(_fit_text(figure, machine, point))
        multiplier = machine.beta[point] if figure.predicts_numbers else abs(machine.beta[point])
        lines.append(f"{data.task.MULTIPLIER} = {number(multiplier)}")
    elif analysis.rule is not None:
        lines.append(
            f"the vote gives {data.classification.classes[analysis.rule.training_classes[point]]}"
        )
    return "\n".join(lines)


def _label_text(figure: Figure, point: int) -> str:
    task = figure.analysis.points.task
    if isinstance(task, Classification):
        return f": {task.classes[task.membership[point]]}"
    if isinstance(task, Outliers):
        return "" if task.known[point] == UNKNOWN else f": {task.classes[task.known[point]]}"
    return f": {task.label} = {number(float(task.truth[point]), 10)}"


def _fit_text(figure: Figure, machine: Machine, point: int) -> str:
    slack = f"ξ = {number(machine.slack[point])}"
    if figure.analysis.has_classes:
        return f"{slack}, {machine.sides.state_text(point)}"
    training = figure.analysis.required_model().training
    if figure.finds_outliers:
        return f"f(x) = {number(training.scores[point])}, {VERDICTS[training.predicted[point]]}"
    inside = "on the edge of" if machine.is_on_margin[point] else "inside"
    place = "outside" if machine.slack[point] else inside
    return f"predicted {number(float(training.predicted[point]), 6)}\n{slack}, {place} the tube"
