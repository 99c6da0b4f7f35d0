"""A grid of models: curves against log C, and a heat map of C and γ."""

import math
from collections.abc import Sequence

import numpy as np

from svmdesk.drawing.charts.cells import Cell, cell_shapes, outlined
from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame, vertical_marker
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Polygon, Segments, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.tuning.sweep import Sweep, Trial
from svmdesk.phrasing.notation import number, r_squared_text
from svmdesk.phrasing.tuning import score_name

_LEAST_SPAN = 0.02  # the least range of accuracy that an axis or the shading covers
_LOWEST_R_SQUARED = -0.2  # lower scores would only flatten the rest of a chart
_CONTRAST = 3  # the power that spreads out the shades of the better cells


def accuracy_chart(sweep: Sweep, trials: Sequence[Trial], C: float) -> Chart:
    """Training and held-out scores against C for one γ's trials, with a cursor at C."""
    x = np.log10([trial.C for trial in trials])
    training = np.array([trial.training_score for trial in trials])
    mean, error = training, np.zeros(len(x))
    if sweep.split is not None:
        mean, error = np.array([(trial.score, trial.error) for trial in trials]).T
    low, high = min((mean - error).min(), training.min()), max((mean + error).max(), training.max())
    is_share = sweep.task == "classify"
    low = low if is_share else max(low, min(_LOWEST_R_SQUARED, high - 1))
    room = 0.06 * (high - low) + _LEAST_SPAN / 2
    title = f"{score_name(sweep.balanced, sweep.task).capitalize()} against C{_at_gamma(trials)}"
    best = sweep.best

    def draw(box: Box, style: Style) -> Drawn:
        palette = style.palette
        dashed, solid = style.pen(palette.faint, 1.6, 4, 3), style.pen(palette.positive, 2)
        key = [LegendEntry(dashed, "training")]
        key += [LegendEntry(solid, "held out ± SE")] if sweep.split is not None else []
        key += [LegendEntry(_star(style), "suggested")] if best in trials else []
        up = Axis(
            "", low - room, min(high + room, 1.004 + room / 4), "percent" if is_share else "plain"
        )
        drawn = frame(box, style, title, _cost_axis(sweep), up, key)
        pixels = drawn.viewport.pixels
        shapes: list[Shape] = [Curve(pixels(np.column_stack([x, training])), dashed)]
        if sweep.split is not None:
            band = np.column_stack([[*x, *x[::-1]], [*(mean + error), *(mean - error)[::-1]]])
            shapes.append(Polygon(pixels(band), palette.positive, 0.2))
            shapes.append(Curve(pixels(np.column_stack([x, mean])), solid))
        marks = _cursor(C, drawn.viewport, style)
        if best is not None and best in trials:
            position = np.array([[math.log10(best.C), best.score]])
            marks.append(Markers(pixels(position), _star(style)))
        return drawn.holding(shapes, marks)

    return draw


def sizes_chart(sweep: Sweep, trials: Sequence[Trial], C: float) -> Chart:
    """The margin, the slack and the support vectors against C, on a log scale."""
    x = np.log10([trial.C for trial in trials])
    with np.errstate(divide="ignore"):
        sizes = np.log10([(t.margin, t.total_slack, t.support_count) for t in trials]).T
    finite = np.append(sizes[np.isfinite(sizes)], 0)
    up = Axis("", float(finite.min()) - 0.3, float(finite.max()) + 0.3, "powers")
    margin = "margin" if trials[0].machine_count == 1 else "least margin"
    margin, subject = (margin, "Margin") if sweep.task == "classify" else ("2/‖w‖", "Flatness")
    names = margin, "Σξ", "support"

    def draw(box: Box, style: Style) -> Drawn:
        palette, pen = style.palette, style.pen
        pens = pen(palette.accent, 2), pen(palette.alarm, 2, 4, 2), pen(palette.ink, 2, 1, 2)
        key = [LegendEntry(own, name) for own, name in zip(pens, names, strict=True)]
        key += [LegendEntry(pen(palette.faint, 1), "soft = hard")] if sweep.hard_from else []
        title = f"{subject} and slack against C{_at_gamma(trials)}"
        drawn = frame(box, style, title, _cost_axis(sweep), up, key)
        pixels = drawn.viewport.pixels
        shapes: list[Shape] = [
            Curve(pixels(np.column_stack([x, values])[np.isfinite(values)]), own)
            for own, values in zip(pens, sizes, strict=True)
        ]
        if sweep.hard_from:
            ends = np.column_stack([np.full(2, math.log10(sweep.hard_from)), [up.low, up.high]])
            shapes.append(Segments(pixels(ends).reshape(1, 4), pen(palette.faint, 1)))
        return drawn.holding(shapes, _cursor(C, drawn.viewport, style))

    return draw


def heat_map(sweep: Sweep, C: float, gamma: float) -> Chart:
    """A cell's centre is at the grid indices of its C and γ. The model in use is outlined."""
    scored = [(trial, trial.score) for trial in sweep.trials if trial.held_out]
    low, high = (extreme((score for _, score in scored), default=0) for extreme in (min, max))
    is_share = sweep.task == "classify"
    low = low if is_share else max(low, min(_LOWEST_R_SQUARED, high - 1))
    across, up = (
        Axis(name, -0.5, len(values) - 0.5, names=[(i, number(v)) for i, v in enumerate(values)])
        for name, values in (("C", sweep.costs), ("γ", sweep.gammas))
    )
    best, is_on_grid = sweep.best, C in sweep.costs and gamma in sweep.gammas

    def draw(box: Box, style: Style) -> Drawn:
        title = f"Held-out {score_name(sweep.balanced, sweep.task)}" + ", in %" * is_share
        frame_pen = style.pen(style.palette.ink, 2)
        in_use = Symbol("square", 11 * style.zoom, None, frame_pen)
        key = [LegendEntry(_star(style), "suggested")]
        key += [LegendEntry(in_use, "in use")] if is_on_grid else []
        drawn, cells, marks = frame(box, style, title, across, up, key), [], list[Shape]()
        for trial, score in scored:
            cell = sweep.costs.index(trial.C), sweep.gammas.index(trial.gamma)
            depth = 0.06 + 0.94 * (max(0, score - low) / max(high - low, _LEAST_SPAN)) ** _CONTRAST
            text = f"{100 * score:.1f}" if is_share else r_squared_text(score)
            cells.append(Cell(*cell, style.palette.positive, depth, text))
            if trial is best:
                corner = drawn.viewport.pixels(np.array([cell]) + 0.5)  # clear of the number
                marks.append(Markers(corner + np.array([-6, 6]) * style.zoom, _star(style)))
        if is_on_grid:
            cell = sweep.costs.index(C), sweep.gammas.index(gamma)
            marks.insert(0, outlined(cell, drawn.viewport, frame_pen))
        return drawn.holding(cell_shapes(cells, drawn.viewport, style), marks)

    return draw


def _cost_axis(sweep: Sweep) -> Axis:
    return Axis("C", math.log10(sweep.costs[0]) - 0.1, math.log10(sweep.costs[-1]) + 0.1, "powers")


def _cursor(C: float, view: Viewport, style: Style) -> list[Shape]:
    return vertical_marker(math.log10(C), view, style) if C else []


def _star(style: Style) -> Symbol:
    return Symbol(
        "star", 11 * style.zoom, style.palette.negative, style.pen(style.palette.ink, 0.7)
    )


def _at_gamma(trials: Sequence[Trial]) -> str:
    return "" if trials[0].gamma is None else f", γ = {number(trials[0].gamma)}"
