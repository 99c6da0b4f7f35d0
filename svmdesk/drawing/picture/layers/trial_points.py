"""Draws points that the model was not trained on: unseen ones, or those that a fold holds out."""

import numpy as np

from svmdesk.drawing.picture.figure import Trial
from svmdesk.drawing.picture.scene import Scene, marker_size
from svmdesk.drawing.shapes.looks import Look
from svmdesk.drawing.shapes.primitives import Markers, Segments, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.learning.sides import SlackState

_MAX_MARKERS = 1000
_FRAME = 2.3  # the width of a held-out point's frame, in marker diameters
_UNSEEN_SIZE = 7.5  # pixels


def trial_symbols(
    trial: Trial, look: Look, is_wrong: bool, size: float, style: Style, colour: str | None = None
) -> list[Symbol]:
    """The symbols that mark one point, from the bottom up.

    An unseen point is small and pale, so that hundreds of them do not hide the training points.
    """
    state, palette = SlackState.MISCLASSIFIED if is_wrong else SlackState.FINE, style.palette
    if trial.fold is not None:
        pen = style.pen(palette.alarm if is_wrong else palette.accent, min(1.7, size / 6))
        frame = Symbol("diamond", _FRAME * size * style.zoom, None, pen)
        return [frame, style.marker(look, state, size, colour)]
    if not is_wrong:
        return [style.faint_marker(look, _UNSEEN_SIZE, colour, strength=0.46)]
    marker = style.marker(look, SlackState.FINE, _UNSEEN_SIZE, colour)
    return [Symbol(marker.form, marker.size, marker.fill, style.pen(palette.alarm, 1.2))]


def trial_marks(scene: Scene) -> tuple[list[Shape], list[Shape]]:
    """The shapes to draw under the training points, and those to draw over them."""
    trial, view, style = scene.figure.trial, scene.view, scene.style
    if trial is None or trial.points is None or trial.is_wrong is None:
        return [], []
    shown = trial.points.visible(view)
    if len(shown) > _MAX_MARKERS:
        shown = shown[:: 1 + len(shown) // _MAX_MARKERS]
        scene.thinned.append("held-out points")
    coords, size = trial.points.coordinates[shown], min(scene.size, marker_size(len(shown)))
    pixels, is_wrong = view.pixels(coords), trial.is_wrong[shown]
    under, over = list[Shape](), list[Shape]()
    if trial.predicted is not None and len(shown):
        targets = view.pixels(np.column_stack([coords[:, 0], trial.predicted[shown]]))
        ends = np.hstack([pixels, view.limited_ends(pixels, targets - pixels)])
        under.append(Segments(ends, style.error_pen(is_faint=trial.fold is None)))
    groups = len(trial.looks) * is_wrong + trial.points.membership[shown]
    for group in np.unique(groups).tolist():
        wrong, index = divmod(group, len(trial.looks))
        scene.drawn.add("trial errors" if wrong else "trial points")
        symbols = trial_symbols(trial, trial.looks[index], bool(wrong), size, style)
        layer = over if trial.fold else under
        layer += [Markers(pixels[groups == group], symbol) for symbol in symbols]
    radius = 0.4 * _FRAME * size if trial.fold else _UNSEEN_SIZE / 2
    scene.labels.avoid(pixels, radius * style.zoom, strictly=trial.fold is not None)
    return under, over
