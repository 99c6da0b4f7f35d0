"""Held-out accuracy against C, and with a kernel over C and γ. A click uses that model."""

import math
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QVBoxLayout

from svmdesk.analysis.evaluation import tuning_split
from svmdesk.drawing.charts.sweep import accuracy_chart, heat_map, sizes_chart
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.folds import can_split
from svmdesk.model.tuning.sweep import Sweep, Trial, sweep
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.tuning import grid_point_name, sweep_notes
from svmdesk.runtime.progress import Progress
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, label, row
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.seen_grid import SeenGrid, grid_inputs
from svmdesk.workspace.workspace import Workspace

_PAUSE_MS = 250


class SweepTab(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self.runner = Runner("Trying", self)
        self.sweep: Sweep | None = None
        self._inputs: object = None
        self._refusal = ""
        self.heat_map = ChartView("Heat map of C and gamma", theme, is_clickable=True)
        self.heat_map.picked.connect(self._use_cell)
        self.accuracy = ChartView("Accuracy against C", theme, is_clickable=True)
        self.sizes = ChartView("Margin and slack against C", theme, is_clickable=True)
        for view in (self.accuracy, self.sizes):
            view.picked.connect(self._use_cost)
        self.use_best = button(
            "", self._use_best, "The widest margin within one standard error of the best score"
        )
        self.again = button("Try again", self._start)
        self.notes = label(role=FAINT, name="Validation notes")
        controls = row(self.use_best, self.again, None, ProgressStrip(self.runner))
        layout = fill_layout(QVBoxLayout(self), controls, self.notes)
        layout.addWidget(self.heat_map, 1)
        layout.addLayout(row(self.accuracy, self.sizes), 1)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._start)
        self.runner.busy_changed.connect(self._draw)
        self.runner.failed.connect(lambda text: self._refuse(InputError(text)))

    def refresh(self) -> None:
        if self._inputs != (inputs := grid_inputs(self.workspace.figure.analysis.document)):
            self._inputs, self.sweep, self._refusal = inputs, None, ""
            self._pause.start()
            self.runner.cancel()
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.runner.busy or self._pause.isActive():
            self._inputs = None
            self._pause.stop()
            self.runner.cancel()

    def _start(self) -> None:
        analysis = self.workspace.figure.analysis
        dataset, document = analysis.dataset, analysis.document
        settings = replace(document.settings, gamma=None, threshold=0.0)

        def work(progress: Progress) -> Iterator[Sweep]:
            split = tuning_split(analysis) if can_split(dataset) else None
            return sweep(dataset, settings, split, progress)

        self.runner.follow(work, self._show, self._refuse)

    def _show(self, result: Sweep) -> None:
        self.sweep = result
        if result.is_whole:
            self.workspace.seen_grid = SeenGrid(result, self._inputs)
        self._draw()

    def _refuse(self, error: InputError) -> None:
        self.sweep, self._refusal = None, str(error)

    def _draw(self) -> None:
        analysis, result = self.workspace.figure.analysis, self.sweep
        settings = analysis.document.settings
        C, gamma = (
            math.inf if settings.hard else settings.given_cost,
            settings.gamma or analysis.default_gamma,
        )
        best, is_whole = result and result.best, result is not None and result.is_whole
        name = f": {grid_point_name(best.C, best.gamma)}" if best else ""
        self.use_best.setText(f"Use this grid's best{name}")
        self.use_best.setEnabled(best is not None)
        self.again.setVisible(
            not (is_whole or self._refusal or self.runner.busy or self._pause.isActive())
        )
        caveat = " These scores are for a threshold of 0." if settings.threshold else ""
        self.notes.setText(self._refusal or _notes(result) + caveat)
        self.heat_map.setVisible(not settings.is_linear)
        self.heat_map.show_chart(heat_map(result, C, gamma) if result and result.gammas else None)
        trials = self._charted_trials()
        for view, chart in ((self.accuracy, accuracy_chart), (self.sizes, sizes_chart)):
            view.show_chart(chart(result, trials, C) if result and trials else None)

    def _use_cost(self, exponent: float, _: float, gesture: object) -> None:
        if trials := self._charted_trials():
            self._use(min(trials, key=lambda trial: abs(math.log10(trial.C) - exponent)), gesture)

    def _use_cell(self, across: float, up: float, gesture: object) -> None:
        if self.sweep is not None:
            cell = self.sweep.costs[round(across)], self.sweep.gammas[round(up)]
            for trial in self.sweep.trials:
                if (trial.C, trial.gamma) == cell:
                    self._use(trial, gesture)

    def _use_best(self) -> None:
        if self.sweep is not None and (best := self.sweep.best) is not None:
            self._use(best)

    def _use(self, trial: Trial, gesture: object = None) -> None:
        """Take the trial's settings, and record the choice so that its score is corrected."""
        document = self.workspace.document
        if self.sweep is None or grid_inputs(document) != self._inputs:
            return  # the document has changed, and the charts are about to follow
        search = self.sweep.picking(trial)
        chosen = (
            document.chosen_by(search) if search else replace(document, settings=trial.settings)
        )
        if (chosen.settings, chosen.current_search) != (document.settings, document.current_search):
            title = "Change C" if trial.gamma is None else "Change C and γ"
            self.workspace.change(title, chosen, gesture)

    def _charted_trials(self) -> list[Trial]:
        """The trials in the curves against C: those of the γ nearest to the model's."""
        analysis = self.workspace.figure.analysis
        gamma = analysis.document.settings.gamma or analysis.default_gamma
        return self.sweep.trials_near(gamma) if self.sweep else []


def _notes(result: Sweep | None) -> str:
    if result is None:
        return "Click in a chart to use that model."
    notes = sweep_notes(result)
    if result.split is not None:
        notes.insert(0, f"In {result.split.count} folds. Click in a chart to use that model.")
    if result.hard_from is not None:
        notes.append(f"Soft equals hard from C = {number(result.hard_from)}.")
    return " ".join(notes)
