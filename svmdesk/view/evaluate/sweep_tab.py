"""Held-out accuracy against C, and with a kernel over C and γ. A click uses that model."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QVBoxLayout

from svmdesk.analysis.evaluation import tuning_split
from svmdesk.drawing.charts.sweep import accuracy_chart, heat_map, sizes_chart
from svmdesk.model.errors import InputError, NotCertified
from svmdesk.model.evaluation.folds import can_split
from svmdesk.model.tuning.sweep import Sweep, Trial, sweep
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.tuning import grid_point_name, star_sentence, sweep_notes
from svmdesk.runtime.progress import Progress, subtask
from svmdesk.view.evaluate.chart_view import ChartView
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, label, row
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.picking import use_cell, use_trial
from svmdesk.workspace.seen_grid import SeenGrid, grid_inputs
from svmdesk.workspace.workspace import Workspace

_PAUSE_MS = 250


class SweepTab(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self.runner = Runner("Trying", self)
        self.sweep: Sweep | None = None
        self._own: Sweep | None = None  # for the model's own γ, if that is not on the grid
        self._inputs: object = None
        self._gamma: float | None = None  # the last γ whose curves were asked for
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
        strip = ProgressStrip(self.runner, shows_time_left=True)
        controls = row(self.use_best, self.again, None, strip)
        layout = fill_layout(QVBoxLayout(self), controls, self.notes)
        layout.addWidget(self.heat_map, 1)
        layout.addLayout(row(self.accuracy, self.sizes), 1)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._start)
        self.runner.busy_changed.connect(self._draw)
        self.runner.failed.connect(lambda text: self._refuse(InputError(text)))

    def refresh(self) -> None:
        inputs, gamma = grid_inputs(self.workspace.figure.analysis.document), self._model_gamma()
        is_new = self._inputs != inputs
        if is_new:
            self._inputs, self.sweep, self._own, self._refusal = inputs, None, None, ""
        if is_new or (gamma != self._gamma and self._curves() is None):
            self._pause.start()
            self.runner.cancel()
        self._gamma = gamma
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
        gamma, known = self._model_gamma(), self.sweep

        def work(progress: Progress) -> Iterator[tuple[Sweep, bool]]:
            """Yields each result, and whether it is the grid's. The curves come first."""
            split = tuning_split(analysis) if can_split(dataset) else None
            is_known = known is not None and known.is_whole
            grid = iter(
                [known] if known and is_known else sweep(dataset, settings, split, progress)
            )
            yield (first := next(grid)), True
            if first.gammas and gamma not in first.gammas:
                step = progress if is_known else subtask(progress, 0.0)
                with suppress(NotCertified):  # the grid is of use without these curves
                    *_, own = sweep(dataset, replace(settings, gamma=gamma), split, step)
                    yield own, False
            yield from ((result, True) for result in grid)

        self.runner.follow(work, lambda found: self._show(*found), self._refuse)

    def _show(self, result: Sweep, is_grid: bool) -> None:
        self.sweep, self._own = (result, self._own) if is_grid else (self.sweep, result)
        if is_grid and result.is_whole:
            self.workspace.seen_grid = SeenGrid(result, self._inputs)
        self._draw()

    def _refuse(self, error: InputError) -> None:
        self.sweep, self._refusal = None, str(error)

    def _draw(self) -> None:
        analysis, result = self.workspace.figure.analysis, self.sweep
        settings = analysis.document.settings
        C, gamma = analysis.dataset.task.cost(settings), self._model_gamma()
        best, is_whole = result and result.best, result is not None and result.is_whole
        name = f": {grid_point_name(best.C, best.gamma)}" if best else ""
        self.use_best.setText(f"Use this grid's best{name}")
        self.use_best.setVisible(best is not None)
        self.again.setVisible(
            not (is_whole or self._refusal or self.runner.busy or self._pause.isActive())
        )
        caveat = " These scores are for a threshold of 0." if settings.threshold else ""
        self.notes.setText(self._refusal or _notes(result) + caveat)
        self.heat_map.setVisible(not settings.is_linear)
        self.heat_map.show_chart(
            heat_map(result, C, gamma) if result and result.gammas and gamma else None
        )
        curves, trials = self._curves(), self._charted_trials()
        if curves is not None and curves is not result:
            curves = replace(curves, search=None)  # only the grid's best gets a star
        for view, chart in ((self.accuracy, accuracy_chart), (self.sizes, sizes_chart)):
            view.show_chart(chart(curves, trials, C) if curves and trials else None)

    def _use_cost(self, exponent: float, _: float, gesture: object) -> None:
        if trials := self._charted_trials():
            self._use(min(trials, key=lambda trial: abs(math.log10(trial.C) - exponent)), gesture)

    def _use_cell(self, across: float, up: float, gesture: object) -> None:
        if (grid := self._current_grid) is not None:
            use_cell(self.workspace, grid, round(across), round(up), gesture)

    def _use_best(self) -> None:
        if self.sweep is not None and (best := self.sweep.best) is not None:
            self._use(best)

    @property
    def _current_grid(self) -> Sweep | None:
        """None if the document has changed, and the charts are about to follow."""
        return self.sweep if grid_inputs(self.workspace.document) == self._inputs else None

    def _use(self, trial: Trial, gesture: object = None) -> None:
        if (grid := self._current_grid) is None:
            return
        if trial in grid.trials:
            use_trial(self.workspace, grid, trial, gesture)
            return
        # Off the grid, it is like typing that C.
        assert self._own is not None
        document, seen = self.workspace.document, grid if grid.is_whole else self._own
        chosen = replace(document, settings=replace(document.settings, C=trial.C, hard=False))
        chosen = SeenGrid(seen, self._inputs).recorded_in(chosen, trial.C, trial.gamma or 1.0)
        self.workspace.change("Change C", chosen, gesture)

    def _model_gamma(self) -> float | None:
        analysis = self.workspace.figure.analysis
        settings = analysis.document.settings
        return None if settings.is_linear else settings.gamma or analysis.default_gamma

    def _curves(self) -> Sweep | None:
        """The sweep that has, or will have, the trials of the model's own γ."""
        gamma, sweeps = self._model_gamma(), filter(None, (self.sweep, self._own))
        return next((each for each in sweeps if gamma in (each.gammas or (None,))), None)

    def _charted_trials(self) -> list[Trial]:
        curves, gamma = self._curves(), self._model_gamma()
        return [trial for trial in curves.trials if trial.gamma == gamma] if curves else []


def _notes(result: Sweep | None) -> str:
    if result is None:
        return "Click in a chart to use that model."
    notes = sweep_notes(result)
    if result.split is not None:
        notes.insert(0, f"In {result.split.count} folds. Click in a chart to use that model.")
    if result.search is not None:
        notes.append(star_sentence(result.search))
    if result.hard_from is not None:
        notes.append(f"Soft equals hard from C = {number(result.hard_from)}.")
    return " ".join(notes)
