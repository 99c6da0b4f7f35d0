"""A grid of models that the user has seen. A C or γ that is set afterwards is chosen by it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import tuning_split
from svmdesk.data.document import Document
from svmdesk.model.evaluation.folds import can_split
from svmdesk.runtime.progress import Progress

if TYPE_CHECKING:  # the window starts sooner without it
    from svmdesk.model.tuning.sweep import Sweep


def grid_inputs(document: Document) -> object:
    """Everything in a document that its grid depends on."""
    table, edits, plan, settings = document.training_inputs
    shared = replace(settings, hard=False, C=1.0, gamma=None)
    return table, edits, plan, shared, document.plan.validation.for_tuning()


def grid_of(analysis: Analysis, progress: Progress) -> "Iterator[Sweep]":
    """Yield the grid as it fills. Any thread may call this."""
    from svmdesk.model.tuning.sweep import sweep  # the window starts sooner without it

    settings = replace(analysis.document.settings, gamma=None, threshold=0.0)
    split = tuning_split(analysis) if can_split(analysis.dataset) else None
    return sweep(analysis.dataset, settings, split, progress)


@dataclass(frozen=True)
class SeenGrid:
    sweep: "Sweep"
    inputs: object  # the `grid_inputs` that it was computed for

    def recorded_in(
        self, document: Document, default_cost: float, default_gamma: float
    ) -> Document:
        """The document, with its score corrected as for a click on the grid's nearest model."""
        settings = document.settings
        cost = default_cost if settings.C is None else settings.C
        if grid_inputs(document) != self.inputs or not (self.sweep.trials and cost):
            return document
        trials = self.sweep.trials_near(settings.gamma or default_gamma)
        nearest = min(trials, key=lambda trial: abs(math.log(trial.C) - math.log(cost)))
        search = self.sweep.picking(nearest)
        return document.corrected_for(search) if search else document
