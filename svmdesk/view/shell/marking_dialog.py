"""The dialog that marks a class's responses, and shows and saves the gradebook."""

from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QVBoxLayout,
    QWidget,
)

from svmdesk.data.wording import counted
from svmdesk.export.gradebook import GRADEBOOK_KINDS, gradebook_kind, write_gradebook
from svmdesk.homework.marking.feedback import TITLES
from svmdesk.homework.marking.gradebook import Entry, Gradebook, mark_class
from svmdesk.model.errors import InputError
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.exercise_dialog import LAST_SET
from svmdesk.view.shell.path_field import PathField
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    fill_layout,
    heading,
    label,
    scroll_area,
    show_text,
)
from svmdesk.view.widgets.row_table import RowTable
from svmdesk.view.widgets.surfaces import GAP, Card

_SIZE = 920, 660
_MARKS = {1.0: "1", 0.5: "½", 0.0: "0"}
_SHORT_TITLES = TITLES | {"margin": "d", "support_vectors": "SVs", "new_class": "Class"}
_NAME_WIDTH, _MARK_WIDTH, _CARD_HEIGHT, _FEEDBACK_HEIGHT = 10, 2.7, 7, 4  # in line heights
_ABOUT = (
    "Choose a set of exercises, and a table of the students' answers: the set's responses.csv "
    "filled in, or a form's export with the same headings."
)


def ask_for_marking(parent: QWidget) -> None:
    """Open the dialog. It is reused, so that it keeps the paths that were last entered."""
    dialog = parent.findChild(MarkingDialog) or MarkingDialog(parent)
    if dialog.folder.is_empty:
        dialog.folder.box.setText(str(QSettings().value(LAST_SET, "")))
    dialog.open()


class MarkingDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mark Answers")
        self._gradebook: Gradebook | None = None
        self.folder = PathField(
            "Folder of exercises", "The folder with answers.csv", is_folder=True
        )
        self.responses = PathField("Table of responses", "A CSV file or a workbook")
        form = QFormLayout()
        for title, field in (("&Exercises", self.folder), ("&Responses", self.responses)):
            form.addRow(title, field)
            field.box.textChanged.connect(lambda: self._show(None))
            field.chosen.connect(self._mark_if_ready)
        self._about = label(_ABOUT, name="About marking")
        self.status = label(name="Status of the marking")
        self.summary = heading(name="Summary of the marks")
        self.mistakes, self.notes = label(name="Commonest mistakes"), label(name="Notes")
        self.feedback = label(name="Feedback for the selected student")
        self.model = QStandardItemModel(self)
        self.table = RowTable(self.model, "Gradebook")
        self.table.selectionModel().currentRowChanged.connect(self._show_feedback)
        self._results = self._lay_out_results()
        buttons, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.mark = buttons.addButton("&Mark", roles.AcceptRole)
        self.save = buttons.addButton("&Save…", roles.ActionRole)
        buttons.addButton(QDialogButtonBox.StandardButton.Close)
        self.mark.clicked.connect(self._mark)
        self.save.clicked.connect(self._save)
        buttons.rejected.connect(self.reject)
        self._layout = fill_layout(
            QVBoxLayout(self), self._about, form, self._results, self.status, None, buttons
        )
        self._layout.setStretchFactor(self._results, 1000)
        self._show(None)
        self.resize(_SIZE[0], self.sizeHint().height())

    def reject(self) -> None:
        self._show(None)  # the files may have changed by the time that it opens again
        super().reject()

    def _lay_out_results(self) -> QWidget:
        line, cards = self.fontMetrics().height(), QHBoxLayout()
        for title, text in (("Commonest mistakes", self.mistakes), ("To look into", self.notes)):
            cards.addWidget(Card(label(title, bold=True), _scrolling(text, _CARD_HEIGHT * line)), 1)
        results, feedback = QWidget(), _scrolling(self.feedback, _FEEDBACK_HEIGHT * line)
        layout = fill_layout(QVBoxLayout(results), self.summary, cards, self.table, feedback)
        layout.setContentsMargins(0, GAP, 0, 0)
        layout.setStretchFactor(self.table, 1)
        self.table.setEditTriggers(RowTable.EditTrigger.NoEditTriggers)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.verticalHeader().setDefaultSectionSize(line + 7)
        return results

    def _mark_if_ready(self) -> None:
        if not (self.folder.is_empty or self.responses.is_empty):
            self._mark()

    def _mark(self) -> None:
        self._show(None)
        try:
            work = partial(mark_class, self.folder.path(), self.responses.path())
        except InputError as error:
            self._refuse(error)
            return
        if gradebook := dialogs.run_with_progress(self, "Marking", work, self._refuse):
            self._show(gradebook)
            if self.height() < _SIZE[1]:
                grown = self.geometry()
                grown.setHeight(_SIZE[1])
                grown.moveCenter(self.screen().availableGeometry().center())
                self.setGeometry(grown)
            self.table.setFocus()

    def _refuse(self, error: InputError) -> None:
        self.status.setForegroundRole(ALARM)
        show_text(self.status, str(error))

    def _show(self, gradebook: Gradebook | None) -> None:
        self._gradebook = gradebook
        self._results.setVisible(gradebook is not None)
        self._about.setVisible(gradebook is None)
        self.save.setEnabled(gradebook is not None)
        self.status.hide()
        self.model.clear()
        if gradebook is None:
            return
        self.summary.setText(gradebook.summary)
        mistakes = [
            f"{words} ({counted(n, 'student')})" for words, n in gradebook.commonest_mistakes
        ]
        self.mistakes.setText("\n".join(mistakes) or "None.")
        self.notes.setText("\n".join(gradebook.notes) or "Everyone handed in once.")
        titles = ["No.", "Student", *map(_SHORT_TITLES.__getitem__, gradebook.answers), "%"]
        self.model.setHorizontalHeaderLabels([*titles, "Feedback"])
        for column, name in enumerate(gradebook.answers, 2):
            self.model.horizontalHeaderItem(column).setToolTip(TITLES[name])
        for entry in gradebook.entries:
            self.model.appendRow(self._items(entry, gradebook.answers))
        header, line = self.table.horizontalHeader(), self.fontMetrics().height()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        for column in range(len(titles)):
            header.resizeSection(
                column, round(line * (_NAME_WIDTH if column == 1 else _MARK_WIDTH))
            )
        header.setSectionHidden(1, not gradebook.has_students)
        self.table.selectRow(0)

    def _items(self, entry: Entry, answers: list[str]) -> list[QStandardItem]:
        marks = [_MARKS[entry.outcomes[name].mark] if entry.outcomes else "" for name in answers]
        percent = "" if entry.percent is None else f"{entry.percent:.0f}"
        texts = entry.exercise, entry.student, *marks, percent, entry.feedback
        items = [QStandardItem(text) for text in texts]
        for item in (items[0], *items[2:-1]):
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        for item, mark in zip(items[2:], marks, strict=False):
            if mark != "1":
                item.setForeground(self.palette().brush(ALARM))
        if not entry.outcomes:
            for item in items:
                item.setForeground(self.palette().brush(FAINT))
        return items

    def _show_feedback(self) -> None:
        if self._gradebook is not None and (row := self.table.currentIndex().row()) >= 0:
            entry = self._gradebook.entries[row]
            typed = ";  ".join(
                f"{TITLES[n]}: {entry.cells[n]}" for n in TITLES if entry.cells.get(n)
            )
            self.feedback.setText(entry.feedback + (f"\nAs typed: {typed}" if typed else ""))

    def _save(self) -> None:
        assert self._gradebook is not None
        # The folder that was last used may be the handout, which goes to the students.
        folder = self.folder.path()
        stem, inputs = str(folder / f"{folder.name}-marks"), [self.responses.path()]
        path = dialogs.file_to_save(
            self, "Save the gradebook", stem, list(GRADEBOOK_KINDS), gradebook_kind, inputs
        )
        if path is None:
            return
        try:
            write_gradebook(path, self._gradebook)
        except InputError as error:
            self._refuse(error)
        else:
            self.status.setForegroundRole(FAINT)
            show_text(self.status, f"Wrote {path.name}.")


def _scrolling(text: QWidget, height: int) -> QWidget:
    """A text of any length, in a fixed height and on its parent's background."""
    holder = QWidget()
    fill_layout(QVBoxLayout(holder), text, None).setContentsMargins(0, 0, 0, 0)
    area = scroll_area(holder)
    area.setFixedHeight(height)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the keyboard can scroll it
    area.setAccessibleName(text.objectName())
    for widget in (holder, area.viewport()):
        widget.setAutoFillBackground(False)
    return area
