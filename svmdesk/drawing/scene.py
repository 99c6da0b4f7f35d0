"""One figure in one view: which points are drawn singly, where, and how large."""

import numpy as np

from svmdesk.drawing.figure import Figure
from svmdesk.drawing.label_placement import LabelPlacer
from svmdesk.drawing.style import Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Indices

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
        self.labels = LabelPlacer(view.box, style)
        self.thinned: list[str] = []  # the kinds of detail of which some are left out
        self.points = figure.cloud.visible(view)
        self.is_dense = len(self.points) > most_marks
        if self.is_dense:
            some = self.points[:: len(self.points) // most_marks]
            self.labels.avoid(view.pixels(figure.cloud.places[some]), 0, strictly=False)
            self.points = self._points_over_density()
        self.pixels = view.pixels(figure.cloud.places[self.points])
        self.is_crowded = len(self.points) > _CROWD
        self.size = mark_size(len(self.points))
        self.labels.avoid(self.pixels, self.size * style.zoom * 0.6)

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
