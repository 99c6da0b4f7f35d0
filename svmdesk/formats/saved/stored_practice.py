"""The question of a practice project, as JSON."""

from typing import Any

from svmdesk.data.sheet_options import SheetOptions, SheetTask
from svmdesk.formats.saved.json_checks import of_type, require

_MAX_TEXT_LENGTH = 1000  # far longer text would stall the label that shows it


def practice_as_json(options: SheetOptions) -> dict[str, Any]:
    return {
        "title": options.title,
        "tasks": [task.value for task in options.letters],
        "hint": options.hint,
        "number": options.number,
        "student": options.student,
    }


def practice_from_json(described: Any) -> SheetOptions:
    title, number, student = (
        of_type(str, described[key])[:_MAX_TEXT_LENGTH] for key in ("title", "number", "student")
    )
    tasks = frozenset(map(SheetTask, of_type(list, described["tasks"])))
    require(bool(tasks))
    return SheetOptions(title, tasks, of_type(bool, described["hint"]), number, student)
