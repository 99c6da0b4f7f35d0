"""Solves a lesson's scenes for every position of their controls, and writes the web page.

Any thread may call this, and it needs no window.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from svmdesk.data.lesson import Lesson, LessonScene
from svmdesk.drawing.slide import Slide
from svmdesk.export.lesson.frames import Frame, Readings, SceneFrames
from svmdesk.export.lesson.page import lesson_html
from svmdesk.formats.atomic import write_text
from svmdesk.model.tuning.grids import cost_unit
from svmdesk.runtime.progress import Progress, subtask
from svmdesk.workspace.scene_controls import dials_of, turned
from svmdesk.workspace.seen_grid import SeenGrid, grid_inputs
from svmdesk.workspace.slides import answered_slide, scene_slides

_WEIGHT_OF_CONTROLS = 15  # about how many times longer a scene with controls takes


def write_lesson_page(path: Path, lesson: Lesson, title: str, progress: Progress) -> None:
    weights = [
        _WEIGHT_OF_CONTROLS if each.script.controls or each.view.beside else 1
        for each in lesson.scenes
    ]
    total = sum(weights)
    scenes = (
        _frames(scene, at + 1, subtask(progress, sum(weights[:at]) / total, weights[at] / total))
        for at, scene in enumerate(lesson.scenes)
    )
    html = lesson_html(title, scenes)
    progress(1.0)  # the last chance to cancel
    write_text(path, [html])


def _frames(scene: LessonScene, number: int, progress: Progress) -> SceneFrames:
    progress(0.0)
    slides = scene_slides(scene, number, subtask(progress, 0.0))
    last = slides[-1]
    if scene.is_practice:
        return SceneFrames(Frame(last))
    dials = dials_of(last)
    starts = tuple(dial.start for dial in dials)
    stored = Frame(last, turned(last.scene, dials, starts)[1])
    distinct: dict[tuple[int, ...], tuple[int, LessonScene, Readings]] = {}
    places = []
    for positions in product(*(range(len(dial.values)) for dial in dials)):
        progress(0.0)
        variant, readings = turned(last.scene, dials, positions)
        # The positions of a control that has no effect, as C under a hard margin, share a frame.
        key = tuple(starts[n] if readings[n] is None else at for n, at in enumerate(positions))
        places.append(distinct.setdefault(key, (len(distinct), variant, readings))[0])

    def frames() -> Iterator[Frame]:
        earlier = last
        for key, (index, variant, readings) in distinct.items():
            step = subtask(progress, index / len(distinct), 1 / len(distinct))
            step(0.0)
            if key == starts:
                yield stored
            else:
                earlier = answered_slide(_seen_in_grid(variant, last), number, step, earlier)
                yield Frame(earlier, readings)

    question = slides[0] if scene.view.answer_hidden else None
    controls = tuple(dial.control for dial in dials)
    return SceneFrames(stored, question, controls, tuple(places), frames())


def _seen_in_grid(variant: LessonScene, stored: Slide) -> LessonScene:
    """As in the window, a C or γ that is set with the grid in view has its score corrected."""
    if (sweep := stored.results.sweep) is None:
        return variant
    analysis, document = stored.figure.analysis, variant.document
    defaults = cost_unit(analysis.all_points, document.settings), analysis.default_gamma
    grid = SeenGrid(sweep, grid_inputs(analysis.document))
    return replace(variant, document=grid.recorded_in(document, *defaults))
