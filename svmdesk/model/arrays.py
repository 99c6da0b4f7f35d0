"""Names for the array types that the project passes around."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Codes = NDArray[np.int16]  # indices into a short list, such as that of the classes
Mask = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[np.float64, tuple[int, int]]"  # in quotes: SciPy is slow to import
Matrix: TypeAlias = "Floats | Sparse"  # a row for each point

EPSILON = float(np.finfo(np.float64).eps)


def dense(X: Matrix) -> Floats:
    """The same as a NumPy array. For matrices that are known to be small."""
    return X if isinstance(X, np.ndarray) else X.toarray()
