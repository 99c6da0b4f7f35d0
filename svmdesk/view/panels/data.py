"""What was chosen in the table, open to change, and what was passed over."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QListWidgetItem, QVBoxLayout

from svmdesk.data.choices import (
    Choices,
    default_features,
    identifier_suspects,
    numeric_columns,
    with_label,
)
from svmdesk.data.classes import class_key
from svmdesk.data.label_rules import classes_in
from svmdesk.data.table import Table
from svmdesk.data.wording import counted
from svmdesk.model.errors import InputError
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.view.panels.panel import Panel
from svmdesk.view.widgets.plain import ALARM, FAINT, button, chooser, fill, label, row, show_text
from svmdesk.workspace.editing import keep_two_features
from svmdesk.workspace.workspace import Workspace

_COLUMN = Qt.ItemDataRole.UserRole
_Check = Qt.CheckState


class DataPanel(Panel):
    read_again = Signal(object)  # with these ReadOptions

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.doubts = label(role=ALARM, name="Guesses")
        self.confirm = button(
            "The guess is right", lambda: self._choose("Confirm", workspace.document.choices)
        )
        self.label = chooser("Label column", self._label_chosen)
        self.positive = chooser("The +1 class", self._positive_chosen)
        self.negative = chooser("The −1 class", self._negative_chosen)
        self.swap = button("Swap", self._swap, "Swap the +1 and the −1 class")
        self.features = QListWidget()
        self.features.setAccessibleName("Features")
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.features.itemChanged.connect(self._features_chosen)
        self.best_two = button(
            "Best two", lambda: keep_two_features(workspace), "Keep the two that weigh most"
        )
        self.every = button("All", self._keep_all, "Use every column of numbers but identifiers")
        self.sheet = chooser("Sheet", lambda _: self._reread(sheet=self.sheet.currentData()))
        self.header = chooser("First row", lambda _: self._reread(header=self.header.currentData()))
        self.decimal = chooser(
            "Decimal mark", lambda _: self._reread(decimal=self.decimal.currentData())
        )
        self.notes = label(name="Rows and columns")
        self._form = QFormLayout()
        self._form.addRow("Sheet", self.sheet)
        self._form.addRow("Label", self.label)
        self._form.addRow("● +1", self.positive)
        self._form.addRow("■ −1", row(self.negative, self.swap))
        self._reading = QFormLayout()
        self._reading.addRow("First row", self.header)
        self._reading.addRow("Decimals", self.decimal)
        heading = row(label("Features", FAINT), None, self.best_two, self.every)
        parts = (
            self.doubts,
            self.confirm,
            self._form,
            heading,
            self.features,
            self.notes,
            self._reading,
        )
        fill(QVBoxLayout(self), *parts, None)
        self._shown: object = None

    def refresh(self) -> None:
        analysis = self.workspace.figure.analysis
        document, table = analysis.document, analysis.table
        if self._shown == (analysis.selection, document.doubts):
            return
        self._shown = analysis.selection, document.doubts
        show_text(self.doubts, "\n".join(doubt.problem for doubt in document.doubts))
        self.confirm.setVisible(bool(document.doubts))
        choices = document.choices
        _offer(
            self.label, [(c.name, index) for index, c in enumerate(table.columns)], choices.label
        )
        classes = {
            class_key(c.name): (f"{c.name}  ({c.count:,})", c.name)
            for c in classes_in(table, choices.label)
        }
        for name in filter(None, (choices.positive, choices.negative)):
            classes[class_key(name)] = classes.get(class_key(name), (name,))[0], name
        _offer(self.positive, list(classes.values()), choices.positive)
        rest = [("all the rest", None)] * (len(classes) > 2 or choices.negative is None)
        _offer(self.negative, [*classes.values(), *rest], choices.negative)
        self.swap.setEnabled(choices.negative is not None or len(classes) == 2)
        self._list_features(table, choices)
        rows = counted(document.row_count - len(document.edits.removed), "row")
        used = f"{len(analysis.points.y):,} of {rows} used."
        self.notes.setText("\n".join([used, *table_notes(analysis)]))
        _offer(self.sheet, [(name, name) for name in table.sheets], table.sheet)
        _offer(self.header, [("column names", True), ("data", False)], table.has_header)
        _offer(self.decimal, [("point: 1.5", "."), ("comma: 1,5", ",")], table.decimal)
        self._form.setRowVisible(self.sheet, len(table.sheets) > 1)
        for control in (self.header, self.decimal):
            self._reading.setRowVisible(
                control, self.workspace.source is not None and not table.sparse
            )

    def _list_features(self, table: Table, choices: Choices) -> None:
        columns = sorted({*numeric_columns(table), *choices.features} - {choices.label})
        suspects, features = identifier_suspects(table, choices), self.features
        features.blockSignals(True)
        while features.count() > len(columns):
            features.takeItem(0)
        for place, index in enumerate(columns):
            item = features.item(place) or QListWidgetItem(features)
            warning = "   ⚠ identifier?" if index in suspects else ""
            item.setText(table.columns[index].name + warning)
            item.setData(_COLUMN, index)
            item.setCheckState(_Check.Checked if index in choices.features else _Check.Unchecked)
        features.blockSignals(False)
        features.setFixedHeight(min(len(columns), 8) * features.sizeHintForRow(0) + 6)
        self.best_two.setEnabled(len(choices.features) > 2)
        self.every.setEnabled(choices.features != default_features(table, choices.label))

    def _ticked_columns(self) -> tuple[int, ...]:
        items = (self.features.item(place) for place in range(self.features.count()))
        return tuple(item.data(_COLUMN) for item in items if item.checkState() == _Check.Checked)

    def _choose(self, title: str, choices: Choices) -> None:
        document = self.workspace.document
        if document.table is self.workspace.figure.analysis.document.table and (
            choices != document.choices or document.doubts
        ):
            self.workspace.change(title, replace(document, choices=choices, doubts=()))

    def _revise(self, title: str, **values: Any) -> None:
        self._choose(title, replace(self.workspace.document.choices, **values))

    def _refuse(self, message: str) -> None:
        self._shown = None
        self.refresh()
        show_text(self.doubts, message)
        self._shown = None

    def _label_chosen(self, index: int) -> None:
        analysis = self.workspace.figure.analysis
        try:
            choices = with_label(analysis.table, analysis.document.choices, index)
        except InputError:
            name = analysis.table.columns[index].name
            self._refuse(
                f"“{name}” cannot be the label: it needs two classes, and a feature beside it."
            )
        else:
            self._choose("Choose the label", choices)

    def _positive_chosen(self, _index: int) -> None:
        name = self.positive.currentData()
        if name == self.workspace.document.choices.negative:
            self._swap()
        else:
            self._revise("Choose the +1 class", positive=name)

    def _negative_chosen(self, _index: int) -> None:
        name, choices = self.negative.currentData(), self.workspace.document.choices
        if name != choices.positive:
            self._revise("Choose the −1 class", negative=name)
        elif self.swap.isEnabled():
            self._swap()
        else:
            self._refuse(f"“{name}” is the +1 class. Choose another +1 class first.")

    def _swap(self) -> None:
        choices = self.workspace.document.choices
        negative = choices.negative or self.workspace.figure.analysis.points.negative
        self._revise("Swap the classes", positive=negative, negative=choices.positive)

    def _features_chosen(self) -> None:
        if features := self._ticked_columns():
            self._revise("Choose features", features=features)
        else:
            self._refuse("At least one feature is needed. Tick another before you untick this one.")

    def _keep_all(self) -> None:
        document = self.workspace.document
        if features := default_features(document.table, document.choices.label):
            self._revise("Choose features", features=features)

    def _reread(self, **values: Any) -> None:
        source, table = self.workspace.source, self.workspace.document.table
        in_use = {"sheet": table.sheet, "header": table.has_header, "decimal": table.decimal}
        if source is not None and not values.items() <= in_use.items():
            self.read_again.emit(replace(source.options, **values))
        self._shown = None
        self.refresh()  # it shows what is in use until the new reading has succeeded


def _offer(combo: QComboBox, items: Sequence[tuple[str, object]], current: object) -> None:
    combo.clear()
    for place, (text, value) in enumerate(items):
        combo.addItem(text, value)
        if value == current:
            combo.setCurrentIndex(place)
