"""A scene's figure as SVG panels, laid out once for a wide screen and once for a phone."""

from collections.abc import Iterator
from html import escape

from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.picture.page import Page, page_of
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.drawing.slide import Slide
from svmdesk.export.lesson.svg import Definitions, elements, measure
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.lesson import readout

# A panel's width, height and zoom.
_ALONE, _ONE_OF_TWO, _NARROW = (720, 520, 1.15), (430, 500, 1.05), (350, 400, 1.0)
_MAX_MARKERS = 1500  # more points become a density image, which keeps the file small
_PADDING = 4


def figure_pieces(slide: Slide, shared: Definitions) -> Iterator[str]:
    """The figure's markup in pieces, many of which the scene's other frames repeat."""
    scene = slide.scene
    if scene.script.is_text_only:
        return
    count = 1 + (scene.view.beside is not None) if slide.shows_picture else len(slide.charts)
    for layout, size in (("wide", _ONE_OF_TWO if count > 1 else _ALONE), ("narrow", _NARROW)):
        yield f'<div class="{layout}">'
        for name, page in _panels(slide, *size):
            yield (
                f'<svg role="img" aria-label="{escape(name)}" '
                f'viewBox="0 0 {page.width:.0f} {page.height:.0f}">'
            )
            yield from elements(page.shapes, shared)
            yield "</svg>"
        yield "</div>"
    notes = "".join(f"<span>{escape(note)}</span> " for note in _notes(slide))
    yield f"<figcaption>{notes}</figcaption>"


def _panels(slide: Slide, width: int, height: int, zoom: float) -> Iterator[tuple[str, Page]]:
    figure, view = slide.figure, slide.scene.view
    style = Style(LIGHT, measure, zoom).in_view(view)
    box = Box(_PADDING, _PADDING, width - 2 * _PADDING, height - 2 * _PADDING)
    if not slide.shows_picture:
        is_plan = slide.scene.stage.page == "data"
        name = "The table's columns and their roles" if is_plan else "A chart of held-out results"
        for chart in slide.charts:
            yield name, Page(width, height, chart(box, style).shapes)
        return
    # On a phone the legend takes many rows, so the plot keeps its height and the panel grows.
    is_narrow = (width, height, zoom) == _NARROW
    plot = page_of(
        figure,
        view,
        measure,
        0.78 * width,
        _MAX_MARKERS,
        width=width,
        height=None if is_narrow else height,
        zoom=zoom,
        highlights=slide.highlights,
    )
    yield f"The points, by {' and '.join(filter(None, figure.titles))}", plot
    if view.beside is not None:
        selected = slide.highlights.selected
        sketch = companion_sketch(figure, view, box, style, selected, slide.results)
        yield f"The {view.beside} view", Page(width, height, sketch.shapes)


def _notes(slide: Slide) -> list[str]:
    """The main numbers, as full screen shows them."""
    results, is_hidden = slide.results, slide.scene.view.answer_hidden
    if slide.shows_picture:
        analysis = slide.figure.analysis
        if slide.scores or (analysis.model and slide.values):
            return slide.scores  # the caption quotes the numbers that the scene is about
        is_fold = slide.figure.trial and slide.figure.trial.fold
        lead_in = ["Trained on all the points:"] if is_fold else []
        return lead_in + readout(analysis, is_hidden=is_hidden).split("\n")
    if not slide.charts:
        return [slide.why_no_chart]
    if results.evaluation is None:
        return []
    lead = phrasing_of(results.evaluation).lead
    return [lead.sentence, lead.headline]
