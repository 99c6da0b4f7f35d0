"""The dialog that writes a set of exercises."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QProgressBar,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from svmdesk.data.sheet_options import SheetOptions, SheetTask
from svmdesk.homework.sets.folder import TEX, write_exercises
from svmdesk.homework.sets.handout import HANDOUT
from svmdesk.homework.sets.request import MAX_POINTS, MAX_SEED, ExerciseRequest, fewest_points
from svmdesk.homework.sets.roster import read_roster
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import parse_cost
from svmdesk.view.painting.sheet_formats import MOODLE, PDF
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.path_field import PathField
from svmdesk.view.widgets.plain import (
    ALARM,
    combo_box,
    fill_layout,
    label,
    line_edit,
    row,
    show_text,
)
from svmdesk.workspace.workspace import Workspace

LAST_SET = "exercises"  # the key in QSettings of the folder that was last written

_FORMATS = {"PDF": PDF, "LaTeX": TEX, "PDF, and a Moodle quiz": MOODLE}
_MAX_EXERCISES = 9999
_PROGRESS_STEPS = 1000


class _Cancelled(Exception):
    """The user has cancelled."""


def ask_for_exercises(parent: QWidget, workspace: Workspace) -> None:
    """Open the dialog. It is reused, so that it keeps the values that were last entered."""
    dialog = parent.findChild(ExerciseDialog) or ExerciseDialog(parent, workspace)
    dialog.open()


class ExerciseDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exercises")
        self._workspace = workspace
        self._is_writing = self._is_cancelled = False
        defaults = ExerciseRequest()
        self.count = _spin_box("How many", 1, _MAX_EXERCISES, 10)
        self.roster = PathField("Roster", "Optional: a table with the students in its first column")
        self.roster.box.textChanged.connect(lambda: self._update_fields())
        self.points = _spin_box("Points in each", 1, MAX_POINTS, defaults.points)
        self.seed = _spin_box("Seed", 0, MAX_SEED, defaults.seed)
        self.seed.setToolTip("The same seed gives the same exercises")
        self.margin = combo_box("Margin", self._update_fields)
        self.margin.addItems(["Hard", "Soft"])
        self.margin.setCurrentIndex(0 if workspace.document.settings.hard else 1)
        self.cost, self._cost_name = line_edit("C"), label("C")
        self.cost.setText("1")
        self.kernel = combo_box("Kernel", self._update_fields)
        self.kernel.addItems(["Linear", "Polynomial: (x·z + 1)²"])
        self.title = line_edit("Title", "Support vector machine")
        self.tasks = {task: QCheckBox() for task in SheetTask}
        for box in self.tasks.values():
            box.setChecked(True)
        self.hint = QCheckBox("Say which points are on the margin, and which have slack")
        self.format = combo_box("Format", self._update_fields)
        self.format.addItems(list(_FORMATS))
        self.folder = PathField("Folder", is_folder=True)
        self.folder.box.setText(str(_suggested_folder()))
        self.problem = label(role=ALARM, name="Problem with the exercises")
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.progress.setAccessibleName("Writing exercises")
        buttons = QDialogButtonBox()
        self.write = buttons.addButton("Write", QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = buttons.addButton(QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._write)
        buttons.rejected.connect(self.reject)
        self._form = self._build_form()
        about = label(
            "Each exercise is a different small problem whose answers are simple fractions. It "
            "gets a question, a practice project and a worked solution. The folder handout holds "
            "what students get, and answers.csv is the key.",
            name="About exercises",
        )
        fill_layout(
            QVBoxLayout(self), about, self._form, self.problem, self.progress, None, buttons
        )
        self.problem.hide()
        self.progress.hide()
        self._update_fields()

    def reject(self) -> None:
        self._is_cancelled = True
        if not self._is_writing:
            self.problem.hide()
            super().reject()

    def _build_form(self) -> QWidget:
        tasks = QGridLayout()
        for index, box in enumerate(self.tasks.values()):
            tasks.addWidget(box, *divmod(index, 2))
        widget = QWidget()
        form = QFormLayout(widget)
        form.setContentsMargins(0, 6, 0, 6)
        form.addRow("&Roster", self.roster)
        form.addRow("How &many", self.count)
        form.addRow("&Points in each", self.points)
        form.addRow("&Seed", self.seed)
        form.addRow("Margin", row(self.margin, self._cost_name, self.cost))
        form.addRow("&Kernel", self.kernel)
        form.addRow("&Title", self.title)
        form.addRow("Tasks", tasks)
        form.addRow("&Hint", self.hint)
        form.addRow("&Format", self.format)
        form.addRow("Fol&der", self.folder)
        return widget

    def _settings(self, C: float = 1.0) -> Settings:
        kernel = self.kernel.currentIndex()
        return Settings(self.margin.currentIndex() == 0, C, kernel="poly" if kernel else "linear")

    def _update_fields(self, _choice: int = 0) -> None:
        settings = self._settings()
        self.count.setEnabled(self.roster.is_empty)
        self.cost.setVisible(not settings.hard)
        self._cost_name.setVisible(not settings.hard)
        self.points.setMinimum(fewest_points(settings))
        for task, box in self.tasks.items():
            box.setText(task.topic(hard=settings.hard))

    def _order(self) -> ExerciseRequest:
        settings = self._settings()
        if not settings.hard:
            settings = self._settings(parse_cost(self.cost.text()))
        tasks = frozenset(task for task, box in self.tasks.items() if box.isChecked())
        brief = SheetOptions(self.title.text(), tasks, self.hint.isChecked())
        roster = None
        if not self.roster.is_empty:
            roster = read_roster(self.roster.path(), self._report_progress)
        count = len(roster.students) if roster else self.count.value()
        return ExerciseRequest(
            count, self.seed.value(), self.points.value(), settings, brief, roster
        )

    def _write(self) -> None:
        self._set_writing(True)
        try:
            folder, sheets = self.folder.path(), _FORMATS[self.format.currentText()]
            message = write_exercises(folder, self._order(), sheets, self._report_progress)
        except InputError as error:
            show_text(self.problem, str(error))
        except _Cancelled:
            show_text(self.problem, "Cancelled. Nothing was written.")
        else:
            dialogs.remember_folder(folder)
            QSettings().setValue(LAST_SET, str(folder))
            self.accept()
            if self.roster.is_empty:
                self._workspace.said.emit(message)
            else:  # how the roster was read must not pass unseen
                dialogs.show_message(self.parentWidget() or self, message, is_warning=False)
        finally:
            self._set_writing(False)

    def _set_writing(self, is_writing: bool) -> None:
        self._is_writing, self._is_cancelled = is_writing, False
        self._form.setEnabled(not is_writing)
        self.write.setEnabled(not is_writing)
        self.progress.setVisible(is_writing)
        self.progress.setValue(0)
        if is_writing:
            self.problem.hide()

    def _report_progress(self, fraction: float | None) -> None:
        """Sheets are painted on the main thread, so events are processed here, between sheets."""
        self.progress.setValue(max(self.progress.value(), round(_PROGRESS_STEPS * (fraction or 0))))
        QApplication.processEvents()
        if self._is_cancelled:
            raise _Cancelled


def _suggested_folder() -> Path:
    """It is never inside a handout, where students would find the solutions."""
    last = Path(str(QSettings().value("folder", Path.home())))
    return (last.parent.parent if last.name == HANDOUT else last) / "exercises"


def _spin_box(name: str, least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setAccessibleName(name)
    return box
