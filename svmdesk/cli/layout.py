"""Text layout that the terminal reports share."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import islice

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import counted, listed
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.parts import WordEncoding
from svmdesk.model.tasks.classification import Classification
from svmdesk.phrasing.notation import percent
from svmdesk.phrasing.task_wording import wording_of
from svmdesk.phrasing.telling_words import WORDS_HEADING, word_rows

_MAX_FEATURES_NAMED = 6


def heading(analysis: Analysis) -> list[str]:
    data, names = analysis.all_points, list[str]()
    for column, part, features in islice(analysis.encoder.layout(), _MAX_FEATURES_NAMED):
        of_words = f"{counted(part.width, 'word')} of {analysis.encoder.columns[column]}"
        names += [of_words] if isinstance(part, WordEncoding) else data.features[features]
    words = [p.width for p, *_ in analysis.encoder.parts if isinstance(p, WordEncoding)]
    count = len(data.features) - sum(words) + len(words)
    return [
        f"{analysis.table.name}: {counted(data.count, 'point')}; "
        f"features {listed(names[:_MAX_FEATURES_NAMED], count)}",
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


def word_lines(model: Model) -> list[str]:
    """The telling words of free text, if the model has any."""
    rows = word_rows(model)
    return [f"{WORDS_HEADING}:", *columns(rows)] if rows else []
