"""The metric of each task."""

from svmdesk.model.evaluation.metrics.accuracy import Accuracy
from svmdesk.model.evaluation.metrics.base import Metric
from svmdesk.model.evaluation.metrics.flagged_share import FlaggedShare
from svmdesk.model.evaluation.metrics.r_squared import RSquared
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task

_METRICS: dict[type[Task], Metric] = {
    Classification: Accuracy(),
    Regression: RSquared(),
    Outliers: FlaggedShare(),
}


def metric_of(task: Task) -> Metric:
    return _METRICS[type(task)]
