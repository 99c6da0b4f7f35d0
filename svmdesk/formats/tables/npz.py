"""Reads a sparse matrix that SciPy's `save_npz` wrote."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from svmdesk.data.limits import check_archive
from svmdesk.data.table import Table
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.sparse_rows import table_from_matrix
from svmdesk.formats.tables.subprocess_reader import read_in_subprocess

NPZ_MEMBERS = frozenset({"format.npy", "shape.npy", "data.npy"})


def is_sparse_npz(data: bytes) -> bool:
    try:
        return data.startswith(b"PK") and set(ZipFile(BytesIO(data)).namelist()) >= NPZ_MEMBERS
    except BadZipFile:
        return False


def read_sparse_npz(data: bytes, reading: Reading) -> Table:
    return read_in_subprocess(_read, data, reading, "SciPy file")


def _read(data: bytes, reading: Reading) -> Table:
    from scipy.sparse import load_npz

    check_archive(ZipFile(BytesIO(data)))
    matrix: Any = load_npz(BytesIO(data))
    if hasattr(matrix, "check_format"):  # SciPy trusts the indices of a compressed matrix
        matrix.check_format()
    return table_from_matrix(matrix.T if reading.options.transpose else matrix, reading.name)
