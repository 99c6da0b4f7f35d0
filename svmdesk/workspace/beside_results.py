"""Keeps the held-out results for a chart beside the picture, and applies what is picked in it."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.drawing.charts.ranking import roc_points
from svmdesk.drawing.companions.charts import Results
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.tuning.sweep import Sweep
from svmdesk.phrasing.companions import why_no_machine
from svmdesk.workspace.evaluator import PAUSE_MS, Evaluator
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.picking import (
    rounded_threshold,
    set_threshold,
    threshold_on_curve,
    threshold_step,
    use_cell,
)
from svmdesk.workspace.seen_grid import SeenGrid, grid_inputs, grid_of
from svmdesk.workspace.workspace import Workspace

_WORKING = "Holding rows out…"
_KEY_STEPS = 5  # an arrow key moves the threshold by so many of a drag's steps


class BesideResults(QObject):
    """The grid is computed only while it is on show. The other charts follow the Evaluator."""

    changed = Signal()

    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__(workspace)
        self._workspace, self._evaluator = workspace, evaluator
        self.runner = Runner("Trying", self)
        self._sweep: Sweep | None = None
        self._inputs: object = None  # the `grid_inputs` of the sweep, or of the refusal
        self._refusal = ""
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._start_grid)
        self.runner.failed.connect(lambda text: self._refuse(InputError(text)))
        for signal in (workspace.document_changed, workspace.view_changed, evaluator.changed):
            signal.connect(self._follow)
        self._follow()

    @property
    def results(self) -> Results:
        workspace, evaluator = self._workspace, self._evaluator
        analysis = workspace.figure.analysis
        if not workspace.is_editable:  # the figure is still that of other data
            return Results(obstacle=_WORKING)
        if workspace.view.beside == "grid":
            if self._inputs != grid_inputs(workspace.document):
                return Results(obstacle=_WORKING)
            waiting = "" if self._sweep and (self._sweep.trials or self._sweep.gammas) else _WORKING
            return Results(sweep=self._sweep, obstacle=self._refusal or waiting)
        if analysis.model is None:
            return Results(obstacle=why_no_machine(analysis.with_pair(None), is_hidden=False))
        if evaluator.refusal is not None:
            return Results(obstacle=str(evaluator.refusal))
        waiting = "Click here to hold rows out." if evaluator.needs_asking else _WORKING
        return Results(evaluator.latest, obstacle="" if evaluator.is_current else waiting)

    def start(self) -> None:
        """Begin an evaluation that is too large to begin by itself, or that was stopped."""
        if self._evaluator.needs_asking:
            self._evaluator.start()

    def pick(self, x: float, y: float, gesture: object) -> None:
        """Use the threshold or the model at these coordinates of the chart."""
        name, ranking = self._workspace.view.beside, self._ranking
        if name == "grid" and (sweep := self.results.sweep) is not None:
            if not sweep.gammas:
                x = float(np.abs(np.log10(sweep.costs) - x).argmin())
            use_cell(self._workspace, sweep, round(x), round(y), gesture)
        elif name == "roc" and ranking is not None:
            threshold = threshold_on_curve(ranking, roc_points(ranking), x, y)
            set_threshold(self._workspace, threshold, gesture)
        elif ranking is not None:
            set_threshold(self._workspace, rounded_threshold(ranking, x), gesture)

    def nudge(self, right: int, up: int, gesture: object) -> None:
        """Move the threshold, or the grid's model, by one step."""
        analysis, settings = self._workspace.figure.analysis, self._workspace.document.settings
        if (sweep := self.results.sweep) is not None:
            column = _nearest(sweep.costs, analysis.dataset.task.cost(settings))
            row = _nearest(sweep.gammas or (1.0,), settings.gamma or analysis.default_gamma)
            use_cell(self._workspace, sweep, column + right, row + up, gesture)
        elif (ranking := self._ranking) is not None:
            # A lower threshold moves the mark up the ROC curve.
            direction = -(right + up) if self._workspace.view.beside == "roc" else right + up
            moved = settings.threshold + _KEY_STEPS * threshold_step(ranking) * direction
            set_threshold(self._workspace, rounded_threshold(ranking, moved), gesture)

    @property
    def _ranking(self) -> Ranking | None:
        results = self.results
        evaluation = None if results.obstacle else results.evaluation
        return evaluation.ranking if isinstance(evaluation, ClassEvaluation) else None

    @property
    def _wants_grid(self) -> bool:
        view = self._workspace.view
        return view.beside == "grid" and not view.answer_hidden

    def _follow(self) -> None:
        workspace = self._workspace
        if self._inputs is not None and self._inputs != grid_inputs(workspace.document):
            self._inputs, self._sweep, self._refusal = None, None, ""
            self.runner.cancel()
        if not self._wants_grid:
            self._pause.stop()
            self.runner.cancel()
        elif not (self.runner.busy or self._refusal or (self._sweep and self._sweep.is_whole)):
            self._pause.start()
        self.changed.emit()

    def _start_grid(self) -> None:
        workspace = self._workspace
        analysis, seen = workspace.figure.analysis, workspace.seen_grid
        if (inputs := grid_inputs(analysis.document)) != grid_inputs(workspace.document):
            return  # the next figure leads here again
        self._inputs = inputs
        if seen is not None and seen.inputs == inputs:
            self._show(seen.sweep)
            return
        self.runner.follow(partial(grid_of, analysis), self._show, self._refuse)

    def _show(self, sweep: Sweep) -> None:
        self._sweep = sweep
        if sweep.is_whole:
            self._workspace.seen_grid = SeenGrid(sweep, self._inputs)
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self._sweep, self._refusal = None, str(error)
        self.changed.emit()


def _nearest(grid: tuple[float, ...], value: float) -> int:
    """The index of the nearest value, on a logarithmic scale."""
    return int(np.abs(np.log(grid) - math.log(min(max(value, grid[0]), grid[-1]))).argmin())
