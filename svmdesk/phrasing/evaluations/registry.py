"""The wording of each kind of evaluation."""

from typing import Any

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.analysis.evaluations.outliers import OutlierEvaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.phrasing.evaluations.base import Phrasing
from svmdesk.phrasing.evaluations.classification import ClassPhrasing
from svmdesk.phrasing.evaluations.outliers import OutlierPhrasing
from svmdesk.phrasing.evaluations.regression import RegressionPhrasing

_PHRASINGS: dict[type[Evaluation], type[Phrasing[Any]]] = {
    ClassEvaluation: ClassPhrasing,
    RegressionEvaluation: RegressionPhrasing,
    OutlierEvaluation: OutlierPhrasing,
}


def phrasing_of(evaluation: Evaluation) -> Phrasing[Evaluation]:
    return _PHRASINGS[type(evaluation)](evaluation)
