"""Writes a class's marks as CSV or as a workbook."""

import csv
import io
from pathlib import Path

from svmdesk.data.spelling import escape_formula
from svmdesk.data.table import number_text
from svmdesk.export.workbook import workbook_kind, write_workbook
from svmdesk.formats.atomic import write_text
from svmdesk.formats.overwriting import FileKind, header_matches
from svmdesk.homework.marking.gradebook import Gradebook
from svmdesk.model.errors import InputError

_DESCRIPTION = "a gradebook as svmdesk writes it"
# The workbook comes first, as a spreadsheet that opens the CSV file turns 1/4 into a date.
GRADEBOOK_KINDS = {
    ".xlsx": workbook_kind(_DESCRIPTION),
    ".csv": FileKind(_DESCRIPTION, header_matches("exercise,.*,mark [^,]*,percent,feedback")),
}


def gradebook_kind(path: Path) -> FileKind:
    """Raises InputError if no gradebook has this ending."""
    if kind := GRADEBOOK_KINDS.get(path.suffix.lower()):
        return kind
    raise InputError(f"{path.name}: the name of a gradebook must end in .csv or .xlsx.")


def write_gradebook(path: Path, gradebook: Gradebook) -> None:
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, *_table(gradebook), len(gradebook.entries))
    else:
        write_text(path, [gradebook_csv(gradebook)], for_excel=True)


def gradebook_csv(gradebook: Gradebook) -> str:
    text, (header, rows) = io.StringIO(), _table(gradebook)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(escape_formula(c) if isinstance(c, str) else number_text(c) for c in row)
    return text.getvalue()


def _table(gradebook: Gradebook) -> tuple[list[str], list[list[str | float]]]:
    names = gradebook.answers
    owner = ["exercise", "student"] if gradebook.has_students else ["exercise"]
    rows: list[list[str | float]] = []
    for entry in gradebook.entries:
        typed = [entry.exercise, entry.student][: len(owner)]
        typed += [entry.cells.get(name, "") for name in names]
        figures = [*map(entry.mark, names), entry.percent]
        rows.append([*typed, *("" if f is None else round(f, 1) for f in figures), entry.feedback])
    return [*owner, *names, *(f"mark {name}" for name in names), "percent", "feedback"], rows
