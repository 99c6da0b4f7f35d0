"""Copies the selected cells of any table to the clipboard."""

import csv
import io
from itertools import groupby

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTableView

from svmdesk.data.spelling import escape_formula, is_number

_MOST_CELLS = 10_000  # each is worked out on request, and a list of columns may have millions


def copy_selection(table: QTableView) -> str:
    """Copy the cells as they are shown, separated by tabs. Returns what to tell the user."""
    selection = table.selectionModel().selection()
    parts = map(selection.at, range(selection.count()))
    if sum(part.width() * part.height() for part in parts) > _MOST_CELLS:
        return f"Nothing was copied. Select at most {_MOST_CELLS:,} cells."
    cells = sorted(table.selectedIndexes(), key=lambda cell: (cell.row(), cell.column()))
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        map(_cell_text, row) for _, row in groupby(cells, QModelIndex.row)
    )
    QGuiApplication.clipboard().setText(text.getvalue())
    return "Copied the selected cells."


def _cell_text(cell: QModelIndex) -> str:
    text = " ".join(str(cell.data() or "").split())
    figure = text.replace("−", "-")  # a spreadsheet does not read the typographic minus sign
    return figure if is_number(figure) else escape_formula(text)
