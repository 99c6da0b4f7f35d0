"""The answers that a student hands in for each task, and the marks that a task is worth."""

from svmdesk.data.sheet_options import SheetOptions, SheetTask
from svmdesk.model.settings import Settings

# These names head the columns of a table of responses, so they are public.
TASK_OF_ANSWER = {
    "w1": SheetTask.BOUNDARY,
    "w2": SheetTask.BOUNDARY,
    "b": SheetTask.BOUNDARY,
    "margin": SheetTask.BOUNDARY,
    "alpha": SheetTask.ALPHA,
    "support_vectors": SheetTask.ALPHA,
    "new_class": SheetTask.CLASSIFY,
}
WEIGHTS = ("w1", "w2")


def possible_answers(settings: Settings) -> list[str]:
    """The answers that a problem has. With a kernel there is no w."""
    return [name for name in TASK_OF_ANSWER if settings.is_linear or name not in WEIGHTS]


def answers_asked(options: SheetOptions, settings: Settings) -> list[str]:
    return [name for name in possible_answers(settings) if TASK_OF_ANSWER[name] in options.tasks]


def marks_for(task: SheetTask, settings: Settings) -> int:
    """One mark for each answer. A task that asks only for working has one mark too."""
    return sum(TASK_OF_ANSWER[name] is task for name in possible_answers(settings)) or 1
