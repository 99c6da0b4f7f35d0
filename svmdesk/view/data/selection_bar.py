"""The controls under the list of columns, which change all the selected columns at once."""

from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QWidget

from svmdesk.data.document import Document
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.plan.plan import Role
from svmdesk.data.wording import counted, quoted
from svmdesk.phrasing.column_summary import kinds_to_offer
from svmdesk.view.data.attempt import Attempt
from svmdesk.view.data.columns_view import roles_for
from svmdesk.view.widgets.plain import (
    FAINT,
    combo_box,
    fill_layout,
    label,
    line_edit,
    mark_entered,
    set_combo_items,
)
from svmdesk.workspace import choosing

_T = TypeVar("_T")

_SEPARATOR = ";"  # a comma may be a decimal mark


class SelectionBar(QWidget):
    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self._attempt = attempt
        self._columns: list[int] = []
        self.title = label()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.role = combo_box("Role of the selected columns", lambda _: self._choose_role())
        self.kind = combo_box("Kind of the selected columns", lambda _: self._choose_kind())
        self._missing_title = label("Read as a gap", FAINT)
        self.missing = line_edit("Codes that mean a gap")
        self.missing.setToolTip("Values that mean “missing”, such as -999; unknown")
        self.missing.editingFinished.connect(self._choose_missing)
        self.keep_case = QCheckBox("Case matters")
        self.keep_case.setToolTip("Whether letter case tells values apart, as in AA, Aa and aa")
        self.keep_case.clicked.connect(
            lambda on: attempt(choosing.use_letter_case, self._columns, on)
        )
        controls = self.role, self.kind, self._missing_title, self.missing, self.keep_case
        layout = fill_layout(QHBoxLayout(self), self.title, *controls)
        layout.setContentsMargins(12, 5, 12, 5)
        layout.setStretch(0, 1)
        line = self.fontMetrics().height()
        for box, width in ((self.role, 6.5), (self.kind, 9.5), (self.missing, 8)):
            box.setMaximumWidth(round(width * line))
            layout.setStretchFactor(box, 1)
        for box in (self.role, self.kind):
            box.setPlaceholderText("various")

    def show_selection(self, document: Document, columns: list[int]) -> None:
        self._columns, plan = columns, document.plan
        self.setVisible(bool(columns))
        if not columns:
            return
        name = quoted(document.table.columns[columns[0]].name)
        self.title.setText(f"{counted(len(columns), 'column')} selected" if columns[1:] else name)
        kinds = [plan.kinds[index] for index in columns if index != plan.label]
        for box, items, value in (
            (
                self.role,
                [(str(role), str(role)) for role in roles_for(len(columns))],
                _shared(str(plan.role(index)) for index in columns),
            ),
            (
                self.kind,
                [(title, kind) for kind, title in kinds_to_offer(document.table, columns).items()],
                _shared(kind.spelling for kind in kinds),
            ),
        ):
            set_combo_items(box, items, value)  # with no such item, the box says "various"
        codes = _shared(kind.missing for kind in kinds)
        self.missing.setText(f"{_SEPARATOR} ".join(codes or ()))
        self.missing.setPlaceholderText("various" if codes is None else "such as -999")
        for control in (self.kind, self._missing_title, self.missing):
            control.setVisible(bool(kinds))
        texts = [i for i in columns if isinstance(plan.kinds[i], CategoryKind)]
        self.keep_case.setVisible(bool(texts))
        self.keep_case.setChecked(all(plan.kinds[index].keeps_case for index in texts))

    def _choose_role(self) -> None:
        self._attempt(choosing.use_role, self._columns, Role(self.role.currentData()))

    def _choose_kind(self) -> None:
        self._attempt(choosing.use_kind, self._columns, self.kind.currentData())

    def _choose_missing(self) -> None:
        if self.missing.isModified():
            mark_entered(self.missing)
            codes = self.missing.text().split(_SEPARATOR)
            self._attempt(choosing.use_missing_codes, self._columns, codes)


def _shared(values: Iterable[_T]) -> _T | None:
    """The one value that all have, or None if they differ."""
    different = set(values)
    return different.pop() if len(different) == 1 else None
