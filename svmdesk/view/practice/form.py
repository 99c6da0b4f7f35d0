"""An exercise's question, with a box under each task for each of its answers."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.sheet_options import SheetOptions
from svmdesk.homework.marking.feedback import TITLES
from svmdesk.homework.marking.judge import LINE, Outcome
from svmdesk.homework.practice import verdict
from svmdesk.homework.sheets.answers import TASK_OF_ANSWER, answers_asked
from svmdesk.homework.sheets.blocks import Block, TableBlock, maths, say
from svmdesk.homework.sheets.formulas import class_sign
from svmdesk.homework.sheets.question import margin_claims, name_line, setting_sentence
from svmdesk.homework.sheets.tasks import task_text
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import number
from svmdesk.view.practice.sheet_text import sheet_label
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    GOOD,
    fill_layout,
    heading,
    label,
    line_edit,
    show_text,
)
from svmdesk.view.widgets.surfaces import GAP

_POINTS_ACROSS = 6  # in the table of points; more would not fit the panel
_CAPTIONS = TITLES | {"margin": "d", "support_vectors": "Points", "new_class": "Class"}
_PLACEHOLDERS = {
    "alpha": "one for each point, with commas",
    "support_vectors": "the support vectors' numbers",
    "new_class": "+1 or -1",
}
_ORDER = ("support_vectors", "alpha", *LINE, "margin", "new_class")


class QuestionForm(QWidget):
    entered = Signal()

    def __init__(self, analysis: Analysis, options: SheetOptions) -> None:
        super().__init__()
        settings = analysis.document.settings
        self.boxes: dict[str, QLineEdit] = {}
        self.verdicts: dict[str, QLabel] = {}
        blocks = [*name_line(options), say(setting_sentence(analysis)), *_table(analysis.points)]
        if options.hint:
            blocks.append(say(f"Hint: {margin_claims(analysis.required_machine())}."))
        title = heading(options.heading(settings, "exercise"), name="Title of the exercise")
        layout = fill_layout(QVBoxLayout(self), title, sheet_label("The problem", blocks))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        asked = answers_asked(options, settings)
        for task, letter in options.letters.items():
            names = [name for name in _ORDER if name in asked and TASK_OF_ANSWER[name] is task]
            text = task_text(task, analysis, on_paper=not names)
            wording = sheet_label(f"Task {letter}", [say(f"{letter} {text}")])
            layout.addWidget(wording)
            if names:
                layout.addLayout(self._boxes_for(names))
            else:
                wording.setForegroundRole(FAINT)
                wording.setToolTip("Do this on paper, and compare it with the solution")

    @property
    def cells(self) -> dict[str, str]:
        return {name: box.text() for name, box in self.boxes.items()}

    def show_verdicts(self, outcomes: Mapping[str, Outcome], reasons: Mapping[str, str]) -> None:
        """w and b are judged together, so their verdict stands once, under the last of them."""
        judged = [name for name in LINE if name in outcomes and name not in reasons]
        judged = [name for name in judged if outcomes[name] is not Outcome.BLANK]
        for name, outcome in outcomes.items():
            text = reasons.get(name) or verdict(outcome)
            if name in judged[-1:] and len(judged) > 1:
                text = f"w and b: {text[0].lower()}{text[1:]}"
            is_silent = outcome is Outcome.BLANK or name in judged[:-1]
            is_convention = outcome.mark > 0 and outcome is not Outcome.FOLLOWS
            role = QPalette.ColorRole.WindowText if is_convention else ALARM
            self.verdicts[name].setForegroundRole(GOOD if outcome is Outcome.RIGHT else role)
            show_text(self.verdicts[name], "" if is_silent else text)

    def _boxes_for(self, names: list[str]) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setColumnMinimumWidth(0, round(2.9 * self.fontMetrics().height()))
        for index, name in enumerate(names):
            hint = _PLACEHOLDERS.get(name, "" if index else "such as 5/6 or 0.833")
            box = self.boxes[name] = line_edit(TITLES[name], hint)
            box.returnPressed.connect(self.entered)
            box.textEdited.connect(lambda _, name=name: self._clear_verdict(name))
            self.verdicts[name] = label(name=f"Verdict on {TITLES[name]}")
            self.verdicts[name].hide()
            grid.addWidget(label(_CAPTIONS[name]), 2 * index, 0, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(box, 2 * index, 1)
            grid.addWidget(self.verdicts[name], 2 * index + 1, 1)
        return grid

    def _clear_verdict(self, name: str) -> None:
        for each in self.verdicts.keys() & (LINE if name in LINE else {name}):
            show_text(self.verdicts[each], "")


def _table(data: Points) -> list[Block]:
    columns = [
        maths([str(data.point_number(i)), *map(number, x.tolist()), class_sign(y)])
        for i, (x, y) in enumerate(zip(data.dense, data.classification.y, strict=True))
    ]
    tables: list[Block] = []
    for first in range(0, len(columns), _POINTS_ACROSS):
        part = columns[first : first + _POINTS_ACROSS]
        header, *rows = zip(maths(["i", "x₁", "x₂", "y"]), *part, strict=True)
        tables.append(TableBlock(header, tuple(rows)))
    return tables
