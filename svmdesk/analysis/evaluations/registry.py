"""The kind of evaluation of each task."""

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task

EVALUATIONS: dict[type[Task], type[Evaluation]] = {
    Classification: ClassEvaluation,
    Regression: RegressionEvaluation,
    Outliers: OutlierEvaluation,
}
