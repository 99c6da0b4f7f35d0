"""Applies what is picked in a chart of held-out results: a threshold, or a model of a grid."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from svmdesk.drawing.shapes.viewport import on_grid
from svmdesk.model.arrays import Floats
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:  # the window starts sooner without it
    from svmdesk.model.tuning.sweep import Sweep, Trial

_THRESHOLD_DIGITS = 2  # a dragged threshold is rounded this many digits below the scores' range


def threshold_step(ranking: Ranking) -> float:
    span = float(np.ptp(np.quantile(ranking.thresholds, [0.05, 0.95]))) or 1.0
    return 10.0 ** (math.floor(math.log10(span)) - _THRESHOLD_DIGITS)


def rounded_threshold(ranking: Ranking, score: float) -> float:
    return on_grid(score, threshold_step(ranking))


def threshold_on_curve(ranking: Ranking, curve: Floats, x: float, y: float) -> float:
    """That of the nearest point of the ROC curve or the precision-recall curve."""
    return ranking.threshold_for(int(np.square(curve - (x, y)).sum(axis=1).argmin()))


def set_threshold(workspace: Workspace, threshold: float, gesture: object = None) -> None:
    workspace.change_settings("Change the threshold", gesture, threshold=threshold)


def use_cell(workspace: Workspace, sweep: "Sweep", column: int, row: int, gesture: object) -> None:
    """Use the grid's model in this cell, or at its edge. A cell without a model does nothing."""
    gammas = sweep.gammas or (None,)
    cell = (
        sweep.costs[min(max(column, 0), len(sweep.costs) - 1)],
        gammas[min(max(row, 0), len(gammas) - 1)],
    )
    for trial in sweep.trials:
        if (trial.C, trial.gamma) == cell:
            use_trial(workspace, sweep, trial, gesture)


def use_trial(workspace: Workspace, sweep: "Sweep", trial: "Trial", gesture: object) -> None:
    """Take the trial's settings, and record the choice so that its score is corrected."""
    document, search = workspace.document, sweep.picking(trial)
    chosen = document.chosen_by(search) if search else replace(document, settings=trial.settings)
    if (chosen.settings, chosen.current_search) != (document.settings, document.current_search):
        workspace.change("Change C and γ" if sweep.gammas else "Change C", chosen, gesture)
