"""The selection and the probe, with all that the picture draws for them."""

from dataclasses import dataclass, field

import numpy as np

from svmdesk.data.stage import Stage
from svmdesk.drawing.picture import kernel_overlay, overlay, votes
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import MAX_MARKERS
from svmdesk.drawing.shapes.label_placement import LabelPlacer
from svmdesk.drawing.shapes.primitives import Shape
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Highlights:
    selected: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # indices of points
    probe: Floats | None = None

    @staticmethod
    def of(stage: Stage, figure: Figure) -> "Highlights":
        points = figure.analysis.points
        fits = stage.probe is not None and len(stage.probe) == len(points.features)
        selected = np.flatnonzero(np.isin(points.rows, stage.selected))
        return Highlights(selected, np.array(stage.probe) if fits else None)

    def shapes(
        self,
        figure: Figure,
        view: Viewport,
        style: Style,
        labels: LabelPlacer,
        *,
        is_dragging: bool = False,
    ) -> tuple[list[Shape], list[Shape]]:
        """The shapes that go under the picture, and those over it. Their text goes to `labels`."""
        selected, under, over = self.selected, list[Shape](), list[Shape]()
        if not is_dragging and figure.stand_in is None:
            over += overlay.projection(figure, selected, view, style, labels)
            under = kernel_overlay.support_vector_term(figure, selected, view, style, labels)
        if len(selected):
            sample = selected[:: 1 + len(selected) // MAX_MARKERS]
            over += overlay.selection_marks(figure.cloud.coordinates[sample], view, style)
        if self.probe is not None and figure.plane.kind is not PlaneKind.HELD_OUT:
            figure = figure.drawn
            over += kernel_overlay.probe_term_lines(figure, self.probe, view, style, labels)
            over += votes.probe_votes(figure, self.probe, view, style, labels)
            over += overlay.probe_marks(figure, self.probe, view, style, labels)
        return under, over


NO_HIGHLIGHTS = Highlights()
