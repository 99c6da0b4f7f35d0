"""Lay a figure out in one view."""

import math
from dataclasses import replace

import numpy as np

from svmdesk.files.figure.cloud import Cloud
from svmdesk.files.figure.figure import Figure, Rival
from svmdesk.files.figure.labels import Labels, around
from svmdesk.files.figure.shapes import Marks, Polygon, Segments, Shape, arrow, outline, path
from svmdesk.files.figure.style import Layer, Style
from svmdesk.files.figure.viewport import Viewport, ticks
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotSeparable
from svmdesk.model.notation import number
from svmdesk.model.plane import Kind
from svmdesk.model.problem import Fit, State

MOST_MARKS = 4000
GRID_SPACING = 32

_MOST_MARGIN_MARKS = 300
_MOST_LABELS = 60
_FEW_POINTS = 300


def plot(
    figure: Figure, viewport: Viewport, style: Style, labels: Labels, most_marks: int = MOST_MARKS
) -> list[Shape]:
    """The shapes inside the axes. With more points in view than `most_marks`, their density."""
    return _Plot(figure, viewport, style, labels, most_marks).shapes()


def axis_ticks(
    figure: Figure, viewport: Viewport, style: Style
) -> tuple[list[tuple[float, str]], list[tuple[float, str]]]:
    across, up = viewport.grid_steps(GRID_SPACING * style.zoom)
    upward = [] if figure.plane.kind is Kind.STRIP else ticks(*viewport.ranges[2:], up)
    return ticks(*viewport.ranges[:2], across), upward


def rival_colour(rival: Rival, style: Style) -> str:
    colours = style.palette.lines
    return colours[(sum(rival.line.name.encode()) - sum(b"B1")) % len(colours)]


class _Plot:
    def __init__(
        self, figure: Figure, viewport: Viewport, style: Style, labels: Labels, most_marks: int
    ) -> None:
        self._figure, self._view, self._style = figure, viewport, style
        self._fit = figure.analysis.fit
        self._most_marks = most_marks
        self._labels = labels
        self._points = figure.cloud.visible(viewport)
        self._dense = len(self._points) > most_marks
        if self._dense:
            self._points = self._points_over_density()
        self._pixels = viewport.pixels(figure.cloud.places[self._points])
        self._size = _mark_size(len(self._points))
        self._labels.avoid(self._pixels, self._size * style.zoom * 0.6)
        self._drawn: dict[int, Floats] = {}  # the ends of w·x + b = level
        for level in [1, -1] * style.shows(Layer.MARGIN_LINES) + [0] * style.shows(Layer.BOUNDARY):
            if figure.line and (ends := viewport.line(*figure.line, level)) is not None:
                self._drawn[level] = ends
                labels.avoid_line(ends, strictly=not level)

    def shapes(self) -> list[Shape]:
        figure, style, line = self._figure, self._style, self._figure.line
        shapes = self._grid() if style.shows(Layer.GRID) else []
        shapes += self._tints()
        if self._dense and style.shows(Layer.POINTS):
            shapes += figure.cloud.shading(self._view, style)
        rivals = (
            figure.rivals if style.shows(Layer.USER_LINES) and figure.plane.shows_features else ()
        )
        for rival in rivals:
            if (ends := self._view.line(*figure.plane.line(rival.w, rival.b))) is not None:
                self._labels.avoid_line(ends)
        measures = self._measures(*line) if line else []
        lines = [shape for rival in rivals for shape in self._rival(rival)]
        lines += self._lines(*line) if line else []
        if line is not None and self._fit is not None and not self._dense:
            shapes += self._slacks(self._fit, line[0])
        if (overlap := figure.analysis.overlap) is not None:
            shapes += self._witness(overlap)
        # A few points lie on top of the lines, but a crowd would bury them.
        marks = self._marks()
        shapes += lines + marks if len(self._points) <= _FEW_POINTS else marks + lines
        if figure.predicted is not None and style.shows(Layer.PREDICTED):
            shapes += self._predicted(figure.predicted)
        return shapes + measures + self._labels.shapes

    def _points_over_density(self) -> Indices:
        """Those on the margin, and all of a class so rare that its density would hardly show."""
        cloud = self._figure.cloud
        kept = self._fit.solution.on_margin if self._fit and self._figure.line else cloud.rare[:0]
        kept = kept[:: 1 + len(kept) // _MOST_MARGIN_MARKS]
        if len(cloud.rare) <= self._most_marks // 4:
            kept = np.union1d(kept, cloud.rare)
        return kept.compress(self._view.holds(cloud.places[kept]))

    def _grid(self) -> list[Shape]:
        view, (left, right, bottom, top) = self._view, self._view.ranges
        across, up = axis_ticks(self._figure, view, self._style)
        ends = [(x, bottom, x, top) for x, _ in across] + [(left, y, right, y) for y, _ in up]
        pixels = view.pixels(np.reshape(ends, (-1, 2))).reshape(-1, 4)
        return [Segments(pixels, self._style.pen(self._style.palette.grid))]

    def _tints(self) -> list[Shape]:
        style, line, shapes = self._style, self._figure.line, list[Shape]()
        if self._fit is not None and style.shows(Layer.SIDES):
            if line is None:
                colour = style.class_colour(1 if self._fit.b >= 0 else -1)
                return [Polygon(self._view.box.corners, colour, 0.06)]
            for sign, low, high in ((1, 0.0, math.inf), (-1, -math.inf, 0.0)):
                shapes.append(
                    Polygon(self._view.band(*line, low, high), style.class_colour(sign), 0.06)
                )
        if line is not None and style.shows(Layer.MARGIN_BAND):
            shapes.append(Polygon(self._view.band(*line, -1, 1), style.palette.ink, 0.06))
        return shapes

    def _lines(self, w: Floats, b: float) -> list[Shape]:
        style, shapes = self._style, list[Shape]()
        for level, ends in self._drawn.items():
            shapes.append(path(ends, style.margin_pen if level else style.boundary_pen))
        across, ink = w / self._view.scale, style.palette.ink
        for level, ends in self._drawn.items():
            text = f"w·x + b = {('0', '+1', '−1')[level]}"
            if self._figure.plane.kind is not Kind.STRIP:
                self._labels.along(text, ink, ends, across * (level or 1), insist=bool(level))
                continue
            x, box, side = ends[0, 0], self._view.box, math.copysign(1, w[0] * (level or 1))
            threshold = (
                f"at {number((level - b) / w[0], 5)}"
                if level
                else f"threshold {number(-b / w[0], 5)}"
            )
            heights = (
                (box.top + style.font * row for row in (1, 2.6))
                if level
                else [box.bottom - style.font]
            )
            places = [(x + 6 * s, y, s, 0.0) for y in heights for s in (side, -side)]
            self._labels.beside(f"{text} {threshold}" if level else threshold, ink, places)
        return shapes

    def _measures(self, w: Floats, b: float) -> list[Shape]:
        """The margin's width and the arrow w, each where the boundary has most room for it."""
        view, style, ink = self._view, self._style, self._style.palette.ink
        if (ends := view.line(w, b)) is None:
            return []
        shapes = list[Shape]()
        to_margin = w / (w @ w) * view.scale
        unit = to_margin / np.hypot(*to_margin)
        along = (ends[1] - ends[0]) / math.dist(*ends)
        head, length = 9 * style.zoom, 52 * style.zoom
        if style.shows(Layer.MARGIN_BAND) and np.hypot(*to_margin) < 1e4:
            crossing = self._roomiest(ends, -to_margin, to_margin, (0.25, 0.17, 0.33, 0.1, 0.42))
            tips = np.array([crossing - to_margin, crossing + to_margin])
            for tip in tips:
                shapes += arrow(crossing, tip, style.pen(ink, 1.1), head * 0.85)
            self._labels.avoid_line(tips, strictly=True)
            text = f"d = {number(2 / math.hypot(*w))}"
            spots = [crossing + share * to_margin for share in (0.5, -0.5, 1, -1)]
            spots += [crossing + side * (to_margin + 22 * unit) for side in (1, -1)]
            self._labels.beside(text, ink, _beside_line(spots, along), insist=True)
        if style.shows(Layer.NORMAL):
            foot = self._roomiest(ends, 0 * unit, length * unit, (0.7, 0.62, 0.78, 0.55, 0.86))
            tip, colour = foot + length * unit, style.palette.accent
            corner = np.array(
                [foot + head * unit, foot + head * (unit + along), foot + head * along]
            )
            shapes += [
                *arrow(foot, tip, style.pen(colour, 2), head * 1.2),
                path(corner, style.pen(colour, 1.2)),
            ]
            self._labels.avoid_line(np.array([foot, tip]), strictly=True)
            self._labels.beside("w", colour, around(tip[0], tip[1], 8), insist=True)
        return shapes

    def _roomiest(
        self, ends: Floats, start: Floats, stop: Floats, shares: tuple[float, ...]
    ) -> Floats:
        """The first place on the boundary where a stroke from start to stop is seen and clear."""
        feet = ends[0] + np.outer(shares, ends[1] - ends[0])
        stroke = feet[:, None] + np.linspace(start, stop, 9)
        faults = 3 * (~self._view.holds(self._view.places(stroke.reshape(-1, 2)))).reshape(-1, 9)
        if len(self._pixels) <= _FEW_POINTS:
            gaps = np.abs(stroke[:, :, None] - self._pixels).max(axis=3)
            faults += (gaps < 16 * self._style.zoom).any(axis=2)
        foot: Floats = feet[faults.sum(axis=1).argmin()]
        return foot

    def _rival(self, rival: Rival) -> list[Shape]:
        view, style, colour = self._view, self._style, rival_colour(rival, self._style)
        w, b = self._figure.plane.line(rival.w, rival.b)
        shapes, text = list[Shape](), rival.line.name
        if (corridor := rival.corridor) is not None:
            text += f": width {number(corridor.width)}"
            shapes.append(Polygon(view.band(w, b, corridor.low, corridor.high), colour, 0.07))
            parallels = (view.line(w, b, level) for level in (corridor.low, corridor.high))
            shapes += [
                path(e, style.pen(colour, 1.3, 1.5, 2.5)) for e in parallels if e is not None
            ]
        if (ends := view.line(w, b)) is not None:
            shapes.append(path(ends, style.pen(colour, 2)))
            self._labels.along(text, colour, ends, np.array([0.01, -1.0]), insist=True)
        return shapes

    def _slacks(self, fit: Fit, w: Floats) -> list[Shape]:
        style, palette = self._style, self._style.palette
        slack = fit.solution.slack[self._points]
        chosen = slack.nonzero()[0]
        starts, slack = self._pixels[chosen], slack[chosen]
        signs = self._figure.cloud.signs[self._points[chosen]]
        steps = np.outer(slack * signs, w / (w @ w) * self._view.scale)
        shapes = list[Shape]()
        if style.shows(Layer.SLACKS):
            width, opacity = (
                (1.4, 0.9) if len(chosen) <= 80 else (1 / style.zoom, min(0.3, 90 / len(chosen)))
            )
            for members, colour in ((slack <= 1, palette.faint), (slack > 1, palette.alarm)):
                ends = self._view.clipped(np.hstack([starts, starts + steps])[members])
                shapes.append(Segments(ends, style.pen(colour, width, opacity=opacity)))
                for segment in ends if len(chosen) <= 30 else ():
                    self._labels.avoid_line(segment.reshape(2, 2))
        if style.shows(Layer.SLACK_LABELS):
            gap, leaders = (self._size + 7) * style.zoom, []
            roomy = self._labels.have_room(starts, gap, "ξ = 1.5")
            tries = _MOST_LABELS if len(self._points) <= _FEW_POINTS else _MOST_LABELS // 4
            for place in roomy[np.argsort(-slack[roomy], kind="stable")[:tries]].tolist():
                (x, y), (dx, dy), value = (
                    starts[place].tolist(),
                    steps[place].tolist(),
                    slack[place],
                )
                # The side away from the segment comes first.
                sides = sorted(around(x, y, gap), key=lambda side: side[2] * dx + side[3] * dy)
                text = f"ξ = {self._slack_text(int(self._points[chosen[place]]), value)}"
                colour = palette.alarm if value > 1 else palette.faint
                if anchor := self._labels.beside(text, colour, sides):
                    leaders.append((x, y, *anchor))
            shapes.append(
                Segments(np.reshape(leaders, (-1, 4)), style.pen(palette.faint, 0.8, 1.5, 1.5))
            )
        return shapes

    def _slack_text(self, point: int, value: float) -> str:
        exact = self._figure.analysis.exact
        if exact is not None and (fraction := 1 - exact.margins[point]).denominator <= 12:
            return number(fraction)
        # Enough digits that a slack near 1 does not look like a point on the boundary.
        return next(t for n in range(3, 18) if (t := number(value, n)) != "1" or value == 1)

    def _marks(self) -> list[Shape]:
        style, fit, points = self._style, self._fit, self._points
        shapes = list[Shape]()
        if fit is not None and fit.has_line and style.shows(Layer.SUPPORT):
            shapes.append(
                Marks(self._pixels[fit.solution.alpha[points] > 0], style.ring(self._size))
            )
        if style.shows(Layer.POINTS):
            states = np.zeros(len(points)) if fit is None else fit.states[points]
            kinds = 2 * states + (self._figure.cloud.signs[points] > 0)
            for kind in range(2 * len(State)):
                if (members := kinds == kind).any():
                    symbol = style.point(1 if kind % 2 else -1, kind // 2, self._size)
                    shapes.append(Marks(self._pixels[members], symbol))
        return shapes

    def _witness(self, overlap: NotSeparable) -> list[Shape]:
        """Each class's few points with their hull, and the place that both hulls hold."""
        view, style, cloud = self._view, self._style, self._figure.cloud
        points: Indices = overlap.points
        pixels, signs = view.pixels(cloud.places[points]), cloud.signs[points]
        shapes = list[Shape]()
        if self._figure.plane.kind is Kind.PLAIN:
            for sign in (1, -1):
                hull, colour = pixels[signs == sign], style.class_colour(sign)
                edges = outline(hull, style.pen(colour, 2))
                shapes += [
                    Polygon(hull.clip(-3e3, 5e3), colour, 0.15),
                    Segments(view.clipped(edges.ends), edges.pen),
                ]
            shared = overlap.weights[signs > 0] @ pixels[signs > 0]
            self._labels.avoid(pixels, 12 * style.zoom)
            self._labels.beside(
                "in both hulls",
                style.palette.alarm,
                around(shared[0], shared[1], 17 * style.zoom),
                insist=True,
            )
            shapes.append(
                Marks(shared[None], replace(style.predicted(1, 8), fill=style.palette.alarm))
            )
        seen = view.holds(cloud.places[points])
        shapes += [
            Marks(pixels[seen & (signs == s)], style.point(s, State.FINE, self._size))
            for s in (1, -1)
        ]
        return [*shapes, Marks(pixels[seen], style.witness())]

    def _predicted(self, cloud: Cloud) -> list[Shape]:
        points = cloud.visible(self._view)
        points = points[:: 1 + len(points) // self._most_marks]
        pixels, size = self._view.pixels(cloud.places[points]), _mark_size(len(points))
        return [
            Marks(pixels[cloud.signs[points] == sign], self._style.predicted(sign, size * 1.1))
            for sign in (1, -1)
        ]


def _mark_size(count: int) -> float:
    return 11 if count <= 80 else 9 if count <= 300 else 7 if count <= 1500 else 5.5


def _beside_line(spots: list[Floats], along: Floats) -> list[tuple[float, float, float, float]]:
    """Places on both sides of a stroke that crosses the boundary, whose direction is `along`."""
    dx, dy = (along * 2).clip(-1, 1)
    return [
        (x + 7 * side * along[0], y + 7 * side * along[1], side * dx, side * dy)
        for x, y in spots
        for side in (1, -1)
    ]
