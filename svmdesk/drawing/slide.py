"""Lays out a lesson's scene as a slide: title, picture, optional companion view and caption."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmdesk.data.lesson import Script
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.companions.sketch import wrapped
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import page_of
from svmdesk.drawing.shapes.primitives import Box, Measure, Shape, Text
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.phrasing.lesson import with_unbreakable_formulas

WIDTH, HEIGHT = 1280.0, 720.0

_MARGIN = 44
_TITLE_SIZE, _CAPTION_SIZE, _FOOTER_SIZE = 32, 20, 14  # font sizes
_LINE_HEIGHT = 1.38  # line height, in font sizes
_ZOOM = 1.3
_PLOT_SHARE = 0.6  # the plot's share of the width, next to a companion view
_LONE_PLOT_SHARE = 0.72  # its share next to a caption


@dataclass(frozen=True, eq=False)
class Slide:
    script: Script
    number: int  # the scene's number, printed in the corner
    figure: Figure
    view: ViewState
    scores: Sequence[str] = ()  # lines of text that follow the caption


def slide_parts(slide: Slide, measure: Measure) -> list[tuple[float, float, list[Shape]]]:
    """The slide as groups of shapes, each with its (x, y) offset on the slide."""
    style, content_width = Style(LIGHT, measure, _ZOOM).in_view(slide.view), WIDTH - 2 * _MARGIN

    def left_aligned(text: str, left: float, y: float, size: float) -> Text:
        return Text(left + measure(text, size) / 2, y, text, LIGHT.ink, size)

    def lines_within(width: float) -> list[str]:
        return [line for text in paragraphs for line in wrapped(text, width, _CAPTION_SIZE, style)]

    title, caption = slide.script.title, with_unbreakable_formulas(slide.script.caption)
    paragraphs = [caption] if caption else []
    if slide.scores:
        paragraphs += (
            ["", *slide.scores] if slide.view.beside is None else ["; ".join(slide.scores)]
        )
    size = min(_TITLE_SIZE, _TITLE_SIZE * content_width // max(measure(title, _TITLE_SIZE), 1))
    shapes: list[Shape] = [
        left_aligned(title, _MARGIN, 1.35 * _TITLE_SIZE, size),
        Text(
            WIDTH - _MARGIN / 2, HEIGHT - _MARGIN / 2, str(slide.number), LIGHT.faint, _FOOTER_SIZE
        ),
    ]
    top, bottom, line = 2.4 * _TITLE_SIZE, HEIGHT - 0.7 * _MARGIN, _LINE_HEIGHT * _CAPTION_SIZE
    if slide.view.beside is None:  # with no companion view, the caption goes beside the plot
        width = content_width * _LONE_PLOT_SHARE if paragraphs else content_width
        lines = lines_within(content_width - width - _CAPTION_SIZE)
        left, first = _MARGIN + width + _CAPTION_SIZE, top + 2 * line
    else:
        width = content_width * _PLOT_SHARE
        lines = lines_within(content_width)
        left, first = _MARGIN, bottom - line * (len(lines) - 0.5)
        bottom = first - line
        box = Box(_MARGIN + width, top, content_width - width, bottom - top)
        shapes += companion_sketch(slide.figure, slide.view, box, style).shapes
    shapes += [
        left_aligned(text, left, first + line * row, _CAPTION_SIZE)
        for row, text in enumerate(lines)
    ]
    plot = page_of(slide.figure, slide.view, measure, width=width, height=bottom - top, zoom=_ZOOM)
    return [(0, 0, shapes), (_MARGIN, top, plot.shapes)]
