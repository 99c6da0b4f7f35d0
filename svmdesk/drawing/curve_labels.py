"""Names curves: on the curve itself where that has room, or else beside it."""

from collections.abc import Sequence

import numpy as np

from svmdesk.drawing.curves import Level
from svmdesk.drawing.label_placement import around
from svmdesk.drawing.lines import level_name
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Text
from svmdesk.model.arrays import Floats

_PLACES_FOR_A_LABEL = 24
_STRIDE = 3  # neighbouring corners are a few pixels apart, so not all need be looked at
_SHORTEST_NAMED = 9  # widths of its label
_SHORTEST_SEEN = 60  # pixels; a shorter curve lies under its point's ring
_LEAST_ROOM, _PLENTY_OF_ROOM = 1.5, 2.5  # reaches of a label, from its centre
_COST_OF_HIDING = 0.4  # reaches that it gives up to hide its own width less of the curve


class _Course:
    """The pieces of a curve that are longer than `shortest`, one after another."""

    def __init__(self, pieces: list[Floats], shortest: float) -> None:
        corners, steps = [np.empty((0, 2))], [np.empty(0)]
        for piece in pieces:
            lengths = np.hypot(*(piece[1:] - piece[:-1]).T)
            if lengths.sum() > shortest:
                corners.append(piece[1:])
                steps.append(lengths)
        self.corners = np.concatenate(corners)
        self.steps = np.concatenate(steps)  # to each corner

    def spots(self) -> Floats:
        """Some of the corners, about equally far apart."""
        way = self.steps.cumsum()
        stops = (np.arange(_PLACES_FOR_A_LABEL) + 0.5) * (way[-1] / _PLACES_FOR_A_LABEL)
        spots: Floats = self.corners[way.searchsorted(stops)]
        return spots


def label_levels(scene: Scene, levels: Sequence[Level]) -> None:
    for level in levels:
        text = f"f = {level_name(level.score)}"
        if level.pen == scene.style.threshold_pen:
            text = f"threshold: {text}"
        others = [piece for other in levels if other is not level for piece in other.pieces]
        if not _label_on_curve(scene, text, level.pen.colour, level.pieces, others):
            label_beside_curve(scene, text, level.pen.colour, level.pieces)


def label_beside_curve(scene: Scene, text: str, colour: str, pieces: list[Floats]) -> bool:
    """Where it covers no line at all, if there is such a place."""
    style = scene.style
    course = _Course(pieces, _SHORTEST_SEEN * style.zoom)
    if not len(course.corners):
        return False
    spots = course.spots()
    room = _elbow_room(scene, spots, (style.measure(text, style.font) / 2, style.font))
    sides = (side for x, y in _best_first(spots, room) for side in around(x, y, 7 * style.zoom))
    return bool(scene.labels.beside(text, colour, sides, on_lines=False))


def _label_on_curve(
    scene: Scene, text: str, colour: str, pieces: list[Floats], others: list[Floats]
) -> bool:
    """Where it has room, and hides least of its own curve. A small island is left whole."""
    font = scene.style.font
    width = scene.style.measure(text, font)
    course = _Course(pieces, _SHORTEST_NAMED * width)
    if not len(course.corners):
        return False
    spots, reach = course.spots(), (width / 2 + font, font)
    room = _elbow_room(scene, spots, reach)
    is_roomy = room > _LEAST_ROOM
    if others:
        to_others = _distances(spots, np.concatenate(others)[::_STRIDE], reach).min(axis=1)
        is_roomy &= to_others > 1
        room = np.minimum(room, to_others)
    is_under = _distances(spots, course.corners[::_STRIDE], reach) < 1
    hidden = _STRIDE * (is_under @ course.steps[::_STRIDE])
    merit = room - _COST_OF_HIDING * hidden / width
    places = ((x, y, 0.0, 0.0) for x, y in _best_first(spots[is_roomy], merit[is_roomy]))
    return bool(scene.labels.beside(text, colour, places))


def _best_first(spots: Floats, merit: Floats) -> list[list[float]]:
    ordered: list[list[float]] = spots[np.argsort(-merit, kind="stable")].tolist()
    return ordered


def _elbow_room(scene: Scene, spots: Floats, reach: tuple[float, float]) -> Floats:
    """From the plot's edge and from earlier labels, in reaches, up to what is plenty."""
    box = scene.view.box
    to_edge = np.minimum(spots - (box.left, box.top), (box.right, box.bottom) - spots) / reach
    room: Floats = to_edge.min(axis=1, initial=_PLENTY_OF_ROOM)
    if texts := [(s.x, s.y) for s in scene.labels.shapes if isinstance(s, Text)]:
        room = np.minimum(room, _distances(spots, np.array(texts), reach).min(axis=1) / 2)
    return room


def _distances(spots: Floats, pixels: Floats, reach: tuple[float, float]) -> Floats:
    """Spots × pixels. Under 1, the pixel is within the reach, across and down, of the spot."""
    spots, pixels = spots / reach, pixels / reach
    return np.maximum(np.abs(spots[:, :1] - pixels[:, 0]), np.abs(spots[:, 1:] - pixels[:, 1]))
