"""Lays out a lesson's scene as a slide: its title, what it shows, and its caption."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from svmdesk.data.lesson import LessonScene
from svmdesk.drawing.captions.layout import CaptionLayout, lay_out_caption
from svmdesk.drawing.charts.frame import Chart
from svmdesk.drawing.companions.charts import NO_RESULTS, Results, page_charts
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.companions.sketch import footnotes, notice
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.highlights import Highlights
from svmdesk.drawing.picture.page import page_of
from svmdesk.drawing.shapes.primitives import Box, Measure, Shape, Text
from svmdesk.drawing.shapes.style import LIGHT, Palette, Style
from svmdesk.phrasing.captions import live_names
from svmdesk.phrasing.companions import HIDDEN
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.lesson import held_out_lines
from svmdesk.phrasing.live_values import Subject, live_values, widest_values

WIDTH, HEIGHT = 1280.0, 720.0

_MARGIN, _GAP = 44, 20
_TITLE_SIZE, _LONE_TEXT_SIZE, _FOOTER_SIZE = 32, 30, 14  # font sizes
_CAPTION_SIZE, _BESIDE_SIZE = 22, 25  # a caption under the figure, and one beside it
_ZOOM = 1.3
_PLOT_SHARE = 0.58  # the plot's share of the width, next to a companion view
_LONE_PLOT_SHARE = 0.62  # its share next to a caption
_CAPTION_SHARE = 0.38  # the most of the height that a caption under the figure takes


class Part(NamedTuple):
    """Shapes, with their offset on the slide or in the figure."""

    x: float
    y: float
    shapes: list[Shape]


@dataclass(frozen=True, eq=False)
class Slide:
    """One step of a scene. If the scene's view hides the answer, the figure does not hold it."""

    scene: LessonScene
    number: int  # the scene's number, printed in the corner
    figure: Figure
    results: Results = NO_RESULTS
    revealed_lines: int = 0

    @cached_property
    def highlights(self) -> Highlights:
        return Highlights.of(self.scene.stage, self.figure)

    @property
    def shows_picture(self) -> bool:
        """It does for the Predict page too, as a scene holds no rows to predict."""
        return self.scene.stage.page in ("picture", "predict")

    @cached_property
    def charts(self) -> list[Chart]:
        """Those that take the place of the picture."""
        return page_charts(self.scene.stage, self.figure.analysis, self.results)

    @property
    def why_no_chart(self) -> str:
        if self.scene.view.answer_hidden:
            return HIDDEN
        return self.results.obstacle or "This tab has nothing to show for these data."

    @cached_property
    def values(self) -> dict[str, str]:
        """The caption's live values."""
        marked, evaluation = self.highlights, self.results.evaluation
        error = self.figure.trial.error if self.figure.trial else ""
        subject = Subject(self.figure.analysis, marked.selected, marked.probe, evaluation, error)
        return live_values(live_names(self.scene.script.caption), subject)

    @property
    def scores(self) -> list[str]:
        """The training and held-out scores, if the scene shows them."""
        analysis = self.figure.analysis
        if "held_out" not in self.scene.script.controls or analysis.model is None:
            return []
        return held_out_lines(analysis, self.results.evaluation, "none")


def slide_parts(slide: Slide, measure: Measure) -> list[Part]:
    scene, top = slide.scene, 2.4 * _TITLE_SIZE
    script, body = scene.script, Box(_MARGIN, top, WIDTH - 2 * _MARGIN, HEIGHT - _GAP * 1.5 - top)
    size = min(_TITLE_SIZE, _TITLE_SIZE * body.width // max(measure(script.title, _TITLE_SIZE), 1))
    corner = WIDTH - _MARGIN / 2, HEIGHT - _MARGIN / 2
    title_x = _MARGIN + measure(script.title, size) / 2
    frame: list[Shape] = [
        Text(title_x, 1.35 * _TITLE_SIZE, script.title, LIGHT.ink, size),
        Text(*corner, str(slide.number), LIGHT.faint, _FOOTER_SIZE),
    ]

    def laid_out(width: float, height: float, size: float) -> tuple[CaptionLayout, float]:
        """The caption, and the height that it may take whatever its values are."""
        widest = widest_values(slide.values)
        room = lay_out_caption(script.caption, widest, width, size, LIGHT, measure, height)
        own = lay_out_caption(script.caption, slide.values, width, room.size, LIGHT, measure)
        return own, max(room.height, own.height)

    width, height = body.width, body.height
    if script.is_text_only:
        caption, _ = laid_out(body.width, body.height - 2 * _GAP, _LONE_TEXT_SIZE)
        x, y = body.left, top + 2 * _GAP
    elif scene.view.beside is None and slide.shows_picture:
        width *= _LONE_PLOT_SHARE if script.caption else 1
        caption, _ = laid_out(body.width - width - _GAP, body.height - 2 * _GAP, _BESIDE_SIZE)
        x, y = body.left + width + _GAP, top + 1.7 * _GAP
    else:
        caption, room = laid_out(body.width, _CAPTION_SHARE * body.height, _CAPTION_SIZE)
        height -= room + _GAP / 2
        x, y = body.left, body.bottom - room
    shown = figure_parts(slide, width, height, measure)
    return [
        Part(0, 0, frame),
        *(Part(body.left + part.x, top + part.y, part.shapes) for part in shown),
        Part(x, y, caption.shapes(slide.values, script.line_count(slide.revealed_lines))),
    ]


def figure_parts(
    slide: Slide,
    width: float,
    height: float,
    measure: Measure,
    zoom: float = _ZOOM,
    palette: Palette = LIGHT,
) -> list[Part]:
    """All that a scene shows but its title and caption, in an area of this size."""
    scene, figure, view = slide.scene, slide.figure, slide.scene.view
    if scene.script.is_text_only:
        return []
    style, box = Style(palette, measure, zoom).in_view(view), Box(0, 0, width, height)
    if not slide.shows_picture:
        return [Part(0, 0, _chart_shapes(slide, box, style))]
    shapes = list[Shape]()
    if "held_out" in scene.script.controls:  # the room is kept while the answer is hidden
        shapes, box = footnotes([("; ".join(slide.scores), palette.ink)], box, style)
    if view.beside is not None:
        width *= _PLOT_SHARE
        beside = Box(width, 0, box.width - width, box.height)
        selected = slide.highlights.selected
        shapes += companion_sketch(figure, view, beside, style, selected, slide.results).shapes
    plot = page_of(
        figure,
        view,
        measure,
        width=width,
        height=box.height,
        zoom=zoom,
        highlights=slide.highlights,
        palette=palette,
    )
    return [Part(0, 0, plot.shapes), Part(0, 0, shapes)]


def _chart_shapes(slide: Slide, box: Box, style: Style) -> list[Shape]:
    """The charts of the scene's page, above any evaluation's first sentence and score."""
    results, charts = slide.results, slide.charts
    if not charts:
        return notice(slide.why_no_chart, box, style).shapes
    shapes = list[Shape]()
    if results.evaluation is not None:
        lead = phrasing_of(results.evaluation).lead
        notes = (lead.sentence, style.palette.ink), (lead.headline, style.palette.faint)
        shapes, box = footnotes(notes, box, style)
    width = min(box.width / len(charts), 1.7 * box.height)
    left = (box.width - width * len(charts)) / 2
    for index, chart in enumerate(charts):
        shapes += chart(Box(left + index * width, 0, width, box.height), style).shapes
    return shapes
