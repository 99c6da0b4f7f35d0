"""A figure laid out in a view of known size."""

import numpy as np

from svmdesk.drawing.picture.figure import Figure, figure_of
from svmdesk.drawing.picture.legend_entries import legend_entries
from svmdesk.drawing.picture.plot import plot
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Region, Segments, Text
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.drawing.tikz import estimate_width


class Picture:
    def __init__(self, analysis, ranges=None, size=(800, 600), **style):
        self.figure = analysis if isinstance(analysis, Figure) else figure_of(analysis)
        self.view = Viewport(ranges or self.figure.ranges, Box(0, 0, *size))
        self.scene = Scene(self.figure, self.view, Style(LIGHT, estimate_width, **style))
        self.style, self.shapes = self.scene.style, plot(self.scene)

    def legend(self):
        """Each entry's sample, by its text."""
        groups = legend_entries(self.scene, self.shapes, self.style)
        return {entry.text: entry.sample for group in groups for entry in group}

    def of(self, kind):
        return [shape for shape in self.shapes if isinstance(shape, kind)]

    def texts(self, start=""):
        return [shape for shape in self.of(Text) if shape.text.startswith(start)]

    def rings(self):
        """Each one's pixel and diameter."""
        marks = [m for m in self.of(Markers) if m.symbol.form == "circle" and m.symbol.fill is None]
        return np.array([(*at, m.symbol.size) for m in marks for at in m.pixels]).reshape(-1, 3)

    def strokes(self, is_wanted):
        """Rows of x₁, y₁, x₂, y₂ in pixels, of the lines and curves whose pen is wanted."""
        found = [shape.ends for shape in self.of(Segments) if is_wanted(shape.pen)]
        curves = [shape.pixels for shape in self.of(Curve) if is_wanted(shape.pen)]
        found += [np.hstack([curve[:-1], curve[1:]]) for curve in curves]
        return np.concatenate([np.empty((0, 4)), *found])

    def places_on(self, pen):
        return self.view.coordinates(self.strokes(pen.__eq__).reshape(-1, 2))

    def tints_at(self, place):
        x, y = self.view.pixels(np.array(place, float))
        return [region.colour for region in self.of(Region) if _crossings(region.rings, x, y) % 2]


def _crossings(rings, x, y):
    count = 0
    for ring in rings:
        (x1, y1), (x2, y2) = ring.T, np.roll(ring, 1, axis=0).T
        spans = (y1 > y) != (y2 > y)
        count += np.sum(x1[spans] + (y - y1[spans]) * (x2 - x1)[spans] / (y2 - y1)[spans] > x)
    return count


def distances_to(strokes, pixels):
    """From each pixel to the nearest stroke."""
    start, step = strokes[:, :2], strokes[:, 2:] - strokes[:, :2]
    offsets = pixels[:, None] - start
    shares = ((offsets * step).sum(axis=2) / np.maximum((step**2).sum(axis=1), 1e-30)).clip(0, 1)
    return np.linalg.norm(offsets - shares[:, :, None] * step, axis=2).min(axis=1)


def distances_from_text(text, pixels):
    """From the text's own rectangle, however it is turned."""
    angle = np.radians(text.angle)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    reach = estimate_width(text.text, text.size) / 2, text.size / 2
    return np.hypot(*(np.abs((pixels - (text.x, text.y)) @ turn) - reach).clip(0).T)
