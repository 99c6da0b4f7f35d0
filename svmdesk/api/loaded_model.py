"""`svmdesk.load`: a saved model, ready to score a caller's table."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.spelling import any_number
from svmdesk.formats.saved.model_file import load_model
from svmdesk.formats.saved.project import is_project, load_project
from svmdesk.formats.tables.dataframe import table_from_columns
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.phrasing.prediction import prediction_caveats


class LoadedModel:
    """A saved model or project, ready to predict.

    Its methods take a table as a path, a DataFrame or a dict of columns, and match columns by name.
    """

    def __init__(self, path: Path) -> None:
        self._model: TrainedModel = (
            solved(unsolved(load_project(path).document)).trained
            if is_project(path)
            else load_model(path)
        )

    @property
    def classes(self) -> list[Any]:
        """The classes, as numbers if all are. Of two, a positive score means the second."""
        names = self._model.predictor.vote.classes
        numbers = [number for name in names if (number := any_number(name)) is not None]
        if len(numbers) < len(names):
            return list(names)
        return list(map(int, numbers)) if all(map(float.is_integer, numbers)) else numbers

    def predict(self, table: Any) -> NDArray[Any]:
        """Each row's class; None for a row with no feature, or with a gap that is not filled."""
        prediction = self._prediction(table)
        names = np.full(len(prediction.table.lines), None, object)
        names[prediction.scored] = np.array(self.classes, object)[prediction.decisions.predicted]
        is_complete = len(prediction.scored) == len(names)
        # scikit-learn's metrics refuse numbers in an array of objects.
        return (
            np.array(names.tolist())
            if is_complete and not isinstance(self.classes[0], str)
            else names
        )

    def decision_function(self, table: Any) -> Floats:
        """Each row's score, or NaN for a row that cannot be predicted.

        With more than two classes, it is the predicted class's smallest lead over another class.
        """
        prediction = self._prediction(table)
        scores = np.full(len(prediction.table.lines), np.nan)
        scores[prediction.scored] = prediction.decisions.scores
        return scores

    def _prediction(self, table: Any) -> Prediction:
        if isinstance(table, str | os.PathLike):
            read = read_table(Path(table), verbatim=True)
            if read.doubts:
                raise InputError(f"{read.name}: {read.doubts[0].problem} Pass it as a DataFrame.")
        elif isinstance(table, Mapping) or hasattr(table, "columns"):
            read = table_from_columns(table)
        else:
            raise ValueError("The table must be a path, a DataFrame or a dict of columns.")
        prediction = predict(self._model, read)
        for caveat in (*(doubt.problem for doubt in read.doubts), *prediction_caveats(prediction)):
            warnings.warn(caveat, stacklevel=3)
        return prediction
