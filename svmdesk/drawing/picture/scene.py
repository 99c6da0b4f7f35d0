"""A figure in one viewport: which points get a marker, at which pixels, and how large."""

from functools import cached_property, lru_cache

import numpy as np

from svmdesk.drawing.picture.cloud import Cloud
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.label_placement import LabelPlacer
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.learning.sides import SlackState

MAX_MARKERS = 4000  # with more visible points, a density image replaces the markers
MAX_ERROR_MARKERS = 150  # markers for misclassified points, on top of a density image

_MAX_MARGIN_MARKERS = 300  # markers for points on the margin, likewise
_CROWDED_COUNT = 300  # with more markers than this, the plot counts as crowded


class Scene:
    """The state that all layers share while one figure is drawn in one viewport.

    `points` holds the indices of the points that get a marker, `pixels` their positions, and `size`
    the markers' size. With more than `max_markers` points visible, `is_dense` is set: they are
    drawn as a density image, and only a few important ones get markers.
    """

    def __init__(
        self,
        figure: Figure,
        view: Viewport,
        style: Style,
        max_markers: int = MAX_MARKERS,
        *,
        is_exported: bool = False,
    ) -> None:
        figure, self.is_exported = figure.drawn, is_exported
        self.figure, self.view, self.style = figure, view, figure.styled(style)
        self.machine = figure.analysis.machine
        self.max_markers = max_markers
        self.thinned: list[str] = []  # the kinds of detail that were partly left out
        self.drawn: set[str] = set()  # the marks that were drawn, if a pen does not identify them
        self.points = figure.cloud.visible(view)
        self.is_dense = len(self.points) > max_markers
        self.pixels, labels = _pixels_and_placer(figure.cloud, view, self.style, max_markers)
        self.labels = labels.continued()
        if self.is_dense:
            self.points = self._points_over_density()
            self.pixels = view.pixels(figure.cloud.coordinates[self.points])
            _avoid_markers(self.labels, self.pixels, style)
        self.is_crowded = len(self.points) > _CROWDED_COUNT
        self.size = marker_size(len(self.points))

    @cached_property
    def states(self) -> Indices:
        """The state that each marker shows."""
        if not self.style.shows(Layer.STATES):
            return np.full(len(self.points), SlackState.FINE)
        return self.figure.states(self.points)

    def _errors_over_density(self) -> Indices:
        """An even sample of the visible misclassified points, for several classes."""
        rule = self.figure.analysis.rule
        if rule is None:
            return self.points[:0]
        wrong: Indices = self.points[
            (rule.training_classes != rule.points.classification.membership)[self.points]
        ]
        if len(wrong) >= MAX_ERROR_MARKERS:
            self.thinned.append("errors")
        return wrong[:: 1 + len(wrong) // MAX_ERROR_MARKERS]

    def _points_over_density(self) -> Indices:
        """Indices of the points that get a marker on top of the density image.

        For a single machine, these are the points on the margin, and all points of a class so
        small that its density would hardly show.
        """
        cloud = self.figure.cloud
        if self.figure.analysis.has_several_classes and self.figure.analysis.pair is None:
            return self._errors_over_density()
        kept = (
            np.flatnonzero(self.machine.is_on_margin)
            if self.machine and self.machine.has_boundary
            else self.points[:0]
        )
        kept = kept[:: 1 + len(kept) // _MAX_MARGIN_MARKERS]
        if self.figure.scale is None and len(cloud.minority_points) <= self.max_markers // 4:
            kept = np.union1d(kept, cloud.minority_points)
        return kept.compress(self.view.contains(cloud.coordinates[kept]))


def marker_size(count: int) -> float:
    """The size in pixels of each marker when `count` of them are drawn."""
    return 11 if count <= 80 else 9 if count <= _CROWDED_COUNT else 7 if count <= 1500 else 5.5


@lru_cache(maxsize=1)  # the points and the viewport do not change while C is dragged
def _pixels_and_placer(
    cloud: Cloud, view: Viewport, style: Style, max_markers: int
) -> tuple[Floats, LabelPlacer]:
    """The pixels of the visible points, and a label placer that avoids them.

    If there are too many points, the pixels are those of an even sample.
    """
    points, labels = cloud.visible(view), LabelPlacer(view.box, style)
    pixels = view.pixels(cloud.coordinates[points[:: max(1, len(points) // max_markers)]])
    if len(points) > max_markers:
        labels.avoid(pixels, 0, strictly=False)
    else:
        _avoid_markers(labels, pixels, style)
    return pixels, labels


def _avoid_markers(labels: LabelPlacer, pixels: Floats, style: Style) -> None:
    labels.avoid(pixels, 0.6 * marker_size(len(pixels)) * style.zoom)
