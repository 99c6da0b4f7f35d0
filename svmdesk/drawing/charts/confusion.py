"""The confusion matrix: a row for each true class, and a column for each predicted one."""

from collections.abc import Sequence

import numpy as np

from svmdesk.drawing.charts.cells import Cell, cell_shapes, outlined
from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.learning.confusion import Confusion

_FAINTEST = 0.12  # the least shading of a cell with any rows, so that a single error shows
_MOST_ROOMY = 5  # with more classes, the cells are packed
_WIDEST_NAME = 9  # in font sizes


def confusion_chart(
    confusion: Confusion, classes: Sequence[str], picked: tuple[int, int] | None = None
) -> Chart:
    """A cell's centre is at (predicted, true), as class indices. `picked` is outlined."""
    count = len(classes)
    shares = confusion.counts / np.maximum(confusion.counts.sum(axis=1, keepdims=True), 1)

    def draw(box: Box, style: Style) -> Drawn:
        names = list(enumerate(classes))
        if count > 2 and not _fit_across(classes, box, style):  # number the columns instead
            upward = [(index, f"{index + 1}  {name}") for index, name in names]
            across = [(index, str(index + 1)) for index, _ in names]
        else:
            upward = across = names
        axes = (
            Axis("predicted", -0.5, count - 0.5, names=across),
            Axis("truly", count - 0.5, -0.5, names=upward),
        )
        drawn, palette = frame(box, style, "Confusion matrix", *axes), style.palette
        cells = [
            Cell(
                predicted,
                truth,
                palette.accent if truth == predicted else palette.alarm,
                _FAINTEST + (1 - _FAINTEST) * float(shares[truth, predicted]) if rows else 0.0,
                f"{rows:,}" if rows or count <= 10 else "",
            )
            for (truth, predicted), rows in np.ndenumerate(confusion.counts)
        ]
        marks = [] if picked is None else [outlined(picked, drawn.viewport, style.boundary_pen)]
        return drawn.holding(cell_shapes(cells, drawn.viewport, style), marks)

    return draw


def confusion_size(
    confusion: Confusion, classes: Sequence[str], style: Style
) -> tuple[float, float]:
    """The width and height that its numbers and names need. It can be drawn smaller too."""
    font, count = style.font, len(classes)
    name = min(max(style.measure(each, font) for each in classes), _WIDEST_NAME * font)
    figure = style.measure(f"{confusion.counts.max():,}", font + 1)
    width, height = figure + 0.6 * font, 1.4 * font
    if count <= _MOST_ROOMY:
        width, height = max(figure + 2 * font, name + 0.8 * font, 4 * font), 2.5 * font
    left = name + (2 * font if count > _MOST_ROOMY else 0)  # the names may then be numbered
    return max(count * width + 4.2 * font + left, 2.5 * left), count * height + 5.6 * font


def _fit_across(classes: Sequence[str], box: Box, style: Style) -> bool:
    widest = max(style.measure(name, style.font) for name in classes)
    return (
        widest <= style.measure("50", style.font)
        or (widest + 4) * (len(classes) + 1) < box.width - 4 * style.font
    )
