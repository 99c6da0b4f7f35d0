"""A model file's support vectors: lists of numbers, or sparse rows in compressed form."""

from typing import Any, cast

import numpy as np

from svmdesk.formats.saved.json_checks import finite_numbers, of_type, require
from svmdesk.model.arrays import Matrix


def vectors_as_json(vectors: Matrix) -> Any:
    if isinstance(vectors, np.ndarray):
        return vectors.tolist()
    held = {"starts": vectors.indptr, "features": vectors.indices, "values": vectors.data}
    return {key: np.asarray(array).tolist() for key, array in held.items()}


def vectors_from_json(stored: Any, width: int) -> Matrix:
    if isinstance(stored, list):
        return np.reshape([finite_numbers(vector, width) for vector in stored], (-1, width))
    from scipy.sparse import csr_array  # SciPy is slow to import

    starts, features = (
        np.array([of_type(int, index) for index in stored[key]], np.intp)
        for key in ("starts", "features")
    )
    require(starts[-1] == len(features) and (np.diff(starts) >= 0).all())
    values = np.array(finite_numbers(stored["values"], len(features)), np.float64)
    vectors = csr_array((values, features, starts), shape=(len(starts) - 1, width))
    vectors.check_format()
    require(vectors.has_canonical_format)
    return cast("Matrix", vectors)
