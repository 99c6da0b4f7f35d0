"""Reads a project's manifest and arrays, once the manifest has the newest format."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from svmdesk.data.document import Document, TuningRecord, UserLine
from svmdesk.data.edits import Edits, Patch
from svmdesk.data.lesson import (
    CONTROLS,
    MAX_CAPTION_LENGTH,
    MAX_CAPTION_LINES,
    MAX_CONTROLS,
    MAX_SCENES,
    MAX_TITLE_LENGTH,
    Lesson,
    LessonScene,
    Script,
    tidy_caption,
)
from svmdesk.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from svmdesk.data.pin import Pin
from svmdesk.data.project import Project
from svmdesk.data.samples import GENERATORS, MAX_NOISE, MAX_SEED, MAX_SIZE, MIN_SIZE, Sample
from svmdesk.data.sparse import block_of, count_cells, views_of
from svmdesk.data.stage import PAGES, Stage
from svmdesk.data.table import Column, Table
from svmdesk.data.view_state import COMPANIONS, TRIALS, ViewState
from svmdesk.formats.saved.json_checks import (
    finite_numbers,
    of_type,
    optional,
    optional_number,
    require,
)
from svmdesk.formats.saved.project_plan import column_indices, plan_from_json
from svmdesk.formats.saved.stored_kernel import kernel_from_json
from svmdesk.formats.saved.stored_practice import practice_from_json
from svmdesk.formats.saved.stored_taming import taming_from_json
from svmdesk.model.arrays import Indices, Sparse
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS, Settings
from svmdesk.model.tasks.task import TASK_SETTINGS
from svmdesk.model.tuning.standings import CHOOSERS, Candidate, Standings
from svmdesk.runtime.progress import Progress

_MOST_LINES = 10_000
_MOST_PANELS = 10
_FLAGS = ("hard", "standardize", "balanced", "log_target", "weigh_columns")  # of Settings


def dtype_of(member: str) -> str:
    return "<" + member.rpartition(".")[2]


def check_cells_of_all(tables: Sequence[Table], more: int = 0) -> None:
    """Limit the cells of a project's tables together, as they are all in memory at once."""
    if more + sum(map(count_cells, tables)) > MAX_CELLS:
        raise InputError(
            f"the tables of its scenes are together past the limit of {MAX_CELLS:,} cells. "
            "Keep fewer scenes with large tables."
        )


def _settings(described: Any) -> Settings:
    flags = {key: of_type(bool, described[key]) for key in _FLAGS}
    C, gamma, epsilon = (optional_number(described[key]) for key in ("C", "gamma", "epsilon"))
    coef0, threshold, nu = finite_numbers([described[k] for k in ("coef0", "threshold", "nu")], 3)
    kernel, degree = described["kernel"], of_type(int, described["degree"])
    require(min(C or 0, epsilon or 0, coef0) >= 0 and (gamma is None or gamma > 0) and 0 < nu <= 1)
    require(kernel in KERNELS and 1 <= degree <= HIGHEST_DEGREE)
    return Settings(
        C=C,
        kernel=kernel,
        gamma=gamma,
        degree=degree,
        coef0=coef0,
        threshold=threshold,
        epsilon=epsilon,
        nu=nu,
        **flags,
    )


def _with_search(document: Document, described: Any) -> Document:
    search = _search(described, document.plan.task)
    if of_type(bool, described["is_current"]):
        return document.chosen_by(search)
    label = of_type(int, described["label"])
    return replace(document, tuning=TuningRecord(document.table, label, search))


def _search(described: Any, task: str) -> Standings:
    candidates, settings = [], described["chosen"]
    for each in described["candidates"]:
        own = _settings(settings | each)
        score, accuracy = finite_numbers([each["score"], each["accuracy"]], 2)
        candidates.append(Candidate(own, score, accuracy, of_type(int, each["folds"])))
    (best,) = (each for each in candidates if each.settings == _settings(settings))
    error, baseline = finite_numbers([described["error"], described["baseline"]], 2)
    corrected = Interval(*finite_numbers(described["corrected"], 3))
    folds, chooser = of_type(int, described["folds"]), described["chooser"]
    require(0 < best.folds <= folds and chooser in CHOOSERS)
    is_finished = of_type(bool, described["is_finished"])
    return Standings(
        tuple(candidates), best, error, folds, baseline, corrected, chooser, is_finished, task
    )


def _sample(described: Any, table: Table) -> Sample | None:
    if described is None:
        return None
    name, (noise,) = described["generator"], finite_numbers([described["noise"]], 1)
    size, seed = of_type(int, described["size"]), of_type(int, described["seed"])
    require(0 <= noise <= MAX_NOISE and MIN_SIZE <= size <= MAX_SIZE and 0 <= seed <= MAX_SEED)
    require(GENERATORS[name].header == ",".join(column.name for column in table.columns))
    return Sample(name, noise, size, seed)


def _view(described: Any) -> ViewState:
    ranges = None if described["ranges"] is None else finite_numbers(described["ranges"], 4)
    require(not ranges or (ranges[0] < ranges[1] and ranges[2] < ranges[3]))
    pair = None
    if described["pair"] is not None:
        first, second = described["pair"]
        pair = of_type(str, first), of_type(str, second)
        require(first != second)
    require(described["beside"] in (None, *COMPANIONS))
    trial, fold = described.get("trial"), of_type(int, described.get("fold", 0))
    require(trial in (None, *TRIALS) and fold >= 0)
    return ViewState(
        ranges=ranges,
        equal_axes=bool(described["equal_axes"]),
        snap=bool(described["snap"]),
        hidden_layers=frozenset(of_type(str, layer) for layer in described["hidden_layers"]),
        pair=pair,
        extra_layers=frozenset(of_type(str, layer) for layer in described["extra_layers"]),
        answer_hidden=of_type(bool, described["answer_hidden"]),
        pin=None if described["pin"] is None else _pin(described["pin"]),
        beside=described["beside"],
        turn=finite_numbers(described["turn"], 2),
        trial=trial,
        fold=fold,
    )


def _pin(described: Any) -> Pin:
    """Load a pin. Its columns are not checked, as it may have been made on an earlier table."""
    size = len(described["offset"])
    offset, scale = (
        finite_numbers(described["offset"], size),
        finite_numbers(described["scale"], size),
    )
    require(size in (1, 2) and min(scale) > 0)
    vectors = tuple(finite_numbers(vector, size) for vector in described["vectors"])
    kernel = None if described["kernel"] is None else kernel_from_json(described["kernel"])
    count = size if kernel is None else len(vectors)
    *weights, b = finite_numbers([*described["weights"], described["b"]], count + 1)
    title = of_type(str, described["title"])
    features = tuple(of_type(int, column) for column in described["features"])
    require(count and len(title) <= MAX_CAPTION_LENGTH)
    taming = taming_from_json(described.get("taming"), size)
    return Pin(title, features, tuple(weights), b, offset, scale, kernel, vectors, taming)


def _script(described: Any) -> Script:
    title, caption = of_type(str, described["title"]), of_type(str, described["caption"])
    controls = frozenset(of_type(list, described["controls"]))
    require(len(title) <= MAX_TITLE_LENGTH and len(caption) <= MAX_CAPTION_LENGTH)
    require(controls <= set(CONTROLS) and len(controls) <= MAX_CONTROLS)
    require(len(caption.splitlines()) <= MAX_CAPTION_LINES)
    flags = (of_type(bool, described.get(key, False)) for key in ("reveals_lines", "is_text_only"))
    return Script(" ".join(title.split()), tidy_caption(caption), controls, *flags)


class Loader:
    """Builds the document and checks every value, so that a damaged file is refused here."""

    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self._archive = archive
        self._progress = progress
        self._tables: list[Table] = []

    def load(self, manifest: Any) -> Project:
        scenes, current = of_type(list, manifest["scenes"]), optional(int, manifest["scene"])
        if len(scenes) > MAX_SCENES:
            raise InputError(f"it has {len(scenes):,} scenes, past the limit of {MAX_SCENES}.")
        require(current is None or 0 <= current < len(scenes))
        require(len(manifest["tables"]) <= len(scenes))
        self._add_table("", manifest["table"])
        for number, described in enumerate(manifest["tables"], 1):
            self._add_table(f"tables/{number}/", described)
        document, view = self._work("", manifest, self._tables[0])
        lesson = Lesson(tuple(self._scene(*each) for each in enumerate(scenes)), current)
        return Project(document, view, lesson)

    def _scene(self, index: int, described: Any) -> LessonScene:
        require(of_type(int, described["table"]) >= 0)
        table = self._tables[described["table"]]
        folder, stage = f"scenes/{index}/", Stage()
        document, view = self._work(folder, described, table)
        if "stage" in described:  # absent before format 3
            stage = self._stage(folder, described["stage"], document.row_count)
        return LessonScene(_script(described), document, view, stage)

    def _stage(self, folder: str, described: Any, row_count: int) -> Stage:
        page, panel, probe = described["page"], of_type(int, described["panel"]), described["probe"]
        require(page in PAGES and 0 <= panel < _MOST_PANELS)
        return Stage(
            page,
            of_type(str, described["tab"]),
            panel,
            of_type(bool, described["has_points_table"]),
            tuple(np.unique(self._rows(f"{folder}selected.i8", row_count)).tolist()),
            None if probe is None else finite_numbers(probe, len(probe)),
        )

    def _work(self, folder: str, described: Any, table: Table) -> tuple[Document, ViewState]:
        width = len(table.columns)
        plan, edits = (
            plan_from_json(described["plan"], table),
            self._edits(folder, described, table),
        )
        if block_of(table) is None:
            check_shape(max(len(table.lines), edits.added), len(plan.features))
        require(len(described["lines"]) <= _MOST_LINES)
        lines = tuple(self._line(line, width) for line in described["lines"])
        settings, task = _settings(described["settings"]), plan.task_type
        require(settings.C is not None or task.DEFAULTS.C is None)
        settings = task.with_defaults(settings, [n for n in TASK_SETTINGS if not task.uses(n)])
        document = Document(
            table, plan, settings, edits, lines, sample=_sample(described.get("sample"), table)
        )
        if (practice := described.get("practice")) is not None:  # absent before format 3
            document = replace(document, practice=practice_from_json(practice))
        if described["search"] is not None:
            document = _with_search(document, described["search"])
        return document, _view(described["view"])

    def _array(self, name: str, most_values: int = MAX_ROWS) -> NDArray[Any]:
        self._progress(None)
        require(self._archive.getinfo(name).file_size <= 8 * most_values)
        return np.frombuffer(self._archive.read(name), dtype=dtype_of(name))

    def _rows(self, name: str, count: int) -> Indices:
        rows = self._array(name)
        require(((rows >= 0) & (rows < count)).all())
        return rows

    def _column(self, prefix: str, described: Any, count: int) -> Column:
        numbers, codes, texts = self._array(f"{prefix}/numbers.f8"), None, tuple[str, ...]()
        if described["texts"] is not None:
            codes = self._array(f"{prefix}/codes.i4")
            texts = tuple(of_type(str, text) for text in described["texts"])
            require(len(codes) == count and ((codes >= -1) & (codes < len(texts))).all())
        require(len(numbers) == count)
        name, header = of_type(str, described["name"]), of_type(str, described["header"])
        position, role = optional(int, described["position"]), described["role"]
        require(role in (None, "label", "ignored") and (position is None or position >= 0))
        declared = described.get("declared")  # absent before format 3
        require(declared in (None, "category", "date"))
        return Column(name, header, numbers, codes, texts, position, role, declared)

    def _sparse_matrix(self, folder: str, columns: int, rows: int) -> Sparse:
        from scipy.sparse import csr_array

        numbers, indices, starts = (
            self._array(f"{folder}sparse/{name}", MAX_CELLS)
            for name in ("numbers.f8", "rows.i4", "starts.i8")
        )
        require(len(starts) == columns + 1 and starts[-1] == len(numbers))
        matrix = csr_array((numbers, indices, starts.astype(np.int32)), shape=(columns, rows))
        matrix.check_format()
        require(matrix.has_canonical_format and numbers.all() and not np.isinf(numbers).any())
        return matrix

    def _add_table(self, folder: str, described: Any) -> None:
        lines = self._array(f"{folder}lines.i8")
        stored = of_type(list, described["columns"])
        names = [each for each in stored if isinstance(each, str)]  # those of the views
        cells = len(lines) * (len(stored) - len(names))
        check_shape(len(lines), len(stored) - len(names))
        check_shape(len(lines), len(stored), cells)
        views = iter(list[Column]())
        if names:
            matrix = self._sparse_matrix(folder, len(names), len(lines))
            views, cells = iter(views_of(matrix, names)), cells + matrix.nnz
        check_cells_of_all(self._tables, cells)
        columns = tuple(
            next(views)
            if isinstance(column, str)
            else self._column(f"{folder}columns/{index}", column, len(lines))
            for index, column in enumerate(stored)
        )
        table = Table(
            of_type(str, described["name"]),
            columns,
            lines,
            has_header=of_type(bool, described["has_header"]),
            decimal=of_type(str, described["decimal"]),
            sheet=optional(str, described["sheet"]),
            sparse=of_type(bool, described["sparse"]),
            encoding=optional(str, described["encoding"]),
            is_encoding_assumed=of_type(bool, described["is_encoding_assumed"]),
            transposed=of_type(bool, described["transposed"]),
            notes=tuple(of_type(str, note) for note in described["notes"]),
            record_offset=of_type(int, described["record_offset"]),
        )
        self._tables.append(table)

    def _edits(self, folder: str, manifest: Any, table: Table) -> Edits:
        added = of_type(int, manifest["added"])
        require(added >= 0)
        count, patches = len(table.lines) + added, {}
        # A separate limit, so that a full table can grow.
        check_shape(added, sum(column.view is None for column in table.columns))
        for key, described in of_type(dict, manifest["patches"]).items():
            require(0 <= int(key) < len(table.columns))
            prefix = f"{folder}patches/{key}"
            rows = self._rows(f"{prefix}/rows.i8", count)
            patches[int(key)] = Patch(rows, self._column(prefix, described, len(rows)))
        # Every added row must have cells in a patch, or a small file could claim a huge table.
        require(added <= max((len(patch.rows) for patch in patches.values()), default=0))
        return Edits(added, self._rows(f"{folder}removed.i8", count), patches)

    def _line(self, described: Any, width: int) -> UserLine:
        features = column_indices(described["features"], width)
        # A text column has a weight for each of its values.
        *w, b = finite_numbers(
            [*described["w"], described["b"]], max(len(features), len(described["w"])) + 1
        )
        handles = described["handles"]
        if handles is not None:
            first, second = handles
            handles = finite_numbers(first, 2), finite_numbers(second, 2)
        return UserLine(of_type(str, described["name"]), features, tuple(w), b, handles)
