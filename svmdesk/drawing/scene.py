"""One figure in one view: which points are drawn singly, where, and how large."""

from functools import lru_cache

import numpy as np

from svmdesk.drawing.cloud import Cloud
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.label_placement import LabelPlacer
from svmdesk.drawing.style import Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices

MOST_MARKS = 4000
MOST_ERROR_MARKS = 150

_MOST_MARGIN_MARKS = 300
_CROWD = 300


class Scene:
    """With more than `most_marks` points in view, they are drawn as a density."""

    def __init__(
        self, figure: Figure, view: Viewport, style: Style, most_marks: int = MOST_MARKS
    ) -> None:
        self.figure, self.view, self.style = figure, view, figure.styled(style)
        self.machine = figure.analysis.machine
        self.most_marks = most_marks
        self.thinned: list[str] = []  # the kinds of detail of which some are left out
        self.points = figure.cloud.visible(view)
        self.is_dense = len(self.points) > most_marks
        self.pixels, labels = _backdrop(figure.cloud, view, self.style, most_marks)
        self.labels = labels.continued()
        if self.is_dense:
            self.points = self._points_over_density()
            self.pixels = view.pixels(figure.cloud.places[self.points])
            _avoid_marks(self.labels, self.pixels, style)
        self.is_crowded = len(self.points) > _CROWD
        self.size = mark_size(len(self.points))

    def _errors_over_density(self) -> Indices:
        """Among several classes: an even sample of the misclassified points in view."""
        rule = self.figure.analysis.rule
        if rule is None:
            return self.points[:0]
        wrong: Indices = self.points[(rule.training_classes != rule.points.membership)[self.points]]
        return wrong[:: 1 + len(wrong) // MOST_ERROR_MARKS]

    def _points_over_density(self) -> Indices:
        """Those on the margin, and all of a class so rare that its density would hardly show."""
        cloud = self.figure.cloud
        if self.figure.analysis.pair is None:
            return self._errors_over_density()
        kept = (
            self.machine.solution.on_margin
            if self.machine and self.machine.has_boundary
            else cloud.rare[:0]
        )
        kept = kept[:: 1 + len(kept) // _MOST_MARGIN_MARKS]
        if len(cloud.rare) <= self.most_marks // 4:
            kept = np.union1d(kept, cloud.rare)
        return kept.compress(self.view.holds(cloud.places[kept]))


def mark_size(count: int) -> float:
    return 11 if count <= 80 else 9 if count <= _CROWD else 7 if count <= 1500 else 5.5


@lru_cache(maxsize=1)  # the points and the view stay put while C moves
def _backdrop(
    cloud: Cloud, view: Viewport, style: Style, most_marks: int
) -> tuple[Floats, LabelPlacer]:
    """The pixels of the points in view, or of a sample of too many; and room for labels."""
    points, labels = cloud.visible(view), LabelPlacer(view.box, style)
    pixels = view.pixels(cloud.places[points[:: max(1, len(points) // most_marks)]])
    if len(points) > most_marks:
        labels.avoid(pixels, 0, strictly=False)
    else:
        _avoid_marks(labels, pixels, style)
    return pixels, labels


def _avoid_marks(labels: LabelPlacer, pixels: Floats, style: Style) -> None:
    labels.avoid(pixels, 0.6 * mark_size(len(pixels)) * style.zoom)
