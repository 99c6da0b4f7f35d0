"""Asks for a scene's title, caption and controls."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QPlainTextEdit,
    QWidget,
)

from svmdesk.data.lesson import (
    CONTROLS,
    MAX_CAPTION_LENGTH,
    MAX_CONTROLS,
    MAX_TITLE_LENGTH,
    Script,
    control_applies,
)
from svmdesk.data.wording import counted
from svmdesk.model.tasks.task import Task
from svmdesk.view.widgets.plain import ALARM, label, line_edit, show_text

_Button = QDialogButtonBox.StandardButton
_CONTROL_TITLES = {
    "kernel": "Kernel",
    "margin": "Hard or soft",
    "C": "C",
    "epsilon": "ε",
    "nu": "ν",
    "gamma": "γ",
    "degree": "Degree",
    "held_out": "Held-out score",
}
_COLUMNS = 3


class SceneDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, script: Script, answer_hidden: bool, task: type[Task]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._fallback_title = script.title
        self.title = line_edit("The scene's title", script.title)
        self.title.setMaxLength(MAX_TITLE_LENGTH)
        self.title.setText(script.title)
        self.title.selectAll()
        self.caption = QPlainTextEdit(tabChangesFocus=True)
        self.caption.setAccessibleName("The scene's caption")
        self.caption.setPlaceholderText("What to notice, and what to try")
        self.caption.setPlainText(script.caption)
        self.caption.textChanged.connect(self._check_length)
        self.problem = label(role=ALARM, name="Problem with the caption")
        self.controls = {
            name: QCheckBox(_CONTROL_TITLES[name])
            for name in CONTROLS
            if control_applies(name, task)
        }
        grid = QGridLayout()
        for index, (name, box) in enumerate(self.controls.items()):
            box.setChecked(name in script.controls)
            box.clicked.connect(self._limit_controls)
            grid.addWidget(box, *divmod(index, _COLUMNS))
        self.answer_hidden = QCheckBox("Begin with the answer hidden")
        self.answer_hidden.setChecked(answer_hidden)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Title", self.title)
        form.addRow("Caption", self.caption)
        form.addRow("", self.problem)
        form.addRow(f"Up to {MAX_CONTROLS} controls", grid)
        form.addRow("", self.answer_hidden)
        form.addRow(self.buttons)
        self.resize(560, 300)
        self._check_length()
        self._limit_controls()

    @property
    def script(self) -> Script:
        title = " ".join(self.title.text().split()) or self._fallback_title
        chosen = frozenset(name for name, box in self.controls.items() if box.isChecked())
        return Script(title, " ".join(self.caption.toPlainText().split()), chosen)

    def _limit_controls(self) -> None:
        """Disable the unchecked boxes once a scene's maximum of controls is checked."""
        can_add_more = len(self.script.controls) < MAX_CONTROLS
        for box in self.controls.values():
            box.setEnabled(can_add_more or box.isChecked())

    def _check_length(self) -> None:
        excess = len(self.script.caption) - MAX_CAPTION_LENGTH
        self.buttons.button(_Button.Ok).setEnabled(excess <= 0)
        text = f"This would crowd out the picture. Cut {counted(excess, 'character')}."
        show_text(self.problem, text if excess > 0 else "")


def ask_for_scene(
    parent: QWidget, title: str, script: Script, answer_hidden: bool, task: type[Task]
) -> tuple[Script, bool] | None:
    """Run the dialog. Return (script, whether the answer starts hidden), or None if cancelled."""
    dialog = SceneDialog(parent, title, script, answer_hidden, task)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return (dialog.script, dialog.answer_hidden.isChecked()) if is_accepted else None
