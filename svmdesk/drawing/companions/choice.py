"""Draws whichever companion view the user has chosen."""

import numpy as np

from svmdesk.analysis.lifting import can_be_lifted, lifting_of
from svmdesk.data.view_state import CHART_COMPANIONS, ViewState
from svmdesk.drawing.companions.charts import NO_RESULTS, Results, chart_sketch
from svmdesk.drawing.companions.dual import dual_sketch
from svmdesk.drawing.companions.lift import lift_sketch
from svmdesk.drawing.companions.loss import loss_sketch
from svmdesk.drawing.companions.sketch import Sketch, notice
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.arrays import Indices
from svmdesk.phrasing.companions import why_no_machine

_NO_SELECTION: Indices = np.empty(0, np.intp)


def companion_sketch(
    figure: Figure,
    view: ViewState,
    box: Box,
    style: Style,
    selected: Indices = _NO_SELECTION,
    results: Results = NO_RESULTS,
) -> Sketch:
    """Draw the chosen companion view in `box`, or a message that says why it is empty.

    `selected` holds the indices of the points to highlight.
    """
    analysis, style = figure.analysis, figure.styled(style)
    if view.beside in CHART_COMPANIONS:
        is_hidden = view.answer_hidden
        return chart_sketch(view.beside, analysis, results, box, style, is_hidden=is_hidden)
    reason = why_no_machine(analysis, is_hidden=view.answer_hidden)
    if view.beside == "lift" and not analysis.has_classes:
        return notice("A lift is drawn only for classes.", box, style)
    if view.beside != "lift" or analysis.pair is None:
        if analysis.machine is None:
            return notice(reason, box, style)
        draw = dual_sketch if view.beside == "dual" else loss_sketch
        return draw(figure, selected, box, style)
    points = analysis.points
    if len(points.features) not in (1, 2):
        reason = f"A lift can be drawn for one or two features, not {len(points.features):,}."
        return notice(f"{reason} Choose them under Data.", box, style)
    if points.count < 2 or not can_be_lifted(points):
        reason = "A lift needs points that differ in each feature, within 1e-40 to 1e40."
        return notice(reason, box, style)
    if (lifting := lifting_of(analysis)) is None:
        return notice(reason, box, style)
    return lift_sketch(figure, lifting, selected, view.turn, box, style)
