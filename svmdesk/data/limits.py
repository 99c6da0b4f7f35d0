"""Size limits for input. The messages lack the file's name, which the caller puts in front."""

from zipfile import ZipFile

from svmdesk.model.errors import InputError

MAX_ROWS = 5_000_000
MAX_FEATURES = 50_000
MAX_COLUMNS = MAX_FEATURES + 2  # room for a label and an identifier
MAX_SPARSE_FEATURES = 1_000_000
MAX_CELLS = 50_000_000
MAX_BYTES = 1_000_000_000


def check_shape(rows: int, columns: int, cells: int | None = None) -> None:
    """Refuse too many rows, columns or cells. Readers also call it with their running counts.

    For a sparse table, `cells` is the number of those that are not 0.
    """
    most = MAX_FEATURES if cells is None else MAX_SPARSE_FEATURES
    if columns > most + MAX_COLUMNS - MAX_FEATURES:
        raise InputError(
            f"it has {columns:,} columns, past the limit of {most:,} features. Keep fewer columns."
        )
    if rows > MAX_ROWS:
        raise InputError(f"it is past the limit of {MAX_ROWS:,} rows. Keep fewer rows.")
    if cells is None and rows * columns > MAX_CELLS:
        raise too_many_cells()
    if cells is not None and cells > MAX_CELLS:
        raise InputError(
            f"it is past the limit of {MAX_CELLS:,} cells that are not 0. "
            "Keep fewer rows or columns."
        )


def too_many_cells() -> InputError:
    return InputError(
        f"it is past the limit of {MAX_CELLS:,} cells. "
        "Keep fewer rows or columns, and delete stray cells far from the table."
    )


def check_size(size: int) -> None:
    """Refuse a file of too many bytes."""
    if size > MAX_BYTES:
        raise InputError("it is past the limit of 1 GB. Keep fewer rows or columns.")


def check_unpacked_size(size: int) -> None:
    """Refuse content that unpacks to too many bytes. Readers also call it with a running total."""
    if size > MAX_BYTES:
        raise InputError("it unpacks past the limit of 1 GB. Keep fewer rows or columns.")


def check_archive(archive: ZipFile) -> None:
    """Refuse an archive that unpacks past the limit; zipfile never yields more than is declared."""
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
