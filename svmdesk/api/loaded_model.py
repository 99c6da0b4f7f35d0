"""`svmdesk.load`: a saved model, ready to score a caller's table."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.analysis.evaluation import with_held_out_figures
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.spelling import any_number
from svmdesk.formats.saved.model_file import load_model
from svmdesk.formats.saved.project import is_project, load_project
from svmdesk.formats.tables.dataframe import table_from_columns
from svmdesk.formats.tables.registry import read_table
from svmdesk.formats.tables.sparse_rows import table_from_matrix
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.calibration import class_probabilities
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task
from svmdesk.phrasing.prediction import NO_PROBABILITIES, prediction_caveats
from svmdesk.phrasing.reasons import reasons_of_rows


class LoadedModel:
    """A saved model or project, ready to predict.

    Its methods take a table as a path, a DataFrame or a dict of columns, and match columns by name.
    They also take a SciPy sparse matrix, whose columns are matched by position.
    They answer for every row: with None or NaN for one with no feature, or with a gap that is not
    filled. A method that does not apply to the model's task raises ValueError.
    """

    def __init__(self, path: Path) -> None:
        self._analysis = solved(unsolved(load_project(path).document)) if is_project(path) else None
        self._model = load_model(path) if self._analysis is None else self._analysis.trained

    @property
    def task(self) -> str:
        """One of "classify", "regress" and "outliers"."""
        return self._model.plan.task

    @property
    def classes(self) -> list[Any]:
        """The classes, as numbers if all are. Of two, a positive score means the second.

        For outliers they are "usual" and "unusual", with the latter below 0. Regression has none.
        """
        names = self._model.classes
        numbers = [number for name in names if (number := any_number(name)) is not None]
        if len(set(numbers)) < len(names):
            return list(names)
        return list(map(int, numbers)) if all(map(float.is_integer, numbers)) else numbers

    def predict(self, table: Any) -> NDArray[Any]:
        """Each row's class, or in regression its number."""
        prediction, classes = self._prediction(table), self.classes
        predicted = prediction.decisions.predicted
        if not classes:
            return prediction.for_all_rows(predicted)
        names = prediction.for_all_rows(np.array(classes, object)[predicted])
        # scikit-learn's metrics refuse numbers in an array of objects.
        is_numeric = len(predicted) == len(names) and not isinstance(classes[0], str)
        return np.array(names.tolist()) if is_numeric else names

    def decision_function(self, table: Any) -> Floats:
        """Each row's score f(x), which under a log target is the logarithm of the prediction.

        With more than two classes, it is the predicted class's smallest lead over another class.
        """
        prediction = self._prediction(table)
        return prediction.for_all_rows(prediction.decisions.scores)

    def predict_proba(self, table: Any) -> Floats:
        """A column of probabilities for each of `classes`."""
        model = self._with_held_out_figures("predict_proba", Classification)
        if not model.calibration:
            raise ValueError(f"predict_proba {NO_PROBABILITIES}")
        prediction = self._prediction(table)
        found = class_probabilities(model.calibration, model.predictor, prediction.X)
        return prediction.for_all_rows(found)

    def predict_interval(self, table: Any) -> Floats:
        """Two columns: the low and the high end of each row's 90% prediction interval."""
        self._with_held_out_figures("predict_interval", Regression)
        prediction = self._prediction(table)
        if prediction.interval is None:
            raise ValueError("predict_interval needs a model that had at least 9 held-out rows.")
        return prediction.for_all_rows(np.column_stack(prediction.interval))

    def reasons(self, table: Any) -> NDArray[Any]:
        """For each row, the columns that moved its score most, as in "Sex +1.3; Age −0.21"."""
        prediction, model = self._prediction(table), self._model
        texts = list(reasons_of_rows(model.predictor, model.means, prediction.X))
        return prediction.for_all_rows(np.array(texts, object))

    def _with_held_out_figures(self, method: str, task: type[Task]) -> TrainedModel:
        """A model file has them already. A project is cross-validated on the first request."""
        if (own := self._model.plan.task_type) is not task:
            raise ValueError(f"{method} does not apply to {own.TITLE}.")
        if self._analysis is not None:
            self._model, self._analysis = with_held_out_figures(self._analysis), None
        return self._model

    def _prediction(self, table: Any) -> Prediction:
        if isinstance(table, str | os.PathLike):
            read = read_table(Path(table), verbatim=True, lone_text=self._model.lone_text)
            if read.doubts:
                raise InputError(f"{read.name}: {read.doubts[0].problem} Pass it as a DataFrame.")
        elif isinstance(table, Mapping) or hasattr(table, "columns"):
            read = table_from_columns(table)
        elif hasattr(table, "tocsr"):
            read = table_from_matrix(table, "The matrix")
        else:
            raise ValueError(
                "The table must be a path, a DataFrame, a dict of columns or a sparse matrix."
            )
        prediction = predict(self._model, read)
        is_file = isinstance(table, str | os.PathLike)
        index = None if is_file else getattr(table, "index", range(len(read.lines)))
        caveats = prediction_caveats(prediction, index)
        for caveat in (*(doubt.problem for doubt in read.doubts), *caveats):
            warnings.warn(caveat, stacklevel=3)
        return prediction
