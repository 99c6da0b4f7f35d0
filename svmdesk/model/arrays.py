"""Names for the array types that the project passes around."""

from collections.abc import Sequence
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
MOST_FILLED_CELLS = 50_000_000  # of a sparse matrix that has to be made dense


def dense(X: Matrix) -> Floats:
    """The same as a NumPy array. For matrices that are known to be small."""
    return X if isinstance(X, np.ndarray) else X.toarray()


def dense_row(X: Matrix, index: int) -> Floats:
    """One row, far quicker than SciPy's indexing gives it."""
    if isinstance(X, np.ndarray):
        return np.asarray(X[index])
    row, own = np.zeros(X.shape[1]), slice(X.indptr[index], X.indptr[index + 1])
    row[X.indices[own]] = X.data[own]
    return row


def column_ranges(X: Matrix) -> Floats:
    """A row for each column, with its least and its greatest number. NaN is passed over."""
    if isinstance(X, np.ndarray):
        return np.column_stack([end.reduce(X, initial=np.nan) for end in (np.fmin, np.fmax)])
    has_a_zero = np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]
    low, high = np.tile(np.where(has_a_zero, 0.0, np.nan), (2, 1))
    np.fmin.at(low, X.indices, X.data)
    np.fmax.at(high, X.indices, X.data)
    return np.column_stack([low, high])


def stored(X: Matrix) -> Floats:
    """The entries that are held in memory: all of them, or those of a sparse matrix but its 0s."""
    return X if isinstance(X, np.ndarray) else X.data


def stacked(blocks: Sequence[Matrix]) -> Matrix:
    """The blocks' rows, one below the other. The result is sparse if any block is."""
    if all(isinstance(block, np.ndarray) for block in blocks):
        return np.vstack([dense(block) for block in blocks])
    from scipy.sparse import csr_array, vstack

    return csr_array(vstack([csr_array(block) for block in blocks], "csr"))


def are_equal(A: Matrix, B: Matrix) -> bool:
    if isinstance(A, np.ndarray) or isinstance(B, np.ndarray):
        return A.shape == B.shape and np.array_equal(dense(A), dense(B))
    return A.shape == B.shape and not (A - B).count_nonzero()
