"""The box in which a student types α, which is checked again whenever the problem changes."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.analysis.alpha_verdict import check_alpha
from svmdesk.model.errors import InputError
from svmdesk.phrasing.alpha_verdict import alpha_convention, explain_alpha
from svmdesk.phrasing.typed_answer import parse_alpha
from svmdesk.view.widgets.plain import (
    ALARM,
    GOOD,
    button,
    fill_layout,
    label,
    line_edit,
    row,
    show_text,
)
from svmdesk.workspace.workspace import Workspace

_NO_OPTIMUM = "There is no optimum to compare your α with."
HIDDEN = "The answer is hidden. Yours is checked once it is revealed."


class AlphaAnswer(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._submitted = ""
        self.values = line_edit("Your α", "one for each point, with commas")
        self.values.setMaxLength(1 << 24)  # the default would cut a long, pasted α short
        self.values.returnPressed.connect(self._check)
        self.values.textEdited.connect(self._clear_verdict)
        self.check = button("Check", self._check, "Check these multipliers")
        self.check.setAccessibleName("Check α")
        self.verdict = label(name="Verdict on α")
        self._neutral_role = self.verdict.foregroundRole()
        layout = fill_layout(
            QVBoxLayout(self), row(label("α"), self.values, self.check), self.verdict
        )
        layout.setContentsMargins(0, 8, 0, 0)
        workspace.opened.connect(self.values.clear)
        workspace.opened.connect(self._clear_verdict)

    def refresh(self) -> None:
        analysis = self._workspace.figure.analysis
        machine, text, role = analysis.machine, "", ALARM
        self.setEnabled(analysis.pair is not None)
        if self._submitted and machine is not None:
            try:
                check = check_alpha(
                    machine, parse_alpha(self._submitted, machine.points.count, "α")
                )
            except InputError as error:
                text = str(error)
            else:
                text = explain_alpha(machine, check)
                if check.verdict == "optimal":
                    role = GOOD
                elif alpha_convention(machine, check):
                    role = self._neutral_role
        elif self._submitted and analysis.pair is not None:
            text = HIDDEN if self._workspace.view.answer_hidden else _NO_OPTIMUM
            role = self._neutral_role
        self.verdict.setForegroundRole(role)
        show_text(self.verdict, text)

    def _check(self) -> None:
        self._submitted = self.values.text() or " "  # so an empty box gets an error message too
        self.refresh()

    def _clear_verdict(self) -> None:
        self._submitted = ""
        show_text(self.verdict, "")
