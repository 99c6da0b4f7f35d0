"""What only the screen shows: the selection, its projection onto w, handles and the probe."""

import math

import numpy as np

from svmdesk.data.wording import counted
from svmdesk.drawing.figure import Figure, Rival
from svmdesk.drawing.label_placement import LabelPlacer, around
from svmdesk.drawing.lines import HANDLE, handles_of, rival_colour
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.shapes import Marks, Pen, Segments, Shape, Symbol, path
from svmdesk.drawing.style import Layer, Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.magnitudes import LARGEST
from svmdesk.phrasing.decision import reading_at
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.summary import cell_text

_CELLS_IN_A_TIP = 4
_GAPS_TO_THE_PROBE = (17, 40, 80)  # pixels, from its label: the least at which that finds room


def handles(figure: Figure, viewport: Viewport, style: Style) -> list[tuple[Rival, Floats]]:
    """Each line's two handles as places."""
    if figure.plane.kind is not Kind.PLAIN or not style.shows(Layer.USER_LINES):
        return []
    found = ((rival, handles_of(rival, viewport)) for rival in figure.rivals)
    return [(rival, places) for rival, places in found if places is not None]


def handle_marks(figure: Figure, viewport: Viewport, style: Style) -> list[Shape]:
    return [
        Marks(
            viewport.pixels(places[viewport.holds(places)]),
            Symbol(
                "diamond",
                HANDLE * style.zoom,
                style.palette.paper,
                style.pen(rival_colour(rival, style), 2),
            ),
        )
        for rival, places in handles(figure, viewport, style)
    ]


def selection_marks(places: Floats, viewport: Viewport, style: Style) -> list[Shape]:
    size, width = (23, 5) if len(places) < 100 else (9, 2)
    frame = Symbol(
        "circle", size * style.zoom, None, style.pen(style.palette.accent, width, opacity=0.55)
    )
    return [Marks(viewport.pixels(places[viewport.holds(places)]), frame)]


def projection(
    figure: Figure, points: Indices, viewport: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    """For one selected point: x from the origin, its shadow on w's line, and its distance."""
    if len(points) != 1 or figure.line is None or not style.shows(Layer.PROJECTION):
        return []
    if figure.analysis.linear is None:
        return []
    (w, b), x, colour = figure.line, figure.cloud.places[points[0]], style.palette.accent
    unit = w / math.hypot(*w)
    distance = float(x @ w + b) / math.hypot(*w)
    if abs(distance) > LARGEST:  # w is all but 0
        return []
    strokes = [
        (x, x - distance * unit, style.pen(colour, 1.5), f"distance {number(abs(distance), 3)}")
    ]
    origin, shapes = np.zeros(2), list[Shape]()
    if figure.plane.kind is Kind.PLAIN and x.any():
        shadow = (x @ unit) * unit
        strokes += [
            (
                origin,
                shadow,
                style.pen(colour, 4, opacity=0.45),
                f"w·x/‖w‖ = {number(x @ unit, 3)}",
            ),
            (origin, x, style.pen(colour, 1.2), "x"),
            (x, shadow, style.pen(colour, 1.2, 2, 3), ""),
        ]
        if viewport.holds(origin[None])[0]:
            shapes += _angle(viewport, unit, x, style.pen(colour, 1.2), labels)
    seen = [viewport.clipped(viewport.pixels(np.array(s[:2])).reshape(1, 4)) for s in strokes]
    for ends in np.concatenate(seen):
        labels.avoid_line(ends.reshape(2, 2))
    for ends, (_, _, pen, text) in zip(seen, strokes, strict=True):
        shapes.append(Segments(ends, pen))
        if text and len(ends):
            spots = [ends[0, :2] + share * (ends[0, 2:] - ends[0, :2]) for share in (0.5, 0.3, 0.7)]
            sides = [side for spot in spots for side in around(spot[0], spot[1], 9 * style.zoom)]
            labels.beside(text, colour, sides, insist=True)
    return shapes


def _angle(
    viewport: Viewport, first: Floats, second: Floats, pen: Pen, labels: LabelPlacer
) -> list[Shape]:
    start, stop = (math.atan2(*(side * viewport.scale)[::-1]) for side in (first, second))
    angles = start + np.linspace(0, math.remainder(stop - start, math.tau), 17)
    arc = viewport.pixels(np.zeros(2)) + 34 * np.column_stack([np.cos(angles), np.sin(angles)])
    labels.beside("θ", pen.colour, around(arc[8, 0], arc[8, 1], 8), insist=True)
    return [path(arc, pen)]


def probe_marks(
    figure: Figure, x: Floats, viewport: Viewport, style: Style, labels: LabelPlacer
) -> list[Shape]:
    rule, place = figure.analysis.rule, figure.plane.place(x[None])
    if rule is None or not viewport.holds(place)[0]:
        return []
    reading, centre = reading_at(rule, x, 3), viewport.pixels(place)
    colour = style.class_colour(reading.place)
    text = f"{reading.score} → class {reading.class_name[:20]}"
    for gap in _GAPS_TO_THE_PROBE:
        sides = around(centre[0, 0], centre[0, 1], gap * style.zoom)
        if labels.beside(text, style.palette.ink, sides, insist=True):
            break
    arms = np.tile(centre, 2) + 13 * style.zoom * np.array([[-1, 0, 1, 0], [0, -1, 0, 1]])
    ring = Symbol("circle", 15 * style.zoom, None, style.pen(colour, 2.5))
    return [Marks(centre, ring), Segments(arms, style.pen(style.palette.ink))]


def describe_point(figure: Figure, point: int, most_cells: int = _CELLS_IN_A_TIP) -> str:
    analysis = figure.analysis
    data, dataset, machine = analysis.points, analysis.dataset, analysis.machine
    lines = [f"{data.point_name(point).capitalize()}: {data.classes[data.membership[point]]}"]
    cells = dataset.cells[dataset.rows.searchsorted(data.rows[point])]
    for place, name in enumerate(dataset.columns[:most_cells]):
        lines.append(f"{name} = {cell_text(dataset, place, cells[place], 10) or 'a gap'}")
    if (unlisted := len(dataset.columns) - most_cells) > 0:
        lines.append(f"and {counted(unlisted, 'more column')}")
    if machine is not None:
        slack, alpha = machine.solution.slack[point], machine.solution.alpha[point]
        lines += [f"ξ = {number(slack)}, {machine.standing(point)}", f"α = {number(alpha)}"]
    elif analysis.rule is not None:
        lines.append(f"the vote gives {data.classes[analysis.rule.training_classes[point]]}")
    return "\n".join(lines)
