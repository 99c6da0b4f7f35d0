"""The .svmdesk project: a zip archive of one JSON object and plain little-endian arrays."""

import json
import math
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.choices import Choices
from svmdesk.data.document import Document, UserLine, ViewState
from svmdesk.data.edits import Edits, Patch
from svmdesk.data.limits import MAX_ROWS, check_archive, check_shape
from svmdesk.data.table import Column, Table
from svmdesk.formats.atomic import replacing
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import InputError
from svmdesk.model.learning.machine import Settings
from svmdesk.model.progress import Watch, unwatched

SUFFIX = ".svmdesk"
VERSION = 1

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
_T = TypeVar("_T")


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
    arrays: dict[str, NDArray[Any]] = {
        "lines.i8": table.lines,
        "removed.i8": edits.removed,
    }

    def described(prefix: str, column: Column) -> dict[str, Any]:
        arrays[f"{prefix}/numbers.f8"] = column.numbers
        if column.codes is not None:
            arrays[f"{prefix}/codes.i4"] = column.codes
        texts = None if column.codes is None else column.texts
        return {"name": column.name, "header": column.header, "texts": texts}

    arrays |= {f"patches/{index}/rows.i8": patch.rows for index, patch in edits.patches.items()}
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
            "notes": table.notes,
        },
        "added": edits.added,
        "patches": {i: described(f"patches/{i}", p.cells) for i, p in edits.patches.items()},
        "choices": asdict(document.choices),
        "settings": asdict(document.settings),
        "lines": [asdict(line) for line in document.lines],
        "view": {**asdict(view), "hidden_layers": sorted(view.hidden_layers)},
    }
    with replacing(path) as stream, ZipFile(stream, "w") as archive:
        archive.writestr(ZipInfo(_MANIFEST), json.dumps(manifest, indent=1))
        for done, (name, array) in enumerate(arrays.items()):
            watch(done / len(arrays))
            archive.writestr(ZipInfo(name), array.astype(_dtype(name), copy=False).tobytes())


def load_project(path: Path, watch: Watch = unwatched) -> tuple[Document, ViewState]:
    """Raises InputError for a file that is unreadable, damaged or too new."""
    try:
        with ZipFile(path) as archive:
            check_archive(archive)
            return _Loader(archive, watch).load()
    except InputError as error:
        raise error.about(path.name) from None
    except OSError as error:
        raise InputError(f"{path.name}: it cannot be read ({error.strerror or error}).") from None
    except _DAMAGE as error:
        raise InputError(
            f"{path.name}: it is damaged, or is not an svmdesk project. Open a copy or a backup."
        ) from error


def _dtype(name: str) -> str:
    return "<" + name.rpartition(".")[2]


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the project contradicts itself")


def _of(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def _numbers(values: Any, count: int) -> tuple[Any, ...]:
    _require(len(values) == count and all(map(math.isfinite, values)))
    return tuple(map(float, values))


class _Loader:
    """Checks every value, so that nothing later trips over a damaged file."""

    def __init__(self, archive: ZipFile, watch: Watch) -> None:
        self._archive = archive
        self._watch = watch

    def load(self) -> tuple[Document, ViewState]:
        manifest = json.loads(self._archive.read(_MANIFEST))
        _require(manifest["format"] == "svmdesk" and manifest["version"] >= 1)
        if manifest["version"] > VERSION:
            raise InputError(
                f"it was saved by a newer svmdesk (format {manifest['version']}; this one reads "
                f"up to {VERSION}). Update svmdesk to open it."
            )
        table = self._table(manifest["table"])
        width = len(table.columns)
        settings, view = manifest["settings"], manifest["view"]
        hard, standardize, balanced = (
            _of(bool, settings[key]) for key in ("hard", "standardize", "balanced")
        )
        (C,) = _numbers([settings["C"]], 1)
        ranges = None if view["ranges"] is None else _numbers(view["ranges"], 4)
        _require(C >= 0 and (not ranges or (ranges[0] < ranges[1] and ranges[2] < ranges[3])))
        document = Document(
            table,
            self._choices(manifest["choices"], width),
            Settings(hard, C, standardize, balanced),
            self._edits(manifest, table),
            tuple(self._line(line, width) for line in manifest["lines"]),
        )
        hidden = frozenset(_of(str, layer) for layer in view["hidden_layers"])
        return document, ViewState(ranges, bool(view["equal_axes"]), bool(view["snap"]), hidden)

    def _array(self, name: str) -> NDArray[Any]:
        self._watch(None)
        return np.frombuffer(self._archive.read(name), dtype=_dtype(name))

    def _rows(self, name: str, count: int) -> Indices:
        rows = self._array(name)
        _require(((rows >= 0) & (rows < count)).all())
        return rows

    def _column(self, prefix: str, described: Any, count: int) -> Column:
        numbers, codes, texts = self._array(f"{prefix}/numbers.f8"), None, tuple[str, ...]()
        if described["texts"] is not None:
            codes = self._array(f"{prefix}/codes.i4")
            texts = tuple(_of(str, text) for text in described["texts"])
            _require(len(codes) == count and ((codes >= -1) & (codes < len(texts))).all())
        _require(len(numbers) == count)
        name, header = _of(str, described["name"]), _of(str, described["header"])
        return Column(name, header, numbers, codes, texts)

    def _table(self, described: Any) -> Table:
        lines = self._array("lines.i8")
        check_shape(len(lines), len(described["columns"]))
        columns = tuple(
            self._column(f"columns/{index}", column, len(lines))
            for index, column in enumerate(described["columns"])
        )
        return Table(
            _of(str, described["name"]),
            columns,
            lines,
            has_header=_of(bool, described["has_header"]),
            decimal=_of(str, described["decimal"]),
            sheet=None if described["sheet"] is None else _of(str, described["sheet"]),
            sparse=_of(bool, described["sparse"]),
            notes=tuple(_of(str, note) for note in described["notes"]),
        )

    def _edits(self, manifest: Any, table: Table) -> Edits:
        added = _of(int, manifest["added"])
        _require(0 <= added <= MAX_ROWS)
        count, patches = len(table.lines) + added, {}
        for key, described in _of(dict, manifest["patches"]).items():
            _require(0 <= int(key) < len(table.columns))
            rows = self._rows(f"patches/{key}/rows.i8", count)
            patches[int(key)] = Patch(rows, self._column(f"patches/{key}", described, len(rows)))
        return Edits(added, self._rows("removed.i8", count), patches)

    def _choices(self, described: Any, width: int) -> Choices:
        (label,) = self._indices([described["label"]], width)
        negative = None if described["negative"] is None else _of(str, described["negative"])
        features = self._indices(described["features"], width)
        return Choices(label, _of(str, described["positive"]), negative, features)

    def _line(self, described: Any, width: int) -> UserLine:
        features = self._indices(described["features"], width)
        *w, b = _numbers([*described["w"], described["b"]], len(features) + 1)
        handles = described["handles"]
        if handles is not None:
            first, second = handles
            handles = _numbers(first, 2), _numbers(second, 2)
        return UserLine(_of(str, described["name"]), features, tuple(w), b, handles)

    @staticmethod
    def _indices(values: Any, width: int) -> tuple[int, ...]:
        _require(values and all(0 <= _of(int, value) < width for value in values))
        return tuple(values)
