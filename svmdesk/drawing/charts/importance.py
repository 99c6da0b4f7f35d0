"""The columns that matter most, as bars."""

import numpy as np

from svmdesk.drawing.charts.frame import Axis, Chart, Drawn, frame
from svmdesk.drawing.shapes.primitives import Box, Polygon, Segments, Shape
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.evaluation.importance import Importance

_ROW = 1.45  # a bar's row height, in font sizes
_WORDS = 6  # the height that the title and the axis take, in font sizes
_TALLEST_ROW = 3.2  # in font sizes, so that two bars do not fill the chart
_HALF_BAR = 0.34


def importance_chart(importance: Importance, meaning: str, *, is_share: bool = False) -> Chart:
    """A bar chart of as many of the top columns as fit, the strongest first."""

    def draw(box: Box, style: Style) -> Drawn:
        room = max(1, int((box.height / style.font - _WORDS) / _ROW))
        names, values = importance.names[:room], importance.values[:room]
        total = len(importance.names)
        low, high = min(0.0, float(values.min())), max(0.0, float(values.max()))
        span = high - low or 1.0
        high = low + span
        across = Axis(
            meaning, low - 0.02 * span, high + 0.04 * span, "percent" if is_share else "plain"
        )
        height = min(box.height, (_WORDS + _TALLEST_ROW * len(values)) * style.font)
        box = Box(box.left, box.top, box.width, height)
        up = Axis("", len(values) - 0.4, -0.6, names=list(enumerate(names)), name_share=0.55)
        title = "What matters" + (f": the {room} strongest of {total:,}" if total > room else "")
        title = "What matters: the strongest words" if importance.kind == "words" else title
        drawn, palette = frame(box, style, title, across, up), style.palette
        pixels, bars = drawn.viewport.pixels, list[Shape]()
        for index, value in enumerate(values.tolist()):
            top, bottom = index - _HALF_BAR, index + _HALF_BAR
            corners = np.array([[0, top], [value, top], [value, bottom], [0, bottom]])
            colour = palette.positive if value > 0 else palette.negative
            is_grey = names[index] in importance.undirected
            bars.append(Polygon(pixels(corners), palette.faint if is_grey else colour))
        zero = pixels(np.array([[0, up.low], [0, up.high]])).reshape(1, 4)
        return drawn.holding([*bars, Segments(zero, style.pen(palette.faint))])

    return draw
