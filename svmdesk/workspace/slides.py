"""Solves a lesson's scenes for their slides. Any thread may call this, and it needs no window."""

from dataclasses import replace

from svmdesk.analysis.analysis import Analysis, solved, unsolved
from svmdesk.analysis.curves import learning_curve_of
from svmdesk.analysis.evaluation import evaluate, explained
from svmdesk.analysis.unanswered import unanswered
from svmdesk.data.lesson import Lesson, LessonScene
from svmdesk.drawing.captions.layout import caption_hints
from svmdesk.drawing.companions.charts import Results
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.trials import with_trial
from svmdesk.drawing.slide import Slide
from svmdesk.model.errors import InputError, NotCertified
from svmdesk.model.tuning.sweep import Sweep
from svmdesk.phrasing.companions import why_no_machine
from svmdesk.phrasing.live_values import shows_held_out
from svmdesk.runtime.progress import Progress, subtask
from svmdesk.workspace.scenes import with_answer_hidden
from svmdesk.workspace.seen_grid import grid_inputs, grid_of


def slides_of(lesson: Lesson, progress: Progress) -> list[Slide]:
    share = 1 / len(lesson.scenes)
    return [
        slide
        for index, scene in enumerate(lesson.scenes)
        for slide in scene_slides(scene, index + 1, subtask(progress, index * share, share))
    ]


def scene_slides(scene: LessonScene, number: int, progress: Progress) -> list[Slide]:
    """A slide for each press of Page Down: for each line that is revealed, then for the answer.

    The answer to a practice exercise gets none.
    """
    scene = replace(scene, script=scene.script.without_directions)
    first = last = answered_slide(scene, number, progress)
    if scene.view.answer_hidden:
        first = Slide(scene, number, figure_of(unanswered(last.figure.analysis)))
    slides = [replace(first, revealed_lines=count) for count in range(scene.script.steps + 1)]
    return [*slides, last] if scene.view.answer_hidden and not scene.is_practice else slides


def answered_slide(
    scene: LessonScene, number: int, progress: Progress, earlier: Slide | None = None
) -> Slide:
    """The scene with all revealed. A similar, `earlier` slide lends a start and its orientation."""
    view, before = scene.view, earlier.figure if earlier else None
    analysis = solved(unsolved(scene.document), before.analysis if before else None, progress)
    analysis = analysis.with_pair(view.pair)
    figure = with_trial(figure_of(analysis, before), view.trial, view.fold, progress)
    answered = replace(scene, view=with_answer_hidden(view, False, figure))
    has_same_grid = earlier and grid_inputs(earlier.scene.document) == grid_inputs(scene.document)
    sweep = earlier.results.sweep if earlier and has_same_grid else None
    results = _results(scene, analysis, sweep, progress)
    return Slide(answered, number, figure, results, scene.script.steps)


def export_remark(lesson: Lesson) -> str:
    """What the author of slides or of a web page should know about them. It may be empty."""
    numbered = list(enumerate(lesson.scenes, 1))
    hints = [f"Scene {n}: {hint}" for n, s in numbered for hint in caption_hints(s.script.caption)]
    exercises = [
        f"Scene {number} is a practice exercise, so its answer was left out."
        for number, scene in numbered
        if scene.is_practice
    ]
    return " ".join(hints[:1] + exercises[:1])


def _results(
    scene: LessonScene, analysis: Analysis, sweep: Sweep | None, progress: Progress
) -> Results:
    """Only what the scene shows is computed. `sweep` is its grid, if that is known already."""
    tab = scene.stage.tab if scene.stage.page == "evaluate" else None
    evaluation = curve = None
    try:
        if tab == "sweep" or (tab is None and scene.view.beside == "grid"):
            sweep = sweep or list(grid_of(analysis, progress))[-1]
        if analysis.model is None:
            reason = why_no_machine(analysis.with_pair(None), is_hidden=False)
            return Results(sweep=sweep, obstacle="" if sweep else reason)
        if tab is not None or shows_held_out(scene.script, scene.view):
            evaluation = evaluate(analysis, None, progress)
            evaluation = explained(evaluation, progress) if tab == "importance" else evaluation
        if tab == "learning":
            curve = list(learning_curve_of(analysis, progress))[-1]
    except (InputError, NotCertified) as error:  # such as too few points to hold any out
        return Results(evaluation, sweep, obstacle="" if sweep else str(error))
    return Results(evaluation, sweep, curve)
