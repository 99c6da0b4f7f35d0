"""The .svmdesk project: a zip archive of one JSON object and plain little-endian arrays."""

import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from numpy.typing import NDArray

from svmdesk.data.document import Document, ViewState
from svmdesk.data.limits import check_archive
from svmdesk.data.table import Column
from svmdesk.formats.atomic import replacing
from svmdesk.formats.project_loader import Loader, dtype_of, upgrade_format_1
from svmdesk.model.errors import InputError
from svmdesk.model.progress import Watch, unwatched

SUFFIX = ".svmdesk"
VERSION = 2

_MANIFEST = "project.json"
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OverflowError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)


def is_project(path: Path) -> bool:
    """By its ending, or by the name of the archive's first member."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # looking into a pipe would use up its content
            return False
        with path.open("rb") as file:
            head = file.read(30 + len(_MANIFEST))
    except OSError:
        return False
    return head.startswith(b"PK") and head.endswith(_MANIFEST.encode())


def save_project(path: Path, document: Document, view: ViewState, watch: Watch = unwatched) -> None:
    """Atomic. Raises InputError if it cannot be written. Any thread may call it."""
    table, edits = document.table, document.edits
    choices, settings = document.choices, document.settings
    arrays: dict[str, NDArray[Any]] = {
        "lines.i8": table.lines,
        "removed.i8": edits.removed,
    }

    def described(prefix: str, column: Column) -> dict[str, Any]:
        arrays[f"{prefix}/numbers.f8"] = column.numbers
        if column.codes is not None:
            arrays[f"{prefix}/codes.i4"] = column.codes
        texts = None if column.codes is None else column.texts
        return {
            "name": column.name,
            "header": column.header,
            "texts": texts,
            "position": column.position,
            "role": column.role,
        }

    arrays |= {f"patches/{index}/rows.i8": patch.rows for index, patch in edits.patches.items()}
    # Every key is written out, so that a new field cannot change the format unnoticed.
    manifest = {
        "format": "svmdesk",
        "version": VERSION,
        "table": {
            "name": table.name,
            "columns": [described(f"columns/{i}", c) for i, c in enumerate(table.columns)],
            "has_header": table.has_header,
            "decimal": table.decimal,
            "sheet": table.sheet,
            "sparse": table.sparse,
            "encoding": table.encoding,
            "is_encoding_assumed": table.is_encoding_assumed,
            "transposed": table.transposed,
            "notes": table.notes,
        },
        "added": edits.added,
        "patches": {i: described(f"patches/{i}", p.cells) for i, p in edits.patches.items()},
        "choices": {
            "label": choices.label,
            "classes": choices.classes,
            "features": choices.features,
            "text": sorted(choices.text),
            "units": choices.units,
            "fill": choices.fill,
        },
        "settings": {
            "hard": settings.hard,
            "C": settings.C,
            "standardize": settings.standardize,
            "balanced": settings.balanced,
            "kernel": settings.kernel,
            "gamma": settings.gamma,
            "degree": settings.degree,
            "coef0": settings.coef0,
            "threshold": settings.threshold,
        },
        "lines": [
            {
                "name": line.name,
                "features": line.features,
                "w": line.w,
                "b": line.b,
                "handles": line.handles,
            }
            for line in document.lines
        ],
        "view": {
            "ranges": view.ranges,
            "equal_axes": view.equal_axes,
            "snap": view.snap,
            "hidden_layers": sorted(view.hidden_layers),
            "pair": view.pair,
        },
    }
    with replacing(path) as stream, ZipFile(stream, "w") as archive:
        archive.writestr(ZipInfo(_MANIFEST), json.dumps(manifest, indent=1))
        for done, (name, array) in enumerate(arrays.items()):
            watch(done / len(arrays))
            archive.writestr(ZipInfo(name), array.astype(dtype_of(name), copy=False).tobytes())


def load_project(path: Path, watch: Watch = unwatched) -> tuple[Document, ViewState]:
    """Raises InputError for a file that is unreadable, damaged or too new."""
    try:
        with ZipFile(path) as archive:
            check_archive(archive)
            return Loader(archive, watch).load(_manifest(archive))
    except InputError as error:
        raise error.about(path.name) from None
    except OSError as error:
        raise InputError(f"{path.name}: it cannot be read ({error.strerror or error}).") from None
    except _DAMAGE as error:
        raise InputError(
            f"{path.name}: it is damaged, or is not an svmdesk project. Open a copy or a backup."
        ) from error


def _manifest(archive: ZipFile) -> Any:
    """As the newest format has it."""
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != "svmdesk" or manifest["version"] < 1:
        raise ValueError("not a project")
    if manifest["version"] > VERSION:
        raise InputError(
            f"it was saved by a newer svmdesk (format {manifest['version']}; this one reads "
            f"up to {VERSION}). Update svmdesk to open it."
        )
    if manifest["version"] == 1:
        upgrade_format_1(manifest)
    return manifest
