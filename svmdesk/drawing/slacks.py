"""Each slack as a segment to its own margin line, and as a label: all, or those that have room."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from svmdesk.drawing.label_placement import Place, around
from svmdesk.drawing.occupancy import Area
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.rings import ring_radius
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Segments, Shape
from svmdesk.drawing.style import Layer
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.notation import number

_FEW = 30  # so many segments are all drawn
_FEW_TO_LEAD = 12  # so many labels are all found a place, with a long leader if need be
_LANE = 14  # pixels: of more segments, each lane shows each class's longest
_MOST_TRIES, _MOST_TRIES_IN_A_CROWD = 40, 8
_LONG_LEADERS = (2.0, 3.0, 4.2)  # gaps
_LARGEST_DENOMINATOR = 12


class Slacks:
    """Of the points in view, the largest first."""

    def __init__(self, scene: Scene) -> None:
        self._scene, machine = scene, scene.machine
        self._points, self._values, self._starts = scene.points[:0], np.empty(0), np.empty((0, 2))
        self._signs, self._to_margin = np.empty(0), self._step_of_a_unit()
        if machine is not None and machine.has_boundary and not scene.is_dense:
            slack = machine.solution.slack[scene.points]
            order = np.flatnonzero(slack)
            order = order[np.argsort(-slack[order], kind="stable")]
            self._points, self._values = scene.points[order], slack[order]
            self._starts, self._signs = scene.pixels[order], machine.points.y[self._points]

    @property
    def are_few(self) -> bool:
        return len(self._points) <= _FEW_TO_LEAD

    def segments(self) -> list[Shape]:
        scene, style, (dx, dy) = self._scene, self._scene.style, self._to_margin.tolist()
        if not (style.shows(Layer.SLACKS) and len(self._points) and (dx or dy)):
            return []
        drawn, width, opacity = np.arange(len(self._points)), 1.4, 0.9
        if len(drawn) > _FEW:
            across = np.array([-dy, dx]) / (math.hypot(dx, dy) * _LANE * style.zoom)
            lanes = 2 * np.floor(self._starts @ across) + (self._signs > 0)
            drawn = np.unique(lanes, return_index=True)[1]
            width, opacity = 1 / style.zoom, 0.55
            if len(drawn) < len(self._points):
                scene.thinned.append("slacks")
        starts, values = self._starts[drawn], self._values[drawn]
        steps = (values * self._signs[drawn])[:, None] * self._to_margin
        ends = np.concatenate([starts, scene.view.cut_short(starts, steps)], axis=1)
        scene.labels.avoid_line(ends)
        return [
            Segments(ends[members], style.pen(colour, width, opacity=opacity))
            for members, colour in (
                (values <= 1, style.palette.faint),
                (values > 1, style.palette.alarm),
            )
        ]

    def label(self) -> list[Shape]:
        """Returns the leaders from points to their labels."""
        scene, style, palette = self._scene, self._scene.style, self._scene.style.palette
        if not (style.shows(Layer.SLACK_LABELS) and len(self._points)):
            return []
        gap = ring_radius(scene, int(self._points[0])) + 5 * style.zoom
        leaders: dict[str, list[tuple[float, ...]]] = {palette.faint: [], palette.alarm: []}
        written: set[tuple[str, float]] = set()
        for place in self._worth_a_try(gap):
            (x, y), value = self._starts[place].tolist(), float(self._values[place])
            sign, text = float(self._signs[place]), f"ξ = {self._text(place)}"
            if len(self._points) > _FEW and (text, sign) in written:
                continue
            colour = palette.alarm if value > 1 else palette.faint
            may_lead = self.are_few or (value > 1 and len(self._points) <= _FEW)
            peers = self._peers(place)
            for sides in _places(x, y, gap, sign * self._to_margin, may_lead=may_lead):
                if anchor := scene.labels.of_point(text, colour, (x, y), sides, gap, peers):
                    rim = 0.6 * scene.size * style.zoom / math.dist((x, y), anchor)
                    start = x + rim * (anchor[0] - x), y + rim * (anchor[1] - y)
                    leaders[colour].append((*start, *anchor))
                    written.add((text, sign))
                    break
        return [
            Segments(np.array(ends), style.pen(colour, 1, 1.5, 1.5))
            for colour, ends in leaders.items()
            if ends
        ]

    def _peers(self, place: int) -> Area:
        """The points that this one's label would misdescribe: all but those of equal slack."""
        nearby = self._values[max(0, place - 1) : place + 2].tolist()
        value = float(self._values[place])
        if sum(math.isclose(value, other) for other in nearby) == 1:
            return self._everyone
        return self._scene.labels.grid.spots(self._starts[~np.isclose(self._values, value)])

    @cached_property
    def _everyone(self) -> Area:
        return self._scene.labels.grid.spots(self._starts)

    def _worth_a_try(self, gap: float) -> list[int]:
        if len(self._points) <= _FEW:
            return list(range(len(self._points)))
        roomy = self._scene.labels.have_room(self._starts, gap, "ξ = 1.55")
        most = _MOST_TRIES_IN_A_CROWD if self._scene.is_crowded else _MOST_TRIES
        signs = self._signs[roomy]
        halves = roomy[signs > 0][: most // 2].tolist(), roomy[signs < 0][: most // 2].tolist()
        return sorted(halves[0] + halves[1])

    def _step_of_a_unit(self) -> Floats:
        """In pixels, for ξ = 1 and y = +1. Between curves, a slack has no direction."""
        figure, view = self._scene.figure, self._scene.view
        if figure.line is not None:
            return view.to_margin(figure.line[0])
        if figure.plane.kind is Kind.GRAPH:
            return view.scale * (0, -1)  # from the point's own y back to f(x)
        return np.zeros(2)

    def _text(self, place: int) -> str:
        exact, value = self._scene.figure.analysis.exact, float(self._values[place])
        if exact is not None:
            fraction = 1 - exact.margins[self._points[place]]
            if fraction.denominator <= _LARGEST_DENOMINATOR:
                return number(fraction)
        # Enough digits that a slack near 1 does not look like a point on the boundary.
        return next(t for n in range(3, 18) if (t := number(value, n)) != "1" or value == 1)


def _places(
    x: float, y: float, gap: float, segment: Floats, *, may_lead: bool
) -> Iterator[list[Place]]:
    """In groups, the best first: close by; then level with the point; then anywhere."""
    dx, dy = segment.tolist()

    def away_first(reach: float) -> list[Place]:
        return sorted(around(x, y, reach * gap), key=lambda side: side[2] * dx + side[3] * dy)

    yield away_first(1)
    for is_level in (True, False) if may_lead else ():
        for reach in _LONG_LEADERS:
            yield [side for side in away_first(reach) if (side[3] == 0) == is_level]
