"""Asks for a scene's title, caption and controls, and previews the caption."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import QMarginsF, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QMenu,
    QPlainTextEdit,
    QWidget,
)

from svmdesk.data.document import Document
from svmdesk.data.lesson import (
    CONTROLS,
    MAX_CAPTION_LENGTH,
    MAX_CAPTION_LINES,
    MAX_CONTROLS,
    MAX_TITLE_LENGTH,
    Script,
    control_applies,
    tidy_caption,
)
from svmdesk.data.wording import counted
from svmdesk.drawing.captions.layout import caption_hints
from svmdesk.phrasing.captions import is_in_formula, live_names
from svmdesk.phrasing.live_values import LIVE_VALUES, PENDING, UNKNOWN
from svmdesk.view.presenting.caption_view import CaptionView
from svmdesk.view.widgets.flat import FlatButton
from svmdesk.view.widgets.plain import ALARM, FAINT, label, line_edit, row, show_text
from svmdesk.view.widgets.surfaces import GAP, MARGIN
from svmdesk.view.widgets.theme import Theme

Values = Callable[[Iterable[str]], Mapping[str, str]]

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
    "trial": "Unseen points, folds",
    "noise": "Noise",
    "size": "Size",
    "sample": "New sample",
}
_HELP = (
    "Formulas are TeX between dollar signs: $\\|w\\|^2/2$\n"
    "A line like “> Drag a point” stays off slides and web pages."
)
_COLUMNS = 4
_PREVIEW_SIZE, _PREVIEW_HEIGHT = 16, 170  # pixels
_PREVIEW_DELAY_MS = 250  # so that a half-typed formula is not called bad at each key
_MOST_HINTS = 2


class SceneDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        values: Values,
        title: str,
        script: Script,
        answer_hidden: bool,
        document: Document,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._fallback_title, self._values = script.title, values
        self.title = line_edit("The scene's title", script.title)
        self.title.setMaxLength(MAX_TITLE_LENGTH)
        self.title.setText(script.title)
        self.title.selectAll()
        self.caption = QPlainTextEdit(tabChangesFocus=True)
        self.caption.setAccessibleName("The scene's caption")
        self.caption.setPlaceholderText("What to notice, and what to try")
        self.caption.setPlainText(script.caption)
        self.live = FlatButton("Insert a live value")
        self.live.setAutoDefault(False)
        self.live.setMenu(self._live_menu())
        self.preview = CaptionView(theme, "Preview of the caption")
        self.preview.set_type(_PREVIEW_SIZE, QMarginsF(MARGIN, GAP, MARGIN, GAP))
        self.preview.setMinimumHeight(_PREVIEW_HEIGHT)
        self.problem = label(role=ALARM, name="Problem with the caption")
        # A label that wraps asks the form for far more height, at the caption's expense.
        self.problem.setMaximumHeight((_MOST_HINTS + 1) * self.fontMetrics().lineSpacing())
        self.controls = {
            name: _check_box(_CONTROL_TITLES[name], name in script.controls)
            for name in CONTROLS
            if control_applies(name, document)
        }
        grid = QGridLayout()
        for index, box in enumerate(self.controls.values()):
            box.clicked.connect(self._limit_controls)
            grid.addWidget(box, *divmod(index, _COLUMNS))
        self.reveals_lines = _check_box("One line at a time", script.reveals_lines)
        self.answer_hidden = _check_box("Begin with the answer hidden", answer_hidden)
        self.is_text_only = _check_box("Only the text", script.is_text_only)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Title", self.title)
        form.addRow("Caption", self.caption)
        form.addRow("", row(label(_HELP, FAINT), None, self.live))
        form.addRow("Preview", self.preview)
        form.addRow("", self.problem)
        form.addRow("Show", row(self.reveals_lines, self.answer_hidden, self.is_text_only, None))
        form.addRow(f"Up to {MAX_CONTROLS} controls", grid)
        form.addRow(self.buttons)
        self.resize(760, 560)
        self._delay = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._delay.timeout.connect(self._show_preview)
        self.caption.textChanged.connect(self._caption_changed)
        self._show_preview()
        self._limit_controls()

    @property
    def script(self) -> Script:
        return Script(
            " ".join(self.title.text().split()) or self._fallback_title,
            tidy_caption(self.caption.toPlainText()),
            frozenset(name for name, box in self.controls.items() if box.isChecked()),
            self.reveals_lines.isChecked(),
            self.is_text_only.isChecked(),
        )

    def _live_menu(self) -> QMenu:
        """Every live value, with its meaning and what it is now."""
        menu, values = QMenu(self), self._values(LIVE_VALUES)
        for name, value in LIVE_VALUES.items():
            now = "" if values[name] in (UNKNOWN, PENDING) else values[name]
            menu.addAction(f"{name}:  {value.meaning}\t{now}", partial(self._insert_live, name))
        return menu

    def _insert_live(self, name: str) -> None:
        cursor, live = self.caption.textCursor(), rf"\live{{{name}}}"
        before = cursor.block().text()[: cursor.positionInBlock()]
        self.caption.insertPlainText(live if is_in_formula(before) else f"${live}$")
        self.caption.setFocus()

    def _limit_controls(self) -> None:
        """Disable the unchecked boxes once a scene's maximum of controls is checked."""
        can_add_more = len(self.script.controls) < MAX_CONTROLS
        for box in self.controls.values():
            box.setEnabled(can_add_more or box.isChecked())

    def _caption_changed(self) -> None:
        self.buttons.button(_Button.Ok).setEnabled(not self._excess())
        self._delay.start()

    def _excess(self) -> str:
        caption = self.script.caption
        for count, noun in (
            (len(caption) - MAX_CAPTION_LENGTH, "character"),
            (caption.count("\n") + 1 - MAX_CAPTION_LINES, "line"),
        ):
            if count > 0:
                return f"This is too much for one scene. Cut {counted(count, noun)}."
        return ""

    def _show_preview(self) -> None:
        if excess := self._excess():
            show_text(self.problem, excess)
            return
        caption = self.script.caption
        self.preview.show_caption(caption, self._values(live_names(caption)))
        show_text(self.problem, "\n".join(caption_hints(caption)[:_MOST_HINTS]))


def _check_box(title: str, is_checked: bool) -> QCheckBox:
    box = QCheckBox(title)
    box.setChecked(is_checked)
    return box


def ask_for_scene(
    parent: QWidget,
    theme: Theme,
    values: Values,
    title: str,
    script: Script,
    answer_hidden: bool,
    document: Document,
) -> tuple[Script, bool] | None:
    """Run the dialog. Return (script, whether the answer starts hidden), or None if cancelled."""
    dialog = SceneDialog(parent, theme, values, title, script, answer_hidden, document)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return (dialog.script, dialog.answer_hidden.isChecked()) if is_accepted else None
