"""Recognises unsupported formats, so that the error can name the format and how to convert it."""

import re
from collections.abc import Sequence

from svmdesk.model.errors import InputError

_UNPACK = "Unpack it, and choose the table in it."
_COPY = "Copy its table into a spreadsheet, and save that as CSV or xlsx."
_EXPORT = "Export the table as CSV."
_FROM_NUMPY = "Save the table as CSV, with numpy.savetxt."
_FROM_R = "Save the table as CSV, with write.csv."
_FROM_PANDAS = "Save the table as CSV or Parquet."
_NO_TABLE = "Choose a file that holds a table."

# (pattern for the file's first bytes, name of the format, advice)
_SIGNATURES = (
    (rb"\x93NUMPY", "a NumPy array (.npy)", _FROM_NUMPY),
    (rb"MATLAB 7\.3 MAT-file", "a MATLAB 7.3 file (HDF5)", "Save it again, with save -v7."),
    (rb"Octave-1-[LB]", "a binary Octave file", "Save it again, with save -v7."),
    (rb"\x89HDF\r\n", "an HDF5 file", _EXPORT),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", _EXPORT),
    (rb"RD[ABX][23]\n", "an R workspace (.RData)", _FROM_R),
    (rb"X\n\0\0\0[\x02\x03]|B\n[\x02\x03]\0\0\0", "an R object (.rds)", _FROM_R),
    (rb"\0{12}\xc2\xea\x81\x60", "a SAS data set (.sas7bdat)", _EXPORT),
    (rb"HEADER RECORD\*{7}LIB", "a SAS transport file (.xpt)", _EXPORT),
    (rb".{0,500}SPSS PORT FILE", "an SPSS portable file (.por)", "Save it as .sav or CSV."),
    (rb".{36}ENCRYPTEDSAV", "an encrypted SPSS file", "Save a copy without a password."),
    (rb"\x80[\x02\x03][c\]}(]|\x80[\x04\x05]\x95", "a Python pickle", _FROM_PANDAS),
    (rb"ARROW1\0\0|FEA1\0", "a Feather (Arrow) file", _FROM_PANDAS),
    (rb"ORC[\x00-\x08\x11]", "an ORC file", _FROM_PANDAS),
    (rb"Obj\x01", "an Avro file", _FROM_PANDAS),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb".{8}DUCK.\0", "a DuckDB database", _EXPORT),
    (rb"\0\x01\0\0Standard (?:Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard (.zst) archive", _UNPACK),
    (rb"\x04\x22\x4d\x18", "an LZ4 archive", _UNPACK),
    (rb"\x1f\x9d", "a Unix compress (.Z) archive", _UNPACK),
    (rb".{257}ustar(?:\0|  \0)", "a tar archive", _UNPACK),
    (rb"%PDF-", "a PDF document", _COPY),
    (rb"\x89PNG\r\n", "a PNG picture", _NO_TABLE),
    (rb"\xff\xd8\xff", "a JPEG picture", _NO_TABLE),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file, with git lfs pull."),
)

# Formats that are zip archives: (pattern for a typical member, name of the format, advice)
_MEMBERS = (
    (r"word/document\.xml", "a Word document (.docx)", _COPY),
    (r"ppt/presentation\.xml", "a PowerPoint presentation (.pptx)", _COPY),
    (r"(?:.*/)?Index(?:/Document\.iwa|\.zip)", "an Apple Numbers or Pages file", _EXPORT),
    (r"[^/]*\.npy", "a NumPy archive (.npz)", _FROM_NUMPY),
    (r"[^/]*/data\.pkl", "a PyTorch file", _FROM_PANDAS),
    (r"project\.json", "an svmdesk project", _NO_TABLE),
)


def refuse_by_signature(data: bytes) -> None:
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise unsupported_format_error(kind, advice)


def refuse_by_members(members: Sequence[str]) -> None:
    for pattern, kind, advice in _MEMBERS:
        if any(re.fullmatch(pattern, member) for member in members):
            raise unsupported_format_error(kind, advice)


def unsupported_format_error(kind: str, advice: str = _COPY) -> InputError:
    return InputError(f"it is {kind}, which is not read as a table. {advice}")
