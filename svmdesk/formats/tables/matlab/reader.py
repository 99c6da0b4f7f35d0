"""Reads a feature matrix and its class labels from a MATLAB file up to version 7, with SciPy."""

import math
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.limits import MAX_CELLS, check_shape
from svmdesk.data.sparse import stays_sparse
from svmdesk.data.spelling import LABEL_NAMES
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.wording import first_few, quoted
from svmdesk.formats.tables.grid.column_builder import ColumnBuilder
from svmdesk.formats.tables.matlab.one_hot import class_indicators, class_numbers
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.sheets import find_sheet
from svmdesk.formats.tables.sparse_rows import scipy_columns
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess
from svmdesk.formats.tables.typed_columns import add_array, as_texts, start_table
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.errors import InputError, Remedy

_VERSION_5_SIGNATURES = (b"\x00\x01IM", b"\x01\x00MI")  # at byte 124, in either byte order
_VERSION_4_HEADER_SIZE = 20
_MAX_NAME_LENGTH = 64
_MAX_ONE_HOT_CLASSES = 1000
_NUMBER_KINDS = re.compile(r"double|single|u?int\d+|logical|sparse")
_LABEL_NAMES = LABEL_NAMES | {"y", "labels", "classes", "targets"}


@dataclass(frozen=True, eq=False)
class _Array:
    """A variable in the file, described without loading its values."""

    name: str
    shape: tuple[int, ...]
    kind: str  # MATLAB's type name, such as double or cell
    decoded: Floats | None = None  # the class numbers, if the array was one-hot

    @property
    def is_matrix(self) -> bool:
        is_numeric = bool(_NUMBER_KINDS.fullmatch(self.kind))
        return is_numeric and len(self.shape) == 2 and math.prod(self.shape) > 1

    @property
    def may_be_sparse(self) -> bool:
        return self.kind in ("sparse", "logical")  # SciPy calls a sparse logical matrix the latter

    @property
    def length(self) -> int | None:
        """The length of a vector of numbers or texts; None for any other array."""
        # SciPy reports a char matrix as one text per row.
        if self.kind == "char" and len(self.shape) == 1:
            return self.shape[0]
        if (self.is_matrix or self.kind == "cell") and len(self.shape) == 2 and 1 in self.shape:
            return math.prod(self.shape)
        return None


def is_matlab(data: bytes) -> bool:
    return data[124:128] in _VERSION_5_SIGNATURES or _is_version_4(data)


def read_matlab(data: bytes, reading: Reading) -> Table:
    return read_in_subprocess(_read, data, reading, "MATLAB file")


def _is_version_4(data: bytes) -> bool:
    """Version 4 has no signature, so check the five integers that describe its first array."""
    if len(data) <= _VERSION_4_HEADER_SIZE:
        return False
    for order, first_type in (("<", 0), (">", 1000)):
        kind, _, _, is_complex, name_size = struct.unpack_from(f"{order}5I", data)
        if 0 <= kind - first_type <= 52 and is_complex <= 1 and 1 < name_size <= _MAX_NAME_LENGTH:
            return True
    return False


def _read(data: bytes, reading: Reading) -> Table:
    from scipy.io import loadmat, whosmat

    file: Any = BytesIO(data)  # SciPy takes a stream, though its stubs ask for a path
    arrays = [_Array(*entry) for entry in whosmat(file)]
    arrays = [array for array in arrays if not array.name.startswith("__")]
    arrays = [_decoded_if_one_hot(file, array, arrays, reading) for array in arrays]
    options = reading.options
    matrices = _matrices(arrays)
    names = tuple(matrix.name for matrix in matrices)
    doubts: list[Doubt] = []
    if options.sheet is not None:
        matrix = matrices[names.index(find_sheet(names, options.sheet, "matrix"))]
    else:
        matrix, *alternatives = _likeliest_matrices(matrices, arrays)
        if alternatives:
            problem = f"It holds several matrices: {first_few(names)}."
            doubts.append(Doubt(problem, Remedy("sheet", names)))
    rows, width = matrix.shape[::-1] if options.transpose else matrix.shape
    vectors = _label_vectors(matrix, rows, arrays)
    column_labels = (
        [] if vectors or options.header is not None else _label_vectors(matrix, width, arrays)
    )
    if len(column_labels) == 1 and not options.transpose and _is_label(column_labels[0], matrix):
        problem = (
            f"{column_labels[0].name} has a value for each column of {matrix.name}, not each row."
        )
        doubts.append(Doubt(problem, Remedy("transpose")))
    check_shape(rows, width + len(vectors), 0 if matrix.may_be_sparse else None)
    if not (vectors or reading.verbatim):
        _refuse_several_labels(file, matrix, arrays)
    reading.progress(None)
    used = [matrix.name, *(vector.name for vector in vectors)]
    loaded = loadmat(file, variable_names=used)

    # Features have the same names in every matrix, so that Xtest can be scored by a model of X.
    values: Any = loaded[matrix.name].T if options.transpose else loaded[matrix.name]
    views: list[Column] = []
    if hasattr(values, "nnz") and stays_sparse(rows, width, values.nnz):
        views = scipy_columns(values, len(vectors))
        # A table is built on at least one dense column.
        values = values[:, width - (not vectors) :]
        del views[width - values.shape[1] :]
    features = [f"x{position}" for position in range(len(views) + 1, width + 1)]
    builder = start_table([*features, *used[1:]], reading)
    builder.add_lines(np.arange(1, rows + 1))
    for index, column in enumerate(_dense(values, matrix).T):
        reading.progress(index / width)
        add_array(builder.columns[index], column, None)
    for cells, vector in zip(builder.columns[len(features) :], vectors, strict=True):
        if vector.decoded is None:
            _add_vector(cells, loaded[vector.name], vector)
        else:
            cells.add_numbers(vector.decoded)
            builder.notes.append(f"{vector.name} is one-hot, so its classes are numbered from 1.")
    if len(vectors) == 1:
        builder.roles[len(features)] = "label"
    if len(arrays) > len(used) or len(vectors) > 1:
        builder.notes.append(f"Read {first_few(used)}, of the file's {len(arrays)} arrays.")
    table = builder.finish(keeps_every_row=bool(views))
    return replace(
        table,
        columns=(*views, *table.columns),
        has_header=False,
        sheets=names,
        sheet=matrix.name,
        transposed=options.transpose,
        doubts=(*doubts, *table.doubts),
    )


def _decoded_if_one_hot(
    file: Any, array: _Array, arrays: Sequence[_Array], reading: Reading
) -> _Array:
    """Replace a one-hot matrix by a vector of class numbers. Other arrays are unchanged.

    A matrix counts as one-hot labels only if another matrix could hold the same points' features.
    """
    points = max(array.shape, default=0)
    others = [
        each for each in arrays if each is not array and each.is_matrix and points in each.shape
    ]
    is_named = any(_is_label(array, other) for other in others)
    has_features = is_named or any(other.length is None for other in others)
    if (
        not has_features
        or array.name[:1] in "xX"
        or (indicators := _indicators(file, array)) is None
    ):
        return array
    reading.progress(None)
    counts = indicators.sum(axis=1)
    # A matrix with all-zero rows is taken for labels only if it is named like labels.
    if counts.max() > 1 or (counts.min() == 0 and not is_named):
        return array
    return _Array(array.name, (points, 1), "double", class_numbers(indicators))


def _refuse_several_labels(file: Any, matrix: _Array, arrays: Sequence[_Array]) -> None:
    """Raise InputError if the labels of `matrix` are a 0/1 matrix with several 1s for a point."""
    for array in arrays:
        if array is not matrix and _is_label(array, matrix) and max(array.shape) in matrix.shape:
            indicators = _indicators(file, array)
            if indicators is not None and (several := indicators.sum(axis=1) > 1).any():
                raise InputError(
                    f"{array.name} gives point {several.argmax() + 1} several labels, but a point "
                    "can have only one class. Save the classes as one vector."
                )


def _indicators(file: Any, array: _Array) -> Mask | None:
    """Load the array as a boolean points × classes matrix; None if it cannot be one."""
    from scipy.io import loadmat

    is_narrow = array.is_matrix and 1 < min(array.shape) <= _MAX_ONE_HOT_CLASSES
    if not is_narrow or math.prod(array.shape) > MAX_CELLS:
        return None
    values: Any = loadmat(file, variable_names=[array.name])[array.name]
    return class_indicators(values.toarray() if hasattr(values, "toarray") else values)


def _matrices(arrays: Sequence[_Array]) -> list[_Array]:
    """The arrays that may hold features.

    A vector counts only if its name starts with X, or if the file has no matrix.
    """
    numeric = [array for array in arrays if array.is_matrix]
    matrices = [array for array in numeric if array.length is None or array.name[:1] in "xX"]
    if matrices or numeric:
        return matrices or numeric
    found = first_few([f"{array.name} ({array.kind})" for array in arrays]) or "nothing"
    raise InputError(
        f"it holds no matrix of numbers, but {found}. Save the features as a matrix X and the "
        "classes as a vector y, or a table as CSV with writetable."
    )


def _likeliest_matrices(matrices: Sequence[_Array], arrays: Sequence[_Array]) -> list[_Array]:
    """The matrix named X; else those with a vector as long as their rows; else all matrices."""
    named = [matrix for matrix in matrices if matrix.name == "X"]
    named = named or [matrix for matrix in matrices if matrix.name == "x"]
    full = [matrix for matrix in matrices if matrix.length is None] or list(matrices)
    paired = [matrix for matrix in full if _label_vectors(matrix, matrix.shape[0], arrays)]
    return named or paired or full


def _label_vectors(matrix: _Array, length: int, arrays: Sequence[_Array]) -> list[_Array]:
    """The vectors of this length that may hold the matrix's labels.

    A vector named after the matrix is preferred, then one named like a label, then any. A plain
    vector is preferred to a one-hot matrix.
    """
    fitting = [array for array in arrays if array.length == length and array is not matrix]
    partners = [vector for vector in fitting if _is_named_after(vector, matrix)]
    # Skip another matrix's labels: ytrain does not belong to Xtest, even if their lengths match.
    free = [v for v in fitting if not any(_is_named_after(v, other) for other in arrays)]
    labels = [vector for vector in free if vector.name.casefold() in _LABEL_NAMES]
    found = partners or labels or free
    return [vector for vector in found if vector.decoded is None] or found


def _is_named_after(vector: _Array, matrix: _Array) -> bool:
    """Whether the vector is named after the matrix: yval and Xval, or train_y and train_x."""
    name = matrix.name.casefold()
    partners = (re.sub(r"^x", "y", name), re.sub(r"x$", "y", name))
    return vector.name.casefold() != name and vector.name.casefold() in partners


def _is_label(vector: _Array, matrix: _Array) -> bool:
    is_named = _is_named_after(vector, matrix) or vector.name.casefold() in _LABEL_NAMES
    return is_named or vector.decoded is not None


def _dense(values: Any, array: _Array) -> NDArray[Any]:
    dense = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    if dense.dtype.kind == "c":
        raise InputError(f"{array.name} holds complex numbers. Save their parts as two columns.")
    return dense


def _add_vector(cells: ColumnBuilder, values: Any, vector: _Array) -> None:
    flat = _dense(values, vector).ravel()
    if vector.kind == "cell":
        if any(np.size(cell) > 1 for cell in flat):
            raise InputError(
                f"the cell array {quoted(vector.name)} holds more than a text or a number in a "
                "cell. Save one class for each row."
            )
        cells.add_texts(as_texts(cell.item() if cell.size else None for cell in flat))
    elif vector.kind == "char":
        cells.add_texts([text.strip() for text in as_texts(flat.tolist())])
    else:
        add_array(cells, flat.astype(bool) if vector.kind == "logical" else flat, None)
