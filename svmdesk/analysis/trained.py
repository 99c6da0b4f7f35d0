"""Everything that is needed to score another table, without the training rows."""

from dataclasses import dataclass

from svmdesk.data.classes import classes_of
from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Table
from svmdesk.model.arrays import Floats
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.learning.classifier import Classifier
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
    labels: tuple[str, ...]  # every value of the label column, including classes not trained on
    predictor: Predictor
    means: Floats  # of the training features; a prediction's reasons are relative to them
    calibration: Calibration | None = None

    @staticmethod
    def of(table: Table, plan: Plan, classifier: Classifier) -> "TrainedModel":
        names = tuple(column.name for column in table.columns)
        headers = tuple(column.header for column in table.columns)
        heading = TableSchema(names, headers, table.has_header, table.sparse)
        labels = tuple(each.name for each in classes_of(table.columns[plan.label]))
        return TrainedModel(heading, plan, labels, classifier.predictor, classifier.points.means)
