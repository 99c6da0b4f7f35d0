"""A scene as a slide: its title, its picture with any view beside it, and its caption."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmdesk.data.document import ViewState
from svmdesk.data.lesson import Script
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.companions.sketch import wrapped
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.page import page_of
from svmdesk.drawing.shapes import Box, Measure, Shape, Text
from svmdesk.drawing.style import LIGHT, Style
from svmdesk.phrasing.lesson import with_whole_formulas

WIDTH, HEIGHT = 1280.0, 720.0

_MARGIN = 44
_TITLE, _CAPTION, _FOOT = 32, 20, 14  # font sizes
_LINE = 1.38
_ZOOM = 1.3
_PLOT_SHARE = 0.6  # of the width, beside another view
_LONE_PLOT_SHARE = 0.72


@dataclass(frozen=True, eq=False)
class Slide:
    script: Script
    number: int  # of its scene
    figure: Figure
    view: ViewState
    scores: Sequence[str] = ()  # they follow the caption


def slide_parts(slide: Slide, measure: Measure) -> list[tuple[float, float, list[Shape]]]:
    """Shapes, each lot with how far across and down it stands."""
    style, room = Style(LIGHT, measure, _ZOOM).in_view(slide.view), WIDTH - 2 * _MARGIN

    def written(text: str, left: float, y: float, size: float) -> Text:
        return Text(left + measure(text, size) / 2, y, text, LIGHT.ink, size)

    def lines_within(width: float) -> list[str]:
        return [line for text in paragraphs for line in wrapped(text, width, _CAPTION, style)]

    title, caption = slide.script.title, with_whole_formulas(slide.script.caption)
    paragraphs = [caption] if caption else []
    if slide.scores:
        paragraphs += (
            ["", *slide.scores] if slide.view.beside is None else ["; ".join(slide.scores)]
        )
    size = min(_TITLE, _TITLE * room // max(measure(title, _TITLE), 1))
    words: list[Shape] = [
        written(title, _MARGIN, 1.35 * _TITLE, size),
        Text(WIDTH - _MARGIN / 2, HEIGHT - _MARGIN / 2, str(slide.number), LIGHT.faint, _FOOT),
    ]
    top, bottom, line = 2.4 * _TITLE, HEIGHT - 0.7 * _MARGIN, _LINE * _CAPTION
    if slide.view.beside is None:  # the caption takes the place of a view
        width = room * _LONE_PLOT_SHARE if paragraphs else room
        lines = lines_within(room - width - _CAPTION)
        left, first = _MARGIN + width + _CAPTION, top + 2 * line
    else:
        width = room * _PLOT_SHARE
        lines = lines_within(room)
        left, first = _MARGIN, bottom - line * (len(lines) - 0.5)
        bottom = first - line
        box = Box(_MARGIN + width, top, room - width, bottom - top)
        words += companion_sketch(slide.figure, slide.view, box, style).shapes
    words += [written(text, left, first + line * row, _CAPTION) for row, text in enumerate(lines)]
    plot = page_of(slide.figure, slide.view, measure, width=width, height=bottom - top, zoom=_ZOOM)
    return [(0, 0, words), (_MARGIN, top, plot.shapes)]
