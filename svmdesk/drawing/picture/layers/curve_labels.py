"""Labels contour lines: on the curve itself where there is space, otherwise beside it."""

from collections.abc import Sequence

import numpy as np

from svmdesk.drawing.picture.layers.curves import ContourLine
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.label_placement import around
from svmdesk.drawing.shapes.primitives import Text
from svmdesk.model.arrays import Floats

_CANDIDATE_COUNT = 24  # positions tried along a curve
_STRIDE = 3  # vertices are only a few pixels apart, so every third one is enough
_MIN_LENGTH_UNDER_LABEL = 9  # label widths; a shorter piece of curve gets no label on top of it
_MIN_VISIBLE_LENGTH = 60  # pixels; a shorter piece is hidden under its support vector's ring
# Free space around a label's centre, in units of the label's half-size.
_MIN_CLEARANCE, _AMPLE_CLEARANCE = 1.5, 2.5
# A position is scored by its clearance, less this much for each label width of curve it hides.
_COST_OF_HIDING = 0.4


class _Path:
    """The vertices, in order, of those pieces of a curve that are longer than `min_length`."""

    def __init__(self, pieces: list[Floats], min_length: float) -> None:
        vertices, steps = [np.empty((0, 2))], [np.empty(0)]
        for piece in pieces:
            lengths = np.hypot(*(piece[1:] - piece[:-1]).T)
            if lengths.sum() > min_length:
                vertices.append(piece[1:])
                steps.append(lengths)
        self.vertices = np.concatenate(vertices)
        self.steps = np.concatenate(steps)  # length of the segment that ends at each vertex

    def candidates(self) -> Floats:
        """Candidate label positions: vertices at about equal distances along the curve."""
        arc_length = self.steps.cumsum()
        stops = (np.arange(_CANDIDATE_COUNT) + 0.5) * (arc_length[-1] / _CANDIDATE_COUNT)
        candidates: Floats = self.vertices[arc_length.searchsorted(stops)]
        return candidates


def label_contours(scene: Scene, levels: Sequence[ContourLine]) -> None:
    """Label each contour with its value."""
    for level in levels:
        text = level.label
        others = [piece for other in levels if other is not level for piece in other.pieces]
        if not _label_on_curve(scene, text, level.pen.colour, level.pieces, others):
            label_beside_curve(scene, text, level.pen.colour, level.pieces)


def label_beside_curve(scene: Scene, text: str, colour: str, pieces: list[Floats]) -> bool:
    """Put `text` beside the curve where it covers no line. Return whether that was possible."""
    style = scene.style
    path = _Path(pieces, _MIN_VISIBLE_LENGTH * style.zoom)
    if not len(path.vertices):
        return False
    candidates = path.candidates()
    clearance = _clearance(scene, candidates, (style.measure(text, style.font) / 2, style.font))
    sides = (
        side for x, y in _best_first(candidates, clearance) for side in around(x, y, 7 * style.zoom)
    )
    return bool(scene.labels.beside(text, colour, sides, on_lines=False))


def _label_on_curve(
    scene: Scene, text: str, colour: str, pieces: list[Floats], others: list[Floats]
) -> bool:
    """Put `text` on the curve, where it is clear of `others` and hides little of its own curve.

    Small closed contours get no label, which would hide most of them. Return whether the label was
    placed.
    """
    font = scene.style.font
    width = scene.style.measure(text, font)
    path = _Path(pieces, _MIN_LENGTH_UNDER_LABEL * width)
    if not len(path.vertices):
        return False
    candidates, half_size = path.candidates(), (width / 2 + font, font)
    clearance = _clearance(scene, candidates, half_size)
    is_clear = clearance > _MIN_CLEARANCE
    if others:
        to_others = _distances(candidates, np.concatenate(others)[::_STRIDE], half_size).min(axis=1)
        is_clear &= to_others > 1
        clearance = np.minimum(clearance, to_others)
    is_under = _distances(candidates, path.vertices[::_STRIDE], half_size) < 1
    hidden = _STRIDE * (is_under @ path.steps[::_STRIDE])
    merit = clearance - _COST_OF_HIDING * hidden / width
    anchors = ((x, y, 0.0, 0.0) for x, y in _best_first(candidates[is_clear], merit[is_clear]))
    return bool(scene.labels.beside(text, colour, anchors))


def _best_first(candidates: Floats, merit: Floats) -> list[list[float]]:
    ordered: list[list[float]] = candidates[np.argsort(-merit, kind="stable")].tolist()
    return ordered


def _clearance(scene: Scene, candidates: Floats, half_size: tuple[float, float]) -> Floats:
    """Each candidate's distance from the plot's edge and from earlier labels.

    The unit is `half_size`, and the result is capped at `_AMPLE_CLEARANCE`.
    """
    box = scene.view.box
    to_edge = (
        np.minimum(candidates - (box.left, box.top), (box.right, box.bottom) - candidates)
        / half_size
    )
    clearance: Floats = to_edge.min(axis=1, initial=_AMPLE_CLEARANCE)
    if texts := [(s.x, s.y) for s in scene.labels.shapes if isinstance(s, Text)]:
        clearance = np.minimum(
            clearance, _distances(candidates, np.array(texts), half_size).min(axis=1) / 2
        )
    return clearance


def _distances(candidates: Floats, pixels: Floats, half_size: tuple[float, float]) -> Floats:
    """The matrix of Chebyshev distances, candidates × pixels, in units of `half_size`.

    A distance below 1 means that a label centred on the candidate covers the pixel.
    """
    candidates, pixels = candidates / half_size, pixels / half_size
    return np.maximum(
        np.abs(candidates[:, :1] - pixels[:, 0]), np.abs(candidates[:, 1:] - pixels[:, 1])
    )
