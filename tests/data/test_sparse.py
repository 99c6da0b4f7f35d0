"""A sparse file gives what the same table gives in dense form, and is never made dense."""

import io
import json
import tracemalloc
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat
from scipy.linalg import null_space
from sparse_rows import documents, libsvm_text

import svmdesk
from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.analysis.concerns import Cause
from svmdesk.analysis.evaluation import evaluate
from svmdesk.analysis.prediction import predict
from svmdesk.analysis.verdict import check_line, has_right_direction
from svmdesk.cli.main import main
from svmdesk.data import limits
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.project import Project
from svmdesk.data.selection import select
from svmdesk.data.table import ReadOptions
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.plane import plane_for
from svmdesk.export.predictions import prediction_csv
from svmdesk.formats.saved.project import load_project, save_project
from svmdesk.formats.tables.registry import read_table, read_text
from svmdesk.model.arrays import dense
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.leaks import class_leak
from svmdesk.model.points import Points
from svmdesk.model.tasks.registry import TASKS
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.appending import with_pasted_rows

X, SCORE = documents(210, 1000, 12, numbers=2)  # just large enough to stay sparse
SIDES = np.where(SCORE > 0, 1, -1)
LABELS = {"classify": SIDES, "regress": SCORE, "outliers": SIDES}


def table_of(X, labels):
    return read_text(libsvm_text(sparse.csr_array(X), labels), "rows.svm")


def densified(table):
    return replace(table, columns=tuple(replace(column) for column in table.columns))


def numbers_of(columns):
    return np.column_stack([column.numbers for column in columns])


def document_of(table, **request):
    return Document.of(table, guess_plan(table, Request(**request)).plan)


@cache
def both_forms(task):
    """The training document and a test table, sparse and then dense."""
    table, test = table_of(X, LABELS[task]), table_of(X[::-1] * 0.9, LABELS[task])
    assert table.columns[1].view and test.columns[1].view
    return [(document_of(form(table), task=task), form(test)) for form in (replace, densified)]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("task", "kernel"),
    [(task, kernel) for task, kind in TASKS.items() for kernel in kind.KERNELS],
)
def test_the_same_plan_model_and_predictions_as_in_dense_form(task, kernel, standardize):
    results = []
    for document, test in both_forms(task):
        settings = replace(document.settings, kernel=kernel, standardize=standardize)
        analysis = solved(unsolved(replace(document, settings=settings)))
        results.append((analysis, predict(analysis.trained, test).decisions))
    (ours, decisions), (theirs, expected) = results
    assert sparse.issparse(ours.dataset.cells) and not sparse.issparse(theirs.dataset.cells)
    assert ours.plan == theirs.plan and ours.plan.role_reasons == theirs.plan.role_reasons
    objectives = [each.machine.solution.objective for each in (ours, theirs)]
    assert objectives[0] == pytest.approx(objectives[1], rel=1e-7)
    np.testing.assert_allclose(decisions.scores, expected.scores, atol=1e-6)


@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"fill": False},
        {"missing": ("7",)},
        {"missing": ("0",), "features": "1-40"},
        {"kinds": ("900=category",)},
        {"features": "900,3"},
        {"exclude": "5-500"},
    ],
    ids=str,
)
def test_gaps_codes_words_and_choices_are_read_as_in_dense_form(asked):
    text = libsvm_text(X, SIDES) + "1 3:nan 900:7\n-1 800:oops 900:7\n1 700:-999\n-1 700:-999\n"
    table = read_text(text, "rows.svm")
    ours, theirs = (unsolved(document_of(each, **asked)) for each in (table, densified(table)))
    assert ours.plan == theirs.plan
    np.testing.assert_array_equal(ours.dataset.rows, theirs.dataset.rows)
    np.testing.assert_array_equal(dense(ours.dataset.cells), theirs.dataset.cells)
    np.testing.assert_array_equal(dense(ours.all_points.X), dense(theirs.all_points.X))
    assert table_notes(ours) == table_notes(theirs)


def arff_text(X, sides, *, class_first, kind="numeric"):
    words = [f"@attribute w{index} {kind}" for index in range(X.shape[1])]
    label = ["@attribute topic {cold, warm}"]
    lines = ["@relation r", *(label + words if class_first else words + label), "@data"]
    for row, side in zip(X.toarray().tolist(), sides, strict=True):
        pairs = [f"{index + class_first} {x:.17g}" for index, x in enumerate(row) if x]
        warm = [f"{0 if class_first else len(row)} warm"] * int(side > 0)
        lines.append("{" + ",".join(warm + pairs if class_first else pairs + warm) + "}")
    return "\n".join(lines)


@pytest.mark.parametrize(("class_first", "kind"), [(False, "numeric"), (True, "{0,1}")])
def test_sparse_arff(class_first, kind):
    cells = X if kind == "numeric" else (X[:, :1000] > 0).astype(float)
    table = read_text(arff_text(cells, SIDES, class_first=class_first, kind=kind), "rows.arff")
    dataset = select(table, guess_plan(table).plan).dataset
    assert dataset.task.label == "topic"
    np.testing.assert_array_equal(dataset.classification.y, SIDES)
    is_constant = ~cells.toarray().any(axis=0)
    assert dataset.columns == tuple(f"w{index}" for index in np.flatnonzero(~is_constant))
    np.testing.assert_array_equal(dense(dataset.cells), cells.toarray()[:, ~is_constant])
    assert sum(column.view is None for column in table.columns) == 1


def test_a_first_attribute_of_0_and_1_is_a_number_like_those_after_it():
    cells = (X[:, :1000] > 0).astype(float)
    table = read_text(arff_text(cells, SIDES, class_first=False, kind="{0,1}"), "rows.arff")
    assert guess_plan(table).plan.kinds[0].name == "number"


@pytest.mark.parametrize("form", ["mat", "mat without y", "npz", "transposed npz"])
def test_sparse_matrices_in_binary_files(form, tmp_path):
    whole = sparse.hstack([X, (SIDES > 0)[:, None].astype(float)], format="csr")
    path, transpose = tmp_path / "rows", form.startswith("transposed")
    with path.open("wb") as file:
        if "npz" in form:
            sparse.save_npz(file, whole.T if transpose else whole)
        else:
            savemat(file, {"X": X, "y": 1.0 * (SIDES > 0)} if form == "mat" else {"X": whole})
    table = read_table(path, ReadOptions(transpose=transpose))
    guess = guess_plan(table)
    dataset = select(table, guess.plan).dataset
    assert not guess.doubts and (dataset.cells != X).nnz == 0
    np.testing.assert_array_equal(dataset.classification.y, SIDES)


def test_a_npz_file_whose_indices_are_out_of_range_is_refused(tmp_path):
    path = tmp_path / "rows.npz"
    np.savez(path, format=b"csr", shape=(2, 2), data=[1.0], indices=[9], indptr=[0, 1, 1])
    with pytest.raises(InputError, match="damaged or incomplete SciPy file"):
        read_table(path)


def test_only_cells_that_are_not_zero_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", X.nnz + len(SIDES))
    assert len(table_of(X, SIDES).columns) == 1003
    with pytest.raises(InputError, match="cells that are not 0"):
        read_text(libsvm_text(X, SIDES) + "1 5:1\n", "rows.svm")
    with pytest.raises(InputError, match="limit of 1,000,000 features"):
        read_text("1 1000001:1\n", "rows.svm")


def test_copies_and_near_copies_share_a_fold():
    twice, sides = sparse.vstack([X, X], format="csr"), np.tile(SIDES, 2)
    near = twice.copy()
    near.data *= np.random.default_rng(0).normal(1, 0.01, near.nnz)
    for rows, expected in ((twice, "equal"), (near, "near")):
        document = document_of(table_of(rows, sides))
        assert document.plan.validation.copies == expected
        folds = evaluate(solved(unsolved(document))).held_out.folds
        np.testing.assert_array_equal(folds[:210], folds[210:])
    assert both_forms("classify")[0][0].plan.validation.copies == "none"


def test_a_column_that_gives_the_class_away_is_found():
    sides = np.where(SCORE > 1, 1, -1)
    table = table_of(sparse.hstack([X, 1.0 * (sides > 0)[:, None]]), sides)
    assert class_leak(unsolved(document_of(table)).dataset, no_progress).columns == ("1003",)


def test_the_best_columns_are_selected_without_dense_rows():
    noise = documents(600, 8000, 8)[0]
    signal = np.random.default_rng(0).random((600, 2)) < 0.2
    rows = sparse.hstack([noise, 1.0 * signal])
    document = document_of(table_of(rows, 2 * signal.any(axis=1) - 1), select=2)
    tracemalloc.start()
    try:
        columns = unsolved(document).dataset.columns
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert columns == ("8001", "8002") and peak < 600 * 8000 * 8


def test_describe_counts_the_gaps_of_sparse_columns(tmp_path, capsys):
    path = tmp_path / "rows.svm"
    path.write_text(libsvm_text(X, SIDES) + "1 900:nan\n-1 900:? 901:1\n")
    main(["describe", "--json", str(path)])
    columns = json.loads(capsys.readouterr().out)["columns"]
    assert {each["name"]: each["gaps"] for each in columns if each["gaps"]} == {"900": 2}


def test_a_test_file_may_have_fewer_or_unseen_features():
    analysis = solved(unsolved(both_forms("classify")[0][0]))
    w, b = analysis.linear.w, analysis.linear.b
    prediction = predict(analysis.trained, read_text("1 2:0.5 70000:3\n-1 5:1\n1 7:99\n", "t.svm"))
    expected = np.array([0.5 * w[1], w[4], 99 * w[6]]) + b
    np.testing.assert_allclose(prediction.decisions.scores, expected)
    (concern,) = prediction.concerns
    assert (concern.cause, concern.column.name, concern.rows.tolist()) == (Cause.FAR, "7", [2])
    assert next(prediction_csv(prediction)).split()[0] == "label,score,predicted,warning"
    narrow = predict(analysis.trained, read_text("1 2:0.5\n", "t.svm"))
    assert narrow.decisions.scores == pytest.approx(expected[:1])


@pytest.mark.parametrize("asked", [{"kinds": ("3=category",)}, {"missing": ("0",)}], ids=str)
def test_a_feature_past_a_test_files_last_index_is_read_like_any_other_zero(asked):
    rows = np.arange(40)[:, None] % [7, 5, 3]
    table = table_of(rows, np.where(rows[:, 2] == 2, 1, -1))
    model = solved(unsolved(document_of(table, **asked))).trained
    short, full = (predict(model, read_text(f"1 1:2 2:1{end}\n", "t.svm")) for end in ("", " 3:0"))
    assert short.decisions.scores.tolist() == full.decisions.scores.tolist()
    assert short.gaps.tolist() == full.gaps.tolist()


def test_edits_survive_a_project_and_the_model_scores_a_scipy_matrix(tmp_path):
    document = both_forms("classify")[0][0].with_cell(4, 10, 2.5).without_rows(np.array([7]))
    first = int(X.indices[0])
    document = document.with_point(np.eye(1002)[20], "1").with_cell(0, 1 + first, 0.0)
    expected = np.vstack([X.toarray(), np.eye(1002)[20]])
    expected[4, 9], expected[0, first] = 2.5, 0
    path = tmp_path / "work.svmdesk"
    save_project(path, Project(document, ViewState()))
    loaded = load_project(path).document
    assert loaded.plan == document.plan and loaded.plan.kind_reasons == document.plan.kind_reasons
    table = edited(loaded.table, loaded.edits)
    np.testing.assert_array_equal(numbers_of(table.columns[1:]), expected)
    assert sum(column.view is None for column in table.columns) == 1
    assert path.stat().st_size < 30 * X.nnz
    solution = svmdesk.fit(np.delete(expected, 7, axis=0), np.delete([*SIDES, 1], 7))
    scores = svmdesk.load(path).decision_function(sparse.coo_matrix(X))
    np.testing.assert_allclose(scores, solution.decision_function(X.toarray()), atol=1e-7)


@pytest.mark.parametrize("damage", ["rows", "starts", "run"])
def test_a_damaged_sparse_project_is_refused(damage, tmp_path):
    path, content = tmp_path / "work.svmdesk", io.BytesIO()
    save_project(path, Project(both_forms("classify")[0][0], ViewState()))
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name.startswith(f"sparse/{damage}"):
                data = data[:8] + b"\x7f" * 4 + data[12:]
            elif name == "project.json" and damage == "run":
                manifest = json.loads(data)
                manifest["plan"]["kinds"].append(10**12)
                data = json.dumps(manifest)
            new.writestr(name, data)
    path.write_bytes(content.getvalue())
    with pytest.raises(InputError, match="damaged"):
        load_project(path)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_typed_line_is_checked_without_dense_rows(standardize, monkeypatch):
    document = both_forms("classify")[0][0]
    settings = replace(document.settings, standardize=standardize)
    machine = solved(unsolved(replace(document, settings=settings))).linear
    w, b, means = machine.w, machine.b, machine.points.means
    # A change along this direction moves every training row's score by the same amount.
    unseen = null_space(X.toarray() - means)[:, 0] * np.linalg.norm(w)
    monkeypatch.delattr(Points, "dense")
    assert check_line(machine, 2 * w, 2 * b).verdict == "rescaled"
    assert has_right_direction(machine, 3 * w)
    assert check_line(machine, w + unseen, b - means @ unseen).verdict == "suboptimal"


def test_a_typed_line_may_differ_in_a_direction_that_the_rows_span_but_hardly_feel():
    rows = sparse.block_diag([X, [[0], [1e-3]]])
    machine = solved(unsolved(document_of(table_of(rows, np.append(SIDES, [1, 1]))))).linear
    w = machine.w + np.linalg.norm(machine.w) / 2 * np.eye(1003)[-1]
    assert sparse.issparse(machine.points.X)
    assert check_line(machine, w, machine.b).verdict == "optimal"


def test_pasted_rows_are_read_as_in_dense_form():
    pasted = "".join(",".join(map(str, [*row, 1])) + "\n" for row in X[:2].toarray().tolist())
    names = ",".join(map(str, range(1, 1003)))
    document = with_pasted_rows(both_forms("classify")[0][0], f"{names},label\n{pasted}")
    cells = unsolved(document).dataset.cells
    assert (cells != sparse.vstack([X, X[:2]])).nnz == 0


def test_fit_takes_a_scipy_matrix():
    expected, solution = svmdesk.fit(X.toarray(), SIDES), svmdesk.fit(sparse.coo_matrix(X), SIDES)
    np.testing.assert_allclose(solution.w, expected.w, atol=1e-7)
    np.testing.assert_array_equal(solution.predict(X.tolil()), expected.predict(X.toarray()))


@pytest.mark.parametrize(("classes", "kernel"), [(2, "linear"), (3, "rbf")])
def test_no_dense_rows_are_made_from_the_file_to_the_picture(classes, kernel, tmp_path):
    rows, score = documents(1200, 10_000, 8)  # 96 MB if dense
    text = libsvm_text(rows, np.digitize(score, [0, 0.7][: classes - 1]))
    tracemalloc.start()
    try:
        table = read_text(text, "rows.svm")
        document = document_of(table).with_cell(0, 5, 0.5)
        settings = replace(document.settings, kernel=kernel, standardize=True)
        analysis = solved(unsolved(replace(document, settings=settings)))
        evaluate(analysis, table)
        points = analysis.points
        coords = plane_for(points, analysis.machine).project(points.X)
        save_project(tmp_path / "work.svmdesk", Project(document, ViewState()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert coords.shape == (1200, 2) and np.ptp(coords, axis=0).all()
    assert peak < 48e6


@pytest.mark.parametrize("pairs", ["1:-2.5e-3 7:4", "7:4 1:-.0025", "qid:3 1:-0.0025 7:+4"])
def test_libsvm_pairs_are_read_alike_however_they_are_written(pairs):
    table = read_text(f"1 2:1 7:0.1\n\n-1\n-1 {pairs} # a note\n", "rows.svm")
    expected = np.zeros((3, 7))
    expected[0, [1, 6]], expected[2, [0, 6]] = (1, 0.1), (-0.0025, 4)
    np.testing.assert_array_equal(numbers_of(table.columns[1:]), expected)
    assert table.lines.tolist() == [1, 3, 4]
    with pytest.raises(InputError, match="line 2 has the index 7 twice"):
        read_text(f"1 2:1\n-1 {pairs} 7:5\n", "rows.svm")
