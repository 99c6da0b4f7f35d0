"""The mathematics of a result, which the Result panel folds away."""

from PySide6.QtWidgets import QLabel, QVBoxLayout

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.model import Model
from svmdesk.phrasing.answer import MOST_TERMS
from svmdesk.phrasing.notation import percent
from svmdesk.phrasing.remarks import proof_in_brief
from svmdesk.phrasing.summary import (
    SLACK_FIGURES,
    main_numbers,
    multiclass_numbers,
    short_exact,
    task_numbers,
    threshold_suffix,
)
from svmdesk.view.picture.panels.slack_bar import SlackBar
from svmdesk.view.widgets.label_rows import LabelRows
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, fill_layout, label, show_text
from svmdesk.view.widgets.surfaces import GAP
from svmdesk.workspace.workspace import Workspace


class Details(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.slack = SlackBar()
        self.values: dict[str, QLabel] = {}
        self._numbers = LabelRows(spacing=4)
        self.notes = label(role=FAINT, name="Notes on the mathematics")
        layout = fill_layout(QVBoxLayout(self), self.slack, self._numbers, self.notes)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(GAP)

    def refresh(self) -> None:
        figure = self.workspace.figure
        if (model := figure.model) is None:
            return
        machine = figure.analysis.machine
        has_slack = isinstance(model, Classifier) and not model.settings.hard
        self.slack.setVisible(has_slack and machine is not None)
        if has_slack and machine is not None:
            self.slack.show_machine(machine, figure.threshold)
        texts = _numbers(model, figure.analysis)
        if list(texts) != list(self.values):
            self.values = {title: label(name=title) for title in texts}
            self._numbers.show_rows([(label(title, FAINT), v) for title, v in self.values.items()])
        for title, text in texts.items():
            self.values[title].setText(text)
        notes = (note.text for note in figure.remarks if note.remedies or not note.brief)
        show_text(self.notes, "\n\n".join(notes))


def _numbers(model: Model, analysis: Analysis) -> dict[str, str]:
    proof = {"primal and dual": proof_in_brief(model, analysis.exact)}
    if not isinstance(model, Classifier):
        return task_numbers(model, MOST_TERMS) | proof
    if (machine := analysis.machine) is None:
        texts = multiclass_numbers(model)
    else:
        texts = main_numbers(machine, short_exact(analysis.exact), MOST_TERMS)
        for title in SLACK_FIGURES if machine.settings.hard else ():
            del texts[title]
    accuracy = percent(model.confusion.accuracy) + threshold_suffix(model.threshold)
    return texts | {"training accuracy": accuracy} | proof
