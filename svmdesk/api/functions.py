"""`svmdesk.fit` and `svmdesk.load`, the Python functions for training and for saved models."""

import numbers
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from svmdesk.model.solution import Solution, as_numbers, as_points, column_names

if TYPE_CHECKING:
    from svmdesk.api.loaded_model import LoadedModel
    from svmdesk.model.arrays import Sparse


def fit(
    X: "ArrayLike | Sparse", y: ArrayLike, C: float = 1.0, start: Solution | None = None
) -> Solution:
    """The exact linear SVM of the rows of X, whose classes y are +1 or −1.

    X may be a SciPy sparse matrix, which stays sparse.
    `C=math.inf` is the hard margin. `start` is an earlier solution for a warm start, which
    changes only the time taken. Raises NotSeparable if a hard margin does not exist,
    ValueError for bad arguments, and ArithmeticError if no answer can be proved optimal.
    """
    # Imported here so that the window and `--help` do not wait for cvxopt.
    from svmdesk.model.classification import solve

    points, classes = as_points(X), as_numbers(y, "y")
    if points.ndim != 2 or not all(points.shape):
        raise ValueError("X must have one row per point and at least one column.")
    if classes.shape != points.shape[:1]:
        raise ValueError(f"y must have one value for each of the {points.shape[0]} rows of X.")
    sizes = np.count_nonzero(classes == 1), np.count_nonzero(classes == -1)
    if sum(sizes) != len(classes):
        raise ValueError("y must hold only +1 and -1.")
    if not all(sizes):
        raise ValueError("y must hold both classes, +1 and -1.")
    if not (isinstance(C, numbers.Real) and C >= 0):
        raise ValueError("C must be a number that is 0 or more, or math.inf for the hard margin.")
    if start is not None and not isinstance(start, Solution):
        raise ValueError("start must be a solution that fit returned, or None.")
    usable = start is not None and len(start.w) == points.shape[1]
    line = (start.w, start.b) if start is not None and usable else None
    solution, names = solve(points, classes, float(C), start=line), column_names(X)
    return solution if names is None else replace(solution, features=names)


def load(path: str | os.PathLike[str]) -> "LoadedModel":
    """Load the model from a project or a model file. No code in the file is ever run.

    Raises ValueError if the file is unreadable or damaged. A project's model is trained on
    loading, so the errors of `fit` can occur too.
    """
    from svmdesk.api.loaded_model import LoadedModel  # late, as it imports every file reader

    return LoadedModel(Path(path))
