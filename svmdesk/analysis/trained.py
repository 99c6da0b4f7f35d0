"""Everything that is needed to score another table, without the training rows."""

from dataclasses import dataclass

import numpy as np

from svmdesk.data.classes import classes_of
from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Table
from svmdesk.model.arrays import Floats, column_ranges
from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.predictor import Predictor


@dataclass(frozen=True)
class TableSchema:
    """The names and layout of the training table's columns, for matching those of a new table."""

    names: tuple[str, ...]  # unique and never empty
    headers: tuple[str, ...]  # as the file spells them
    has_header: bool
    sparse: bool  # it came from LIBSVM's format, where an absent feature is 0


@dataclass(frozen=True, eq=False)
class TrainedModel:
    schema: TableSchema
    plan: Plan
    labels: tuple[str, ...]  # every class of the label column, including those not trained on
    predictor: Predictor
    means: Floats  # of the training features; a prediction's reasons are relative to them
    ranges: Floats  # each feature column's least and greatest number; NaN if none applies
    calibration: tuple[Calibration, ...] = ()  # a curve for each pair of classes, or none
    # Of regression's 90% prediction interval, on the scale of the scores.
    half_width: float | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        """The names that predictions index. There are none if numbers are predicted."""
        return self.predictor.rule.classes

    @property
    def lone_text(self) -> str | None:
        """The name of the model's only column, if that is free text."""
        encoder = self.predictor.encoder
        return encoder.columns[0] if len(encoder.columns) == 1 and encoder.has_words else None

    @staticmethod
    def of(table: Table, plan: Plan, dataset: Dataset, model: Model) -> "TrainedModel":
        names = tuple(column.name for column in table.columns)
        headers = tuple(column.header for column in table.columns)
        heading = TableSchema(names, headers, table.has_header, table.sparse)
        labels = plan.classes
        if labels and plan.at_least is None:
            found = classes_of(table.columns[plan.required_label], keep_case=plan.keeps_case)
            labels = tuple(each.name for each in found)
        ranges = column_ranges(dataset.cells)
        # Categories have no range, and dates that serve only as the time are meant to leave theirs.
        ranges[[not own[0].has_range for own in model.encoder.parts]] = np.nan
        return TrainedModel(heading, plan, labels, model.predictor, model.points.means, ranges)
