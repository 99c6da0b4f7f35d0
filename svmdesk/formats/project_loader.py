"""Reads a project's manifest and arrays, of any format so far."""

import math
from typing import Any, TypeVar
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.choices import Choices
from svmdesk.data.classes import class_key
from svmdesk.data.document import Document, UserLine, ViewState
from svmdesk.data.edits import Edits, Patch
from svmdesk.data.label_rules import MOST_CLASSES
from svmdesk.data.limits import MAX_ROWS, check_shape
from svmdesk.data.table import Column, Table
from svmdesk.model.arrays import Indices
from svmdesk.model.progress import Watch
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS, Settings

_T = TypeVar("_T")


def dtype_of(member: str) -> str:
    return "<" + member.rpartition(".")[2]


def upgrade_format_1(manifest: Any) -> None:
    """It knew two classes, numeric features and a line, and skipped rows with gaps."""
    choices = manifest["choices"]
    classes = [choices["positive"], choices["negative"]]
    choices["classes"] = classes[:1] if choices["negative"] is None else classes
    choices |= {"text": [], "units": [], "fill": False}
    manifest["table"] |= {"encoding": None, "is_encoding_assumed": False, "transposed": False}
    for column in (*manifest["table"]["columns"], *_of(dict, manifest["patches"]).values()):
        column |= {"position": None, "role": None}
    manifest["settings"] |= {"kernel": "linear", "gamma": None, "degree": 2, "coef0": 1.0}
    manifest["settings"]["threshold"] = 0.0
    manifest["view"]["pair"] = None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the project contradicts itself")


def _of(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def _optional(kind: type[_T], value: object) -> _T | None:
    return None if value is None else _of(kind, value)


def _numbers(values: Any, count: int) -> tuple[Any, ...]:
    _require(len(values) == count and all(map(math.isfinite, values)))
    return tuple(map(float, values))


def _settings(described: Any) -> Settings:
    C, coef0, threshold = _numbers([described[key] for key in ("C", "coef0", "threshold")], 3)
    gamma = None if described["gamma"] is None else _numbers([described["gamma"]], 1)[0]
    kernel, degree = described["kernel"], _of(int, described["degree"])
    _require(C >= 0 and coef0 >= 0 and (gamma is None or gamma > 0))
    _require(kernel in KERNELS and 1 <= degree <= HIGHEST_DEGREE)
    hard, standardize, balanced = (
        _of(bool, described[key]) for key in ("hard", "standardize", "balanced")
    )
    return Settings(hard, C, standardize, balanced, kernel, gamma, degree, coef0, threshold)


class Loader:
    """Checks every value, so that nothing later trips over a damaged file."""

    def __init__(self, archive: ZipFile, watch: Watch) -> None:
        self._archive = archive
        self._watch = watch

    def load(self, manifest: Any) -> tuple[Document, ViewState]:
        table = self._table(manifest["table"])
        width = len(table.columns)
        view = manifest["view"]
        ranges = None if view["ranges"] is None else _numbers(view["ranges"], 4)
        _require(not ranges or (ranges[0] < ranges[1] and ranges[2] < ranges[3]))
        document = Document(
            table,
            self._choices(manifest["choices"], width),
            _settings(manifest["settings"]),
            self._edits(manifest, table),
            tuple(self._line(line, width) for line in manifest["lines"]),
        )
        hidden = frozenset(_of(str, layer) for layer in view["hidden_layers"])
        pair = None
        if view["pair"] is not None:
            first, second = view["pair"]
            pair = _of(str, first), _of(str, second)
            _require(first != second)
        equal_axes, snap = bool(view["equal_axes"]), bool(view["snap"])
        return document, ViewState(ranges, equal_axes, snap, hidden, pair)

    def _array(self, name: str) -> NDArray[Any]:
        self._watch(None)
        return np.frombuffer(self._archive.read(name), dtype=dtype_of(name))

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
        position, role = _optional(int, described["position"]), described["role"]
        _require(role in (None, "label", "ignored") and (position is None or position >= 0))
        return Column(name, header, numbers, codes, texts, position, role)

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
            sheet=_optional(str, described["sheet"]),
            sparse=_of(bool, described["sparse"]),
            encoding=_optional(str, described["encoding"]),
            is_encoding_assumed=_of(bool, described["is_encoding_assumed"]),
            transposed=_of(bool, described["transposed"]),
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
        classes = tuple(_of(str, name) for name in _of(list, described["classes"]))
        _require(0 < len(set(map(class_key, classes))) == len(classes) <= MOST_CLASSES)
        features = self._indices(described["features"], width)
        text = frozenset(_of(int, index) for index in described["text"])
        units = tuple((_of(int, index), _of(str, unit)) for index, unit in described["units"])
        _require(text | dict(units).keys() <= set(features))
        return Choices(label, classes, features, text, units, _of(bool, described["fill"]))

    def _line(self, described: Any, width: int) -> UserLine:
        features = self._indices(described["features"], width)
        # A text column has a weight for each of its values.
        *w, b = _numbers(
            [*described["w"], described["b"]], max(len(features), len(described["w"])) + 1
        )
        handles = described["handles"]
        if handles is not None:
            first, second = handles
            handles = _numbers(first, 2), _numbers(second, 2)
        return UserLine(_of(str, described["name"]), features, tuple(w), b, handles)

    @staticmethod
    def _indices(values: Any, width: int) -> tuple[int, ...]:
        _require(values and all(0 <= _of(int, value) < width for value in values))
        return tuple(values)
