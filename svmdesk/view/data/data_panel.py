"""The Data panel: the chosen label and features, what was left out, and the reading options."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QVBoxLayout

from svmdesk.analysis.analysis import NEEDS_A_W
from svmdesk.data.plan.roles import guess_roles
from svmdesk.data.table import Table
from svmdesk.data.wording import counted
from svmdesk.model.errors import InputError
from svmdesk.view.data.class_choosers import ClassChoosers
from svmdesk.view.data.columns_model import ColumnsModel
from svmdesk.view.shell.remedies import ENCODINGS
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    button,
    combo_box,
    fill_layout,
    label,
    line_edit,
    row,
    set_combo_items,
    show_text,
)
from svmdesk.view.widgets.row_table import RowTable
from svmdesk.workspace import choosing
from svmdesk.workspace.editing import keep_two_features
from svmdesk.workspace.workspace import Workspace

_MAX_VISIBLE_ROWS = 12
_BEST_TWO_TIP = "Keep the two numbers that weigh most"


class DataPanel(Panel):
    read_again = Signal(object)  # asks to read the file again with these ReadOptions

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.doubts = label(role=ALARM, name="Guesses")
        self.confirm = button("The guess is right", self._confirm_guesses)
        self.sheet = self._read_option_chooser("Sheet", "sheet")
        self.header = self._read_option_chooser("First row", "header")
        self.decimal = self._read_option_chooser("Decimal mark", "decimal")
        self.encoding = self._read_option_chooser("Encoding", "encoding")
        self.transpose = self._read_option_chooser("Where the points are", "transpose")
        self._form, self._read_options_form = QFormLayout(), QFormLayout()
        self._form.addRow("Sheet", self.sheet)
        self.classes = ClassChoosers(workspace, self._form, self._show_error)
        self._read_options_form.addRow("First row", self.header)
        self._read_options_form.addRow("Decimals", self.decimal)
        self._read_options_form.addRow("Encoding", self.encoding)
        self._read_options_form.addRow("A point is", self.transpose)
        self._columns_model = ColumnsModel(self)
        self._columns_model.feature_toggled.connect(self._column_ticked)
        self.columns = RowTable(self._columns_model, "Columns")
        self.search = line_edit("Find a column", "Find a column")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._list_columns)
        self.best_two = button("Best two", lambda: keep_two_features(workspace))
        self.numbers = button(
            "Numbers", lambda: self._use_features(self._usable(text=False)), "Use no text"
        )
        self.every = button(
            "All",
            lambda: self._use_features(self._usable(text=True)),
            "Use numbers and text, but no identifiers",
        )
        self.fill_gaps = QCheckBox("Fill gaps, and keep their rows")
        self.fill_gaps.setToolTip(
            "A missing number is the median; missing text is a value of its own"
        )
        self.fill_gaps.clicked.connect(lambda on: choosing.fill_gaps(workspace, on))
        self.notes = label(name="Rows and columns")
        heading = row(label("Use", FAINT), self.best_two, self.numbers, self.every)
        parts = self.doubts, self.confirm, self._form, heading, self.search, self.columns
        fill_layout(
            QVBoxLayout(self), *parts, self.fill_gaps, self.notes, self._read_options_form, None
        )
        self._refresh_key: object = None

    def refresh(self) -> None:
        figure = self.workspace.figure
        analysis, document = figure.analysis, figure.analysis.document
        key = analysis.selection, document.doubts, document.settings.kernel
        if self._refresh_key == key:
            return
        self._refresh_key = key
        show_text(self.doubts, "\n".join(doubt.problem for doubt in document.doubts))
        self.confirm.setVisible(bool(document.doubts))
        self.classes.show_choices(analysis)
        has_many = len(analysis.table.columns) > _MAX_VISIBLE_ROWS
        self.search.setVisible(has_many)
        if not has_many:
            self.search.clear()
        self._list_columns()
        plan = document.plan
        numeric = self._usable(text=False)
        can_drop_features = len(plan.features) > max(2, len(plan.text))
        self.best_two.setEnabled(can_drop_features and document.settings.is_linear)
        self.best_two.setToolTip(_BEST_TWO_TIP if document.settings.is_linear else NEEDS_A_W)
        self.numbers.setEnabled(bool(numeric) and plan.features != numeric)
        self.every.setEnabled(plan.features != self._usable(text=True))
        self.fill_gaps.setChecked(plan.fill)
        rows = counted(document.row_count - len(document.edits.removed), "row")
        used = f"{analysis.dataset.count:,} of {rows} used."
        self.notes.setText("\n".join([used, *(note.text for note in figure.table_notes)]))
        self._show_read_options(analysis.table)

    def _list_columns(self) -> None:
        analysis = self.workspace.figure.analysis
        self._columns_model.show_columns(analysis.document, analysis.table, self.search.text())
        self.columns.fit_rows(_MAX_VISIBLE_ROWS, 8.6, 3.2)

    def _show_read_options(self, table: Table) -> None:
        set_combo_items(self.sheet, [(name, name) for name in table.sheets], table.sheet)
        set_combo_items(self.header, [("column names", True), ("data", False)], table.has_header)
        set_combo_items(self.decimal, [("point: 1.5", "."), ("comma: 1,5", ",")], table.decimal)
        set_combo_items(self.transpose, [("a row", False), ("a column", True)], table.transposed)
        source = self.workspace.source
        encoding = (source and source.options.encoding) or "cp1252"
        set_combo_items(self.encoding, list(ENCODINGS.items()), encoding)
        self._form.setRowVisible(self.sheet, len(table.sheets) > 1)
        is_grid = table.transposed or any(c.position is not None for c in table.columns[:2])
        for control in (self.header, self.decimal, self.transpose):
            self._read_options_form.setRowVisible(control, source is not None and is_grid)
        has_encoding_choice = source is not None and bool(table.encoding or source.options.encoding)
        self._read_options_form.setRowVisible(self.encoding, has_encoding_choice)

    def _confirm_guesses(self) -> None:
        self.workspace.change("Confirm", replace(self.workspace.document, doubts=()))

    def _show_error(self, message: str) -> None:
        self._refresh_key = None
        self.refresh()
        show_text(self.doubts, message)
        self._refresh_key = None

    def _column_ticked(self, column: int, is_used: bool) -> None:
        features = set(self.workspace.document.plan.features)
        self._use_features(features | {column} if is_used else features - {column})

    def _usable(self, *, text: bool) -> tuple[int, ...]:
        table, plan = self.workspace.document.table, self.workspace.document.plan
        usable = sorted(guess_roles(table, plan).features)
        return tuple(index for index in usable if text or plan.kinds[index].is_plain_number)

    def _use_features(self, features: Iterable[int]) -> None:
        if self.workspace.document.table is self.workspace.figure.analysis.document.table:
            try:
                choosing.use_features(self.workspace, features)
            except InputError as error:
                self._show_error(str(error))

    def _read_option_chooser(self, name: str, option: str) -> QComboBox:
        combo = combo_box(name, lambda _: self._reread(option, combo.currentData()))
        return combo

    def _reread(self, option: str, value: Any) -> None:
        source, table = self.workspace.source, self.workspace.document.table
        in_use = {
            "sheet": table.sheet,
            "header": table.has_header,
            "decimal": table.decimal,
            "encoding": source and source.options.encoding,
            "transpose": table.transposed,
        }
        if source is not None and value != in_use[option]:
            self.read_again.emit(replace(source.options, **{option: value}))
        self._refresh_key = None
        self.refresh()  # show the old option until the file has been read with the new one
