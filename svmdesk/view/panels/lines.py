"""The user's own lines beside the optimum, each with its margin and a verdict."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QVBoxLayout

from svmdesk.data.document import UserLine
from svmdesk.drawing.figure import Figure, Rival, has_lines
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.solution import width
from svmdesk.phrasing.notation import digits_needed, number, parse_number, parse_vector, vector
from svmdesk.phrasing.verdict import explain, why_no_lines
from svmdesk.view.panels.panel import Panel
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    GOOD,
    button,
    entry,
    fill,
    label,
    row,
    show_text,
)
from svmdesk.workspace.workspace import Workspace

_HINT = "Draw a line with the Your line tool, or type an answer."
_VERDICTS = {
    "optimal": "optimal",
    "rescaled": "wrongly scaled",
    "flipped": "signs flipped",
    "not_separating": "not separating",
    "suboptimal": "not the best",
}


class LinesPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.w, self.b = entry("Your w", "5/6, 1/3"), entry("Your b", "-10/3")
        self.check = button("Check", self._add_typed, "Add this line and judge it")
        for field in (self.w, self.b):
            field.returnPressed.connect(self._add_typed)
        self.problem = label(role=ALARM, name="Problem with your line")
        self.problem.hide()
        self.lines = QListWidget()
        self.lines.setAccessibleName("Your lines")
        self.lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lines.currentRowChanged.connect(self._describe)
        self.centre = button("Centre", self._centre, "Move it midway between its parallels")
        self.rescale = button("Rescale", self._rescale, "Divide w and b by k")
        self.remove = button("Remove", self._remove)
        self.verdict = label(name="Verdict")
        self.details = label(name="Your line in numbers")
        self._hint = label(role=FAINT, name="Hint")
        form = QFormLayout()
        form.addRow("w", self.w)
        form.addRow("b", row(self.b, self.check))
        buttons = row(self.centre, self.rescale, self.remove)
        parts = self._hint, form, self.problem, self.lines, buttons, self.verdict, self.details
        fill(QVBoxLayout(self), *parts, None)
        self._known: tuple[UserLine, ...] = ()

    def refresh(self) -> None:
        rivals = self.workspace.figure.rivals
        changed = [place for place, rival in enumerate(rivals) if rival.line not in self._known]
        current = changed[-1] if changed else min(max(self.lines.currentRow(), 0), len(rivals) - 1)
        self._known = tuple(rival.line for rival in rivals)
        self.lines.blockSignals(True)
        self.lines.clear()
        for rival in rivals:
            parts = [f"width {number(rival.corridor.width)}"] if rival.corridor else []
            parts += [_VERDICTS[rival.judgement.verdict]] if rival.judgement else []
            QListWidgetItem(f"{rival.line.name}   {', '.join(parts)}", self.lines)
        self.lines.setCurrentRow(current)
        self.lines.blockSignals(False)
        self.lines.setFixedHeight(min(len(rivals), 5) * max(self.lines.sizeHintForRow(0), 0) + 6)
        for widget in (self.lines, self.centre, self.rescale, self.remove):
            widget.setVisible(bool(rivals))
        analysis = self.workspace.figure.analysis
        for control in (self.w, self.b, self.check):
            control.setEnabled(has_lines(analysis))
        self._hint.setText(_HINT if has_lines(analysis) else why_no_lines(analysis))
        self._hint.setVisible(not rivals)
        self._describe()

    def _current(self) -> Rival | None:
        rivals, place = self.workspace.figure.rivals, self.lines.currentRow()
        return rivals[place] if 0 <= place < len(rivals) else None

    def _describe(self) -> None:
        rival, figure = self._current(), self.workspace.figure
        machine = figure.analysis.linear
        judgement, corridor = (rival.judgement, rival.corridor) if rival else (None, None)
        show_text(self.verdict, explain(machine, judgement) if machine and judgement else "")
        self.verdict.setForegroundRole(
            GOOD if judgement and judgement.verdict == "optimal" else ALARM
        )
        show_text(self.details, "\n".join(_details(figure, rival)) if rival else "")
        self.centre.setEnabled(corridor is not None and not corridor.is_centred)
        self.rescale.setEnabled(
            corridor is not None and corridor.is_centred and abs(corridor.k - 1) > 1e-9
        )

    def _add_typed(self) -> None:
        workspace = self.workspace
        names = workspace.figure.analysis.points.features
        try:
            w = parse_vector(self.w.text(), names, "w")
            b = parse_number(self.b.text() or "0")
        except InputError as error:
            show_text(self.problem, str(error))
        else:
            show_text(self.problem, "")
            self._store("Add", workspace.document.next_line_name(), w, b)

    def _centre(self) -> None:
        if (rival := self._current()) and rival.corridor:
            self._store("Centre", rival.line.name, rival.w, rival.b - rival.corridor.middle)

    def _rescale(self) -> None:
        if (rival := self._current()) and rival.corridor:
            k = rival.corridor.k
            self._store("Rescale", rival.line.name, rival.w / k, rival.b / k)

    def _remove(self) -> None:
        if rival := self._current():
            name = rival.line.name
            self.workspace.change(f"Remove {name}", self.workspace.document.without_line(name))

    def _store(self, verb: str, name: str, w: Floats, b: float) -> None:
        document = self.workspace.document
        if self.workspace.is_editable:
            line = UserLine(name, document.choices.features, tuple(w.tolist()), b)
            self.workspace.change(f"{verb} {name}", document.with_line(line))


def _details(figure: Figure, rival: Rival) -> list[str]:
    machine, corridor, judgement = figure.analysis.linear, rival.corridor, rival.judgement

    def coefficients(divisor: float) -> str:
        digits = digits_needed(rival.b / divisor)
        return f"w = {vector(rival.w / divisor, digits)}, b = {number(rival.b / divisor, digits)}"

    lines = [coefficients(1)]
    if corridor is None:
        lines.append("No parallel of it separates the classes, so it has no margin of its own.")
    else:
        optimum = f"; the optimum's is {number(width(machine.w))}" if machine else ""
        lines.append(f"Width {number(corridor.width)}{optimum}.")
        if corridor.is_centred:
            lines.append(f"Its parallels are w·x + b = ±k, with k = {number(corridor.k)}.")
            if not np.isclose(corridor.k, 1, rtol=1e-9):
                lines.append(f"Dividing by k makes them ±1: {coefficients(corridor.k)}.")
        else:
            lines.append(
                f"Its parallels are w·x + b = {number(corridor.low)} and {number(corridor.high)}."
            )
    if machine and judgement and not machine.settings.hard:
        lines += [
            f"Σξ = {number(judgement.total_slack)}; "
            f"the optimum's is {number(machine.total_slack)}.",
            f"Objective {number(judgement.objective)}; the optimum's is "
            f"{number(machine.solution.objective)}.",
        ]
    if machine and rival.line.handles is not None:
        lines.append("A drawn line is given the scale that serves it best.")
    return lines
