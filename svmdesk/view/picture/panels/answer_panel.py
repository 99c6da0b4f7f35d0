"""The “Your answer” panel, which checks the user's lines and α against the optimum."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QVBoxLayout

from svmdesk.analysis.verdict import LineCheck, SeparatingBand
from svmdesk.data.document import UserLine
from svmdesk.drawing.picture.assessed_lines import DrawnUserLine, has_lines
from svmdesk.drawing.picture.figure import Figure
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.solution import width
from svmdesk.phrasing.notation import digits_needed, number, vector
from svmdesk.phrasing.typed_answer import parse_term, parse_weights
from svmdesk.phrasing.verdict import convention, explain, margin_label, why_no_lines
from svmdesk.view.picture.panels.alpha_answer import HIDDEN, AlphaAnswer
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    GOOD,
    button,
    fill_layout,
    label,
    line_edit,
    mark_entered,
    row,
    show_text,
)
from svmdesk.workspace.workspace import Workspace

_HINT = "Type an answer, such as 5/6 or 1/sqrt(2), or draw a line with the Your line tool."
_KERNEL_HINT = "With a kernel there is no w to check, but there is α."
_VERDICTS = {
    "optimal": "optimal",
    "rescaled": "the right line",
    "flipped": "the right line, flipped",
    "not_separating": "not separating",
    "suboptimal": "not the best",
}
_SAME_SCALE = 1e-9
_MIN_BUTTON_WIDTH = 48  # pixels: four must fit the panel


class LinesPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.w, self.b = line_edit("Your w", "5/6, 1/3"), line_edit("Your b", "-10/3")
        self.check = button("Check", self._add_typed, "Draw this line and check it")
        for field in (self.w, self.b):
            field.returnPressed.connect(self._add_typed)
        self.problem = label(role=ALARM, name="Problem with your line")
        self.problem.hide()
        self.lines = QListWidget()
        self.lines.setAccessibleName("Your lines")
        self.lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lines.currentRowChanged.connect(self._show_verdict)
        self.centre = button("Centre", self._centre, "Move it midway between its parallels")
        self.rescale = button("Rescale", self._rescale, "Scale w and b so that the margin is at ±1")
        self.keep = button("Keep", self._keep, "Let the next Check add a line beside this one")
        self.remove = button("Remove", self._remove)
        self.verdict = label(name="Verdict")
        self.details = label(name="Your line in numbers")
        self._hint = label(role=FAINT, name="Hint")
        self.alpha = AlphaAnswer(workspace)
        form = QFormLayout()
        form.addRow("w", self.w)
        form.addRow("b", row(self.b, self.check))
        buttons = row(self.centre, self.rescale, self.keep, self.remove)
        for each in (self.centre, self.rescale, self.keep, self.remove):
            each.setMinimumWidth(_MIN_BUTTON_WIDTH)
        parts = form, self.problem, self.lines, buttons, self.verdict, self.details
        fill_layout(QVBoxLayout(self), *parts, self.alpha, self._hint, None)
        self._known: tuple[UserLine, ...] = ()
        # Lines that the next Check replaces. Earlier ones stay here, as Undo can restore them.
        self._attempts: set[UserLine] = set()
        workspace.opened.connect(self._attempts.clear)

    def refresh(self) -> None:
        rivals = self.workspace.figure.user_lines
        changed = [index for index, rival in enumerate(rivals) if rival.line not in self._known]
        current = changed[-1] if changed else min(max(self.lines.currentRow(), 0), len(rivals) - 1)
        self._known = tuple(rival.line for rival in rivals)
        self.lines.blockSignals(True)
        self.lines.clear()
        for rival in rivals:
            verdict = _short_verdict(rival.check) if rival.check else ""
            summary = ", ".join(filter(None, [margin_label(rival.corridor), verdict]))
            QListWidgetItem(f"{rival.line.name}   {summary}", self.lines)
        self.lines.setCurrentRow(current)
        self.lines.blockSignals(False)
        self.lines.setFixedHeight(min(len(rivals), 5) * max(self.lines.sizeHintForRow(0), 0) + 6)
        for widget in (self.lines, self.centre, self.rescale, self.keep, self.remove):
            widget.setVisible(bool(rivals))
        analysis = self.workspace.figure.analysis
        for control in (self.w, self.b, self.check):
            control.setEnabled(has_lines(analysis))
        hint = _HINT if has_lines(analysis) else _KERNEL_HINT
        self._hint.setText(why_no_lines(analysis) if analysis.pair is None else hint)
        self._hint.setVisible(not rivals)
        self._show_verdict()
        self.alpha.refresh()

    def _current(self) -> DrawnUserLine | None:
        rivals, index = self.workspace.figure.user_lines, self.lines.currentRow()
        return rivals[index] if 0 <= index < len(rivals) else None

    def _show_verdict(self) -> None:
        rival, figure = self._current(), self.workspace.figure
        machine = figure.analysis.linear
        check, corridor = (rival.check, rival.corridor) if rival else (None, None)
        verdict, colour = HIDDEN if rival and self.workspace.view.answer_hidden else "", FAINT
        if machine and check:
            verdict, colour = explain(machine, check), _verdict_colour(machine, check)
        show_text(self.verdict, verdict)
        self.verdict.setForegroundRole(colour)
        show_text(self.details, "\n".join(_details(figure, rival)) if rival else "")
        self.centre.setEnabled(corridor is not None and not corridor.is_centred)
        self.rescale.setEnabled(rival is not None and _rescaled(figure, rival) is not None)
        self.keep.setEnabled(rival is not None and rival.line in self._attempts)

    def _add_typed(self) -> None:
        workspace = self.workspace
        names = workspace.figure.analysis.points.features
        try:
            w = parse_weights(self.w.text(), names, "w")
            b = parse_term(self.b.text() or "0")
        except InputError as error:
            show_text(self.problem, str(error))
        else:
            show_text(self.problem, "")
            for field in (self.w, self.b):
                mark_entered(field)
            earlier = [line.name for line in workspace.document.lines if line in self._attempts]
            name = earlier[0] if earlier else workspace.document.next_line_name()
            self._store("Check", name, w, b, is_attempt=True)

    def _centre(self) -> None:
        if (rival := self._current()) and rival.corridor:
            self._revise("Centre", rival, rival.w, rival.b - rival.corridor.middle)

    def _rescale(self) -> None:
        if (rival := self._current()) and (line := _rescaled(self.workspace.figure, rival)):
            self._revise("Rescale", rival, *line)

    def _keep(self) -> None:
        self._attempts.clear()
        self.w.setFocus()
        self.w.selectAll()
        self._show_verdict()

    def _remove(self) -> None:
        if rival := self._current():
            name = rival.line.name
            self.workspace.change(f"Remove {name}", self.workspace.document.without_line(name))

    def _revise(self, verb: str, rival: DrawnUserLine, w: Floats, b: float) -> None:
        self._store(verb, rival.line.name, w, b, is_attempt=rival.line in self._attempts)

    def _store(self, verb: str, name: str, w: Floats, b: float, *, is_attempt: bool) -> None:
        document = self.workspace.document
        if self.workspace.is_editable:
            line = UserLine(name, self.workspace.figure.analysis.features, tuple(w.tolist()), b)
            if is_attempt:
                self._attempts.add(line)
            if line not in document.lines:
                self.workspace.change(f"{verb} {name}", document.with_line(line))


def _short_verdict(check: LineCheck) -> str:
    verdict = _VERDICTS[check.verdict]
    if check.verdict == "suboptimal" and check.misclassified:
        return f"{verdict}, {check.misclassified:,} misclassified"
    return verdict


def _verdict_colour(machine: LinearMachine, check: LineCheck) -> QPalette.ColorRole:
    """The verdict's colour. An answer that is right under another convention is not an error."""
    if check.verdict in ("optimal", "rescaled"):
        return GOOD
    if check.verdict == "flipped" or convention(machine, check):
        return QPalette.ColorRole.WindowText
    return ALARM


def _rescaled(figure: Figure, rival: DrawnUserLine) -> tuple[Floats, float] | None:
    """The line rescaled to put its margin at ±1. None if that is so already, or impossible."""
    corridor, factor = rival.corridor, rival.check.factor if rival.check else None
    is_hard, b = figure.analysis.document.settings.hard, rival.b
    # A soft margin need not pass through the nearest points.
    if corridor and corridor.is_nearly_centred and (is_hard or factor is None):
        factor = corridor.k
        b -= corridor.middle  # the line is off centre only by rounding
    if factor is None or abs(factor - 1) <= _SAME_SCALE:
        return None
    return rival.w / factor + 0.0, b / factor + 0.0


def _margin(corridor: SeparatingBand) -> str:
    centred = number(corridor.width)
    if corridor.is_nearly_centred:
        return f"Margin {number(corridor.margin)}"
    if corridor.margin:
        return f"Margin {number(corridor.margin)} as it lies, and {centred} if centred"
    return f"No margin as it lies, and {centred} if centred"


def _details(figure: Figure, rival: DrawnUserLine) -> list[str]:
    machine, corridor, check = figure.analysis.linear, rival.corridor, rival.check

    def coefficients(divisor: float) -> str:
        digits = digits_needed(rival.b / divisor)
        return f"w = {vector(rival.w / divisor, digits)}, b = {number(rival.b / divisor, digits)}"

    # Do not repeat the verdict, which gives a right line's scale and a wrong line's objective.
    is_right_line = check is not None and check.factor is not None
    lines = [coefficients(1)]
    if corridor is None:
        lines.append("With this w, no b puts every point on its own side, so there is no margin.")
    else:
        optimum = f"; the optimum's is {number(width(machine.w))}" if machine else ""
        lines.append(f"{_margin(corridor)}{optimum}.")
        if not corridor.is_nearly_centred:
            lines.append(
                f"Its parallels are w·x + b = {number(corridor.low)} and {number(corridor.high)}."
            )
        else:
            k = corridor.k
            if machine and machine.settings.hard and check and check.verdict == "rescaled":
                k = check.factor or k  # match the verdict, which differs only by rounding
            lines.append(f"Its parallels are w·x + b = ±k, with k = {number(k)}.")
            if abs(corridor.k - 1) > _SAME_SCALE and not is_right_line:
                lines += ["Dividing by k makes them ±1:", coefficients(corridor.k)]
    if machine and check and not machine.settings.hard:
        slack, least = number(check.total_slack), number(machine.total_slack)
        lines.append(f"Σξ = {slack}; the optimum's is {least}.")
        if is_right_line:
            objective, least = number(check.objective), number(machine.solution.objective)
            lines.append(f"Objective {objective}; the optimum's is {least}.")
    if machine and rival.line.handles is not None:
        lines.append("A drawn line is given the scale with the lowest objective.")
    return lines
