"""Turns the selected cells of any table into text for the clipboard."""

import csv
import io
from itertools import groupby

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QTableView

from svmdesk.data.spelling import escape_formula, is_number


def selected_text(table: QTableView) -> str:
    """The cells as they are shown, separated by tabs. None of them can run as a formula."""
    cells = sorted(table.selectedIndexes(), key=lambda cell: (cell.row(), cell.column()))
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        map(_cell_text, row) for _, row in groupby(cells, QModelIndex.row)
    )
    return text.getvalue()


def _cell_text(cell: QModelIndex) -> str:
    text = " ".join(str(cell.data() or "").split())
    figure = text.replace("−", "-")  # a spreadsheet does not read the typographic minus sign
    return figure if is_number(figure) else escape_formula(text)
