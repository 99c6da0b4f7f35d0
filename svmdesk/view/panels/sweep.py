"""Choose C: cross-validation in the background, its plots, and the confusion matrix."""

import math
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from svmdesk.model.judging.folds import can_split, split
from svmdesk.model.judging.sweep import Sweep, sweep
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.validation import score_name, sweep_notes
from svmdesk.view.panels.confusion import ConfusionTable
from svmdesk.view.panels.panel import Panel
from svmdesk.view.panels.sweep_plots import SweepPlots
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import FAINT, button, chooser, fill, label, scrolling
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.workspace import Workspace

_LEAST_SIDE_WIDTH = 320  # for Cancel beside the progress, and a matrix of three classes
_SETTLE_MS = 250


class SweepPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self.runner = Runner("Validating", self)
        self.sweep: Sweep | None = None
        self._subject: object = None
        self.plots = SweepPlots(theme)
        self.plots.cost_chosen.connect(self._set_cost)
        self.use_best = button(
            "Use best C",
            self._use_best,
            "The widest margin within one standard error of the best held-out score",
        )
        self.again = button("Validate again", self._start)
        self.kind = chooser("Figures to show", lambda _: self._show_numbers())
        self.kind.addItems(["Held-out", "Training"])
        self.confusion = ConfusionTable()
        self.notes = label(role=FAINT, name="Validation notes")
        side = QWidget()
        parts = (
            ProgressStrip(self.runner),
            self.again,
            self.use_best,
            self.kind,
            self.confusion,
            self.notes,
        )
        fill(QVBoxLayout(side), *parts, None).setSpacing(4)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.plots, 2)
        layout.addWidget(figures := scrolling(side), 1)
        figures.setMinimumWidth(_LEAST_SIDE_WIDTH)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._start)
        self.runner.busy_changed.connect(self._show_numbers)
        self.runner.failed.connect(workspace.said)
        theme.changed.connect(lambda: self._show(self.sweep))

    def refresh(self) -> None:
        analysis = self.workspace.figure.analysis
        settings = analysis.document.settings
        if self._subject != (subject := (analysis.dataset, replace(settings, hard=False, C=1.0))):
            self._subject = subject
            self._settle.start()
            self.runner.cancel()
            self._show(None)
        self._show_numbers()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.sweep is None:
            self._subject = None
            self._settle.stop()
            self.runner.cancel()

    def _start(self) -> None:
        analysis = self.workspace.figure.analysis
        data, settings = analysis.dataset, analysis.document.settings
        if all(data.sizes):
            folds = split(data) if can_split(data) else None
            self.runner.start(
                lambda watch: list(sweep(data, settings, folds, watch))[-1], self._show
            )
        self._show_numbers()

    def _show(self, result: Sweep | None) -> None:
        self.sweep = result
        self.plots.show_sweep(result)
        self._show_numbers()

    def _show_numbers(self) -> None:
        analysis, result = self.workspace.figure.analysis, self.sweep
        settings, classifier, best = (
            analysis.document.settings,
            analysis.classifier,
            result and result.best,
        )
        has_classes = all(analysis.dataset.sizes)
        self.plots.show_cost(1e300 if settings.hard else settings.C)
        self.use_best.setText(f"Use best C = {number(best.C)}" if best else "Use best C")
        self.use_best.setEnabled(best is not None)
        self.again.setVisible(
            has_classes and not (result or self.runner.busy or self._settle.isActive())
        )
        shown = None
        if result is not None and best is not None:
            target = 700 if settings.hard else math.log(settings.C or 1e-300)
            trial = min(result.trials, key=lambda trial: abs(math.log(trial.C) - target))
            which = "at" if trial.C == settings.C and not settings.hard else "at the nearest tried,"
            self.kind.setItemText(0, f"Held-out, {which} C = {number(trial.C)}")
            assert trial.held_out is not None
            shown = trial.held_out.confusion, trial.held_out.rows.classes, "Held-out"
        else:
            self.kind.setItemText(0, "Held-out")
        if self.kind.currentIndex() == 1 or shown is None:
            shown = (classifier.confusion, classifier.classes, "Training") if classifier else None
        self.kind.setVisible(best is not None)
        self.confusion.setVisible(shown is not None)
        if shown is not None:
            self.confusion.show_counts(*shown)
        self.notes.setText(_notes(result) if has_classes else "Both classes are needed.")

    def _set_cost(self, C: float, drag: object) -> None:
        self.workspace.change_settings("Change C", drag, C=C, hard=False)

    def _use_best(self) -> None:
        if self.sweep is not None and self.sweep.best is not None:
            self._set_cost(self.sweep.best.C, None)


def _notes(result: Sweep | None) -> str:
    if result is None:
        return ""
    notes = sweep_notes(result)
    if result.split:
        notes.insert(0, f"Plotted: {score_name(result.balanced)}, in {result.split.count} folds.")
    if result.hard_from is not None:
        notes.append(f"Soft equals hard from C = {number(result.hard_from)}.")
    return " ".join(notes)
