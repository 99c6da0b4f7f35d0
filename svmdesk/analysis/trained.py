"""A model apart from its training rows: all that it takes to score another table."""

from dataclasses import dataclass

from svmdesk.data.choices import Choices
from svmdesk.data.classes import classes_of
from svmdesk.data.table import Table
from svmdesk.model.arrays import Floats
from svmdesk.model.judging.calibration import Calibration
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.predictor import Predictor


@dataclass(frozen=True)
class Heading:
    """The training table's columns, without any of its cells."""

    names: tuple[str, ...]
    headers: tuple[str, ...]  # as typed
    has_header: bool
    sparse: bool


@dataclass(frozen=True, eq=False)
class TrainedModel:
    heading: Heading
    choices: Choices
    labels: tuple[str, ...]  # every class that the label column held, chosen or not
    predictor: Predictor
    means: Floats  # of the features
    calibration: Calibration | None = None

    @staticmethod
    def of(table: Table, choices: Choices, classifier: Classifier) -> "TrainedModel":
        names = tuple(column.name for column in table.columns)
        headers = tuple(column.header for column in table.columns)
        heading = Heading(names, headers, table.has_header, table.sparse)
        labels = tuple(each.name for each in classes_of(table.columns[choices.label]))
        return TrainedModel(heading, choices, labels, classifier.predictor, classifier.points.means)
