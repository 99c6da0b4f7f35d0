"""A form for one row, with an editor that suits each column's kind."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from svmdesk.analysis.new_rows import Field, Fields
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.spelling import any_number
from svmdesk.data.wording import counted
from svmdesk.phrasing.notation import number
from svmdesk.view.widgets.flat import FlatComboBox
from svmdesk.view.widgets.plain import (
    FAINT,
    elided,
    escape_tool_tip,
    fill_layout,
    label,
    line_edit,
    mark_entered,
    scroll_area,
)
from svmdesk.view.widgets.surfaces import GAP

MOST_FIELDS = 40  # of more columns, the others are found by name
_MOST_CHOICES = 200  # a longer list is completed while typing
_NAME_WIDTH, _HINT_WIDTH = 8, 9  # the most, in line heights
_MISSING = "(missing)"
_LONGEST_LIMIT = 7


class _Choice(FlatComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the form, and must not change the cells that pass beneath it."""
        event.ignore()


class RowForm(QWidget):
    edited = Signal(int, str)  # a field's position among the model's columns, and its new text

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[int, QLineEdit | QComboBox] = {}
        self.search = line_edit("Find a column")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._build)
        self._area = scroll_area(QWidget())
        self._area.viewport().setAutoFillBackground(False)
        self._fields: Fields | None = None
        self._leading: Sequence[int] = ()
        self._text_of: Callable[[int], str] = str
        fill_layout(QVBoxLayout(self), self.search, self._area).setContentsMargins(0, 0, 0, 0)
        self.search.hide()

    def show_fields(
        self, fields: Fields | None, leading: Sequence[int], text_of: Callable[[int], str]
    ) -> None:
        """If there are too many to show, `leading` are the positions that come first."""
        is_wide = fields is not None and len(fields) > MOST_FIELDS
        self._text_of, leading = text_of, leading if is_wide else ()
        if fields is self._fields and leading == self._leading:
            self._fill()
            return
        self._fields, self._leading = fields, leading
        self.search.setVisible(is_wide)
        self.search.setPlaceholderText(f"Find one of {counted(len(fields or ()), 'column')}")
        self._build()

    def _positions(self) -> list[int]:
        if (fields := self._fields) is None:
            return []
        if len(fields) > MOST_FIELDS and self.search.text().strip():
            return fields.matching(self.search.text(), MOST_FIELDS)
        first = range(min(len(fields), MOST_FIELDS))
        return list(dict.fromkeys([*self._leading, *first]))[:MOST_FIELDS]

    def _build(self) -> None:
        sheet, metrics, self.editors = QWidget(), self.fontMetrics(), {}
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for line, position in enumerate(self._positions()):
            assert self._fields is not None
            field = self._fields[position]
            editor = self.editors[position] = self._editor(field, position)
            editor.setAccessibleName(field.name)
            hint = _hint(field)
            editor.setAccessibleDescription(hint)
            name = label(elided(field.name, metrics, _NAME_WIDTH * metrics.height()))
            name.setToolTip(escape_tool_tip(field.name))
            grid.addWidget(name, line, 0)
            grid.addWidget(editor, line, 1, 1, 1 if hint else 2)
            if hint:
                note = label(elided(hint, metrics, _HINT_WIDTH * metrics.height()), FAINT)
                note.setToolTip(escape_tool_tip(f"In training: {hint}"))
                grid.addWidget(note, line, 2)
        grid.setRowStretch(len(self.editors), 1)
        self._area.takeWidget().deleteLater()
        self._area.setWidget(sheet)
        sheet.setAutoFillBackground(False)
        self._fill()

    def _editor(self, field: Field, position: int) -> QLineEdit | QComboBox:
        if 0 < len(field.choices) <= _MOST_CHOICES:
            combo = _Choice()
            combo.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            combo.setSizeAdjustPolicy(combo.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            combo.setMinimumContentsLength(4)
            for text in (*field.choices, ""):
                combo.addItem(text or _MISSING, text)
            combo.activated.connect(lambda index: self.edited.emit(position, combo.itemData(index)))
            return combo
        box = line_edit(field.name, _MISSING)
        box.setMaxLength(1 << 30)
        if field.choices:
            completer = QCompleter(list(field.choices), box)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.activated.connect(partial(self.edited.emit, position))
            box.setCompleter(completer)
        box.textEdited.connect(partial(self.edited.emit, position))
        box.editingFinished.connect(partial(mark_entered, box))
        return box

    def _fill(self) -> None:
        for position, editor in self.editors.items():
            text = self._text_of(position)
            if isinstance(editor, QComboBox):
                assert self._fields is not None
                if (index := editor.findData(text)) < 0:  # as the file spells it, or a new value
                    index = len(self._fields[position].choices) + 1
                    editor.removeItem(index)
                    editor.addItem(text, text)
                editor.setCurrentIndex(index)
            elif editor.text() != text:
                editor.setText(text)
                editor.setCursorPosition(0)


def _hint(field: Field) -> str:
    """The range that training had. A list of choices, and free text, need none."""
    if not field.limits or field.choices:
        return counted(len(field.choices), "value") if len(field.choices) > _MOST_CHOICES else ""
    if not isinstance(field.kind, NumberKind):
        return " to ".join(limit[: len("2024-01")] for limit in field.limits)

    def short(text: str) -> str:
        value = any_number(text)
        return text if len(text) <= _LONGEST_LIMIT or "%" in text or not value else number(value, 3)

    return f"{' to '.join(map(short, field.limits))} {field.kind.unit}".strip()
