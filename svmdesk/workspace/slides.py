"""Solves each scene of a lesson for its slides."""

from svmdesk.analysis.analysis import Analysis, solved, unsolved
from svmdesk.analysis.evaluation import evaluate
from svmdesk.analysis.unanswered import unanswered
from svmdesk.data.lesson import Lesson
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.slide import Slide
from svmdesk.model.errors import InputError
from svmdesk.phrasing.lesson import held_out_lines
from svmdesk.runtime.progress import Progress, subtask
from svmdesk.workspace.scenes import with_answer_hidden


def slides_of(lesson: Lesson, progress: Progress) -> list[Slide]:
    """One slide for each scene. Any thread may call this.

    A scene that hides its answer gives two slides: first without the answer, then with it.
    """
    slides, share = [], 1 / len(lesson.scenes)
    for index, scene in enumerate(lesson.scenes):
        step, view = subtask(progress, index * share, share), scene.view
        analysis = solved(unsolved(scene.document), None, step).with_pair(view.pair)
        figure = figure_of(analysis)
        if view.answer_hidden:
            slides.append(Slide(scene.script, index + 1, figure_of(unanswered(analysis)), view))
            view = with_answer_hidden(view, False, figure)
        scores = _held_out_summary(analysis, step) if "held_out" in scene.script.controls else []
        slides.append(Slide(scene.script, index + 1, figure, view, scores))
    return slides


def _held_out_summary(analysis: Analysis, progress: Progress) -> list[str]:
    if analysis.model is None:
        return []
    try:
        return held_out_lines(analysis, evaluate(analysis, None, progress))
    except InputError:  # too few points to hold any out
        return held_out_lines(analysis, None, "none")
