"""Text layout that the terminal reports share."""

import textwrap
from collections.abc import Iterable, Sequence

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import counted, listed
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.tasks.classification import Classification
from svmdesk.phrasing.notation import percent
from svmdesk.phrasing.task_wording import wording_of

_MAX_FEATURES_NAMED = 6


def heading(analysis: Analysis) -> list[str]:
    data = analysis.all_points
    return [
        f"{analysis.table.name}: {counted(data.count, 'point')}; "
        f"features {listed(data.features[:_MAX_FEATURES_NAMED], len(data.features))}",
        _classes(data.classification)
        if analysis.has_classes
        else wording_of(data.task).label(data.task),
    ]


def _classes(task: Classification) -> str:
    sized = [f"{name} ({size:,})" for name, size in zip(task.classes, task.sizes, strict=True)]
    classes = listed(sized) if len(sized) > 2 else f"+1 is {sized[1]}, −1 is {sized[0]}"
    return f"label {task.label}: {classes}"


def accuracy_with_baseline(confusion: Confusion) -> str:
    baseline = percent(confusion.baseline)
    largest = "larger" if len(confusion.sizes) == 2 else "largest"
    return f"{percent(confusion.accuracy)} (always guessing the {largest} class: {baseline})"


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def note_lines(notes: Iterable[str]) -> list[str]:
    return [textwrap.fill(f"Note: {note}", 100, subsequent_indent=" " * 6) for note in notes]


def paragraphs(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
